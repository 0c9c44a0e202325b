/* Sound that is being put together. What does not fit is dropped. */
#ifndef TAPE_H
#define TAPE_H

#include "fuzz.h"

#define TAPE_SAMPLES 64000

void clear_tape(void);
/* Returns whether all of it fitted. */
bool append(const int16_t *samples, size_t count);
/* Adds silence, noise or the input's own samples to the tape, or spoils a stretch of it. */
void disturb_tape(void);
sound tape(void);

#endif
