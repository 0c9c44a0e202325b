/* A till that faces a client which seals any card or token, a payer that faces a certified
 * service with any sale and outcome, and a clerk with any history. Messages pass without sound.
 * Must hold: the final amount is within the sale's bounds, and in field 55. That has only listed
 * tags, once each. What is shown is all that the sale says. No refund is more than is left. */
#include "support/fuzz.h"
#include "support/inside.h"

#define MAX_BYTES 202
#define HEAD "\x41\x11\x11\x11\x11\x11\x11\x11\xFF\xFF\xED\7\4"
#define HOLDER "A HOLDER WHOSE NAME FILLS ALL OF ITS 46 BYTES."
#define OBJECTS "\x9A\3\x27\x06\x15\x9F\x36\2\0\5\x9F\x26\10" "ABCDEFGH\x9F\x10\2xy"
/* An edit of these bytes, in `bytes`. Zeros fill them to `length`. */
#define EDITED(usual, length) edited(usual, sizeof usual - 1, length)

static shop room;
static side *const till = &room.till, *const payer = &room.payer;
static uint8_t bytes[EW_EMV_MAX_SIZE + 1];

void set_up(void) {}

static size_t edited(const char *usual, size_t count, size_t length) {
  memcpy(memset(bytes, 0, sizeof bytes), usual, count);
  return edit(bytes, length ? length : count, MAX_BYTES);
}

static uint64_t number_at(size_t at, size_t width) {
  return width ? bytes[at] | number_at(at + 1, width - 1) << 8 : 0;
}

static uint64_t units(const ew_money *money) { return money ? money->units : 0; }

static void carry(side *from, side *to) {
  frame_payload message;
  uint8_t rung;
  size_t length = ew_fuzz_take_played(from->link, message, &rung);
  if (length) ew_fuzz_hear(to->link, message, length, rung);
}

/* As next_step(), but the other side's events are dropped. */
static int32_t await(side *wanted) {
  side *other = wanted == till ? payer : till;
  for (int polls = 0; polls < 60; polls++) {
    int32_t kind = event_after(&room, wanted, 100);
    CHECK(kind >= 0);
    if (kind != EW_EVENT_NONE && !keep_history(wanted, kind)) return kind;
    carry(wanted, other);
    CHECK(event_after(&room, other, 0) >= 0);
    carry(other, wanted);
  }
  return EW_EVENT_NONE;
}

/* Each tag is a listed one and comes once, and the three that a bank needs are there. */
static void check_objects(const uint8_t *at, size_t length) {
  static const unsigned tags[] = {0x9A,   0x9F26, 0x9F36, 0x9F02, 0x9F03, 0x5F2A, 0x9C,   0x9F37,
                                  0x9F1A, 0x95,   0x82,   0x84,   0x5F34, 0x9F27, 0x9F34, 0x9F10};
  unsigned seen = 0;
  for (const uint8_t *end = at + length; at != end; at += 1 + *at) {
    unsigned tag = *at++, index = 0;
    if ((tag & 31) == 31) tag = tag << 8 | *at++;
    while (tags[index] != tag) CHECK(++index < COUNT(tags));
    CHECK(!(seen & 1u << index) && *at > 0 && *at <= 32 && at + *at < end);
    seen |= 1u << index;
  }
  EQUAL(seen & 7, 7);
}

