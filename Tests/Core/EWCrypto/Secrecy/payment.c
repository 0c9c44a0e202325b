/* Whole payments through the shipped archive, with every key and all entropy secret. */
#include <valgrind/memcheck.h>

#include "ewallet.h"
#include "secrecy.h"

#define TODAY 20290401
#define BLOCK 480

static EW_MEMORY(link_memory[2], EW_LINK_MAX_SIZE);
static EW_MEMORY(terminal_memory, EW_TERMINAL_MAX_SIZE);
static EW_MEMORY(wallet_memory, EW_WALLET_MAX_SIZE);
static ew_link *links[2];
static ew_terminal *terminal;
static ew_wallet *wallet;
static ew_key issuer, device_secret;
static ew_credentials credentials = {.size = sizeof credentials};
static const ew_terms terms = {.size = sizeof terms, .today = TODAY};
static ew_fresh fresh;
static int failed;

static void must(int32_t result) { failed |= result < 0; }

static const ew_fresh *new_fresh(void) {
  fresh.counter = 1;
  make_secret(fresh.entropy, sizeof fresh.entropy);
  return &fresh;
}

static void set_up(void) {
  static ew_key issuer_secret, terminal_secret;
  static ew_identity identity = {sizeof identity, EW_APPLICATION_PAYMENT, TODAY, {{0}}, "M", "T", "Till"};
  static uint8_t certificate[EW_CERTIFICATE_MAX_SIZE];
  static size_t length;

  failed = 0;
  make_secret(&issuer_secret, sizeof issuer_secret);
  make_secret(&terminal_secret, sizeof terminal_secret);
  make_secret(&device_secret, sizeof device_secret);
  /* It is the caller who makes these three public, by handing them out. */
  must(ew_issuer_public_key(&issuer_secret, &issuer));
  must(ew_service_public_key(&terminal_secret, &identity.key));
  VALGRIND_MAKE_MEM_DEFINED(&issuer, sizeof issuer);
  VALGRIND_MAKE_MEM_DEFINED(&identity.key, sizeof identity.key);
  must(ew_certificate_issue(&issuer_secret, &identity, certificate, sizeof certificate, &length));
  VALGRIND_MAKE_MEM_DEFINED(certificate, length);
  credentials.certificate = certificate;
  credentials.certificate_length = (uint32_t)length;
  credentials.secret_key = &terminal_secret;

  for (int side = 0; side < 2; side++)
    must(ew_link_init(link_memory[side], sizeof *link_memory, EW_PROFILE_COUNTER, 48000, 0,
                      &links[side]));
}

static void carry_sound(void) {
  static int16_t block[BLOCK];
  static size_t count;
  for (int side = 0; side < 2; side++) {
    must(ew_link_pull(links[side], block, BLOCK, &count));
    must(ew_link_push(links[1 - side], block, BLOCK));
  }
}

static int payment(void) {
  static const ew_money amount = {1250, 978, 2};
  static const ew_card card = {sizeof card, 0, 2029, 4, "4111111111111111", "123", "A Payer"};
  static const ew_outcome approval = {sizeof approval, EW_OUTCOME_APPROVED, "", "A1", "Thanks"};
  static ew_event event = {.size = sizeof event};
  static uint8_t record[EW_RECORD_MAX_SIZE];
  static size_t length;

  set_up();
  must(ew_terminal_init(terminal_memory, sizeof terminal_memory, links[0], &credentials, &terminal));
  must(ew_wallet_init(wallet_memory, sizeof wallet_memory, links[1], &issuer, 1, &device_secret,
                      &wallet));
  must(ew_terminal_charge(terminal, &amount, "S1", &terms, new_fresh()));
  for (uint32_t now = 0; now < 1000 && !failed; now += 10) {
    carry_sound();
    if (ew_terminal_poll(terminal, now, &event) == EW_EVENT_AUTHORIZE)
      must(ew_terminal_decide(terminal, event.offer_id, &approval));
    switch (ew_wallet_poll(wallet, now, TODAY, &event)) {
    case EW_EVENT_OFFER:
      must(ew_wallet_approve(wallet, event.offer_id, &card, new_fresh(), record, sizeof record,
                             &length));
      must(ew_wallet_pay(wallet, record, length));
      break;
    case EW_EVENT_OUTCOME:
      return failed || event.outcome->kind != EW_OUTCOME_APPROVED;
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
  static EW_MEMORY(till_memory, EW_TILL_MAX_SIZE);
  static EW_MEMORY(payer_memory, EW_PAYER_MAX_SIZE);
  static const ew_sale sale = {
      .size = sizeof sale, .amount = {1250, 978, 2}, .id = "S1", .takes = EW_TAKES_TOKENS};
  static const ew_wishes wishes = {.size = sizeof wishes};
  static const ew_approval approval = {.size = sizeof approval, .token = &token};
  static const ew_claim claim = {sizeof claim, TODAY, 1250, 978, 0, "M", &issuer};
  static ew_step step = {.size = sizeof step};
  static ew_proof proof = {.size = sizeof proof};
  static ew_till *till;
  static ew_payer *payer;
  static uint32_t now; /* off the stack, since the pauses are random */

  set_up();
  issue_token();
  must(ew_till_init(till_memory, sizeof till_memory, links[0], &credentials, 0, &till));
  must(ew_payer_init(payer_memory, sizeof payer_memory, links[1], &issuer, 1, &device_secret,
                     &payer));
  must(ew_till_start(till, &sale, &terms, new_fresh()));
  must(ew_payer_start(payer, &wishes));
  for (now = 0; now < 3000 && !failed; now += 10) {
    int32_t kind = ew_till_poll(till, now, &step);
    if (kind == EW_STEP_RECALL || kind == EW_STEP_STORE) must(ew_till_reply(till, step.number, 1));
    if (kind == EW_STEP_AUTHORIZE)
      return ew_token_verify(&master_key, token.number, step.emv, step.emv_length, &claim, &proof);
    kind = ew_payer_poll(payer, now, TODAY, &step);
    if (kind == EW_STEP_RECALL || kind == EW_STEP_STORE) must(ew_payer_reply(payer, step.number, 1));
    if (kind == EW_STEP_CONFIRM) {
      must(ew_payer_approve(payer, step.number, &approval, new_fresh()));
      if (ends_sealed) return failed;
    }
    carry_sound();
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
