/* Long messages: the parts of two of them, lost, repeated, mixed and altered behind the CRC.
 * Must hold: unaltered parts give only what was sent. Any parts that are enough give it once. */
#include "support/fuzz.h"
#include "support/inside.h"

#define MAX_FRAMES 534
#define FRAME_SAMPLES 1000

typedef struct {
  uint8_t *bytes;
  size_t length, frames, part_length, next;
  frame_payload parts[MAX_FRAMES];
} message;

static message messages[2];
static ew_receiver *receiver;
static uint8_t *buffer;
static size_t capacity, deliveries;
static int64_t now;
static bool was_altered;

void set_up(void) {}

static void make(message *made) {
  /* The longest are slow, so they are rare. */
  made->length = next_byte() == 255 ? EW_MAX_PAYLOAD - next_below(256) : 256 + next_below(3000);
  made->bytes = (uint8_t *)payload_of(made->length);
  made->bytes[0] = next_byte();
  made->next = 0;
  made->frames = ew_fuzz_split(guarded_fill(WORK_BYTES, 0), made->bytes, made->length,
                               next_below(EW_MAX_REDUNDANCY + 1), made->parts, &made->part_length);
  CHECK(made->frames <= MAX_FRAMES);
}

static void lend(size_t size) {
  capacity = size;
  buffer = guarded(size);
  OK(ew_receiver_set_buffer(receiver, buffer, size));
}

static void hear(const uint8_t *part, size_t length) {
  ew_reception got = {.size = sizeof got};
  ew_fuzz_hear_part(receiver, part, length, now, now + FRAME_SAMPLES);
  now += FRAME_SAMPLES;
  for (int32_t kind; (kind = ew_receiver_poll(receiver, &got)) != EW_EVENT_NONE;) {
    CHECK(got.length > EW_MAX_SHORT_PAYLOAD && got.parts <= got.parts_needed);
    EQUAL(kind == EW_EVENT_TOO_LONG, got.length > capacity);
    if (kind == EW_EVENT_DAMAGED) CHECK(was_altered);
    if (kind != EW_EVENT_MESSAGE) continue;
    deliveries++;
    /* Whoever alters parts can forge a message, as its check has no key. */
    CHECK(got.payload == buffer);
    CHECK(was_altered || is_same(buffer, got.length, messages[0].bytes, messages[0].length) ||
          is_same(buffer, got.length, messages[1].bytes, messages[1].length));
  }
}

/* Whatever came before, a fresh buffer and any parts, if just enough, give the message once. */
static void check_repair(const message *sent) {
  size_t spare = sent->frames - (sent->length + 245) / 246, first = next_below(sent->frames);
  lend(sent->length);
  now += 8192 * FRAME_SAMPLES;
  deliveries = 0;
  was_altered = false;
  /* Parts that are left after a step back in their order count as a new sending. */
  for (size_t i = 0; i < sent->frames && (first == 0 || deliveries == 0); i++) {
    if (spare > 0 && next_byte() & 1) spare--, now += FRAME_SAMPLES;
    else hear(sent->parts[(first + i) % sent->frames], sent->part_length);
  }
  EQUAL(deliveries, 1);
}

void fuzz(void) {
  enum { PLAY, SEEK, ALTER, LEND, FINISH, END, STEPS };
  make(&messages[0]);
  make(&messages[1]);
  receiver = new_receiver(EW_PROFILE_TAP, 32000);
  now = 0;
  was_altered = false;
  lend(messages[0].length);
  for (size_t step, count = 0; count++ < 40 && has_input() && (step = next_below(STEPS)) != END;) {
    message *from = &messages[next_below(2)];
    frame_payload part;
    if (step == PLAY) {
      for (size_t n = 1 + next_below(16); n > 0; n--)
        hear(from->parts[from->next++ % from->frames], from->part_length);
    } else if (step == SEEK) {
      from->next = next_below(from->frames);
      now += next_byte() * FRAME_SAMPLES / 4;
    } else if (step == ALTER) {
      memcpy(part, from->parts[from->next++ % from->frames], from->part_length);
      size_t length = edit(part, from->part_length, sizeof part);
      was_altered = true;
      hear(copy_of(part, length), length);
    } else if (step == LEND) {
      size_t sizes[] = {from->length, from->length - 1, 0, EW_MAX_PAYLOAD};
      lend(NEXT_OF(sizes));
    } else {
      OK(ew_receiver_finish(receiver));
      hear(part, 0);
    }
  }
  check_repair(&messages[0]);
}
