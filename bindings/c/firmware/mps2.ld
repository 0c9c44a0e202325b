/* The memory of QEMU's mps2-an386, mps2-an500 and microbit. Another board defines its own. */
MEMORY {
  FLASH (rx) : ORIGIN = DEFINED(FLASH_START) ? FLASH_START : 0x00000000, LENGTH = 4M
  RAM (rw) : ORIGIN = DEFINED(RAM_START) ? RAM_START : 0x20000000, LENGTH = 4M
}

ENTRY(reset)

SECTIONS {
  .text : { KEEP(*(.vectors)) *(.text*) *(.rodata*) } > FLASH
  .ARM.exidx : { *(.ARM.exidx*) } > FLASH

  /* The stack is lowest in RAM, so that an overflow cannot overwrite a key. By default it has room
   * to spare, so that its use can be measured: docs/firmware.md says how much you need. */
  STACK_SIZE = DEFINED(STACK_SIZE) ? STACK_SIZE : 16K;
  .stack (NOLOAD) : { stack_start = .; . += STACK_SIZE; stack_end = .; } > RAM
  .data : ALIGN(8) { data_start = .; *(.data*) data_end = .; } > RAM AT > FLASH
  .bss (NOLOAD) : ALIGN(8) { bss_start = .; *(.bss*) *(COMMON) bss_end = .; } > RAM
  data_in_flash = LOADADDR(.data);
}
