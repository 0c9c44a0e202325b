/* A terminal and a wallet, step by step. */
#include "../../Support/C/shop.h"
#include "../EWCrypto/primitives.h"

static shop room;
static side *const till = &room.till, *const payer = &room.payer;
static ew_event offered;
static uint8_t *record;
static size_t record_length;

static void open_shop(settings with) {
  room = new_shop(AS_TERMINAL, AS_WALLET, with);
  room.now = UINT32_MAX - 50; /* it wraps during the first offer */
  record = guarded(EW_RECORD_MAX_SIZE);
}

static void offer(const char *sale_id, uint64_t counter) {
  OK(ew_terminal_charge(till->object, &price, sale_id, &usual_terms, fresh(counter)));
  EQUAL(next_event(&room, till), EW_EVENT_OFFER);
  offered = till->event;
}

static void show_offer(void) {
  open_shop(PAYING);
  offer("S1", 1);
  EQUAL(next_event(&room, payer), EW_EVENT_OFFER);
}

static int32_t approve(uint64_t offer_id, const ew_card *card, const ew_fresh *newness) {
  return ew_wallet_approve(payer->object, offer_id, card, newness, record, EW_RECORD_MAX_SIZE,
                           &record_length);
}

static void pay(void) {
  OK(approve(payer->event.offer_id, &test_card, fresh(1)));
  OK(ew_wallet_pay(payer->object, record, record_length));
}

static void hand_over_card(void) {
  show_offer();
  pay();
  EQUAL(next_event(&room, till), EW_EVENT_AUTHORIZE);
}

static void ends_as(side *who, uint32_t kind, const char *response_code) {
  EQUAL(next_event(&room, who), EW_EVENT_OUTCOME);
  EQUAL(who->event.outcome->kind, kind);
  SAME(who->event.outcome->response_code, response_code);
}

static void both_sides_see_one_sale(void) {
  show_offer();
  const ew_event *shown = &payer->event;
  ew_identity merchant = till_identity(EW_APPLICATION_PAYMENT);
  CHECK(memcmp(shown->identity, &merchant, sizeof merchant) == 0);
  CHECK(memcmp(shown->amount, &price, sizeof price) == 0);
  SAME(shown->sale_id, "S1");
  CHECK(shown->counter == 1 && !shown->unresolved && !shown->card && !shown->outcome);
  CHECK(shown->offer_id == offered.offer_id && shown->check_code == offered.check_code);
  pay();
  EQUAL(next_event(&room, till), EW_EVENT_AUTHORIZE);
  CHECK(memcmp(till->event.card, &test_card, sizeof test_card) == 0);
  SAME(till->event.label->masked, "411111******1111");
  EQUAL(ew_terminal_decide(till->object, offered.offer_id + 1, &approval), EW_ERROR_ORDER);
  OK(ew_terminal_decide(till->object, till->event.offer_id, &approval));
  ends_as(till, EW_OUTCOME_APPROVED, "00");
  ends_as(payer, EW_OUTCOME_APPROVED, "00");
  SAME(shown->outcome->authorization_code, "A1B2C3");
  SAME(shown->outcome->text, "Thank you");

  EQUAL(ew_terminal_decide(till->object, offered.offer_id, &approval), EW_ERROR_ORDER);
  EQUAL(ew_terminal_charge(till->object, &price, "S1", &usual_terms, fresh(2)),
        EW_ERROR_ALREADY_PAID);
  EQUAL(event_after(&room, till, 30000), EW_EVENT_FINISHED);
  OK(ew_terminal_wipe(till->object));
  OK(ew_wallet_wipe(payer->object));
  CHECK(is_filled(till->object, till->size, 0) && is_filled(payer->object, payer->size, 0));
}

/* As text, as digits, packed as on the air, or its holder. */
static int holds_card(const side *who) {
  return holds(who, CARD_NUMBER, 16) || holds(who, "\4\1\1\1\1\1\1\1\1\1\1\1", 12) ||
         holds(who, "\x41\x11\x11\x11\x11\x11", 6) || holds(who, test_card.holder, 12);
}

