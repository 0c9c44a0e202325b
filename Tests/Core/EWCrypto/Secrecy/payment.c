/* Whole payments through the shipped archive, with every key and all entropy secret. */
#include <valgrind/memcheck.h>

#include "../../../Support/C/parties.h"
#include "secrecy.h"

/* Off the stack, since the sound and the pauses in it depend on the secrets. */
static shop room;
static side *const till = &room.till, *const payer = &room.payer;
static papers issued;
static ew_fresh fresh;
static int failed;

void fail(const char *what) {
  (void)what;
  failed = 1;
}

static void must(int32_t result) { failed |= result < 0; }

static const ew_fresh *new_fresh(void) {
  fresh.counter = 1;
  make_secret(fresh.entropy, sizeof fresh.entropy);
  return &fresh;
}

static void hand_out(const void *bytes, size_t count) { VALGRIND_MAKE_MEM_DEFINED(bytes, count); }

static void set_up(role tills_role, role payers_role) {
  static shop_memory memory;
  static ew_key signer_secret, terminal_secret, device_secret;
  static settings with = {.profiles = EW_PROFILE_COUNTER, .rate = 48000, .today = TODAY,
                          .issuers = &issued.issuer, .issuer_count = 1,
                          .payer_secret = &device_secret};
  failed = 0;
  room.now = 0;
  make_secret(&signer_secret, sizeof signer_secret);
  make_secret(&terminal_secret, sizeof terminal_secret);
  make_secret(&device_secret, sizeof device_secret);
  issued.identity = usual_identity;
  issued.hand_out = hand_out;
  with.credentials = certify(&issued, &signer_secret, &terminal_secret);
  open_links(&room, &with, &memory);
  open_stated(&room, tills_role, &memory);
  open_stated(&room, payers_role, &memory);
}

static int payment(void) {
  static uint8_t record[EW_RECORD_MAX_SIZE];
  static size_t length;

  set_up(AS_TERMINAL, AS_WALLET);
  must(ew_terminal_charge(till->object, &price, "S1", &usual_terms, new_fresh()));
  while (room.now < 1000 && !failed) {
    pass_block(&room);
    if (poll_side(till, room.now) == EW_EVENT_AUTHORIZE)
      must(ew_terminal_decide(till->object, till->event.offer_id, &approval));
    switch (poll_side(payer, room.now)) {
    case EW_EVENT_OFFER:
      must(ew_wallet_approve(payer->object, payer->event.offer_id, &test_card, new_fresh(), record,
                             sizeof record, &length));
      must(ew_wallet_pay(payer->object, record, length));
      break;
    case EW_EVENT_OUTCOME:
      return failed || payer->event.outcome->kind != EW_OUTCOME_APPROVED;
    }
  }
  return 1;
}

ew_key master_key;
static ew_token token = {sizeof token, 7, 2029, 4, 0, "4895370012003478", {{0}}};

static void issue_token(void) {
  make_secret(&master_key, sizeof master_key);
  must(ew_token_issue(&master_key, &token));
}

/* It ends at the bank, or at the approval, whose stack no later call then wipes. */
static int pay_with_token(int ends_sealed) {
  static const ew_sale sale = {
      .size = sizeof sale, .amount = {1250, 978, 2}, .id = "S1", .takes = EW_TAKES_TOKENS};
  static const ew_wishes wishes = {.size = sizeof wishes};
  static const ew_approval said = {.size = sizeof said, .token = &token};
  static const ew_claim claim = {sizeof claim, TODAY, 1250, 978, 0, "M1", &issued.issuer};
  static ew_proof proof = {.size = sizeof proof};

  set_up(AS_TILL, AS_PAYER);
  issue_token();
  must(ew_till_start(till->object, &sale, &usual_terms, new_fresh()));
  must(ew_payer_start(payer->object, &wishes));
  for (; room.now < 3000 && !failed; pass_block(&room)) {
    int32_t kind = poll_side(till, room.now);
    keep_history(till, kind);
    if (kind == EW_STEP_AUTHORIZE)
      return ew_token_verify(&master_key, token.number, till->step.emv, till->step.emv_length,
                             &claim, &proof);
    kind = poll_side(payer, room.now);
    keep_history(payer, kind);
    if (kind == EW_STEP_CONFIRM) {
      must(ew_payer_approve(payer->object, payer->step.number, &said, new_fresh()));
      if (ends_sealed) return failed;
    }
  }
  return 1;
}

static int token_payment(void) { return pay_with_token(0); }

static int token_approval(void) { return pay_with_token(1); }

/* The password is not secret here, since the number that it opens is checked as any card's is. */
static int token_line(void) {
  static char line[EW_LINE_MAX_SIZE];
  static ew_token read = {.size = sizeof read};
  static ew_key entropy;
  static size_t size;
  failed = 0;
  issue_token();
  make_secret(&entropy, sizeof entropy);
  must(ew_token_format(&token, "one time", 8, 1000, &entropy, line, sizeof line, &size));
  must(ew_token_parse(line, size, "one time", 8, &read));
  return failed;
}

/* What a payment may make public. */
enum {
  FRESH_KEYS = 2 * 32,
  BACK_OFF_SEED = 32,
  /* The card and the outcome, each sealed with its tag and then opened for the application. */
  CARD = 64 + 16 + 64,
  OUTCOME = 48 + 16 + 48,
  PENDING_TAG = 16,
  /* Eight keys are not zero, nor are five shared secrets; the terminal's key is the certificate's;
   * the record is whole; and two tags match. */
  VERDICTS = 8 + 5 + 1 + 1 + 2,
  /* The cryptogram, and the token sealed with its tag. */
  TOKEN = FRESH_KEYS + BACK_OFF_SEED + 8 + 124 + 16,
  /* Ten keys are not zero, nor are two shared secrets; the till's key is the certificate's. */
  SEALED_VERDICTS = 10 + 2 + 1,
  /* The record is whole; three more shared secrets and the master key are not zero; a tag and the
   * cryptogram match. */
  OPENED_VERDICTS = 1 + 3 + 1 + 2,
  /* As in vault.c, and three keys are not zero. */
  LINE = (32 + 32 + 16) + (12 + 50 + 16) + 3
};

const secrecy_case payment_cases[] = {
    {"payment", payment, FRESH_KEYS + BACK_OFF_SEED + CARD + OUTCOME + PENDING_TAG + VERDICTS},
    {"token-payment", token_payment, TOKEN + SEALED_VERDICTS + 124 + PENDING_TAG + OPENED_VERDICTS},
    {"token-approval", token_approval, TOKEN + SEALED_VERDICTS},
    {"token-line", token_line, LINE},
    {NULL, NULL, 0},
};
