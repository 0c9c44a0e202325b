#include "../../Support/C/check.h"

#define ROUNDS 1000
#define BLOCK 73
#define TEXT(literal) literal, sizeof literal - 1
#define PASSWORD TEXT("correct horse")
#define ROW "4111111111111111"
#define SEALED (sizeof ROW + EW_VAULT_OVERHEAD)

static const ew_key entropy = {{1}}, other_entropy = {{2}}, zeros = {{0}};
static uint8_t *block;

static ew_vault *locked(void) {
  size_t size;
  ew_vault *vault;
  OK(ew_vault_size(&size));
  OK(ew_vault_init(guarded(size), size, &vault));
  return vault;
}

static ew_vault *created(const ew_key *random) {
  size_t length;
  ew_vault *vault = locked();
  block = guarded(BLOCK);
  OK(ew_vault_create(vault, PASSWORD, ROUNDS, random, block, BLOCK, &length));
  EQUAL(length, BLOCK);
  return vault;
}

static uint8_t *sealed_by(ew_vault *vault, uint64_t id, const ew_key *random) {
  size_t length;
  uint8_t *sealed = guarded(SEALED);
  OK(ew_vault_seal(vault, 2, id, random, ROW, sizeof ROW, sealed, SEALED, &length));
  EQUAL(length, SEALED);
  return sealed;
}

/* Checks too that the row comes out exactly when the result says so. */
static int32_t opened(ew_vault *vault, uint32_t table, uint64_t id, const uint8_t *sealed) {
  static char row[sizeof ROW];
  size_t length;
  memset(row, 0, sizeof row);
  int32_t result = ew_vault_open(vault, table, id, sealed, SEALED, row, sizeof row, &length);
  EQUAL(length == sizeof row && memcmp(row, ROW, sizeof row) == 0, result == EW_OK);
  return result;
}

static void vault_memory(void) {
  size_t size;
  ew_vault *vault;
  OK(ew_vault_size(&size));
  CHECK(size <= EW_VAULT_MAX_SIZE && BLOCK <= EW_VAULT_BLOCK_MAX_SIZE);
  EQUAL(ew_vault_size(NULL), EW_ERROR_NULL);
  EQUAL(ew_vault_init(guarded(size - 1), size - 1, &vault), EW_ERROR_MEMORY);
  CHECK(vault == NULL);
  EQUAL(ew_vault_init(misaligned(guarded(size + 1)), size, &vault), EW_ERROR_ALIGNMENT);

  vault = created(&entropy);
  uint8_t *sealed = sealed_by(vault, 1, &entropy);
  OK(ew_vault_wipe(vault));
  CHECK(is_filled(vault, size, 0));
  EQUAL(opened(vault, 2, 1, sealed), EW_ERROR_OBJECT);
  EQUAL(ew_vault_wipe(vault), EW_ERROR_OBJECT);
  EQUAL(ew_vault_wipe(NULL), EW_ERROR_NULL);
}

static void vault_creation_is_refused(void) {
  size_t length;
  ew_vault *vault = locked();
  uint8_t *out = guarded_fill(BLOCK, 7), *many = guarded_fill(1025, 'a');
#define CREATE(...) ew_vault_create(vault, __VA_ARGS__, out, BLOCK, &length)
  EQUAL(CREATE(TEXT("1234567"), ROUNDS, &entropy), EW_ERROR_PASSWORD_TOO_SHORT);
  EQUAL(CREATE(TEXT("ééééééé"), ROUNDS, &entropy), EW_ERROR_PASSWORD_TOO_SHORT);
  EQUAL(CREATE(many, 1025, ROUNDS, &entropy), EW_ERROR_TEXT_TOO_LONG);
  EQUAL(CREATE(NULL, 8, ROUNDS, &entropy), EW_ERROR_NULL);
  EQUAL(CREATE(PASSWORD, 999, &entropy), EW_ERROR_ARGUMENT);
  EQUAL(CREATE(PASSWORD, 20000001, &entropy), EW_ERROR_ARGUMENT);
  EQUAL(CREATE(PASSWORD, ROUNDS, &zeros), EW_ERROR_KEY);
  EQUAL(CREATE(PASSWORD, ROUNDS, NULL), EW_ERROR_NULL);
  EQUAL(ew_vault_create(vault, PASSWORD, ROUNDS, &entropy, out, BLOCK - 1, &length),
        EW_ERROR_CAPACITY);
  EQUAL(length, BLOCK);
  EQUAL(ew_vault_seal(vault, 1, 1, &entropy, "a", 1, out, BLOCK, &length), EW_ERROR_ORDER);
  CHECK(is_filled(out, BLOCK, 7));
  OK(CREATE(TEXT("éééééééé"), ROUNDS, &entropy));
  OK(CREATE(many, 1024, ROUNDS, &entropy));
}

