/* Tokens, a bank's checks, certificates signed elsewhere, and revocation. */
#include "../../Support/C/shop.h"
#include "../EWCrypto/primitives.h"

static shop room;
static side *const till = &room.till, *const payer = &room.payer;
static const ew_key master = {{4, 14, 24}};
static const ew_sale sale = {
    .size = sizeof sale, .amount = {940, 978, 2}, .id = "S1", .takes = EW_TAKES_TOKENS};

static ew_token issued(void) {
  ew_token token = {sizeof token, 7, 29, 4, 99, "4895 3700 1200 3478", {{0}}};
  OK(ew_token_issue(&master, &token));
  CHECK(token.counter == 0 && token.expiry_year == 2029);
  return token;
}

static int32_t approve(ew_approval said) {
  said.size = sizeof said;
  return ew_payer_approve(payer->object, payer->step.number, &said, fresh(1));
}

static void reach_the_acquirer(void) {
  EQUAL(next_step(&room, payer), EW_STEP_SENDING);
  EQUAL(next_step(&room, till), EW_STEP_AUTHORIZE);
  CHECK(till->step.card->is_token && !*till->step.card->security_code);
}

static int32_t verify(const ew_claim *claim, ew_proof *proof) {
  const ew_step *asked = &till->step;
  proof->size = sizeof *proof;
  return ew_token_verify(&master, asked->card->number, asked->emv, asked->emv_length, claim, proof);
}

#define CLAIM_GIVES(change, wanted)                                        \
  do {                                                                     \
    ew_claim claim = {sizeof claim, TODAY, 940, 978, 0, "M1", issuer_key()}; \
    change;                                                                \
    EQUAL(verify(&claim, &proof), wanted);                                 \
  } while (0)

static void a_cryptogram_is_good_for_one_sale(void) {
  ew_token token = issued();
  ew_proof proof;
  room = new_shop(AS_TILL, AS_PAYER, PAYING);
  show_sale(&room, &sale);
  OK(approve((ew_approval){.token = &token, .verification = EW_VERIFIED_BIOMETRIC}));
  reach_the_acquirer();
  CLAIM_GIVES((void)0, EW_OK);
  CHECK(proof.counter == 1 && proof.sequence == 7 && proof.day == TODAY && proof.units == 940);
  EQUAL(proof.verification, EW_VERIFIED_BIOMETRIC);
  CLAIM_GIVES(claim.today += 3, EW_OK);
  CLAIM_GIVES(claim.today += 4, EW_ERROR_CRYPTOGRAM_DATE);
  CLAIM_GIVES(claim.units++, EW_ERROR_OTHER_SALE);
  CLAIM_GIVES(claim.currency = 840, EW_ERROR_OTHER_SALE);
  CLAIM_GIVES(claim.is_hold = 1, EW_ERROR_OTHER_SALE);
  CLAIM_GIVES(claim.merchant_id = "M2", EW_ERROR_OTHER_SALE);
  CLAIM_GIVES(claim.certificate_issuer = &master, EW_ERROR_OTHER_SALE);
  EQUAL(ew_token_verify(&master, CARD_NUMBER, till->step.emv, till->step.emv_length, NULL, &proof),
        EW_ERROR_CRYPTOGRAM);
  EQUAL(ew_token_verify(&master, token.number, NULL, 0, NULL, &proof), EW_ERROR_EMV);
  CHECK(!holds(payer, &token.key, sizeof token.key));
}

/* With a nonce and a counter of the block's own, counter mode gives that block's ECB. */
static void encrypt_block(uint8_t *out, const uint8_t *block, const ew_key *key) {
  ew_test_ctr(memset(out, 0, 16), 16, key->bytes, block, 0);
}

static void the_key_may_stay_in_a_key_store(void) {
  ew_token token = issued();
  ew_key stored = token.key, blocks, session;
  ew_proof proof;
  token.key = no_key;
  token.counter = 65535;
  EQUAL(ew_token_session_blocks(&token, &blocks), EW_ERROR_TOKEN_SPENT);
  token.counter--;
  OK(ew_token_session_blocks(&token, &blocks));
  encrypt_block(session.bytes, blocks.bytes, &stored);
  encrypt_block(session.bytes + 16, blocks.bytes + 16, &stored);
  room = new_shop(AS_TILL, AS_PAYER, PAYING);
  show_sale(&room, &sale);
  EQUAL(approve((ew_approval){.token = &token}), EW_ERROR_KEY);
  OK(approve((ew_approval){.token = &token, .session_key = &session}));
  reach_the_acquirer();
  OK(verify(NULL, &proof));
  EQUAL(proof.counter, 65535);
}

