#include "shop.h"

#include <valgrind/memcheck.h>

const ew_key no_key = {{0}};

void fail(const char *what) { check_equal(0, 1, what, __FILE__, __LINE__); }

typedef struct {
  papers papers;
  ew_credentials credentials;
} certified;

/* Each is made once, since signing is slow under Valgrind. */
static const certified *certified_for(uint32_t application) {
  static certified all[2];
  certified *made = &all[application == EW_APPLICATION_PAYMENT];
  if (made->credentials.size) return made;
  made->papers.identity = usual_identity;
  made->papers.identity.application = application;
  made->credentials = certify(&made->papers, &issuer_secret, &till_secret);
  return made;
}

const ew_key *issuer_key(void) { return &certified_for(EW_APPLICATION_PAYMENT)->papers.issuer; }

ew_identity till_identity(uint32_t application) {
  return certified_for(application)->papers.identity;
}

ew_credentials till_credentials(uint32_t application) {
  ew_credentials made = certified_for(application)->credentials;
  size_t length = made.certificate_length;
  made.certificate = memcpy(guarded(length), made.certificate, length);
  return made;
}

const ew_fresh *fresh(uint64_t counter) {
  ew_fresh *made = guarded_fill(sizeof *made, 7);
  made->counter = counter;
  return made;
}

settings usual_settings(uint32_t application, size_t max_bytes) {
  return (settings){.profiles = EW_PROFILE_COUNTER, .rate = RATE, .today = TODAY,
                    .application = application, .max_bytes = max_bytes,
                    .issuers = issuer_key(), .issuer_count = 1, .payer_secret = &payer_secret,
                    .credentials = till_credentials(application)};
}

side new_side(role part, settings with) {
  side made = {.role = part};
  size_t size;
  if (part != AS_SERVICE && part != AS_CLIENT) with.max_bytes = 0;
  OK(ew_link_size(with.profiles, with.rate, with.max_bytes, &size));
  open_link(&made, &with, guarded(size), size);
  OK(part == AS_TERMINAL  ? ew_terminal_size(&size)
     : part == AS_WALLET  ? ew_wallet_size(&size)
     : part == AS_TILL    ? ew_till_size(0, &size)
     : part == AS_PAYER   ? ew_payer_size(&size)
     : part == AS_SERVICE ? ew_service_size(with.max_bytes, &size)
                          : ew_client_size(with.max_bytes, &size));
  open_party(&made, part, guarded(size), size);
  return made;
}

shop new_shop(role till, role payer, settings with) {
  return (shop){.till = new_side(till, with), .payer = new_side(payer, with)};
}

int32_t next_event(shop *room, side *wanted) {
  side *other = wanted == &room->till ? &room->payer : &room->till;
  for (int i = 0; i < 500; i++) {
    int32_t kind = event_after(room, wanted, 0);
    if (kind != EW_EVENT_NONE) return kind;
    if (!other->waiting) other->waiting = poll_side(other, room->now);
    pass_block(room);
  }
  return EW_EVENT_NONE;
}

int32_t event_after(shop *room, side *wanted, uint32_t milliseconds) {
  int32_t kind = wanted->waiting;
  wanted->waiting = EW_EVENT_NONE;
  room->now += milliseconds;
  return kind ? kind : poll_side(wanted, room->now);
}

int32_t next_step(shop *room, side *wanted) {
  int32_t kind;
  do kind = next_event(room, wanted);
  while (keep_history(wanted, kind));
  return kind;
}

void show_sale(shop *room, const ew_sale *sale) {
  side *payer = &room->payer;
  OK(ew_till_start(room->till.object, sale, &usual_terms, fresh(1)));
  EQUAL(next_step(room, &room->till), EW_STEP_OFFER);
  OK(ew_payer_start(payer->object, &(ew_wishes){.size = sizeof(ew_wishes)}));
  EQUAL(next_step(room, payer), EW_STEP_LISTENING);
  EQUAL(next_step(room, payer), EW_STEP_OFFER);
  EQUAL(next_step(room, payer), EW_STEP_CONFIRM);
}

int32_t present_card(shop *room, const ew_sale *sale) {
  side *payer = &room->payer;
  show_sale(room, sale);
  ew_approval said = {.size = sizeof said, .card = &test_card};
  OK(ew_payer_approve(payer->object, payer->step.number, &said, fresh(1)));
  EQUAL(next_step(room, payer), EW_STEP_SENDING);
  return next_step(room, &room->till);
}

int holds(const side *self, const void *bytes, size_t count) {
  uint8_t *copy = memcpy(guarded(self->size), self->object, self->size);
  VALGRIND_MAKE_MEM_DEFINED(copy, self->size); /* the padding of structs */
  for (size_t at = 0; at + count <= self->size; at++)
    if (copy[at] == *(const uint8_t *)bytes && memcmp(copy + at, bytes, count) == 0) return 1;
  return 0;
}