static void the_card_is_handed_over_once_and_then_gone(void) {
  hand_over_card();
  CHECK(holds_card(till));
  uint64_t offer_id = till->event.offer_id;
  EQUAL(event_after(&room, till, 0), EW_EVENT_NONE);
  CHECK(!till->event.card && !holds_card(till) && !holds_card(payer));
  CHECK(!holds_card(&(side){.object = record, .size = record_length}));

  /* A wallet that restarts plays the same reply again. */
  *payer = new_side(AS_WALLET, PAYING);
  OK(ew_wallet_pay(payer->object, record, record_length));
  EQUAL(next_event(&room, payer), EW_EVENT_PENDING);
  EQUAL(event_after(&room, till, 0), EW_EVENT_NONE);
  CHECK(!holds_card(till));
  ew_outcome refusal = {.size = sizeof refusal, .kind = EW_OUTCOME_DECLINED};
  OK(ew_terminal_decide(till->object, offer_id, &refusal));
  ends_as(till, EW_OUTCOME_DECLINED, "05");
  CHECK(!till->event.card && till->event.label);
  ends_as(payer, EW_OUTCOME_DECLINED, "05");
}

#define SALE_GIVES(change, error)                                                 \
  do {                                                                            \
    ew_money money = price;                                                       \
    ew_terms terms = usual_terms;                                                 \
    const char *id = "S1";                                                        \
    const ew_fresh *newness = fresh(6);                                           \
    change;                                                                       \
    EQUAL(ew_terminal_charge(till->object, &money, id, &terms, newness), error);  \
  } while (0)

static void bad_sales_are_refused(void) {
  open_shop(PAYING);
  SALE_GIVES(newness = fresh(0), EW_ERROR_COUNTER);
  EQUAL(ew_terminal_cancel(till->object), EW_ERROR_ORDER);
  EQUAL(ew_terminal_decide(till->object, till->event.offer_id, &approval), EW_ERROR_ORDER);
  EQUAL(ew_terminal_agree(till->object, NULL), EW_ERROR_ORDER);
  offer("12345678901234567890", 5);
  SALE_GIVES(newness = fresh(5), EW_ERROR_COUNTER);
  SALE_GIVES(newness = NULL, EW_ERROR_NULL);
  SALE_GIVES(money.units = 0, EW_ERROR_AMOUNT);
  SALE_GIVES(money.exponent = 3, EW_ERROR_CURRENCY);
  SALE_GIVES(id = "", EW_ERROR_TEXT);
  SALE_GIVES(id = "é", EW_ERROR_TEXT);
  SALE_GIVES(id = "123456789012345678901", EW_ERROR_TEXT_TOO_LONG);
  SALE_GIVES(id = guarded_fill(64, 'S'), EW_ERROR_TEXT_TOO_LONG);
  SALE_GIVES(id = NULL, EW_ERROR_NULL);
  SALE_GIVES(terms.today = 0, EW_ERROR_DATE);
  SALE_GIVES(terms.today = 19700101, EW_ERROR_CLOCK);
  SALE_GIVES(terms.today = 20280101, EW_ERROR_CERTIFICATE_EXPIRED);
  SALE_GIVES(terms.lifetime = EW_MAX_LIFETIME + 1, EW_ERROR_ARGUMENT);
  SALE_GIVES(terms.silent = 2, EW_ERROR_ARGUMENT);
  SALE_GIVES(terms.on_hail = 2, EW_ERROR_ARGUMENT);
  SALE_GIVES(terms.silent = 1, EW_ERROR_PROFILE);
  SALE_GIVES(terms.size = offsetof(ew_terms, on_hail) - 1, EW_ERROR_STRUCT_SIZE);
  EQUAL(ew_terminal_charge(till->object, NULL, "S1", &usual_terms, fresh(6)), EW_ERROR_NULL);
  EQUAL(ew_terminal_charge(till->object, &price, "S1", NULL, fresh(6)), EW_ERROR_NULL);
  EQUAL(ew_terminal_poll(till->object, 0, NULL), EW_ERROR_NULL);

  EQUAL(next_event(&room, payer), EW_EVENT_OFFER);
  SAME(payer->event.sale_id, "12345678901234567890");
  EQUAL(event_after(&room, till, 90000), EW_EVENT_EXPIRED);
  EQUAL(event_after(&room, payer, 0), EW_EVENT_EXPIRED);
  EQUAL(approve(payer->event.offer_id, &test_card, fresh(1)), EW_ERROR_OFFER_GONE);
}

