/* A frame after the demodulator: any header, and any odds for the bits of its payload.
 * Must hold: a payload is right or damaged. Clear bits decode. */
#include "support/fuzz.h"
#include "support/inside.h"

void set_up(void) {}

void fuzz(void) {
  uint8_t profile = (uint8_t)next_below(10), header[4] = {0};
  header[0] = next_byte() ^ 1; /* version 1 */
  header[1] = next_byte();
  uint8_t *payload = (uint8_t *)payload_of(sizeof(frame_payload)), *decoded = guarded(header[1]);
  next_bytes(payload, next_byte());
  int8_t odds[512] = {48};
  size_t count = next_bytes(odds, sizeof odds);
  bool is_clear = true;
  for (size_t i = 0; i < count; i++) is_clear &= odds[i] >= 8;

  int32_t length = ew_fuzz_frame(guarded_fill(WORK_BYTES, 0), profile, header, payload, odds,
                                 count ? count : 1, decoded);
  if ((header[0] & 0x17) != 1 || header[1] == 0) EQUAL(length, 0);
  if (header[0] == 1 && header[1] > 0) CHECK(length != 0);
  if (is_clear) CHECK(length >= 0);
  if (length > 0) CHECK(is_same(decoded, (size_t)length, payload, header[1]));
}
