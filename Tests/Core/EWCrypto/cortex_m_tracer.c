/* Hooks for Unicorn, which run on the host. In Python they would take minutes for a payment. */
#include <stdint.h>

typedef struct {
  const uint8_t *memory; /* from address 0 to the end of flash */
  uint64_t division;     /* where libgcc's 32-bit division begins, which is last in flash */
  uint64_t path, addresses, instructions, stack_base, lowest;
} tally;

/* FNV-1a's step, on whole numbers. */
static uint64_t mix(uint64_t digest, uint64_t number) { return (digest ^ number) * 0x100000001B3; }

void on_block(void *cpu, uint64_t address, uint32_t size, tally *seen) {
  (void)cpu;
  /* An M0's division is left out, as the varying time of an M4's is unseen too. The protocols
   * divide public numbers, such as a check code, and a test shows that no primitive divides. */
  if (address >= seen->division) return;
  seen->path = mix(seen->path, address << 16 | size);
  for (uint64_t at = address; at < address + size; at += seen->memory[at + 1] >= 0xE8 ? 4 : 2)
    seen->instructions++;
}

void on_access(void *cpu, int kind, uint64_t address, int size, int64_t value, tally *seen) {
  (void)cpu, (void)kind, (void)size, (void)value;
  seen->addresses = mix(seen->addresses, address);
  if (address >= seen->stack_base && address < seen->lowest) seen->lowest = address;
}
