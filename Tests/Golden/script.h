/* What the two sides do in the golden payment. The caller moves the sound. */
#ifndef SCRIPT_H
#define SCRIPT_H

#include "../Support/C/parties.h"

extern shop room;

/* Comes first: it makes the key that the wallet trusts, and checks the golden certificate. */
void issue_certificate(void);
/* Comes before each pair of sides, and sets the clock to 0. */
void begin_links(uint32_t profiles, uint32_t rate);

void payment_begin(void);
/* A step polls once a block, and returns 1 once that side has the golden outcome. */
int terminal_step(void);
int wallet_step(void);

/* The same two under the library's rules, with any kind of sale. The units are the amount's. */
typedef struct {
  uint32_t kind, tip_limit, chosen;
  const ew_key *master_key;    /* of the token's bank, or null to pay by card */
  const char *approved_amount; /* in part, or empty */
} order;

void till_begin(void);
void till_charge(const order *, uint32_t silent);
int till_step(void);
void payer_begin(uint32_t silent);
int payer_step(void);

#define GOLDEN_TOKEN_NUMBER "4895370012003478"

/* What the till handed to its acquirer. */
extern uint8_t till_emv[EW_EMV_MAX_SIZE];
extern size_t till_emv_length;

#endif
