/* Cases that handle secrets. main.c runs each in two ways: under Valgrind, to see that no branch or
 * address depends on a secret, and on a stack of its own, to see that none is left there. */
#ifndef SECRECY_H
#define SECRECY_H

#include <stddef.h>
#include <stdint.h>

#include "ewallet.h"

typedef struct {
  const char *name;
  /* Keeps its secrets in static memory, and returns 0 if the results are as they should be. */
  int (*run)(void);
  /* How many secret bytes it may make public. A verdict is one. */
  size_t published;
} secrecy_case;

/* Each list ends with a case that has no name. A new one joins `lists` in main.c. */
extern const secrecy_case primitive_cases[], library_cases[], payment_cases[], vault_cases[],
    note_cases[], beacon_cases[], leaky_cases[];

extern ew_key master_key; /* of the token that payment.c issues */

/* Fills memory with bytes that Valgrind takes as undefined, and that differ between the runs whose
 * stacks are compared. */
void make_secret(void *bytes, size_t count);

#endif
