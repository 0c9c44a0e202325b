"""Beacons as a listener hears them: in a room, in company, and with bad clocks."""

from uuid import UUID

import numpy as np
import pytest
from scipy import signal

import market
from beacon_clock import play, pull
from ewallet import Message, SecretKey
from ewallet._library import lib
from ewallet.beacons import Address, Beacon, Receiver, verify
from listening import receive
from simulator.room import Room
from simulator.sound import RATE, audible_share, from_samples, to_samples

NOW = 1_800_000_000_000
FRAME = 70528  # samples
ROOM = Room(metres=2, snr_db=5, hand_metres_per_second=0.03, clock_ppm=60, level_db=-45)


def address(minor):
    return Address(UUID(bytes=b"a shop's own one"), 7, minor)


def key(minor):
    return SecretKey(market.secret(f"beacon {minor}"))


def beacon(minor):
    return Beacon(address(minor), key(minor))


def frames(samples):
    return [each for each in receive(samples, RATE, ["silent-far"]) if isinstance(each, Message)]


def sightings(samples, **calibration):
    receiver = Receiver(**calibration)
    return receiver.push(samples) + receiver.finish()


def is_genuine(sighting, now):
    return verify(sighting.address, sighting.code, key(sighting.address.minor), now / 1000)


def timed_sightings(samples):
    """Each with the millisecond at which its frame starts."""
    starts = (each.start * 1000 // RATE for each in frames(samples))
    return list(zip(sightings(samples), starts, strict=True))


def test_a_listener_who_comes_in_at_any_moment_has_a_sighting_within_5_s():
    sound = to_samples(ROOM.record(from_samples(play(beacon(1), NOW, 36_000)), RATE, seed=1))
    for start in range(0, 31 * RATE, RATE * 7 // 10):
        heard = Receiver().push(sound[start : start + 5 * RATE])
        assert any(is_genuine(each, NOW) for each in heard), start


@pytest.mark.parametrize(
    ("minor", "offset_ms", "weaker_db", "seconds"),
    [(2, 30, 0, 15), (2, -30, 15, 15), (3, 0, 15, 90), (2, 900, 15, 300)],
    ids=["in turn", "in turn, unequal", "same turn", "clocks apart"],
)
def test_two_beacons_are_both_heard(minor, offset_ms, weaker_db, seconds):
    rng, sound = np.random.default_rng(minor), 0
    for each, now, gain in [
        (1, NOW, 0.05),
        (minor, NOW + offset_ms, 0.05 / 10 ** (weaker_db / 20)),
    ]:
        played = gain * from_samples(play(beacon(each), now, 1000 * seconds))
        sound += signal.oaconvolve(played, ROOM.response(rng, RATE))
    heard = timed_sightings(to_samples(sound + rng.normal(0, 0.003, len(sound))))
    assert {each.address for each, _ in heard} == {address(1), address(minor)}
    assert all(is_genuine(each, NOW + ms) for each, ms in heard)


def test_the_sound_is_inaudible():
    assert audible_share(from_samples(play(beacon(2), NOW, 29_900))) < -50


def test_proximity_follows_the_level():
    sound = from_samples(play(beacon(2), NOW, 1600))
    heard = [to_samples(sound * 0.01 / metres) for metres in (0.25, 1, 3)]
    level = sightings(heard[1])[0].level_db
    proximities = [sightings(each, level_at_one_metre=level)[0].proximity for each in heard]
    assert proximities == ["immediate", "near", "far"]


def played(one, times):
    """100 ms of sound for each reading of the clock."""
    return np.concatenate([play(one, int(now), 100) for now in times])


def test_a_jittering_clock_loses_no_frame_and_repeats_none():
    times = NOW + 400 + 100 * np.arange(640)
    jitter = np.random.default_rng(1).integers(-150, 150, len(times))
    steady, shaken = frames(played(beacon(1), times)), frames(played(beacon(1), times + jitter))
    assert len(steady) > 20
    assert [each.payload for each in shaken] == [each.payload for each in steady]


@pytest.mark.parametrize("jump_ms", [-(10**12), -31_000, -1000, 1000, 31_000, 10**12])
def test_after_a_jump_a_frame_ends_whole_and_the_new_time_takes_over(jump_ms):
    one = beacon(2)
    sound = np.concatenate([play(one, NOW, 700), play(one, NOW + 700 + jump_ms, 7000)])
    np.testing.assert_array_equal(sound[:FRAME], play(beacon(2), NOW, 1500)[:FRAME])
    _, *later = timed_sightings(sound)
    assert later[0][1] < 5000
    assert all(is_genuine(each, NOW + jump_ms + ms) for each, ms in later)


def test_a_beacon_that_is_not_polled_falls_silent():
    one = beacon(1)
    assert not pull(one, 4 * RATE).any()
    assert lib.ew_beacon_poll(one._handle, NOW) == lib.EW_OK
    assert len(frames(pull(one, 4 * RATE))) == 1
    assert not pull(one, 30 * RATE).any()


def test_a_wallet_and_a_terminal_take_no_notice():
    sound = play(beacon(2), NOW, 1600)
    assert len(frames(sound)) == 1
    for party in (market.wallet("wallet"), market.terminal("till")):
        assert party.push(sound) == []
