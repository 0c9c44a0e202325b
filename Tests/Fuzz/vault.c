/* The vault's key blocks, sealed rows and count of attempts.
 * Must hold: nothing altered or moved opens. A lockout ends when it says. */
#include "support/fuzz.h"

#define PASSWORD "correct horse"
#define FEWEST_ROUNDS 1000u

static ew_vault *unlocked;
static uint8_t usual_block[EW_VAULT_BLOCK_MAX_SIZE];
static size_t usual_length;

static ew_vault *new_vault(void) {
  size_t size;
  ew_vault *vault;
  OK(ew_vault_size(&size));
  OK(ew_vault_init(guarded(size), size, &vault));
  return vault;
}

void set_up(void) {
  unlocked = new_vault();
  OK(ew_vault_create(unlocked, PASSWORD, strlen(PASSWORD), FEWEST_ROUNDS, &payer_secret,
                     usual_block, sizeof usual_block, &usual_length));
}

/* Seals a row with the usual key, and tries it, perhaps altered or moved, on `vault`. */
static void check_row(ew_vault *vault) {
  uint32_t table = (uint32_t)next_number(4), other_table = table ^ next_byte();
  uint64_t id = next_number(8), other_id = id ^ (uint64_t)next_byte() << 56;
  size_t length = next_byte(), size = length + EW_VAULT_OVERHEAD, got;
  const uint8_t *row = payload_of(length);
  uint8_t *sealed = guarded(size), altered[400];
  OK(ew_vault_seal(unlocked, table, id, &till_secret, row, length, sealed, size, &got));
  EQUAL(got, size);
  size_t altered_size = edit(memcpy(altered, sealed, size), size, sizeof altered);
  uint8_t *opened = guarded(length);
  int32_t result = ew_vault_open(vault, other_table, other_id, copy_of(altered, altered_size),
                                 altered_size, opened, length, &got);
  EQUAL(result == EW_OK,
        table == other_table && id == other_id && is_same(sealed, size, altered, altered_size));
  if (result == EW_OK) CHECK(is_same(opened, got, row, length));
  else if (length >= 8) CHECK(memcmp(opened, row, length) != 0);
}

static void row(void) { check_row(unlocked); }

static void key_block(void) {
  uint8_t block[EW_VAULT_BLOCK_MAX_SIZE];
  size_t length = edit(memcpy(block, usual_block, sizeof block), usual_length, sizeof block);
  uint32_t rounds = 0;
  for (int i = 4; i > 0; i--) rounds = rounds << 8 | block[i];
  if (next_below(2) == 0) {
    if (rounds > 2 * FEWEST_ROUNDS && rounds <= 20000000) return; /* allowed, and slow by design */
    mend_check(block, length);
  }
  ew_vault *vault = new_vault();
  int32_t result =
      ew_vault_unlock(vault, copy_of(block, length), length, PASSWORD, strlen(PASSWORD));
  EQUAL(result == EW_OK, is_same(block, length, usual_block, usual_length));
  if (result == EW_OK) check_row(vault);
  else EQUAL(ew_vault_seal(vault, 0, 0, &till_secret, NULL, 0, block, sizeof block, &length),
             EW_ERROR_ORDER);
}

static void new_password(void) {
  char typed[1030] = PASSWORD;
  size_t length = edit(typed, strlen(PASSWORD), sizeof typed), size;
  uint8_t *block = guarded(usual_length), *password = copy_of(typed, length);
  int32_t result =
      ew_vault_change_password(usual_block, usual_length, PASSWORD, strlen(PASSWORD), password,
                               length, FEWEST_ROUNDS, &till_secret, block, usual_length, &size);
  if (length < 8 || length > 1024) CHECK(result < 0);
  if (result != EW_OK) return;
  ew_vault *vault = new_vault();
  OK(ew_vault_unlock(vault, block, size, password, length));
  check_row(vault);
}

static void attempts(void) {
  ew_attempts stored;
  stored.failures = next_number(next_below(9));
  stored.last = next_number(8);
  uint64_t now = stored.last + next_number(next_below(9));
  uint32_t wait;
  bool is_free = stored.failures < 3;
  if (ew_vault_attempt(&stored, now, &wait) == EW_OK) {
    CHECK(stored.failures > 0 && stored.last == now);
    return;
  }
  CHECK(!is_free && wait >= 1 && wait <= 24 * 3600);
  if (now + wait < now) return;
  uint32_t left;
  EQUAL(ew_vault_attempt(&stored, now + wait - 1, &left), EW_ERROR_LOCKED_OUT);
  OK(ew_vault_attempt(&stored, now + wait, &left));
}

void fuzz(void) {
  static void (*const kinds[])(void) = {row, key_block, new_password, attempts};
  NEXT_OF(kinds)();
}
