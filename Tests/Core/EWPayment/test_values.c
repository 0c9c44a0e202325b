/* Amounts and cards. */
#include "../../Support/C/shop.h"

static const char *exactly(const char *text) { return strcpy(guarded(strlen(text) + 1), text); }

static void amounts_are_read_and_written_exactly(void) {
  static const char *const cases[][3] = {{"12,5", "eur", "12.50 EUR"},
                                         {"1,234.50", "USD", "1234.50 USD"},
                                         {"500", "JPY", "500 JPY"},
                                         {"0.001", "KWD", "0.001 KWD"},
                                         {"9999999999.99", "EUR", "9999999999.99 EUR"}};
  for (size_t i = 0; i < COUNT(cases); i++) {
    ew_money *money = guarded(sizeof *money);
    size_t size, needed = strlen(cases[i][2]) + 1;
    char *text = guarded_fill(needed, 0xEE);
    OK(ew_money_parse(exactly(cases[i][0]), exactly(cases[i][1]), money));
    EQUAL(ew_money_format(money, text, needed - 1, &size), EW_ERROR_CAPACITY);
    CHECK(size == needed && size <= EW_MONEY_TEXT_MAX_SIZE && is_filled(text, needed, 0xEE));
    OK(ew_money_format(money, text, needed, &size));
    SAME(text, cases[i][2]);
  }
}

static void bad_amounts_are_refused(void) {
  ew_money money = price;
  EQUAL(ew_money_parse("1,234", "EUR", &money), EW_ERROR_AMBIGUOUS);
  EQUAL(money.units, 0);
  EQUAL(ew_money_parse("1.5", "JPY", &money), EW_ERROR_TOO_PRECISE);
  EQUAL(ew_money_parse("", "EUR", &money), EW_ERROR_AMOUNT);
  EQUAL(ew_money_parse("-1", "EUR", &money), EW_ERROR_AMOUNT);
  EQUAL(ew_money_parse("10000000000", "EUR", &money), EW_ERROR_AMOUNT);
  EQUAL(ew_money_parse("1", exactly(""), &money), EW_ERROR_CURRENCY);
  EQUAL(ew_money_parse("1", "EURO", &money), EW_ERROR_CURRENCY);
  EQUAL(ew_money_parse(guarded_fill(256, '1'), "EUR", &money), EW_ERROR_TEXT_TOO_LONG);
  EQUAL(ew_money_parse("1", guarded_fill(64, 'E'), &money), EW_ERROR_TEXT_TOO_LONG);
  EQUAL(ew_money_parse(NULL, "EUR", &money), EW_ERROR_NULL);
  EQUAL(ew_money_parse("1", NULL, &money), EW_ERROR_NULL);
  EQUAL(ew_money_parse("1", "EUR", NULL), EW_ERROR_NULL);
  EQUAL(ew_money_parse("1", "EUR", misaligned(&money)), EW_ERROR_ALIGNMENT);

  char text[EW_MONEY_TEXT_MAX_SIZE];
  size_t size;
  EQUAL(ew_money_format(&(ew_money){0, 978, 2}, text, sizeof text, &size), EW_ERROR_AMOUNT);
  EQUAL(ew_money_format(&(ew_money){UINT64_MAX, 978, 2}, text, sizeof text, &size),
        EW_ERROR_AMOUNT);
  EQUAL(ew_money_format(&(ew_money){1, 978, 0}, text, sizeof text, &size), EW_ERROR_CURRENCY);
  EQUAL(ew_money_format(&(ew_money){1, 1, UINT32_MAX}, text, sizeof text, &size),
        EW_ERROR_CURRENCY);
  EQUAL(ew_money_format(NULL, text, sizeof text, &size), EW_ERROR_NULL);
  EQUAL(ew_money_format(&price, NULL, 1, &size), EW_ERROR_NULL);
  EQUAL(ew_money_format(&price, text, sizeof text, NULL), EW_ERROR_NULL);
  EQUAL(ew_money_format(&price, text, SIZE_MAX, &size), EW_ERROR_ARGUMENT);
  OK(ew_money_format(&(ew_money){999999999999, 1, 4}, text, sizeof text, &size));
}