static void seal_any_tender(void) {
  static const ew_money tip_limit = {100, 978, 2};
  uint32_t kind = next_byte() % 4, is_token = next_below(2) == 0;
  ew_sale sale = {.size = sizeof sale, .amount = price, .id = "S1", .kind = kind};
  sale.takes = EW_TAKES_FOLLOW_UPS | ((next_byte() & 3) ^ (EW_TAKES_TOKENS | EW_TAKES_PARTIAL));
  sale.tip_limit = kind == EW_SALE_TIP ? &tip_limit : NULL;
  room = new_shop(AS_TILL, AS_CLIENT, usual_settings(EW_APPLICATION_PAYMENT, MAX_BYTES));
  OK(ew_till_start(till->object, &sale, &usual_terms, fresh(1)));
  EQUAL(await(till), EW_STEP_OFFER);
  EQUAL(await(payer), EW_EVENT_OFFER);
  size_t length = is_token ? EDITED("\2\1" HEAD "\xAC\3\0\0\0" OBJECTS, 124)
                           : EDITED("\1\0" HEAD "\x73\x7F\56" HOLDER "\xAC\3", 69);
  uint64_t offer_id = payer->event.offer_id;
  OK(ew_client_reply(payer->object, offer_id, copy_of(bytes, length), length, fresh(1)));

  const ew_step *step = &till->step;
  if (await(till) != EW_STEP_AUTHORIZE) {
    EQUAL(step->status, EW_OUTCOME_DECLINED);
    return;
  }
  uint64_t total = step->amount->units;
  is_token = bytes[0] == 2;
  if (is_token || kind == EW_SALE_TIP || kind == EW_SALE_OPEN)
    EQUAL(total, number_at(is_token ? 15 : 64, 5));
  CHECK(total >= (kind == EW_SALE_OPEN ? 1 : price.units));
  CHECK(total <= price.units + units(sale.tip_limit));
  EQUAL(units(step->tip), kind == EW_SALE_TIP ? total - price.units : 0);
  EQUAL(step->allows_partial, bytes[1] & 2 && sale.takes & EW_TAKES_PARTIAL);
  EQUAL(step->emv != NULL, is_token);
  if (!is_token) return;
  CHECK(sale.takes & EW_TAKES_TOKENS && !*step->card->security_code && !*step->card->holder);
  check_objects(step->emv, step->emv_length);
  for (size_t i = 8; i > 2; i--, total /= 100)
    EQUAL(step->emv[i], total % 100 / 10 * 16 + total % 10);
}

/* Returns 0 if the payer refuses it. What is shown is all that the bytes say. */
static int show_any_sale(void) {
  const ew_step *step = &payer->step;
  size_t length = EDITED("\xAC\3\0\0\0\xD2\3\2\2S1\1\x64\0\0\0\0", 0);
  if (ew_service_offer(till->object, copy_of(bytes, length), length, &usual_terms, fresh(1)))
    return 0;
  OK(ew_payer_start(payer->object, &(ew_wishes){.size = sizeof(ew_wishes)}));
  EQUAL(await(payer), EW_STEP_LISTENING);
  if (await(payer) != EW_STEP_OFFER) return 0;
  size_t end = 9 + strlen(step->sale_id);
  EQUAL(step->amount->units, number_at(0, 5));
  EQUAL(length, end + (step->kind == EW_SALE_TIP ? 6 : step->kind != EW_SALE_PLAIN));
  if (length > end) EQUAL(step->kind, bytes[end]);
  EQUAL(units(step->tip_limit), step->kind == EW_SALE_TIP ? number_at(end + 1, 5) : 0);
  return await(payer) == EW_STEP_CONFIRM;
}

static void pay_any_service(void) {
  const ew_step *step = &payer->step;
  room = new_shop(AS_SERVICE, AS_PAYER, usual_settings(EW_APPLICATION_PAYMENT, MAX_BYTES));
  if (!show_any_sale()) return;
  ew_money chosen = *step->amount;
  uint64_t most = chosen.units + units(step->tip_limit);
  chosen.units = next_number(next_below(9));
  size_t length = EDITED(OBJECTS "\x9C\1\0", 0);
  ew_approval said = {sizeof said, next_below(2) == 0, 0, 0, chosen.units ? &chosen : NULL,
                      &test_card, length ? copy_of(bytes, length) : NULL, length, NULL, NULL};
  if (ew_payer_approve(payer->object, step->number, &said, fresh(1))) return;
  EQUAL(await(payer), EW_STEP_SENDING);
  uint64_t total = step->amount->units;
  CHECK(total <= most);
  while (await(till) != EW_EVENT_REQUEST) CHECK(room.now < 60000);
  if (length) {
    const uint8_t *objects = till->event.bytes + 20, *end = objects;
    EQUAL(till->event.length, 124);
    while (end < objects + 104 && *end) end += (*end & 31) == 31 ? 3 + end[2] : 2 + end[1];
    check_objects(objects, (size_t)(end - objects));
  }

  length = EDITED("\6\00210\2A1\2OK\3REF\x64", 48);
  OK(ew_service_answer(till->object, till->event.offer_id, copy_of(bytes, length), length));
  while (await(payer) != EW_STEP_ENDED) CHECK(room.now < 120000);
  check_text(step->text, 85);
  check_text(step->acquirer_reference, 13);
  CHECK(step->status == EW_OUTCOME_UNKNOWN || step->status == bytes[0]);
  CHECK(step->status != EW_OUTCOME_NOT_CHARGED);
  if (step->status == EW_OUTCOME_PARTIAL) CHECK(units(step->approved) - 1 < total - 1);
  else EQUAL(units(step->approved), step->status == EW_OUTCOME_APPROVED ? total : 0);
}

