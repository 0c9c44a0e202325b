# The Python package's wheel and source distribution. See bindings/python/README.md.

WHEEL_VENV := build/wheel-venv
# What setuptools leaves beside the sources. It would pack a file from there that is gone.
WHEEL_LITTER := bindings/python/build bindings/python/ewallet.egg-info

.PHONY: wheel test-wheel

$(WHEEL_VENV)/requirements.txt: ci/wheel-requirements.txt | setup-wheel
	python3 -m venv --clear $(@D)
	$(@D)/bin/pip install --quiet --disable-pip-version-check -r $<
	@cp $< $@

# auditwheel gives the widest tag that is true. With no patcher, it fails if the wheel needs a
# library that not every Linux has.
wheel: build/libewallet.a $(WHEEL_VENV)/requirements.txt | setup-wheel
	@rm -rf build/wheel $(WHEEL_LITTER)
	$(WHEEL_VENV)/bin/python -m build --quiet --no-isolation --sdist --wheel -o build/wheel \
	  bindings/python
	$(WHEEL_VENV)/bin/auditwheel repair --patcher none -w build/wheel build/wheel/*-linux_*.whl
	@rm -rf build/wheel/*-linux_*.whl $(WHEEL_LITTER)
	@ls build/wheel/*

# test-python tests the wheel with the rest, and test-wheel tests it alone.
test-python test-wheel: wheel | setup-python

test-wheel:
	$(VENV)/pytest Tests/Bindings/Python/test_python_package.py

# ---- Wheels for other systems, which need micromamba and are no part of `make test` ----

# Each has its wheel's tag as its name. conda-forge's Python gives its headers, and runs the tests.
CROSS := build/cross-wheels
LINUX_ARM := $(CROSS)/manylinux_2_17_aarch64
WINDOWS := $(CROSS)/win_amd64
MACOS_ARM := $(CROSS)/macosx_12_0_arm64
MACOS_INTEL := $(CROSS)/macosx_12_0_x86_64
CROSS_SYSTEMS := $(LINUX_ARM) $(WINDOWS) $(MACOS_ARM) $(MACOS_INTEL)

.PHONY: wheels test-wheels

$(LINUX_ARM)/python: CONDA_PLATFORM := linux-aarch64
$(WINDOWS)/python: CONDA_PLATFORM := win-64
$(MACOS_ARM)/python: CONDA_PLATFORM := osx-arm64
$(MACOS_INTEL)/python: CONDA_PLATFORM := osx-64
$(CROSS_SYSTEMS:%=%/python):
	@command -v micromamba >/dev/null || { echo "wheels: install micromamba first" >&2; exit 1; }
	micromamba create --quiet --yes --no-pyc --override-channels --channel conda-forge \
	  --platform $(CONDA_PLATFORM) --prefix "$(CURDIR)/$@" python=3.11 || { rm -rf $@; exit 1; }

$(CROSS)/venv/requirements.txt: ci/cross-wheel-requirements.txt | setup-wheel
	python3 -m venv --clear $(@D)
	$(@D)/bin/pip install --quiet --disable-pip-version-check -r $<
	@cp $< $@

wheels: wheel build/python/library.c $(XCFRAMEWORK)/Info.plist $(CROSS)/venv/requirements.txt \
    $(foreach target,aarch64-linux windows-x86_64,build/firmware/$(target)/libewallet.a) \
    | $(CROSS_SYSTEMS:%=%/python)
	$(CROSS)/venv/bin/python ci/cross_wheels.py $(CROSS_SYSTEMS)

test-wheels: wheels | setup-python setup-cross setup-wine
	$(VENV)/pytest Tests/Bindings/Python/test_cross_wheels.py

test-python test-wheel: export PYTEST_ADDOPTS += --ignore=Tests/Bindings/Python/test_cross_wheels.py
