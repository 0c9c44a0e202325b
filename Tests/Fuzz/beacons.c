/* A beacon's frames and codes, and a beacon whose clock and polls do anything.
 * Must hold: only an unaltered code passes, and only within a step. Frames are whole, and keep
 * coming. */
#include "support/fuzz.h"

#define STEP EW_BEACON_STEP_MS
#define PAYLOAD_BYTES 30

static const ew_beacon_address usual_address = {{1, 2, 3}, 7, 2};

void set_up(void) {}

/* Near the start of a step, of time or of its end, or anywhere. */
static uint64_t next_time(void) {
  static const uint64_t marks[] = {1800000000000u, 0, UINT64_MAX, (uint64_t)STEP << 32};
  uint64_t mark = NEXT_OF(marks), distance = next_number(next_below(9));
  return next_below(2) ? mark - distance : mark + distance;
}

static void write_payload(uint8_t *to, const ew_beacon_address *of, const ew_beacon_code *code) {
  const uint8_t numbers[] = {(uint8_t)of->major, (uint8_t)(of->major >> 8), (uint8_t)of->minor,
                             (uint8_t)(of->minor >> 8)};
  memcpy(to, "\x0B\x01", 2);
  memcpy(to + 2, of->uuid, sizeof of->uuid);
  memcpy(to + 18, numbers, sizeof numbers);
  memcpy(to + 22, code, sizeof *code);
}

static void sighting(void) {
  uint8_t usual[PAYLOAD_BYTES], altered[40], again[PAYLOAD_BYTES];
  ew_beacon_code code;
  uint64_t sent = next_time(), now = sent + (uint64_t)((int8_t)next_byte() * 1000);
  if (next_below(4) == 3) now = next_time();
  OK(ew_beacon_code_at(&usual_address, &till_secret, sent, &code));
  write_payload(usual, &usual_address, &code);
  size_t length = edit(memcpy(altered, usual, sizeof usual), sizeof usual, sizeof altered);
  ew_reception heard = {.size = sizeof heard, .length = (uint32_t)length};
  heard.payload = copy_of(altered, length);
  heard.level_db = (int32_t)(0 - next_number(next_below(5)));
  int32_t at_1m = (int32_t)(0 - next_number(next_below(5)));

  ew_beacon_sighting seen = {.size = sizeof seen};
  int32_t result = ew_beacon_read(&heard, at_1m, &seen);
  bool is_frame = length == PAYLOAD_BYTES && !memcmp(altered, usual, 2);
  EQUAL(result == EW_OK, is_frame && at_1m >= -120 && at_1m <= 0);
  if (result != EW_OK) return;
  write_payload(again, &seen.address, &seen.code);
  CHECK(is_same(again, sizeof again, altered, length));
  EQUAL(seen.proximity, 3 - (heard.level_db >= at_1m - 3) - (heard.level_db >= at_1m + 6));
  bool is_timely = sent / STEP + 1 >= now / STEP && sent / STEP <= now / STEP + 1;
  bool is_genuine = is_timely && is_same(usual, sizeof usual, altered, length);
  EQUAL(ew_beacon_verify(&seen.address, &seen.code, &till_secret, now),
        is_genuine ? EW_OK : EW_ERROR_BEACON_CODE);
}

/* Whatever the clock does, frames are whole. While it keeps pace, one begins in every turn. */
static void playing(void) {
  static const uint32_t rates[] = {48000, 44100, 96000};
  static int16_t samples[96000];
  uint32_t rate = NEXT_OF(rates);
  ew_beacon_address address = usual_address;
  address.minor = (uint16_t)next_number(2);
  size_t size, frame, count, sounded = 0, quiet_ms = 0;
  ew_beacon *beacon;
  OK(ew_beacon_size(rate, &size));
  OK(ew_beacon_init(guarded(size), size, &address, &till_secret, rate, &beacon));
  EQUAL(ew_encode(guarded(EW_SENDER_MAX_SIZE), EW_SENDER_MAX_SIZE, EW_PROFILE_SILENT_FAR, rate,
                  payload_of(PAYLOAD_BYTES), PAYLOAD_BYTES, NULL, 0, &frame),
        EW_ERROR_CAPACITY);

  uint64_t now = next_time();
  for (int polls = 0; polls < 12 && has_input(); polls++) {
    if (next_below(4) == 3) now = next_below(2) ? next_time() : now - next_number(2), quiet_ms = 0;
    size_t ms = 10 * next_below(101), capacity = ms * rate / 1000;
    OK(ew_beacon_poll(beacon, now));
    OK(ew_beacon_pull(beacon, samples, capacity, &count));
    CHECK(count <= capacity && (count > 0 || is_filled(samples, 2 * capacity, 0)));
    sounded += count;
    if (count == 0 && capacity > 0) EQUAL(sounded % frame, 0);
    quiet_ms = count > 0 || now + ms < now ? 0 : quiet_ms + ms;
    CHECK(quiet_ms < 3340);
    now += ms;
  }
}

void fuzz(void) {
  /* Sound is slow to make, so it gets few of the inputs. */
  (next_byte() == 255 ? playing : sighting)();
}
