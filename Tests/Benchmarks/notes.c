/* The processor time that the calls for notes take: `make bench-notes`. */
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "../Support/C/contacts.h"

#define RUNS 51

static contact ann, bob;
static sealed_note note;
static char text[EW_NOTE_TEXT_MAX_SIZE], longest[2 * EW_NOTE_SEPTETS + 1];

static int32_t sealing(contact *to) { return seal_text(to, longest, note); }
static int32_t opening(contact *from) { return open_note(from, note, text); }

static int ascending(const void *a, const void *b) {
  return (*(const clock_t *)a > *(const clock_t *)b) - (*(const clock_t *)a < *(const clock_t *)b);
}

/* Each run starts from a copy of the contact. */
static void measure(const char *name, int32_t (*call)(contact *), contact *who, int32_t result) {
  clock_t times[RUNS];
  for (int i = 0; i < RUNS; i++) {
    contact copy = *who;
    clock_t start = clock();
    if (call(&copy) != result) exit(EXIT_FAILURE);
    times[i] = clock() - start;
  }
  qsort(times, RUNS, sizeof *times, ascending);
  printf("%-42s median %6.2f ms, slowest %6.2f ms\n", name,
         1e3 * (double)times[RUNS / 2] / CLOCKS_PER_SEC,
         1e3 * (double)times[RUNS - 1] / CLOCKS_PER_SEC);
}

static void seal_notes(int count) {
  while (count-- > 0)
    if (sealing(&ann)) exit(EXIT_FAILURE);
}

int main(void) {
  for (int i = 0; i < EW_NOTE_SEPTETS; i++) strcat(longest, "é");
  if (pair(&ann, &bob)) return EXIT_FAILURE;
  measure("Seal", sealing, &ann, EW_OK);
  measure("Open the next note", opening, &bob, EW_OK);
  seal_notes(EW_NOTE_MAX_SKIPPED + 1);
  if (opening(&bob)) return EXIT_FAILURE;
  measure("Failed search, with 128 skipped keys", opening, &bob, EW_ERROR_NOTE_REFUSED);
  seal_notes(1);
  measure("Open the next, with 128 skipped keys", opening, &bob, EW_OK);
  seal_notes(EW_NOTE_LOOKAHEAD - 1);
  measure("Open after 999 lost, with 128 skipped keys", opening, &bob, EW_OK);
  return EXIT_SUCCESS;
}
