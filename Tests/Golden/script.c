#include "script.h"

#include <string.h>

#include "vectors/payment.h"

#define KEY(bytes) ((const ew_key *)(bytes))

static const ew_money amount = {GOLDEN_AMOUNT_UNITS, GOLDEN_AMOUNT_CURRENCY,
                                GOLDEN_AMOUNT_EXPONENT};
static const ew_card card = {sizeof card,
                             GOLDEN_CARD_IS_TOKEN,
                             GOLDEN_CARD_EXPIRY_YEAR,
                             GOLDEN_CARD_EXPIRY_MONTH,
                             GOLDEN_CARD_NUMBER,
                             GOLDEN_CARD_SECURITY_CODE,
                             GOLDEN_CARD_HOLDER};
static const ew_outcome outcome = {sizeof outcome, GOLDEN_OUTCOME_KIND,
                                   GOLDEN_OUTCOME_RESPONSE_CODE, GOLDEN_OUTCOME_AUTHORIZATION_CODE,
                                   GOLDEN_OUTCOME_TEXT};

shop room;
static shop_memory memory;
static side *const till = &room.till, *const payer = &room.payer;
static papers issued = {.identity = {sizeof(ew_identity),
                                     GOLDEN_IDENTITY_APPLICATION,
                                     GOLDEN_IDENTITY_LAST_DAY,
                                     {{0}},
                                     GOLDEN_IDENTITY_MERCHANT_ID,
                                     GOLDEN_IDENTITY_TERMINAL_ID,
                                     GOLDEN_IDENTITY_NAME}};
static order ordered;
static uint64_t unapproved_offer, undecided_offer;
static uint32_t approval_ms;
static int wallet_is_waiting, terminal_is_done, wallet_is_done;

uint8_t till_emv[EW_EMV_MAX_SIZE];
size_t till_emv_length;

static const ew_fresh *fresh(uint64_t counter, const uint8_t *entropy) {
  static ew_fresh made;
  made.counter = counter;
  memcpy(made.entropy, entropy, sizeof made.entropy);
  return &made;
}

void issue_certificate(void) {
  ew_credentials made = certify(&issued, KEY(golden_issuer_secret), KEY(golden_terminal_secret));
  REQUIRE(made.certificate_length == sizeof golden_certificate);
  REQUIRE(!memcmp(made.certificate, golden_certificate, sizeof golden_certificate));
}

void begin_links(uint32_t profiles, uint32_t rate) {
  static settings with = {
      .today = GOLDEN_TODAY,
      .issuers = &issued.issuer,
      .issuer_count = 1,
      .payer_secret = KEY(golden_wallet_device_secret),
      .credentials = {sizeof(ew_credentials), sizeof golden_certificate, golden_certificate,
                      KEY(golden_terminal_secret), KEY(golden_terminal_device_secret)}};
  with.profiles = profiles;
  with.rate = rate;
  open_links(&room, &with, &memory);
  room.now = 0;
  wallet_is_waiting = terminal_is_done = wallet_is_done = 0;
}

void payment_begin(void) {
  ew_terms terms = {sizeof terms, GOLDEN_TODAY, GOLDEN_LIFETIME, 0, 0};
  open_stated(&room, AS_TERMINAL, &memory);
  open_stated(&room, AS_WALLET, &memory);
  REQUIRE(!ew_terminal_charge(till->object, &amount, GOLDEN_SALE_ID, &terms,
                              fresh(GOLDEN_TERMINAL_COUNTER, golden_terminal_entropy)));
}

int terminal_step(void) {
  int32_t kind;
  if (undecided_offer && wallet_is_waiting) {
    REQUIRE(!ew_terminal_decide(till->object, undecided_offer, &outcome));
    undecided_offer = 0;
  }
  while ((kind = poll_side(till, room.now)) > 0) {
    if (kind == EW_EVENT_AUTHORIZE) {
      REQUIRE(!memcmp(till->event.card, &card, sizeof card));
      undecided_offer = till->event.offer_id;
    }
    if (kind == EW_EVENT_OUTCOME) terminal_is_done = till->event.outcome->kind == outcome.kind;
  }
  REQUIRE(kind == EW_EVENT_NONE);
  return terminal_is_done;
}

void till_begin(void) { open_stated(&room, AS_TILL, &memory); }

static const ew_money *money(uint32_t units) {
  static ew_money made;
  made = amount;
  made.units = units;
  return units ? &made : NULL;
}

static int is_as_ordered(const ew_step *step) {
  return step->status == (*ordered.approved_amount ? EW_OUTCOME_PARTIAL : EW_OUTCOME_APPROVED);
}

