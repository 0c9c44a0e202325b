/* The two sides of an exchange, and the sound between them, for every test in C. It uses no C
 * library and no memory but its caller's, so it runs on microcontrollers and in threads. */
#ifndef PARTIES_H
#define PARTIES_H

#include "ewallet.h"

/* Each program has its own. It is told of every expectation that does not hold. */
void fail(const char *what);
#define REQUIRE(condition) ((condition) ? (void)0 : fail(#condition))

#define TODAY 20270615u
#define LAST_DAY 20271231u
#define CARD_NUMBER "4111111111111111"

extern const ew_key issuer_secret, till_secret, payer_secret;
extern const ew_identity usual_identity; /* without its key */
extern const ew_money price;
extern const ew_terms usual_terms;
extern const ew_card test_card;
extern const ew_outcome approval;

typedef struct {
  ew_identity identity; /* the caller's, but for its key */
  /* If not null, it is called for each thing that is made from a secret and then made public. */
  void (*hand_out)(const void *bytes, size_t count);
  ew_key issuer;
  uint8_t certificate[EW_CERTIFICATE_MAX_SIZE];
} papers;

/* Fills in the two public keys and the certificate. The result points to it and to `secret`. */
ew_credentials certify(papers *, const ew_key *signer_secret, const ew_key *secret);

typedef enum { AS_TERMINAL, AS_WALLET, AS_TILL, AS_PAYER, AS_SERVICE, AS_CLIENT } role;

/* Each role reads what applies to it. */
typedef struct {
  uint32_t profiles, rate, today, application;
  size_t max_bytes, issuer_count;
  const ew_key *issuers, *payer_secret;
  ew_credentials credentials;
} settings;

#define BLOCK_MS 10
#define LONGEST_BLOCK 480

typedef struct {
  settings settings;
  role role;
  ew_link *link; /* these two are also the starts of their memory */
  void *object;
  size_t link_size, size;
  ew_event event;
  ew_step step;    /* in place of that, for a till or a payer */
  int32_t waiting; /* an event that came while the other side's was awaited */
  int16_t speaker[LONGEST_BLOCK];
  size_t played; /* how many of those samples are sound */
} side;

void open_link(side *, const settings *, void *memory, size_t size);
/* Comes after open_link(). A second call restarts the party on the same link. */
void open_party(side *, role, void *memory, size_t size);
int32_t poll_side(side *, uint32_t now_ms);
/* If that step asks to recall or to store, this replies that it is done and returns 1. */
int keep_history(side *, int32_t kind);
void play_block(side *);
void hear_block(side *, const int16_t *samples);

typedef struct shop {
  side till, payer;
  uint32_t now; /* both sides' clock, in milliseconds */
  /* If null, each side hears the other alone. If not, both hear `mix`, the mean of their speakers,
   * after this has listened to it or changed it. */
  void (*air)(struct shop *);
  int is_payer_away; /* with `air`: the till alone plays and hears */
  int16_t mix[LONGEST_BLOCK];
} shop;

/* Enough for any role, with `max_bytes` of 0. */
typedef struct {
  EW_MEMORY(links[2], EW_LINK_MAX_SIZE);
  EW_MEMORY(parties[2], EW_PAYER_MAX_SIZE);
} shop_memory;

void open_links(shop *, const settings *, shop_memory *);
/* Each party gets just the size that the header states for it. Not for a service or a client. */
void open_stated(shop *, role, shop_memory *);
/* Passes a block of sound both ways, and moves the clock on. */
void pass_block(shop *);

#endif
