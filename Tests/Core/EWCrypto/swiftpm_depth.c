/* Prints the bytes of stack that a wipe alone takes, and then a first payment with its set-up.
 * The Swift runtime makes type metadata on first use, so no code listing shows this depth. */
#define _XOPEN_SOURCE 700
#include <stdio.h>
#include <string.h>
#include <ucontext.h>

#include "../../Endurance/sales.h"

#define PAINT 0xA5

static void wipe_alone(void) { ew_issuer_public_key(NULL, NULL); }

static void pay(void) {
  static kiosk stall;
  open_kiosk(&stall, 0);
  sell(&stall, 0);
}

static size_t depth(void (*work)(void)) {
  static uint8_t stack[1 << 18];
  ucontext_t start, caller;
  memset(stack, PAINT, sizeof stack);
  getcontext(&start);
  start.uc_stack.ss_sp = stack;
  start.uc_stack.ss_size = sizeof stack;
  start.uc_link = &caller;
  makecontext(&start, work, 0);
  swapcontext(&caller, &start);
  size_t untouched = 0;
  while (stack[untouched] == PAINT) untouched++;
  return sizeof stack - untouched;
}

int main(void) {
  size_t payment = depth(pay);
  printf("%zu %zu\n", depth(wipe_alone), payment);
  return 0;
}
