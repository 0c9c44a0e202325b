/* Each primitive, with everything secret but the lengths, which end within a block. */
#include "../primitives.h"
#include "ewallet.h"
#include "secrecy.h"

static uint8_t key[200], nonce[12], message[300], associated[37], output[100];

static void renew(void) {
  make_secret(key, sizeof key);
  make_secret(nonce, sizeof nonce);
  make_secret(message, sizeof message);
  make_secret(associated, sizeof associated);
}

/* A primitive leaves the stack to its caller, and each C function of the library ends like this. */
static int finish(int right) {
  ew_test_wipe_stack();
  return !right;
}

static int sha256(void) {
  renew();
  ew_test_sha256(output, message, sizeof message, 7);
  return finish(1);
}

static int sha512(void) {
  renew();
  ew_test_sha512(output, message, sizeof message, 7);
  return finish(1);
}

static int hmac(void) {
  renew();
  ew_test_hmac(output, key, 32, message, sizeof message);
  ew_test_hmac(output, key, sizeof key, message, sizeof message);
  return finish(1);
}

static int hkdf(void) {
  renew();
  ew_test_hkdf(output, sizeof output, key, 32, message, 32, associated, sizeof associated);
  return finish(1);
}

static int pbkdf2(void) {
  renew();
  ew_test_pbkdf2(output, 40, key, 13, message, 16, 3);
  return finish(1);
}

static int ctr(void) {
  renew();
  ew_test_ctr(message, sizeof message, key, nonce, 0);
  return finish(1);
}

static int ecb(void) {
  renew();
  ew_test_ecb(output, key, message);
  return finish(1);
}

static int cmac(void) {
  renew();
  ew_test_cmac(output, key, message, sizeof message);
  ew_test_cmac(output, key, message, 32);
  return finish(1);
}

static int seal(void) {
  renew();
  ew_test_seal(message, sizeof message, output, key, nonce, associated, sizeof associated);
  return finish(1);
}

static int open_forged_and_true(void) {
  renew();
  ew_test_seal(message, sizeof message, output, key, nonce, associated, 20);
  int32_t forged = ew_test_open(message, sizeof message, output, 16, key, nonce, associated, 21);
  int32_t opened = ew_test_open(message, sizeof message, output, 16, key, nonce, associated, 20);
  return finish(!forged && opened);
}

static int x25519(void) {
  static const uint8_t small_order[32] = {1};
  renew();
  ew_test_x25519_public(output, key);
  int32_t refused = !ew_test_x25519(output, key, small_order);
  return finish(ew_test_x25519(output, key, message) && refused);
}

static int ed25519(void) {
  renew();
  ew_test_ed25519_public(output, key);
  ew_test_sign(output, key, message, sizeof message);
  return finish(1);
}

static int verdicts(void) {
  renew();
  return finish(ew_test_is_equal(key, 33, key, 33) && !ew_test_is_equal(key, 33, message, 33) &&
                !ew_test_is_zero(key, 33));
}

static int publish(void) {
  renew();
  ew_test_publish(message, 5);
  if (message[0] == message[4]) return 1;
  return finish(1);
}

const secrecy_case primitive_cases[] = {
    {"sha256", sha256, 0},
    {"sha512", sha512, 0},
    {"hmac", hmac, 0},
    {"hkdf", hkdf, 0},
    {"pbkdf2", pbkdf2, 0},
    {"ctr", ctr, 0},
    {"ecb", ecb, 0},
    {"cmac", cmac, 0},
    {"seal", seal, 0},
    {"open", open_forged_and_true, 2},
    {"x25519", x25519, 2},
    {"ed25519", ed25519, 0},
    {"verdicts", verdicts, 3},
    {"publish", publish, 5},
    {NULL, NULL, 0},
};

static int self_test(void) { return ew_self_test() != EW_OK; }

/* These run libewallet.a itself. The self-test marks its own keys, which reach every primitive. It
 * publishes one signature and 13 verdicts: 10 on answers, 2 on tags and 1 on a shared secret. */
const secrecy_case library_cases[] = {{"self-test", self_test, 64 + 13}, {NULL, NULL, 0}};

static int leak_by_branch(void) {
  renew();
  ew_test_leak_by_branch(output, key);
  return finish(1);
}

static int leak_by_index(void) {
  static const uint8_t table[256] = {1, 2, 3};
  renew();
  ew_test_leak_by_index(output, key, table);
  return finish(1);
}

static int leak_by_stack(void) {
  renew();
  ew_test_x25519_public(output, key);
  return 0;
}

const secrecy_case leaky_cases[] = {
    {"leak-by-branch", leak_by_branch, 0},
    {"leak-by-index", leak_by_index, 0},
    {"leak-by-verdict", verdicts, 2},
    {"leak-by-stack", leak_by_stack, 0},
    {NULL, NULL, 0},
};
