/* The jobs of overhead.py, as a C program would do them. Each lies between two marks, whose
 * times it prints, and at which callgrind counts. */
#define _POSIX_C_SOURCE 200809L

#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

#include "ewallet.h"

enum { RATE = 48000, BLOCK = 480, BLOCKS = 200, COUNT = BLOCK * BLOCKS, TODAY = 20300615 };

static EW_MEMORY(memory, EW_RECEIVER_MAX_SIZE);
static EW_MEMORY(wallet_memory, EW_WALLET_MAX_SIZE);
static int16_t sound[COUNT], block[BLOCK];
static uint8_t payload[128];

static struct timespec marks[12];
static int mark_count;

static void mark(void) {
  (void)getppid();
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &marks[mark_count++]);
}

static int32_t checked(int32_t result) {
  if (result >= 0) return result;
  fprintf(stderr, "%s\n", ew_strerror(result));
  exit(1);
}

/* Returns the number of messages. */
static int hear(ew_receiver *receiver, const int16_t *samples, size_t count) {
  ew_reception reception = {.size = sizeof reception};
  int messages = 0;
  for (size_t done = 0, used; done < count; done += used) {
    checked(ew_receiver_push(receiver, samples + done, count - done, &used));
    while (checked(ew_receiver_poll(receiver, &reception))) messages += reception.payload != NULL;
  }
  return messages;
}

static ew_receiver *new_receiver(uint32_t profiles) {
  ew_receiver *receiver;
  checked(ew_receiver_init(memory, sizeof memory, profiles, RATE, &receiver));
  return receiver;
}

static int decode(void) {
  ew_receiver *receiver = new_receiver(EW_EVERY_PROFILE);
  ew_reception reception = {.size = sizeof reception};
  int messages = hear(receiver, sound, COUNT);
  checked(ew_receiver_finish(receiver));
  while (checked(ew_receiver_poll(receiver, &reception))) messages += reception.payload != NULL;
  return messages;
}

static int stream(uint32_t profiles) {
  ew_receiver *receiver = new_receiver(profiles);
  int messages = 0;
  mark();
  for (int i = 0; i < BLOCKS; i++) messages += hear(receiver, sound + i * BLOCK, BLOCK);
  mark();
  return messages;
}

static void send_blocks(void) {
  ew_sender *sender;
  size_t count, sounding;
  checked(ew_sender_init(memory, sizeof memory, EW_PROFILE_TAP, RATE, &sender));
  checked(ew_sender_start(sender, EW_PROFILE_TAP, payload, sizeof payload));
  checked(ew_sender_remaining(sender, &count));
  mark();
  for (size_t i = 0; i < count / BLOCK; i++)
    checked(ew_sender_pull(sender, block, BLOCK, &sounding));
  mark();
}

static void listen_for_offers(void) {
  ew_link *link;
  ew_wallet *wallet;
  ew_key secret = {{1}};
  ew_event event = {.size = sizeof event};
  size_t sounding;
  checked(ew_link_init(memory, sizeof memory, EW_EVERY_PROFILE, RATE, 0, &link));
  checked(ew_wallet_init(wallet_memory, sizeof wallet_memory, link, NULL, 0, &secret, &wallet));
  mark();
  for (uint32_t i = 0; i < BLOCKS; i++) {
    checked(ew_link_pull(link, block, BLOCK, &sounding));
    checked(ew_link_push(link, sound + i * BLOCK, BLOCK));
    while (checked(ew_wallet_poll(wallet, 10 * (i + 1), TODAY, &event))) continue;
  }
  mark();
}

static int run_jobs(void) {
  static int16_t encoded[COUNT];
  size_t count;
  mark();
  checked(ew_encode(memory, sizeof memory, EW_PROFILE_TAP, RATE, payload, sizeof payload, encoded,
                    COUNT, &count));
  mark();
  mark();
  int messages = decode();
  mark();
  send_blocks();
  messages += stream(EW_EVERY_PROFILE);
  messages += stream(EW_PROFILE_TAP);
  listen_for_offers();
  return messages;
}

/* Standard input is the recording, which holds one message. The first round only warms up. */
int main(void) {
  if (fread(sound, sizeof *sound, COUNT, stdin) != COUNT) return 1;
  for (size_t i = 0; i < sizeof payload; i++) payload[i] = (uint8_t)i;
  for (int round = 0; round < 2; round++) {
    mark_count = 0;
    if (run_jobs() != 3) return 1;
  }
  for (int i = 0; i < mark_count; i++) printf("%ld%09ld\n", marks[i].tv_sec, marks[i].tv_nsec);
  return 0;
}
