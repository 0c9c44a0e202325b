/* A till and a payer through the C interface. The Swift tests have their rules. */
#include "../../Support/C/shop.h"
#include "../EWCrypto/primitives.h"

static shop room;
static side *const till = &room.till, *const payer = &room.payer;
static const ew_sale sale = {.size = sizeof sale, .amount = {940, 978, 2}, .id = "S1"};

static void both_sides_see_one_attempt(void) {
  room = new_shop(AS_TILL, AS_PAYER, PAYING);
  CHECK(till->size <= EW_TILL_MAX_SIZE && payer->size <= EW_PAYER_MAX_SIZE);
  EQUAL(present_card(&room, &sale), EW_STEP_AUTHORIZE);
  const ew_step *asked = &till->step, *shown = &payer->step;
  CHECK(memcmp(asked->card, &test_card, sizeof test_card) == 0);
  CHECK(asked->status == EW_OUTCOME_PENDING && asked->wait_ms == EW_MAX_ACQUIRER_MS);
  SAME(asked->reference, "T1-1");
  EQUAL(strspn(asked->idempotency_key, "0123456789abcdef"), 32);
  const char *key = strcpy(guarded(33), asked->idempotency_key);

  ew_answer answer = {.size = sizeof answer, .status = EW_OUTCOME_APPROVED};
  answer.text = "Paid by " CARD_NUMBER ", code 737";
  EQUAL(ew_till_answer(till->object, asked->number + 1, &answer), EW_ERROR_ORDER);
  EQUAL(ew_till_reply(till->object, asked->number, 1), EW_ERROR_ORDER);
  EQUAL(ew_till_start(till->object, &sale, &usual_terms, fresh(2)), EW_ERROR_ORDER);
  OK(ew_till_answer(till->object, asked->number, &answer));
  EQUAL(next_step(&room, till), EW_STEP_ENDED);
  CHECK(asked->status == EW_OUTCOME_APPROVED && !asked->card);
  CHECK(!holds(till, CARD_NUMBER, 16) && !holds(till, "\4\1\1\1\1\1\1\1\1\1\1\1", 12));
  SAME(asked->text, "Paid by 411111******1111, code ***");
  EQUAL(ew_payer_poll(payer->object, room.now, 19700101, &payer->step), EW_STEP_NONE);
  EQUAL(next_step(&room, payer), EW_STEP_ENDED);
  EQUAL(shown->status, EW_OUTCOME_APPROVED);
  SAME(shown->text, "Paid by 411111******1111, code ***");
  SAME(shown->idempotency_key, key);

  OK(ew_till_wipe(till->object));
  OK(ew_payer_wipe(payer->object));
  CHECK(is_filled(till->object, till->size, 0) && is_filled(payer->object, payer->size, 0));
}

static void a_secure_element_is_asked(void) {
  settings with = PAYING;
  with.credentials.secret_key = NULL;
  with.credentials.device_secret = &issuer_secret;
  room = new_shop(AS_TILL, AS_PAYER, with);
  EQUAL(present_card(&room, &sale), EW_STEP_AGREE);
  ew_key shared;
  ew_test_x25519(shared.bytes, till_secret.bytes, till->step.peer_key->bytes);
  OK(ew_till_agree(till->object, &shared));
  EQUAL(next_step(&room, till), EW_STEP_AUTHORIZE);
}

static void a_certificate_may_come_straight_from_its_line(void) {
  settings with = PAYING;
  uint8_t *from_line = guarded(32 + with.credentials.certificate_length);
  memcpy(from_line, issuer_key(), 32);
  memcpy(from_line + 32, with.credentials.certificate, with.credentials.certificate_length);
  with.credentials.certificate = from_line;
  with.credentials.certificate_length += 32;
  new_side(AS_TERMINAL, with);
  room = new_shop(AS_TILL, AS_PAYER, with);
  EQUAL(present_card(&room, &sale), EW_STEP_AUTHORIZE);
}

static uint32_t days_left_on(uint32_t today) {
  ew_terms terms = usual_terms;
  terms.today = today;
  OK(ew_till_start(till->object, &sale, &terms, fresh(today)));
  EQUAL(next_step(&room, till), EW_STEP_OFFER);
  return till->step.certificate_days;
}