#define DECISION_GIVES(change, error)                        \
  do {                                                       \
    ew_outcome *outcome = guarded(sizeof *outcome);          \
    *outcome = approval;                                     \
    change;                                                  \
    EQUAL(ew_terminal_decide(till->object, till->event.offer_id, outcome), error); \
  } while (0)

static void a_sale_without_a_good_decision_ends_unknown(void) {
  hand_over_card();
  DECISION_GIVES(outcome->kind = 0, EW_ERROR_ARGUMENT);
  DECISION_GIVES(outcome->kind = EW_OUTCOME_NOT_CHARGED, EW_ERROR_ARGUMENT);
  DECISION_GIVES(outcome->authorization_code[0] = 0, EW_ERROR_TEXT);
  DECISION_GIVES(outcome->response_code[0] = '0', EW_ERROR_TEXT);
  DECISION_GIVES(outcome->text[0] = '\r', EW_ERROR_TEXT);
  DECISION_GIVES(memset(outcome->response_code, '0', 4), EW_ERROR_TEXT_TOO_LONG);
  DECISION_GIVES(memset(outcome->authorization_code, 'A', 8), EW_ERROR_TEXT_TOO_LONG);
  DECISION_GIVES(memset(outcome->text, 'a', 85), EW_ERROR_TEXT_TOO_LONG);
  DECISION_GIVES(memset(outcome->text, 'a', sizeof outcome->text), EW_ERROR_TEXT_TOO_LONG);
  DECISION_GIVES(outcome->size--, EW_ERROR_STRUCT_SIZE);
  DECISION_GIVES(outcome = NULL, EW_ERROR_NULL);
  SALE_GIVES(id = "S2", EW_ERROR_ORDER);
  EQUAL(ew_terminal_cancel(till->object), EW_ERROR_ORDER);
  EQUAL(ew_wallet_pay(payer->object, record, record_length), EW_ERROR_ORDER);

  OK(ew_wallet_stop(payer->object));
  ends_as(payer, EW_OUTCOME_UNKNOWN, "");
  room.now += 45000;
  ends_as(till, EW_OUTCOME_UNKNOWN, "68");
  EQUAL(ew_terminal_decide(till->object, till->event.offer_id, &approval), EW_ERROR_ORDER);

  *payer = new_side(AS_WALLET, PAYING);
  OK(ew_wallet_remember(payer->object, record, record_length, 1));
  offer("S2", 2);
  EQUAL(next_event(&room, payer), EW_EVENT_OFFER);
  EQUAL(payer->event.unresolved, 1);
}

static void bad_approvals_and_records_are_refused(void) {
  show_offer();
  uint64_t id = payer->event.offer_id;
  ew_card old = test_card;
  old.expiry_year = 2026;
  EQUAL(approve(id + 1, &test_card, fresh(1)), EW_ERROR_OFFER_GONE);
  EQUAL(approve(id, &old, fresh(1)), EW_ERROR_CARD_EXPIRED);
  EQUAL(approve(id, &test_card, fresh(0)), EW_ERROR_COUNTER);
  EQUAL(approve(id, NULL, fresh(1)), EW_ERROR_NULL);
  EQUAL(approve(id, &test_card, NULL), EW_ERROR_NULL);
  EQUAL(ew_wallet_approve(payer->object, id, &test_card, fresh(1), NULL, 0, NULL), EW_ERROR_NULL);
  EQUAL(ew_wallet_approve(payer->object, id, &test_card, fresh(1), NULL, 0, &record_length),
        EW_ERROR_CAPACITY);
  EQUAL(record_length, EW_RECORD_MAX_SIZE);
  EQUAL(ew_wallet_poll(payer->object, room.now, 20271232, &payer->event), EW_ERROR_DATE);
  OK(approve(id, &test_card, fresh(1)));
  size_t length = record_length;
  EQUAL(approve(id, &test_card, fresh(2)), EW_ERROR_OFFER_GONE);

  for (size_t i = 0; i < length; i++) {
    EQUAL(ew_wallet_pay(payer->object, memcpy(guarded(i), record, i), i), EW_ERROR_RECORD);
    record[i] ^= 0x80;
    EQUAL(ew_wallet_remember(payer->object, record, length, 0),
          i == 0 ? EW_ERROR_VERSION : EW_ERROR_RECORD);
    record[i] ^= 0x80;
  }
  EQUAL(ew_wallet_pay(payer->object, NULL, length), EW_ERROR_NULL);
  OK(ew_wallet_stop(payer->object));
  ends_as(payer, EW_OUTCOME_NOT_CHARGED, "");
}

