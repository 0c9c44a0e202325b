/* A bank's field 55, a token behind its line's seal, and revocation lists, signed anew or not.
 * Must hold: what verifies says what the token said. No altered line opens. No unsigned or older
 * list passes. */
#include "support/fuzz.h"

#define PASSWORD "one time"
#define LIST_HEAD 56

static const ew_key master = {{4, 14, 24}};
static ew_token token = {sizeof token, 7, 2029, 4, 0, CARD_NUMBER, {{0}}};
static uint8_t emv[EW_EMV_MAX_SIZE], block[EW_VAULT_BLOCK_MAX_SIZE], list[LIST_HEAD + 2 * 32 + 64];
static size_t emv_length, block_length;
static ew_proof usual = {.size = sizeof usual};
static ew_vault *vault;

void set_up(void) {
  static const ew_sale sale = {
      .size = sizeof sale, .amount = {940, 978, 2}, .id = "S1", .takes = EW_TAKES_TOKENS};
  shop room = new_shop(AS_TILL, AS_PAYER, PAYING);
  OK(ew_token_issue(&master, &token));
  show_sale(&room, &sale);
  ew_approval said = {.size = sizeof said, .token = &token};
  OK(ew_payer_approve(room.payer.object, room.payer.step.number, &said, fresh(1)));
  EQUAL(next_step(&room, &room.payer), EW_STEP_SENDING);
  EQUAL(next_step(&room, &room.till), EW_STEP_AUTHORIZE);
  memcpy(emv, room.till.step.emv, emv_length = room.till.step.emv_length);
  OK(ew_token_verify(&master, CARD_NUMBER, emv, emv_length, NULL, &usual));

  OK(ew_vault_init(guarded(EW_VAULT_MAX_SIZE), EW_VAULT_MAX_SIZE, &vault));
  OK(ew_vault_create(vault, PASSWORD, 8, 1000, &master, block, sizeof block, &block_length));

  ew_key keys[] = {master, till_secret};
  ew_revocations given = {sizeof given, 5, *issuer_key(), keys, 2};
  size_t length;
  OK(ew_revocations_prepare(&given, list, sizeof list, &length));
  OK(ew_issuer_sign(&issuer_secret, list, length, (ew_signature *)(list + length)));
}

/* Objects may be added, moved or padded, but what passes says what the token said. */
static void alter_field_55(void) {
  uint8_t bytes[300];
  ew_proof proof = {.size = sizeof proof};
  size_t length = edit(memcpy(bytes, emv, emv_length), emv_length, sizeof bytes);
  int32_t result =
      ew_token_verify(&master, CARD_NUMBER, copy_of(bytes, length), length, NULL, &proof);
  if (result == EW_OK) CHECK(is_same(&proof, sizeof proof, &usual, sizeof usual));
  else CHECK((result == EW_ERROR_EMV || result == EW_ERROR_CRYPTOGRAM) && proof.units == 0);
}

static int32_t parse(const uint8_t *parcel, size_t length, ew_token *read) {
  char line[EW_LINE_MAX_SIZE];
  size_t size;
  *read = (ew_token){.size = sizeof *read};
  OK(ew_line_format(EW_LINE_TOKEN, parcel, length, line, sizeof line, &size));
  return ew_token_parse(copy_of(line, size - 1), size - 1, PASSWORD, 8, read);
}

static void seal_any_token(void) {
  uint8_t contents[100] = "\1\1\x41\x11\x11\x11\x11\x11\x11\x11\xFF\xFF\xED\7\4\7\0\0key";
  uint8_t parcel[250], altered[sizeof parcel];
  ew_token read;
  size_t length = edit(contents, 50, sizeof contents);
  memcpy(parcel, block, block_length);
  OK(ew_vault_seal(vault, 0, 0, &master, contents, length, parcel + block_length,
                   sizeof parcel - block_length, &length));
  length += block_length;
  size_t altered_length = edit(memcpy(altered, parcel, length), length, sizeof altered);
  if (altered_length == 0 || parse(altered, altered_length, &read) != EW_OK) return;
  CHECK(is_same(altered, altered_length, parcel, length));
  CHECK(read.sequence == contents[15] && !memcmp(&read.key, contents + 18, sizeof read.key));
  OK(ew_token_issue(&master, &read));
}

/* A list has one form, so whatever passes is what the library itself would write. */
static void alter_list(void) {
  uint8_t bytes[400], again[sizeof bytes];
  ew_revocations read = {.size = sizeof read};
  bool is_signed = next_below(2) == 0;
  size_t length = sizeof list - 64 * is_signed, signed_length;
  length = edit(memcpy(bytes, list, length), length, sizeof bytes - 64);
  if (is_signed)
    OK(ew_issuer_sign(&issuer_secret, bytes, length, (ew_signature *)(bytes + length)));
  length += 64 * is_signed;
  bool is_usual = is_same(bytes, length, list, sizeof list), is_held = next_below(2) == 0;
  if (ew_revocations_check(copy_of(bytes, length), length, list, is_held * sizeof list,
                           issuer_key(), 1, &read) != EW_OK) {
    CHECK(!is_usual);
    return;
  }
  CHECK(is_usual || (is_signed && (!is_held || read.number > 5)));
  OK(ew_revocations_prepare(&read, again, sizeof again, &signed_length));
  CHECK(is_same(again, signed_length, bytes, length - 64));
}

void fuzz(void) {
  static void (*const ways[])(void) = {alter_field_55, seal_any_token, alter_list};
  NEXT_OF(ways)();
}
