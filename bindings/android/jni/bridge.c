/* The methods of Native.java. Memory comes as direct buffers, which never move, so nothing here
 * allocates, copies a secret or throws. Each returns the library's result, or else a count. */
#include "ewallet.h"
#include "ewallet_sdk_Native.h"

#define METHOD(name, ...) \
  jint Java_ewallet_sdk_Native_##name(JNIEnv *env, jclass type __attribute__((unused)), __VA_ARGS__)
#define AT(buffer) ((buffer) ? (*env)->GetDirectBufferAddress(env, buffer) : NULL)
#define SIZE(buffer) ((buffer) ? (size_t)(*env)->GetDirectBufferCapacity(env, buffer) : 0)
#define SPAN(buffer) AT(buffer), SIZE(buffer)
#define U(number) ((uint32_t)(number))
#define TRY(call)                    \
  do {                               \
    int32_t failure = (call);        \
    if (failure < 0) return failure; \
  } while (0)

/* The memory of one Station. Only the pointers that its role uses are set. */
typedef struct {
  ew_sender *sender;
  ew_receiver *receiver;
  ew_link *link;
  ew_till *till;
  ew_payer *payer;
  ew_clerk *clerk;
  EW_MEMORY(role, EW_PAYER_MAX_SIZE); /* which is more than a till's or a clerk's with any text */
  uint64_t sound[];
} station;

#define SELF ((station *)AT(memory))
#define ROLE SELF->role, sizeof SELF->role
#define SOUND SELF->sound, SIZE(memory) - sizeof(station)
#define LISTEN_WELL (EW_LISTEN_ANY_CLOCK | EW_LISTEN_ADD_REPEATS)

/* ---- Results, as Wire.java reads them: numbers of 8 bytes, and bytes after their count ------- */

typedef struct {
  uint8_t *at;
  size_t room;
  int32_t result;
} writer;

static void put(writer *out, const void *bytes, size_t length) {
  if (length > out->room) out->result = EW_ERROR_CAPACITY;
  for (size_t i = 0; i < length && out->room; i++, out->room--)
    *out->at++ = ((const uint8_t *)bytes)[i];
}

static void put_number(writer *out, int64_t number) { put(out, &number, sizeof number); }

static void put_bytes(writer *out, const void *bytes, size_t length) {
  put_number(out, bytes ? (int64_t)length : 0);
  if (bytes) put(out, bytes, length);
}

static int32_t put_text(writer *out, const char *text) {
  size_t length = 0;
  while (text && text[length]) length++;
  put_bytes(out, text, length);
  return out->result;
}

static void put_money(writer *out, const ew_money *money) { put_bytes(out, money, sizeof *money); }

static void put_payment(writer *out, const ew_step *step) {
  put_number(out, step->action);
  put_number(out, step->kind);
  put_number(out, step->has_follow_ups);
  put_money(out, step->amount);
  put_money(out, step->tip);
  put_text(out, step->idempotency_key);
  put_text(out, step->sale_id);
  put_text(out, step->reference);
  put_text(out, step->identity ? step->identity->name : NULL);
  put_text(out, step->identity ? step->identity->merchant_id : NULL);
  put_text(out, step->identity ? step->identity->terminal_id : NULL);
  put_text(out, step->label ? step->label->brand : NULL);
  put_text(out, step->label ? step->label->masked : NULL);
  put_number(out, step->status);
  put_number(out, step->reason);
  put_money(out, step->approved);
  put_text(out, step->text);
  put_text(out, step->response_code);
  put_text(out, step->authorization_code);
  put_text(out, step->acquirer_reference);
  put_bytes(out, step->record, step->record_length);
}

/* ---- Values ---------------------------------------------------------------------------------- */

METHOD(wipe, jobject bytes) { return ew_wipe(SPAN(bytes)); }

METHOD(errorText, jint code, jobject into) {
  return put_text(&(writer){SPAN(into), 0}, ew_strerror(code));
}

METHOD(reasonText, jint code, jobject into) {
  return put_text(&(writer){SPAN(into), 0}, ew_reason_text(U(code)));
}

