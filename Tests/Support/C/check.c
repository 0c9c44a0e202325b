#include "check.h"

#include <stdio.h>
#include <stdlib.h>
#include <valgrind/memcheck.h>

/* An odd multiple of 8, to undo malloc's alignment to 16. */
#define GUARD 264
#define GUARD_BYTE 0x5A
#define DIRT 0xA5

static struct {
  uint8_t *start;
  size_t size;
} blocks[4096];
static size_t block_count;
static const char *current_test, *current_profile;
static unsigned test_count;

void check_equal(long long got, long long wanted, const char *text, const char *file, int line) {
  if (got == wanted) return;
  fprintf(stderr, "%s:%d: %s%s%s: %s is %lld, not %lld\n", file, line, current_test,
          current_profile ? " on " : "", current_profile ? current_profile : "", text, got, wanted);
  exit(EXIT_FAILURE);
}

void *guarded(size_t size) {
  uint8_t *start = malloc(GUARD + size + GUARD);
  CHECK(start != NULL && block_count < COUNT(blocks));
  blocks[block_count].start = start;
  blocks[block_count++].size = size;
  memset(start, GUARD_BYTE, GUARD + size + GUARD);
  memset(start + GUARD, DIRT, size);
  VALGRIND_MAKE_MEM_NOACCESS(start, GUARD + size + GUARD);
  VALGRIND_MAKE_MEM_UNDEFINED(start + GUARD, size);
  return start + GUARD;
}

void *guarded_fill(size_t size, int byte) { return memset(guarded(size), byte, size); }

int is_filled(const void *bytes, size_t size, int byte) {
  for (size_t i = 0; i < size; i++)
    if (((const uint8_t *)bytes)[i] != byte) return 0;
  return 1;
}

void *misaligned(void *pointer) { return (char *)pointer + 1; }

void each_profile(void (*test)(const ew_profile_info *)) {
  ew_profile_info info = {.size = sizeof info};
  uint32_t index = 0;
  for (; ew_profile_at(index, &info) == EW_OK; index++) {
    current_profile = info.name;
    test(&info);
  }
  current_profile = NULL;
  CHECK(index > 0);
}

void run(const char *name, void (*test)(void)) {
  current_test = name;
  test();
  while (block_count > 0) {
    uint8_t *start = blocks[--block_count].start;
    size_t size = blocks[block_count].size;
    VALGRIND_MAKE_MEM_DEFINED(start, GUARD + size + GUARD);
    CHECK(is_filled(start, GUARD, GUARD_BYTE));
    CHECK(is_filled(start + GUARD + size, GUARD, GUARD_BYTE));
    free(start);
  }
  test_count++;
}

/* Each file of tests has one function of its own name. */
#define RUN_FILE(name) void name(void); name()

int main(void) {
  RUN_FILE(test_library);
  RUN_FILE(test_objects);
  RUN_FILE(test_one_shot);
  RUN_FILE(test_sender);
  RUN_FILE(test_receiver);
  RUN_FILE(test_long);
  RUN_FILE(test_keys);
  RUN_FILE(test_values);
  RUN_FILE(test_certificates);
  RUN_FILE(test_lines);
  RUN_FILE(test_parties);
  RUN_FILE(test_payment);
  RUN_FILE(test_checkout);
  RUN_FILE(test_tokens);
  RUN_FILE(test_exchange);
  RUN_FILE(test_vault);
  RUN_FILE(test_notes);
  RUN_FILE(test_beacons);
  printf("%u tests of the C interface passed\n", test_count);
  return EXIT_SUCCESS;
}
