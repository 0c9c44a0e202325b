# docs/firmware.md describes these targets.

FIRMWARE_TARGETS := cortex-m4 cortex-m4f cortex-m0 riscv32 riscv32f aarch64-linux armhf-linux \
  ios-arm64
FIRMWARE_ARCHIVES := $(FIRMWARE_TARGETS:%=build/firmware/%/libewallet.a)
BOARD := bindings/c/firmware
M4 := build/firmware/cortex-m4
M0 := build/firmware/cortex-m0
BUDGET_PROGRAMS := $(addprefix $(M4)/,terminal.elf small.elf modem_only.elf costs.elf)
SHOP_PROGRAMS := $(addprefix build/firmware/host/,keys wallet)
GOLDEN_RUNNERS := $(foreach target,host cortex-m33 $(filter-out ios-%,$(FIRMWARE_TARGETS)), \
  build/firmware/$(target)/golden.elf)

.PHONY: firmware firmware-budgets firmware-cycles firmware-demo test-firmware

firmware: $(FIRMWARE_ARCHIVES) firmware-budgets

firmware-budgets: $(BUDGET_PROGRAMS) | setup-python
	@PYTHONPATH=Tests/Support $(VENV)/python Tests/Firmware/budgets.py $(BUDGETS)

firmware-cycles: $(M4)/costs.elf build/firmware/cycles.so
	@for scene in payment small-payment counter tones; do printf '%-14s' $$scene; \
	  SHIFT=0 PLUGIN=build/firmware/cycles.so $(BOARD)/qemu.sh $< $$scene 2>&1 </dev/null | \
	  grep cycles || exit; done

firmware-demo: $(M4)/terminal.elf $(SHOP_PROGRAMS)
	@$(BOARD)/demo.sh $< build/firmware/host

test: test-firmware

test-firmware: $(BUDGET_PROGRAMS) $(M4)/short_ring.elf $(M0)/small.elf $(SHOP_PROGRAMS) \
    $(GOLDEN_RUNNERS) build/libewallet.so build/ew | setup-python setup-demo setup-cross
	$(VENV)/pytest Tests/Firmware

test-python: $(FIRMWARE_ARCHIVES)
test-python: export PYTEST_ADDOPTS += --ignore=Tests/Firmware

# ---- How a program is linked for each target, which is the name of its folder ----

INPUTS = $(filter %.c,$^) $(filter %.a,$^)
LINK = $(LINK_$(notdir $(@D))) $(C_FLAGS) -O2 -g -ffunction-sections -fdata-sections \
  -Wl,--gc-sections,--fatal-warnings -o $@ $(INPUTS)

MPS2 := $(addprefix $(BOARD)/,mps2.c mps2.h mps2.ld) Include/ewallet.h
ARM_GCC := arm-none-eabi-gcc -mthumb --specs=nano.specs -nostartfiles -T $(BOARD)/mps2.ld
LINK_cortex-m4 := $(ARM_GCC) -mcpu=cortex-m4 -mfloat-abi=soft
LINK_cortex-m4f := $(ARM_GCC) -mcpu=cortex-m4 -mfloat-abi=hard -mfpu=fpv4-sp-d16
LINK_cortex-m0 := $(ARM_GCC) -mcpu=cortex-m0plus -mfloat-abi=soft
LINK_cortex-m33 := $(ARM_GCC) -mcpu=cortex-m33 -mfloat-abi=hard \
  -Wl,--defsym=FLASH_START=0x10000000,--defsym=RAM_START=0x38000000

# Swift's own clang and lld spare us three more compilers. Newlib gives RISC-V only its headers.
SWIFT_CLANG = $(shell swiftc -print-target-info | \
  sed -n 's|.*"runtimeResourcePath": "\(.*\)/lib/swift"|\1/bin/clang|p') -fuse-ld=lld -static
LINK_aarch64-linux = $(SWIFT_CLANG) --target=aarch64-linux-gnu
LINK_armhf-linux = $(SWIFT_CLANG) --target=arm-linux-gnueabihf
RISCV = $(SWIFT_CLANG) --target=riscv32-none-elf -ffreestanding -nostdlib \
  -isystem /usr/include/newlib
