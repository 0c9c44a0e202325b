/* Notes in libewallet.a, with secret keys and a secret text. */
#include <valgrind/memcheck.h>

#include "../../../Support/C/contacts.h"
#include "secrecy.h"

/* A secret bit chooses between two texts of as many bytes, since the length is public. */
static const char choices[2][12] = {"a[éΩe\xCC\x81Z", "b]àΣu\xCC\x88" "9"};
#define TEXT_BYTES 10

static int notes(void) {
  static ew_key secrets[2];
  static contact ann, bob;
  static uint8_t coin, text[TEXT_BYTES];
  static sealed_note first, second;
  static char opened[EW_NOTE_TEXT_MAX_SIZE];
  static ew_note_report report = {.size = sizeof report};
  make_secret(secrets, sizeof secrets);
  make_secret(&coin, 1);
  uint8_t mask = (uint8_t)-(coin & 1);
  for (size_t i = 0; i < TEXT_BYTES; i++)
    text[i] = (uint8_t)(choices[0][i] ^ (mask & (choices[0][i] ^ choices[1][i])));
  VALGRIND_MAKE_MEM_UNDEFINED(text, sizeof text);
  return pair_with(&secrets[0], &secrets[1], &ann, &bob) ||
         ew_note_count((const char *)text, sizeof text, &report) ||
         seal_bytes(&ann, text, sizeof text, first) ||
         seal_bytes(&ann, text, sizeof text, second) || open_note(&bob, second, opened) ||
         open_note(&bob, first, opened);
}

/* Four public keys and two notes are published. There are verdicts on 4 secret keys, 3 in each
 * pairing, 2 in each of 3 readings of the text, and 3 tags. Each opening gives a verdict on the
 * text and its length in 2 bytes. */
const secrecy_case note_cases[] = {
    {"notes", notes, 4 * 32 + 2 * EW_NOTE_BYTES + 4 + 2 * 3 + 3 * 2 + 3 + 2 * 3},
    {NULL, NULL, 0},
};
