#include "run.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void fail_at(uint64_t at, const char *condition, const char *file, int line) {
  fprintf(stderr, "%s:%d: at sample %" PRIu64 ", expected %s\n", file, line, at, condition);
  exit(EXIT_FAILURE);
}

void fail(const char *what) {
  fprintf(stderr, "expected %s\n", what);
  exit(EXIT_FAILURE);
}

/* SplitMix64. */
static uint64_t next(dice *state) {
  uint64_t bits = *state += 0x9E3779B97F4A7C15u;
  bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9u;
  bits = (bits ^ bits >> 27) * 0x94D049BB133111EBu;
  return bits ^ bits >> 31;
}

uint32_t roll(dice *state, uint32_t sides) { return (uint32_t)(next(state) % sides); }

void roll_bytes(dice *state, uint8_t *bytes, size_t count) {
  for (size_t i = 0; i < count; i++) bytes[i] = (uint8_t)next(state);
}

void pass_through_air(dice *state, int16_t block[BLOCK]) {
  int16_t noise[BLOCK];
  for (size_t i = 0; i < BLOCK; i += 4) {
    uint64_t bits = next(state);
    memcpy(noise + i, &bits, sizeof bits);
  }
  for (size_t i = 0; i < BLOCK; i++) block[i] = (int16_t)(block[i] / 4 + noise[i] / 64);
}

uint64_t boundary_spacing(int count, char **words) {
  char *end = NULL;
  long power = count == 2 ? strtol(words[1], &end, 10) : 0;
  if (power < 25 || power > 40 || *end) {
    fprintf(stderr, "usage: %s N, to run for 2^N samples; N is from 25 to 40\n", words[0]);
    exit(2);
  }
  return ((uint64_t)1 << power) / BOUNDARIES;
}