METHOD(parseMoney, jobject amount, jobject currency, jobject money) {
  return ew_money_parse(AT(amount), AT(currency), AT(money));
}

METHOD(formatMoney, jobject money, jobject text) {
  return ew_money_format(AT(money), SPAN(text), &(size_t){0});
}

METHOD(takings, jlong original_id, jint status, jint action, jint kind, jobject key, jobject amount,
       jobject approved, jobject tip, jobject into) {
  ew_past_payment past = {
      .size = sizeof past, .status = U(status), .id = 1, .amount = AT(amount), .action = U(action),
      .kind = U(kind), .original_id = (uint64_t)original_id, .idempotency_key = AT(key),
      .approved = AT(approved), .tip = AT(tip)};
  int64_t units, tip_units;
  writer out = {SPAN(into), ew_takings(&past, &units, &tip_units)};
  put_number(&out, units);
  put_number(&out, tip_units);
  return out.result;
}

METHOD(parseCardDigits, jobject number, jobject code, jobject card) {
  return ew_card_parse_digits(AT(number), AT(code), AT(card));
}

METHOD(checkCard, jobject card, jint today, jobject into) {
  ew_card_label label = {.size = sizeof label};
  writer out = {SPAN(into), 0};
  int32_t result = ew_card_check(AT(card), U(today), &label);
  put_text(&out, label.brand);
  put_text(&out, label.masked);
  return result;
}

METHOD(parseToken, jobject line, jobject password, jobject token) {
  return ew_token_parse(SPAN(line), SPAN(password), AT(token));
}

METHOD(sessionBlocks, jobject token, jobject blocks) {
  return ew_token_session_blocks(AT(token), AT(blocks));
}

METHOD(parseLine, jobject line, jint kind, jobject bytes) {
  uint32_t found;
  size_t length;
  TRY(ew_line_parse(SPAN(line), &found, SPAN(bytes), &length));
  return found == U(kind) ? (jint)length : EW_ERROR_LINE;
}

METHOD(publicKey, jobject secret, jobject key) {
  return ew_service_public_key(AT(secret), AT(key));
}

METHOD(formatRequest, jobject identity, jobject line) {
  return ew_request_format(AT(identity), SPAN(line), &(size_t){0});
}

/* ---- Setting a station up -------------------------------------------------------------------- */

METHOD(size, jint role, jint profiles, jint rate) {
  size_t size = 0;
  (void)env;
  if (role == ewallet_sdk_Native_SENDER) TRY(ew_bulk_sender_size(U(profiles), U(rate), &size));
  if (role == ewallet_sdk_Native_RECEIVER)
    TRY(ew_bulk_receiver_size(U(profiles) | LISTEN_WELL, U(rate), &size));
  if (role == ewallet_sdk_Native_LINKED) TRY(ew_link_size(LISTEN_WELL, U(rate), 0, &size));
  return (jint)(sizeof(station) + size);
}

METHOD(openSender, jobject memory, jint profile, jint rate, jint volume) {
  TRY(ew_bulk_sender_init(SOUND, U(profile), U(rate), &SELF->sender));
  return ew_sender_set_volume(SELF->sender, U(volume));
}

METHOD(openReceiver, jobject memory, jint profiles, jint rate, jobject parts) {
  TRY(ew_bulk_receiver_init(SOUND, U(profiles) | LISTEN_WELL, U(rate), &SELF->receiver));
  return ew_receiver_set_buffer(SELF->receiver, SPAN(parts));
}

METHOD(openLink, jobject memory, jint rate, jint volume) {
  TRY(ew_self_test());
  TRY(ew_link_init(SOUND, LISTEN_WELL, U(rate), 0, &SELF->link));
  return ew_link_set_volume(SELF->link, U(volume));
}

METHOD(openTill, jobject memory, jobject certificate, jobject key, jobject secret) {
  ew_credentials own = {sizeof own, U(SIZE(certificate)), AT(certificate), AT(key), AT(secret)};
  return ew_till_init(ROLE, SELF->link, &own, EW_MAX_TEXT, &SELF->till);
}

