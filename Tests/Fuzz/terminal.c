/* A terminal, facing a client that seals any card, or a wallet.
 * Must hold: one authorisation for an offer at most, of a valid card that was sealed for it. */
#include "support/scenes.h"

void set_up(void) {
  add_scenes(TERMINAL);
  add_scenes(TERMINAL | SECURE_ELEMENT | SILENT);
  add_scenes(TERMINAL | WALLET);
}

void fuzz(void) { play_scene(); }
