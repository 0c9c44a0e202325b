"""The sender's sound keeps to its volume and its band, and does not click."""

import numpy as np
import pytest
from scipy import fft

from ewallet import encode
from listening import PROFILES
from modem import EVERY_PROFILE, frame, payload_of
from simulator.sound import from_samples, rms


def share_outside(sound, rate, low_hz, high_hz):
    """In decibels. There is no window, so a click at either end counts in full."""
    size = fft.next_fast_len(len(sound) + rate // 10)
    power, hertz = np.abs(fft.rfft(sound, size)) ** 2, fft.rfftfreq(size, 1 / rate)
    outside = power[(hertz < low_hz) | (hertz > high_hz)].sum()
    return 10 * np.log10(max(outside / power.sum(), 1e-20))


@EVERY_PROFILE
@pytest.mark.parametrize("rate", [44100, 48000, 96000])
def test_peaks_come_near_the_volume_and_never_pass_it(profile, rate):
    payload, loudness = payload_of(255), []
    for volume in [1, 30, 100]:
        sound = from_samples(encode(payload, profile, rate, volume=volume))
        assert 0.7 * volume / 100 < np.abs(sound).max() <= volume / 100
        loudness.append(rms(sound) / volume)
    assert max(loudness) < 1.01 * min(loudness)


@EVERY_PROFILE
@pytest.mark.parametrize("rate", [44100, 48000])
def test_both_ends_fade(profile, rate):
    for seed in range(10):
        sound = np.abs(frame(payload_of(5, seed), profile, rate))
        assert max(*sound[:2], *sound[-2:]) < 0.03 * sound.max()


@EVERY_PROFILE
def test_little_falls_outside_the_band(profile):
    band = PROFILES[profile]
    for rate in [band.min_rate, 44100, 48000, 96000]:
        sound = frame(payload_of(100), profile, rate)
        assert share_outside(sound, rate, band.low_hz - 200, band.high_hz + 200) < -20
        # A click would be heard far from the band.
        assert share_outside(sound, rate, band.low_hz - 3000, band.high_hz + 3000) < -40


@pytest.mark.parametrize("profile", ["silent", "silent-far"])
@pytest.mark.parametrize("rate", [44100, 48000])
@pytest.mark.parametrize("volume", [10, 100])
def test_silent_profiles_stay_above_17_khz(profile, rate, volume):
    for length in [1, 2, 16, 128, 255]:
        sound = from_samples(encode(payload_of(length), profile, rate, volume=volume))
        assert share_outside(sound, rate, 17000, rate) < -50
