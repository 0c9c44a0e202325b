/* Five bytes to sound and back.
 *
 *   gcc -IInclude bindings/c/example.c build/libewallet.a && ./a.out */
#include <stdio.h>

#include "ewallet.h"

int main(void) {
  static EW_MEMORY(memory, EW_RECEIVER_MAX_SIZE);
  static int16_t sound[48000];
  static char text[100];
  size_t count, bytes;

  int32_t result = ew_encode(memory, sizeof memory, EW_PROFILE_TAP, 48000, "hello", 5,
                             sound, sizeof sound / sizeof *sound, &count);
  if (result == EW_OK)
    result = ew_decode(memory, sizeof memory, 48000, sound, count, text, sizeof text - 1, &bytes);
  puts(result == EW_OK ? text : ew_strerror(result));
  return result != EW_OK;
}
