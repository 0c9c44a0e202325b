/* Beacons in libewallet.a, with a secret key. */
#include "ewallet.h"
#include "secrecy.h"

#define NOW 1800000000000u

static const ew_beacon_address address = {{1}, 2, 3};
static ew_key key;

/* Each case ends with the call whose stack is to be looked at, since the next would wipe it. */
static EW_MEMORY(memory, EW_BEACON_MAX_SIZE);
static ew_beacon *beacon;
static ew_beacon_code code;

static int init(void) {
  make_secret(&key, sizeof key);
  return ew_beacon_init(memory, sizeof memory, &address, &key, 48000, &beacon);
}

static int poll(void) { return init() || ew_beacon_poll(beacon, NOW); }

/* These three do not wipe their stack, so they must not copy the key along with the beacon. */
static int set_volume(void) { return init() || ew_beacon_set_volume(beacon, 50); }

static int wipe(void) { return init() || ew_beacon_wipe(beacon); }

/* Only the silence before the first frame: a frame depends on the code, which is no secret. */
static int pull(void) {
  static int16_t samples[480];
  static size_t count;
  return poll() || ew_beacon_pull(beacon, samples, 480, &count);
}

static int code_at(void) {
  make_secret(&key, sizeof key);
  return ew_beacon_code_at(&address, &key, NOW, &code);
}

static int verify(void) {
  return code_at() || ew_beacon_verify(&address, &code, &key, NOW + EW_BEACON_STEP_MS);
}

/* Each call that takes the key gives a verdict on it. A code that is played or asked for is
 * published. Verifying gives three verdicts, and publishes none of the right codes. */
const secrecy_case beacon_cases[] = {
    {"beacon-init", init, 1},
    {"beacon-poll", poll, 1 + sizeof code},
    {"beacon-volume", set_volume, 1},
    {"beacon-wipe", wipe, 1},
    {"beacon-pull", pull, 1 + sizeof code},
    {"beacon-code", code_at, 1 + sizeof code},
    {"beacon-verify", verify, 1 + sizeof code + 1 + 3},
    {NULL, NULL, 0},
};
