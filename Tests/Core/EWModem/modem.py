"""What the modem's tests share. Sound is in floats, as in the simulator."""

import numpy as np
import pytest

from ewallet import encode
from listening import PROFILES, payloads, receive
from simulator.sound import RATE, from_samples, to_samples

EVERY_PROFILE = pytest.mark.parametrize("profile", PROFILES)


def payload_of(length, seed=0):
    return np.random.default_rng([length, seed]).bytes(length)


def frame(payload, profile, rate=RATE):
    return from_samples(encode(payload, profile, rate))


def heard(sound, rate=RATE, profiles=()):
    """The profile and payload of every event. A damaged frame's payload is None."""
    events = receive(to_samples(sound), rate, profiles)
    return list(zip((event.profile for event in events), payloads(events), strict=True))


def messages(sound, rate=RATE, profiles=()):
    return [payload for _, payload in heard(sound, rate, profiles) if payload is not None]


def hiss(sound, seed=0):
    """With the noise of a good microphone, so that no silence is exact."""
    return sound + np.random.default_rng(seed).normal(0, 1e-3, len(sound))