METHOD(openPayer, jobject memory, jobject issuers, jobject secret) {
  size_t count = SIZE(issuers) / sizeof(ew_key);
  return ew_payer_init(ROLE, SELF->link, AT(issuers), count, AT(secret), &SELF->payer);
}

METHOD(openClerk, jobject memory) { return ew_clerk_init(ROLE, EW_MAX_TEXT, &SELF->clerk); }

/* ---- Sound and messages ---------------------------------------------------------------------- */

METHOD(pull, jobject memory, jobject samples, jint count) {
  size_t sounding;
  TRY(SELF->link ? ew_link_pull(SELF->link, AT(samples), U(count), &sounding)
                 : ew_sender_pull(SELF->sender, AT(samples), U(count), &sounding));
  return (jint)sounding;
}

METHOD(push, jobject memory, jobject samples, jint count) {
  size_t used = U(count);
  TRY(SELF->link ? ew_link_push(SELF->link, AT(samples), used)
                 : ew_receiver_push(SELF->receiver, AT(samples), used, &used));
  return (jint)used;
}

METHOD(trouble, jobject memory) {
  ew_input_status status = {.size = sizeof status};
  TRY(SELF->link ? ew_link_status(SELF->link, &status)
                 : ew_receiver_status(SELF->receiver, &status));
  return -status.trouble;
}

METHOD(send, jobject memory, jint profile, jobject payload) {
  size_t count;
  TRY(ew_sender_start(SELF->sender, U(profile), SPAN(payload)));
  TRY(ew_sender_remaining(SELF->sender, &count));
  return count > INT32_MAX ? EW_ERROR_TOO_LONG : (jint)count;
}

METHOD(finish, jobject memory) { return ew_receiver_finish(SELF->receiver); }

METHOD(receive, jobject memory, jobject into) {
  ew_reception heard = {.size = sizeof heard};
  writer out = {SPAN(into), ew_receiver_poll(SELF->receiver, &heard)};
  put_bytes(&out, heard.payload, heard.length);
  put_number(&out, heard.profile);
  put_number(&out, heard.level_db);
  put_number(&out, heard.snr_db);
  return out.result;
}

/* ---- What a till, a payer and a clerk share -------------------------------------------------- */

METHOD(poll, jobject memory, jint now, jint today, jobject into) {
  ew_step step = {.size = sizeof step};
  int32_t kind = SELF->till    ? ew_till_poll(SELF->till, U(now), &step)
                 : SELF->payer ? ew_payer_poll(SELF->payer, U(now), U(today), &step)
                               : ew_clerk_poll(SELF->clerk, U(now), &step);
  writer out = {SPAN(into), kind};
  if (kind <= EW_STEP_NONE) return kind;
  put_payment(&out, &step);
  put_number(&out, (int64_t)step.past_id);
  put_number(&out, (int64_t)step.original_id);
  put_number(&out, step.number);
  put_number(&out, step.wait_ms);
  put_number(&out, step.error);
  put_number(&out, step.identity ? (int64_t)step.check_code : -1);
  put_number(&out, step.certificate_days);
  put_number(&out, step.store_failed);
  put_number(&out, step.allows_partial);
  put_number(&out, (int64_t)step.token_counter);
  put_money(&out, step.tip_limit);
  put_money(&out, step.remainder);
  put_bytes(&out, step.peer_key, sizeof(ew_key));
  put_bytes(&out, step.emv, step.emv_length);
  put_bytes(&out, step.card, sizeof(ew_card));
  return out.result;
}

METHOD(reply, jobject memory, jint step, jboolean yes) {
  return SELF->till    ? ew_till_reply(SELF->till, U(step), yes)
         : SELF->payer ? ew_payer_reply(SELF->payer, U(step), yes)
                       : ew_clerk_reply(SELF->clerk, U(step), yes);
}

