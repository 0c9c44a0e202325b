#include "parties.h"

const ew_key issuer_secret = {{1, 11, 21}}, till_secret = {{2, 12, 22}};
const ew_key payer_secret = {{3, 13, 23}};
const ew_identity usual_identity = {
    sizeof usual_identity, EW_APPLICATION_PAYMENT, LAST_DAY, {{0}}, "M1", "T1", "Café"};
const ew_money price = {940, 978, 2};
const ew_terms usual_terms = {sizeof usual_terms, TODAY, 0, 0, 0};
const ew_card test_card = {sizeof test_card, 0, 2029, 4, CARD_NUMBER, "737", "A CARDHOLDER"};
const ew_outcome approval = {sizeof approval, EW_OUTCOME_APPROVED, "", "A1B2C3", "Thank you"};

ew_credentials certify(papers *self, const ew_key *signer_secret, const ew_key *secret) {
  size_t length = 0;
  REQUIRE(!ew_issuer_public_key(signer_secret, &self->issuer));
  REQUIRE(!ew_service_public_key(secret, &self->identity.key));
  if (self->hand_out) {
    self->hand_out(&self->issuer, sizeof self->issuer);
    self->hand_out(&self->identity.key, sizeof self->identity.key);
  }
  REQUIRE(!ew_certificate_issue(signer_secret, &self->identity, self->certificate,
                                sizeof self->certificate, &length));
  if (self->hand_out) self->hand_out(self->certificate, length);
  ew_credentials made = {sizeof made, (uint32_t)length, self->certificate, secret, NULL};
  return made;
}

void open_link(side *self, const settings *given, void *memory, size_t size) {
  self->settings = *given;
  self->link_size = size;
  REQUIRE(given->rate / 100 <= LONGEST_BLOCK);
  REQUIRE(!ew_link_init(memory, size, given->profiles, given->rate, given->max_bytes, &self->link));
}

static int32_t init(side *self, void *memory, size_t size) {
  const settings *with = &self->settings;
  ew_link *link = self->link;
  void *handle = &self->object;
  switch (self->role) {
  case AS_TERMINAL: return ew_terminal_init(memory, size, link, &with->credentials, handle);
  case AS_TILL: return ew_till_init(memory, size, link, &with->credentials, 0, handle);
  case AS_SERVICE:
    return ew_service_init(memory, size, link, with->max_bytes, &with->credentials, handle);
  case AS_WALLET:
    return ew_wallet_init(memory, size, link, with->issuers, with->issuer_count, with->payer_secret,
                          handle);
  case AS_PAYER:
    return ew_payer_init(memory, size, link, with->issuers, with->issuer_count, with->payer_secret,
                         handle);
  default:
    return ew_client_init(memory, size, link, with->max_bytes, with->application, with->issuers,
                          with->issuer_count, with->payer_secret, handle);
  }
}

void open_party(side *self, role part, void *memory, size_t size) {
  self->role = part;
  self->size = size;
  self->event.size = sizeof self->event;
  self->step.size = sizeof self->step;
  REQUIRE(!init(self, memory, size) && self->object == memory);
}

int32_t poll_side(side *self, uint32_t now_ms) {
  uint32_t today = self->settings.today;
  switch (self->role) {
  case AS_TERMINAL: return ew_terminal_poll(self->object, now_ms, &self->event);
  case AS_TILL: return ew_till_poll(self->object, now_ms, &self->step);
  case AS_SERVICE: return ew_service_poll(self->object, now_ms, &self->event);
  case AS_WALLET: return ew_wallet_poll(self->object, now_ms, today, &self->event);
  case AS_PAYER: return ew_payer_poll(self->object, now_ms, today, &self->step);
  default: return ew_client_poll(self->object, now_ms, today, &self->event);
  }
}

int keep_history(side *self, int32_t kind) {
  if (kind != EW_STEP_RECALL && kind != EW_STEP_STORE) return 0;
  if (self->role == AS_TILL) REQUIRE(!ew_till_reply(self->object, self->step.number, 1));
  else REQUIRE(!ew_payer_reply(self->object, self->step.number, 1));
  return 1;
}

static size_t block_length(const side *self) { return self->settings.rate / (1000 / BLOCK_MS); }

void play_block(side *self) {
  REQUIRE(!ew_link_pull(self->link, self->speaker, block_length(self), &self->played));
}

void hear_block(side *self, const int16_t *samples) {
  REQUIRE(!ew_link_push(self->link, samples, block_length(self)));
}

void open_links(shop *room, const settings *given, shop_memory *memory) {
  open_link(&room->till, given, memory->links[0], EW_LINK_MAX_SIZE);
  open_link(&room->payer, given, memory->links[1], EW_LINK_MAX_SIZE);
}

void open_stated(shop *room, role part, shop_memory *memory) {
  static const size_t sizes[] = {EW_TERMINAL_MAX_SIZE, EW_WALLET_MAX_SIZE, EW_TILL_MAX_SIZE,
                                 EW_PAYER_MAX_SIZE};
  int pays = part == AS_WALLET || part == AS_PAYER;
  open_party(pays ? &room->payer : &room->till, part, memory->parties[pays], sizes[part]);
}

void pass_block(shop *room) {
  side *till = &room->till, *payer = room->is_payer_away ? NULL : &room->payer;
  play_block(till);
  if (payer) play_block(payer);
  if (room->air) {
    const int16_t *other = (payer ? payer : till)->speaker;
    for (size_t i = 0, length = block_length(till); i < length; i++)
      room->mix[i] = (int16_t)((till->speaker[i] + other[i]) / 2);
    room->air(room);
  }
  hear_block(till, room->air ? room->mix : room->payer.speaker);
  if (payer) hear_block(payer, room->air ? room->mix : till->speaker);
  room->now += BLOCK_MS;
}