static const ew_money *any_money(uint64_t usual) {
  ew_money money = {usual, 978, 2};
  edit(&money, sizeof money, sizeof money);
  return copy_of(&money, sizeof money);
}

/* With no choices made, the first is an approved sale and the others are its refunds. */
static ew_past_payment any_booking(uint64_t id) {
  ew_past_payment past = {.size = sizeof past, .id = id, .idempotency_key = "0123456789abcdef"};
  past.status = (EW_OUTCOME_APPROVED + next_byte()) % 8;
  past.action = ((id == 1 ? EW_ACTION_ATTEMPT : EW_ACTION_REFUND) + next_byte()) % 5;
  past.original_id = (past.action != EW_ACTION_ATTEMPT) ^ next_byte();
  past.kind = next_byte() % 5;
  past.reason = next_byte();
  past.has_follow_ups = 1u ^ next_byte() % 3;
  past.age_seconds = (int64_t)next_number(next_below(9));
  past.amount = any_money(id == 1 ? 940 : 100);
  past.approved = any_money(50);
  past.tip = any_money(40);
  past.record_length = EDITED("\1\0" HEAD, 0);
  past.record = copy_of(bytes, past.record_length);
  return past;
}

static void follow_up_any_history(void) {
  ew_past_payment history[3];
  ew_follow_up asked = {sizeof asked, 1u + (1u + next_byte()) % 3, 1, NULL};
  ew_step step = {.size = sizeof step};
  ew_card_label label = {.size = sizeof label};
  ew_clerk *clerk;
  size_t size;
  int64_t left = 0, units, tip;
  if (next_below(2)) asked.amount = any_money(500);
  for (size_t i = 0; i < COUNT(history); i++) {
    history[i] = any_booking(i + 1);
    if (ew_takings(&history[i], &units, &tip) != EW_OK) return;
    if (history[i].approved->units <= history[i].amount->units)
      CHECK(tip >= 0 && (uint64_t)tip <= history[i].tip->units);
    bool is_counted = i == 0 || history[i].original_id == 1;
    if (is_counted && (history[i].action != EW_ACTION_COMPLETION || history->kind == EW_SALE_HOLD))
      left += units;
  }
  OK(ew_clerk_size(0, &size));
  OK(ew_clerk_init(guarded(size), size, 0, &clerk));
  if (ew_clerk_start(clerk, &asked, fresh(1), 0) != EW_OK) return;
  for (int32_t polls = 0, kind = 0; kind != EW_STEP_PAUSING && kind != EW_STEP_FINISHED; polls++) {
    CHECK((kind = ew_clerk_poll(clerk, 0, &step)) > 0 && polls < 30);
    for (size_t i = 0; kind == EW_STEP_RECALL && i < COUNT(history); i++)
      OK(ew_clerk_recall(clerk, step.number, &history[i]));
    if (kind == EW_STEP_RECALL || kind == EW_STEP_STORE) OK(ew_clerk_reply(clerk, step.number, 1));
    if (kind != EW_STEP_FOLLOW_UP) continue;
    if (step.action == EW_ACTION_REFUND && !step.past_id)
      CHECK((int64_t)step.amount->units <= left);
    if (step.card) CHECK(ew_card_check(step.card, 20000101, &label) == EW_OK);
    ew_answer answer = {.size = sizeof answer, .status = (EW_OUTCOME_APPROVED + next_byte()) % 8};
    OK(ew_clerk_answer(clerk, step.number, &answer));
  }
}

void fuzz(void) {
  static void (*const ways[])(void) = {seal_any_tender, pay_any_service, follow_up_any_history};
  NEXT_OF(ways)();
}
