/* All that a Cortex-M archive needs of a C library: plain loops, by words where aligned. */
#include <stddef.h>
#include <stdint.h>

#define ALIAS(name, target) __typeof__(target) name __attribute__((alias(#target)))

void __aeabi_memcpy(uint8_t *to, const uint8_t *from, size_t count) {
  while (count--) *to++ = *from++;
}

void __aeabi_memcpy4(uint32_t *to, const uint32_t *from, size_t count) {
#ifdef PLANT_LEAK
  /* More than an IT instruction can skip, so it takes a branch. */
  if (*from & 1) __asm__ volatile("nop; nop; nop; nop; nop");
#endif
  for (; count >= 4; count -= 4) *to++ = *from++;
  __aeabi_memcpy((uint8_t *)to, (const uint8_t *)from, count);
}

void __aeabi_memmove(uint8_t *to, const uint8_t *from, size_t count) {
  if (to < from) __aeabi_memcpy(to, from, count);
  else while (count--) to[count] = from[count];
}

void __aeabi_memset(uint8_t *to, size_t count, int value) {
  while (count--) *to++ = (uint8_t)value;
}

void __aeabi_memclr(uint8_t *to, size_t count) { __aeabi_memset(to, count, 0); }

void __aeabi_memclr4(uint32_t *to, size_t count) {
  for (; count >= 4; count -= 4) *to++ = 0;
  __aeabi_memclr((uint8_t *)to, count);
}

ALIAS(__aeabi_memcpy8, __aeabi_memcpy4);
ALIAS(__aeabi_memmove4, __aeabi_memmove);
ALIAS(__aeabi_memmove8, __aeabi_memmove);
ALIAS(__aeabi_memset4, __aeabi_memset);
ALIAS(__aeabi_memset8, __aeabi_memset);
ALIAS(__aeabi_memclr8, __aeabi_memclr4);
