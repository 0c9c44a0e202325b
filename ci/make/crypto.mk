# Tests/Core/EWCrypto reads the machine code of these targets, and links the M4's and M0's with
# libgcc.
WIPED_TARGETS := cortex-m4 cortex-m4f cortex-m0 riscv32 riscv32f aarch64-linux armhf-linux wasm32

test-python: $(WIPED_TARGETS:%=build/firmware/%/libewallet.a) | setup-cortex-m
bench-crypto: $(foreach cpu,cortex-m4 cortex-m0,build/firmware/$(cpu)/libewallet.a) | setup-cortex-m
