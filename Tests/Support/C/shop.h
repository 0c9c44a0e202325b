/* The parties of parties.h in guarded memory of exactly their size, for the tests of the C
 * interface and for the fuzz targets. */
#ifndef SHOP_H
#define SHOP_H

#include "check.h"
#include "parties.h"

#define SAME(got, wanted) EQUAL(strcmp(got, wanted), 0)

extern const ew_key no_key;

const ew_key *issuer_key(void);
ew_identity till_identity(uint32_t application);
/* For EW_APPLICATION_PAYMENT or EW_APPLICATION_PRIVATE. */
ew_credentials till_credentials(uint32_t application);
const ew_fresh *fresh(uint64_t counter);

/* On the fastest profile alone, which keeps Valgrind quick. */
settings usual_settings(uint32_t application, size_t max_bytes);
#define PAYING usual_settings(EW_APPLICATION_PAYMENT, 0)
/* Only a service or a client takes `max_bytes`. */
side new_side(role, settings);
shop new_shop(role till, role payer, settings);

/* Lets sound pass until that side has an event, for five seconds at most. */
int32_t next_event(shop *, side *);
/* Polls that side alone, this much later and with no sound. */
int32_t event_after(shop *, side *, uint32_t milliseconds);

/* Replies yes to that side's questions about its history, and returns the next other step. */
int32_t next_step(shop *, side *);
/* Starts a till and a payer, and goes on until the payer may approve. */
void show_sale(shop *, const ew_sale *);
/* The same, and the payer pays with the test card. Returns the till's next step. */
int32_t present_card(shop *, const ew_sale *);

int holds(const side *, const void *bytes, size_t count);

#endif
