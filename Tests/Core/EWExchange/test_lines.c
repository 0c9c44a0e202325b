/* Keys, requests and certificates as lines of text. */
#include "../../Support/C/shop.h"

/* "123456789", whose CRC-32 is the published check value. */
#define DIGITS "313233343536373839cbf43926"
#define PARSE(text) parse(text, sizeof(text) - 1)

static uint32_t kind;

/* Whatever is read is those nine bytes, and after an error none is written. */
static int32_t parse(const char *text, size_t text_length) {
  size_t length = 99;
  void *bytes = guarded_fill(9, 0xEE), *exact = memcpy(guarded(text_length), text, text_length);
  int32_t result = ew_line_parse(exact, text_length, &kind, bytes, 9, &length);
  EQUAL(length, result == EW_OK ? 9 : 0);
  CHECK(result == EW_OK ? memcmp(bytes, "123456789", 9) == 0 : is_filled(bytes, 9, 0xEE));
  return result;
}

static void each_kind_is_written_as_documented(void) {
  static const char *const lines[] = {"ewallet-issuer-1:" DIGITS, "ewallet-request-1:" DIGITS,
                                      "ewallet-certificate-1:" DIGITS, "ewallet-pairing-1:" DIGITS};
  for (uint32_t code = EW_LINE_ISSUER; code <= EW_LINE_PAIRING; code++) {
    size_t needed = strlen(lines[code - 1]) + 1, size;
    char *text = guarded_fill(needed, 0xEE);
    EQUAL(ew_line_format(code, "123456789", 9, text, needed - 1, &size), EW_ERROR_CAPACITY);
    CHECK(size == needed && is_filled(text, needed, 0xEE));
    OK(ew_line_format(code, "123456789", 9, text, needed, &size));
    SAME(text, lines[code - 1]);
    OK(parse(text, size));
    EQUAL(kind, code);
  }
}

static void lines_are_read_as_people_save_them(void) {
  static const char line[] = "ewallet-issuer-1:" DIGITS "\r\n";
  char wide[2 + 2 * sizeof line] = "\xFF\xFE";
  for (size_t i = 0; i < sizeof line; i++) wide[2 + 2 * i] = line[i];
  OK(parse(wide, sizeof wide));
  OK(PARSE("\xEF\xBB\xBF  EWallet-ISSUER-1:\t3132333435\r\n 36373839\xC2\xA0" "CBF43926\n"));
}

static void bad_lines_name_their_fault(void) {
  EQUAL(PARSE(""), EW_ERROR_LINE);
  EQUAL(PARSE("ewallet-other-1:" DIGITS), EW_ERROR_LINE);
  EQUAL(kind, 0);
  EQUAL(PARSE("ewallet-issuer-2:" DIGITS), EW_ERROR_VERSION);
  EQUAL(PARSE("ewallet-request-11:any form"), EW_ERROR_VERSION);
  EQUAL(kind, EW_LINE_REQUEST);
  EQUAL(PARSE("ewallet-issuer-l:" DIGITS), EW_ERROR_LINE_DAMAGED);
  EQUAL(PARSE("ewallet-issuer-1:00000000"), EW_ERROR_LINE_DAMAGED); /* of no bytes */
  EQUAL(PARSE("ewallet-issuer-1:" DIGITS "."), EW_ERROR_LINE_DAMAGED);
  char line[] = "ewallet-issuer-1:" DIGITS;
  for (size_t i = strlen("ewallet-issuer-"); i < strlen(line); i++) {
    EQUAL(parse(line, i), EW_ERROR_LINE_DAMAGED);
    line[i] ^= 1;
    CHECK(PARSE(line) != EW_OK);
    line[i] ^= 1;
  }
}

