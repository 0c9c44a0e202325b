# Long runs and threads, against the archive as it is shipped. See docs/testing.md.

ENDURANCE_RUNS := frames payments
ENDURANCE_SHARED := $(addprefix Tests/Endurance/,run.c run.h sales.c sales.h) $(PARTIES)
HELGRIND := valgrind --quiet --tool=helgrind --history-level=none --error-exitcode=99

.PHONY: endurance $(ENDURANCE_RUNS:%=endurance-%) test-endurance test-threads

build/tests/endurance/%: Tests/Endurance/%.c $(ENDURANCE_SHARED) Include/ewallet.h \
    build/libewallet.a
	@mkdir -p $(@D)
	$(CC) $(C_FLAGS) -O2 -g -pthread -o $@ $(filter-out %.h,$^)

# 2^33 samples are 49.7 hours.
endurance: $(ENDURANCE_RUNS:%=endurance-%)
$(ENDURANCE_RUNS:%=endurance-%): endurance-%: build/tests/endurance/%
	$< 33

test: test-endurance test-threads

test-endurance: $(ENDURANCE_RUNS:%=build/tests/endurance/%)
	build/tests/endurance/frames 27
	build/tests/endurance/payments 26

# The planted race shows that the detector sees what the archive reads and writes.
test-threads: build/tests/endurance/threads | setup-test
	$(HELGRIND) $<
	$(HELGRIND) --log-file=$<.log $< --share; test $$? = 99
	grep -A 2 'Possible data race' $<.log | grep -Eq ' at 0x.*: (ew_|.*EWModem)'
