#include "shop.h"

#include <valgrind/memcheck.h>

#define BLOCK (RATE / 100)

const ew_key issuer_secret = {{1, 11, 21}}, till_secret = {{2, 12, 22}};
const ew_key payer_secret = {{3, 13, 23}}, no_key = {{0}};
const ew_money price = {940, 978, 2};
const ew_terms usual_terms = {sizeof usual_terms, TODAY, 0, 0, 0};
const ew_card test_card = {sizeof test_card, 0, 2029, 4, CARD_NUMBER, "737", "A CARDHOLDER"};
const ew_outcome approval = {sizeof approval, EW_OUTCOME_APPROVED, "", "A1B2C3", "Thank you"};

const ew_key *issuer_key(void) {
  static ew_key key;
  if (is_filled(&key, sizeof key, 0)) OK(ew_issuer_public_key(&issuer_secret, &key));
  return &key;
}

ew_identity till_identity(uint32_t application) {
  static ew_key key;
  if (is_filled(&key, sizeof key, 0)) OK(ew_service_public_key(&till_secret, &key));
  return (ew_identity){sizeof(ew_identity), application, LAST_DAY, key, "M1", "T1", "Café"};
}

ew_credentials till_credentials(uint32_t application) {
  static uint8_t certificates[2][EW_CERTIFICATE_MAX_SIZE];
  static size_t lengths[2];
  int i = application == EW_APPLICATION_PAYMENT;
  ew_identity identity = till_identity(application);
  if (lengths[i] == 0)
    OK(ew_certificate_issue(&issuer_secret, &identity, certificates[i], EW_CERTIFICATE_MAX_SIZE,
                            &lengths[i]));
  return (ew_credentials){sizeof(ew_credentials), (uint32_t)lengths[i],
                          memcpy(guarded(lengths[i]), certificates[i], lengths[i]), &till_secret,
                          NULL};
}

const ew_fresh *fresh(uint64_t counter) {
  ew_fresh *made = guarded_fill(sizeof *made, 7);
  made->counter = counter;
  return made;
}

ew_link *new_link(size_t max_bytes) {
  size_t size;
  ew_link *link;
  OK(ew_link_size(EW_PROFILE_COUNTER, RATE, max_bytes, &size));
  OK(ew_link_init(guarded(size), size, EW_PROFILE_COUNTER, RATE, max_bytes, &link));
  return link;
}

static int32_t poll_terminal(side *self, uint32_t now) {
  return ew_terminal_poll(self->object, now, &self->event);
}

static int32_t poll_wallet(side *self, uint32_t now) {
  return ew_wallet_poll(self->object, now, TODAY, &self->event);
}

static int32_t poll_till(side *self, uint32_t now) {
  return ew_till_poll(self->object, now, &self->step);
}

static int32_t poll_payer(side *self, uint32_t now) {
  return ew_payer_poll(self->object, now, TODAY, &self->step);
}

static int32_t poll_service(side *self, uint32_t now) {
  return ew_service_poll(self->object, now, &self->event);
}

static int32_t poll_client(side *self, uint32_t now) {
  return ew_client_poll(self->object, now, TODAY, &self->event);
}

static side new_side(size_t size, size_t max_bytes, int32_t (*poll)(side *, uint32_t)) {
  side made = {.link = new_link(max_bytes), .object = guarded(size), .size = size, .poll = poll};
  made.event.size = sizeof made.event;
  made.step.size = sizeof made.step;
  return made;
}

side new_terminal(ew_credentials credentials) {
  size_t size;
  ew_terminal *terminal;
  OK(ew_terminal_size(&size));
  side made = new_side(size, 0, poll_terminal);
  OK(ew_terminal_init(made.object, size, made.link, &credentials, &terminal));
  CHECK(terminal == made.object);
  return made;
}

side new_wallet(size_t issuer_count) {
  size_t size;
  ew_wallet *wallet;
  OK(ew_wallet_size(&size));
  side made = new_side(size, 0, poll_wallet);
  OK(ew_wallet_init(made.object, size, made.link, issuer_key(), issuer_count, &payer_secret,
                    &wallet));
  CHECK(wallet == made.object);
  return made;
}

side new_till(ew_credentials credentials) {
  size_t size;
  ew_till *till;
  OK(ew_till_size(0, &size));
  side made = new_side(size, 0, poll_till);
  OK(ew_till_init(made.object, size, made.link, &credentials, 0, &till));
  return made;
}

side new_payer(void) {
  size_t size;
  ew_payer *payer;
  OK(ew_payer_size(&size));
  side made = new_side(size, 0, poll_payer);
  OK(ew_payer_init(made.object, size, made.link, issuer_key(), 1, &payer_secret, &payer));
  return made;
}

side new_service(ew_credentials credentials, size_t max_bytes) {
  size_t size;
  ew_service *service;
  OK(ew_service_size(max_bytes, &size));
  side made = new_side(size, max_bytes, poll_service);
  OK(ew_service_init(made.object, size, made.link, max_bytes, &credentials, &service));
  CHECK(service == made.object);
  return made;
}

side new_client(uint32_t application, size_t max_bytes) {
  size_t size;
  ew_client *client;
  OK(ew_client_size(max_bytes, &size));
  side made = new_side(size, max_bytes, poll_client);
  OK(ew_client_init(made.object, size, made.link, max_bytes, application, issuer_key(), 1,
                    &payer_secret, &client));
  CHECK(client == made.object);
  return made;
}

static void pass_block(shop *room) {
  int16_t first[BLOCK], second[BLOCK];
  size_t count;
  OK(ew_link_pull(room->till.link, first, BLOCK, &count));
  OK(ew_link_pull(room->payer.link, second, BLOCK, &count));
  OK(ew_link_push(room->till.link, second, BLOCK));
  OK(ew_link_push(room->payer.link, first, BLOCK));
  room->now += 10;
}

int32_t next_event(shop *room, side *wanted) {
  side *other = wanted == &room->till ? &room->payer : &room->till;
  for (int i = 0; i < 500; i++) {
    int32_t kind = event_after(room, wanted, 0);
    if (kind != EW_EVENT_NONE) return kind;
    if (!other->waiting) other->waiting = other->poll(other, room->now);
    pass_block(room);
  }
  return EW_EVENT_NONE;
}

int32_t event_after(shop *room, side *wanted, uint32_t milliseconds) {
  int32_t kind = wanted->waiting;
  wanted->waiting = EW_EVENT_NONE;
  room->now += milliseconds;
  return kind ? kind : wanted->poll(wanted, room->now);
}

int32_t next_step(shop *room, side *wanted) {
  for (;;) {
    int32_t kind = next_event(room, wanted);
    if (kind != EW_STEP_RECALL && kind != EW_STEP_STORE) return kind;
    OK(wanted == &room->till ? ew_till_reply(wanted->object, wanted->step.number, 1)
                             : ew_payer_reply(wanted->object, wanted->step.number, 1));
  }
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
