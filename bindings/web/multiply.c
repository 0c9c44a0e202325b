/* The one compiler helper that the core needs in WebAssembly, to check 64-bit products for
 * overflow: the low 128 bits of a product. */
#include <stdint.h>

void __multi3(uint64_t product[2], uint64_t a, uint64_t a_high, uint64_t b, uint64_t b_high) {
  uint64_t a0 = (uint32_t)a, a1 = a >> 32, b0 = (uint32_t)b, b1 = b >> 32;
  uint64_t first = a1 * b0 + (a0 * b0 >> 32), second = a0 * b1 + (uint32_t)first;
  product[0] = a * b;
  product[1] = a1 * b1 + (first >> 32) + (second >> 32) + a * b_high + a_high * b;
}
