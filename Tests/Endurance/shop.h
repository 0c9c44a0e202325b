/* A terminal and a wallet in one noisy room, with every event checked. It has no state of its own,
 * so each thread may run a shop. */
#ifndef SHOP_H
#define SHOP_H

#include "air.h"

typedef struct {
  EW_MEMORY(till_link_memory, EW_LINK_MAX_SIZE);
  EW_MEMORY(payer_link_memory, EW_LINK_MAX_SIZE);
  EW_MEMORY(terminal_memory, EW_TERMINAL_MAX_SIZE);
  EW_MEMORY(wallet_memory, EW_WALLET_MAX_SIZE);
  ew_link *till_link, *payer_link;
  ew_terminal *terminal;
  ew_wallet *wallet;
  dice chance;
  uint64_t position;  /* the samples that the terminal's link has been given */
  uint32_t now_ms;    /* both sides' clock */
  uint64_t sales;     /* begun so far */
  uint64_t finish_at; /* when EW_EVENT_FINISHED is due, or 0 if it is not */
} shop;

void open_shop(shop *, uint32_t profiles, uint32_t now_ms);

/* One payment, from the charge until both sides know the outcome. The acquirer takes that long. */
void sell(shop *, uint32_t acquirer_ms);

/* An offer that nobody answers, until it has expired. */
void offer_in_vain(shop *);

/* The terminal listens alone until that sample. */
void idle_until(shop *, uint64_t position);

#endif
