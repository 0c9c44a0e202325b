/* The C functions in any order, with wrong sizes, numbers, pointers and objects.
 * Must hold: a bad argument gives a known error. Output stays within its capacity. */
#include "support/fuzz.h"
#include "support/inside.h"

enum { SENDER, RECEIVER, DIALER, DTMF, DIGITS, TILL_LINK, PAYER_LINK, TERMINAL, WALLET, SERVICE,
       CLIENT, VAULT, KINDS };

typedef struct {
  void *start;
  size_t count;
} array;

static array objects[KINDS];
/* What earlier calls gave, for later ones to take. */
static array last_sound, last_bytes;
static uint64_t offer_id, counter;
static size_t last_count;
static uint32_t now;
/* Whether an argument of this call is one that has to be refused. */
static bool must_fail;

void set_up(void) {}

/* Most bytes choose a right argument, since a call has many. */
static size_t next_fault(size_t faults) {
  size_t choice = 255u - next_byte();
  return choice < 4 * faults ? 1 + choice % faults : 0;
}

static uint32_t number(uint32_t usual) {
  return next_fault(8) ? (uint32_t)next_number(1 + next_below(4)) : usual;
}

static void *refused(void *pointer) {
  must_fail = true;
  return pointer;
}

static void *object(int kind) {
  array own = objects[kind];
  if (!own.start) return refused(NULL);
  switch (next_fault(4)) {
  case 1: return refused(NULL);
  case 2: return refused((char *)own.start + 4);
  case 3: return refused(copy_of(own.start, own.count));
  case 4: return refused(objects[(kind + 2) % KINDS].start);
  default: return own.start;
  }
}

/* A pointer that the call needs, to a copy of `usual` or to zeros. */
static void *pointer(const void *usual, size_t size) {
  switch (next_fault(2)) {
  case 1: return refused(NULL);
  case 2: return refused((char *)guarded_fill(size + 1, 0) + 1);
  default: return usual ? copy_of(usual, size) : guarded_fill(size, 0);
  }
}

/* A struct that begins with its size: the right one, a later version's, or too little. */
static void *sized(const void *usual, size_t size) {
  size_t fault = next_fault(3), given = fault == 1 ? size + 8 : fault == 2 ? 4 : size;
  uint32_t *made = guarded_fill(given, 0);
  if (usual && given >= size) memcpy(made, usual, size);
  if (usual && fault == 3) edit(made, size, size);
  *made = (uint32_t)given;
  return given < size ? refused(made) : made;
}

#define OUT(type) ((type *)pointer(NULL, sizeof(type)))
#define SIZED(type, usual) ((type *)sized(usual, sizeof(type)))

static array buffer(array usual, size_t width) {
  size_t fault = next_fault(5);
  switch (fault) {
  case 1: return (array){refused(NULL), 1};
  case 2: return (array){refused(guarded(8)), SIZE_MAX - next_byte()};
  case 3: return (array){NULL, 0};
  case 4:
  case 5: {
    /* Any count, or one that is just enough or just too little for the last output. */
    size_t count = fault == 4 ? next_below(2 * usual.count + 2)
                              : last_count - next_below(last_count ? 2 : 1);
    size_t kept = count < usual.count ? count : usual.count;
    return (array){memcpy(guarded(count * width), usual.start, kept * width), count};
  }
  default: return (array){copy_of(usual.start, usual.count * width), usual.count};
  }
}

static array room(size_t count, size_t width) {
  return buffer((array){guarded(count * width), count}, width);
}

static array text(const char *usual) { return buffer((array){(void *)usual, strlen(usual)}, 1); }

/* An application's own bytes, at times enough for a long message. */
static array payload(void) { return room(number(0) % 400, 1); }

static const ew_key *key(const ew_key *usual) {
  size_t fault = next_fault(2);
  return fault == 1 ? refused(NULL) : copy_of(fault ? &no_key : usual, sizeof *usual);
}

static const ew_fresh *next_fresh(void) {
  return pointer(fresh(next_fault(1) ? counter : ++counter), sizeof(ew_fresh));
}

static int32_t checked(int32_t result) {
  if (must_fail) CHECK(result < 0);
  if (result < 0) CHECK(strcmp(ew_strerror(result), ew_strerror(INT32_MIN)) != 0);
  must_fail = false;
  return result;
}

/* For a call that wrote `*count` elements to `out`. */
static void keep(int32_t result, array out, const size_t *count, array *kept) {
  if (checked(result) != EW_OK) return;
  CHECK(*count <= out.count);
  if (*count > 0) *kept = (array){out.start, last_count = *count};
}

