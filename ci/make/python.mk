# The Python package, put together in build/python for the tests. See docs/python.md.

PYTHON_PACKAGE := build/python/ewallet
PYTHON_SOURCES := $(wildcard bindings/python/ewallet/*.py*)
PYTHON_FILES := $(PYTHON_SOURCES:bindings/python/%=build/python/%) \
  $(addprefix $(PYTHON_PACKAGE)/,_library.abi3.so _blocks.abi3.so)
PYTHON_INCLUDE = -isystem \
  "$$($(VENV)/python -c 'import sysconfig; print(sysconfig.get_path("include"))')"

.PHONY: python bench-python mishaps

python: $(PYTHON_FILES)

$(PYTHON_PACKAGE)/%: bindings/python/ewallet/%
	@mkdir -p $(@D)
	@ln -sf ../../../$< $@

build/python/library.c: bindings/python/declare.py Include/ewallet.h | setup-python
	@mkdir -p $(PYTHON_PACKAGE)
	$(VENV)/python $^ $@

$(PYTHON_PACKAGE)/_library.abi3.so: build/python/library.c build/libewallet.a | setup-wheel
	$(CC) -O1 -shared -fPIC -IInclude $(PYTHON_INCLUDE) -Wl,--exclude-libs,ALL -o $@ $^

$(PYTHON_PACKAGE)/_blocks.abi3.so: bindings/python/blocks.c | setup-python setup-wheel
	@mkdir -p $(@D)
	$(CC) $(C_FLAGS) -O3 -shared -fPIC $(PYTHON_INCLUDE) -o $@ $<

test-python: python

# 10,000 sales against the test bank, or as many as SALES says. See docs/integration.md.
mishaps: python
	@PYTHONPATH=build/python:bindings/gateway:Tests/Support \
	  $(VENV)/python Tests/Bindings/Gateway/mishaps.py $(SALES)

build/bench/overhead: Tests/Benchmarks/overhead.c Include/ewallet.h build/libewallet.a
	@mkdir -p $(@D)
	$(CC) $(C_FLAGS) -O2 -Wl,-z,now -o $@ $< build/libewallet.a

bench-python: build/bench/overhead python | setup-test
	@OPENBLAS_NUM_THREADS=1 PYTHONPATH=build/python $(VENV)/python Tests/Benchmarks/overhead.py $<

lint-c: C_FLAGS += $(PYTHON_INCLUDE)
lint-c: | setup-python setup-wheel
