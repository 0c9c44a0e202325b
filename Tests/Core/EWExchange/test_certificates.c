/* Keys and certificates. */
#include "../../Support/C/shop.h"

static void public_keys_need_a_secret(void) {
  int32_t (*const derivations[])(const ew_key *, ew_key *) = {ew_issuer_public_key,
                                                              ew_service_public_key};
  for (size_t i = 0; i < COUNT(derivations); i++) {
    ew_key *key = guarded(sizeof *key);
    EQUAL(derivations[i](&no_key, key), EW_ERROR_KEY);
    EQUAL(derivations[i](NULL, key), EW_ERROR_NULL);
    EQUAL(derivations[i](&till_secret, NULL), EW_ERROR_NULL);
  }
}

static void the_longest_certificate_fits_and_reads_back(void) {
  ew_identity given = till_identity(EW_APPLICATION_PRIVATE);
  memset(given.merchant_id, 'M', 15);
  memset(given.terminal_id, 'T', 8);
  memset(given.name, 'N', 48);
  size_t needed, length;
  EQUAL(ew_certificate_issue(&issuer_secret, &given, NULL, 0, &needed), EW_ERROR_CAPACITY);
  CHECK(needed <= EW_CERTIFICATE_MAX_SIZE);
  void *certificate = guarded(needed);
  OK(ew_certificate_issue(&issuer_secret, &given, certificate, needed, &length));

  ew_identity *read = guarded_fill(sizeof *read + 16, 0xEE);
  read->size = given.size = sizeof *read + 16; /* as from a later version */
  EQUAL(ew_certificate_check(certificate, length, issuer_key(), 1, LAST_DAY + 8870, read),
        EW_ERROR_CERTIFICATE_EXPIRED); /* the next New Year's Day */
  CHECK(memcmp(read, &given, sizeof given) == 0 && is_filled(read + 1, 16, 0xEE));
  OK(ew_certificate_check(certificate, length, issuer_key(), 1, LAST_DAY, read));
}

#define IDENTITY_GIVES(change, error)                                                     \
  do {                                                                                    \
    ew_identity *who = guarded(sizeof *who);                                              \
    *who = till_identity(EW_APPLICATION_PAYMENT);                                         \
    change;                                                                               \
    EQUAL(ew_certificate_issue(&issuer_secret, who, out, sizeof out, &length), error);    \
    EQUAL(length, 0);                                                                     \
  } while (0)

static void bad_identities_are_not_certified(void) {
  uint8_t out[EW_CERTIFICATE_MAX_SIZE];
  size_t length;
  IDENTITY_GIVES(who->name[0] = 0, EW_ERROR_TEXT);
  IDENTITY_GIVES(strcpy(who->name, "a\x1b[2J"), EW_ERROR_TEXT);
  IDENTITY_GIVES(strcpy(who->name, "Caf\xC3"), EW_ERROR_TEXT);
  IDENTITY_GIVES(strcpy(who->merchant_id, "é"), EW_ERROR_TEXT);
  IDENTITY_GIVES(who->terminal_id[0] = 0, EW_ERROR_TEXT);
  IDENTITY_GIVES(memset(who->name, 'N', 49), EW_ERROR_TEXT_TOO_LONG);
  IDENTITY_GIVES(memset(who->name, 'N', sizeof who->name), EW_ERROR_TEXT_TOO_LONG);
  IDENTITY_GIVES(memset(who->merchant_id, 'M', sizeof who->merchant_id), EW_ERROR_TEXT_TOO_LONG);
  IDENTITY_GIVES(memset(who->terminal_id, 'T', 9), EW_ERROR_TEXT_TOO_LONG);
  IDENTITY_GIVES(who->last_day = 20271301, EW_ERROR_DATE);
  IDENTITY_GIVES(who->key = no_key, EW_ERROR_KEY);
  IDENTITY_GIVES(who->size--, EW_ERROR_STRUCT_SIZE);
  IDENTITY_GIVES(who = NULL, EW_ERROR_NULL);

  ew_identity good = till_identity(EW_APPLICATION_PAYMENT);
  EQUAL(ew_certificate_issue(&no_key, &good, out, sizeof out, &length), EW_ERROR_KEY);
  EQUAL(ew_certificate_issue(NULL, &good, out, sizeof out, &length), EW_ERROR_NULL);
  EQUAL(ew_certificate_issue(&issuer_secret, &good, NULL, 1, &length), EW_ERROR_NULL);
  EQUAL(ew_certificate_issue(&issuer_secret, &good, out, sizeof out, NULL), EW_ERROR_NULL);
}

static void bad_certificates_tell_nothing(void) {
  ew_credentials good = till_credentials(EW_APPLICATION_PAYMENT);
  size_t length = good.certificate_length;
  uint8_t *bytes = memcpy(guarded_fill(length + 1, 0), good.certificate, length);
  const ew_key *key = issuer_key();
  ew_identity who = {.size = sizeof who};
  for (size_t cut = 0; cut < length; cut++)
    EQUAL(ew_certificate_check(memcpy(guarded(cut), bytes, cut), cut, key, 1, TODAY, &who),
          EW_ERROR_CERTIFICATE);
  EQUAL(ew_certificate_check(bytes, length + 1, key, 1, TODAY, &who), EW_ERROR_CERTIFICATE);
  EQUAL(ew_certificate_check(bytes, length, NULL, 0, TODAY, &who), EW_ERROR_UNTRUSTED);
  EQUAL(ew_certificate_check(bytes, length, &payer_secret, 1, TODAY, &who), EW_ERROR_UNTRUSTED);
  EQUAL(ew_certificate_check(bytes, length, key, EW_MAX_ISSUERS + 1, TODAY, &who),
        EW_ERROR_ARGUMENT);
  EQUAL(ew_certificate_check(bytes, length, key, 1, 0, &who), EW_ERROR_DATE);
  EQUAL(ew_certificate_check(NULL, length, key, 1, TODAY, &who), EW_ERROR_NULL);
  EQUAL(ew_certificate_check(bytes, length, NULL, 1, TODAY, &who), EW_ERROR_NULL);
  EQUAL(ew_certificate_check(bytes, length, key, 1, TODAY, NULL), EW_ERROR_NULL);
  bytes[1] ^= 1;
  EQUAL(ew_certificate_check(bytes, length, key, 1, TODAY, &who), EW_ERROR_CERTIFICATE);
  bytes[0]++;
  EQUAL(ew_certificate_check(bytes, length, key, 1, TODAY, &who), EW_ERROR_VERSION);
  SAME(who.name, "");
}

void test_certificates(void) {
  RUN(public_keys_need_a_secret);
  RUN(the_longest_certificate_fits_and_reads_back);
  RUN(bad_identities_are_not_certified);
  RUN(bad_certificates_tell_nothing);
}
