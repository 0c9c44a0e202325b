# Tests/Crypto reads the machine code of these targets, and links the Cortex-M4's with libgcc.
WIPED_TARGETS := cortex-m4 cortex-m4f cortex-m0 riscv32 aarch64-linux armhf-linux wasm32

test-python: $(WIPED_TARGETS:%=build/firmware/%/libewallet.a) | setup-cortex-m
bench-crypto: build/firmware/cortex-m4/libewallet.a | setup-cortex-m
