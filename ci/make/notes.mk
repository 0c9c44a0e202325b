# docs/notes.md has the benchmark's figures.

.PHONY: bench-notes

bench-notes: build/bench/notes
	$<

build/bench/notes: Tests/Benchmarks/notes.c Tests/Support/C/contacts.h Include/ewallet.h \
    build/libewallet.a
	@mkdir -p $(@D)
	$(CC) $(C_FLAGS) -O2 -o $@ $(filter-out %.h,$^)

build/tests/secrecy $(GOLDEN_RUNNERS): Tests/Support/C/contacts.h

# A refused note costs a whole search.
test-fuzz-notes: FUZZ_RUNS := 500