static void create(int kind) {
  uint32_t rate = number(32000), profiles = number(EW_PROFILE_COUNTER), flags = number(0);
  size_t max_bytes = next_fault(1) ? SIZE_MAX : number(0), size = 0;
  bool is_link = kind == TILL_LINK || kind == PAYER_LINK;
  int32_t measured = kind == SENDER     ? ew_sender_size(profiles, rate, &size)
                     : kind == RECEIVER ? ew_receiver_size(profiles, rate, &size)
                     : kind == DIALER   ? ew_dialer_size(rate, &size)
                     : kind == DTMF     ? ew_dtmf_receiver_size(rate, &size)
                     : kind == DIGITS   ? ew_digits_receiver_size(flags, rate, &size)
                     : is_link          ? ew_link_size(profiles, rate, max_bytes, &size)
                     : kind == TERMINAL ? ew_terminal_size(&size)
                     : kind == WALLET   ? ew_wallet_size(&size)
                     : kind == SERVICE  ? ew_service_size(max_bytes, &size)
                     : kind == CLIENT   ? ew_client_size(max_bytes, &size)
                                        : ew_vault_size(&size);
  must_fail = checked(measured) < 0;
  size_t fault = next_fault(2), needed = size;
  if (fault == 1 && size > 0) size -= 1 + next_below(size);
  /* An object may be set up afresh where it is, even a link that is in use. */
  if (fault == 2 && objects[kind].start) size = objects[kind].count;
  void *memory = fault == 2 && objects[kind].start ? objects[kind].start : guarded(size);
  must_fail |= size < needed;

  void *out = OUT(void *);
  int32_t result;
  if (kind == TERMINAL || kind == SERVICE) {
    ew_credentials given =
        till_credentials(kind == TERMINAL ? EW_APPLICATION_PAYMENT : EW_APPLICATION_PRIVATE);
    if (next_fault(2)) given.certificate_length = (uint32_t)next_below(given.certificate_length);
    given.certificate = copy_of(given.certificate, given.certificate_length);
    if (next_fault(2)) given.secret_key = NULL;
    if (next_fault(2)) given.device_secret = &payer_secret;
    const ew_credentials *credentials = pointer(&given, sizeof given);
    ew_link *link = object(TILL_LINK);
    result = kind == TERMINAL ? ew_terminal_init(memory, size, link, credentials, out)
                              : ew_service_init(memory, size, link, max_bytes, credentials, out);
  } else if (kind == WALLET || kind == CLIENT) {
    array issuers = buffer((array){(void *)issuer_key(), 1}, sizeof(ew_key));
    const ew_key *secret = key(&payer_secret);
    ew_link *link = object(PAYER_LINK);
    result = kind == WALLET
                 ? ew_wallet_init(memory, size, link, issuers.start, issuers.count, secret, out)
                 : ew_client_init(memory, size, link, max_bytes, number(EW_APPLICATION_PRIVATE),
                                  issuers.start, issuers.count, secret, out);
  } else {
    result = kind == SENDER     ? ew_sender_init(memory, size, profiles, rate, out)
             : kind == RECEIVER ? ew_receiver_init(memory, size, profiles, rate, out)
             : kind == DIALER   ? ew_dialer_init(memory, size, rate, out)
             : kind == DTMF     ? ew_dtmf_receiver_init(memory, size, rate, out)
             : kind == DIGITS   ? ew_digits_receiver_init(memory, size, flags, rate, out)
             : is_link          ? ew_link_init(memory, size, profiles, rate, max_bytes, out)
                                : ew_vault_init(memory, size, out);
  }
  if (checked(result) != EW_OK) return;
  CHECK(*(void **)out == memory);
  objects[kind] = (array){memory, size};
}

static void wipe(int kind) {
  void *given = object(kind);
  int32_t result = kind == TERMINAL  ? ew_terminal_wipe(given)
                   : kind == WALLET  ? ew_wallet_wipe(given)
                   : kind == SERVICE ? ew_service_wipe(given)
                   : kind == CLIENT  ? ew_client_wipe(given)
                                     : ew_vault_wipe(given);
  if (checked(result) == EW_OK) EQUAL(ew_vault_wipe(given), EW_ERROR_OBJECT);
}

static void pull(int kind) {
  void *from = object(kind);
  array out = room(4000, sizeof(int16_t));
  size_t *count = OUT(size_t);
  keep(kind == SENDER   ? ew_sender_pull(from, out.start, out.count, count)
       : kind == DIALER ? ew_dialer_pull(from, out.start, out.count, count)
                        : ew_link_pull(from, out.start, out.count, count),
       out, count, &last_sound);
}

static void push(int kind) {
  void *to = object(kind);
  array in = buffer(last_sound, sizeof(int16_t)), ignored;
  size_t *used = kind <= DIGITS ? OUT(size_t) : &in.count;
  keep(kind == RECEIVER ? ew_receiver_push(to, in.start, in.count, used)
       : kind == DTMF   ? ew_dtmf_receiver_push(to, in.start, in.count, used)
       : kind == DIGITS ? ew_digits_receiver_push(to, in.start, in.count, used)
                        : ew_link_push(to, in.start, in.count),
       in, used, &ignored);
}

