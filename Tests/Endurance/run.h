/* What the endurance programs share: seeded chance, a noisy path, and the shape of a run. */
#ifndef RUN_H
#define RUN_H

#include "../Support/C/parties.h"

#define RATE 48000
#define BLOCK (RATE / 1000 * BLOCK_MS)
#define SECONDS(count) ((uint64_t)(count) * RATE)
#define COUNT(array) (sizeof(array) / sizeof *(array))

/* Ends the program unless the condition holds. `at` is the sample that the run has reached. */
#define EXPECT(at, condition) ((condition) ? (void)0 : fail_at(at, #condition, __FILE__, __LINE__))
void fail_at(uint64_t at, const char *condition, const char *file, int line);

typedef uint64_t dice;
uint32_t roll(dice *, uint32_t sides);
void roll_bytes(dice *, uint8_t *bytes, size_t count);

/* Turns what was played into what is heard: 12 dB quieter, in white noise that never repeats. */
void pass_through_air(dice *, int16_t block[BLOCK]);

/* A run lasts a little over 2^N samples, where N is the program's argument. Each quarter ends at a
 * boundary, so with N = 33 they are the multiples of 2^31. */
#define BOUNDARIES 4
uint64_t boundary_spacing(int count, char **words);

#endif
