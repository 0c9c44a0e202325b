/* The dialer, and the receivers of telephone keys and digit tones. */
#include "../../Support/C/check.h"

#define DIGITS_RATE 22050

static ew_dialer *new_dialer(uint32_t rate) {
  size_t size;
  ew_dialer *dialer;
  OK(ew_dialer_size(rate, &size));
  OK(ew_dialer_init(guarded(size), size, rate, &dialer));
  return dialer;
}

static ew_dtmf_receiver *new_dtmf_receiver(uint32_t rate) {
  size_t size;
  ew_dtmf_receiver *receiver;
  OK(ew_dtmf_receiver_size(rate, &size));
  OK(ew_dtmf_receiver_init(guarded(size), size, rate, &receiver));
  return receiver;
}

static ew_digits_receiver *new_digits_receiver(uint32_t flags, uint32_t rate) {
  size_t size;
  ew_digits_receiver *receiver;
  OK(ew_digits_receiver_size(flags, rate, &size));
  OK(ew_digits_receiver_init(guarded(size), size, flags, rate, &receiver));
  return receiver;
}

static size_t least(size_t a, size_t b) { return a < b ? a : b; }

static sound pulled(ew_dialer *dialer, size_t block) {
  sound all;
  size_t count;
  OK(ew_dialer_remaining(dialer, &all.count));
  all.samples = guarded(2 * all.count);
  for (size_t done = 0; done < all.count; done += count)
    OK(ew_dialer_pull(dialer, all.samples + done, least(block, all.count - done), &count));
  return all;
}

static sound dialled(const char *keys, uint32_t rate, size_t block) {
  ew_dialer *dialer = new_dialer(rate);
  OK(ew_dialer_start_dtmf(dialer, keys, strlen(keys), 45, 41));
  return pulled(dialer, block);
}

/* Returns how many events there were, which go to `keys`: room for eight. */
static size_t hear_keys(ew_dtmf_receiver *receiver, sound in, size_t block, ew_dtmf_key *keys) {
  size_t count = 0, used = 1;
  for (size_t done = 0; used > 0; done += used) {
    ew_dtmf_key key = {.size = sizeof key};
    OK(ew_dtmf_receiver_push(receiver, in.samples + done, least(block, in.count - done), &used));
    if (used == 0) OK(ew_dtmf_receiver_finish(receiver));
    for (int32_t kind; (kind = ew_dtmf_receiver_poll(receiver, &key)) != EW_EVENT_NONE;) {
      EQUAL(kind, count % 2 ? EW_DTMF_RELEASED : EW_DTMF_PRESSED);
      CHECK(count < 8 && key.start < key.end);
      keys[count++] = key;
    }
  }
  return count;
}

/* Returns the kind of the first event. */
static int32_t hear_digits(ew_digits_receiver *receiver, sound in, size_t block,
                           ew_digits_message *message) {
  int32_t kind = EW_EVENT_NONE;
  size_t used = 1;
  message->size = sizeof *message;
  for (size_t done = 0; used > 0 && kind == EW_EVENT_NONE; done += used) {
    OK(ew_digits_receiver_push(receiver, in.samples + done, least(block, in.count - done), &used));
    if (used == 0) OK(ew_digits_receiver_finish(receiver));
    kind = ew_digits_receiver_poll(receiver, message);
  }
  return kind;
}

static void keys_are_the_same_in_blocks_of_any_size(void) {
  ew_dtmf_key whole[8], parts[8];
  sound all = dialled("1##", 11025, SIZE_MAX);
  EQUAL(all.count, 3 * 86 * 11025 / 1000);
  EQUAL(hear_keys(new_dtmf_receiver(11025), all, SIZE_MAX, whole), 6);
  CHECK(whole[0].key == '1' && whole[2].key == '#' && whole[5].key == '#');
  for (size_t block = 1; block < all.count; block = 3 * block + 1) {
    EQUAL(memcmp(dialled("1##", 11025, block).samples, all.samples, 2 * all.count), 0);
    EQUAL(hear_keys(new_dtmf_receiver(11025), all, block, parts), 6);
    EQUAL(memcmp(parts, whole, 6 * sizeof *whole), 0);
  }
}

