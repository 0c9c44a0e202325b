/* A beacon, a listener and a verifier, which would be three devices. Here each block of 10 ms goes
 * straight from the first to the second.
 *
 *   gcc -IInclude bindings/c/beacon.c build/libewallet.a && ./a.out */
#include <stdio.h>
#include <time.h>

#include "ewallet.h"

#define RATE 48000
#define BLOCK (RATE / 100)

static const ew_beacon_address address = {{0x5E, 0xA7}, 12, 1};
static const ew_key key = {{1, 2, 3}}; /* yours is 32 random bytes */

int main(void) {
  static EW_MEMORY(beacon_memory, EW_BEACON_MAX_SIZE);
  static EW_MEMORY(listener_memory, EW_RECEIVER_MAX_SIZE);
  ew_beacon *beacon;
  ew_receiver *listener;
  if (ew_beacon_init(beacon_memory, sizeof beacon_memory, &address, &key, RATE, &beacon) ||
      ew_receiver_init(listener_memory, sizeof listener_memory, EW_PROFILE_SILENT_FAR, RATE,
                       &listener))
    return 1;

  for (uint64_t now = (uint64_t)time(NULL) * 1000, end = now + 5000; now < end; now += 10) {
    int16_t block[BLOCK];
    size_t count;
    if (ew_beacon_poll(beacon, now) || ew_beacon_pull(beacon, block, BLOCK, &count)) return 1;

    for (size_t done = 0; done < BLOCK; done += count) {
      ew_reception heard = {.size = sizeof heard};
      ew_beacon_sighting seen = {.size = sizeof seen};
      if (ew_receiver_push(listener, block + done, BLOCK - done, &count)) return 1;
      while (ew_receiver_poll(listener, &heard) > 0) {
        if (ew_beacon_read(&heard, EW_BEACON_DEFAULT_LEVEL, &seen) != EW_OK) continue;
        /* A real verifier looks the key up by the address. */
        int32_t verdict = ew_beacon_verify(&seen.address, &seen.code, &key, now);
        printf("room %d, beacon %d: %s\n", seen.address.major, seen.address.minor,
               verdict == EW_OK ? "genuine" : ew_strerror(verdict));
        return ew_beacon_wipe(beacon);
      }
    }
  }
  return 1;
}
