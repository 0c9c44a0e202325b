/* Overwrites every block of the heap as it is freed.
 *
 * Strings, arrays and text parsers make copies of a card that no caller can reach to wipe. Defining
 * free() and realloc() here replaces the C library's throughout the program. */

#define _GNU_SOURCE

#include "wipe.h"

#include <dlfcn.h>
#include <malloc.h>
#include <stdlib.h>
#include <string.h>

/* The calls that handle a card are shallow, and have no large variables. */
#define STACK_BYTES (256 * 1024)

static void (*release)(void *);

__attribute__((constructor)) static void find_release(void) {
  *(void **)&release = dlsym(RTLD_NEXT, "free");
}

/* Libraries free a few blocks while they load, before `release` is known. Those are leaked. */
void free(void *block) {
  if (block == NULL || release == NULL) return;
  explicit_bzero(block, malloc_usable_size(block));
  release(block);
}

/* The C library's realloc() would leave the old bytes behind when it moves or shortens a block. */
void *realloc(void *block, size_t size) {
  void *moved = malloc(size);
  if (block != NULL && moved != NULL) {
    size_t held = malloc_usable_size(block);
    memcpy(moved, block, held < size ? held : size);
    free(block);
  }
  return moved;
}

void wipe_stack(void) {
  char stack[STACK_BYTES];
  explicit_bzero(stack, sizeof stack);
}
