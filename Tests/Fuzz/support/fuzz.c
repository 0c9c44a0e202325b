#include "fuzz.h"

#include <locale.h>
#include <stdio.h>
#include <stdlib.h>
#include <wchar.h>

#include "../../Core/EWCrypto/primitives.h"

static const uint8_t *input, *input_end;
static void *blocks[8192];
static size_t block_count, kept_blocks;

int LLVMFuzzerInitialize(int *argc, char ***argv) {
  (void)argc, (void)argv;
  CHECK(setlocale(LC_CTYPE, "C.UTF-8"));
  set_up();
  kept_blocks = block_count;
  return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  input = data;
  input_end = data + size;
  fuzz();
  while (block_count > kept_blocks) free(blocks[--block_count]);
  return 0;
}

void check_equal(long long got, long long wanted, const char *text, const char *file, int line) {
  if (got == wanted) return;
  fprintf(stderr, "%s:%d: %s is %lld, not %lld\n", file, line, text, got, wanted);
  abort();
}

void *guarded_fill(size_t size, int byte) {
  CHECK(block_count < COUNT(blocks));
  return blocks[block_count++] = memset(malloc(size), byte, size);
}

void *guarded(size_t size) { return guarded_fill(size, 0xA5); }

int is_filled(const void *bytes, size_t size, int byte) {
  const uint8_t *start = bytes;
  return size == 0 || (*start == byte && memcmp(start, start + 1, size - 1) == 0);
}

void *copy_of(const void *bytes, size_t length) { return memcpy(guarded(length), bytes, length); }

bool is_same(const void *a, size_t a_length, const void *b, size_t b_length) {
  return a_length == b_length && (a_length == 0 || memcmp(a, b, a_length) == 0);
}

bool has_input(void) { return input != input_end; }

uint8_t next_byte(void) { return has_input() ? *input++ : 0; }

uint64_t next_number(size_t width) {
  uint64_t number = 0;
  for (size_t i = 0; i < width; i++) number |= (uint64_t)next_byte() << 8 * i;
  return number;
}

size_t next_below(size_t limit) { return (size_t)next_number(limit > 256 ? 2 : 1) % limit; }

size_t next_bytes(void *bytes, size_t capacity) {
  size_t count = 0;
  while (count < capacity && has_input()) ((uint8_t *)bytes)[count++] = next_byte();
  return count;
}

uint32_t next_rate(void) {
  static const uint32_t usual[] = {32000, 48000, 44100, 8000, 16000, 96000, 0};
  uint32_t rate = NEXT_OF(usual);
  return rate ? rate : EW_MIN_RATE + (uint32_t)next_number(3) % (EW_MAX_RATE - EW_MIN_RATE + 1);
}

size_t edit(void *memory, size_t length, size_t capacity) {
  enum { DONE, OVERWRITE, FILL, RESIZE, EDITS };
  uint8_t *bytes = memory;
  for (size_t kind; (kind = next_below(EDITS)) != DONE;) {
    size_t at = next_below((kind == RESIZE ? capacity : length) + 1);
    if (kind == RESIZE) {
      if (at > length) memset(bytes + length, 0, at - length);
      length = at;
      continue;
    }
    size_t count = next_below(length - at + 1);
    if (kind == FILL) memset(bytes + at, next_byte(), count);
    else next_bytes(bytes + at, count);
  }
  return length;
}

void check_text(const char *text, size_t capacity) {
  wchar_t characters[256];
  CHECK(memchr(text, 0, capacity));
  size_t count = mbstowcs(characters, text, COUNT(characters));
  CHECK(count != (size_t)-1);
  for (size_t i = 0; i < count; i++) {
    wchar_t c = characters[i];
    CHECK(c >= 0x20 && (c < 0x7F || c > 0x9F) && c <= 0x10FFFF);
    CHECK(c != 0x61C && c != 0x200E && c != 0x200F);
    CHECK((c < 0x2028 || c > 0x202E) && (c < 0x2066 || c > 0x2069));
  }
}

void mend_check(uint8_t *bytes, size_t length) {
  uint8_t digest[32];
  if (length < 4) return;
  ew_test_sha256(digest, bytes, length - 4, 0);
  memcpy(bytes + length - 4, digest, 4);
}