static void vault_unlocking(void) {
  uint8_t *sealed = sealed_by(created(&entropy), 1, &entropy);
  ew_vault *vault = locked();
  EQUAL(ew_vault_unlock(vault, block, BLOCK, TEXT("correct horsf")), EW_ERROR_PASSWORD);
  EQUAL(opened(vault, 2, 1, sealed), EW_ERROR_ORDER);
  OK(ew_vault_unlock(vault, block, BLOCK, PASSWORD));
  EQUAL(ew_vault_unlock(vault, block, BLOCK, TEXT("")), EW_ERROR_PASSWORD);
  for (size_t bit = 0; bit < 8 * BLOCK; bit++) {
    block[bit / 8] ^= (uint8_t)(1 << bit % 8);
    EQUAL(ew_vault_unlock(vault, block, BLOCK, PASSWORD),
          block[0] > 1 ? EW_ERROR_VERSION : EW_ERROR_VAULT);
    block[bit / 8] ^= (uint8_t)(1 << bit % 8);
  }
  for (size_t length = 0; length < BLOCK; length++)
    EQUAL(ew_vault_unlock(vault, block, length, PASSWORD), EW_ERROR_VAULT);
  OK(opened(vault, 2, 1, sealed));
}

static void vault_password_change(void) {
  size_t length;
  uint8_t *sealed = sealed_by(created(&entropy), 1, &entropy);
  uint8_t *before = memcpy(guarded(BLOCK), block, BLOCK);
#define CHANGE(...) ew_vault_change_password(block, BLOCK, __VA_ARGS__, block, BLOCK, &length)
  EQUAL(CHANGE(TEXT("wrong"), TEXT("battery staple"), ROUNDS, &entropy), EW_ERROR_PASSWORD);
  EQUAL(CHANGE(PASSWORD, TEXT("short"), ROUNDS, &entropy), EW_ERROR_PASSWORD_TOO_SHORT);
  EQUAL(CHANGE(PASSWORD, TEXT("battery staple"), 0, &entropy), EW_ERROR_ARGUMENT);
  EQUAL(CHANGE(PASSWORD, TEXT("battery staple"), ROUNDS, &zeros), EW_ERROR_KEY);
  CHECK(memcmp(block, before, BLOCK) == 0);
  OK(CHANGE(PASSWORD, TEXT("battery staple"), 1001, &other_entropy));
  EQUAL(block[1] | block[2] << 8, 1001);
  ew_vault *vault = locked();
  EQUAL(ew_vault_unlock(vault, block, length, PASSWORD), EW_ERROR_PASSWORD);
  OK(ew_vault_unlock(vault, block, length, TEXT("battery staple")));
  OK(opened(vault, 2, 1, sealed));
}

static void vault_rows_are_bound(void) {
  ew_vault *vault = created(&entropy);
  uint8_t *sealed = sealed_by(vault, 1, &entropy);
  OK(opened(vault, 2, 1, sealed));
  EQUAL(opened(vault, 3, 1, sealed), EW_ERROR_VAULT);
  EQUAL(opened(vault, 2, 2, sealed), EW_ERROR_VAULT);
  EQUAL(opened(vault, 2, 1 + (1ull << 63), sealed), EW_ERROR_VAULT);
  EQUAL(opened(created(&other_entropy), 2, 1, sealed), EW_ERROR_VAULT);
  for (size_t at = 0; at < SEALED; at++) {
    sealed[at] ^= 2;
    EQUAL(opened(vault, 2, 1, sealed), at == 0 ? EW_ERROR_VERSION : EW_ERROR_VAULT);
    sealed[at] ^= 2;
  }
}

static void vault_nonces_outlive_stuck_entropy(void) {
  size_t length;
  ew_vault *vault = created(&entropy);
  uint8_t *first = sealed_by(vault, 1, &zeros), *changed = guarded(SEALED);
  OK(ew_vault_seal(vault, 2, 1, &zeros, "4111111111111112", sizeof ROW, changed, SEALED, &length));
  CHECK(memcmp(first, changed, 13) != 0);
  CHECK(memcmp(first, sealed_by(vault, 2, &zeros), 13) != 0);
  CHECK(memcmp(first, sealed_by(vault, 1, &entropy), 13) != 0);
}

static void vault_row_buffers(void) {
  size_t length;
  ew_vault *vault = created(&entropy);
  uint8_t *buffer = guarded_fill(SEALED, 7);
#define SEAL(...) ew_vault_seal(vault, 2, 1, &entropy, __VA_ARGS__, &length)
#define OPEN(...) ew_vault_open(vault, 2, 1, __VA_ARGS__, &length)
  EQUAL(SEAL(ROW, sizeof ROW, buffer, SEALED - 1), EW_ERROR_CAPACITY);
  EQUAL(length, SEALED);
  EQUAL(SEAL(guarded(EW_VAULT_MAX_ROW + 1), EW_VAULT_MAX_ROW + 1, buffer, SEALED),
        EW_ERROR_TOO_LONG);
  EQUAL(SEAL(NULL, 1, buffer, SEALED), EW_ERROR_NULL);
  CHECK(is_filled(buffer, SEALED, 7));

  OK(SEAL(memcpy(buffer, ROW, sizeof ROW), sizeof ROW, buffer, SEALED));
  EQUAL(OPEN(buffer, SEALED, buffer, sizeof ROW - 1), EW_ERROR_CAPACITY);
  EQUAL(length, sizeof ROW);
  for (size_t cut = 0; cut < SEALED; cut++)
    EQUAL(OPEN(buffer, cut, guarded(SEALED), SEALED), EW_ERROR_VAULT);
  OK(OPEN(buffer, SEALED, buffer, SEALED));
  CHECK(memcmp(buffer, ROW, sizeof ROW) == 0);

  OK(SEAL("", 0, buffer, EW_VAULT_OVERHEAD));
  OK(OPEN(buffer, EW_VAULT_OVERHEAD, buffer, 0));
  EQUAL(length, 0);
}

