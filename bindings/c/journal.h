/* A journal of payments, for EW_STEP_STORE and EW_STEP_RECALL. It is append-only text, so a
 * power cut can damage only the line that was being written. A line holds one payment's fields,
 * separated by tabs, and supersedes any earlier line with the same idempotency key. */
#ifndef JOURNAL_H
#define JOURNAL_H

#include <string.h>

#include "board.h"

#ifndef JOURNAL_LINE
#define JOURNAL_LINE 144 /* bytes: enough for a till's fields */
#endif

/* A till's lines end after the reference. */
enum { SALE_ID, STATUS, KEY, REFERENCE, TIME, MERCHANT_ID, MERCHANT_NAME, RECORD, FIELDS };

static const char *const statuses[] = {[EW_OUTCOME_APPROVED] = "approved",
                                       [EW_OUTCOME_DECLINED] = "declined",
                                       [EW_OUTCOME_UNKNOWN] = "unknown",
                                       [EW_OUTCOME_NOT_CHARGED] = "not charged",
                                       [EW_OUTCOME_PENDING] = "pending",
                                       [EW_OUTCOME_PARTIAL] = "partial"};

typedef struct {
  long start, end; /* the line's offsets in the journal. The end serves as the payment's id. */
  uint32_t status; /* an EW_OUTCOME_ code, or 0 if the line was cut short before its status */
  const char *fields[FIELDS + 1];
  char line[JOURNAL_LINE];
} journal_entry;

/* Saves stack: if a function were inlined into the main loop, its buffers would never be freed. */
#define OWN_FRAME __attribute__((noinline))

/* Newlib's strcmp takes 700 bytes of flash. */
static int is_same(const char *a, const char *b) {
  while (*a && *a == *b) a++, b++;
  return *a == *b;
}

/* Appends a line. `fields` is a null-terminated array. Returns 0 if it could not be stored. */
OWN_FRAME static int journal_store(const char *name, const char *const fields[]) {
  char line[JOURNAL_LINE] = "", last = '\n';
  long length = board_length(name);
  if (length < 0 || (length > 0 && !board_read(name, length - 1, &last, 1))) return 0;
  size_t used = 0;
  if (last != '\n') line[used++] = '\n'; /* ends a line that was cut short */
  for (; *fields; fields++) {
    size_t count = strlen(*fields);
    if (used + count + 2 >= sizeof line) return 0;
    memcpy(line + used, *fields, count);
    used += count;
    line[used++] = fields[1] ? '\t' : '\n';
  }
  return board_append(name, line);
}

/* Reads the line that ends at `end`. Returns 0 if it cannot, or if the line is too long. */
static int journal_read(const char *name, long end, journal_entry *entry) {
  long count = end < JOURNAL_LINE ? end : JOURNAL_LINE - 1;
  *entry = (journal_entry){.start = end - 1, .end = end};
  if (!board_read(name, end - count, entry->line, (size_t)count)) return 0;
  char *text = entry->line + count - 1;
  for (; text > entry->line && text[-1] != '\n'; text--) entry->start--;
  if (text == entry->line && entry->start > 0) return 0;

  for (int field = 0; field < FIELDS; field++) {
    entry->fields[field] = text;
    text += strcspn(text, "\t\r\n");
    if (*text) *text++ = 0;
  }
  for (uint32_t status = EW_OUTCOME_APPROVED; status <= EW_OUTCOME_PARTIAL; status++)
    if (is_same(entry->fields[STATUS], statuses[status])) entry->status = status;
  return 1;
}

/* Gives `visit` the payments of one sale, or those of all sales if `sale_id` is null, newest
 * first. The lines of one payment are consecutive, and only its newest line is visited. Returns 0
 * if the journal could not be read. */
OWN_FRAME static int journal_recall(const char *name, const char *sale_id, uint32_t step,
                                    void (*visit)(uint32_t step, journal_entry *)) {
  journal_entry entry;
  char newer_key[33] = "none";
  long end = board_length(name);
  for (; end > 0 && journal_read(name, end, &entry); end = entry.start) {
    if (!entry.status || (sale_id && !is_same(entry.fields[SALE_ID], sale_id))) continue;
    if (is_same(entry.fields[KEY], newer_key)) continue;
    strncpy(newer_key, entry.fields[KEY], sizeof newer_key - 1);
    visit(step, &entry);
  }
  return end == 0;
}

#endif
