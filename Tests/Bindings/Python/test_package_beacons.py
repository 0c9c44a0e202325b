"""The package's beacons."""

import hmac
import struct
from array import array
from datetime import datetime
from uuid import UUID

import numpy as np
import pytest

import ewallet
from ewallet import InputError, StateError, beacons
from market import KEY

TEXT = "0f4e5d1c-7a52-4b3e-9c61-2d8f0a7b6e34"
ADDRESS = beacons.Address(TEXT, 258, 65535)
STEP = 60_000_000
START = 30 * STEP


def test_the_code_is_the_documented_hmac():
    message = b"eWallet beacon 1" + UUID(TEXT).bytes + struct.pack("<HHQ", 258, 65535, STEP)
    expected = hmac.digest(KEY.reveal(), message, "sha256")[:8]
    assert (
        beacons.code(ADDRESS, KEY, START) == beacons.code(ADDRESS, KEY, START + 29.999) == expected
    )


def test_a_code_holds_one_step_early_or_late():
    code = beacons.code(ADDRESS, KEY, START)
    holds = [beacons.verify(ADDRESS, code, KEY, START + s) for s in (-30.01, -30, 59.99, 60)]
    assert holds == [False, True, True, False]
    assert beacons.verify(ADDRESS, bytearray(beacons.code(ADDRESS, KEY)), KEY)
    for wrong in b"", code[:7], code + b"\0":
        assert not beacons.verify(ADDRESS, wrong, KEY, START)
    assert not beacons.verify(beacons.Address(TEXT, 258, 1), code, KEY, START)


@pytest.mark.parametrize("typed", [TEXT.upper(), f" {{{TEXT}}}\n", f"URN:UUID:{TEXT}", UUID(TEXT)])
def test_a_uuid_as_people_paste_it(typed):
    assert {beacons.Address(typed, 258, 65535)} == {ADDRESS}
    assert str(beacons.Address(typed, 258, 65535)) == f"{TEXT}:258:65535"


@pytest.mark.parametrize("block", [480, 44100 * 12])
def test_a_recording_follows_its_start_in_blocks_of_any_size(block):
    beacon, sound = beacons.Beacon(ADDRESS, KEY, 44100, start=START - 6), array("h")
    while len(sound) < 44100 * 12:
        sound += beacon.pull(block)
    codes = [sighting.code for sighting in beacons.Receiver(44100).push(sound)]
    assert len(codes) >= 3
    assert [*dict.fromkeys(codes)] == [beacons.code(ADDRESS, KEY, START + s) for s in (-1, 0)]


def test_proximity_follows_the_level_and_its_calibration():
    sound = np.asarray(beacons.Beacon(ADDRESS, KEY, start=START).pull(5 * 48000)) / 32768

    def sighting(gain_db, **options):
        return beacons.Receiver(**options).push(sound * 10 ** (gain_db / 20))[0]

    level = sighting(-20).level_db
    found = [sighting(gain, level_at_one_metre=level).proximity for gain in (-5, -20, -35)]
    assert found == ["immediate", "near", "far"]


def test_air_carries_two_beacons_and_a_sender_to_two_receivers():
    pair = [beacons.Address(TEXT, 1, minor) for minor in (1, 2)]
    sender, receiver, listener = ewallet.Sender(), ewallet.Receiver("tap"), beacons.Receiver()
    sender.send("hello")
    playing = [beacons.Beacon(address, KEY, volume=20, start=START) for address in pair]
    events = list(ewallet.Air(*playing, sender, receiver, listener).events(12))
    assert [event.text for member, event in events if member is receiver] == ["hello"]
    assert {event.address for member, event in events if member is listener} == set(pair)


def test_other_messages_are_no_sightings():
    sound = ewallet.encode("hello", "silent-far") + array("h", bytes(48000))
    assert len(ewallet.decode(sound)) == 1 and beacons.Receiver().push(sound) == []


@pytest.mark.parametrize(
    ("call", "kind", "why"),
    [
        (lambda: beacons.Address("abc", 1, 1), InputError, "32 hexadecimal digits"),
        (lambda: beacons.Address(TEXT.replace("f", "_", 1), 1, 1), InputError, "hexadecimal"),
        (lambda: beacons.Address(TEXT, 65536, 1), InputError, "major must be from 0 to 65535"),
        (lambda: beacons.Address(7, 1, 1), TypeError, "uuid must be"),
        (lambda: beacons.Beacon(ADDRESS, KEY, 16000), InputError, "silent-far needs"),
        (lambda: beacons.Receiver(16000), InputError, "silent-far needs"),
        (lambda: beacons.Beacon(ADDRESS, bytes(32)), TypeError, "key must be of type SecretKey"),
        (lambda: beacons.Beacon(ADDRESS, KEY).pull(-1), InputError, "count"),
        (lambda: beacons.code(ADDRESS, KEY, float("nan")), InputError, "seconds since 1970"),
        (lambda: beacons.code(ADDRESS, KEY, 1000 * START), InputError, "seconds since 1970"),
        (lambda: beacons.code(ADDRESS, KEY, datetime.now()), TypeError, "seconds since 1970"),
        (lambda: beacons.verify(ADDRESS, "00" * 8, KEY), TypeError, "code must be bytes"),
        (lambda: ewallet.Air(ADDRESS), TypeError, "a party, a receiver, a sender or a beacon"),
        (lambda: next(ewallet.Air(beacons.Receiver()).events(None)), TypeError, "timeout must"),
    ],
)
def test_mistakes_are_named(call, kind, why):
    with pytest.raises(kind, match=why):
        call()


def test_closing_a_beacon_wipes_its_key():
    with beacons.Beacon(ADDRESS, KEY) as beacon:
        [memory] = beacon._memory
        assert KEY.reveal() in bytes(ewallet._library.ffi.buffer(memory))
    assert not any(memory)
    with pytest.raises(StateError, match="closed"):
        beacon.pull(1)