static void a_certificate_gives_two_weeks_of_warning(void) {
  room = new_shop(AS_TILL, AS_PAYER, PAYING);
  EQUAL(days_left_on(LAST_DAY - 15), 0);
  EQUAL(days_left_on(LAST_DAY - 14), 15);
  EQUAL(days_left_on(LAST_DAY), 1);
}

#define SALE_GIVES(change, wanted)                                          \
  do {                                                                      \
    ew_sale changed = sale;                                                 \
    ew_terms terms = usual_terms;                                           \
    change;                                                                 \
    EQUAL(ew_till_start(till->object, &changed, &terms, fresh(1)), wanted); \
  } while (0)

static void bad_starts_are_refused(void) {
  room = new_shop(AS_TILL, AS_PAYER, PAYING);
  SALE_GIVES(changed.size = 0, EW_ERROR_STRUCT_SIZE);
  SALE_GIVES(changed.id = NULL, EW_ERROR_NULL);
  SALE_GIVES(changed.id = "", EW_ERROR_TEXT);
  SALE_GIVES(changed.amount.units = 0, EW_ERROR_AMOUNT);
  SALE_GIVES(changed.asks_cashier = 2, EW_ERROR_ARGUMENT);
  SALE_GIVES(changed.acquirer_ms = EW_MAX_ACQUIRER_MS + 1, EW_ERROR_ARGUMENT);
  SALE_GIVES(changed.kind = EW_SALE_HOLD, EW_ERROR_ARGUMENT);
  SALE_GIVES(changed.kind = EW_SALE_TIP, EW_ERROR_ARGUMENT);
  SALE_GIVES(changed.tip_limit = &price, EW_ERROR_ARGUMENT);
  SALE_GIVES(terms.today = 19700101, EW_ERROR_CLOCK);
  SALE_GIVES(terms.today = 20280101, EW_ERROR_CERTIFICATE_EXPIRED);
  EQUAL(ew_till_start(payer->object, &sale, &usual_terms, fresh(1)), EW_ERROR_OBJECT);
  EQUAL(event_after(&room, till, 0), EW_STEP_NONE);

  ew_wishes wishes = {.size = sizeof wishes, .is_unattended = 1};
  EQUAL(ew_payer_start(payer->object, &wishes), EW_ERROR_ARGUMENT);
  wishes = (ew_wishes){.size = sizeof wishes, .is_exact = 1};
  EQUAL(ew_payer_start(payer->object, &wishes), EW_ERROR_ARGUMENT);
  ew_approval said = {.size = sizeof said, .card = &test_card};
  EQUAL(ew_payer_approve(payer->object, 0, &said, fresh(1)), EW_ERROR_OFFER_GONE);
  EQUAL(ew_payer_poll(payer->object, 0, 19700101, &payer->step), EW_ERROR_CLOCK);
}

static void each_reason_has_a_sentence_of_its_own(void) {
  uint32_t reason = 1;
  for (; *ew_reason_text(reason); reason++) EQUAL(ew_reason_of(ew_reason_text(reason)), reason);
  EQUAL(reason - 1, EW_REASON_OTHER_CURRENCY);
  /* Released tills and wallets send and store these words. */
  EQUAL(ew_reason_of("The card has expired"), EW_REASON_CARD_EXPIRED);
  EQUAL(ew_reason_of("The acquirer did not answer in time"), EW_REASON_ACQUIRER_LATE);
  EQUAL(ew_reason_of("The terminal's answer was not heard"), EW_REASON_UNHEARD);
  EQUAL(ew_reason_of("The gateway gave no clear answer: it crashed"), EW_REASON_UNCLEAR);
  EQUAL(ew_reason_of("Cancelled by the bank"), 0);
  EQUAL(ew_reason_of(NULL), 0);
}

void test_checkout(void) {
  RUN(both_sides_see_one_attempt);
  RUN(a_secure_element_is_asked);
  RUN(a_certificate_may_come_straight_from_its_line);
  RUN(a_certificate_gives_two_weeks_of_warning);
  RUN(bad_starts_are_refused);
  RUN(each_reason_has_a_sentence_of_its_own);
}
