/* A wallet, facing a certified service that offers any sale and seals any outcome.
 * Must hold: an outcome is the one that was given. "Not charged" is true, and stays so. Texts
 * are safe to show. */
#include "support/scenes.h"

void set_up(void) {
  add_scenes(WALLET);
  add_scenes(WALLET | SILENT);
}

void fuzz(void) { play_scene(); }
