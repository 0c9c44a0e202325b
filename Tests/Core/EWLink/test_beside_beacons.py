"""Beacons may fill the band above 17 kHz, and an exchange goes on beside them."""

from functools import cache

import numpy as np
import pytest

import ewallet
import market
from beacon_room import among, beacons, timed_payment
from documented import REPLY
from ewallet import Answer, Authorize, Offered, Request, encode
from ewallet.beacons import Address, Beacon
from listening import payloads, receive
from market import PRICE, secret
from simulator.sound import RATE, from_samples, to_samples
from stage import Loudspeaker, Stage, approve, wait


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
    key = ewallet.SecretKey(secret("beacon"))
    pair = [Beacon(Address("0" * 32, 1, minor), key, start=1_900_000_000) for minor in (0, 1)]
    sound = sum(from_samples(beacon.pull(12 * RATE)) for beacon in pair) / 30
    assert timed_payment(sound, 1, True) == pytest.approx(alone(1, True), abs=0.07)


@pytest.mark.parametrize("profile", ["noisy", "tones"])
def test_beacons_that_overlap_take_no_reader_from_an_audible_frame(profile):
    sent = bytes(range(117))
    frame = np.pad(0.2 * from_samples(encode(sent, profile)), RATE)
    for seed in range(6):
        sound = frame + beacons("two at random", 0, seed, len(frame) / RATE)[: len(frame)]
        assert payloads(receive(to_samples(sound))).count(sent) == 1


def test_a_beacon_that_ends_does_not_free_the_air_of_an_audible_frame():
    till, speaker = market.terminal("till"), Loudspeaker()
    stage = among(beacons("two in turn"), till, speaker)
    speaker.play(frame := encode(bytes(100), "tones"))
    stage.run(1)
    till.charge(PRICE, "S-1")
    stage.run(len(frame) / RATE)
    assert len(frame) < np.flatnonzero(stage.sound(till))[0] < len(frame) + 1.1 * RATE


def test_beacons_do_not_keep_an_offer_fresh():
    till, wallet = market.terminal("till"), market.wallet("wallet")
    stage = among(beacons("two in turn", -15), till, wallet)
    till.charge(PRICE, "S-1", silent=True)
    offer = wait(stage, wallet, Offered).offer
    till.cancel()
    stage.run(6)
    approve(wallet, offer)
    stage.run(2)
    assert REPLY not in [frame.payload[0] for frame in stage.frames(wallet)]


def test_an_inaudible_payment_that_beacons_drown_ends_in_time():
    till, wallet = market.terminal("till"), market.wallet("wallet")
    stage = among(np.pad(beacons("two in turn", 15, seconds=80), (2 * RATE, 0)), till, wallet)
    till.charge(PRICE, "S-1", silent=True)
    wallet.hail(silent=True)
    offer = wait(stage, wallet, Offered).offer
    stage.run(1)
    approve(wallet, offer)
    assert stage.run(76, lambda: stage.outcomes(wallet))
    assert (stage.outcomes(wallet), stage.all(till, Authorize)) == (["unknown"], [])


def test_an_answer_of_a_beacons_length_is_not_played_over():
    options = {"profiles": ["silent-far"], "max_bytes": 9}
    kiosk, phone = market.service("kiosk", **options), market.client("phone", **options)
    stage = Stage(kiosk, phone)
    kiosk.offer(silent=True)
    phone.reply(wait(stage, phone, Offered).offer)
    kiosk.answer(wait(stage, kiosk, Request), bytes(9))
    wait(stage, phone, Answer)
    assert len(stage.frames(kiosk)[-1].payload) == 30
    quiet = stage.sound(phone)[stage.frames(kiosk)[-1].start :]
    assert not quiet.any()
