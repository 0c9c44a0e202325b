#include "../../Support/C/check.h"

#define NOW 1800000000000u /* the start of a step, and so of an even minor's frame */
#define FRAME 70528        /* samples */
#define LEVEL EW_BEACON_DEFAULT_LEVEL

static const ew_beacon_address address = {"a shop's own on", 0x0107, 0x0302};
static const ew_key key = {{1}}, other_key = {{2}}, zeros = {{0}};
static size_t size;

static ew_beacon *new_beacon(uint32_t rate) {
  ew_beacon *beacon;
  OK(ew_beacon_size(rate, &size));
  OK(ew_beacon_init(guarded(size), size, &address, &key, rate, &beacon));
  return beacon;
}

static void every_call_gives(ew_beacon *beacon, int32_t error) {
  int16_t sample;
  size_t count = 1;
  EQUAL(ew_beacon_set_volume(beacon, 50), error);
  EQUAL(ew_beacon_poll(beacon, NOW), error);
  EQUAL(ew_beacon_pull(beacon, &sample, 1, &count), error);
  EQUAL(count, 0);
  EQUAL(ew_beacon_wipe(beacon), error);
}

static void rate_gives(uint32_t rate, int32_t result) {
  void *memory = guarded(EW_BEACON_MAX_SIZE);
  ew_beacon *beacon = memory;
  EQUAL(ew_beacon_size(rate, &size), result);
  EQUAL(ew_beacon_init(memory, EW_BEACON_MAX_SIZE, &address, &key, rate, &beacon), result);
  EQUAL(size == 0, result != EW_OK);
  EQUAL(beacon == NULL, result != EW_OK);
}

static void beacon_rates(void) {
  rate_gives(EW_MIN_RATE - 1, EW_ERROR_RATE);
  rate_gives(43399, EW_ERROR_BAND);
  rate_gives(43400, EW_OK);
  rate_gives(44101, EW_OK);
  rate_gives(EW_MAX_RATE, EW_OK);
  rate_gives(EW_MAX_RATE + 1, EW_ERROR_RATE);
}

static void beacon_memory(void) {
  ew_beacon *beacon = new_beacon(44100), *other;
  void *memory = guarded(size + 1);
  EQUAL(ew_beacon_size(RATE, NULL), EW_ERROR_NULL);
  EQUAL(ew_beacon_init(memory, size - 1, &address, &key, 44100, &other), EW_ERROR_MEMORY);
  EQUAL(ew_beacon_init(misaligned(memory), size, &address, &key, 44100, &other),
        EW_ERROR_ALIGNMENT);
  EQUAL(ew_beacon_init(NULL, size, &address, &key, 44100, &other), EW_ERROR_NULL);
  EQUAL(ew_beacon_init(memory, size, NULL, &key, 44100, &other), EW_ERROR_NULL);
  EQUAL(ew_beacon_init(memory, size, &address, NULL, 44100, &other), EW_ERROR_NULL);
  EQUAL(ew_beacon_init(memory, size, &address, &zeros, 44100, &other), EW_ERROR_KEY);
  EQUAL(ew_beacon_init(memory, size, &address, &key, 44100, NULL), EW_ERROR_NULL);

  every_call_gives(NULL, EW_ERROR_NULL);
  every_call_gives(misaligned(beacon), EW_ERROR_ALIGNMENT);
  every_call_gives(memcpy(memory, beacon, size), EW_ERROR_OBJECT);
  every_call_gives((ew_beacon *)new_sender(EW_PROFILE_SILENT_FAR, RATE), EW_ERROR_OBJECT);
  OK(ew_beacon_poll(beacon, NOW));
  OK(ew_beacon_wipe(beacon));
  CHECK(is_filled(beacon, size, 0));
  every_call_gives(beacon, EW_ERROR_OBJECT);
}

static void beacon_sound(void) {
  enum { LEAD = RATE / 100, ALL = LEAD + FRAME + 100 };
  ew_beacon *beacon = new_beacon(RATE);
  int16_t *samples = guarded(ALL * sizeof *samples);
  size_t count;
  EQUAL(ew_beacon_set_volume(beacon, 0), EW_ERROR_ARGUMENT);
  EQUAL(ew_beacon_set_volume(beacon, 101), EW_ERROR_ARGUMENT);
  EQUAL(ew_beacon_pull(beacon, NULL, 1, &count), EW_ERROR_NULL);
  EQUAL(ew_beacon_pull(beacon, samples, 1, NULL), EW_ERROR_NULL);
  EQUAL(ew_beacon_pull(beacon, misaligned(samples), 1, &count), EW_ERROR_ALIGNMENT);
  EQUAL(ew_beacon_pull(beacon, samples, SIZE_MAX, &count), EW_ERROR_ARGUMENT);
  OK(ew_beacon_set_volume(beacon, 10));
  OK(ew_beacon_poll(beacon, NOW - 10));
  OK(ew_beacon_pull(beacon, NULL, 0, &count));
  OK(ew_beacon_pull(beacon, samples, ALL, &count));
  EQUAL(count, FRAME);
  CHECK(is_filled(samples, LEAD * sizeof *samples, 0));
  CHECK(is_filled(samples + LEAD + FRAME, 100 * sizeof *samples, 0));
  int peak = 0;
  for (size_t i = 0; i < ALL; i++) peak = samples[i] > peak ? samples[i] : peak;
  CHECK(peak > 2500 && peak <= 3277);
}

