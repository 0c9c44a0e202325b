/* Runs cases of Secrecy/ on an emulated Cortex-M. Each returns 0 if its results are right. */
#include "Secrecy/secrecy.h"

static uint32_t dice, own_seed;

void make_secret(void *bytes, size_t count) {
  uint32_t *source = own_seed && bytes == &master_key ? &own_seed : &dice;
  for (size_t index = 0; index < count; index++) {
    *source = *source * 1664525 + 1013904223;
    ((uint8_t *)bytes)[index] = (uint8_t)(*source >> 24);
  }
}

int run_payment(uint32_t seed) {
  dice = seed;
  return payment_cases[0].run();
}

/* Only the bank's key changes with the seed. The offer must not: its hash is public, and goes
 * through a long division on its way into field 55. */
int run_token(uint32_t seed) {
  own_seed = seed;
  return payment_cases[1].run();
}

int run_vault(uint32_t seed) {
  dice = seed;
  return vault_cases[0].run();
}
