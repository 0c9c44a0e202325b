/* Contacts and sealed notes. */
#include "../../Support/C/contacts.h"
#include "../../Support/C/shop.h"

static contact ann, bob, before;
static sealed_note note;
static char text[EW_NOTE_TEXT_MAX_SIZE];
static ew_note_report report = {.size = sizeof report};

#define UNCHANGED(who) EQUAL(memcmp(&(who), &before, sizeof before), 0)
#define REPORTS(call, result, wanted_count, wanted_position, wanted_point) \
  do {                                                                     \
    EQUAL(call, result);                                                   \
    EQUAL(report.count, wanted_count);                                     \
    EQUAL(report.position, wanted_position);                               \
    EQUAL(report.code_point, wanted_point);                                \
  } while (0)

/* With no final 0, so that reading past its end is seen. */
static const char *exact(const char *string) {
  return memcpy(guarded(strlen(string)), string, strlen(string));
}

static const char *repeated(const char *piece, size_t times, const char *end) {
  char *string = guarded_fill(strlen(piece) * times + strlen(end) + 1, 0);
  for (size_t i = 0; i < times; i++) memcpy(string + i * strlen(piece), piece, strlen(piece));
  return strcat(string, end);
}

static int32_t count(const char *string) {
  return ew_note_count(exact(string), strlen(string), &report);
}

static int32_t parse(const char *string) {
  return ew_note_parse(exact(string), strlen(string), note, sizeof note, &report);
}

static const char *sent(const char *string) {
  OK(seal_text(&ann, string, note));
  OK(open_note(&bob, note, text));
  return text;
}

static void both_sides_see_one_fingerprint(void) {
  char *first = guarded(EW_FINGERPRINT_MAX_SIZE), *second = guarded(EW_FINGERPRINT_MAX_SIZE);
  size_t size;
  OK(pair(&ann, &bob));
  EQUAL(ew_contact_fingerprint(ann.state, ann.length, first, 79, &size), EW_ERROR_CAPACITY);
  EQUAL(size, 80);
  OK(ew_contact_fingerprint(ann.state, ann.length, first, size, &size));
  OK(ew_contact_fingerprint(bob.state, bob.length, second, size, &size));
  SAME(first, second);
  EQUAL(strlen(first), 79);
}

static int32_t pair_with_key(ew_key peer) {
  size_t length;
  uint8_t *state = guarded_fill(EW_CONTACT_MAX_SIZE, 0xEE);
  int32_t result = ew_contact_pair(&(ew_key){{7}}, &peer, state, EW_CONTACT_MAX_SIZE, &length);
  EQUAL(is_filled(state, EW_CONTACT_MAX_SIZE, 0xEE), result != EW_OK);
  return result;
}

static void unsound_keys_are_refused(void) {
  ew_key key;
  EQUAL(ew_contact_public_key(&(ew_key){{0}}, &key), EW_ERROR_KEY);
  OK(ew_contact_public_key(&(ew_key){{7}}, &key));
  EQUAL(pair_with_key(key), EW_ERROR_OWN_KEY);
  key.bytes[31] |= 0x80;
  EQUAL(pair_with_key(key), EW_ERROR_OWN_KEY);
  EQUAL(pair_with_key((ew_key){{0}}), EW_ERROR_PAIRING_KEY);
  EQUAL(pair_with_key((ew_key){{1}}), EW_ERROR_PAIRING_KEY);
  EQUAL(pair_with_key((ew_key){{9, [31] = 0x80}}), EW_ERROR_PAIRING_KEY);
  memset(&key, 0xFF, sizeof key);
  key.bytes[31] = 0x7F;
  key.bytes[0] = 0xED + 9;
  EQUAL(pair_with_key(key), EW_ERROR_PAIRING_KEY);
  key.bytes[0] = 0xED - 9;
  OK(pair_with_key(key));
}

static void texts_come_back_exactly(void) {
  const char *texts[] = {"", "@", "  a  ", "@@\r\n", "€", "{e}\f", repeated("Ω", 144, ""),
                         repeated("€", 72, ""), repeated("a", 142, "€"), repeated("a", 141, "]")};
  OK(pair(&ann, &bob));
  for (size_t i = 0; i < COUNT(texts); i++) SAME(sent(texts[i]), texts[i]);
  SAME(sent("\xEF\xBB\xBF" "e\xCC\x81 A\xCC\x8A \xE2\x84\xA6\xE2\x84\xAB"), "é Å ΩÅ");
}

static void a_bad_text_names_its_character(void) {
  REPORTS(count("é€"), EW_OK, 3, 0, 0);
  REPORTS(count("éç😀"), EW_ERROR_ALPHABET, 3, 2, 0xE7);
  REPORTS(count("e\xCC\x81😀"), EW_ERROR_ALPHABET, 2, 3, 0x1F600);
  REPORTS(count("a\xCC\x81"), EW_ERROR_ALPHABET, 2, 2, 0x301);
  REPORTS(count("\x1B" "e"), EW_ERROR_ALPHABET, 2, 1, 0x1B);
  REPORTS(count("a\xC3"), EW_ERROR_ALPHABET, 2, 2, 0xFFFD);
  REPORTS(count("\xC1\x81"), EW_ERROR_ALPHABET, 2, 1, 0xFFFD);
  REPORTS(count("\xED\xA0\x80"), EW_ERROR_ALPHABET, 3, 1, 0xFFFD);
  REPORTS(ew_note_count("a", 2, &report), EW_ERROR_ALPHABET, 2, 2, 0);
  REPORTS(count(repeated("a", 143, "€b")), EW_ERROR_NOTE_TOO_LONG, 146, 144, 0x20AC);
  REPORTS(count(repeated("a", EW_NOTE_MAX_INPUT, "a")), EW_ERROR_TEXT_TOO_LONG, 0, 0, 0);
}