static void poll(int kind) {
  void *party = object(kind);
  ew_event *event = SIZED(ew_event, NULL);
  now += number(500);
  int32_t result = kind == TERMINAL  ? ew_terminal_poll(party, now, event)
                   : kind == SERVICE ? ew_service_poll(party, now, event)
                   : kind == WALLET  ? ew_wallet_poll(party, now, number(TODAY), event)
                                     : ew_client_poll(party, now, number(TODAY), event);
  if (checked(result) == EW_EVENT_OFFER) offer_id = event->offer_id;
}

/* Hands a link's message to the other, which is far quicker than sound. */
static void carry(int kind) {
  frame_payload message;
  uint8_t rung;
  ew_link *from = objects[kind].start;
  ew_link *to = objects[kind == TILL_LINK ? PAYER_LINK : TILL_LINK].start;
  size_t length = from ? ew_fuzz_take_played(from, message, &rung) : 0;
  if (length > 0 && to) ew_fuzz_hear(to, message, length, rung);
}

static int32_t call_sender(void) {
  array in;
  switch (next_below(4)) {
  case 0:
    in = room(number(5) % 70000, 1);
    return ew_sender_start(object(SENDER), number(EW_PROFILE_COUNTER), in.start, in.count);
  case 1: return ew_sender_set_volume(object(SENDER), number(100));
  case 2: return ew_sender_set_redundancy(object(SENDER), number(50));
  default: return ew_sender_remaining(object(SENDER), OUT(size_t));
  }
}

static int32_t call_receiver(void) {
  array lent;
  switch (next_below(4)) {
  case 0: return ew_receiver_poll(object(RECEIVER), SIZED(ew_reception, NULL));
  case 1: return ew_receiver_finish(object(RECEIVER));
  case 2: return ew_receiver_status(object(RECEIVER), SIZED(ew_input_status, NULL));
  default:
    lent = room(300, 1);
    return ew_receiver_set_buffer(object(RECEIVER), lent.start, lent.count);
  }
}

static int32_t call_keys(void) {
  size_t which = next_below(8);
  array in = which < 2 ? text("12") : last_bytes;
  switch (which) {
  case 0: return ew_dialer_start_dtmf(object(DIALER), in.start, in.count, number(40), number(40));
  case 1: return ew_dialer_start_digits(object(DIALER), in.start, in.count, number(0));
  case 2: return ew_dialer_set_volume(object(DIALER), number(100));
  case 3: return ew_dialer_remaining(object(DIALER), OUT(size_t));
  case 4: return ew_dtmf_receiver_poll(object(DTMF), SIZED(ew_dtmf_key, NULL));
  case 5: return ew_dtmf_receiver_finish(object(DTMF));
  case 6: return ew_digits_receiver_poll(object(DIGITS), SIZED(ew_digits_message, NULL));
  default: return ew_digits_receiver_finish(object(DIGITS));
  }
}

static int32_t call_till(void) {
  size_t which = next_below(10);
  array in = which < 2 ? payload() : last_bytes;
  ew_money amount = price;
  switch (which) {
  case 0:
    return ew_service_offer(object(SERVICE), in.start, in.count, SIZED(ew_terms, &usual_terms),
                            next_fresh());
  case 1: return ew_service_answer(object(SERVICE), offer_id, in.start, in.count);
  case 2: return ew_service_cancel(object(SERVICE));
  case 3: return ew_service_agree(object(SERVICE), next_fault(8) ? NULL : &till_secret);
  case 4:
    edit(&amount, sizeof amount, sizeof amount);
    return ew_terminal_charge(object(TERMINAL), pointer(&amount, sizeof amount),
                              next_fault(1) ? refused(NULL) : "S1", SIZED(ew_terms, &usual_terms),
                              next_fresh());
  case 5: return ew_terminal_decide(object(TERMINAL), offer_id, SIZED(ew_outcome, &approval));
  case 6: return ew_terminal_cancel(object(TERMINAL));
  case 7: return ew_terminal_agree(object(TERMINAL), next_fault(8) ? NULL : &till_secret);
  case 8: return ew_link_set_volume(object(TILL_LINK), number(100));
  default: return ew_link_status(object(TILL_LINK), SIZED(ew_input_status, NULL));
  }
}

