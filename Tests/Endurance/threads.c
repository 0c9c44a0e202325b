/* For a race detector. Two threads each send a message and make a payment with objects of their
 * own. With --share they give samples to one receiver, which the detector must report. */
#include <pthread.h>
#include <string.h>

#include "sales.h"

typedef struct {
  pthread_t thread;
  EW_MEMORY(memory, EW_RECEIVER_MAX_SIZE);
  int16_t sound[2 * RATE];
  kiosk stall;
} worker;

static worker workers[2];
static ew_receiver *shared;

static void round_trip(worker *self, uint32_t profile) {
  char byte = 0;
  size_t count, length;
  EXPECT(0, ew_encode(self->memory, sizeof self->memory, profile, EW_MIN_RATE * 2, "!", 1,
                      self->sound, COUNT(self->sound), &count) == EW_OK);
  EXPECT(0, ew_decode(self->memory, sizeof self->memory, EW_MIN_RATE * 2, self->sound, count, &byte,
                      1, &length) == EW_OK);
  EXPECT(0, byte == '!');
}

static void *work_apart(void *argument) {
  worker *self = argument;
  round_trip(self, EW_PROFILE_TAP);
  round_trip(self, EW_PROFILE_TONES);
  open_kiosk(&self->stall, 0);
  sell(&self->stall, 0);
  return NULL;
}

static void *work_on_one_receiver(void *argument) {
  worker *self = argument;
  size_t used;
  ew_receiver_push(shared, self->sound, BLOCK, &used);
  return NULL;
}

int main(int count, char **words) {
  int shares = count == 2 && strcmp(words[1], "--share") == 0;
  if (shares)
    EXPECT(0, ew_receiver_init(workers->memory, sizeof workers->memory, EW_PROFILE_TAP, RATE,
                               &shared) == EW_OK);
  void *(*work)(void *) = shares ? work_on_one_receiver : work_apart;
  for (worker *each = workers; each < workers + COUNT(workers); each++)
    EXPECT(0, !pthread_create(&each->thread, NULL, work, each));
  for (worker *each = workers; each < workers + COUNT(workers); each++)
    EXPECT(0, !pthread_join(each->thread, NULL));
  return 0;
}
