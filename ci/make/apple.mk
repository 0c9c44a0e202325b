# The package for apps on iOS and macOS. See docs/apps.md.

XCFRAMEWORK := build/sdk/EWallet.xcframework
APPLE_ARCHIVES := $(foreach target,ios-arm64 macos-x86_64,build/firmware/$(target)/libewallet.a)

.PHONY: sdk test-apple

sdk dist: $(XCFRAMEWORK)/Info.plist

# These are compiled from the host's IR.
build/firmware/macos-x86_64/libewallet.a build/firmware/windows-x86_64/libewallet.a: \
  build/libewallet.a

$(XCFRAMEWORK)/Info.plist: ci/apple_sdk.py $(APPLE_ARCHIVES) Include/ewallet.h \
    $(shell find Sources/EWallet bindings/apple) | setup-apple setup-python
	$(VENV)/python $< build/sdk $(APPLE_ARCHIVES)

APPLE_TESTED := $(XCFRAMEWORK)/Info.plist build/firmware/tables.h build/libewallet.a

# test-python runs Tests/Bindings/Apple with the rest, but for what compiles Swift, which takes
# a minute.
test-python test-apple: $(APPLE_TESTED) | setup-apple setup-cross setup-cortex-m setup-python
test-python: export PYTEST_ADDOPTS += --ignore=Tests/Bindings/Apple/test_apple_package.py

test-apple:
	$(VENV)/pytest Tests/Bindings/Apple