METHOD(recall, jobject memory, jint step, jlong id, jlong original_id, jlong age, jint status,
       jint action, jint kind, jboolean has_follow_ups, jobject merchant_id, jobject merchant_name,
       jobject key, jobject text, jobject record, jobject amount, jobject approved, jobject tip) {
  ew_past_payment past = {
      .size = sizeof past, .status = U(status), .id = (uint64_t)id, .age_seconds = age,
      .merchant_id = AT(merchant_id), .merchant_name = AT(merchant_name), .record = AT(record),
      .record_length = SIZE(record), .amount = AT(amount), .action = U(action), .kind = U(kind),
      .reason = ew_reason_of(AT(text)), .has_follow_ups = has_follow_ups,
      .original_id = (uint64_t)original_id, .idempotency_key = AT(key), .approved = AT(approved),
      .tip = AT(tip)};
  return SELF->till    ? ew_till_recall(SELF->till, U(step), &past)
         : SELF->payer ? ew_payer_recall(SELF->payer, U(step), &past)
                       : ew_clerk_recall(SELF->clerk, U(step), &past);
}

METHOD(answer, jobject memory, jint step, jint status, jobject response_code,
       jobject authorization_code, jobject text, jobject amount, jobject reference) {
  ew_answer said = {sizeof said, U(status),  AT(response_code), AT(authorization_code),
                    AT(text),    AT(amount), AT(reference)};
  return SELF->till ? ew_till_answer(SELF->till, U(step), &said)
                    : ew_clerk_answer(SELF->clerk, U(step), &said);
}

METHOD(stop, jobject memory) {
  return SELF->till ? ew_till_stop(SELF->till) : ew_payer_stop(SELF->payer);
}

/* ---- What is each one's own ------------------------------------------------------------------ */

METHOD(startTill, jobject memory, jobject amount, jobject id, jint kind, jobject tip_limit,
       jint takes, jboolean asks_cashier, jboolean is_trial, jint acquirer_ms, jint today,
       jint lifetime, jboolean silent, jboolean on_hail, jobject fresh) {
  ew_sale sale = {sizeof sale, asks_cashier, is_trial, U(acquirer_ms), *(ew_money *)AT(amount),
                  AT(id),      U(kind),      U(takes), AT(tip_limit)};
  ew_terms terms = {sizeof terms, U(today), U(lifetime), silent, on_hail};
  return ew_till_start(SELF->till, &sale, &terms, AT(fresh));
}

METHOD(agree, jobject memory, jobject shared) { return ew_till_agree(SELF->till, AT(shared)); }

METHOD(startPayer, jobject memory, jboolean silent, jint patience_ms, jboolean is_unattended,
       jboolean is_exact, jobject limit) {
  ew_wishes wishes = {sizeof wishes, silent, U(patience_ms), is_unattended, is_exact, AT(limit)};
  return ew_payer_start(SELF->payer, &wishes);
}

METHOD(revoke, jobject memory, jobject list) { return ew_payer_revoke(SELF->payer, SPAN(list)); }

METHOD(saleData, jobject memory, jint step, jobject chosen, jobject emv) {
  size_t length;
  TRY(ew_payer_sale_data(SELF->payer, U(step), AT(chosen), SPAN(emv), &length));
  return (jint)length;
}

METHOD(approve, jobject memory, jint step, jboolean welcomes_partial, jint verification,
       jint country, jobject chosen, jobject card, jobject emv, jobject token, jobject session_key,
       jobject fresh) {
  ew_approval approval = {sizeof approval, welcomes_partial, U(verification), U(country),
                          AT(chosen),      AT(card),         SPAN(emv),       AT(token),
                          AT(session_key)};
  return ew_payer_approve(SELF->payer, U(step), &approval, AT(fresh));
}

METHOD(startClerk, jobject memory, jint action, jlong original_id, jobject amount, jobject fresh,
       jint acquirer_ms) {
  ew_follow_up wish = {sizeof wish, U(action), (uint64_t)original_id, AT(amount)};
  return ew_clerk_start(SELF->clerk, fresh ? &wish : NULL, AT(fresh), U(acquirer_ms));
}
