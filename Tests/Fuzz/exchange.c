/* A service and a client, over many rounds.
 * Must hold: requests and answers arrive unchanged, in order and once. */
#include "support/scenes.h"

void set_up(void) {
  add_scenes(0);
  add_scenes(SECURE_ELEMENT | SILENT);
}

void fuzz(void) { play_scene(); }
