/* The streaming sender. */
#include <stdlib.h>

#include "../../Support/C/check.h"

static size_t remaining(ew_sender *sender) {
  size_t count;
  OK(ew_sender_remaining(sender, &count));
  return count;
}

static sound pull_all(ew_sender *sender) {
  sound made = silence(remaining(sender));
  OK(ew_sender_pull(sender, made.samples, made.count, &made.count));
  return made;
}

static void check_same(sound got, sound wanted) {
  EQUAL(got.count, wanted.count);
  EQUAL(memcmp(got.samples, wanted.samples, got.count * sizeof(int16_t)), 0);
}

/* One sender does all the sizes, so this also shows that a message leaves nothing behind. */
static void sounds_the_same_in_any_blocks(const ew_profile_info *info) {
  sound whole = encoded(info->profile, 44100, 5);
  ew_sender *sender = new_sender(EW_EVERY_PROFILE, 44100);
  for (size_t block = 1; block; block = next_block(block, whole.count)) {
    int16_t *samples = guarded(block * sizeof *samples);
    OK(ew_sender_start(sender, info->profile, payload_of(5), 5));
    for (size_t done = 0, count; done < whole.count; done += count) {
      size_t left = whole.count - done;
      EQUAL(remaining(sender), left);
      OK(ew_sender_pull(sender, samples, block, &count));
      EQUAL(count, left < block ? left : block);
      EQUAL(memcmp(samples, whole.samples + done, count * sizeof *samples), 0);
      CHECK(is_filled(samples + count, (block - count) * sizeof *samples, 0));
    }
  }
}

static void block_sizes_do_not_matter(void) { each_profile(sounds_the_same_in_any_blocks); }

static void an_idle_sender_gives_silence(void) {
  ew_sender *sender = new_sender(BOTH, RATE);
  int16_t *samples = guarded(100 * sizeof *samples);
  size_t count;
  EQUAL(remaining(sender), 0);
  OK(ew_sender_pull(sender, samples, 100, &count));
  EQUAL(count, 0);
  CHECK(is_filled(samples, 100 * sizeof *samples, 0));
}

static void a_message_is_not_disturbed_until_it_is_over(void) {
  sound whole = encoded(EW_PROFILE_TAP, RATE, 9);
  ew_sender *sender = new_sender(BOTH, RATE);
  uint8_t payload[9];
  size_t count;
  OK(ew_sender_start(sender, EW_PROFILE_TAP, memcpy(payload, payload_of(9), 9), 9));
  memset(payload, 0, 9);
  OK(ew_sender_set_volume(sender, 10));
  OK(ew_sender_pull(sender, NULL, 0, &count));
  EQUAL(ew_sender_start(sender, EW_PROFILE_TONES, "b", 1), EW_ERROR_BUSY);

  sound got = silence(whole.count);
  OK(ew_sender_pull(sender, got.samples, got.count - 1, &count));
  EQUAL(ew_sender_start(sender, EW_PROFILE_TONES, "b", 1), EW_ERROR_BUSY);
  OK(ew_sender_pull(sender, got.samples + count, 1, &count));
  check_same(got, whole);
  OK(ew_sender_start(sender, EW_PROFILE_TONES, "b", 1));
}

static void init_drops_the_message(void) {
  void *memory = guarded(EW_SENDER_MAX_SIZE);
  ew_sender *sender;
  OK(ew_sender_init(memory, EW_SENDER_MAX_SIZE, BOTH, RATE, &sender));
  OK(ew_sender_set_volume(sender, 10));
  OK(ew_sender_start(sender, EW_PROFILE_TONES, "a", 1));
  OK(ew_sender_init(memory, EW_SENDER_MAX_SIZE, BOTH, RATE, &sender));
  OK(ew_sender_start(sender, EW_PROFILE_TAP, payload_of(2), 2));
  check_same(pull_all(sender), encoded(EW_PROFILE_TAP, RATE, 2));
}

