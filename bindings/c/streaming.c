/* A sender and a receiver that work in blocks of 10 ms, as they would on an audio driver's
 * buffers. Here each block goes straight from the one to the other.
 *
 *   gcc -IInclude bindings/c/streaming.c build/libewallet.a && ./a.out */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "ewallet.h"

#define RATE 48000
#define BLOCK (RATE / 100)
#define PROFILES (EW_PROFILE_TAP | EW_PROFILE_TONES)

static EW_MEMORY(sender_memory, EW_SENDER_MAX_SIZE);
static EW_MEMORY(receiver_memory, EW_RECEIVER_MAX_SIZE);
static ew_sender *sender;
static ew_receiver *receiver;

static int32_t check(int32_t result) {
  if (result < 0) {
    fprintf(stderr, "%s\n", ew_strerror(result));
    exit(EXIT_FAILURE);
  }
  return result;
}

static void handle_events(void) {
  ew_reception heard = {.size = sizeof heard};
  int32_t event;
  while ((event = check(ew_receiver_poll(receiver, &heard))) != EW_EVENT_NONE) {
    if (event != EW_EVENT_MESSAGE) continue;
    printf("%.2f s, SNR %d dB: ", (double)heard.start / RATE, (int)heard.snr_db);
    /* Anyone can play a message, so keep control characters away from the terminal. */
    for (uint32_t i = 0; i < heard.length; i++)
      putchar(heard.payload[i] >= ' ' && heard.payload[i] <= '~' ? heard.payload[i] : '?');
    putchar('\n');
  }
}

/* Call this with each block from the microphone. A push stops early when there is an event. */
static void hear(const int16_t *samples, size_t count) {
  while (count > 0) {
    size_t used;
    check(ew_receiver_push(receiver, samples, count, &used));
    handle_events();
    samples += used;
    count -= used;
  }
}

static void say(uint32_t profile, const char *text) {
  int16_t block[BLOCK];
  size_t count;
  check(ew_sender_start(sender, profile, text, strlen(text)));
  do {
    check(ew_sender_pull(sender, block, BLOCK, &count));
    hear(block, BLOCK); /* a real sender gives the block to its speaker */
  } while (count == BLOCK);
}

int main(void) {
  check(ew_sender_init(sender_memory, sizeof sender_memory, PROFILES, RATE, &sender));
  check(ew_receiver_init(receiver_memory, sizeof receiver_memory, PROFILES, RATE, &receiver));

  say(EW_PROFILE_TAP, "quick, from close by");
  say(EW_PROFILE_TONES, "slow, from afar");

  /* Only a recording ends. With a live microphone, just keep pushing. */
  check(ew_receiver_finish(receiver));
  handle_events();
  return EXIT_SUCCESS;
}
