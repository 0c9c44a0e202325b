# docs/building.md describes these targets. Each installs any missing packages.

VENV := build/venv/bin
MAJOR := $(shell awk '$$2 == "EW_VERSION_MAJOR" { print $$3 }' Include/ewallet.h)
SWIFT_FLAGS := -c release -Xswiftc -warnings-as-errors
C_FLAGS := -std=c99 -Wall -Wextra -Wshadow -Wconversion -pedantic -Werror -IInclude
C_TESTS := $(wildcard Tests/Core/*/test_*.c Tests/Support/C/*.c)
CROSS_ARCHIVES := $(foreach target,cortex-m4 wasm32,build/firmware/$(target)/libewallet.a)
PARTIES := Tests/Support/C/parties.c Tests/Support/C/parties.h
GOLDEN_SCRIPT := $(addprefix Tests/Golden/,script.c script.h vectors/payment.h) $(PARTIES)
SECRECY_TESTS := $(wildcard Tests/Core/EWCrypto/Secrecy/*.[ch])
CORTEX_PRIMITIVES := $(foreach cpu,cortex-m4 cortex-m0,build/tests/$(cpu)/libprimitives.a)
CRYPTO_TESTS := $(addprefix build/tests/,libprimitives.so secrecy) $(CORTEX_PRIMITIVES)
# One worker more than cores, because the live tests mostly wait for their sound. Reordering
# would leave the slowest files, which have few tests, for last.
PYTEST := OPENBLAS_NUM_THREADS=1 $(VENV)/pytest --numprocesses=$$(($$(nproc) + 1)) \
  --dist=loadfile --no-loadscope-reorder

.PHONY: all demo shop bench header golden clean FORCE
.PHONY: check check-python test test-header test-c test-swift test-python
.PHONY: bench-crypto
.PHONY: lint lint-swift lint-shell lint-c lint-python
.DELETE_ON_ERROR:

all: build/libewallet.a build/libewallet.so build/ew

include $(sort $(wildcard ci/make/*.mk))

setup-%: FORCE
	@ci/setup.sh $*

# SwiftPM and ci/build-core.sh know best what is out of date, so they are always asked.
build/libewallet.a: FORCE | setup-library
	@ci/build-core.sh host $@

build/firmware/%/libewallet.a: FORCE | setup-library
	@ci/build-core.sh $* $@

# The cryptographic primitives, which the C interface does not offer, for tests alone.
build/tests/libprimitives.a: FORCE | setup-library
	@ci/build-core.sh host $@ Tests/Core/EWCrypto/EWCryptoABI

build/tests/%/libprimitives.a: FORCE | setup-library
	@ci/build-core.sh $* $@ Tests/Core/EWCrypto/EWCryptoABI

build/libewallet.so build/tests/libprimitives.so: %.so: %.a
	$(CC) -shared -o $@ -Wl,-soname,$(@F).$(MAJOR),-z,defs,-z,noexecstack $(LDFLAGS) \
	  -Wl,--whole-archive $< -Wl,--no-whole-archive
	@ln -sf $(@F) $@.$(MAJOR)

# Tests cannot link the static runtime. With one folder, each build would undo the other.
build/ew: FORCE | setup-library setup-build
	swift build $(SWIFT_FLAGS) --static-swift-stdlib --scratch-path .build/static --product ew
	@install -D --compare .build/static/release/ew $@

demo: all python | setup-demo setup-python
	@ci/demo.sh

shop: all python | setup-python
	@ci/shop.sh set-up

build/bench/cpu: Tests/Benchmarks/cpu.c Include/ewallet.h build/libewallet.a
	@mkdir -p $(@D)
	$(CC) $(C_FLAGS) -O2 -o $@ $< build/libewallet.a

# `make bench BENCH=--help` lists the options. Each worker has a core, so NumPy gets one thread.
bench: build/bench/cpu python | setup-bench
	@OPENBLAS_NUM_THREADS=1 PYTHONPATH=Tests/Support:build/python \
	  build/bench-venv/bin/python Tests/Benchmarks/bench.py $(BENCH)

test: test-header test-c test-swift test-python

check: test-header test-swift check-python build/tests/abi
	build/tests/abi

# These take long, play sound in real time, or need the archives of other processors.
SLOW_TESTS := live* pay hails_and_lanes card doctor* beacon_sound package_live python_package \
  cross_wheels cortex_m stack_depth archives model

check-python: all python build/tests/libprimitives.so build/tests/secrecy \
    | setup-demo setup-test setup-python
	$(PYTEST) Tests/Core Tests/Golden Tests/ew Tests/Bindings/Python \
	  $(SLOW_TESTS:%=--ignore-glob='*/test_%.py')

test-header: build/libewallet.a | setup-python
	$(VENV)/python ci/generate_header.py --check

# The primitives stand in for a secure element.
build/tests/abi: $(C_TESTS) $(wildcard Tests/Support/C/*.h) Include/ewallet.h build/libewallet.a \
    build/tests/libprimitives.a | setup-test
	@mkdir -p $(@D)
	$(CC) $(C_FLAGS) -O1 -g -o $@ $(filter-out %.h,$^)

# Valgrind, unlike a sanitizer, sees every read and write inside the archive as it is shipped.
test-c: build/tests/abi
	valgrind --quiet --error-exitcode=1 --suppressions=Tests/Support/C/valgrind.supp $<

# Binding at once keeps the dynamic loader from saving registers on the stack under inspection.
build/tests/secrecy: $(SECRECY_TESTS) $(PARTIES) Tests/Core/EWCrypto/primitives.h \
    build/libewallet.a build/tests/libprimitives.a | setup-test
	$(CC) $(C_FLAGS) -O1 -g -Wl,-z,now -o $@ $(filter-out %.h,$^)

# Left to itself, `swift test` would build all of `ew` once more.
test-swift: | setup-library setup-build
	swift build $(SWIFT_FLAGS) -Xswiftc -enable-testing --product eWalletPackageTests
	swift test -c release --skip-build

test-python: all build/bench/cpu $(CROSS_ARCHIVES) $(CRYPTO_TESTS) \
    | setup-demo setup-test setup-python
	$(PYTEST)

build/tests/bench-crypto: Tests/Core/EWCrypto/benchmark.c build/tests/libprimitives.a \
    | setup-bearssl
	$(CC) $(C_FLAGS) -O2 -o $@ $^ -lbearssl

bench-crypto: build/tests/bench-crypto $(CORTEX_PRIMITIVES) | setup-python
	$<
	PYTHONPATH=Tests/Support $(VENV)/python Tests/Core/EWCrypto/cortex_m.py

lint: lint-swift lint-shell lint-c lint-python

lint-swift:
	swift format lint --strict --recursive Package.swift Sources Tests bindings/apple

lint-shell: | setup-lint
	shellcheck .ci/run $(shell find ci Tests bindings -name '*.sh')

lint-c: | setup-library setup-build setup-test setup-bearssl
	$(CC) $(C_FLAGS) -ISources/CWipe/include -fsyntax-only \
	  $(shell find Sources/CWipe Tests bindings -name '*.c')

lint-python: | setup-python
	$(VENV)/ruff check
	$(VENV)/ruff format --check
	$(VENV)/mypy

header: build/libewallet.a | setup-python
	$(VENV)/python ci/generate_header.py

golden: python | setup-python
	PYTHONPATH=Tests/Support:build/python $(VENV)/python Tests/Golden/regenerate.py

clean:
	rm -rf build .build
