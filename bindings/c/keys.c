/* Makes the keys and the certificate for a first payment, as files in the current folder. Each step
 * may run on its own machine: only the .public and .certificate files need to travel. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "board.h"

static const char usage[] =
    "usage: keys issuer      makes issuer.secret and issuer.public\n"
    "       keys terminal    makes terminal.secret and terminal.public\n"
    "       keys wallet      makes wallet.secret\n"
    "       keys certify NAME MERCHANT_ID TERMINAL_ID YYYYMMDD\n"
    "                        makes terminal.certificate, valid through that day\n";

static ew_key secret;

static void make_secret(const char *name) {
  board_random(&secret, sizeof secret);
  board_create(name, &secret, sizeof secret);
}

static void publish(const char *name, int32_t (*derive)(const ew_key *, ew_key *)) {
  ew_key key;
  check(name, derive(&secret, &key));
  board_create(name, &key, sizeof key);
}

static void fill(char *field, size_t size, const char *what, const char *text) {
  if (strlen(text) >= size) check(what, EW_ERROR_TEXT_TOO_LONG);
  strcpy(field, text);
}

static void certify(const char *name, const char *merchant, const char *terminal, const char *day) {
  ew_identity who = {.size = sizeof who, .application = EW_APPLICATION_PAYMENT};
  fill(who.name, sizeof who.name, "name", name);
  fill(who.merchant_id, sizeof who.merchant_id, "merchant id", merchant);
  fill(who.terminal_id, sizeof who.terminal_id, "terminal id", terminal);
  if (strlen(day) != 8 || strspn(day, "0123456789") != 8) check("YYYYMMDD", EW_ERROR_DATE);
  who.last_day = (uint32_t)atol(day);
  board_load("terminal.public", &who.key, sizeof who.key, sizeof who.key);
  board_load("issuer.secret", &secret, sizeof secret, sizeof secret);

  uint8_t certificate[EW_CERTIFICATE_MAX_SIZE];
  size_t length;
  check("certificate",
        ew_certificate_issue(&secret, &who, certificate, sizeof certificate, &length));
  board_create("terminal.certificate", certificate, length);
}

int main(int count, char **words) {
  if (count == 2 && strcmp(words[1], "issuer") == 0) {
    make_secret("issuer.secret");
    publish("issuer.public", ew_issuer_public_key);
  } else if (count == 2 && strcmp(words[1], "terminal") == 0) {
    make_secret("terminal.secret");
    publish("terminal.public", ew_service_public_key);
  } else if (count == 2 && strcmp(words[1], "wallet") == 0) {
    make_secret("wallet.secret");
  } else if (count == 6 && strcmp(words[1], "certify") == 0) {
    certify(words[2], words[3], words[4], words[5]);
  } else {
    fputs(usage, stderr);
    return 2;
  }
  return 0;
}
