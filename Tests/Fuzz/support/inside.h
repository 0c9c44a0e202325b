/* Ways in behind the demodulator, from EWFuzzABI. `memory` has WORK_BYTES of zeros. */
#ifndef INSIDE_H
#define INSIDE_H

#include "ewallet.h"

#define WORK_BYTES 32768

typedef uint8_t frame_payload[EW_MAX_SHORT_PAYLOAD];

/* Reads a header in the family of the profile with this index, codes as much of `payload` as the
 * header says, and decodes that. `odds`, over and over, say how surely each bit is heard as it was
 * sent, or if negative as its opposite. Returns the length, 0 for a bad header, -1 for damage. */
int32_t ew_fuzz_frame(void *memory, uint8_t profile, const uint8_t header[4],
                      const frame_payload payload, const int8_t *odds, size_t odds_count,
                      frame_payload decoded);

/* Cuts a long message into the payloads of its frames, and returns how many there are. */
size_t ew_fuzz_split(void *memory, const uint8_t *message, size_t length, size_t redundancy,
                     frame_payload *parts, size_t *part_length);
/* As if a frame with this part had passed its check. The part is borrowed until the next poll. */
void ew_fuzz_hear_part(ew_receiver *, const uint8_t *part, size_t length, int64_t start,
                       int64_t end);

/* As if a short message had been heard. Rungs are numbered as in a wallet's record. */
void ew_fuzz_hear(ew_link *, const uint8_t *message, size_t length, uint8_t rung);
/* Ends the short message that is playing and returns its length, or 0 if there is none. */
size_t ew_fuzz_take_played(ew_link *, frame_payload message, uint8_t *rung);

#endif
