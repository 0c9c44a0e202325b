/* Amounts, expiries and cards as people type them. The first byte says which.
 * Must hold: digits are kept, and values survive formatting. A card is checked and masked. */
#include <ctype.h>
#include <stdio.h>

#include "support/fuzz.h"

void set_up(void) {}

/* Reads up to the next new line. */
static char *next_line(size_t capacity) {
  char line[100] = {0};
  for (size_t i = 0; i < capacity && has_input(); i++)
    if ((line[i] = (char)next_byte()) == '\n') {
      line[i] = 0;
      break;
    }
  return copy_of(line, strlen(line) + 1);
}

static char *digits_of(const char *text) {
  char *digits = guarded_fill(strlen(text) + 1, 0), *end = digits;
  for (; *text; text++)
    if (isdigit((unsigned char)*text)) *end++ = *text;
  return digits;
}

/* The digits without the zeros at either end, which no reading of the marks can change. */
static char *significant(const char *text) {
  char *digits = digits_of(text);
  for (size_t end = strlen(digits); end > 0 && digits[end - 1] == '0';) digits[--end] = 0;
  return digits + strspn(digits, "0");
}

/* Digits of other scripts are beyond the checks here. */
static bool is_ascii(const char *text) {
  while (*text && !(*text & 0x80)) text++;
  return !*text;
}

static void amount(void) {
  const char *currency = next_line(8), *typed = next_line(80);
  ew_money money, again;
  size_t size;
  if (ew_money_parse(typed, currency, &money) != EW_OK) return;
  CHECK(money.units >= 1 && money.units <= 999999999999 && money.exponent <= 4);
  EQUAL(ew_money_format(&money, NULL, 0, &size), EW_ERROR_CAPACITY);
  CHECK(size <= EW_MONEY_TEXT_MAX_SIZE);
  EQUAL(ew_money_format(&money, guarded(size - 1), size - 1, &size), EW_ERROR_CAPACITY);
  char *text = guarded(size);
  OK(ew_money_format(&money, text, size, &size));
  if (is_ascii(typed)) SAME(significant(text), significant(typed));
  char *space = strchr(text, ' ');
  *space = 0;
  OK(ew_money_parse(text, space + 1, &again));
  CHECK(memcmp(&money, &again, sizeof money) == 0);
}

static void expiry(void) {
  ew_card card = test_card, again = test_card;
  const char *typed = next_line(80);
  char text[24];
  if (ew_card_parse_expiry(typed, &card) != EW_OK) return;
  CHECK(card.expiry_year / 100 == 20 && card.expiry_month >= 1 && card.expiry_month <= 12);
  sprintf(text, "%02u", card.expiry_year % 100);
  CHECK(strstr(typed, text) || !is_ascii(typed));
  sprintf(text, "%u/%u", card.expiry_month, card.expiry_year);
  OK(ew_card_parse_expiry(text, &again));
  CHECK(memcmp(&card, &again, sizeof card) == 0);
}

static unsigned luhn_sum(const char *digits) {
  unsigned sum = 0;
  for (size_t left = strlen(digits); left > 0; left--) {
    unsigned term = (unsigned)(*digits++ - '0') * (left % 2 ? 1 : 2);
    sum += term / 10 + term % 10;
  }
  return sum % 10;
}

/* A full field has no closing zero. */
static void fill(char *field, size_t size) {
  const char *line = next_line(size);
  memset(field, 0, size);
  memcpy(field, line, strlen(line));
}

static void card(void) {
  ew_card *typed = copy_of(&test_card, sizeof test_card);
  ew_card_label label = {.size = sizeof label};
  fill(typed->number, sizeof typed->number);
  fill(typed->security_code, sizeof typed->security_code);
  fill(typed->holder, sizeof typed->holder);
  typed->expiry_year ^= (uint32_t)next_number(4);
  typed->expiry_month ^= (uint32_t)next_number(4);
  typed->is_token = next_byte();
  /* A question mark stands for the right check digit. */
  char *mark = memchr(typed->number, '?', sizeof typed->number);
  if (mark && memchr(typed->number, 0, sizeof typed->number)) {
    *mark = '0';
    *mark = (char)('0' + (10 - luhn_sum(digits_of(typed->number))) % 10);
  }

  int32_t result = ew_card_check(typed, TODAY, &label);
  if (result != EW_OK && result != EW_ERROR_CARD_EXPIRED) return;
  uint32_t month = (2000 + typed->expiry_year % 100) * 100 + typed->expiry_month;
  EQUAL(result == EW_OK, month >= TODAY / 100);
  const char *digits = digits_of(typed->number);
  size_t count = strlen(digits);
  CHECK(count >= 12 && count <= 19 && (luhn_sum(digits) == 0 || !strncmp(digits, "62", 2)));
  CHECK_TEXT(typed->holder);
  CHECK_TEXT(label.brand);
  EQUAL(strlen(label.masked), count);
  CHECK(count - strlen(digits_of(label.masked)) >= 5);
  SAME(label.masked + count - 4, digits + count - 4);
}

static void digits(void) {
  ew_card card = test_card;
  const char *number = next_line(80), *code = next_line(20);
  if (ew_card_parse_digits(number, code, &card) != EW_OK) {
    CHECK(memcmp(&card, &test_card, sizeof card) == 0);
    return;
  }
  SAME(card.number, digits_of(is_ascii(number) ? number : card.number));
  SAME(card.security_code, digits_of(is_ascii(code) ? code : card.security_code));
}

void fuzz(void) {
  static void (*const kinds[])(void) = {amount, expiry, card, digits};
  NEXT_OF(kinds)();
}