static void vault_waits_grow(void) {
  ew_attempts attempts = {0, 0};
  uint64_t now = 1800000000;
  uint32_t wait;
  for (int i = 0; i < 3; i++) OK(ew_vault_attempt(&attempts, now, &wait));
  for (uint32_t i = 0, due = 30; i < 40; i++, due = 2 * due < 86400 ? 2 * due : 86400) {
    EQUAL(ew_vault_attempt(&attempts, now, &wait), EW_ERROR_LOCKED_OUT);
    EQUAL(wait, due);
    EQUAL(ew_vault_attempt(&attempts, now + due - 1, &wait), EW_ERROR_LOCKED_OUT);
    EQUAL(wait, 1);
    OK(ew_vault_attempt(&attempts, now += due, &wait));
    EQUAL(attempts.failures, 4 + i);
  }
  /* A clock that is set back, and memory that was never written. */
  memset(&attempts, 0xFF, sizeof attempts);
  EQUAL(ew_vault_attempt(&attempts, 5, &wait), EW_ERROR_LOCKED_OUT);
  EQUAL(wait, 86400);
  OK(ew_vault_attempt(&attempts, 5 + 86400, &wait));
  EQUAL(ew_vault_attempt(&attempts, 5 + 86400, &wait), EW_ERROR_LOCKED_OUT);
  EQUAL(ew_vault_attempt(NULL, now, &wait), EW_ERROR_NULL);
  EQUAL(ew_vault_attempt(&attempts, now, NULL), EW_ERROR_NULL);
}

static void typed_expiries(void) {
  static const char *const good[] = {"04/29",   "4/29",   "4/2029",   "0429",
                                     "429",     "042029", "04-29",    "2029-4",
                                     "2029-04", "04.29",  " 04 / 29", "04/29\r\n"};
  static const char *const bad[] = {"",       "4",      "29",      "13/29",   "00/29",
                                    "29/04",  "4/229",  "04/1999", "04/2100", "2029-04-30",
                                    "Apr 29", "202904", "0420290", "04/29/1", "2029"};
  ew_card card = {.size = sizeof card};
  for (size_t i = 0; i < COUNT(good); i++) {
    card.expiry_year = card.expiry_month = 0;
    OK(ew_card_parse_expiry(good[i], &card));
    EQUAL(100 * card.expiry_year + card.expiry_month, 202904);
  }
  for (size_t i = 0; i < COUNT(bad); i++) EQUAL(ew_card_parse_expiry(bad[i], &card), EW_ERROR_DATE);
  EQUAL(100 * card.expiry_year + card.expiry_month, 202904);
  EQUAL(ew_card_parse_expiry(guarded_fill(256, ' '), &card), EW_ERROR_TEXT_TOO_LONG);
  EQUAL(ew_card_parse_expiry(NULL, &card), EW_ERROR_NULL);
  OK(ew_card_parse_digits("４１ ١١", "", &card));
  EQUAL(ew_card_parse_digits("4\xC0\xB1", "", &card), EW_ERROR_CARD_NUMBER);
  EQUAL(ew_card_parse_digits("4\xEF\xBC", "", &card), EW_ERROR_CARD_NUMBER);
  EQUAL(ew_card_parse_digits("5", "12345", &card), EW_ERROR_SECURITY_CODE);
  EQUAL(ew_card_parse_digits(guarded_fill(256, ' '), "", &card), EW_ERROR_TEXT_TOO_LONG);
  EQUAL(ew_card_parse_digits("5", NULL, &card), EW_ERROR_NULL);
  CHECK(!strcmp(card.number, "4111") && !card.security_code[0]);
  EQUAL(ew_card_parse_expiry("04/29", NULL), EW_ERROR_NULL);
}

void test_vault(void) {
  RUN(vault_memory);
  RUN(vault_creation_is_refused);
  RUN(vault_unlocking);
  RUN(vault_password_change);
  RUN(vault_rows_are_bound);
  RUN(vault_nonces_outlive_stuck_entropy);
  RUN(vault_row_buffers);
  RUN(vault_waits_grow);
  RUN(typed_expiries);
}
