/* The hardware interface of the payment examples. board.c implements it for Linux, and
 * firmware/board.c for a Cortex-M: port one of them. A function that fails calls board_fail. */
#ifndef BOARD_H
#define BOARD_H

#include "ewallet.h"

#ifdef SMALL /* the small terminal of docs/firmware.md */
#define RATE 16000
#define PROFILES (EW_PROFILE_TAP | EW_PROFILE_TONES)
#define LINK_SIZE (22 * 1024) /* enough for those profiles on a 32-bit processor */
#else
#define RATE 48000
#define PROFILES EW_LINK_AUDIBLE
#define LINK_SIZE EW_LINK_MAX_SIZE /* enough for any link on any processor */
#endif
#define BLOCK_MS 10
#define BLOCK (RATE / 1000 * BLOCK_MS)

/* YOUR CODEC. Between start and stop, board_sound plays one block and waits for the next block from
 * the microphone. It returns 0 once the input or the output has ended. */
void board_start(void);
void board_stop(void);
int board_sound(const int16_t speaker[BLOCK], int16_t microphone[BLOCK]);

/* YOUR RANDOM SOURCE. Up to 256 bytes that nobody can guess. */
void board_random(void *bytes, size_t count);

/* YOUR STORED COUNTER. Increments it, and returns the new value once safe from a power cut. */
uint64_t board_count(const char *name);

/* YOUR STORAGE, for keys. It must be private, and safe from a power cut when a write returns. */
size_t board_load(const char *name, void *bytes, size_t least, size_t most);
void board_create(const char *name, const void *bytes, size_t count); /* never overwrites */

/* YOUR JOURNAL, for journal.h. A till can decline a card when storage fails, so these three do not
 * call board_fail. On failure board_length is negative, and the other two return 0. */
long board_length(const char *name); /* 0 if the journal does not exist yet */
int board_read(const char *name, long offset, void *bytes, size_t count);
int board_append(const char *name, const char *text); /* safe from a power cut on return */

/* YOUR KEYPAD. The amount that was keyed in, such as "9.40" and "EUR". */
void board_amount(const char *keys, const char *currency, ew_money *amount);

/* YOUR CALENDAR, as YYYYMMDD. */
uint32_t board_today(void);

/* YOUR DISPLAY. Shows one line, joined from a null-terminated array of strings. */
void board_show(const char *const pieces[]);
#define SHOW(...) board_show((const char *const[]){__VA_ARGS__, NULL})

/* Says why, and halts or resets. It must never return: its caller would go on with random bytes
 * that never came, or a counter that was never stored. */
__attribute__((noreturn)) void board_fail(const char *what, const char *why);

/* Returns a library call's result, or calls board_fail if it is an error. */
static inline int32_t check(const char *what, int32_t result) {
  if (result < 0) board_fail(what, ew_strerror(result));
  return result;
}

#endif
