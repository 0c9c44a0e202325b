/* The streaming receiver. */
#include "../../Support/C/check.h"

/* Slow profiles place a frame more coarsely, so the margin is a fiftieth of a short frame. */
#define NEAR(position, wanted, frame) \
  CHECK((position) + (frame).count / 50 >= (wanted) && (position) <= (wanted) + (frame).count / 50)

typedef struct {
  size_t count;
  struct {
    int32_t kind;
    ew_reception reception; /* its payload pointer is cleared, so that logs can be compared */
    uint8_t payload[EW_MAX_SHORT_PAYLOAD];
  } events[4];
} event_log;

static void poll_all(ew_receiver *receiver, event_log *log) {
  for (;;) {
    ew_reception heard;
    memset(&heard, 0, sizeof heard);
    heard.size = sizeof heard;
    int32_t kind = ew_receiver_poll(receiver, &heard);
    if (kind == EW_EVENT_NONE) return;
    CHECK(kind > 0 && log->count < COUNT(log->events));
    EQUAL(heard.payload != NULL, kind == EW_EVENT_MESSAGE);
    if (heard.payload) memcpy(log->events[log->count].payload, heard.payload, heard.length);
    heard.payload = NULL;
    memcpy(&log->events[log->count].reception, &heard, sizeof heard);
    log->events[log->count++].kind = kind;
  }
}

static event_log *hear(ew_receiver *receiver, sound input, size_t block) {
  event_log *log = guarded_fill(sizeof *log, 0);
  for (size_t done = 0, used; done < input.count; done += used) {
    size_t count = input.count - done < block ? input.count - done : block;
    size_t before = log->count;
    OK(ew_receiver_push(receiver, input.samples + done, count, &used));
    poll_all(receiver, log);
    CHECK(used == count || (used < count && log->count > before));
  }
  OK(ew_receiver_finish(receiver));
  poll_all(receiver, log);
  return log;
}

static void check_message(const event_log *log, size_t index, uint32_t profile, size_t length) {
  CHECK(index < log->count);
  EQUAL(log->events[index].kind, EW_EVENT_MESSAGE);
  EQUAL(log->events[index].reception.profile, profile);
  EQUAL(log->events[index].reception.length, length);
  EQUAL(memcmp(log->events[index].payload, payload_of(length), length), 0);
}

static ew_input_status status_of(ew_receiver *receiver) {
  ew_input_status status = {.size = sizeof status};
  OK(ew_receiver_status(receiver, &status));
  return status;
}

static void is_heard_the_same_in_any_blocks(const ew_profile_info *info) {
  sound frame = encoded(info->profile, RATE, 2), lead = noise(1237, 300);
  sound input = joined(lead, joined(frame, frame));
  event_log *whole = hear(new_receiver(info->profile, RATE), input, input.count);
  EQUAL(whole->count, 2);
  for (size_t i = 0; i < 2; i++) {
    check_message(whole, i, info->profile, 2);
    NEAR(whole->events[i].reception.start, lead.count + i * frame.count, frame);
    NEAR(whole->events[i].reception.end, lead.count + (i + 1) * frame.count, frame);
  }
  for (size_t block = 1; block; block = next_block(block, input.count))
    EQUAL(memcmp(hear(new_receiver(info->profile, RATE), input, block), whole, sizeof *whole), 0);
}

static void block_sizes_do_not_matter(void) { each_profile(is_heard_the_same_in_any_blocks); }

static void only_the_chosen_profiles_are_heard(void) {
  sound input = joined(encoded(EW_PROFILE_TONES, RATE, 1), encoded(EW_PROFILE_TAP, RATE, 2));
  event_log *both = hear(new_receiver(BOTH, RATE), input, 480);
  EQUAL(both->count, 2);
  check_message(both, 0, EW_PROFILE_TONES, 1);
  check_message(both, 1, EW_PROFILE_TAP, 2);
  EQUAL(memcmp(hear(new_receiver(BOTH, RATE), input, 1), both, sizeof *both), 0);
  event_log *one = hear(new_receiver(EW_PROFILE_TAP, RATE), input, 480);
  EQUAL(one->count, 1);
  check_message(one, 0, EW_PROFILE_TAP, 2);
}

static void an_event_waits_until_it_is_polled(void) {
  sound input = joined(encoded(EW_PROFILE_TAP, RATE, 7), silence(RATE / 2));
  ew_receiver *receiver = new_receiver(BOTH, RATE);
  size_t used;
  OK(ew_receiver_push(receiver, input.samples, input.count, &used));
  CHECK(used < input.count);
  OK(ew_receiver_push(receiver, input.samples, input.count, &used));
  EQUAL(used, 0);
  EQUAL(ew_receiver_poll(receiver, NULL), EW_ERROR_NULL);
  OK(ew_receiver_finish(receiver));
  event_log *log = hear(receiver, silence(0), 1);
  EQUAL(log->count, 1);
  check_message(log, 0, EW_PROFILE_TAP, 7);
}

