/* Objects and sounds for the tests, each in guarded memory of exactly its size. */
#include "check.h"

static uint32_t next_random(uint32_t *state) {
  *state = *state * 1664525u + 1013904223u;
  return *state >> 8;
}

ew_sender *new_sender(uint32_t profiles, uint32_t rate) {
  size_t size;
  ew_sender *sender;
  OK(ew_sender_size(profiles, rate, &size));
  OK(ew_sender_init(guarded(size), size, profiles, rate, &sender));
  return sender;
}

ew_receiver *new_receiver(uint32_t profiles, uint32_t rate) {
  size_t size;
  ew_receiver *receiver;
  OK(ew_receiver_size(profiles, rate, &size));
  OK(ew_receiver_init(guarded(size), size, profiles, rate, &receiver));
  return receiver;
}

const uint8_t *payload_of(size_t length) {
  uint8_t *bytes = guarded(length);
  uint32_t state = (uint32_t)length;
  for (size_t i = 0; i < length; i++) bytes[i] = (uint8_t)(next_random(&state) >> 16);
  return bytes;
}

sound encoded(uint32_t profile, uint32_t rate, size_t length) {
  void *memory = guarded(EW_SENDER_MAX_SIZE);
  const uint8_t *payload = payload_of(length);
  size_t needed;
  sound made;
  EQUAL(ew_encode(memory, EW_SENDER_MAX_SIZE, profile, rate, payload, length, NULL, 0, &needed),
        EW_ERROR_CAPACITY);
  made.samples = guarded(needed * sizeof(int16_t));
  OK(ew_encode(memory, EW_SENDER_MAX_SIZE, profile, rate, payload, length, made.samples, needed,
               &made.count));
  EQUAL(made.count, needed);
  return made;
}

sound silence(size_t count) {
  sound made = {guarded_fill(count * sizeof(int16_t), 0), count};
  return made;
}

/* A peak above full scale clips. */
sound noise(size_t count, int32_t peak) {
  sound made = silence(count);
  uint32_t state = 1;
  for (size_t i = 0; i < count; i++) {
    int32_t sample = (int32_t)(next_random(&state) % (uint32_t)(2 * peak + 1)) - peak;
    made.samples[i] =
        (int16_t)(sample > INT16_MAX ? INT16_MAX : sample < INT16_MIN ? INT16_MIN : sample);
  }
  return made;
}

/* A long frame on tap, of which only the first third is left. Noise stands in for the rest. */
sound damaged_frame(void) {
  sound frame = encoded(EW_PROFILE_TAP, RATE, EW_MAX_SHORT_PAYLOAD);
  sound rest = noise(frame.count, 8000);
  frame.count /= 3;
  return joined(frame, rest);
}

sound joined(sound first, sound second) {
  sound made = silence(first.count + second.count);
  memcpy(made.samples, first.samples, first.count * sizeof(int16_t));
  memcpy(made.samples + first.count, second.samples, second.count * sizeof(int16_t));
  return made;
}

size_t next_block(size_t block, size_t count) {
  if (block > count) return 0;
  return block < 3 + 500000 / count ? block + 1 : block * 7 + 1;
}