static void lines_check_their_arguments(void) {
  char text[EW_LINE_MAX_SIZE] = "ewallet-issuer-1:" DIGITS;
  size_t size, most = sizeof(ew_key) + EW_CERTIFICATE_MAX_SIZE;
  EQUAL(ew_line_parse(text, sizeof text, &kind, guarded(8), 8, &size), EW_ERROR_CAPACITY);
  EQUAL(size, 9);
  EQUAL(ew_line_parse(NULL, 1, &kind, NULL, 0, &size), EW_ERROR_NULL);
  EQUAL(ew_line_parse(text, 1, NULL, NULL, 0, &size), EW_ERROR_NULL);
  EQUAL(ew_line_format(0, "a", 1, text, sizeof text, &size), EW_ERROR_ARGUMENT);
  EQUAL(ew_line_format(EW_LINE_ISSUER, "", 0, text, sizeof text, &size), EW_ERROR_EMPTY);
  EQUAL(ew_line_format(EW_LINE_ISSUER, text, EW_MAX_PAYLOAD + 1, NULL, 0, &size),
        EW_ERROR_TOO_LONG);
  EQUAL(ew_line_format(EW_LINE_ISSUER, "a", 1, text, sizeof text, NULL), EW_ERROR_NULL);
  OK(ew_line_format(EW_LINE_CERTIFICATE, guarded_fill(most, 1), most, text, sizeof text, &size));
}

static void the_longest_request_reads_back(void) {
  ew_identity given = till_identity(EW_APPLICATION_PAYMENT);
  memset(given.merchant_id, 'M', 15);
  memset(given.terminal_id, 'T', 8);
  memset(given.name, 'N', 48);
  given.last_day = 0;
  size_t size;
  EQUAL(ew_request_format(&given, NULL, 0, &size), EW_ERROR_CAPACITY);
  char *text = guarded(size);
  OK(ew_request_format(&given, text, size, &size));
  ew_identity *read = guarded_fill(sizeof *read, 0xEE);
  read->size = sizeof *read;
  OK(ew_request_parse(text, size, read));
  CHECK(memcmp(read, &given, sizeof given) == 0);
  given.terminal_id[0] = 0;
  EQUAL(ew_request_format(&given, text, size, &size), EW_ERROR_TEXT);
}

#define KEY "0123456789abcdef0123456789abcdef"
#define REQUEST_GIVES(line_kind, bytes, result)                                        \
  do {                                                                                 \
    OK(ew_line_format(line_kind, bytes, sizeof(bytes) - 1, text, sizeof text, &size)); \
    EQUAL(ew_request_parse(text, size, &who), result);                                 \
  } while (0)

static void bad_requests_tell_nothing(void) {
  ew_identity who = {.size = sizeof who};
  char text[EW_LINE_MAX_SIZE];
  size_t size;
  REQUEST_GIVES(EW_LINE_ISSUER, KEY "Cafe\0M\0T", EW_ERROR_LINE);
  REQUEST_GIVES(EW_LINE_REQUEST, "short", EW_ERROR_LINE_DAMAGED);
  REQUEST_GIVES(EW_LINE_REQUEST, KEY "Cafe\0M", EW_ERROR_LINE_DAMAGED);
  REQUEST_GIVES(EW_LINE_REQUEST, KEY "Cafe\0M\0T\0", EW_ERROR_LINE_DAMAGED);
  REQUEST_GIVES(EW_LINE_REQUEST, KEY "\x1b[2J\0M\0T", EW_ERROR_TEXT);
  REQUEST_GIVES(EW_LINE_REQUEST, KEY "Cafe\0\0T", EW_ERROR_TEXT);
  REQUEST_GIVES(EW_LINE_REQUEST, KEY "Cafe\0M\0TTTTTTTTT", EW_ERROR_TEXT_TOO_LONG);
  REQUEST_GIVES(EW_LINE_REQUEST, KEY KEY KEY KEY "\0M\0T", EW_ERROR_TEXT_TOO_LONG);
  SAME(who.name, "");
  REQUEST_GIVES(EW_LINE_REQUEST, KEY "Café\0M\0T", EW_OK);
  CHECK(memcmp(&who.key, KEY, sizeof who.key) == 0);
  SAME(who.name, "Café");
  SAME(who.merchant_id, "M");
  SAME(who.terminal_id, "T");
}

void test_lines(void) {
  RUN(each_kind_is_written_as_documented);
  RUN(lines_are_read_as_people_save_them);
  RUN(bad_lines_name_their_fault);
  RUN(lines_check_their_arguments);
  RUN(the_longest_request_reads_back);
  RUN(bad_requests_tell_nothing);
}
