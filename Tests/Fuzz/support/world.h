/* What the parts of a scene share: the two sides, and the books that the audit keeps. */
#ifndef WORLD_H
#define WORLD_H

#include "inside.h"
#include "scenes.h"

/* The most that keeps a reply within one frame. */
#define MAX_BYTES 202
#define MAX_STEPS 24

typedef struct {
  size_t length;
  frame_payload bytes;
} message;

/* What the payer sealed, and what has become of it. */
typedef struct {
  uint64_t offer_id;
  message asked, answer;
  bool is_taken, is_answered, is_refused, is_over;
} request;

extern struct world {
  unsigned traits;
  side till, payer;
  uint32_t now;
  uint64_t counter, tills_offer, payers_offer, paid_offer;
  ew_key peer_key;
  struct {
    message message;
    uint8_t rung;
    ew_link *to;
  } played[16];
  size_t played_count, passed_count;
  request requests[MAX_STEPS + 2], *deciding;
  size_t request_count;
  uint8_t record[EW_RECORD_MAX_SIZE];
  size_t record_length;
  /* The wallet's own key or store was used against it, so it may believe anything. */
  bool is_misled;
} world;

extern const message usual_outcome;

static inline bool has(unsigned trait) { return world.traits & trait; }

static inline uint32_t application(void) {
  return has(TERMINAL | WALLET) ? EW_APPLICATION_PAYMENT : EW_APPLICATION_PRIVATE;
}

static inline request *latest_request(void) {
  return world.request_count ? &world.requests[world.request_count - 1] : NULL;
}

static inline message edited(message usual, size_t capacity) {
  usual.length = edit(usual.bytes, usual.length, capacity);
  return usual;
}

/* audit.c: polls both sides until they have nothing more to tell, and checks each event. */
void settle(void);

/* The steps that an input chooses from, in air.c and owners.c. */
void pass(void), lose(void), delay(void), replay(void), forge(void);
void offer(void), answer(void), cancel(void), agree(void);
void reply(void), ask_again(void), hail(void), stop(void), restart_payer(void);

#endif
