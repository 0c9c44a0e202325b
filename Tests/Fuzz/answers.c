/* A till that has asked its acquirer, and an answer of any bytes.
 * Must hold: a till stores only safe text, with no card number. Only an approval of the amount
 * is approved. */
#include "support/fuzz.h"

static shop room;
static side *const till = &room.till;
static const ew_sale sale = {.size = sizeof sale, .amount = {940, 978, 2}, .id = "S1"};
static void *asking;
static uint32_t question;

void set_up(void) {
  room = new_shop(AS_TILL, AS_PAYER, PAYING);
  EQUAL(present_card(&room, &sale), EW_STEP_AUTHORIZE);
  asking = copy_of(till->object, till->size);
  question = till->step.number;
}

static const char *edited(const char *usual) {
  char text[300];
  memcpy(text, usual, strlen(usual));
  size_t length = edit(text, strlen(usual), sizeof text - 1);
  text[length] = 0;
  return copy_of(text, length + 1);
}

static void check_stored(const char *text) {
  check_text(text, strlen(text) + 1);
  CHECK(!strstr(text, CARD_NUMBER));
}

/* Whether it is 9.40 as a plain decimal. */
static bool is_the_price(const char *text) {
  while (*text && (unsigned char)*text <= ' ') text++;
  text += strspn(text, "0");
  if (strncmp(text, "9.4", 3) && strncmp(text, "9,4", 3)) return false;
  size_t zeros = strspn(text + 3, "0");
  if (text[1] == ',' && zeros > 1) return false;
  for (text += 3 + zeros; *text; text++)
    if ((unsigned char)*text > ' ') return false;
  return true;
}

void fuzz(void) {
  memcpy(till->object, asking, till->size);
  ew_answer answer = {.size = sizeof answer, .status = (1u + next_byte()) % 8};
  answer.text = edited("Card " CARD_NUMBER "=2904737, or 4111 1111 1111 1111, é");
  answer.response_code = edited("00");
  answer.authorization_code = edited("A1B2C3");
  answer.approved_amount = edited("9.40");
  answer.acquirer_reference = edited(CARD_NUMBER);
  OK(ew_till_answer(till->object, question, &answer));
  EQUAL(event_after(&room, till, 0), EW_STEP_STORE);
  check_stored(till->step.text);
  check_stored(till->step.response_code);
  check_stored(till->step.authorization_code);
  check_stored(till->step.acquirer_reference);

  bool is_approval = answer.status == EW_OUTCOME_APPROVED || answer.status == EW_OUTCOME_PARTIAL;
  bool says_partial =
      answer.status == EW_OUTCOME_PARTIAL || !strcmp(till->step.response_code, "10");
  bool is_whole = *answer.approved_amount ? is_the_price(answer.approved_amount) : !says_partial;
  if (till->step.status == EW_OUTCOME_APPROVED)
    CHECK(is_approval && (is_whole || strlen(answer.approved_amount) > 63));
  if (is_approval && is_whole) EQUAL(till->step.status, EW_OUTCOME_APPROVED);
  CHECK(till->step.status != EW_OUTCOME_PARTIAL); /* this sale does not allow it */
  EQUAL(till->step.status == EW_OUTCOME_DECLINED, answer.status == EW_OUTCOME_DECLINED);
  OK(ew_till_reply(till->object, till->step.number, 1));
  EQUAL(event_after(&room, till, 0), EW_STEP_ENDED);
}
