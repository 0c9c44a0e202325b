# docs/firmware.md describes these targets.

FIRMWARE_TARGETS := cortex-m4 cortex-m4f cortex-m0 riscv32 aarch64-linux armhf-linux ios-arm64
FIRMWARE_ARCHIVES := $(FIRMWARE_TARGETS:%=build/firmware/%/libewallet.a)
BOARD := bindings/c/firmware
M4 := build/firmware/cortex-m4

CPU_cortex-m4 := -mcpu=cortex-m4 -mfloat-abi=soft
MPS2 := $(BOARD)/mps2.c $(BOARD)/mps2.h $(BOARD)/mps2.ld Include/ewallet.h
# Links a rule's sources and archive for QEMU's board. The target is the name of the folder.
MPS2_LINK = arm-none-eabi-gcc $(C_FLAGS) -O2 -g -mthumb \
  $(CPU_$(notdir $(@D))) -ffunction-sections -fdata-sections --specs=nano.specs -nostartfiles \
  -T $(BOARD)/mps2.ld -Wl,--gc-sections,--fatal-warnings,-z,noexecstack -o $@ $(filter %.c,$^) $(filter %.a,$^)
GOLDEN_PARTIES := $(addprefix Tests/Golden/,parties.c parties.h vectors/payment.h)
REFERENCE_TERMINAL := bindings/c/terminal.c bindings/c/board.h $(BOARD)/board.c $(BOARD)/ring.h
BUDGET_PROGRAMS := $(addprefix $(M4)/,terminal.elf modem_only.elf costs.elf)

.PHONY: firmware firmware-budgets

firmware: $(FIRMWARE_ARCHIVES) firmware-budgets

firmware-budgets: $(BUDGET_PROGRAMS) | setup-python
	@PYTHONPATH=Tests/support $(VENV)/python Tests/Firmware/budgets.py $(BUDGETS)

$(M4)/terminal.elf: $(REFERENCE_TERMINAL) $(MPS2) $(M4)/libewallet.a | setup-cortex-m
	$(MPS2_LINK)

$(M4)/modem_only.elf: Tests/Firmware/modem_only.c $(MPS2) $(M4)/libewallet.a | setup-cortex-m
	$(MPS2_LINK)

$(M4)/costs.elf: Tests/Firmware/costs.c $(GOLDEN_PARTIES) $(MPS2) $(M4)/libewallet.a \
    | setup-cortex-m
	$(MPS2_LINK)
