# Each Tests/Fuzz/NAME.c is a target. docs/testing.md describes them.

FUZZ_TARGETS ?= $(basename $(notdir $(wildcard Tests/Fuzz/*.c)))
FUZZ_SECONDS ?= 300
# The inputs that `make test` tries: about two seconds' worth.
FUZZ_RUNS := 2000
test-fuzz-samples: FUZZ_RUNS := 300
test-fuzz-keys: FUZZ_RUNS := 600
test-fuzz-long: FUZZ_RUNS := 500
test-fuzz-tokens: FUZZ_RUNS := 10000
test-fuzz-typed test-fuzz-lines: FUZZ_RUNS := 200000

FUZZ_SUPPORT := $(wildcard Tests/Fuzz/support/*.c) \
  $(addprefix Tests/Support/C/,fixtures.c parties.c shop.c)
FUZZ_OBJECTS := $(FUZZ_SUPPORT:Tests/%.c=build/fuzz/objects/%.o)
FUZZ_HEADERS := $(wildcard Tests/Fuzz/support/*.h Tests/Support/C/*.h) \
  Tests/Core/EWCrypto/primitives.h Include/ewallet.h
FUZZ_PROGRAMS := $(FUZZ_TARGETS:%=build/fuzz/%)
FUZZ_COUNTERS := $(FUZZ_TARGETS:%=build/fuzz/coverage/%)
FUZZ_TESTS := $(FUZZ_TARGETS:%=test-fuzz-%)
FUZZ_LONG_RUNS := $(FUZZ_TARGETS:%=fuzz-%)

.PHONY: fuzz fuzz-keep fuzz-coverage test-fuzz $(FUZZ_TESTS) $(FUZZ_LONG_RUNS)
.SECONDARY: $(FUZZ_OBJECTS)

test: test-fuzz
test-fuzz: $(FUZZ_TESTS)
fuzz: $(FUZZ_LONG_RUNS)

$(FUZZ_TESTS): test-fuzz-%: build/fuzz/%
	@ci/fuzz.sh brief $* $(FUZZ_RUNS)

$(FUZZ_LONG_RUNS): fuzz-%: build/fuzz/%
	@ci/fuzz.sh long $* $(FUZZ_SECONDS)

fuzz-keep: $(FUZZ_PROGRAMS)
	@for name in $(FUZZ_TARGETS); do ci/fuzz.sh keep $$name || exit; done

fuzz-coverage: $(FUZZ_COUNTERS)
	@ci/fuzz.sh coverage $(FUZZ_TARGETS)

build/fuzz/core.ll: FORCE | setup-library
	@ci/build-core.sh host $@ Tests/Fuzz/EWFuzzABI

build/fuzz/core.o: build/fuzz/core.ll ci/fuzz.sh
	ci/fuzz.sh instrument $< $@

# Only the core's branches guide the fuzzer.
build/fuzz/objects/%.o: Tests/%.c $(FUZZ_HEADERS) | setup-test
	@mkdir -p $(@D)
	@ci/fuzz.sh clang $(C_FLAGS) -O1 -gline-tables-only -fsanitize=address -c -o $@ $<

$(FUZZ_PROGRAMS): build/fuzz/%: build/fuzz/objects/Fuzz/%.o $(FUZZ_OBJECTS) build/fuzz/core.o \
    build/tests/libprimitives.a
	@ci/fuzz.sh clang -fsanitize=address,fuzzer -fuse-ld=lld -Wl,--gc-sections -o $@ $^

build/fuzz/coverage/core.a: FORCE | setup-library setup-build
	@mkdir -p $(@D)
	ci/fuzz.sh coverage-core $@

$(FUZZ_COUNTERS): build/fuzz/coverage/%: build/fuzz/objects/Fuzz/%.o $(FUZZ_OBJECTS) \
    build/tests/libprimitives.a build/fuzz/coverage/core.a
	@swiftc -sanitize=address,fuzzer -profile-generate -use-ld=lld -o $@ $^