static int32_t call_payer(void) {
  size_t which = next_below(6);
  array in = which < 2 ? payload() : which < 4 ? buffer(last_bytes, 1) : last_bytes;
  switch (which) {
  case 0: return ew_client_reply(object(CLIENT), offer_id, in.start, in.count, next_fresh());
  case 1: return ew_client_ask(object(CLIENT), in.start, in.count);
  case 2: return ew_wallet_pay(object(WALLET), in.start, in.count);
  case 3: return ew_wallet_remember(object(WALLET), in.start, in.count, number(1));
  case 4:
    return next_below(2) ? ew_wallet_hail(object(WALLET), number(0))
                         : ew_wallet_stop(object(WALLET));
  default:
    return next_below(2) ? ew_client_hail(object(CLIENT), number(0))
                         : ew_client_stop(object(CLIENT));
  }
}

static int32_t call_others(void) {
  size_t which = next_below(7);
  array in = which < 2 ? buffer(last_bytes, 1) : last_bytes;
  switch (which) {
  case 0: return ew_vault_unlock(object(VAULT), in.start, in.count, "password", 8);
  case 1:
    return ew_certificate_check(in.start, in.count, key(issuer_key()), 1, number(TODAY),
                                SIZED(ew_identity, NULL));
  case 2: return ew_issuer_public_key(key(&issuer_secret), guarded(sizeof(ew_key)));
  case 3: return ew_service_public_key(key(&till_secret), guarded(sizeof(ew_key)));
  case 4:
    return ew_card_check(SIZED(ew_card, &test_card), number(TODAY), SIZED(ew_card_label, NULL));
  case 5: return ew_vault_attempt(OUT(ew_attempts), now, OUT(uint32_t));
  default: return ew_profile_at((uint32_t)next_byte(), SIZED(ew_profile_info, NULL));
  }
}

/* The calls that fill a buffer and say how much of it. */
static void call_writer(void) {
  size_t which = next_below(8), *count = OUT(size_t), size = number(EW_RECEIVER_MAX_SIZE) % 70000;
  array out = which == 0 ? room(4000, sizeof(int16_t)) : room(EW_RECORD_MAX_SIZE, 1), in;
  ew_identity identity = till_identity(EW_APPLICATION_PAYMENT);
  int32_t result;
  switch (which) {
  case 0:
    in = text("hello");
    result = ew_encode(guarded(size), size, number(EW_PROFILE_COUNTER), number(32000), in.start,
                       in.count, out.start, out.count, count);
    break;
  case 1:
    in = buffer(last_sound, sizeof(int16_t));
    result = ew_decode(guarded(size), size, number(32000), in.start, in.count, out.start, out.count,
                       count);
    break;
  case 2:
    result = ew_wallet_approve(object(WALLET), offer_id, SIZED(ew_card, &test_card), next_fresh(),
                               out.start, out.count, count);
    break;
  case 3:
    result = ew_certificate_issue(key(&issuer_secret), SIZED(ew_identity, &identity), out.start,
                                  out.count, count);
    break;
  case 4:
    result = ew_money_format(pointer(&price, sizeof price), out.start, out.count, count);
    break;
  case 5:
    in = text("password");
    result = ew_vault_create(object(VAULT), in.start, in.count, number(1000) % 1024,
                             key(&payer_secret), out.start, out.count, count);
    break;
  case 6:
    in = text("a row");
    result = ew_vault_seal(object(VAULT), 1, 1, key(&payer_secret), in.start, in.count, out.start,
                           out.count, count);
    break;
  default:
    in = buffer(last_bytes, 1);
    result = ew_vault_open(object(VAULT), 1, 1, in.start, in.count, out.start, out.count, count);
  }
  keep(result, out, count, which == 0 ? &last_sound : &last_bytes);
}

void fuzz(void) {
  static int32_t (*const calls[])(void) = {call_sender, call_receiver, call_keys,
                                           call_till,   call_payer,    call_others};
  static const int speakers[] = {SENDER, DIALER, TILL_LINK, PAYER_LINK};
  static const int hearers[] = {RECEIVER, DTMF, DIGITS, TILL_LINK, PAYER_LINK};
  memset(objects, 0, sizeof objects);
  last_sound = last_bytes = (array){guarded(0), 0};
  offer_id = counter = last_count = now = 0;
  /* One bit for each object to begin with. */
  for (int kind = 0, wanted = (int)next_number(2); kind < KINDS; kind++)
    if (wanted >> kind & 1) create(kind);
  for (int steps = 0; steps < 40 && has_input(); steps++) {
    switch (next_below(10)) {
    case 0: create((int)next_below(KINDS)); break;
    case 1: wipe(TERMINAL + (int)next_below(5)); break;
    case 2: pull(NEXT_OF(speakers)); break;
    case 3: push(NEXT_OF(hearers)); break;
    case 4: poll(TERMINAL + (int)next_below(4)); break;
    case 5: carry(TILL_LINK + (int)next_below(2)); break;
    case 6: call_writer(); break;
    default: checked(NEXT_OF(calls)());
    }
  }
}
