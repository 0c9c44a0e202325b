"""Beacons may fill the band above 17 kHz, and an exchange goes on beside them."""

from ctypes import byref
from functools import cache

import numpy as np
import pytest

import parties
from beacon_calls import Address, Beacon
from beacon_room import among, beacons, timed_payment
from documented import REPLY
from libewallet import encode, receive
from parties import UNKNOWN
from shop import PRICE, Loudspeaker, kiosk_and_phone, outcomes, wait
from simulator.sound import from_samples, to_samples
from stage import RATE, Stage


@cache
def alone(seed, silent):
    return timed_payment(beacons("none"), seed, silent)


@pytest.mark.parametrize(("silent", "decibels"), [(False, 0), (True, -15)])
@pytest.mark.parametrize("crowd", ["one", "two in turn", "two at random"])
def test_a_payment_takes_no_longer(crowd, silent, decibels):
    """A frame is decoded more slowly while another's header is read, which may cost 60 ms."""
    for seed in 1, 2:
        times = timed_payment(beacons(crowd, decibels, seed), seed, silent)
        assert times == pytest.approx(alone(seed, silent), abs=0.07)


def test_the_librarys_own_beacons_are_played_over():
    pair = [Beacon(Address(bytes(16), 1, minor), parties.secret("beacon")) for minor in (0, 1)]
    sound = sum(from_samples(beacon.play(1_900_000_000_000, 12_000)) for beacon in pair) / 30
    assert timed_payment(sound, 1, True) == pytest.approx(alone(1, True), abs=0.07)


@pytest.mark.parametrize("profile", ["noisy", "tones"])
def test_beacons_that_overlap_take_no_reader_from_an_audible_frame(profile):
    sent = bytes(range(117))
    frame = np.pad(0.2 * from_samples(encode(sent, profile)), RATE)
    for seed in range(6):
        sound = frame + beacons("two at random", 0, seed, len(frame) / RATE)[: len(frame)]
        assert [each.payload for each in receive(to_samples(sound))].count(sent) == 1


def test_a_beacon_that_ends_does_not_free_the_air_of_an_audible_frame():
    till, speaker = parties.till(), Loudspeaker()
    stage = among(beacons("two in turn"), till, speaker)
    speaker.play(frame := encode(bytes(100), "tones"))
    stage.run(1)
    till.charge(PRICE)
    stage.run(len(frame) / RATE)
    assert len(frame) < np.flatnonzero(stage.sound(till))[0] < len(frame) + 1.1 * RATE


def test_beacons_do_not_keep_an_offer_fresh():
    till, wallet = parties.till(), parties.wallet()
    stage = among(beacons("two in turn", -15), till, wallet)
    till.charge(PRICE, silent=True)
    offer = wait(stage, wallet, "OFFER")
    till.call("cancel")
    stage.run(6)
    wallet.approve(offer)
    stage.run(2)
    assert REPLY not in [frame.payload[0] for frame in stage.frames(wallet)]


def test_an_inaudible_payment_that_beacons_drown_ends_in_time():
    till, wallet = parties.till(), parties.wallet()
    stage = among(np.pad(beacons("two in turn", 15, seconds=80), (2 * RATE, 0)), till, wallet)
    till.charge(PRICE, silent=True)
    wallet.call("hail", True)
    offer = wait(stage, wallet, "OFFER")
    stage.run(1)
    wallet.approve(offer)
    assert stage.run(76, lambda: outcomes(wallet))
    assert (outcomes(wallet), till.all("AUTHORIZE")) == ([UNKNOWN], [])


def test_an_answer_of_a_beacons_length_is_not_played_over():
    kiosk, phone = kiosk_and_phone(profiles=["silent-far"], max_bytes=9)
    stage = Stage(kiosk, phone)
    terms = parties._Terms(today=parties.TODAY, silent=True)
    kiosk.send("offer", b"", byref(terms), kiosk._fresh())
    phone.reply(wait(stage, phone, "OFFER"), b"")
    wait(stage, kiosk, "REQUEST")
    kiosk.answer(bytes(9))
    wait(stage, phone, "ANSWER")
    assert stage.frames(kiosk)[-1].length == 30
    quiet = stage.sound(phone)[stage.frames(kiosk)[-1].start :]
    assert not quiet.any()
