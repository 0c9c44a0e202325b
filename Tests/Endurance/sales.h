/* A terminal and a wallet in one noisy room, with every event checked. It has no state of its own,
 * so each thread may run a kiosk. */
#ifndef SALES_H
#define SALES_H

#include "run.h"

typedef struct {
  shop room; /* first, so that its `air` can find the rest */
  shop_memory memory;
  dice chance;
  uint64_t position;  /* the samples that the terminal's link has been given */
  uint64_t sales;     /* begun so far */
  uint64_t finish_at; /* when EW_EVENT_FINISHED is due, or 0 if it is not */
} kiosk;

void open_kiosk(kiosk *, uint32_t now_ms);

/* One payment, from the charge until both sides know the outcome. The acquirer takes that long. */
void sell(kiosk *, uint32_t acquirer_ms);

/* An offer that nobody answers, until it has expired. */
void offer_in_vain(kiosk *);

/* The terminal listens alone until that sample. */
void idle_until(kiosk *, uint64_t position);

#endif