void till_charge(const order *given, uint32_t silent) {
  ordered = *given;
  ew_sale sale = {.size = sizeof sale,
                  .amount = amount,
                  .id = GOLDEN_SALE_ID,
                  .kind = ordered.kind,
                  .takes = EW_TAKES_TOKENS | EW_TAKES_PARTIAL | EW_TAKES_FOLLOW_UPS,
                  .tip_limit = money(ordered.tip_limit)};
  ew_terms terms = {sizeof terms, GOLDEN_TODAY, GOLDEN_LIFETIME, silent, 0};
  REQUIRE(!ew_till_start(till->object, &sale, &terms,
                         fresh(GOLDEN_TERMINAL_COUNTER, golden_terminal_entropy)));
}

int till_step(void) {
  const ew_step *step = &till->step;
  static ew_answer answer = {.size = sizeof answer,
                             .status = GOLDEN_OUTCOME_KIND,
                             .authorization_code = GOLDEN_OUTCOME_AUTHORIZATION_CODE,
                             .text = GOLDEN_OUTCOME_TEXT,
                             .acquirer_reference = "016612000042"};
  static uint32_t unanswered_step;
  int32_t kind;
  if (unanswered_step && wallet_is_waiting) {
    answer.approved_amount = ordered.approved_amount;
    REQUIRE(!ew_till_answer(till->object, unanswered_step, &answer));
    unanswered_step = 0;
  }
  while ((kind = poll_side(till, room.now)) > 0) {
    keep_history(till, kind);
    if (kind == EW_STEP_AUTHORIZE) {
      REQUIRE(step->emv || !memcmp(step->card, &card, sizeof card));
      till_emv_length = step->emv_length;
      if (step->emv) memcpy(till_emv, step->emv, step->emv_length);
      unanswered_step = step->number;
    }
    if (kind == EW_STEP_ENDED) terminal_is_done = is_as_ordered(step);
  }
  REQUIRE(kind == EW_STEP_NONE);
  return terminal_is_done;
}

int wallet_step(void) {
  static uint8_t record[EW_RECORD_MAX_SIZE];
  size_t length = 0;
  int32_t kind;
  /* The payer and the acquirer take their time, so that there is every kind of message. */
  if (unapproved_offer && room.now >= approval_ms) {
    REQUIRE(!ew_wallet_approve(payer->object, unapproved_offer, &card,
                               fresh(GOLDEN_WALLET_COUNTER, golden_wallet_entropy), record,
                               sizeof record, &length));
    REQUIRE(length == sizeof golden_record && !memcmp(record, golden_record, length));
    REQUIRE(!ew_wallet_pay(payer->object, record, length));
    unapproved_offer = 0;
  }
  while ((kind = poll_side(payer, room.now)) > 0) {
    if (kind == EW_EVENT_OFFER) {
      REQUIRE(payer->event.check_code == GOLDEN_CHECK_CODE);
      unapproved_offer = payer->event.offer_id;
      approval_ms = room.now + 500;
    }
    if (kind == EW_EVENT_PENDING) wallet_is_waiting = 1;
    if (kind == EW_EVENT_OUTCOME)
      wallet_is_done = !memcmp(payer->event.outcome, &outcome, sizeof outcome);
  }
  REQUIRE(kind == EW_EVENT_NONE);
  return wallet_is_done;
}

static ew_token token = {sizeof token, 7, 2031, 9, 0, GOLDEN_TOKEN_NUMBER, {{0}}};

void payer_begin(uint32_t silent) {
  ew_wishes wishes = {.size = sizeof wishes, .silent = silent};
  open_stated(&room, AS_PAYER, &memory);
  REQUIRE(!ew_payer_start(payer->object, &wishes));
}

static void approve(uint32_t question) {
  static ew_approval said = {
      .size = sizeof said, .verification = EW_VERIFIED_PASSWORD, .country = 276};
  if (ordered.master_key) REQUIRE(!ew_token_issue(ordered.master_key, &token));
  token.counter = 0x1233;
  said.welcomes_partial = *ordered.approved_amount != 0;
  said.chosen = money(ordered.chosen);
  said.token = ordered.master_key ? &token : NULL;
  said.card = ordered.master_key ? NULL : &card;
  REQUIRE(!ew_payer_approve(payer->object, question, &said,
                            fresh(GOLDEN_WALLET_COUNTER, golden_wallet_entropy)));
}

int payer_step(void) {
  static uint32_t unanswered_step;
  int32_t kind;
  if (unanswered_step && room.now >= approval_ms) {
    approve(unanswered_step);
    unanswered_step = 0;
  }
  while ((kind = poll_side(payer, room.now)) > 0) {
    keep_history(payer, kind);
    if (kind == EW_STEP_CONFIRM) {
      unanswered_step = payer->step.number;
      approval_ms = room.now + 500;
    }
    if (kind == EW_STEP_WAITING) wallet_is_waiting = 1;
    if (kind == EW_STEP_ENDED) wallet_is_done = is_as_ordered(&payer->step);
  }
  REQUIRE(kind == EW_STEP_NONE);
  return wallet_is_done;
}
