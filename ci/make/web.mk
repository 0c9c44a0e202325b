# The browser module and its pages: see docs/web.md.

WEB := bindings/web
WEB_SOURCES := $(filter-out %/abi.js,$(wildcard $(WEB)/src/*.js))
LLVM_TOOLS = $(shell swiftc -print-target-info | \
  sed -n 's|.*"runtimeResourcePath": "\(.*\)/lib/swift"|\1/bin|p')
DENO := DENO_NO_UPDATE_CHECK=1 DENO_DIR=build/deno $(VENV)/deno
PORT := 8000

.PHONY: web web-site web-module test-web lint-web

web: web-site
	@python3 ci/web_site.py serve --port $(PORT)

web-site: web-module
	python3 ci/web_site.py assemble

web-module: $(WEB)/ewallet.wasm $(WEB)/src/abi.js $(WEB)/LICENSE

$(WEB)/LICENSE: LICENSE
	cp $< $@

$(WEB)/src/abi.js: Include/ewallet.h ci/web_abi.py ci/abi.py | setup-web
	python3 ci/web_abi.py >$@

build/firmware/wasm32/multiply.o: $(WEB)/multiply.c
	@mkdir -p $(@D)
	$(LLVM_TOOLS)/clang --target=wasm32 -ffreestanding $(C_FLAGS) -O2 -c -o $@ $<

# It exports the functions that the module calls. With the stack first, an overflow traps.
$(WEB)/ewallet.wasm: build/firmware/wasm32/libewallet.a build/firmware/wasm32/multiply.o \
    $(WEB_SOURCES)
	@$(LLVM_TOOLS)/wasm-ld --no-entry --strip-all --stack-first -z stack-size=131072 \
	  --export=__heap_base $$(grep -oh '\.ew_\w*' $(WEB_SOURCES) | sed 's/./--export-if-defined=/') \
	  --whole-archive $(filter-out %.js,$^) -o $@
	@chmod a-x $@

test-python: web-site | setup-browser

test-web: web-site build/ew | setup-browser setup-demo setup-python
	$(VENV)/pytest Tests/Bindings/Web

lint: lint-web

lint-web: $(WEB)/src/abi.js | setup-python
	$(DENO) fmt --quiet --check --config $(WEB)/deno.json $(WEB) Tests/Bindings/Web
	$(DENO) lint --quiet --config $(WEB)/deno.json $(WEB) Tests/Bindings/Web
	$(DENO) check --quiet --config $(WEB)/deno.json $$(find $(WEB) -name '*.[jt]s')
