/* The receiver, on frames among noise, echoes, cuts and samples of the input's own.
 * Must hold: only what was sent is delivered, and a clean frame always. Block sizes change no
 * event. */
#include "support/tape.h"

#define MAX_SENT 4
#define MAX_EVENTS 64

typedef struct {
  int32_t kind;
  ew_reception reception;
} event;

static struct {
  uint32_t profile;
  const uint8_t *bytes;
  size_t length;
} sent[MAX_SENT];
static size_t sent_count;

void set_up(void) {}

static bool was_sent(uint32_t profile, const uint8_t *bytes, size_t length) {
  for (size_t i = 0; i < sent_count; i++)
    if ((profile & sent[i].profile) && is_same(bytes, length, sent[i].bytes, sent[i].length))
      return true;
  return false;
}

/* Returns the profile, or 0 if the rate or the tape has no room for it. */
static uint32_t send(uint32_t rate) {
  static int16_t samples[TAPE_SAMPLES];
  static const size_t lengths[] = {1, 2, 9, 40, 255, 256};
  uint32_t profile = 1u << next_below(10);
  size_t length = NEXT_OF(lengths), count;
  uint8_t *bytes = (uint8_t *)payload_of(length);
  bytes[0] = next_byte();
  int32_t result = ew_encode(guarded(EW_SENDER_MAX_SIZE), EW_SENDER_MAX_SIZE, profile, rate, bytes,
                             length, samples, TAPE_SAMPLES, &count);
  if (result == EW_ERROR_BAND || result == EW_ERROR_CAPACITY) return 0;
  OK(result);
  sent[sent_count].profile = profile;
  sent[sent_count].bytes = bytes;
  sent[sent_count++].length = length;
  append(samples, count);
  return profile;
}

static size_t listen(uint32_t profiles, uint32_t rate, sound heard, size_t block, event *events) {
  ew_receiver *receiver = new_receiver(profiles, rate);
  ew_input_status status = {.size = sizeof status};
  size_t count = 0, at = 0, used;
  OK(ew_receiver_set_buffer(receiver, guarded(256), 256));
  do {
    size_t offered = block < heard.count - at ? block : heard.count - at;
    OK(ew_receiver_push(receiver, heard.samples + at, offered, &used));
    CHECK(used <= offered && (used > 0 || offered == 0));
    at += used;
    if (at == heard.count) OK(ew_receiver_finish(receiver));
    event next = {.reception = {.size = sizeof next.reception}};
    ew_reception *got = &next.reception;
    while ((next.kind = ew_receiver_poll(receiver, got)) != EW_EVENT_NONE) {
      CHECK(next.kind > 0 && got->start <= got->end && (got->profile & profiles || !profiles));
      if (next.kind == EW_EVENT_MESSAGE) CHECK(was_sent(got->profile, got->payload, got->length));
      if (count < MAX_EVENTS) events[count++] = next;
    }
  } while (at < heard.count);
  OK(ew_receiver_status(receiver, &status));
  CHECK(status.trouble < 0 && status.receiving == 0);
  return count;
}

void fuzz(void) {
  uint32_t rate = next_rate(), profiles = 0;
  size_t other_block = next_byte();
  bool hears_all = next_byte() == 255, is_clean = true;
  clear_tape();
  sent_count = 0;
  for (int steps = 0; steps < 12 && has_input(); steps++) {
    is_clean &= steps == 0;
    if (next_below(4) == 0 && sent_count < MAX_SENT) profiles |= send(rate);
    else disturb_tape();
  }
  if (hears_all) profiles = EW_EVERY_PROFILE;

  event events[MAX_EVENTS], again[MAX_EVENTS];
  sound heard = tape();
  size_t count = listen(profiles, rate, heard, TAPE_SAMPLES, events), messages = 0;
  for (size_t i = 0; i < count; i++) messages += events[i].kind == EW_EVENT_MESSAGE;
  if (is_clean) EQUAL(messages, sent_count);
  if (other_block == 0) return;
  EQUAL(listen(profiles, rate, heard, other_block, again), count);
  for (size_t i = 0; i < count; i++) {
    ew_reception a = events[i].reception, b = again[i].reception;
    CHECK(events[i].kind == again[i].kind && a.start == b.start && a.end == b.end);
    CHECK(a.length == b.length && a.level_db == b.level_db && a.snr_db == b.snr_db);
  }
}
