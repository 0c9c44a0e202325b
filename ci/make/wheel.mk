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

# test-python runs Tests/Packaging with the rest; test-wheel runs it alone.
test-python test-wheel: wheel | setup-python

test-wheel:
	$(VENV)/pytest Tests/Packaging
