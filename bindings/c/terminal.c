/* A card terminal that takes one payment. The library's till holds the rules of a sale, and this
 * does what each of its steps asks. board.h is all that it needs of the hardware: a codec, a random
 * source, a stored counter and some storage. It uses no heap and no stdio, and runs as it is on
 * Linux (docs/integration.md) and on a Cortex-M (docs/firmware.md).
 *
 *   terminal 9.40 EUR SALE-1 < microphone > speaker */
#include "board.h"
#include "journal.h"

#define JOURNAL "sales.log"

static EW_MEMORY(link_memory, LINK_SIZE);
static EW_MEMORY(till_memory, EW_TILL_MAX_SIZE);
static ew_link *sound;
static ew_till *till;
static int is_paid;

static void power_on(void) {
  static ew_key secret;
  static uint8_t certificate[EW_CERTIFICATE_MAX_SIZE];
  board_start();
  size_t length = board_load("terminal.certificate", certificate, 1, sizeof certificate);
  board_load("terminal.secret", &secret, sizeof secret, sizeof secret);
  ew_credentials credentials = {.size = sizeof credentials,
                                .certificate = certificate,
                                .certificate_length = (uint32_t)length,
                                .secret_key = &secret};

  check("link", ew_link_init(link_memory, sizeof link_memory, PROFILES, RATE, 0, &sound));
  check("credentials",
        ew_till_init(till_memory, sizeof till_memory, sound, &credentials, 0, &till));
  ew_wipe(&secret, sizeof secret); /* the till has its own copy */
}

OWN_FRAME static void charge(const char *amount, const char *currency, const char *sale_id) {
  ew_sale sale = {.size = sizeof sale, .id = sale_id, .takes = EW_TAKES_TOKENS};
  board_amount(amount, currency, &sale.amount);

  ew_terms terms = {.size = sizeof terms, .today = board_today()};
  ew_fresh fresh = {.counter = board_count("terminal.counter")};
  board_random(fresh.entropy, sizeof fresh.entropy);
  check("sale", ew_till_start(till, &sale, &terms, &fresh));
}

static void recall(uint32_t step, journal_entry *entry) {
  ew_past_payment past = {.size = sizeof past, .id = (uint64_t)entry->end, .status = entry->status};
  check("journal", ew_till_recall(till, step, &past));
}

/* Store the step's amount and label too, if your cashier looks sales up by them. */
static int store(const ew_step *step) {
  const char *fields[] = {step->sale_id, statuses[step->status], step->idempotency_key,
                          step->reference, NULL};
  return journal_store(JOURNAL, fields);
}

/* YOUR ACQUIRER goes here: this stand-in approves every card. Send the step's card, amount and
 * idempotency key, and a token's `emv` as field 55. If your acquirer cannot take field 55, leave
 * EW_TAKES_TOKENS out of the sale. Do not block: keep the step's number and return to the loop,
 * then give the acquirer's response to ew_till_answer() unedited. */
static void authorize(const ew_step *step) {
  SHOW("terminal: ", step->label->brand, " ", step->label->masked, step->emv ? ", a token" : "");
  ew_answer answer = {.size = sizeof answer,
                      .status = EW_OUTCOME_APPROVED,
                      .authorization_code = "TEST",
                      .text = "No money moved"};
  check("answer", ew_till_answer(till, step->number, &answer));
}

static void invite(const ew_step *step) {
  char code[] = "0000";
  for (uint32_t rest = step->check_code, i = 4; i-- > 0; rest /= 10)
    code[i] = (char)('0' + rest % 10);
  SHOW("terminal: please pay. Check code ", code);
  if (step->certificate_days) SHOW("terminal: the certificate runs out soon. Have it renewed");
}

static void conclude(const ew_step *step) {
  is_paid = step->status == EW_OUTCOME_APPROVED;
  SHOW("terminal: ", statuses[step->status], ". ", step->text);
  if (step->store_failed) SHOW("terminal: that could not be stored. Write down ", step->reference);
}

static void reply(const ew_step *step, int yes) {
  check("reply", ew_till_reply(till, step->number, (uint32_t)yes));
}

/* Returns 0 once no wallet needs the till any more. */
static int take_steps(uint32_t now_ms) {
  ew_step step = {.size = sizeof step};
  for (;;) {
    switch (check("till", ew_till_poll(till, now_ms, &step))) {
      case EW_STEP_NONE:
        return 1;
      case EW_STEP_RECALL:
        reply(&step, journal_recall(JOURNAL, step.sale_id, step.number, recall));
        break;
      case EW_STEP_OFFER:
        invite(&step);
        break;
      case EW_STEP_STORE:
        reply(&step, store(&step));
        break;
      case EW_STEP_AUTHORIZE:
        authorize(&step);
        break;
      case EW_STEP_ENDED:
        conclude(&step); /* keep running: the wallet has yet to hear the outcome */
        break;
      case EW_STEP_FINISHED:
        return 0;
    }
  }
}

int main(int count, char **words) {
  if (count != 4) board_fail("usage", "terminal AMOUNT CURRENCY SALE_ID < microphone > speaker");
  power_on();
  charge(words[1], words[2], words[3]); /* YOUR KEYPAD: call this from the loop, for each sale */

  uint32_t now_ms = 0;
  for (; take_steps(now_ms); now_ms += BLOCK_MS) {
    static int16_t speaker[BLOCK], microphone[BLOCK];
    size_t sounding;
    check("speaker", ew_link_pull(sound, speaker, BLOCK, &sounding));
    if (!board_sound(speaker, microphone)) break;
    check("microphone", ew_link_push(sound, microphone, BLOCK));
  }
  /* If the sound ended before the sale did, this ends the sale. */
  ew_till_stop(till);
  take_steps(now_ms);
  ew_till_wipe(till);
  board_stop();
  return is_paid ? 0 : 1;
}
