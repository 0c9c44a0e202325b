/* ew_encode() and ew_decode(). */
#include "../../Support/C/check.h"

static int32_t decode(sound heard, uint32_t rate, void *payload, size_t capacity, size_t *length) {
  size_t size;
  OK(ew_receiver_size(EW_EVERY_PROFILE, rate, &size));
  return ew_decode(guarded(size), size, rate, heard.samples, heard.count, payload, capacity,
                   length);
}

static void comes_back(uint32_t profile, uint32_t rate, size_t sent) {
  uint8_t *payload = guarded(sent);
  size_t length;
  OK(decode(encoded(profile, rate, sent), rate, payload, sent, &length));
  EQUAL(length, sent);
  EQUAL(memcmp(payload, payload_of(sent), sent), 0);
}

static void carries_any_length_at_any_rate(const ew_profile_info *info) {
  comes_back(info->profile, EW_MAX_RATE, 1);
  comes_back(info->profile, 44100, 17);
  comes_back(info->profile, info->min_rate, EW_MAX_SHORT_PAYLOAD);
}

static void messages_come_back(void) { each_profile(carries_any_length_at_any_rate); }

static void a_short_buffer_is_left_alone_and_told_the_size(void) {
  sound frame = encoded(EW_PROFILE_TAP, RATE, 20);
  size_t room = frame.count - 1, needed;
  int16_t *samples = guarded_fill(room * sizeof *samples, 0xEE);
  EQUAL(ew_encode(guarded(EW_SENDER_MAX_SIZE), EW_SENDER_MAX_SIZE, EW_PROFILE_TAP, RATE,
                  payload_of(20), 20, samples, room, &needed),
        EW_ERROR_CAPACITY);
  EQUAL(needed, frame.count);
  CHECK(is_filled(samples, room * sizeof *samples, 0xEE));

  uint8_t *payload = guarded_fill(19, 0xEE);
  EQUAL(decode(frame, RATE, payload, 19, &needed), EW_ERROR_CAPACITY);
  EQUAL(needed, 20);
  CHECK(is_filled(payload, 19, 0xEE));
  EQUAL(decode(frame, RATE, NULL, 0, &needed), EW_ERROR_CAPACITY);
  EQUAL(needed, 20);
}

static void decode_gives(sound heard, int32_t error) {
  size_t length = 1;
  EQUAL(decode(heard, RATE, guarded(EW_MAX_SHORT_PAYLOAD), EW_MAX_SHORT_PAYLOAD, &length), error);
  EQUAL(length, 0);
}

static void decode_says_why_there_is_no_message(void) {
  decode_gives((sound){NULL, 0}, EW_ERROR_SILENCE);
  decode_gives(silence(RATE / 2), EW_ERROR_SILENCE);
  decode_gives(noise(RATE / 2, 3000), EW_ERROR_NO_FRAME);
  decode_gives(noise(RATE / 2, 200000), EW_ERROR_CLIPPING);
  decode_gives(damaged_frame(), EW_ERROR_DAMAGED);
}

static void decode_finds_the_first_whole_message(void) {
  sound two = joined(encoded(EW_PROFILE_TAP, RATE, 3), encoded(EW_PROFILE_TAP, RATE, 4));
  size_t length;
  OK(decode(joined(damaged_frame(), two), RATE, guarded(4), 4, &length));
  EQUAL(length, 3);
}