static void positions_go_on_after_finish(void) {
  sound frame = encoded(EW_PROFILE_TAP, RATE, 7);
  ew_receiver *receiver = new_receiver(BOTH, RATE);
  EQUAL(hear(receiver, silence(0), 1)->count, 0);
  for (size_t i = 0; i < 3; i++) {
    event_log *log = hear(receiver, frame, 480);
    EQUAL(log->count, 1);
    check_message(log, 0, EW_PROFILE_TAP, 7);
    NEAR(log->events[0].reception.start, i * frame.count, frame);
  }
}

static void a_damaged_frame_is_an_event(void) {
  ew_receiver *receiver = new_receiver(BOTH, RATE);
  event_log *log = hear(receiver, damaged_frame(), 480);
  EQUAL(log->count, 1);
  EQUAL(log->events[0].kind, EW_EVENT_DAMAGED);
  EQUAL(log->events[0].reception.profile, EW_PROFILE_TAP);
  EQUAL(status_of(receiver).trouble, EW_ERROR_DAMAGED);
}

static ew_input_status status_after(sound input) {
  ew_receiver *receiver = new_receiver(BOTH, RATE);
  size_t used;
  OK(ew_receiver_push(receiver, input.samples, input.count, &used));
  EQUAL(used, input.count);
  return status_of(receiver);
}

static void status_describes_the_input(void) {
  ew_input_status status = status_after(silence(RATE / 4));
  EQUAL(status.trouble, EW_ERROR_SILENCE);
  CHECK(status.level_db < -80 && !status.clipping && !status.receiving);

  /* Uniform noise has 2/3 of the power of a sine with the same peak: -20 - 1.8 dB. */
  status = status_after(noise(RATE / 4, 3277));
  EQUAL(status.trouble, EW_ERROR_NO_FRAME);
  CHECK(status.level_db >= -23 && status.level_db <= -21 && !status.clipping);

  status = status_after(noise(RATE / 4, 200000));
  EQUAL(status.trouble, EW_ERROR_CLIPPING);
  EQUAL(status.clipping, 1);

  sound half = encoded(EW_PROFILE_TAP, RATE, EW_MAX_SHORT_PAYLOAD);
  half.count /= 2;
  EQUAL(status_after(half).receiving, EW_PROFILE_TAP);
}

static void arguments_are_checked(void) {
  ew_receiver *receiver = new_receiver(BOTH, RATE);
  int16_t *zeros = silence(64).samples;
  size_t used;
  OK(ew_receiver_push(receiver, NULL, 0, &used));
  EQUAL(used, 0);
  EQUAL(ew_receiver_push(receiver, NULL, 1, &used), EW_ERROR_NULL);
  EQUAL(ew_receiver_push(receiver, zeros, 1, NULL), EW_ERROR_NULL);
  EQUAL(ew_receiver_push(receiver, misaligned(zeros), 1, &used), EW_ERROR_ALIGNMENT);
  EQUAL(ew_receiver_push(receiver, zeros, 1, misaligned(zeros)), EW_ERROR_ALIGNMENT);
  EQUAL(ew_receiver_push(receiver, zeros, SIZE_MAX, &used), EW_ERROR_ARGUMENT);

  ew_reception reception = {.size = offsetof(ew_reception, rate_error_ppm) - 1};
  EQUAL(ew_receiver_poll(receiver, &reception), EW_ERROR_STRUCT_SIZE);
  EQUAL(ew_receiver_poll(receiver, misaligned(zeros)), EW_ERROR_ALIGNMENT);
  ew_input_status status = {.size = sizeof status - 1};
  EQUAL(ew_receiver_status(receiver, &status), EW_ERROR_STRUCT_SIZE);
  EQUAL(ew_receiver_status(receiver, NULL), EW_ERROR_NULL);
  EQUAL(ew_receiver_status(receiver, misaligned(zeros)), EW_ERROR_ALIGNMENT);
}

void test_receiver(void) {
  RUN(block_sizes_do_not_matter);
  RUN(only_the_chosen_profiles_are_heard);
  RUN(an_event_waits_until_it_is_polled);
  RUN(positions_go_on_after_finish);
  RUN(a_damaged_frame_is_an_event);
  RUN(status_describes_the_input);
  RUN(arguments_are_checked);
}
