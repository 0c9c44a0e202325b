/* Carries sound both ways between the codec's interrupt and the main loop, so that the loop can
 * spend RING_BLOCKS - 1 blocks on cryptography or on writing flash without losing sound.
 *
 * One ring serves both directions. The interrupt takes a slot's block for the speaker and leaves
 * the microphone's in its place, and the loop does the opposite. Each count has one writer, so on
 * one core nothing needs a lock. */
#ifndef RING_H
#define RING_H

#include <string.h>

#include "../board.h"

#ifndef RING_BLOCKS
#define RING_BLOCKS 16
#endif

/* The ring, and the DMA's two halves after it, delay the speaker. */
#if (RING_BLOCKS + 2) * BLOCK_MS >= 250
#error "the ring is too long: the delay to the speaker must stay under 250 ms"
#endif

/* It starts as zeros, which is a ring full of silence for the speaker. */
typedef struct {
  int16_t slots[RING_BLOCKS][BLOCK];
  uint32_t codec_slot, loop_slot;
  volatile uint32_t recorded, heard; /* blocks that the interrupt and the loop took; may wrap */
  volatile uint32_t lost, most_waiting;
} ring;

static inline uint32_t ring_waiting(const ring *self) { return self->recorded - self->heard; }

/* `in` and `out` must be two different blocks. */
static inline void ring_swap(ring *self, uint32_t *slot, const int16_t *in, int16_t *out) {
  __asm__ volatile("" ::: "memory"); /* the compiler must not move the copies past the counts */
  memcpy(out, self->slots[*slot], sizeof *self->slots);
  memcpy(self->slots[*slot], in, sizeof *self->slots);
  *slot = (*slot + 1) % RING_BLOCKS;
  __asm__ volatile("" ::: "memory");
}

/* For the interrupt. If the loop is too late, the block is lost and the speaker gets silence. */
static inline void ring_from_codec(ring *self, const int16_t *microphone, int16_t *speaker) {
  if (ring_waiting(self) == RING_BLOCKS) {
    memset(speaker, 0, sizeof *self->slots);
    self->lost++;
    return;
  }
  ring_swap(self, &self->codec_slot, microphone, speaker);
  self->recorded++;
  if (ring_waiting(self) > self->most_waiting) self->most_waiting = ring_waiting(self);
}

/* For the main loop, once a block is waiting. */
static inline void ring_from_loop(ring *self, const int16_t *speaker, int16_t *microphone) {
  ring_swap(self, &self->loop_slot, speaker, microphone);
  self->heard++;
}

#endif
