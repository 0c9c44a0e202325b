/* A wallet, facing a certified service that offers any sale and seals any outcome. */
#include "support/scenes.h"

void set_up(void) {
  add_scenes(WALLET);
  add_scenes(WALLET | SILENT);
}

void fuzz(void) { play_scene(); }