static void a_card_is_labelled_and_good_through_its_month(void) {
  ew_card_label *label = guarded_fill(sizeof *label + 16, 0xEE);
  label->size = sizeof *label + 16; /* as from a later version */
  EQUAL(ew_card_check(&test_card, 20290501, label), EW_ERROR_CARD_EXPIRED);
  SAME(label->brand, "Visa");
  SAME(label->masked, "411111******1111");
  CHECK(label->size == sizeof *label + 16 && is_filled(label + 1, 16, 0xEE));
  OK(ew_card_check(&test_card, 20290430, label));
}

#define CARD_GIVES(change, error)                         \
  do {                                                    \
    ew_card *card = guarded(sizeof *card);                \
    *card = test_card;                                    \
    change;                                               \
    EQUAL(ew_card_check(card, TODAY, &label), error);     \
  } while (0)

static void bad_cards_are_refused(void) {
  ew_card_label label = {.size = sizeof label};
  CARD_GIVES(strcpy(card->number, "4111-1111 1111-1111"), EW_OK);
  CARD_GIVES(card->expiry_year = 29, EW_OK);
  CARD_GIVES(card->number[15] = '2', EW_ERROR_CARD_NUMBER);
  CARD_GIVES(card->number[3] = 'x', EW_ERROR_CARD_NUMBER);
  CARD_GIVES(card->number[15] = 0, EW_ERROR_CARD_LENGTH);
  CARD_GIVES(card->number[0] = 0, EW_ERROR_CARD_LENGTH);
  CARD_GIVES(strcpy(card->security_code, "12"), EW_ERROR_SECURITY_CODE);
  CARD_GIVES(card->expiry_month = 13, EW_ERROR_DATE);
  CARD_GIVES(card->expiry_year = UINT32_MAX, EW_ERROR_DATE);
  CARD_GIVES(card->is_token = 2, EW_ERROR_ARGUMENT);
  CARD_GIVES(card->holder[1] = '\n', EW_ERROR_TEXT);
  CARD_GIVES(memset(card->holder, 'A', 46), EW_OK);
  CARD_GIVES(memset(card->holder, 'A', 47), EW_ERROR_TEXT_TOO_LONG);
  CARD_GIVES(memset(card->holder, 'A', sizeof card->holder), EW_ERROR_TEXT_TOO_LONG);
  CARD_GIVES(memset(card->number, '1', sizeof card->number), EW_ERROR_TEXT_TOO_LONG);
  CARD_GIVES(memset(card->security_code, '1', sizeof card->security_code), EW_ERROR_TEXT_TOO_LONG);
  CARD_GIVES(card->size--, EW_ERROR_STRUCT_SIZE);
  CARD_GIVES(card = misaligned(card), EW_ERROR_ALIGNMENT);
  CARD_GIVES(card = NULL, EW_ERROR_NULL);
  EQUAL(ew_card_check(&test_card, 20270229, &label), EW_ERROR_DATE);
  EQUAL(ew_card_check(&test_card, 19700101, &label), EW_ERROR_CLOCK);
  EQUAL(ew_card_check(&test_card, TODAY, NULL), EW_ERROR_NULL);
  label.size = 0;
  EQUAL(ew_card_check(&test_card, TODAY, &label), EW_ERROR_STRUCT_SIZE);
}

static void each_error_of_payment_has_words_of_its_own(void) {
  for (int32_t code = EW_ERROR_ORDER; code >= EW_ERROR_LINE_DAMAGED; code--) {
    CHECK(strcmp(ew_strerror(code), ew_strerror(INT32_MIN)) != 0);
    for (int32_t other = EW_OK; other > code; other--)
      CHECK(strcmp(ew_strerror(code), ew_strerror(other)) != 0);
  }
}

void test_values(void) {
  RUN(amounts_are_read_and_written_exactly);
  RUN(bad_amounts_are_refused);
  RUN(a_card_is_labelled_and_good_through_its_month);
  RUN(bad_cards_are_refused);
  RUN(each_error_of_payment_has_words_of_its_own);
}
