"""The package's side of test_package_live.py, which runs it on a virtual sound device.

Usage: aloud.py FUNCTION [ARGUMENT...]
"""

import gc
import json
import subprocess
import sys

import pytest

import ewallet
import market
from ewallet.live import Stream, listen, play
from market import PRICE, RECEIPT

PATIENCE = 90


def wait(stream, kind):
    return next(event for event in stream.events(PATIENCE) if isinstance(event, kind))


def keys_and_messages():
    with Stream(ewallet.Receiver()) as messages, Stream(ewallet.dtmf.Receiver()) as keys:
        # A busy machine may drop sound, and nothing here asks again.
        play((ewallet.encode("hello") + ewallet.dtmf.encode("7")) * 3)
        assert wait(messages, ewallet.Message).text == "hello"
        assert wait(keys, ewallet.dtmf.Released).key == "7"


def beacon():
    address = ewallet.beacons.Address("0" * 32, 1, 2)
    with (
        Stream(ewallet.beacons.Beacon(address, market.KEY)),
        Stream(ewallet.beacons.Receiver()) as stream,
    ):
        assert ewallet.beacons.verify(address, next(stream.events(PATIENCE)).code, market.KEY)


def faults():
    with pytest.raises(ewallet.AudioError, match="no such card"):
        next(listen(device="no such card"))
    number = ewallet.live.sounddevice.query_devices("default")["index"]
    Stream(ewallet.Receiver(), device=str(number)).close()
    receiver = ewallet.Receiver()
    with Stream(receiver) as stream, pytest.raises(ewallet.StateError, match="closed"):
        receiver.close()
        list(stream.events(PATIENCE))
    with Stream(ewallet.Receiver()) as stream:
        stream.close()
        assert list(stream.events()) == []
    with Stream(ewallet.Receiver()) as stream, pytest.raises(ewallet.AudioError, match="unplugged"):
        stream._device = "unplugged"
        with ewallet.live._opening:
            stream._stream.abort()
        list(stream.events(PATIENCE))
    Stream(ewallet.Receiver())  # never closed
    gc.collect()
    assert list(listen(0.3)) == []


def exchange():
    service, client = market.service(), market.client()
    with Stream(service) as kiosk, Stream(client) as phone:
        service.offer("menu")
        client.reply(wait(phone, ewallet.Offered).offer, "zone 2")
        request = wait(kiosk, ewallet.Request)
        with ewallet.live._opening:
            kiosk._stream.abort()  # as PortAudio does when it gives up
        service.answer(request, request.payload.upper())
        assert wait(phone, ewallet.Answer).payload == b"ZONE 2"


def charge(*payer):
    """Takes a payment from that command, with the certificate and key on standard input."""
    certificate, key = sys.stdin.read().split()
    key = ewallet.SecretKey(bytes.fromhex(key))
    terminal = ewallet.Terminal(ewallet.Certificate.parse(certificate), key)
    with Stream(terminal) as stream, subprocess.Popen(payer, stdout=subprocess.PIPE) as wallet:
        terminal.charge(PRICE, "S-1")
        asked = wait(stream, ewallet.Authorize)
        terminal.decide(asked.sale, RECEIPT)
        print(json.dumps([asked.card.number, asked.sale.counter, json.load(wallet.stdout)]))


if __name__ == "__main__":
    globals()[sys.argv[1]](*sys.argv[2:])
