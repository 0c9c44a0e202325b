# The example kiosk. See bindings/python/examples/kiosk/README.md.

.PHONY: kiosk-demo test-kiosk

kiosk-demo: python | setup-demo setup-python setup-kiosk
	@echo "All that follows is live on a virtual sound device, so you will hear nothing."
	@PYTHONPATH=build/python:bindings/python/examples ci/virtual-audio.sh $(VENV)/python -m kiosk.demo

test-kiosk: python | setup-demo setup-python setup-kiosk
	$(VENV)/pytest bindings/python/examples/kiosk

test-python: | setup-kiosk
