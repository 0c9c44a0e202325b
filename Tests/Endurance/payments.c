/* One terminal, never set up again, with a sale every minute or two. Its link hears every sample.
 * The wallet is kept too, but only listens during its payments, as a phone does. */
#include <inttypes.h>
#include <stdio.h>

#include "sales.h"

#define SLOW_ACQUIRER_MS 1500
/* A sale and the time for which the terminal lingers after it are shorter together. */
#define LONGEST_SALE SECONDS(60)
/* From the charge to the boundary. Even the quickest payment takes longer. */
#define HEAD_START (RATE / 4)

static kiosk stall;

/* Returns the samples that a payment took, on a clock that wraps that long after its charge. */
static uint64_t pay_across_wrap(uint32_t wrap_ms) {
  open_kiosk(&stall, 0u - wrap_ms);
  sell(&stall, SLOW_ACQUIRER_MS);
  return stall.position;
}

/* Wherever in a payment the clock wraps, it must take just as long as when it does not. */
static unsigned move_the_wrap_through_a_payment(void) {
  uint64_t usual = pay_across_wrap(0);
  unsigned count = 0;
  for (uint32_t wrap_ms = 5; wrap_ms < usual * 1000 / RATE; wrap_ms += 5 * BLOCK_MS, count++)
    EXPECT(stall.position, pay_across_wrap(wrap_ms) == usual && stall.room.now < 0x80000000u);
  return count;
}

int main(int count, char **words) {
  uint64_t spacing = boundary_spacing(count, words);
  unsigned wraps = move_the_wrap_through_a_payment(), payments = 0, unanswered = 0;

  /* The clock wraps at the second boundary, and so in the middle of a payment. */
  open_kiosk(&stall, 0u - (uint32_t)(2 * spacing * 1000 / RATE));
  for (unsigned passed = 0; stall.position < BOUNDARIES * spacing + 2 * LONGEST_SALE;) {
    uint64_t boundary = (passed + 1) * spacing;
    uint64_t start = stall.position + SECONDS(35) + roll(&stall.chance, 60 * RATE);
    int is_across = passed < BOUNDARIES && start + LONGEST_SALE > boundary;
    idle_until(&stall, is_across ? boundary - HEAD_START : start);
    if (!is_across && stall.sales % 8 == 7) {
      offer_in_vain(&stall);
      unanswered++;
      continue;
    }
    EXPECT(stall.position, !is_across || stall.position < boundary);
    sell(&stall, roll(&stall.chance, 2) * SLOW_ACQUIRER_MS);
    payments++;
    if (is_across) passed++;
    EXPECT(stall.position, stall.position / spacing == passed);
  }
  printf("payments: %u made and %u offers expired in %" PRIu64 " samples (%.1f hours), none missed "
         "or invented; %u more across the clock's wrap\n",
         payments, unanswered, stall.position, (double)stall.position / RATE / 3600, wraps);
  return 0;
}