static void peaks_at_its_volume(const ew_profile_info *info) {
  static const int volumes[] = {1, EW_DEFAULT_VOLUME, 100};
  ew_sender *sender = new_sender(info->profile, RATE);
  for (size_t v = 0; v < COUNT(volumes); v++) {
    OK(ew_sender_set_volume(sender, (uint32_t)volumes[v]));
    OK(ew_sender_start(sender, info->profile, payload_of(16), 16));
    sound made = pull_all(sender);
    int peak = 0, limit = 32768 * volumes[v] / 100 + 1;
    for (size_t i = 0; i < made.count; i++)
      if (abs(made.samples[i]) > peak) peak = abs(made.samples[i]);
    CHECK(peak <= limit);
    CHECK(peak >= limit * 3 / 4);
  }
}

static void volume_sets_the_peak(void) { each_profile(peaks_at_its_volume); }

static void refused_calls_change_nothing(void) {
  ew_sender *sender = new_sender(EW_PROFILE_TAP, RATE);
  const uint8_t *payload = payload_of(EW_MAX_PAYLOAD + 1);
  int16_t *samples = guarded(16);
  size_t count;
  EQUAL(ew_sender_set_volume(sender, 0), EW_ERROR_ARGUMENT);
  EQUAL(ew_sender_set_volume(sender, 101), EW_ERROR_ARGUMENT);
  EQUAL(ew_sender_set_volume(sender, UINT32_MAX), EW_ERROR_ARGUMENT);
  EQUAL(ew_sender_start(sender, EW_PROFILE_TONES, payload, 1), EW_ERROR_PROFILE);
  EQUAL(ew_sender_start(sender, BOTH, payload, 1), EW_ERROR_PROFILE);
  EQUAL(ew_sender_start(sender, EW_EVERY_PROFILE, payload, 1), EW_ERROR_PROFILE);
  EQUAL(ew_sender_start(sender, NO_SUCH_PROFILE, payload, 1), EW_ERROR_PROFILE);
  EQUAL(ew_sender_start(sender, EW_PROFILE_TAP, NULL, 1), EW_ERROR_NULL);
  EQUAL(ew_sender_start(sender, EW_PROFILE_TAP, payload, 0), EW_ERROR_EMPTY);
  EQUAL(ew_sender_start(sender, EW_PROFILE_TAP, payload, EW_MAX_PAYLOAD + 1), EW_ERROR_TOO_LONG);

  OK(ew_sender_start(sender, EW_PROFILE_TAP, payload_of(3), 3));
  EQUAL(ew_sender_pull(sender, NULL, 1, &count), EW_ERROR_NULL);
  EQUAL(ew_sender_pull(sender, samples, 1, NULL), EW_ERROR_NULL);
  EQUAL(ew_sender_pull(sender, misaligned(samples), 1, &count), EW_ERROR_ALIGNMENT);
  EQUAL(ew_sender_pull(sender, samples, 1, misaligned(samples)), EW_ERROR_ALIGNMENT);
  EQUAL(ew_sender_pull(sender, samples, SIZE_MAX, &count), EW_ERROR_ARGUMENT);
  EQUAL(ew_sender_remaining(sender, NULL), EW_ERROR_NULL);
  EQUAL(ew_sender_remaining(sender, misaligned(samples)), EW_ERROR_ALIGNMENT);
  check_same(pull_all(sender), encoded(EW_PROFILE_TAP, RATE, 3));
}

static void is_in_every_profile_where_it_fits(const ew_profile_info *info) {
  size_t size;
  uint32_t too_low = info->min_rate - 1;
  OK(ew_sender_start(new_sender(EW_EVERY_PROFILE, info->min_rate), info->profile, "a", 1));
  /* Where no profile fits, there is no sender to ask. */
  int32_t result = ew_sender_size(EW_EVERY_PROFILE, too_low, &size);
  if (result == EW_OK)
    result = ew_sender_start(new_sender(EW_EVERY_PROFILE, too_low), info->profile, "a", 1);
  EQUAL(result, too_low < EW_MIN_RATE ? EW_ERROR_RATE : EW_ERROR_BAND);
}

static void every_profile_means_those_that_fit(void) {
  each_profile(is_in_every_profile_where_it_fits);
}

void test_sender(void) {
  RUN(block_sizes_do_not_matter);
  RUN(an_idle_sender_gives_silence);
  RUN(a_message_is_not_disturbed_until_it_is_over);
  RUN(init_drops_the_message);
  RUN(volume_sets_the_peak);
  RUN(refused_calls_change_nothing);
  RUN(every_profile_means_those_that_fit);
}
