#include "air.h"

#include "../../Core/EWCrypto/primitives.h"
#include "inside.h"

/* The most that keeps a reply, and an offer, within one frame. */
#define MAX_BYTES 202
#define MAX_OFFER_BYTES 60
#define MAX_STEPS 24
#define RUNGS 6

typedef struct {
  size_t length;
  frame_payload bytes;
} message;

/* What the payer sealed, and what has become of it. */
typedef struct {
  uint64_t offer_id;
  message asked, answer;
  bool is_taken, is_answered, is_refused, is_over;
} request;

typedef struct {
  ew_link *link;
  void *object;
  size_t link_size, size;
  uint64_t offer_id;
} party;

static struct world {
  unsigned traits;
  party till, payer;
  uint32_t now;
  uint64_t counter, paid_offer;
  ew_key peer_key;
  struct {
    message message;
    uint8_t rung;
    ew_link *to;
  } played[16];
  size_t played_count, passed_count;
  request requests[MAX_STEPS + 2], *deciding;
  size_t request_count;
  uint8_t record[EW_RECORD_MAX_SIZE];
  size_t record_length;
  /* The wallet's own key or store was used against it, so it may believe anything. */
  bool is_misled;
} world;

static struct scene {
  struct world world;
  void *till, *till_link, *payer, *payer_link;
} scenes[24];
static size_t scene_count;

static const message usual_sale = {11, {0xAC, 3, 0, 0, 0, 0xD2, 3, 2, 2, 'S', '1'}};
static const message usual_card = {64, {1, 0, 0x41, 0x11, 0x11, 0x11, 0x11, 0x11, 0x11, 0x11, 0xFF,
                                        0xFF, 0xED, 7, 4, 0x73, 0x7F, 2, 'A', 'B'}};
static const message usual_outcome = {48, {1, 2, '0', '0', 2, 'A', '1', 2, 'O', 'K'}};

static bool has(unsigned trait) { return world.traits & trait; }

static uint32_t application(void) {
  return has(TERMINAL | WALLET) ? EW_APPLICATION_PAYMENT : EW_APPLICATION_PRIVATE;
}

static request *latest_request(void) {
  return world.request_count ? &world.requests[world.request_count - 1] : NULL;
}

static message edited(message usual, size_t capacity) {
  usual.length = edit(usual.bytes, usual.length, capacity);
  return usual;
}

/* ---- What must hold at each event ---- */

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
  if (kind == EW_EVENT_OFFER) world.till.offer_id = event->offer_id;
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
    world.payer.offer_id = event->offer_id;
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

/* Polls both sides until they have nothing more to tell. */
static void settle(void) {
  ew_event event = {.size = sizeof event};
  void *till = world.till.object, *payer = world.payer.object;
  for (int32_t kind = 1, polls = 0; kind != EW_EVENT_NONE; check_till(kind, &event)) {
    kind = has(TERMINAL) ? ew_terminal_poll(till, world.now, &event)
                         : ew_service_poll(till, world.now, &event);
    CHECK(kind >= 0 && polls++ < 8);
  }
  for (int32_t kind = 1, polls = 0; kind != EW_EVENT_NONE; check_payer(kind, &event)) {
    kind = has(WALLET) ? ew_wallet_poll(payer, world.now, TODAY, &event)
                       : ew_client_poll(payer, world.now, TODAY, &event);
    CHECK(kind >= 0 && polls++ < 8);
  }
  note_played(world.till.link, world.payer.link);
  note_played(world.payer.link, world.till.link);
}

/* ---- The air ---- */

static void lose(void) { world.passed_count = world.played_count; }

/* A second of faithful air. */
static void pass(void) {
  for (int i = 0; i < 4; i++) {
    while (world.passed_count < world.played_count) {
      size_t slot = world.passed_count++ % COUNT(world.played);
      const message *heard = &world.played[slot].message;
      ew_fuzz_hear(world.played[slot].to, heard->bytes, heard->length, world.played[slot].rung);
    }
    world.now += 250;
    settle();
  }
}

static void wait(void) {
  static const uint32_t times[] = {1, 200, 1500, 3000, 6000, 30000, 45000, 90000, UINT32_MAX};
  uint32_t time = NEXT_OF(times);
  for (size_t count = 1 + next_below(20); count > 0; count--) {
    world.now += time;
    settle();
  }
  lose();
}

/* Any recent message, altered or not, on any rung, to its hearer or back to its speaker. */
static void replay(void) {
  size_t slot = (world.played_count - 1 - next_byte()) % COUNT(world.played);
  bool is_for_till = (world.played[slot].to == world.till.link) == (next_below(2) == 0);
  uint8_t rung = (uint8_t)((world.played[slot].rung + next_byte()) % RUNGS);
  message heard = edited(world.played[slot].message, sizeof heard.bytes);
  if (heard.length == 0) return;
  ew_fuzz_hear(is_for_till ? world.till.link : world.payer.link, heard.bytes, heard.length, rung);
}

