/* Notes: altered texts, pasted notes, payloads and contacts, and notes in any order.
 * Must hold: what is sealed opens once, as the same text. An error changes no contact. */
#include "../Support/C/contacts.h"
#include "support/fuzz.h"

static const char usual[] = "Caf\xC3\xA9 {5\xE2\x82\xAC} u\xCC\x88 \xE2\x84\xA6 ";
static contact paired_ann, paired_bob, ann, bob;
static sealed_note notes[8];
static ew_note_report report = {.size = sizeof report};

void set_up(void) {
  OK(pair(&paired_ann, &paired_bob));
  ann = paired_ann;
  for (size_t i = 0; i < COUNT(notes); i++) OK(seal_bytes(&ann, &"01234567"[i], 1, notes[i]));
}

/* What comes back is composed, so it seals to the very same note. */
static void alter_text(void) {
  char text[500], *opened = guarded(EW_NOTE_TEXT_MAX_SIZE);
  sealed_note note, again;
  memcpy(text, usual, sizeof usual);
  size_t length = edit(text, sizeof usual - 1, sizeof text);
  int32_t result = ew_note_count(copy_of(text, length), length, &report);
  EQUAL(report.position == 0, result == EW_OK);
  CHECK(report.position <= length);
  EQUAL(seal_bytes(&ann, copy_of(text, length), length, note), result);
  EQUAL(is_same(&ann, sizeof ann, &paired_ann, sizeof ann), result != EW_OK);
  if (result != EW_OK) return;
  OK(open_note(&bob, note, opened));
  ann = paired_ann;
  OK(seal_text(&ann, opened, again));
  CHECK(is_same(note, sizeof note, again, sizeof again));
}

static void alter_pasted_note(void) {
  char text[500];
  uint8_t *note = guarded(EW_NOTE_BYTES), *again = guarded(EW_NOTE_BYTES);
  size_t size;
  OK(ew_note_format(notes[0], EW_NOTE_BYTES, text, sizeof text, &size));
  size = edit(text, size - 1, sizeof text);
  int32_t result = ew_note_parse(copy_of(text, size), size, note, EW_NOTE_BYTES, &report);
  EQUAL(report.position > 0, result == EW_ERROR_NOTE_CHARACTER || result == EW_ERROR_NOTE_EXCESS);
  if (result != EW_OK) return;
  EQUAL(report.count, EW_NOTE_CHARACTERS);
  OK(ew_note_format(note, EW_NOTE_BYTES, text, sizeof text, &size));
  OK(ew_note_parse(text, size - 1, again, EW_NOTE_BYTES, &report));
  CHECK(is_same(note, EW_NOTE_BYTES, again, EW_NOTE_BYTES));
}

static void alter_payload(void) {
  uint8_t payload[160], *note = guarded(EW_NOTE_BYTES);
  char text[EW_NOTE_TEXT_MAX_SIZE];
  size_t length;
  OK(ew_note_wrap(EW_PAYLOAD_NOTE, notes[1], EW_NOTE_BYTES, payload, sizeof payload, &length));
  length = edit(payload, length, sizeof payload);
  if (ew_note_unwrap(EW_PAYLOAD_NOTE, copy_of(payload, length), length, note, EW_NOTE_BYTES,
                     &length) != EW_OK)
    return;
  bool is_intact = is_same(note, length, notes[1], EW_NOTE_BYTES);
  EQUAL(open_note(&bob, note, text), is_intact ? EW_OK : EW_ERROR_NOTE_REFUSED);
  EQUAL(is_same(&bob, sizeof bob, &paired_bob, sizeof bob), !is_intact);
}

static void alter_contact(void) {
  char text[EW_NOTE_TEXT_MAX_SIZE];
  size_t length = edit(bob.state, bob.length, sizeof bob.state), size;
  void *state = copy_of(bob.state, length);
  if (ew_note_open(state, length, notes[7], EW_NOTE_BYTES, text, sizeof text, &size) == EW_OK)
    SAME(text, "7");
  else
    CHECK(is_same(state, length, bob.state, length));
}

/* A refusal takes a whole search, so the first replay ends the input. */
static void reorder(void) {
  bool is_opened[COUNT(notes)] = {false};
  char text[EW_NOTE_TEXT_MAX_SIZE];
  while (has_input()) {
    size_t i = next_below(COUNT(notes));
    EQUAL(open_note(&bob, notes[i], text), is_opened[i] ? EW_ERROR_NOTE_REFUSED : EW_OK);
    if (is_opened[i]) return;
    CHECK(text[0] == "01234567"[i] && text[1] == 0);
    is_opened[i] = true;
  }
}

void fuzz(void) {
  static void (*const ways[])(void) = {alter_text, alter_pasted_note, alter_payload, alter_contact,
                                       reorder};
  ann = paired_ann;
  bob = paired_bob;
  NEXT_OF(ways)();
}
