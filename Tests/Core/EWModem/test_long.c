/* Long messages: the memory that they borrow, and their errors. */
#include "../../Support/C/check.h"

/* Three parts of 234 bytes, the last with one of padding, and one spare. */
#define LENGTH 701
#define FRAMES 4

static sound first_frames_lost(size_t lost) {
  sound sending = encoded(EW_PROFILE_DESK, RATE, LENGTH);
  memset(sending.samples, 0, sending.count / FRAMES * lost * sizeof *sending.samples);
  return sending;
}

static int32_t decode(sound heard, void *payload, size_t capacity, size_t *length) {
  return ew_decode(guarded(EW_RECEIVER_MAX_SIZE), EW_RECEIVER_MAX_SIZE, RATE, heard.samples,
                   heard.count, payload, capacity, length);
}

static void it_is_repaired_in_an_unaligned_buffer_of_just_its_size(void) {
  uint8_t *payload = misaligned(guarded(LENGTH + 1));
  size_t length;
  OK(decode(first_frames_lost(1), payload, LENGTH, &length));
  EQUAL(length, LENGTH);
  EQUAL(memcmp(payload, payload_of(LENGTH), LENGTH), 0);
}

static void a_short_buffer_is_left_alone_and_told_the_size(void) {
  uint8_t *payload = guarded_fill(LENGTH - 1, 0xEE);
  size_t length;
  EQUAL(decode(first_frames_lost(0), payload, LENGTH - 1, &length), EW_ERROR_CAPACITY);
  EQUAL(length, LENGTH);
  CHECK(is_filled(payload, LENGTH - 1, 0xEE));
}

static void an_incomplete_one_leaves_no_bytes(void) {
  uint8_t *payload = guarded(LENGTH);
  size_t length;
  EQUAL(decode(first_frames_lost(2), payload, LENGTH, &length), EW_ERROR_INCOMPLETE);
  EQUAL(length, 0);
  CHECK(is_filled(payload, LENGTH, 0));
  sound then_short = joined(first_frames_lost(2), encoded(EW_PROFILE_DESK, RATE, 3));
  OK(decode(then_short, payload, LENGTH, &length));
  EQUAL(length, 3);
  CHECK(is_filled(payload + 3, LENGTH - 3, 0));
}

static void without_a_buffer_the_status_says_so(void) {
  ew_receiver *receiver = new_receiver(EW_PROFILE_DESK, RATE);
  sound sending = first_frames_lost(0);
  ew_reception heard = {.size = sizeof heard};
  ew_input_status status = {.size = sizeof status};
  size_t used;
  OK(ew_receiver_push(receiver, sending.samples, sending.count, &used));
  EQUAL(ew_receiver_poll(receiver, &heard), EW_EVENT_TOO_LONG);
  CHECK(heard.length == LENGTH && heard.parts_needed == 3 && heard.payload == NULL);
  OK(ew_receiver_status(receiver, &status));
  EQUAL(status.trouble, EW_ERROR_CAPACITY);
}

static void arguments_are_checked(void) {
  ew_receiver *receiver = new_receiver(EW_PROFILE_DESK, RATE);
  ew_sender *sender = new_sender(EW_PROFILE_DESK, RATE);
  OK(ew_receiver_set_buffer(receiver, NULL, 0));
  EQUAL(ew_receiver_set_buffer(receiver, NULL, 1), EW_ERROR_NULL);
  EQUAL(ew_receiver_set_buffer(receiver, guarded(1), SIZE_MAX), EW_ERROR_ARGUMENT);
  EQUAL(ew_receiver_set_buffer((ew_receiver *)sender, NULL, 0), EW_ERROR_OBJECT);
  OK(ew_sender_set_redundancy(sender, EW_MAX_REDUNDANCY));
  EQUAL(ew_sender_set_redundancy(sender, EW_MAX_REDUNDANCY + 1), EW_ERROR_ARGUMENT);
  EQUAL(ew_sender_set_redundancy(NULL, 0), EW_ERROR_NULL);
}

void test_long(void) {
  RUN(it_is_repaired_in_an_unaligned_buffer_of_just_its_size);
  RUN(a_short_buffer_is_left_alone_and_told_the_size);
  RUN(an_incomplete_one_leaves_no_bytes);
  RUN(without_a_buffer_the_status_says_so);
  RUN(arguments_are_checked);
}
