/* QEMU's boards: the processor's SysTick timer, and the host's files by semihosting. Your own
 * start-up code and drivers take the place of this, mps2.c and mps2.ld. */
#ifndef MPS2_H
#define MPS2_H

#include <stddef.h>
#include <stdint.h>

/* SysTick counts down to 0, and then reloads. */
typedef struct {
  uint32_t control, reload, value;
} systick_registers;

#define SYSTICK ((volatile systick_registers *)0xe000e010)
#define SYSTICK_INTERRUPTS 0x7 /* ENABLE, TICKINT, and CLKSOURCE for the processor's clock */

#ifdef __ARM_ARCH_6M__
/* We want 100 million instructions a second, but QEMU's instructions take a power of two of
 * nanoseconds, and the nearest gives 125 million. So the firmware counts four fifths of the
 * microbit's 16 MHz as one second. */
#define CLOCK_HZ 12800000
#else
#define CLOCK_HZ 25000000
#endif

void timer_interrupt(void);

/* The most bytes of stack that have been in use since the reset. */
uint32_t stack_used(void);

/* The console is standard input when it is read, and standard output when it is written. */
#define HOST_CONSOLE ":tt"
enum { HOST_READ = 1, HOST_WRITE = 5, HOST_APPEND = 9 };

int host_open(const char *name, int mode); /* negative if it fails */
size_t host_read(int file, void *bytes, size_t count);
size_t host_write(int file, const void *bytes, size_t count);
int host_length(int file);
int host_seek(int file, long offset); /* 0 if it works */
void host_close(int file);
uint32_t host_seconds(void); /* since 1970 */
void host_print(const char *text);
void host_print_number(uint32_t number);
__attribute__((noreturn)) void host_exit(int status);

#endif
