"""The same commands through real sound: simulated, and then live on a virtual device."""

import os
import subprocess
import sys
from array import array
from contextlib import contextmanager
from pathlib import Path

import pytest

import ewallet
from ewallet import beacons
from kiosk import keys, sound

VIRTUAL_AUDIO = Path(__file__).parent / "../../../../../ci/virtual-audio.sh"


class Room:
    """Stands in for the sound device. Time passes only while the visitor waits."""

    def __init__(self, site):
        self.site, self.tape, self.is_deaf, self.handled = site, array("h"), lambda: False, []
        self.seconds, self.offers_to_take = 0, 0
        self.service = sound.new_service(site.keys, site.folder)
        site.open_stream = self.open_stream

    def handle(self, request):
        self.handled.append(request)
        return self.site.kiosk.handle(request)

    def channel(self, hearer, block):
        if hearer is self.service:
            self.tape += block
        elif self.is_deaf():
            return bytes(2 * len(block))
        return block

    @contextmanager
    def open_stream(self, source):
        site = self.site
        playing = [
            beacons.Beacon(keys.beacon_address(*each), site.keys.beacon(*each), start=site.time)
            for each in site.beacons
        ]
        self.air = ewallet.Air(source, self.service, *playing, channel=self.channel)
        yield self
        self.seconds += self.air.seconds

    def events(self, timeout=120):
        for member, event in self.air.events(timeout):
            if member is self.service:
                sound.serve(self.service, event, self.handle)
                continue
            if isinstance(event, ewallet.Offered) and self.offers_to_take:
                self.offers_to_take -= 1
                self.service.offer()  # as after another visitor's request
            yield event


@pytest.fixture
def room(unlinked_site):
    return Room(unlinked_site)


def test_a_recording_of_a_visit_does_nothing(room):
    room.site.log_in()
    room.site.visit("book 11:00 12:00")
    heard = ewallet.decode(room.tape, profiles=["counter", "tap"])
    assert len(room.handled) == 3 and len(heard) >= 3
    assert not any(sent[:16] in message.payload for message in heard for sent in room.handled)
    for start in range(0, len(room.tape), 480):
        room.service.pull(480)
        for event in room.service.push(room.tape[start : start + 480]):
            sound.serve(room.service, event, room.handle)
    assert len(room.handled) == 3


def test_a_line_whose_answer_is_never_heard_arrives_once(room):
    room.site.log_in()
    room.site.beacons, before = [], len(room.handled)
    room.is_deaf = lambda: len(room.handled) > before
    assert "did not answer" in room.site.visit("bought 2000000000015 price")
    room.is_deaf = lambda: False
    assert "Number 1 has arrived" in room.site.visit("sync")
    assert room.site.records("purchases", "reasons") == [("price",)]


def test_a_kiosk_with_another_certificate_is_sent_nothing(room):
    stranger = keys.Keys("Kiosk", ewallet.SecretKey.generate())
    room.service = sound.new_service(stranger, room.site.folder)
    assert "not trusted" in room.site.log_in(fails=True)
    assert not room.handled


def test_a_visitor_whose_offer_another_takes_soon_tries_the_next(room):
    room.site.log_in()
    room.site.beacons, room.offers_to_take, room.seconds = [], 2, 0
    assert "Coffee" in room.site.visit("product")
    assert room.offers_to_take == 0 and room.seconds < 20


def test_a_damaged_counter_is_not_taken_for_silence(room):
    (room.site.folder / "phone/visitor.counter").write_text("junk")
    assert "visitor.counter is not a counter's file" in room.site.log_in(fails=True)


@pytest.mark.skipif(not VIRTUAL_AUDIO.exists(), reason="it needs eWallet's virtual sound device")
def test_the_demo():
    done = subprocess.run(
        [VIRTUAL_AUDIO, sys.executable, "-m", "kiosk.demo"],
        env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)},
        capture_output=True,
        text=True,
        timeout=400,
    )
    assert done.returncode == 0, done.stdout + done.stderr
    exported = done.stdout.split("## The administrator exports")[1]
    assert exported.count("Town Library") == 2
    assert "Journée d'étude" in exported and "carbon taste" in exported
