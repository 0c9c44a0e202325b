/* valgrind secrecy flow [CASE]   no branch or address depends on a secret
 * secrecy stack [CASE]           nothing that depends on a secret is left on the stack
 *
 * With no CASE it runs all but the planted leaks. */
#define _XOPEN_SOURCE 700
#include <stdio.h>
#include <string.h>
#include <ucontext.h>
#include <valgrind/memcheck.h>

#include "secrecy.h"

static const secrecy_case *const lists[] = {primitive_cases, library_cases, payment_cases,
                                            vault_cases, note_cases, beacon_cases, leaky_cases};
static uint32_t dice;
static size_t published;

void make_secret(void *bytes, size_t count) {
  for (size_t index = 0; index < count; index++) {
    dice = dice * 1664525 + 1013904223;
    ((uint8_t *)bytes)[index] = (uint8_t)(dice >> 24);
  }
  VALGRIND_MAKE_MEM_UNDEFINED(bytes, count);
}

/* Valgrind runs these two in place of the archives' own functions, which change nothing. */
void I_REPLACE_SONAME_FNNAME_ZU(NONE, ewcrypto_publish)(const uint8_t *bytes, size_t count) {
  for (size_t index = 0; index < count; index++) {
    uint8_t undefined = 0;
    (void)VALGRIND_GET_VBITS(bytes + index, &undefined, 1);
    published += undefined != 0;
  }
  VALGRIND_MAKE_MEM_DEFINED(bytes, count);
}

void I_REPLACE_SONAME_FNNAME_ZU(NONE, ewcrypto_classify)(uint8_t *bytes, size_t count) {
  VALGRIND_MAKE_MEM_UNDEFINED(bytes, count);
}

/* Each check returns what is wrong, or null. */
static const char *check_flow(const secrecy_case *test) {
  static char words[80];
  if (!RUNNING_ON_VALGRIND) return "this check needs Valgrind";
  unsigned errors = VALGRIND_COUNT_ERRORS;
  dice = 1;
  published = 0;
  if (test->run() != 0) return "wrong result";
  if (VALGRIND_COUNT_ERRORS != errors) return "a branch or an address depends on a secret";
  snprintf(words, sizeof words, "published %zu secret bytes, not %zu", published, test->published);
  return published == test->published ? NULL : words;
}

static uint8_t stack[1 << 16];
static const secrecy_case *running;
static int failed;

static void enter(void) { failed |= running->run(); }

static void run_on_stack(uint32_t seed) {
  /* Both runs start from the same registers, since the case saves some of them on its stack. */
  static ucontext_t start, caller;
  if (seed == 1) getcontext(&start);
  memset(stack, 0xA5, sizeof stack);
  start.uc_stack.ss_sp = stack;
  start.uc_stack.ss_size = sizeof stack;
  start.uc_link = &caller;
  makecontext(&start, enter, 0);
  dice = seed;
  swapcontext(&caller, &start);
}

/* Comparing two runs finds a secret in any form: as limbs, round keys or half a hash. */
static const char *check_stack(const secrecy_case *test) {
  static uint8_t first[sizeof stack];
  running = test;
  failed = 0;
  run_on_stack(1);
  memcpy(first, stack, sizeof stack);
  run_on_stack(2);
  if (failed) return "wrong result";
  return memcmp(first, stack, sizeof stack) == 0 ? NULL : "a secret is left on the stack";
}

int main(int count, char **arguments) {
  int flow = count > 1 && strcmp(arguments[1], "flow") == 0, ran = 0, faults = 0;
  if (count < 2 || count > 3 || (!flow && strcmp(arguments[1], "stack") != 0)) {
    fprintf(stderr, "usage: secrecy flow|stack [CASE]\n");
    return 2;
  }
  for (size_t list = 0; list < sizeof lists / sizeof *lists; list++) {
    for (const secrecy_case *test = lists[list]; test->name; test++) {
      if (count == 3 ? strcmp(test->name, arguments[2]) != 0 : lists[list] == leaky_cases) continue;
      const char *fault = flow ? check_flow(test) : check_stack(test);
      printf("%s: %s\n", test->name, fault ? fault : "ok");
      faults += fault != NULL;
      ran++;
    }
  }
  if (ran == 0) fprintf(stderr, "secrecy: no such case\n");
  return ran == 0 ? 2 : faults != 0;
}
