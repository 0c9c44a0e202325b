/* All that the Cortex-M4 archive needs of a C library: plain loops, by words where aligned. */
#include <stddef.h>
#include <stdint.h>

void __aeabi_memcpy(uint8_t *to, const uint8_t *from, size_t count) {
  while (count--) *to++ = *from++;
}

void __aeabi_memcpy4(uint32_t *to, const uint32_t *from, size_t count) {
  for (; count >= 4; count -= 4) *to++ = *from++;
  __aeabi_memcpy((uint8_t *)to, (const uint8_t *)from, count);
}

void __aeabi_memclr(uint8_t *to, size_t count) {
  while (count--) *to++ = 0;
}

void __aeabi_memclr4(uint32_t *to, size_t count) {
  for (; count >= 4; count -= 4) *to++ = 0;
  __aeabi_memclr((uint8_t *)to, count);
}

void __aeabi_memcpy8(uint32_t *, const uint32_t *, size_t) __attribute__((alias("__aeabi_memcpy4")));
void __aeabi_memclr8(uint32_t *, size_t) __attribute__((alias("__aeabi_memclr4")));
