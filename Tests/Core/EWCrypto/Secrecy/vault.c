/* A vault's whole life in libewallet.a, with secret passwords, entropy and row. */
#include "ewallet.h"
#include "secrecy.h"

static int vault(void) {
  static uint64_t memory[EW_VAULT_MAX_SIZE / 8];
  static uint8_t old[40], new[70], row[50], block[EW_VAULT_BLOCK_MAX_SIZE], sealed[100];
  static ew_key entropy;
  static ew_vault *it;
  static size_t length, sealed_length, row_length;
  make_secret(old, sizeof old);
  make_secret(new, sizeof new);
  make_secret(row, sizeof row);
  make_secret(&entropy, sizeof entropy);
  return ew_vault_init(memory, sizeof memory, &it) ||
         ew_vault_create(it, old, sizeof old, 1000, &entropy, block, sizeof block, &length) ||
         ew_vault_seal(it, 1, 1, &entropy, row, sizeof row, sealed, sizeof sealed,
                       &sealed_length) ||
         ew_vault_change_password(block, length, old, sizeof old, new, sizeof new, 1000, &entropy,
                                  block, sizeof block, &length) ||
         ew_vault_unlock(it, block, length, old, sizeof old) != EW_ERROR_PASSWORD ||
         ew_vault_unlock(it, block, length, new, sizeof new) ||
         ew_vault_open(it, 1, 2, sealed, sealed_length, row, sizeof row, &row_length) !=
             EW_ERROR_VAULT ||
         ew_vault_open(it, 1, 1, sealed, sealed_length, row, sizeof row, &row_length) ||
         ew_vault_wipe(it);
}

/* Each of two blocks publishes the hash that its salt is cut from, a sealed key and a tag. The row
 * publishes its nonce, text and tag. The verdicts are on 2 lengths, 2 entropies and 5 tags. */
const secrecy_case vault_cases[] = {
    {"vault", vault, 2 * (32 + 32 + 16) + (12 + 50 + 16) + 9},
    {NULL, NULL, 0},
};
