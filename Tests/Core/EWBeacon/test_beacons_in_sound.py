"""Beacons as a listener hears them: in a room, in company, and with bad clocks."""

import numpy as np
import pytest
from scipy import signal

import market
from beacon_calls import Address, Beacon, read, verifies
from libewallet import Receiver, receive
from simulator.room import Room
from simulator.sound import from_samples, to_samples

RATE = 48000
NOW = 1_800_000_000_000
FRAME = 70528  # samples
ROOM = Room(metres=2, snr_db=5, hand_metres_per_second=0.03, clock_ppm=60, level_db=-45)


def address(minor):
    return Address(b"a shop's own one", 7, minor)


def key(minor):
    return market.secret(f"beacon {minor}")


def beacon(minor):
    return Beacon(address(minor), key(minor))


def frames(samples):
    return [each for each in receive(samples, RATE, ["silent-far"]) if each.payload]


def is_genuine(heard, now):
    sighting = read(heard)
    return verifies(sighting.address, sighting.code, key(sighting.address.minor), now)


def test_a_listener_who_comes_in_at_any_moment_has_a_sighting_within_5_s():
    sound = to_samples(ROOM.record(from_samples(beacon(1).play(NOW, 36_000)), RATE, seed=1))
    for start in range(0, 31 * RATE, RATE * 7 // 10):
        heard = Receiver(RATE, ["silent-far"]).push(sound[start : start + 5 * RATE])
        assert any(each.payload and is_genuine(each, NOW) for each in heard), start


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
        played = gain * from_samples(beacon(each).play(now, 1000 * seconds))
        sound += signal.oaconvolve(played, ROOM.response(rng, RATE))
    heard = frames(to_samples(sound + rng.normal(0, 0.003, len(sound))))
    assert {read(each).address for each in heard} == {address(1), address(minor)}
    assert all(is_genuine(each, NOW + each.start * 1000 // RATE) for each in heard)


def test_the_sound_is_inaudible():
    sound = from_samples(beacon(2).play(NOW, 29_900))
    power = np.abs(np.fft.rfft(sound)) ** 2
    assert power[np.fft.rfftfreq(len(sound), 1 / RATE) < 17_000].sum() < 1e-5 * power.sum()


def test_proximity_follows_the_level():
    sound = from_samples(beacon(2).play(NOW, 1600))
    heard = [frames(to_samples(sound * 0.01 / metres))[0] for metres in (0.25, 1, 3)]
    assert [read(each, heard[1].level_db).proximity for each in heard] == [
        "immediate",
        "near",
        "far",
    ]


def played(one, times):
    """100 ms of sound for each reading of the clock."""
    return np.concatenate([one.play(int(now), 100) for now in times])


def test_a_jittering_clock_loses_no_frame_and_repeats_none():
    times = NOW + 400 + 100 * np.arange(640)
    jitter = np.random.default_rng(1).integers(-150, 150, len(times))
    steady, shaken = frames(played(beacon(1), times)), frames(played(beacon(1), times + jitter))
    assert len(steady) > 20
    assert [each.payload for each in shaken] == [each.payload for each in steady]


@pytest.mark.parametrize("jump_ms", [-(10**12), -31_000, -1000, 1000, 31_000, 10**12])
def test_after_a_jump_a_frame_ends_whole_and_the_new_time_takes_over(jump_ms):
    one = beacon(2)
    sound = np.concatenate([one.play(NOW, 700), one.play(NOW + 700 + jump_ms, 7000)])
    np.testing.assert_array_equal(sound[:FRAME], beacon(2).play(NOW, 1500)[:FRAME])
    _, *later = frames(sound)
    assert later[0].start < 5 * RATE
    assert all(is_genuine(each, NOW + jump_ms + each.start * 1000 // RATE) for each in later)


def test_a_beacon_that_is_not_polled_falls_silent():
    one = beacon(1)
    assert not one.pull(4 * RATE).any()
    one.poll(NOW)
    assert len(frames(one.pull(4 * RATE))) == 1
    assert not one.pull(30 * RATE).any()


def test_a_wallet_and_a_terminal_take_no_notice():
    sound = beacon(2).play(NOW, 1600)
    assert len(frames(sound)) == 1
    for party in (market.wallet("wallet"), market.terminal("till")):
        assert party.push(sound) == []
