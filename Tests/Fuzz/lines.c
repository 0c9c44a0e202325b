/* Lines: altered text, and requests that are altered behind their CRC.
 * Must hold: what passes is what the library would write. Texts are safe to show. */
#include <ctype.h>

#include "support/fuzz.h"

static uint8_t usual[EW_LINE_MAX_SIZE];
static size_t usual_length;

void set_up(void) {
  ew_identity identity = till_identity(EW_APPLICATION_PAYMENT);
  char text[EW_LINE_MAX_SIZE];
  uint32_t kind;
  size_t size;
  OK(ew_request_format(&identity, text, sizeof text, &size));
  OK(ew_line_parse(text, size, &kind, usual, sizeof usual, &usual_length));
}

/* Whatever passes is the line that the library would write, but for case and what is unseen. */
static void alter_text(void) {
  char text[EW_LINE_MAX_SIZE], again[EW_LINE_MAX_SIZE];
  size_t capacity = usual_length - next_below(2), size, length, seen = 0;
  uint32_t kind = EW_LINE_ISSUER + (uint32_t)next_below(6);
  uint8_t *bytes = guarded(capacity);
  OK(ew_line_format(kind, usual, usual_length, text, sizeof text, &size));
  size = edit(text, size - 1, sizeof text);
  int32_t result = ew_line_parse(copy_of(text, size), size, &kind, bytes, capacity, &length);
  EQUAL(result == EW_ERROR_LINE, kind == 0);
  EQUAL(result == EW_ERROR_CAPACITY, length > capacity);
  if (result != EW_OK) return;
  for (size_t i = 0; i < size; i++)
    if (isgraph((uint8_t)text[i])) text[seen++] = (char)tolower(text[i]);
  OK(ew_line_format(kind, bytes, length, again, sizeof again, &size));
  CHECK(is_same(text, seen, again, size - 1));
}

static void alter_request(void) {
  uint8_t bytes[200];
  char text[EW_LINE_MAX_SIZE], again[EW_LINE_MAX_SIZE];
  ew_identity read = {.size = sizeof read};
  size_t size;
  memcpy(bytes, usual, usual_length);
  size_t length = edit(bytes, usual_length, sizeof bytes);
  if (length == 0) return;
  OK(ew_line_format(EW_LINE_REQUEST, copy_of(bytes, length), length, text, sizeof text, &size));
  if (ew_request_parse(copy_of(text, size - 1), size - 1, &read) != EW_OK) return;
  CHECK_TEXT(read.merchant_id);
  CHECK_TEXT(read.terminal_id);
  CHECK_TEXT(read.name);
  OK(ew_request_format(&read, again, sizeof again, &size));
  SAME(again, text);
}

void fuzz(void) {
  static void (*const ways[])(void) = {alter_text, alter_request};
  NEXT_OF(ways)();
}