static void an_error_changes_nothing(void) {
  size_t size;
  OK(pair(&ann, &bob));
  before = ann;
  EQUAL(seal_text(&ann, "ç", note), EW_ERROR_ALPHABET);
  EQUAL(ew_note_seal(ann.state, ann.length, "a", 1, guarded(137), 137, &size), EW_ERROR_CAPACITY);
  EQUAL(ew_note_seal(ann.state, ann.length - 1, "a", 1, note, size, &size), EW_ERROR_CONTACT);
  EQUAL(ew_note_seal(NULL, 0, "a", 1, note, size, &size), EW_ERROR_CONTACT);
  EQUAL(ew_note_seal(guarded_fill(1, 2), 1, "a", 1, note, size, &size), EW_ERROR_VERSION);
  UNCHANGED(ann);

  OK(seal_text(&ann, "abc", note));
  before = bob;
  EQUAL(ew_note_open(bob.state, bob.length, note, 137, text, 4, &size), EW_ERROR_ARGUMENT);
  EQUAL(ew_note_open(bob.state, bob.length, note, 138, guarded(3), 3, &size), EW_ERROR_CAPACITY);
  EQUAL(size, 4);
  note[137] ^= 1;
  EQUAL(open_note(&bob, note, text), EW_ERROR_NOTE_REFUSED);
  UNCHANGED(bob);
  note[137] ^= 1;
  OK(open_note(&bob, note, text));
  EQUAL(open_note(&bob, note, text), EW_ERROR_NOTE_REFUSED);
}

static void the_oldest_skipped_keys_are_dropped_first(void) {
  static sealed_note notes[EW_NOTE_MAX_SKIPPED + 4];
  OK(pair(&ann, &bob));
  for (size_t i = 0; i < COUNT(notes); i++) OK(seal_text(&ann, "", notes[i]));
  OK(open_note(&bob, notes[5], text));
  OK(open_note(&bob, notes[COUNT(notes) - 1], text));
  EQUAL(open_note(&bob, notes[1], text), EW_ERROR_NOTE_REFUSED);
  OK(open_note(&bob, notes[COUNT(notes) - 2], text));
  OK(open_note(&bob, notes[2], text));
  OK(open_note(&bob, notes[6], text));
  EQUAL(open_note(&bob, notes[6], text), EW_ERROR_NOTE_REFUSED);
}

static void a_pasted_note_names_its_fault(void) {
  size_t size;
  OK(parse(repeated("£", 159, "à")));
  CHECK(is_filled(note, 137, 0) && note[137] == 119);
  REPORTS(parse(repeated("\xEF\xBB\xBF£\xC2\xA0\r\n", 159, "a\n\xCC\x80 ")), EW_OK, 160, 0, 0);
  CHECK(is_filled(note, 137, 0) && note[137] == 119);
  REPORTS(parse(""), EW_ERROR_NOTE_CUT_SHORT, 0, 0, 0);
  REPORTS(parse(repeated("à", 153, "")), EW_ERROR_NOTE_CUT_SHORT, 153, 0, 0);
  REPORTS(parse(repeated("£", 160, " xy")), EW_ERROR_NOTE_EXCESS, 162, 162, 'x');
  REPORTS(parse("a *€"), EW_ERROR_NOTE_CHARACTER, 3, 3, '*');
  REPORTS(parse("€"), EW_ERROR_NOTE_CHARACTER, 1, 1, 0x20AC);
  REPORTS(parse(repeated("à", 160, "")), EW_ERROR_NOTE_RANGE, 160, 0, 0);
  EQUAL(ew_note_parse("", 0, guarded(137), 137, &report), EW_ERROR_CAPACITY);

  OK(ew_note_format(guarded_fill(138, 0), 138, text, sizeof text, &size));
  EQUAL(size, EW_NOTE_TEXT_MAX_SIZE);
  EQUAL(ew_note_format(note, 138, guarded(320), 320, &size), EW_ERROR_CAPACITY);
}

static void payloads_are_told_apart(void) {
  uint8_t *payload = guarded(34), *key = guarded(32);
  size_t length;
  EQUAL(ew_note_wrap(EW_PAYLOAD_NOTE, note, 32, payload, 34, &length), EW_ERROR_ARGUMENT);
  OK(ew_note_wrap(EW_PAYLOAD_PAIRING, guarded_fill(32, 7), 32, payload, 34, &length));
  CHECK(length == 34 && payload[0] == 0x0E && payload[1] == 1);
  OK(ew_note_unwrap(EW_PAYLOAD_PAIRING, payload, 34, key, 32, &length));
  CHECK(length == 32 && is_filled(key, 32, 7));
  EQUAL(ew_note_unwrap(EW_PAYLOAD_NOTE, payload, 34, key, 32, &length), EW_ERROR_NOTE_PAYLOAD);
  EQUAL(ew_note_unwrap(EW_PAYLOAD_PAIRING, payload, 33, key, 32, &length), EW_ERROR_NOTE_PAYLOAD);
  payload[1] = 2;
  EQUAL(ew_note_unwrap(EW_PAYLOAD_PAIRING, payload, 34, key, 32, &length), EW_ERROR_VERSION);
}

void test_notes(void) {
  RUN(both_sides_see_one_fingerprint);
  RUN(unsound_keys_are_refused);
  RUN(texts_come_back_exactly);
  RUN(a_bad_text_names_its_character);
  RUN(an_error_changes_nothing);
  RUN(the_oldest_skipped_keys_are_dropped_first);
  RUN(a_pasted_note_names_its_fault);
  RUN(payloads_are_told_apart);
}
