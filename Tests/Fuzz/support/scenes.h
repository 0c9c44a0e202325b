/* Two real sides of an exchange. The input is their owners, their clock and the air between them,
 * which loses, repeats and alters messages. */
#ifndef SCENES_H
#define SCENES_H

#include "fuzz.h"

/* Without these, the sides are a service and a client. Facing a wallet or a terminal, those take
 * part in payment, and so put a valid seal on any sale, card or outcome. */
enum { TERMINAL = 1, WALLET = 2, SECURE_ELEMENT = 4, SILENT = 8 };

/* Runs one honest exchange, and keeps each of its stages for inputs to start from. */
void add_scenes(unsigned traits);
void play_scene(void);

#endif