static void a_cancelled_sale_takes_no_card(void) {
  show_offer();
  OK(ew_terminal_cancel(till->object));
  pay();
  ends_as(payer, EW_OUTCOME_NOT_CHARGED, "");
  CHECK(event_after(&room, till, 0) == EW_EVENT_NONE && !holds_card(till));
}

static void a_card_for_the_offer_before_is_not_charged(void) {
  show_offer();
  pay();
  offer("S2", 2);
  ends_as(payer, EW_OUTCOME_NOT_CHARGED, "");
  CHECK(event_after(&room, till, 0) == EW_EVENT_NONE && !holds_card(till));
}

static void a_till_may_wait_for_a_hail(void) {
  ew_terms terms = usual_terms;
  terms.on_hail = 1;
  open_shop(PAYING);
  OK(ew_terminal_charge(till->object, &price, "S1", &terms, fresh(1)));
  EQUAL(next_event(&room, till), EW_EVENT_OFFER);
  EQUAL(next_event(&room, payer), EW_EVENT_NONE);
  EQUAL(ew_wallet_hail(payer->object, 2), EW_ERROR_ARGUMENT);
  EQUAL(ew_wallet_hail(payer->object, 1), EW_ERROR_PROFILE);
  OK(ew_wallet_hail(payer->object, 0));
  EQUAL(next_event(&room, payer), EW_EVENT_OFFER);
  CHECK(payer->event.level_db < 0 && payer->event.level_db > -30 && payer->event.snr_db > 10);
  pay();
  EQUAL(ew_wallet_hail(payer->object, 0), EW_ERROR_ORDER);
}

static void an_untrusted_offer_is_not_shown(void) {
  settings with = PAYING;
  with.issuer_count = 0;
  open_shop(with);
  offer("S1", 1);
  EQUAL(next_event(&room, payer), EW_EVENT_REFUSED);
  EQUAL(payer->event.reason, EW_ERROR_UNTRUSTED);
  CHECK(!payer->event.amount && !payer->event.identity);
  EQUAL(approve(offered.offer_id, &test_card, fresh(1)), EW_ERROR_OFFER_GONE);
}

static void a_secure_element_may_fail_and_then_answer(void) {
  settings with = PAYING;
  with.credentials.secret_key = NULL;
  with.credentials.device_secret = &issuer_secret;
  open_shop(with);
  offer("S1", 1);
  EQUAL(next_event(&room, payer), EW_EVENT_OFFER);
  pay();
  EQUAL(next_event(&room, till), EW_EVENT_KEY_NEEDED);
  OK(ew_terminal_agree(till->object, NULL));
  EQUAL(ew_terminal_agree(till->object, NULL), EW_ERROR_ORDER);

  ew_key shared;
  EQUAL(next_event(&room, till), EW_EVENT_KEY_NEEDED);
  ew_test_x25519(shared.bytes, till_secret.bytes, till->event.peer_key->bytes);
  OK(ew_terminal_agree(till->object, &shared));
  EQUAL(next_event(&room, till), EW_EVENT_AUTHORIZE);
  SAME(till->event.card->number, CARD_NUMBER);
  CHECK(!holds(till, &shared, sizeof shared));
}

void test_payment(void) {
  RUN(both_sides_see_one_sale);
  RUN(the_card_is_handed_over_once_and_then_gone);
  RUN(bad_sales_are_refused);
  RUN(a_sale_without_a_good_decision_ends_unknown);
  RUN(bad_approvals_and_records_are_refused);
  RUN(a_cancelled_sale_takes_no_card);
  RUN(a_card_for_the_offer_before_is_not_charged);
  RUN(a_till_may_wait_for_a_hail);
  RUN(an_untrusted_offer_is_not_shown);
  RUN(a_secure_element_may_fail_and_then_answer);
}
