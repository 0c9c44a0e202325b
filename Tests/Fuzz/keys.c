/* Telephone keys and digit tones: any text to the dialer, and its sound, spoilt, to a receiver.
 * Must hold: only valid text is dialled, and comes back. Each press is released. */
#include <ctype.h>

#include "support/tape.h"

void set_up(void) {}

/* These two put what they hear in `text`, and return its length. */
static size_t hear_keys(uint32_t rate, sound heard, char *text) {
  ew_dtmf_receiver *receiver;
  ew_dtmf_key key = {.size = sizeof key};
  size_t size, length = 0, at = 0, used;
  uint32_t down = 0;
  OK(ew_dtmf_receiver_size(rate, &size));
  OK(ew_dtmf_receiver_init(guarded(size), size, rate, &receiver));
  do {
    OK(ew_dtmf_receiver_push(receiver, heard.samples + at, heard.count - at, &used));
    CHECK(used <= heard.count - at);
    if ((at += used) == heard.count) OK(ew_dtmf_receiver_finish(receiver));
    for (int32_t kind; (kind = ew_dtmf_receiver_poll(receiver, &key)) != EW_EVENT_NONE;) {
      CHECK(key.key && strchr("0123456789*#ABCD", (int)key.key) && key.start <= key.end);
      EQUAL(kind, down ? EW_DTMF_RELEASED : EW_DTMF_PRESSED);
      if (down) EQUAL(key.key, down);
      else text[length++] = (char)key.key;
      down = down ? 0 : key.key;
    }
  } while (at < heard.count);
  EQUAL(down, 0);
  return length;
}

static size_t hear_digits(uint32_t flags, uint32_t rate, sound heard, char *text) {
  ew_digits_receiver *receiver;
  ew_digits_message got = {.size = sizeof got};
  size_t size, length = 0, at = 0, used;
  OK(ew_digits_receiver_size(flags, rate, &size));
  OK(ew_digits_receiver_init(guarded(size), size, flags, rate, &receiver));
  do {
    OK(ew_digits_receiver_push(receiver, heard.samples + at, heard.count - at, &used));
    CHECK(used <= heard.count - at);
    if ((at += used) == heard.count) OK(ew_digits_receiver_finish(receiver));
    for (int32_t kind; (kind = ew_digits_receiver_poll(receiver, &got)) != EW_EVENT_NONE;) {
      EQUAL(kind, got.trouble == EW_OK ? EW_EVENT_MESSAGE : EW_EVENT_DAMAGED);
      CHECK((got.text != NULL) == (kind == EW_EVENT_MESSAGE) && got.start <= got.end);
      if (!got.text) continue;
      CHECK(got.length <= EW_MAX_DIALED);
      for (size_t i = 0; i < got.length; i++) CHECK(isdigit(got.text[i]) || got.text[i] == ',');
      memcpy(text, got.text, length = got.length);
    }
  } while (at < heard.count);
  return length;
}

void fuzz(void) {
  enum { DTMF, DIGITS, DIGITS_WITHOUT_CRC, SCHEMES };
  static int16_t samples[TAPE_SAMPLES];
  size_t scheme = next_below(SCHEMES), size, count, wanted = 0, pauses = 0;
  uint32_t rate = next_rate(), flags = scheme == DIGITS_WITHOUT_CRC ? EW_DIGITS_NO_CRC : 0;
  char typed[300] = "1", dialled[300], heard[300];
  size_t length = edit(typed, 1, sizeof typed);
  if (scheme != DTMF && rate < EW_DIGITS_MIN_RATE) rate = EW_DIGITS_MIN_RATE;

  /* Other scripts are dialled too, but the checks here know only ASCII. */
  bool is_valid = true, is_ascii = true;
  for (size_t i = 0; i < length; i++) {
    int c = (unsigned char)typed[i];
    is_ascii &= c < 0x80;
    if (isspace(c) || (c && strchr("-()[]", c))) continue;
    if (scheme == DTMF && (c == ',' || c == '.' || c == '/')) {
      pauses += c == ',';
      continue;
    }
    is_valid &= isdigit(c) || (c && strchr(scheme == DTMF ? "*#ABCDabcd" : ",", c));
    dialled[wanted++] = (char)toupper(c);
  }
  is_valid &= wanted >= 1 && wanted + pauses <= EW_MAX_DIALED;

  ew_dialer *dialer;
  OK(ew_dialer_size(rate, &size));
  OK(ew_dialer_init(guarded(size), size, rate, &dialer));
  const char *text = copy_of(typed, length);
  uint32_t tone_ms = 40u + next_byte(), pause_ms = 40u + next_byte();
  int32_t result = scheme == DTMF ? ew_dialer_start_dtmf(dialer, text, length, tone_ms, pause_ms)
                                  : ew_dialer_start_digits(dialer, text, length, flags);
  if (is_ascii) EQUAL(result == EW_OK, is_valid);
  OK(ew_dialer_remaining(dialer, &size));
  OK(ew_dialer_pull(dialer, samples, size < TAPE_SAMPLES ? size : TAPE_SAMPLES, &count));
  clear_tape();
  append(samples, count);
  bool is_clean = is_valid && count == size && !has_input();
  for (int steps = 0; steps < 8 && has_input(); steps++) {
    if (next_below(4) == 0) append(samples, count);
    else disturb_tape();
  }
  length = scheme == DTMF ? hear_keys(rate, tape(), heard)
                          : hear_digits(flags, rate, tape(), heard);
  if (is_clean) CHECK(is_same(heard, length, dialled, wanted));
}