LINK_riscv32 = $(RISCV) -march=rv32imac -mabi=ilp32
LINK_riscv32f = $(RISCV) -march=rv32imafc -mabi=ilp32f
LINK_host = $(CC)

# ---- The reference terminal and its wallet ----

REFERENCE_TERMINAL := $(addprefix bindings/c/,terminal.c board.h journal.h) \
  $(BOARD)/board.c $(BOARD)/ring.h

$(M4)/terminal.elf: $(REFERENCE_TERMINAL) $(MPS2) $(M4)/libewallet.a | setup-cortex-m
	$(LINK)

$(M4)/small.elf: $(REFERENCE_TERMINAL) $(MPS2) $(M4)/libewallet.a | setup-cortex-m
	$(LINK) -DSMALL -DRING_BLOCKS=12 -Wl,--defsym=STACK_SIZE=4K

# Its cryptography is slower, so its ring is longer.
$(M0)/small.elf: $(REFERENCE_TERMINAL) $(MPS2) $(M0)/libewallet.a | setup-cortex-m
	$(LINK) -DSMALL -DRING_BLOCKS=22 -Wl,--defsym=STACK_SIZE=5K

$(M4)/short_ring.elf: $(REFERENCE_TERMINAL) $(MPS2) $(M4)/libewallet.a | setup-cortex-m
	$(LINK) -DRING_BLOCKS=2

$(SHOP_PROGRAMS): build/firmware/host/%: bindings/c/%.c bindings/c/board.c bindings/c/board.h \
    bindings/c/journal.h Include/ewallet.h build/libewallet.a
	@mkdir -p $(@D)
	$(LINK)

# ---- The budgets ----

$(M4)/modem_only.elf: Tests/Firmware/modem_only.c $(MPS2) $(M4)/libewallet.a | setup-cortex-m
	$(LINK)

$(M4)/costs.elf: Tests/Firmware/costs.c $(GOLDEN_SCRIPT) $(MPS2) $(M4)/libewallet.a \
    | setup-cortex-m
	$(LINK) -lm

build/firmware/cycles.so: Tests/Firmware/cycles.c
	@mkdir -p $(@D)
	$(CC) $(C_FLAGS) -O2 -shared -fPIC -o $@ $<

# ---- The golden vectors ----

GOLDEN_TABLES := build/firmware/tables.h
GOLDEN_RUNNER := Tests/Golden/runner.c $(GOLDEN_TABLES) $(GOLDEN_SCRIPT) Include/ewallet.h

$(GOLDEN_TABLES): Tests/Golden/embed.py $(wildcard Tests/Golden/vectors/*) | setup-python
	@mkdir -p $(@D)
	$(VENV)/python $< >$@

$(GOLDEN_RUNNERS): $(GOLDEN_RUNNER)
	@mkdir -p $(@D)
	$(LINK)

# An unaligned access faults in these.
STRICT_RUNNERS := $(M4)/golden.elf $(M4)f/golden.elf build/firmware/cortex-m33/golden.elf
$(STRICT_RUNNERS): Tests/Firmware/copy.c
$(STRICT_RUNNERS): private C_FLAGS += -DSTRICT_ALIGNMENT -mno-unaligned-access -ffreestanding

$(M0)/golden.elf $(M4)/golden.elf $(M4)f/golden.elf: %/golden.elf: $(MPS2) %/libewallet.a \
    | setup-cortex-m
build/firmware/cortex-m33/golden.elf: $(MPS2) $(M4)f/libewallet.a | setup-cortex-m
$(filter %-linux/golden.elf,$(GOLDEN_RUNNERS)): %/golden.elf: Tests/Firmware/linux.c \
    %/libewallet.a | setup-cross
$(filter build/firmware/riscv%,$(GOLDEN_RUNNERS)): %/golden.elf: Tests/Firmware/riscv32.c \
    Tests/Firmware/copy.c Tests/Firmware/strings.c %/libewallet.a | setup-cortex-m
build/firmware/host/golden.elf: Tests/Firmware/linux.c build/libewallet.a

lint-c: $(GOLDEN_TABLES)