static void finishing_releases_a_key_and_positions_go_on(void) {
  ew_dtmf_key first[8], second[8];
  ew_dtmf_receiver *receiver = new_dtmf_receiver(8000);
  sound held = {dialled("D", 8000, SIZE_MAX).samples, 340};
  EQUAL(hear_keys(receiver, held, 100, first), 2);
  EQUAL(hear_keys(receiver, held, 100, second), 2);
  CHECK(first[1].end <= held.count);
  EQUAL(second[1].start, first[1].start + held.count);
}

static void digits_are_the_same_in_blocks_of_any_size(void) {
  ew_digits_message whole, parts;
  ew_dialer *dialer = new_dialer(DIGITS_RATE);
  OK(ew_dialer_start_digits(dialer, "7,7", 3, EW_DIGITS_NO_CRC));
  sound all = pulled(dialer, 1000);
  EQUAL(hear_digits(new_digits_receiver(EW_DIGITS_NO_CRC, DIGITS_RATE), all, SIZE_MAX, &whole),
        EW_EVENT_MESSAGE);
  EQUAL(hear_digits(new_digits_receiver(EW_DIGITS_NO_CRC, DIGITS_RATE), all, 1, &parts),
        EW_EVENT_MESSAGE);
  CHECK(parts.trouble == EW_OK && parts.length == 3 && memcmp(parts.text, "7,7", 3) == 0);
  CHECK(parts.start == whole.start && parts.end == whole.end);
  EQUAL(hear_digits(new_digits_receiver(0, DIGITS_RATE), all, 333, &parts), EW_EVENT_DAMAGED);
  CHECK(parts.trouble == EW_ERROR_CHECKSUM && parts.text == NULL && parts.length == 0);
}

static void the_loudest_noise_is_neither_keys_nor_digits(void) {
  static const uint32_t rates[] = {EW_DIGITS_MIN_RATE, EW_MAX_RATE};
  for (size_t i = 0; i < COUNT(rates); i++) {
    ew_dtmf_key keys[8];
    ew_digits_message message;
    sound in = noise(20000, 32767);
    for (size_t n = 0; n < 5000; n++) in.samples[n] = n & 16 ? INT16_MAX : INT16_MIN;
    EQUAL(hear_keys(new_dtmf_receiver(rates[i]), in, 999, keys), 0);
    EQUAL(hear_digits(new_digits_receiver(0, rates[i]), in, 999, &message), EW_EVENT_NONE);
  }
}

static void the_dialer_checks_its_arguments(void) {
  ew_dialer *dialer = new_dialer(EW_MAX_RATE);
  const char *many = guarded_fill(EW_MAX_DIALED + 1, '1');
  size_t count;
  EQUAL(ew_dialer_start_dtmf(dialer, "1", 1, 39, 40), EW_ERROR_ARGUMENT);
  EQUAL(ew_dialer_start_dtmf(dialer, "1", 1, 40, 10001), EW_ERROR_ARGUMENT);
  EQUAL(ew_dialer_start_dtmf(dialer, "1;", 2, 40, 40), EW_ERROR_NOT_A_KEY);
  EQUAL(ew_dialer_start_dtmf(dialer, " -", 2, 40, 40), EW_ERROR_EMPTY);
  EQUAL(ew_dialer_start_dtmf(dialer, NULL, 1, 40, 40), EW_ERROR_NULL);
  EQUAL(ew_dialer_start_dtmf(dialer, many, EW_MAX_DIALED + 1, 40, 40), EW_ERROR_TOO_LONG);
  EQUAL(ew_dialer_start_digits(dialer, "1#", 2, 0), EW_ERROR_NOT_A_DIGIT);
  EQUAL(ew_dialer_start_digits(dialer, NULL, 0, 0), EW_ERROR_EMPTY);
  EQUAL(ew_dialer_start_digits(dialer, "1", 1, 2), EW_ERROR_ARGUMENT);
  EQUAL(ew_dialer_start_digits(dialer, many, EW_MAX_DIALED + 1, 0), EW_ERROR_TOO_LONG);
  EQUAL(ew_dialer_start_digits(new_dialer(EW_DIGITS_MIN_RATE - 1), "1", 1, 0), EW_ERROR_BAND);
  EQUAL(ew_dialer_set_volume(dialer, 101), EW_ERROR_ARGUMENT);

  int16_t *samples = guarded_fill(20, 0xEE);
  OK(ew_dialer_pull(dialer, samples, 10, &count));
  CHECK(count == 0 && is_filled(samples, 20, 0));
  OK(ew_dialer_start_dtmf(dialer, many, EW_MAX_DIALED, 10000, 10000));
  OK(ew_dialer_remaining(dialer, &count));
  EQUAL(count, EW_MAX_DIALED * 20 * EW_MAX_RATE);
  EQUAL(ew_dialer_start_dtmf(dialer, "1", 1, 40, 40), EW_ERROR_BUSY);
  EQUAL(ew_dialer_start_digits(dialer, "1", 1, 0), EW_ERROR_BUSY);
}

