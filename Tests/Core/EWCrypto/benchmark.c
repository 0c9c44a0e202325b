/* Times the primitives beside BearSSL's portable constant-time code, once they agree. */
#define _POSIX_C_SOURCE 200809L
#include <bearssl.h>
#include <stdio.h>
#include <string.h>
#include <time.h>

#include "primitives.h"

enum { SHORT = 64, LONG = 4096, TRIES = 200, VAULT_ROUNDS = 600000 };

/* The key reads the same both ways, because BearSSL's versions differ on a scalar's byte order. */
static const uint8_t key[32] = "0123456789abcdeffedcba9876543210", nonce[12] = "twelve bytes";
static const uint8_t message[LONG] = "The time does not depend on the message.";
static uint8_t output[LONG + 16];

static void our_sha256(size_t count) { ew_test_sha256(output, message, count, 0); }

static void their_sha256(size_t count) {
  br_sha256_context hash;
  br_sha256_init(&hash);
  br_sha256_update(&hash, message, count);
  br_sha256_out(&hash, output);
}

static void our_ctr(size_t count) { ew_test_ctr(output, count, key, nonce, 1); }

static void their_ctr(size_t count) {
  br_aes_ct_ctr_keys cipher;
  br_aes_ct_ctr_init(&cipher, key, sizeof key);
  br_aes_ct_ctr_run(&cipher, nonce, 1, output, count);
}

static void their_gcm(size_t count, size_t associated_count) {
  br_aes_ct_ctr_keys cipher;
  br_gcm_context gcm;
  br_aes_ct_ctr_init(&cipher, key, sizeof key);
  br_gcm_init(&gcm, &cipher.vtable, br_ghash_ctmul);
  br_gcm_reset(&gcm, nonce, sizeof nonce);
  br_gcm_aad_inject(&gcm, message, associated_count);
  br_gcm_flip(&gcm);
  br_gcm_run(&gcm, 1, output, count);
  br_gcm_get_tag(&gcm, output + count);
}

static void our_seal(size_t count) {
  ew_test_seal(output, count, output + count, key, nonce, message, 0);
}

static void their_seal(size_t count) { their_gcm(count, 0); }

static void our_ghash(size_t count) { ew_test_seal(output, 0, output, key, nonce, message, count); }

static void their_ghash(size_t count) { their_gcm(0, count); }

static void our_x25519(size_t count) {
  (void)count;
  ew_test_x25519(output, key, message);
}

static void their_x25519(size_t count) {
  memcpy(output, message, count);
  br_ec_c25519_m31.mul(output, count, key, sizeof key, BR_EC_curve25519);
}

static void our_pbkdf2(size_t rounds) {
  ew_test_pbkdf2(output, 32, key, sizeof key, nonce, sizeof nonce, (uint32_t)rounds);
}

static double microseconds(void (*work)(size_t), size_t count, int repeats) {
  struct timespec start, end;
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &start);
  for (int repeat = 0; repeat < repeats; repeat++) work(count);
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &end);
  double seconds = (double)(end.tv_sec - start.tv_sec);
  return (seconds * 1e6 + (double)(end.tv_nsec - start.tv_nsec) / 1e3) / repeats;
}

static double least(double a, double b) { return a < b ? a : b; }

/* Returns 1 if the two disagree. They take turns, so that a busy spell slows both. */
static int compare(const char *name, void (*ours)(size_t), void (*theirs)(size_t), size_t count) {
  uint8_t ours_gave[sizeof output];
  memset(output, 0, sizeof output);
  ours(count);
  memcpy(ours_gave, output, sizeof output);
  memset(output, 0, sizeof output);
  theirs(count);
  if (memcmp(ours_gave, output, sizeof output) != 0) {
    fprintf(stderr, "%s: eWallet and BearSSL give different results\n", name);
    return 1;
  }
  int repeats = 1 + (int)(500 / microseconds(theirs, count, 4));
  double our_time = 1e9, their_time = 1e9;
  for (int try = 0; try < TRIES; try++) {
    our_time = least(our_time, microseconds(ours, count, repeats));
    their_time = least(their_time, microseconds(theirs, count, repeats));
  }
  printf("%-12s %6zu %11.2f %11.2f %6.2f\n", name, count, our_time, their_time,
         our_time / their_time);
  return 0;
}

int main(void) {
  int wrong = 0;
  printf("%-12s %6s %11s %11s %6s\n", "", "bytes", "eWallet us", "BearSSL us", "ratio");
  wrong |= compare("SHA-256", our_sha256, their_sha256, SHORT);
  wrong |= compare("SHA-256", our_sha256, their_sha256, LONG);
  wrong |= compare("AES-256-CTR", our_ctr, their_ctr, LONG);
  wrong |= compare("GHASH", our_ghash, their_ghash, LONG);
  wrong |= compare("AES-256-GCM", our_seal, their_seal, SHORT);
  wrong |= compare("AES-256-GCM", our_seal, their_seal, LONG);
  wrong |= compare("X25519", our_x25519, their_x25519, 32);

  double time = 1e9;
  for (int try = 0; try < 5; try++) time = least(time, microseconds(our_pbkdf2, VAULT_ROUNDS, 1));
  printf("PBKDF2, %d rounds: %.2f s\n", VAULT_ROUNDS, time / 1e6);
  return wrong;
}
