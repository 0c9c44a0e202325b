/* What the air does to the messages of a scene. They pass without sound. */
#include "../../Core/EWCrypto/primitives.h"
#include "world.h"

#define RUNGS 6

void lose(void) { world.passed_count = world.played_count; }

/* A second of faithful air. */
void pass(void) {
  for (int i = 0; i < 4; i++) {
    while (world.passed_count < world.played_count) {
      size_t slot = world.passed_count++ % COUNT(world.played);
      const message *heard = &world.played[slot].message;
      ew_fuzz_hear(world.played[slot].to, heard->bytes, heard->length, world.played[slot].rung);
    }
    world.now += 250;
    settle();
  }
}

void delay(void) {
  static const uint32_t times[] = {1, 200, 1500, 3000, 6000, 30000, 45000, 90000, UINT32_MAX};
  uint32_t time = NEXT_OF(times);
  for (size_t count = 1 + next_below(20); count > 0; count--) {
    world.now += time;
    settle();
  }
  lose();
}

/* Any recent message, altered or not, on any rung, to its hearer or back to its speaker. */
void replay(void) {
  size_t slot = (world.played_count - 1 - next_byte()) % COUNT(world.played);
  bool is_for_till = (world.played[slot].to == world.till.link) == (next_below(2) == 0);
  uint8_t rung = (uint8_t)((world.played[slot].rung + next_byte()) % RUNGS);
  message heard = edited(world.played[slot].message, sizeof heard.bytes);
  if (heard.length == 0) return;
  ew_fuzz_hear(is_for_till ? world.till.link : world.payer.link, heard.bytes, heard.length, rung);
}

/* "Pending", an answer or "not used" with any content, under the key in the wallet's record. */
void forge(void) {
  if (world.record_length == 0) return;
  size_t which = next_below(3), offer_length = world.record[34];
  message content = edited(usual_outcome, MAX_BYTES);
  uint8_t sealed[sizeof content.bytes], nonce[12] = {[11] = (uint8_t)which};
  memcpy(sealed, world.record + 38 + offer_length, 5); /* the reply's envelope */
  sealed[0] = (uint8_t)(0x15 + which);
  memcpy(sealed + 5, content.bytes, content.length);
  ew_test_seal(sealed + 5, content.length, sealed + 5 + content.length, world.record + 2, nonce,
               nonce, 0);
  world.is_misled = true;
  ew_fuzz_hear(world.payer.link, sealed, 5 + content.length + 16, world.record[1]);
}