static void encode_checks_its_arguments(void) {
  const uint32_t tap = EW_PROFILE_TAP;
  size_t size, n;
  OK(ew_sender_size(tap, RATE, &size));
  void *m = guarded(size);
  int16_t *out = guarded(RATE * sizeof *out);
  const uint8_t *in = payload_of(EW_MAX_PAYLOAD + 1);
  OK(ew_encode(m, size, tap, RATE, in, 1, out, RATE, &n));
  EQUAL(ew_encode(m, size - 1, tap, RATE, in, 1, out, RATE, &n), EW_ERROR_MEMORY);
  EQUAL(n, 0);
  EQUAL(ew_encode(NULL, size, tap, RATE, in, 1, out, RATE, &n), EW_ERROR_NULL);
  EQUAL(ew_encode(m, size, tap, RATE, NULL, 1, out, RATE, &n), EW_ERROR_NULL);
  EQUAL(ew_encode(m, size, tap, RATE, in, 1, NULL, RATE, &n), EW_ERROR_NULL);
  EQUAL(ew_encode(m, size, tap, RATE, in, 1, out, RATE, NULL), EW_ERROR_NULL);
  EQUAL(ew_encode(misaligned(m), size, tap, RATE, in, 1, out, RATE, &n), EW_ERROR_ALIGNMENT);
  EQUAL(ew_encode(m, size, tap, RATE, in, 1, misaligned(out), 1, &n), EW_ERROR_ALIGNMENT);
  EQUAL(ew_encode(m, size, tap, RATE, in, 1, out, RATE, misaligned(m)), EW_ERROR_ALIGNMENT);

  size = EW_SENDER_MAX_SIZE;
  m = guarded(size);
  EQUAL(ew_encode(m, size, BOTH, RATE, in, 1, out, RATE, &n), EW_ERROR_PROFILE);
  EQUAL(ew_encode(m, size, EW_EVERY_PROFILE, RATE, in, 1, out, RATE, &n), EW_ERROR_PROFILE);
  EQUAL(ew_encode(m, size, tap, EW_MAX_RATE + 1, in, 1, out, RATE, &n), EW_ERROR_RATE);
  EQUAL(ew_encode(m, size, tap, EW_MIN_RATE, in, 1, out, RATE, &n), EW_ERROR_BAND);
  EQUAL(ew_encode(m, size, tap, RATE, NULL, 0, out, RATE, &n), EW_ERROR_EMPTY);
  EQUAL(ew_encode(m, size, tap, RATE, in, EW_MAX_PAYLOAD + 1, out, RATE, &n), EW_ERROR_TOO_LONG);
  EQUAL(ew_encode(m, size, tap, RATE, in, SIZE_MAX, out, RATE, &n), EW_ERROR_ARGUMENT);
  EQUAL(ew_encode(m, size, tap, RATE, in, 1, out, SIZE_MAX / 2, &n), EW_ERROR_ARGUMENT);
}

static void decode_checks_its_arguments(void) {
  size_t size, n;
  OK(ew_receiver_size(EW_EVERY_PROFILE, RATE, &size));
  void *m = guarded(size), *out = guarded(1);
  int16_t *in = silence(2).samples;
  EQUAL(ew_decode(m, size, RATE, in, 1, out, 1, &n), EW_ERROR_SILENCE);
  EQUAL(ew_decode(m, size - 1, RATE, in, 1, out, 1, &n), EW_ERROR_MEMORY);
  EQUAL(ew_decode(NULL, size, RATE, in, 1, out, 1, &n), EW_ERROR_NULL);
  EQUAL(ew_decode(m, size, RATE, NULL, 1, out, 1, &n), EW_ERROR_NULL);
  EQUAL(ew_decode(m, size, RATE, in, 1, NULL, 1, &n), EW_ERROR_NULL);
  EQUAL(ew_decode(m, size, RATE, in, 1, out, 1, NULL), EW_ERROR_NULL);
  EQUAL(ew_decode(misaligned(m), size, RATE, in, 1, out, 1, &n), EW_ERROR_ALIGNMENT);
  EQUAL(ew_decode(m, size, RATE, misaligned(in), 1, out, 1, &n), EW_ERROR_ALIGNMENT);
  EQUAL(ew_decode(m, size, RATE, in, 1, out, 1, misaligned(m)), EW_ERROR_ALIGNMENT);
  EQUAL(ew_decode(m, size, EW_MIN_RATE - 1, in, 1, out, 1, &n), EW_ERROR_RATE);
  EQUAL(ew_decode(m, size, RATE, in, SIZE_MAX, out, 1, &n), EW_ERROR_ARGUMENT);
  EQUAL(ew_decode(m, size, RATE, in, 1, out, SIZE_MAX, &n), EW_ERROR_ARGUMENT);
}

void test_one_shot(void) {
  RUN(messages_come_back);
  RUN(a_short_buffer_is_left_alone_and_told_the_size);
  RUN(decode_says_why_there_is_no_message);
  RUN(decode_finds_the_first_whole_message);
  RUN(encode_checks_its_arguments);
  RUN(decode_checks_its_arguments);
}
