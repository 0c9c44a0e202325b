/* What must hold at each event of a scene. */
#include "world.h"

/* Only what was sealed is taken, in order and once, and never what the payer knows as refused. */
static request *take(uint64_t offer_id) {
  request *next = world.requests;
  while (next->offer_id != offer_id || next->is_taken) CHECK(++next <= latest_request());
  CHECK(!next->is_refused || world.is_misled);
  next->is_taken = true;
  return world.deciding = next;
}

static void check_card(const ew_card *card, const message *sealed) {
  ew_card_label label = {.size = sizeof label};
  OK(ew_card_check(card, TODAY, &label));
  CHECK_TEXT(card->holder);
  for (size_t i = 0; i <= strlen(card->number); i++)
    EQUAL(sealed->bytes[2 + i / 2] >> (i % 2 ? 0 : 4) & 15,
          card->number[i] ? card->number[i] - '0' : 15);
}

static void check_till(int32_t kind, const ew_event *event) {
  if (kind == EW_EVENT_OFFER) world.tills_offer = event->offer_id;
  if (kind == EW_EVENT_KEY_NEEDED) world.peer_key = *event->peer_key;
  if (kind == EW_EVENT_REQUEST) {
    const message *asked = &take(event->offer_id)->asked;
    CHECK(is_same(event->bytes, event->length, asked->bytes, asked->length));
  }
  if (kind == EW_EVENT_AUTHORIZE) {
    CHECK(event->offer_id != world.paid_offer && event->amount->units == price.units);
    world.paid_offer = event->offer_id;
    check_card(event->card, &take(event->offer_id)->asked);
  }
  if (kind == EW_EVENT_OUTCOME) {
    request *decided = event->offer_id == world.paid_offer ? world.deciding : take(event->offer_id);
    if (event->outcome->kind == EW_OUTCOME_APPROVED) CHECK(decided->is_answered);
    decided->answer.bytes[0] = (uint8_t)event->outcome->kind;
    decided->is_answered = true;
  }
}

static void check_payer(int32_t kind, const ew_event *event) {
  request *last = latest_request();
  uint32_t outcome = kind == EW_EVENT_OUTCOME ? event->outcome->kind : 0;
  if (kind == EW_EVENT_OFFER) {
    world.payers_offer = event->offer_id;
    SAME(event->identity->name, till_identity(application()).name);
    CHECK(event->check_code <= 9999);
  }
  if (kind == EW_EVENT_OFFER && has(WALLET)) {
    char text[EW_MONEY_TEXT_MAX_SIZE];
    size_t size;
    OK(ew_money_format(event->amount, text, sizeof text, &size));
    check_text(event->sale_id, 21);
  }
  if (outcome) {
    CHECK_TEXT(event->outcome->response_code);
    CHECK_TEXT(event->outcome->authorization_code);
    CHECK_TEXT(event->outcome->text);
  }
  if (world.is_misled) return;
  if (kind == EW_EVENT_PENDING) CHECK(last->is_taken);
  if (kind == EW_EVENT_NOT_USED || outcome == EW_OUTCOME_NOT_CHARGED) {
    CHECK(!last->is_taken);
    last->is_refused = true;
  } else if (kind == EW_EVENT_ANSWER || (outcome && outcome != EW_OUTCOME_UNKNOWN)) {
    const message *given = &last->answer;
    CHECK(last->is_answered && last->offer_id == event->offer_id);
    if (outcome || has(TERMINAL)) EQUAL(outcome ? outcome : event->bytes[0], given->bytes[0]);
    else CHECK(is_same(event->bytes, event->length, given->bytes, given->length));
  }
  if (outcome && outcome != EW_OUTCOME_UNKNOWN) last->is_over = true;
}

static void note_played(ew_link *from, ew_link *to) {
  frame_payload bytes;
  uint8_t rung;
  size_t length = ew_fuzz_take_played(from, bytes, &rung);
  if (length == 0) return;
  if (from == world.till.link) EQUAL(rung >= 4, has(SILENT));
  size_t slot = world.played_count++ % COUNT(world.played);
  memcpy(world.played[slot].message.bytes, bytes, length);
  world.played[slot].message.length = length;
  world.played[slot].rung = rung;
  world.played[slot].to = to;
}

static void poll_until_quiet(side *who, void (*check)(int32_t, const ew_event *)) {
  for (int32_t kind = 1, polls = 0; kind != EW_EVENT_NONE; check(kind, &who->event)) {
    kind = poll_side(who, world.now);
    CHECK(kind >= 0 && polls++ < 8);
  }
}

void settle(void) {
  poll_until_quiet(&world.till, check_till);
  poll_until_quiet(&world.payer, check_payer);
  note_played(world.till.link, world.payer.link);
  note_played(world.payer.link, world.till.link);
}
