"""Sound that is no frame gives no message, and no samples make the receiver trap."""

import numpy as np
import pytest

from listening import PROFILES
from modem import EVERY_PROFILE, RATE, frame, heard, messages, payload_of
from simulator.noises import music, noise, speech
from simulator.sound import at_level


@pytest.mark.parametrize("source", [noise, speech, music])
@pytest.mark.parametrize(("rate", "level"), [(8000, -20), (44100, -40), (48000, -20), (48000, 0)])
def test_nothing_is_heard_in(source, rate, level):
    sound = source(np.random.default_rng(rate), 30 * rate, rate)
    assert heard(at_level(sound, level), rate) == []


def extremes(count, rate, hertz):
    """Full-scale sounds, of which some put all their power on one frequency."""
    rng, n = np.random.default_rng(count), np.arange(count)
    yield np.ones(count)
    yield -np.ones(count)
    yield (-1.0) ** n
    yield rng.choice([-1.0, 1.0], count)
    yield rng.uniform(-1, 1, count)
    yield np.where(n % 509 == 0, 1.0, -1.0)
    yield np.sign(np.sin(np.pi * n * n / (2 * count)))
    for frequency in hertz:
        yield np.sign(np.sin(2 * np.pi * frequency * n / rate + 0.1))


@pytest.mark.parametrize("rate", [8000, 44100, 48000, 96000])
def test_extreme_samples_leave_the_receiver_working(rate):
    profile = next(name for name, profile in PROFILES.items() if profile.min_rate <= rate)
    for sound in extremes(rate // 2, rate, np.geomspace(50, rate / 2, 12)):
        after = np.pad(frame(b"still here", profile, rate), (rate // 100, 0))
        assert messages(np.concatenate([sound, after]), rate) == [b"still here"]


@EVERY_PROFILE
@pytest.mark.parametrize("gain", [1e-4, 1e-2, 1, 100])
def test_extreme_samples_inside_a_frame(profile, gain):
    """After a faint preamble the receiver's own gain is at its highest."""
    payload, band = payload_of(40), PROFILES[profile]
    sound, after = gain * frame(payload, profile), frame(b"still here", profile)
    rng = np.random.default_rng(1)
    # Multiples of 93.75 Hz lie on a bin of every grid.
    hertz = np.round(np.linspace(band.low_hz + 50, band.high_hz - 100, 4) / 93.75) * 93.75
    for extreme in [np.zeros(len(sound)), *extremes(len(sound), RATE, hertz)]:
        start, end = sorted(rng.integers(len(sound), size=2))
        for stop in (end, len(sound)):
            spoiled = np.concatenate([sound[:start], extreme[start:stop], sound[stop:]])
            found = messages(np.concatenate([spoiled, np.zeros(2000), after]), RATE, [profile])
            assert found in ([b"still here"], [payload, b"still here"])
