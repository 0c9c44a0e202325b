/* A wallet for testing a terminal. Without asking, it pays the first certified offer that lasts for
 * a second, with a published test card or with a token of TEST_BANK. If a restart interrupted a
 * payment, it finishes that one instead. docs/integration.md shows how to run it.
 *
 *   wallet [token] < microphone > speaker */
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "board.h"
#define JOURNAL_LINE (256 + 2 * EW_RECORD_MAX_SIZE) /* the record is in hexadecimal */
#include "journal.h"

#define JOURNAL "payments.log"
#define THINKING_MS 1000 /* stands in for the time that a person takes to approve */
#define TEST_BANK "eWallet test bank, not a secret." /* its master key */

static EW_MEMORY(link_memory, EW_LINK_MAX_SIZE + EW_LISTEN_EXTRA_SIZE);
static EW_MEMORY(payer_memory, EW_PAYER_MAX_SIZE);
static ew_link *sound;
static ew_payer *payer;
static uint32_t outcome;
static int uses_token;
/* The offer on the screen. */
static struct {
  uint32_t step, since_ms;
  int can_approve;
  ew_money open_amount; /* all that the sale allows, or zeros if it is not an open one */
} shown;

static void power_on(void) {
  static ew_key issuer, secret;
  board_load("issuer.public", &issuer, sizeof issuer, sizeof issuer);
  board_load("wallet.secret", &secret, sizeof secret, sizeof secret);
  board_start();
  uint32_t profiles = EW_EVERY_PROFILE | EW_LISTEN_ANY_CLOCK | EW_LISTEN_ADD_REPEATS;
  check("link", ew_link_init(link_memory, sizeof link_memory, profiles, RATE, 0, &sound));
  check("payer",
        ew_payer_init(payer_memory, sizeof payer_memory, sound, &issuer, 1, &secret, &payer));
  ew_wipe(&secret, sizeof secret);
}

static void recall(uint32_t step, journal_entry *entry) {
  uint8_t record[EW_RECORD_MAX_SIZE];
  ew_past_payment past = {.size = sizeof past,
                          .id = (uint64_t)entry->end,
                          .status = entry->status,
                          .age_seconds = (int64_t)difftime(time(NULL), atol(entry->fields[TIME])),
                          .merchant_id = entry->fields[MERCHANT_ID],
                          .merchant_name = entry->fields[MERCHANT_NAME],
                          .record = record};
  for (const char *digits = entry->fields[RECORD]; digits[0] && digits[1]; digits += 2) {
    if (past.record_length == sizeof record) break;
    record[past.record_length++] = (uint8_t)strtol((char[]){digits[0], digits[1], 0}, NULL, 16);
  }
  if (check("journal", ew_payer_recall(payer, step, &past)) == EW_OUTCOME_UNKNOWN) {
    entry->fields[STATUS] = statuses[EW_OUTCOME_UNKNOWN];
    journal_store(JOURNAL, entry->fields); /* if this fails, the next start tries again */
  }
}

/* The record holds a key. Here only file permissions protect it: a real wallet encrypts it. */
static int store(const ew_step *step) {
  char record[2 * EW_RECORD_MAX_SIZE + 1] = "", now[24];
  for (size_t i = 0; i < step->record_length; i++) sprintf(record + 2 * i, "%02x", step->record[i]);
  sprintf(now, "%ld", (long)time(NULL));
  journal_entry entry = {.fields = {[SALE_ID] = step->sale_id,
                                    [KEY] = step->idempotency_key,
                                    [REFERENCE] = step->reference,
                                    [TIME] = now}};
  if (step->past_id) {
    if (!journal_read(JOURNAL, (long)step->past_id, &entry)) return 0;
  } else {
    entry.fields[MERCHANT_ID] = step->identity->merchant_id;
    entry.fields[MERCHANT_NAME] = step->identity->name;
  }
  entry.fields[STATUS] = statuses[step->status];
  entry.fields[RECORD] = record;
  return journal_store(JOURNAL, entry.fields);
}

