#include "sales.h"

#include <stdio.h>
#include <string.h>

#define OFFER_SECONDS 20
#define LINGER_SECONDS 30
#define MUST(condition) EXPECT(self->position, condition)

static void add_noise(shop *room) { pass_through_air(&((kiosk *)room)->chance, room->mix); }

void open_kiosk(kiosk *self, uint32_t now_ms) {
  papers till = {.identity = usual_identity};
  settings with = {.profiles = EW_LINK_AUDIBLE, .rate = RATE, .today = TODAY,
                   .issuers = &till.issuer, .issuer_count = 1, .payer_secret = &payer_secret,
                   .credentials = certify(&till, &issuer_secret, &till_secret)};
  memset(self, 0, sizeof *self);
  self->room.now = now_ms;
  self->room.air = add_noise;
  open_links(&self->room, &with, &self->memory);
  open_stated(&self->room, AS_TERMINAL, &self->memory);
  open_stated(&self->room, AS_WALLET, &self->memory);
}

static void go_on(kiosk *self, int has_payer) {
  self->room.is_payer_away = !has_payer;
  pass_block(&self->room);
  self->position += BLOCK;
}

static int32_t poll_till(kiosk *self) { return poll_side(&self->room.till, self->room.now); }

static ew_fresh fresh(kiosk *self) {
  ew_fresh made = {.counter = self->sales};
  roll_bytes(&self->chance, made.entropy, sizeof made.entropy);
  return made;
}

typedef struct {
  ew_money amount;
  char id[21];
  ew_outcome outcome;
  uint64_t offer_id, decide_at;
  int is_approved_by_payer, is_known_to_till, is_known_to_payer;
} sale;

static int waits_for_hail(const kiosk *self) { return self->sales % 2 == 1; }

static sale charge(kiosk *self) {
  sale made = {.amount = {1 + roll(&self->chance, 100000), 978, 2},
               .outcome = {.size = sizeof made.outcome, .kind = EW_OUTCOME_DECLINED}};
  snprintf(made.id, sizeof made.id, "S%u", (unsigned)++self->sales);
  snprintf(made.outcome.text, sizeof made.outcome.text, "Receipt for %s", made.id);
  if (roll(&self->chance, 5) > 0) {
    made.outcome.kind = EW_OUTCOME_APPROVED;
    strcpy(made.outcome.authorization_code, "A1B2C3");
  }
  ew_terms terms = {.size = sizeof terms, .today = TODAY, .lifetime = OFFER_SECONDS};
  terms.on_hail = (uint32_t)waits_for_hail(self);
  ew_fresh newness = fresh(self);
  side *till = &self->room.till;
  MUST(ew_terminal_charge(till->object, &made.amount, made.id, &terms, &newness) == EW_OK);
  MUST(poll_till(self) == EW_EVENT_OFFER);
  made.offer_id = till->event.offer_id;
  return made;
}

static int is_about(const ew_event *event, const sale *wanted) {
  return event->offer_id == wanted->offer_id && event->amount->units == wanted->amount.units &&
         strcmp(event->sale_id, wanted->id) == 0;
}

static int ends_as(const ew_event *event, const sale *wanted) {
  return event->outcome->kind == wanted->outcome.kind &&
         strcmp(event->outcome->text, wanted->outcome.text) == 0;
}

static void serve_till(kiosk *self, sale *open, uint32_t acquirer_ms) {
  const ew_event *event = &self->room.till.event;
  int32_t kind;
  if (self->position == open->decide_at)
    MUST(ew_terminal_decide(self->room.till.object, open->offer_id, &open->outcome) == EW_OK);
  while ((kind = poll_till(self)) != EW_EVENT_NONE) {
    MUST(kind == (open->decide_at ? EW_EVENT_OUTCOME : EW_EVENT_AUTHORIZE));
    MUST(open->is_approved_by_payer && !open->is_known_to_till && is_about(event, open));
    if (kind == EW_EVENT_AUTHORIZE) {
      MUST(memcmp(event->card, &test_card, sizeof test_card) == 0);
      open->decide_at = self->position + (1 + acquirer_ms / BLOCK_MS) * BLOCK;
    } else {
      MUST(self->position == open->decide_at && ends_as(event, open));
      open->is_known_to_till = 1;
    }
  }
}

static void serve_payer(kiosk *self, sale *open) {
  side *payer = &self->room.payer;
  const ew_event *event = &payer->event;
  int32_t kind;
  while ((kind = poll_side(payer, self->room.now)) != EW_EVENT_NONE) {
    if (kind == EW_EVENT_PENDING && open->decide_at) continue;
    MUST(kind == (open->is_approved_by_payer ? EW_EVENT_OUTCOME : EW_EVENT_OFFER));
    MUST(!open->is_known_to_payer && is_about(event, open));
    if (kind == EW_EVENT_OFFER) {
      uint8_t record[EW_RECORD_MAX_SIZE];
      size_t length;
      ew_fresh newness = fresh(self);
      MUST(ew_wallet_approve(payer->object, open->offer_id, &test_card, &newness, record,
                             sizeof record, &length) == EW_OK);
      MUST(ew_wallet_pay(payer->object, record, length) == EW_OK);
      open->is_approved_by_payer = 1;
    } else {
      MUST(open->is_known_to_till && ends_as(event, open));
      open->is_known_to_payer = 1;
    }
  }
}

void sell(kiosk *self, uint32_t acquirer_ms) {
  sale open = charge(self);
  if (waits_for_hail(self)) MUST(ew_wallet_hail(self->room.payer.object, 0) == EW_OK);
  /* Too short for a lost frame to be made up for unseen. */
  uint64_t deadline = self->position + SECONDS(1) + acquirer_ms * (RATE / 1000);
  while (!open.is_known_to_payer) {
    MUST(self->position < deadline);
    go_on(self, 1);
    serve_till(self, &open, acquirer_ms);
    serve_payer(self, &open);
  }
  self->finish_at = self->position + SECONDS(LINGER_SECONDS);
}

static int is_about_now(const kiosk *self, uint64_t due) {
  return self->position + SECONDS(1) >= due && self->position <= due + SECONDS(1);
}

void offer_in_vain(kiosk *self) {
  uint64_t due = self->position + SECONDS(OFFER_SECONDS);
  int32_t kind;
  charge(self);
  while ((kind = poll_till(self)) == EW_EVENT_NONE) {
    MUST(self->position <= due + SECONDS(1));
    go_on(self, 0);
  }
  MUST(kind == EW_EVENT_EXPIRED && is_about_now(self, due));
  self->finish_at = self->position + SECONDS(LINGER_SECONDS);
}

void idle_until(kiosk *self, uint64_t position) {
  while (self->position < position) {
    go_on(self, 0);
    int32_t kind = poll_till(self);
    if (kind == EW_EVENT_FINISHED && self->finish_at) {
      MUST(is_about_now(self, self->finish_at));
      self->finish_at = 0;
    } else if (self->finish_at) {
      MUST(kind == EW_EVENT_NONE && self->position <= self->finish_at + SECONDS(1));
    } else {
      MUST(kind == EW_EVENT_NONE && self->room.till.played == 0);
    }
  }
}