static void a_networks_data_objects_are_carried_unchanged(void) {
  static const char made[] = "\x9A\3\x27\x06\x15\x9F\x36\2\0\5\x9F\x26\10" "ABCDEFGH\x9F\x10\2xy";
  uint8_t emv[EW_EMV_MAX_SIZE] = {0};
  size_t own;
  room = new_shop(AS_TILL, AS_PAYER, PAYING);
  show_sale(&room, &sale);
  OK(ew_payer_sale_data(payer->object, payer->step.number, NULL, emv, sizeof emv, &own));
  CHECK(memcmp(emv, "\x9F\2\6\0\0\0\0\x09\x40", 9) == 0);
  memcpy(emv + own, made, sizeof made - 1);
  size_t length = own + sizeof made - 1;
  ew_approval said = {.card = &test_card, .emv = emv, .emv_length = length + 4};
  memcpy(emv + length, "\x9F\x6E\1\0", 4);
  EQUAL(approve(said), EW_ERROR_EMV);
  memcpy(emv + length, "\x9C\1\0\0", 4);
  EQUAL(approve(said), EW_ERROR_EMV);
  said.emv_length = length;
  emv[8]++;
  EQUAL(approve(said), EW_ERROR_OTHER_SALE);
  emv[8]--;
  OK(approve(said));
  reach_the_acquirer();
  CHECK(till->step.emv_length == length && memcmp(till->step.emv, emv, length) == 0);
}

static void a_token_travels_sealed(void) {
  ew_token token = issued(), read = {.size = sizeof read};
  char line[EW_LINE_MAX_SIZE];
  size_t size;
  OK(ew_token_format(&token, "one time", 8, 1000, &payer_secret, line, sizeof line, &size));
  CHECK(!strstr(line, "48953700"));
  EQUAL(ew_token_parse(line, size, "one tame", 8, &read), EW_ERROR_PASSWORD);
  EQUAL(ew_token_parse(line, size - 3, "one time", 8, &read), EW_ERROR_LINE_DAMAGED);
  OK(ew_token_parse(line, size, "one time", 8, &read));
  CHECK(memcmp(&read, &token, sizeof token) == 0);
}

static void a_certificate_may_be_signed_elsewhere(void) {
  ew_identity who = till_identity(EW_APPLICATION_PAYMENT);
  ew_credentials usual = till_credentials(EW_APPLICATION_PAYMENT);
  uint8_t bytes[EW_CERTIFICATE_MAX_SIZE];
  ew_signature signature;
  size_t length;
  OK(ew_certificate_prepare(issuer_key(), &who, bytes, sizeof bytes, &length));
  ew_test_sign(signature.bytes, issuer_secret.bytes, bytes, length);
  OK(ew_certificate_finish(issuer_key(), &who, &signature, bytes, sizeof bytes, &length));
  CHECK(length == usual.certificate_length && memcmp(bytes, usual.certificate, length) == 0);
  who.last_day--;
  EQUAL(ew_certificate_finish(issuer_key(), &who, &signature, bytes, sizeof bytes, &length),
        EW_ERROR_CERTIFICATE);
}

#define LIST_SIZE (56 + 2 * 32 + 64)

static uint8_t *list_of(uint32_t number, ew_key revoked) {
  ew_key keys[2] = {master, revoked};
  ew_revocations given = {sizeof given, number, *issuer_key(), keys, 2};
  uint8_t *list = guarded(LIST_SIZE);
  size_t length;
  OK(ew_revocations_prepare(&given, list, LIST_SIZE, &length));
  OK(ew_issuer_sign(&issuer_secret, list, length, (ew_signature *)(list + length)));
  return list;
}

static void a_revoked_till_is_refused_before_its_amount_is_shown(void) {
  uint8_t *older = list_of(1, no_key), *newer = list_of(2, till_identity(1).key);
  ew_revocations read = {.size = sizeof read};
  OK(ew_revocations_check(newer, LIST_SIZE, older, LIST_SIZE, issuer_key(), 1, &read));
  CHECK(read.number == 2 && read.count == 2 && memcmp(read.keys, &master, sizeof master) == 0);
  EQUAL(ew_revocations_check(newer, LIST_SIZE, NULL, 0, &master, 1, &read), EW_ERROR_UNTRUSTED);
  room = new_shop(AS_TILL, AS_PAYER, PAYING);
  OK(ew_payer_revoke(payer->object, older, LIST_SIZE));
  OK(ew_payer_revoke(payer->object, newer, LIST_SIZE));
  EQUAL(ew_payer_revoke(payer->object, older, LIST_SIZE), EW_ERROR_OLDER_REVOCATIONS);
  older[52] = 3;
  EQUAL(ew_payer_revoke(payer->object, older, LIST_SIZE), EW_ERROR_REVOCATIONS);

  OK(ew_till_start(till->object, &sale, &usual_terms, fresh(1)));
  EQUAL(next_step(&room, till), EW_STEP_OFFER);
  OK(ew_payer_start(payer->object, &(ew_wishes){.size = sizeof(ew_wishes)}));
  EQUAL(next_step(&room, payer), EW_STEP_LISTENING);
  EQUAL(next_step(&room, payer), EW_STEP_LISTENING);
  CHECK(payer->step.error == EW_ERROR_REVOKED && !payer->step.amount);
}

void test_tokens(void) {
  RUN(a_cryptogram_is_good_for_one_sale);
  RUN(the_key_may_stay_in_a_key_store);
  RUN(a_networks_data_objects_are_carried_unchanged);
  RUN(a_token_travels_sealed);
  RUN(a_certificate_may_be_signed_elsewhere);
  RUN(a_revoked_till_is_refused_before_its_amount_is_shown);
}