/* Replaces any earlier offer: the nearest till may be heard after the one in the next lane. */
static void show(const ew_step *offer, uint32_t now_ms) {
  char amount[EW_MONEY_TEXT_MAX_SIZE];
  size_t length;
  check("amount", ew_money_format(offer->amount, amount, sizeof amount, &length));
  int is_limit = offer->kind == EW_SALE_OPEN || offer->kind == EW_SALE_HOLD;
  fprintf(stderr, "wallet: %s asks for %s%s. Check code %04u\n", offer->identity->name,
          is_limit ? "up to " : "", amount, (unsigned)offer->check_code);
  if (offer->past_id) SHOW("wallet: an earlier payment there is unknown, so this may pay twice");
  shown.step = offer->number;
  shown.since_ms = now_ms;
  shown.open_amount = offer->kind == EW_SALE_OPEN ? *offer->amount : (ew_money){0};
}

static void approve(void) {
  ew_card card = {.size = sizeof card,
                  .number = "4111 1111 1111 1111",
                  .expiry_year = board_today() / 10000 + 1,
                  .expiry_month = 12};
  ew_fresh fresh = {.counter = board_count("wallet.counter")};
  board_random(fresh.entropy, sizeof fresh.entropy);

  /* A real wallet gets its token from ew_token_parse(), and stores each step's `token_counter`. */
  ew_token token = {.size = sizeof token,
                    .number = "4895 3700 1200 3478",
                    .expiry_year = card.expiry_year,
                    .expiry_month = 12};
  check("token", ew_token_issue(&(ew_key){TEST_BANK}, &token));
  token.counter = (uint32_t)fresh.counter - 1;

  ew_approval approval = {.size = sizeof approval,
                          .chosen = shown.open_amount.units ? &shown.open_amount : NULL,
                          .card = uses_token ? NULL : &card,
                          .token = uses_token ? &token : NULL};
  check("card", ew_payer_approve(payer, shown.step, &approval, &fresh));
  shown.can_approve = 0;
}

static void reply(const ew_step *step, int yes) {
  check("reply", ew_payer_reply(payer, step->number, (uint32_t)yes));
}

static void take_steps(uint32_t now_ms) {
  ew_step step = {.size = sizeof step};
  int32_t kind;
  while ((kind = check("payer", ew_payer_poll(payer, now_ms, board_today(), &step)))) {
    shown.can_approve = kind == EW_STEP_CONFIRM; /* any later step withdraws that question */
    switch (kind) {
      case EW_STEP_RECALL:
        reply(&step, journal_recall(JOURNAL, NULL, step.number, recall));
        break;
      case EW_STEP_LISTENING:
        if (step.error) SHOW("wallet: offer refused: ", ew_strerror(step.error));
        else if (step.reason) SHOW("wallet: ", step.text);
        break;
      case EW_STEP_OFFER:
        show(&step, now_ms);
        break;
      case EW_STEP_STORE:
        reply(&step, store(&step));
        break;
      case EW_STEP_SENDING:
        if (step.past_id) SHOW("wallet: finishing the payment that was cut short");
        break;
      case EW_STEP_ENDED:
        outcome = step.status;
        SHOW("wallet: ", statuses[outcome], ". ", step.text);
        break;
    }
  }
}

int main(int count, char **words) {
  uses_token = count == 2 && is_same(words[1], "token");
  if (count != 1 + uses_token) board_fail("usage", "wallet [token] < microphone > speaker");
  uint32_t now_ms = 0;
  ew_wishes wishes = {.size = sizeof wishes};
  power_on();
  check("start", ew_payer_start(payer, &wishes)); /* a real wallet starts when its payer asks */
  for (take_steps(now_ms); !outcome; take_steps(now_ms += BLOCK_MS)) {
    int16_t speaker[BLOCK], microphone[BLOCK];
    size_t sounding;
    if (shown.can_approve && now_ms - shown.since_ms >= THINKING_MS) approve();
    check("speaker", ew_link_pull(sound, speaker, BLOCK, &sounding));
    if (!board_sound(speaker, microphone)) break;
    check("microphone", ew_link_push(sound, microphone, BLOCK));
  }
  /* If the sound ended before the payment did, this gives its outcome. */
  ew_payer_stop(payer);
  take_steps(now_ms);
  ew_payer_wipe(payer);
  board_stop();
  return outcome == EW_OUTCOME_APPROVED ? 0 : 1;
}
