/* QEMU's mps2-an386: its timer, and the host's files by semihosting. Your own start-up code and
 * drivers take the place of this, mps2.c and mps2.ld. */
#ifndef MPS2_H
#define MPS2_H

#include <stddef.h>
#include <stdint.h>

/* It counts down, and then reloads. */
typedef struct {
  uint32_t control, value, reload, clear_interrupt;
} timer_registers;

#define TIMER ((volatile timer_registers *)0x40000000)
#define TIMER_HZ 25000000
#define TIMER_RUNS 0x1
#define TIMER_INTERRUPTS 0x8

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
void host_close(int file);
uint32_t host_seconds(void); /* since 1970 */
void host_print(const char *text);
void host_print_number(uint32_t number);
__attribute__((noreturn)) void host_exit(int status);

#endif
