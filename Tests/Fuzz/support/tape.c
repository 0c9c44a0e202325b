#include "tape.h"

static int16_t samples[TAPE_SAMPLES];
static size_t count;

void clear_tape(void) { count = 0; }

bool append(const int16_t *more, size_t wanted) {
  size_t taken = wanted < TAPE_SAMPLES - count ? wanted : TAPE_SAMPLES - count;
  memcpy(samples + count, more, taken * sizeof *more);
  count += taken;
  return taken == wanted;
}

sound tape(void) { return (sound){copy_of(samples, count * sizeof *samples), count}; }

static int16_t clipped(int32_t sample) {
  return (int16_t)(sample > INT16_MAX ? INT16_MAX : sample < INT16_MIN ? INT16_MIN : sample);
}

void disturb_tape(void) {
  enum { PAUSE, PATTERN, NOISE, GAIN, ECHO, CUT, DISTURBANCES };
  size_t kind = next_below(DISTURBANCES), start = next_below(count + 1);
  size_t length = next_below(count - start + 1);
  int16_t *stretch = samples + start, pattern[64] = {0};
  int32_t amount = (int8_t)next_byte();
  switch (kind) {
  case PAUSE:
    length = 32 * (size_t)(uint8_t)amount;
    append(silence(length).samples, length);
    break;
  case PATTERN: {
    size_t period = 1 + next_below(COUNT(pattern));
    next_bytes(pattern, period * sizeof *pattern);
    for (int i = 0; i <= (uint8_t)amount; i++) append(pattern, period);
    break;
  }
  case NOISE: {
    sound hiss = noise(length, 4 * amount * amount);
    for (size_t i = 0; i < length; i++) stretch[i] = clipped(stretch[i] + hiss.samples[i]);
    break;
  }
  case GAIN:
    for (size_t i = 0; i < length; i++) stretch[i] = clipped(stretch[i] * amount / 16);
    break;
  case ECHO: {
    size_t delay = next_below(count + 1);
    for (size_t i = length; i-- > delay;)
      stretch[i] = clipped(stretch[i] + stretch[i - delay] * amount / 64);
    break;
  }
  case CUT:
    memmove(stretch, stretch + length, (count - start - length) * sizeof *samples);
    count -= length;
  }
}
