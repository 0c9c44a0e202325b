/* A service and a client, over many rounds. */
#include "support/scenes.h"

void set_up(void) {
  add_scenes(0);
  add_scenes(SECURE_ELEMENT | SILENT);
}

void fuzz(void) { play_scene(); }
