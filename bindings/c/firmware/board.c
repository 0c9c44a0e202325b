/* board.h on a Cortex-M, for ../terminal.c. QEMU's board has no codec, random source or flash, so
 * the host stands in for them: replace what is under each YOUR. docs/firmware.md says more. */
#include "../board.h"

#include <string.h>

#include "mps2.h"
#include "ring.h"

static ring sound;
static volatile int has_ended;

/* ---- YOUR CODEC. Here a timer stands in for the DMA, and two pipes for the wires ------------- */

static int speaker_wire, microphone_wire;

/* On your board this is the DMA's half-transfer and transfer-complete interrupt. Give the ring the
 * half of each buffer that the DMA has just finished with. */
void timer_interrupt(void) {
  static int16_t speaker[BLOCK], microphone[BLOCK];
  has_ended = has_ended || host_write(speaker_wire, speaker, sizeof speaker) != sizeof speaker ||
              host_read(microphone_wire, microphone, sizeof microphone) != sizeof microphone;
  if (!has_ended) ring_from_codec(&sound, microphone, speaker);
}

void board_start(void) {
#ifndef SMALL /* the self test would bring in all of the cryptography, used or not */
  check("self test", ew_self_test());
#endif
  speaker_wire = host_open(HOST_CONSOLE, HOST_WRITE);
  microphone_wire = host_open(HOST_CONSOLE, HOST_READ);
  SYSTICK->reload = CLOCK_HZ / 1000 * BLOCK_MS - 1;
  SYSTICK->value = 0;
}

int board_sound(const int16_t speaker[BLOCK], int16_t microphone[BLOCK]) {
  SYSTICK->control = SYSTICK_INTERRUPTS; /* started late: key set-up could overrun the ring */
  while (!ring_waiting(&sound)) {
    if (has_ended) return 0;
    /* Mask interrupts, so that no block can arrive between the check and the sleep. A pending
     * interrupt still ends wfi. */
    __asm__ volatile("cpsid i" ::: "memory");
    if (!ring_waiting(&sound)) __asm__ volatile("wfi");
    __asm__ volatile("cpsie i" ::: "memory");
  }
  ring_from_loop(&sound, speaker, microphone);
  return 1;
}

static void report(const char *what, uint32_t number) {
  host_print(what);
  host_print_number(number);
}

void board_stop(void) {
  SYSTICK->control = 0;
  report("board: blocks heard ", sound.heard);
  report(", lost ", sound.lost);
  report(", most waiting ", sound.most_waiting);
  report("; bytes of stack ", stack_used());
  host_print("\n");
}

/* ---- YOUR FLASH. Here it is files in the host's current folder, which are not synced --------- */

static int open_file(const char *name, int mode) {
  int file = host_open(name, mode);
  if (file < 0) board_fail(name, "cannot open it");
  return file;
}

size_t board_load(const char *name, void *bytes, size_t least, size_t most) {
  int file = open_file(name, HOST_READ);
  size_t count = host_read(file, bytes, most);
  if (count < least || (int)count != host_length(file))
    board_fail(name, "the file has the wrong size");
  host_close(file);
  return count;
}

long board_length(const char *name) {
  int file = host_open(name, HOST_APPEND);
  if (file < 0) return -1;
  long length = host_length(file);
  host_close(file);
  return length;
}

int board_read(const char *name, long offset, void *bytes, size_t count) {
  int file = host_open(name, HOST_READ);
  if (file < 0) return 0;
  int is_read = host_seek(file, offset) == 0 && host_read(file, bytes, count) == count;
  host_close(file);
  return is_read;
}

int board_append(const char *name, const char *text) {
  int file = host_open(name, HOST_APPEND);
  if (file < 0) return 0;
  int is_written = host_write(file, text, strlen(text)) == strlen(text);
  host_close(file);
  return is_written;
}

/* The counter is the file's length. In flash, likewise count by programming one more word, because
 * a power cut during an erase could lose the count. */
uint64_t board_count(const char *name) {
  long length = board_append(name, "|") ? board_length(name) : -1;
  if (length < 0) board_fail(name, "cannot write it");
  return (uint64_t)length;
}

/* ---- YOUR RANDOM SOURCE: a hardware generator, with its health checks ------------------------ */

void board_random(void *bytes, size_t count) {
  int file = open_file("/dev/urandom", HOST_READ);
  if (host_read(file, bytes, count) != count) board_fail("random bytes", "too few came");
  host_close(file);
}

/* ---- YOUR KEYPAD, YOUR CALENDAR and YOUR DISPLAY --------------------------------------------- */

/* This keypad has digits, a point and one currency. ew_money_parse() would add 3 KB of flash. */
void board_amount(const char *keys, const char *currency, ew_money *amount) {
  for (int i = 0; i < 4; i++)
    if (currency[i] != "EUR"[i]) board_fail("amount", "this board takes only EUR");
  *amount = (ew_money){.currency = 978, .exponent = 2};
  int decimals = -1;
  for (int i = 0; keys[i]; i++) {
    if (keys[i] == '.' && decimals < 0) {
      decimals = 0;
      continue;
    }
    if (keys[i] < '0' || keys[i] > '9' || decimals == 2 || i > 12)
      board_fail("amount", "key it in as 9.40");
    amount->units = 10 * amount->units + (uint64_t)(keys[i] - '0');
    if (decimals >= 0) decimals++;
  }
  amount->units *= decimals == 2 ? 1u : decimals == 1 ? 10u : 100u;
}

uint32_t board_today(void) {
  /* The host counts from 1970. Every fourth year is a leap year, until 2100. */
  static const uint8_t lengths[] = {31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31};
  uint32_t days = host_seconds() / 86400;
  for (uint32_t months = 0;; months++) {
    uint32_t year = 1970 + months / 12, month = months % 12;
    uint32_t length = lengths[month] + (uint32_t)(month == 1 && year % 4 == 0);
    if (days < length) return year * 10000 + (month + 1) * 100 + days + 1;
    days -= length;
  }
}

void board_show(const char *const pieces[]) {
  while (*pieces) host_print(*pieces++);
  host_print("\n");
}

void board_fail(const char *what, const char *why) {
  SHOW(what, ": ", why);
  host_exit(2);
}
