/* Certificates: any identity to the issuer, and altered bytes, signed anew or not, to the check.
 * Must hold: no altered one passes. What passes is what the library would issue. */
#include "../Core/EWCrypto/primitives.h"
#include "support/fuzz.h"

#define SIGNATURE_BYTES 64
#define CONTEXT "eWallet certificate"

static ew_credentials usual;

void set_up(void) { usual = till_credentials(EW_APPLICATION_PAYMENT); }

static int32_t check(const void *certificate, size_t length, ew_identity *identity) {
  *identity = (ew_identity){.size = sizeof *identity};
  int32_t result =
      ew_certificate_check(copy_of(certificate, length), length, issuer_key(), 1, TODAY, identity);
  if (result != EW_OK && result != EW_ERROR_CERTIFICATE_EXPIRED) return result;
  EQUAL(result == EW_OK, identity->last_day >= TODAY);
  CHECK_TEXT(identity->merchant_id);
  CHECK_TEXT(identity->terminal_id);
  CHECK_TEXT(identity->name);
  return EW_OK;
}

static void issue_any_identity(void) {
  ew_identity given = till_identity(EW_APPLICATION_PAYMENT), read;
  uint8_t *certificate = guarded(EW_CERTIFICATE_MAX_SIZE);
  size_t length;
  edit(&given, sizeof given, sizeof given);
  given.size = sizeof given;
  if (ew_certificate_issue(&issuer_secret, copy_of(&given, sizeof given), certificate,
                           EW_CERTIFICATE_MAX_SIZE, &length) != EW_OK)
    return;
  OK(check(certificate, length, &read));
  CHECK(read.application == given.application && read.last_day == given.last_day);
  CHECK(memcmp(&read.key, &given.key, sizeof read.key) == 0);
  SAME(read.merchant_id, given.merchant_id);
  SAME(read.terminal_id, given.terminal_id);
  SAME(read.name, given.name);
}

static void alter(void) {
  uint8_t bytes[300];
  ew_identity read;
  memcpy(bytes, usual.certificate, usual.certificate_length);
  size_t length = edit(bytes, usual.certificate_length, sizeof bytes);
  EQUAL(check(bytes, length, &read) == EW_OK,
        is_same(bytes, length, usual.certificate, usual.certificate_length));
}

/* An identity has one certificate, so whatever passes is what the library itself would issue. */
static void alter_and_sign(void) {
  uint8_t text[300] = CONTEXT, *body = text + strlen(CONTEXT), again[EW_CERTIFICATE_MAX_SIZE];
  size_t length = usual.certificate_length - SIGNATURE_BYTES, again_length;
  ew_identity read;
  memcpy(body, usual.certificate, length);
  length = edit(body, length, 200);
  ew_test_sign(body + length, issuer_secret.bytes, text, strlen(CONTEXT) + length);
  length += SIGNATURE_BYTES;
  if (check(body, length, &read) != EW_OK) return;
  int32_t result = ew_certificate_issue(&issuer_secret, &read, again, sizeof again, &again_length);
  if (result == EW_ERROR_KEY) return; /* a key of zeros, with which no handshake succeeds */
  OK(result);
  CHECK(is_same(body, length, again, again_length));
}

void fuzz(void) {
  static void (*const ways[])(void) = {alter_and_sign, alter, issue_any_identity};
  NEXT_OF(ways)();
}