static void beacon_codes(void) {
  ew_beacon_code code, none;
  OK(ew_beacon_code_at(&address, &key, NOW, &code));
  OK(ew_beacon_verify(&address, &code, &key, NOW - EW_BEACON_STEP_MS));
  OK(ew_beacon_verify(&address, &code, &key, NOW + 2 * EW_BEACON_STEP_MS - 1));
  EQUAL(ew_beacon_verify(&address, &code, &key, NOW - EW_BEACON_STEP_MS - 1), EW_ERROR_BEACON_CODE);
  EQUAL(ew_beacon_verify(&address, &code, &key, NOW + 2 * EW_BEACON_STEP_MS), EW_ERROR_BEACON_CODE);
  EQUAL(ew_beacon_verify(&address, &code, &other_key, NOW), EW_ERROR_BEACON_CODE);
  for (size_t i = 0; i < sizeof address + sizeof code; i++) {
    struct { ew_beacon_address address; ew_beacon_code code; } altered = {address, code};
    ((uint8_t *)&altered)[i] ^= (uint8_t)(1 << i % 8);
    EQUAL(ew_beacon_verify(&altered.address, &altered.code, &key, NOW), EW_ERROR_BEACON_CODE);
  }
  EQUAL(ew_beacon_verify(&address, &code, &zeros, NOW), EW_ERROR_KEY);
  EQUAL(ew_beacon_verify(NULL, &code, &key, NOW), EW_ERROR_NULL);
  EQUAL(ew_beacon_verify(&address, NULL, &key, NOW), EW_ERROR_NULL);
  EQUAL(ew_beacon_verify(&address, &code, NULL, NOW), EW_ERROR_NULL);
  EQUAL(ew_beacon_verify(misaligned(guarded(24)), &code, &key, NOW), EW_ERROR_ALIGNMENT);
  EQUAL(ew_beacon_code_at(NULL, &key, NOW, &none), EW_ERROR_NULL);
  EQUAL(ew_beacon_code_at(&address, NULL, NOW, &none), EW_ERROR_NULL);
  EQUAL(ew_beacon_code_at(&address, &key, NOW, NULL), EW_ERROR_NULL);
  EQUAL(ew_beacon_code_at(&address, &zeros, NOW, &code), EW_ERROR_KEY);
  CHECK(is_filled(&code, sizeof code, 0));
}

#define PAYLOAD "\x0B\x01" "a shop's own on\0" "\x07\x01\x02\x03" "the code"
static ew_beacon_sighting sighting = {.size = sizeof sighting};

static int32_t read_frame(const char *payload, uint32_t length, int32_t level, int32_t at_1m) {
  ew_reception heard = {.size = sizeof heard, .length = length, .level_db = level};
  if (payload) heard.payload = memcpy(guarded(length), payload, length);
  int32_t result = ew_beacon_read(&heard, at_1m, &sighting);
  if (result != EW_OK) CHECK(is_filled(&sighting.proximity, sizeof sighting - 4, 0));
  return result;
}

static uint32_t proximity(int32_t level, int32_t at_1m) {
  OK(read_frame(PAYLOAD, 30, level, at_1m));
  EQUAL(sighting.level_db, level);
  return sighting.proximity;
}

static void beacon_sightings(void) {
  OK(read_frame(PAYLOAD, 30, 0, LEVEL));
  CHECK(!memcmp(&sighting.address, &address, sizeof address));
  CHECK(!memcmp(&sighting.code, "the code", sizeof sighting.code));
  EQUAL(read_frame(PAYLOAD, 31, 0, LEVEL), EW_ERROR_NOT_A_BEACON);
  for (uint32_t length = 0; length < 30; length++)
    EQUAL(read_frame(PAYLOAD, length, 0, LEVEL), EW_ERROR_NOT_A_BEACON);
  EQUAL(read_frame(NULL, 30, 0, LEVEL), EW_ERROR_NOT_A_BEACON);
  EQUAL(read_frame("\x0F\x01" "of the length of a beacon's.", 30, 0, LEVEL), EW_ERROR_NOT_A_BEACON);
  EQUAL(read_frame("\x0B\x02", 2, 0, LEVEL), EW_ERROR_VERSION);
  EQUAL(read_frame(PAYLOAD, 30, 0, 1), EW_ERROR_ARGUMENT);
  EQUAL(read_frame(PAYLOAD, 30, 0, -121), EW_ERROR_ARGUMENT);

  EQUAL(proximity(INT32_MAX, 0), EW_PROXIMITY_IMMEDIATE);
  EQUAL(proximity(-44, -50), EW_PROXIMITY_IMMEDIATE);
  EQUAL(proximity(-45, -50), EW_PROXIMITY_NEAR);
  EQUAL(proximity(-53, -50), EW_PROXIMITY_NEAR);
  EQUAL(proximity(-54, -50), EW_PROXIMITY_FAR);
  EQUAL(proximity(INT32_MIN, -120), EW_PROXIMITY_FAR);

  ew_reception heard = {.size = offsetof(ew_reception, rate_error_ppm) - 1};
  EQUAL(ew_beacon_read(&heard, LEVEL, &sighting), EW_ERROR_STRUCT_SIZE);
  heard.size = sizeof heard;
  EQUAL(ew_beacon_read(&heard, LEVEL, &(ew_beacon_sighting){0}), EW_ERROR_STRUCT_SIZE);
  EQUAL(ew_beacon_read(NULL, LEVEL, &sighting), EW_ERROR_NULL);
  EQUAL(ew_beacon_read(&heard, LEVEL, NULL), EW_ERROR_NULL);
}

void test_beacons(void) {
  RUN(beacon_rates);
  RUN(beacon_memory);
  RUN(beacon_sound);
  RUN(beacon_codes);
  RUN(beacon_sightings);
}
