# Installing, packing and the record of the C interface. See docs/installing.md.

DIST := build/ewallet-$(shell ci/install/version.sh)-$(shell uname -m)-linux.tar.gz

# Under sudo, swiftc is seldom on the PATH, and building would leave root's files in the checkout.
CAN_BUILD := $(shell test -O Makefile && command -v swiftc)

.PHONY: install uninstall dist abi test-abi test-install

# PREFIX and the like reach the script through the environment, so they need no quoting here.
install: $(if $(CAN_BUILD),all)
	$(if $(CAN_BUILD),,@echo "install: building nothing; this is what make last built")
	@ci/install/install.sh install

uninstall:
	@ci/install/install.sh uninstall

dist: all $(FIRMWARE_ARCHIVES)
	@ci/install/dist.sh $(DIST) $(FIRMWARE_ARCHIVES)

abi: build/libewallet.so | setup-python
	$(VENV)/python ci/abi.py --record $(if $(filter yes,$(BREAK)),--allow-break)

test: test-abi

test-abi: build/libewallet.so | setup-python
	$(VENV)/python ci/abi.py

# test-python runs Tests/Install with the rest; test-install runs it alone.
test-python test-install: dist | setup-install setup-cortex-m setup-python

test-install:
	$(VENV)/pytest Tests/Install
