/* What the fuzz targets share. They use the checks and fixtures of Tests/Support/C too, but here
 * guarded() gives a heap block of exactly its size, which is freed after each input. */
#ifndef FUZZ_H
#define FUZZ_H

#include <stdbool.h>

#include "../../Support/C/shop.h"

/* A target defines these. The first runs once, and its blocks are kept. */
void set_up(void);
void fuzz(void);

/* The input is read as a row of choices, with zeros past its end. Let 0 choose what is right and
 * usual, so that a short input goes deep. */
bool has_input(void);
uint8_t next_byte(void);
uint64_t next_number(size_t width);
size_t next_below(size_t limit);
#define NEXT_OF(array) ((array)[next_below(COUNT(array))])
/* Reads `capacity` bytes, or what is left, and returns how many. */
size_t next_bytes(void *bytes, size_t capacity);
uint32_t next_rate(void);
/* Overwrites, fills, cuts or lengthens bytes as the input says, and returns their new length. */
size_t edit(void *bytes, size_t length, size_t capacity);

void *copy_of(const void *bytes, size_t length);
bool is_same(const void *a, size_t a_length, const void *b, size_t b_length);
/* Checks that a field holds a string of UTF-8 with no control or direction character. */
#define CHECK_TEXT(field) check_text(field, sizeof(field))
void check_text(const char *text, size_t capacity);
/* Makes the last four bytes the start of the others' SHA-256, as in a record or a key block. */
void mend_check(uint8_t *bytes, size_t length);

#endif
