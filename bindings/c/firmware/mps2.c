#include "mps2.h"

#include <string.h>

/* ---- Semihosting: the emulator answers this breakpoint --------------------------------------- */

enum { OPEN = 1, CLOSE, PRINT = 4, WRITE, READ, SEEK = 10, LENGTH = 12 };
enum { TIME = 17, WORDS = 21, EXIT = 32 };

static int call(int operation, const void *arguments) {
  int result;
  __asm__ volatile("mov r0, %1; mov r1, %2; bkpt 0xab; mov %0, r0"
                   : "=r"(result)
                   : "r"(operation), "r"(arguments)
                   : "r0", "r1", "cc", "memory");
  return result;
}

#define CALL(operation, ...) call(operation, (uintptr_t[]){__VA_ARGS__})

/* Repeats short reads and writes, which a pipe may give. Each call returns the bytes not moved. */
static size_t move(int operation, int file, const void *bytes, size_t count) {
  size_t left = count, before;
  do {
    before = left;
    left = (size_t)CALL(operation, (uintptr_t)file, (uintptr_t)bytes + count - left, left);
  } while (left > 0 && left < before);
  return count - (left < before ? left : before);
}

int host_open(const char *name, int mode) {
  int file = CALL(OPEN, (uintptr_t)name, (uintptr_t)mode, strlen(name));
  /* QEMU 7.2 would append at the start. */
  if (file >= 0 && mode == HOST_APPEND) host_seek(file, host_length(file));
  return file;
}

size_t host_read(int file, void *bytes, size_t count) { return move(READ, file, bytes, count); }

size_t host_write(int file, const void *bytes, size_t count) {
  return move(WRITE, file, bytes, count);
}

int host_length(int file) { return call(LENGTH, &file); }
int host_seek(int file, long offset) { return CALL(SEEK, (uintptr_t)file, (uintptr_t)offset); }
void host_close(int file) { call(CLOSE, &file); }
uint32_t host_seconds(void) { return (uint32_t)call(TIME, NULL); }
void host_print(const char *text) { call(PRINT, text); }

void host_exit(int status) {
  for (;;) CALL(EXIT, 0x20026 /* "the application ended" */, (uintptr_t)status);
}

void host_print_number(uint32_t number) {
  if (number >= 10) host_print_number(number / 10);
  host_print((char[]){(char)('0' + number % 10), 0});
}

/* ---- From reset to main ---------------------------------------------------------------------- */

#define PAINT 0xa5 /* fills the unused stack, so that stack_used can find the deepest write */
#define FPU_ACCESS (*(volatile uint32_t *)0xe000ed88)    /* CPACR */
#define CONFIGURATION (*(volatile uint32_t *)0xe000ed14) /* CCR */
#define UNALIGNED_TRAPS 0x8 /* its bit UNALIGN_TRP */

extern uint8_t stack_start[], stack_end[], bss_start[], bss_end[];
extern uint8_t data_start[], data_end[], data_in_flash[];
int main(int count, char **words);

uint32_t stack_used(void) {
  const uint8_t *deepest = stack_start;
  while (*deepest == PAINT) deepest++;
  return (uint32_t)(stack_end - deepest);
}

static int run_main(void) {
  static char line[128], *words[8];
  int count = 0;
  if (CALL(WORDS, (uintptr_t)line, sizeof line) != 0) line[0] = 0;
  for (char *at = line; *at && count < 7; at++) {
    if (*at == ' ') *at = 0;
    else if (at == line || !at[-1]) words[count++] = at;
  }
  return main(count, words);
}

void reset(void) {
  volatile uint8_t *unused;
#ifdef STRICT_ALIGNMENT /* trap unaligned accesses, as an M0 does; newlib's memcpy would fault */
  CONFIGURATION |= UNALIGNED_TRAPS;
#endif
#ifdef __ARM_FP
  FPU_ACCESS |= 0xf << 20; /* full access to coprocessors 10 and 11, which are the FPU */
  __asm__ volatile("dsb; isb");
#endif
  __asm__ volatile("mov %0, sp" : "=r"(unused));
  while (unused > stack_start) *--unused = PAINT;
  memcpy(data_start, data_in_flash, (size_t)(data_end - data_start));
  memset(bss_start, 0, (size_t)(bss_end - bss_start));
  host_exit(run_main());
}

static void fault(void) {
  host_print("the processor faulted\n");
  host_exit(3);
}

void timer_interrupt(void) __attribute__((weak, alias("fault")));

__attribute__((section(".vectors"), used)) static const struct {
  void *stack;
  void (*exceptions[15])(void);
} vectors = {stack_end, {reset, fault, fault, [14] = timer_interrupt}};
