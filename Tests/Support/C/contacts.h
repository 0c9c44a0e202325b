/* Two contacts who have paired, for the tests, fuzz target and benchmark of notes. */
#ifndef CONTACTS_H
#define CONTACTS_H

#include <string.h>

#include "ewallet.h"

typedef struct {
  size_t length;
  uint8_t state[EW_CONTACT_MAX_SIZE];
} contact;

typedef uint8_t sealed_note[EW_NOTE_BYTES];

/* Returns 0 if both sides paired. */
static inline int pair_with(const ew_key *a_secret, const ew_key *b_secret, contact *a,
                            contact *b) {
  static ew_key a_key, b_key; /* off the stack, which the check for secrets compares */
  return ew_contact_public_key(a_secret, &a_key) || ew_contact_public_key(b_secret, &b_key) ||
         ew_contact_pair(a_secret, &b_key, a->state, sizeof a->state, &a->length) ||
         ew_contact_pair(b_secret, &a_key, b->state, sizeof b->state, &b->length);
}

static inline int pair(contact *a, contact *b) {
  return pair_with(&(ew_key){{0, 1}}, &(ew_key){{0, 2}}, a, b);
}

static inline int32_t seal_bytes(contact *to, const void *text, size_t count, sealed_note note) {
  size_t length;
  return ew_note_seal(to->state, to->length, text, count, note, EW_NOTE_BYTES, &length);
}

static inline int32_t seal_text(contact *to, const char *text, sealed_note note) {
  return seal_bytes(to, text, strlen(text), note);
}

static inline int32_t open_note(contact *from, const sealed_note note,
                                char text[EW_NOTE_TEXT_MAX_SIZE]) {
  size_t size;
  return ew_note_open(from->state, from->length, note, EW_NOTE_BYTES, text, EW_NOTE_TEXT_MAX_SIZE,
                      &size);
}

#endif