/* "Pending", an answer or "not used" with any content, under the key in the wallet's record. */
static void forge(void) {
  if (world.record_length == 0) return;
  size_t which = next_below(3), offer_length = world.record[34];
  message content = edited(usual_outcome, MAX_BYTES);
  uint8_t sealed[sizeof content.bytes], nonce[12] = {[11] = (uint8_t)which};
  memcpy(sealed, world.record + 38 + offer_length, 5); /* the reply's envelope */
  sealed[0] = (uint8_t)(0x15 + which);
  memcpy(sealed + 5, content.bytes, content.length);
  ew_test_seal(sealed + 5, content.length, sealed + 5 + content.length, world.record + 2, nonce,
               nonce, 0);
  world.is_misled = true;
  ew_fuzz_hear(world.payer.link, sealed, 5 + content.length + 16, world.record[1]);
}

/* ---- The till's owner ---- */

static void offer(void) {
  uint32_t lifetime = next_byte();
  ew_terms terms = {sizeof terms, TODAY, lifetime, has(SILENT), lifetime % 4 == 3};
  if (has(TERMINAL)) {
    char sale_id[] = {'S', (char)('1' + next_below(2)), 0};
    ew_terminal_charge(world.till.object, &price, sale_id, &terms, fresh(++world.counter));
    return;
  }
  message sale = edited(usual_sale, MAX_OFFER_BYTES);
  ew_service_offer(world.till.object, copy_of(sale.bytes, sale.length), sale.length, &terms,
                   fresh(++world.counter));
}

static void answer(void) {
  message given = usual_outcome;
  int32_t result;
  if (has(TERMINAL)) {
    ew_outcome outcome = approval;
    edit(&outcome, sizeof outcome, sizeof outcome);
    outcome.size = sizeof outcome;
    result = ew_terminal_decide(world.till.object, world.till.offer_id, &outcome);
  } else {
    given = edited(given, MAX_BYTES);
    result = ew_service_answer(world.till.object, world.till.offer_id,
                               copy_of(given.bytes, given.length), given.length);
  }
  if (result != EW_OK) return;
  CHECK(world.deciding && !world.deciding->is_answered);
  world.deciding->answer = given;
  world.deciding->is_answered = true;
}

static void cancel(void) {
  void *till = world.till.object;
  if ((has(TERMINAL) ? ew_terminal_cancel(till) : ew_service_cancel(till)) != EW_OK) return;
  for (size_t i = 0; i < world.request_count; i++)
    if (world.requests[i].offer_id == world.till.offer_id) CHECK(!world.requests[i].is_taken);
}

static void agree(void) {
  ew_key shared;
  bool works = next_byte() != 255 && has(SECURE_ELEMENT) &&
               ew_test_x25519(shared.bytes, till_secret.bytes, world.peer_key.bytes);
  if (has(TERMINAL)) ew_terminal_agree(world.till.object, works ? &shared : NULL);
  else ew_service_agree(world.till.object, works ? &shared : NULL);
}

/* ---- The payer ---- */

static void note_request(uint64_t offer_id, message asked) {
  world.requests[world.request_count++] = (request){.offer_id = offer_id, .asked = asked};
}

static void reply(void) {
  void *payer = world.payer.object;
  uint64_t offer_id = world.payer.offer_id;
  /* With two replies to one offer, the checks could not tell which was taken. */
  for (size_t i = 0; i < world.request_count; i++)
    if (world.requests[i].offer_id == offer_id) return;
  if (has(WALLET)) {
    size_t length;
    if (ew_wallet_approve(payer, offer_id, &test_card, fresh(++world.counter), world.record,
                          sizeof world.record, &length) != EW_OK)
      return;
    world.record_length = length;
    note_request(offer_id, usual_card);
    /* What a wallet seals for the test card. */
    message *asked = &latest_request()->asked;
    asked->bytes[17] = (uint8_t)strlen(strcpy((char *)asked->bytes + 18, test_card.holder));
    if (next_byte() != 255) ew_wallet_pay(payer, world.record, length);
    return;
  }
  message asked = edited(usual_card, MAX_BYTES);
  if (ew_client_reply(payer, offer_id, copy_of(asked.bytes, asked.length), asked.length,
                      fresh(++world.counter)) == EW_OK)
    note_request(offer_id, asked);
}

