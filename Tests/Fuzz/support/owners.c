/* What the till's owner and the payer do in a scene. */
#include "../../Core/EWCrypto/primitives.h"
#include "world.h"

/* The most that keeps an offer within one frame. */
#define MAX_OFFER_BYTES 60

static const message usual_sale = {11, {0xAC, 3, 0, 0, 0, 0xD2, 3, 2, 2, 'S', '1'}};
static const message usual_card = {64, {1, 0, 0x41, 0x11, 0x11, 0x11, 0x11, 0x11, 0x11, 0x11, 0xFF,
                                        0xFF, 0xED, 7, 4, 0x73, 0x7F, 2, 'A', 'B'}};
const message usual_outcome = {48, {1, 2, '0', '0', 2, 'A', '1', 2, 'O', 'K'}};

/* ---- The till's owner ---- */

void offer(void) {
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

void answer(void) {
  message given = usual_outcome;
  int32_t result;
  if (has(TERMINAL)) {
    ew_outcome outcome = approval;
    edit(&outcome, sizeof outcome, sizeof outcome);
    outcome.size = sizeof outcome;
    result = ew_terminal_decide(world.till.object, world.tills_offer, &outcome);
  } else {
    given = edited(given, MAX_BYTES);
    result = ew_service_answer(world.till.object, world.tills_offer,
                               copy_of(given.bytes, given.length), given.length);
  }
  if (result != EW_OK) return;
  CHECK(world.deciding && !world.deciding->is_answered);
  world.deciding->answer = given;
  world.deciding->is_answered = true;
}

void cancel(void) {
  void *till = world.till.object;
  if ((has(TERMINAL) ? ew_terminal_cancel(till) : ew_service_cancel(till)) != EW_OK) return;
  for (size_t i = 0; i < world.request_count; i++)
    if (world.requests[i].offer_id == world.tills_offer) CHECK(!world.requests[i].is_taken);
}

void agree(void) {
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

void reply(void) {
  void *payer = world.payer.object;
  uint64_t offer_id = world.payers_offer;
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
void ask_again(void) {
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

void hail(void) {
  void *payer = world.payer.object;
  OK(has(WALLET) ? ew_wallet_hail(payer, has(SILENT)) : ew_client_hail(payer, has(SILENT)));
}

void stop(void) {
  OK(has(WALLET) ? ew_wallet_stop(world.payer.object) : ew_client_stop(world.payer.object));
  hail();
}

void restart_payer(void) {
  open_party(&world.payer, world.payer.role, world.payer.object, world.payer.size);
  hail();
}
