/* One sender and one receiver, never set up again, with a message every few seconds. Each must
 * arrive once, with its bytes and its position, and there must be no other event. */
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "run.h"

#define PROFILES (EW_PROFILE_TAP | EW_PROFILE_TONES | EW_PROFILE_COUNTER | EW_PROFILE_DESK)
#define MOST_BYTES 1500
#define LONGEST_GAP_SECONDS 40
/* No message below lasts as long. */
#define LONGEST_MESSAGE SECONDS(10)
#define POSITION_TOLERANCE (RATE / 500)

typedef struct {
  uint32_t profile, least_bytes, most_bytes;
} kind;

/* The first four also lie across the four boundaries, in this order. */
static const kind kinds[] = {
    {EW_PROFILE_TONES, 1, 40},
    {EW_PROFILE_TAP, 1, EW_MAX_SHORT_PAYLOAD},
    {EW_PROFILE_TAP, EW_MAX_SHORT_PAYLOAD + 1, MOST_BYTES},
    {EW_PROFILE_COUNTER, 1, EW_MAX_SHORT_PAYLOAD},
    {EW_PROFILE_DESK, 1, MOST_BYTES},
};

static EW_MEMORY(sender_memory, EW_SENDER_MAX_SIZE);
static EW_MEMORY(receiver_memory, EW_RECEIVER_MAX_SIZE);
static uint8_t long_message[MOST_BYTES];
static ew_sender *sender;
static ew_receiver *receiver;
static dice chance = 1;
static uint64_t position, worst_offset;

static struct {
  uint8_t bytes[MOST_BYTES];
  uint32_t profile, length;
  uint64_t start, end;
  int is_awaited;
} sent;

static void expect_near(uint64_t reported, uint64_t actual) {
  uint64_t offset = reported > actual ? reported - actual : actual - reported;
  EXPECT(position, offset <= POSITION_TOLERANCE);
  if (offset > worst_offset) worst_offset = offset;
}

static void check_events(void) {
  ew_reception heard = {.size = sizeof heard};
  int32_t event;
  while ((event = ew_receiver_poll(receiver, &heard)) != EW_EVENT_NONE) {
    EXPECT(position, sent.is_awaited && position >= sent.start);
    EXPECT(position, heard.profile == sent.profile && heard.length == sent.length);
    if (event == EW_EVENT_PROGRESS && sent.length > EW_MAX_SHORT_PAYLOAD) continue;
    EXPECT(position, event == EW_EVENT_MESSAGE);
    EXPECT(position, memcmp(heard.payload, sent.bytes, sent.length) == 0);
    expect_near(heard.start, sent.start);
    expect_near(heard.end, sent.end);
    sent.is_awaited = 0;
  }
}

static void run_until(uint64_t end) {
  while (position < end) {
    int16_t block[BLOCK] = {0};
    size_t count;
    if (position + BLOCK > sent.start) {
      size_t lead = sent.start > position ? (size_t)(sent.start - position) : 0;
      EXPECT(position, ew_sender_pull(sender, block + lead, BLOCK - lead, &count) == EW_OK);
    }
    pass_through_air(&chance, block);
    for (size_t done = 0; done < BLOCK; done += count) {
      EXPECT(position, ew_receiver_push(receiver, block + done, BLOCK - done, &count) == EW_OK);
      position += count;
      check_events();
    }
  }
}

/* Plays a message whose middle is at that sample. */
static void send_message(kind what, uint64_t middle) {
  size_t samples;
  sent.profile = what.profile;
  sent.length = what.least_bytes + roll(&chance, what.most_bytes - what.least_bytes + 1);
  roll_bytes(&chance, sent.bytes, sent.length);
  EXPECT(position, ew_sender_start(sender, sent.profile, sent.bytes, sent.length) == EW_OK);
  EXPECT(position, ew_sender_remaining(sender, &samples) == EW_OK);
  sent.start = middle - samples / 2;
  sent.end = sent.start + samples;
  sent.is_awaited = 1;
  EXPECT(position, sent.start >= position);
  run_until(sent.end + RATE / 2);
  EXPECT(position, !sent.is_awaited);
}

int main(int count, char **words) {
  uint64_t spacing = boundary_spacing(count, words);
  unsigned messages = 0;
  EXPECT(0, ew_sender_init(sender_memory, sizeof sender_memory, PROFILES, RATE, &sender) == EW_OK);
  EXPECT(0, ew_receiver_init(receiver_memory, sizeof receiver_memory, PROFILES, RATE, &receiver) ==
                EW_OK);
  EXPECT(0, ew_receiver_set_buffer(receiver, long_message, sizeof long_message) == EW_OK);

  for (unsigned passed = 0; position < BOUNDARIES * spacing + SECONDS(120); messages++) {
    uint64_t boundary = (passed + 1) * spacing;
    uint64_t middle = position + LONGEST_MESSAGE / 2 + roll(&chance, LONGEST_GAP_SECONDS * RATE);
    if (passed < BOUNDARIES && middle + LONGEST_MESSAGE > boundary)
      send_message(kinds[passed++], boundary);
    else
      send_message(kinds[roll(&chance, COUNT(kinds))], middle);
  }
  printf("frames: %u messages in %" PRIu64 " samples (%.1f hours), none missed or invented; "
         "positions within %" PRIu64 " samples\n",
         messages, position, (double)position / RATE / 3600, worst_offset);
  return 0;
}
