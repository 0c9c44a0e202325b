"""Repeats of a damaged frame add up, for a receiver that asks for it."""

import numpy as np
import pytest

from listening import payloads, receive
from modem import RATE, frame, hiss, payload_of
from simulator.sound import rms, to_samples

SENT = payload_of(200)


def damaged(payload, profile, seed, noise_db=6):
    """Noise begins after the header, so that each hearing is found and none is enough."""
    sound = frame(payload, profile) / 8
    din = np.random.default_rng(seed).normal(0, rms(sound) * 10 ** (noise_db / 20), len(sound))
    din[: len(frame(b"x", profile))] = 0
    return np.pad(sound + din, (0, RATE // 2))


def outcomes(*sounds, add_repeats=True):
    return payloads(receive(to_samples(hiss(np.concatenate(sounds))), add_repeats=add_repeats))


@pytest.mark.parametrize(("profile", "noise_db"), [("counter", 3), ("tap", 6), ("silent", 8)])
def test_hearings_that_each_fail_are_enough_together(profile, noise_db):
    hearings = [damaged(SENT, profile, seed, noise_db) for seed in range(4)]
    assert outcomes(*hearings, add_repeats=False) == [None] * 4
    combined = outcomes(*hearings)
    assert combined[0] is None
    assert set(combined) == {None, SENT}


def test_another_damaged_frame_in_between_does_no_harm():
    first, second = (damaged(SENT, "tap", seed) for seed in range(2))
    for other in payload_of(200, 1), payload_of(100):
        assert outcomes(first, damaged(other, "tap", 9), second) == [None, None, SENT]


def test_a_good_frame_is_not_spoilt_by_an_earlier_one():
    other = payload_of(200, 1)
    assert outcomes(damaged(SENT, "tap", 0), frame(other, "tap")) == [None, other]


def test_a_message_that_has_arrived_leaves_nothing_to_add_to():
    first, second = (damaged(SENT, "tap", seed) for seed in range(2))
    whole = np.pad(frame(SENT, "tap"), (0, RATE // 2))
    assert outcomes(first, whole, second) == [None, SENT, None]


def test_a_hearing_is_forgotten_after_half_a_minute():
    first, second = (damaged(SENT, "tap", seed) for seed in range(2))
    assert outcomes(first, np.zeros(25 * RATE), second) == [None, SENT]
    assert outcomes(first, np.zeros(31 * RATE), second) == [None, None]
