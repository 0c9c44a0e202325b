/* What the tests of the C interface share. */
#ifndef CHECK_H
#define CHECK_H

#include <string.h>

#include "ewallet.h"

#define RATE 48000
#define BOTH (EW_PROFILE_TAP | EW_PROFILE_TONES)
#define NO_SUCH_PROFILE 0x80000000u
#define COUNT(array) (sizeof(array) / sizeof *(array))

/* The first failure ends the program, since later steps build on earlier ones. */
#define CHECK(condition) EQUAL(!!(condition), 1)
#define OK(call) EQUAL(call, EW_OK)
#define EQUAL(got, wanted) \
  check_equal((long long)(got), (long long)(wanted), #got, __FILE__, __LINE__)
void check_equal(long long got, long long wanted, const char *text, const char *file, int line);

/* Dirty memory between two guards, aligned to 8 bytes and no more. Under Valgrind, touching a
 * guard or depending on the dirt is an error too. All is checked and freed after each test. */
void *guarded(size_t size);
/* Bytes that are known to Valgrind, for checking that a call left them alone. */
void *guarded_fill(size_t size, int byte);
int is_filled(const void *bytes, size_t size, int byte);
/* `pointer`, one byte further on. */
void *misaligned(void *pointer);

typedef struct {
  int16_t *samples;
  size_t count;
} sound;

ew_sender *new_sender(uint32_t profiles, uint32_t rate);
ew_receiver *new_receiver(uint32_t profiles, uint32_t rate);
const uint8_t *payload_of(size_t length);
sound encoded(uint32_t profile, uint32_t rate, size_t length);
sound silence(size_t count);
sound noise(size_t count, int32_t peak);
sound damaged_frame(void);
sound joined(sound first, sound second);
/* The block size to try after `block`, or 0 after the last. It counts up from 1 for as long as a
 * sound of `count` samples stays quick to test, then leaps on to more than the whole sound. */
size_t next_block(size_t block, size_t count);
/* Runs `test` once for each of the library's profiles. */
void each_profile(void (*test)(const ew_profile_info *));

void run(const char *name, void (*test)(void));
#define RUN(test) run(#test, test)

#endif