static void the_dialers_volume_is_its_peak(void) {
  static const int percents[] = {1, 100};
  for (size_t i = 0; i < COUNT(percents); i++) {
    ew_dialer *dialer = new_dialer(RATE);
    int peak = 0, wanted = 32767 * percents[i] / 100;
    OK(ew_dialer_set_volume(dialer, (uint32_t)percents[i]));
    OK(ew_dialer_start_dtmf(dialer, "5", 1, EW_DTMF_DEFAULT_MS, 40));
    sound all = pulled(dialer, SIZE_MAX);
    for (size_t n = 0; n < all.count; n++)
      if (all.samples[n] > peak) peak = all.samples[n];
    CHECK(peak <= wanted && peak >= wanted * 98 / 100);
  }
}

static void tone_objects_check_memory_rate_and_kind(void) {
  size_t size;
  ew_dialer *dialer;
  ew_dtmf_receiver *dtmf;
  ew_digits_receiver *digits;
  ew_dtmf_key key = {0};
  OK(ew_dialer_size(RATE, &size));
  EQUAL(ew_dialer_init(guarded(size), size - 1, RATE, &dialer), EW_ERROR_MEMORY);
  OK(ew_dtmf_receiver_size(RATE, &size));
  EQUAL(ew_dtmf_receiver_init(guarded(size), size - 1, RATE, &dtmf), EW_ERROR_MEMORY);
  EQUAL(ew_digits_receiver_init(guarded(size), size, 0, RATE, &digits), EW_ERROR_MEMORY);
  EQUAL(ew_dialer_size(EW_MAX_RATE + 1, &size), EW_ERROR_RATE);
  EQUAL(ew_dtmf_receiver_size(EW_MIN_RATE - 1, &size), EW_ERROR_RATE);
  EQUAL(ew_digits_receiver_size(0, EW_DIGITS_MIN_RATE - 1, &size), EW_ERROR_BAND);
  EQUAL(ew_digits_receiver_size(2, RATE, &size), EW_ERROR_ARGUMENT);
  dtmf = new_dtmf_receiver(RATE);
  EQUAL(ew_dtmf_receiver_poll(dtmf, &key), EW_ERROR_STRUCT_SIZE);
  EQUAL(ew_dtmf_receiver_push(dtmf, NULL, 1, &size), EW_ERROR_NULL);
  EQUAL(ew_digits_receiver_finish((ew_digits_receiver *)dtmf), EW_ERROR_OBJECT);
  EQUAL(ew_dialer_remaining((ew_dialer *)dtmf, &size), EW_ERROR_OBJECT);
}

static void tone_objects_fit_their_max_sizes(void) {
  size_t size;
  for (uint32_t rate = EW_MIN_RATE; rate <= EW_MAX_RATE; rate += 4000) {
    CHECK(ew_dialer_size(rate, &size) == EW_OK && size <= EW_DIALER_MAX_SIZE);
    CHECK(ew_dtmf_receiver_size(rate, &size) == EW_OK && size <= EW_DTMF_RECEIVER_MAX_SIZE);
    if (rate < EW_DIGITS_MIN_RATE) continue;
    CHECK(ew_digits_receiver_size(0, rate, &size) == EW_OK && size <= EW_DIGITS_RECEIVER_MAX_SIZE);
  }
}

void test_keys(void) {
  RUN(keys_are_the_same_in_blocks_of_any_size);
  RUN(finishing_releases_a_key_and_positions_go_on);
  RUN(digits_are_the_same_in_blocks_of_any_size);
  RUN(the_loudest_noise_is_neither_keys_nor_digits);
  RUN(the_dialer_checks_its_arguments);
  RUN(the_dialers_volume_is_its_peak);
  RUN(tone_objects_check_memory_rate_and_kind);
  RUN(tone_objects_fit_their_max_sizes);
}