/* A client's further request, or a wallet's record once more, perhaps altered behind its check. */
static void ask_again(void) {
  void *payer = world.payer.object;
  if (world.request_count == 0) return;
  if (!has(WALLET)) {
    message asked = edited(usual_card, MAX_BYTES);
    if (ew_client_ask(payer, copy_of(asked.bytes, asked.length), asked.length) == EW_OK)
      note_request(latest_request()->offer_id, asked);
    return;
  }
  uint8_t bytes[sizeof world.record];
  memcpy(bytes, world.record, sizeof bytes);
  size_t length = edit(bytes, world.record_length, sizeof bytes);
  size_t use = next_below(3);
  bool is_mended = next_below(2) == 0;
  if (is_mended) mend_check(bytes, length);
  bool is_altered = !is_same(bytes, length, world.record, world.record_length);
  if (use == 0 && latest_request()->is_over) return; /* the header forbids it */
  int32_t result = use == 0
                       ? ew_wallet_pay(payer, copy_of(bytes, length), length)
                       : ew_wallet_remember(payer, copy_of(bytes, length), length, use == 1);
  if (is_altered && !is_mended) CHECK(result < 0);
  world.is_misled |= is_altered && use == 0 && result == EW_OK;
}

static void hail(void) {
  void *payer = world.payer.object;
  OK(has(WALLET) ? ew_wallet_hail(payer, has(SILENT)) : ew_client_hail(payer, has(SILENT)));
}

static void stop(void) {
  OK(has(WALLET) ? ew_wallet_stop(world.payer.object) : ew_client_stop(world.payer.object));
  hail();
}

static void restart_payer(void) {
  party *self = &world.payer;
  ew_wallet *wallet;
  ew_client *client;
  OK(has(WALLET) ? ew_wallet_init(self->object, self->size, self->link, issuer_key(), 1,
                                  &payer_secret, &wallet)
                 : ew_client_init(self->object, self->size, self->link, MAX_BYTES, application(),
                                  issuer_key(), 1, &payer_secret, &client));
  hail();
}

/* ---- Scenes ---- */

static party new_party(size_t size, size_t max_bytes) {
  party made = {.object = guarded(size), .size = size};
  OK(ew_link_size(EW_EVERY_PROFILE, RATE, max_bytes, &made.link_size));
  OK(ew_link_init(guarded(made.link_size), made.link_size, EW_EVERY_PROFILE, RATE, max_bytes,
                  &made.link));
  return made;
}

static void keep_scene(void) {
  party till = world.till, payer = world.payer;
  CHECK(scene_count < COUNT(scenes));
  scenes[scene_count++] = (struct scene){
      world, copy_of(till.object, till.size), copy_of(till.link, till.link_size),
      copy_of(payer.object, payer.size), copy_of(payer.link, payer.link_size)};
}

void add_scenes(unsigned traits) {
  /* The clock wraps a few seconds in. */
  world = (struct world){.traits = traits, .now = UINT32_MAX - 5000};
  ew_credentials credentials = till_credentials(application());
  credentials.device_secret = &till_secret;
  if (has(SECURE_ELEMENT)) credentials.secret_key = NULL;
  size_t size;
  ew_terminal *terminal;
  ew_service *service;
  OK(has(TERMINAL) ? ew_terminal_size(&size) : ew_service_size(MAX_BYTES, &size));
  party till = world.till = new_party(size, has(TERMINAL) ? 0 : MAX_BYTES);
  OK(has(TERMINAL) ? ew_terminal_init(till.object, size, till.link, &credentials, &terminal)
                   : ew_service_init(till.object, size, till.link, MAX_BYTES, &credentials,
                                     &service));
  OK(has(WALLET) ? ew_wallet_size(&size) : ew_client_size(MAX_BYTES, &size));
  world.payer = new_party(size, has(WALLET) ? 0 : MAX_BYTES);
  restart_payer();

  void (*const stages[])(void) = {offer, reply, agree, answer};
  keep_scene();
  for (size_t i = 0; i < COUNT(stages); i++) {
    stages[i]();
    pass();
    pass();
    keep_scene();
  }
  CHECK(latest_request()->is_answered && latest_request()->is_over == has(WALLET));
}

void play_scene(void) {
  static void (*const steps[])(void) = {pass,  offer, reply,  answer, ask_again, replay,       wait,
                                        lose,  agree, cancel, stop,   forge,     restart_payer};
  /* An object cannot move, so its bytes go back to where they were. */
  const struct scene *scene = &scenes[next_below(scene_count)];
  world = scene->world;
  memcpy(world.till.object, scene->till, world.till.size);
  memcpy(world.till.link, scene->till_link, world.till.link_size);
  memcpy(world.payer.object, scene->payer, world.payer.size);
  memcpy(world.payer.link, scene->payer_link, world.payer.link_size);
  for (int i = 0; i < MAX_STEPS && has_input(); i++) {
    NEXT_OF(steps)();
    settle();
  }
  pass();
}
