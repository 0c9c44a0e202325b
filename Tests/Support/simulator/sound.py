"""Sound is an array of floats in which 1 is full scale. This converts and measures it."""

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import signal

Sound = NDArray[np.float64]
Samples = NDArray[np.int16]

RATE = 48_000  # wherever no rate is given
SPEED_OF_SOUND = 343.0  # metres a second


def from_samples(samples: ArrayLike) -> Sound:
    return np.asarray(samples, np.float64) / 32768


def to_samples(sound: Sound) -> Samples:
    """Clips, as a converter does."""
    return np.clip(np.rint(sound * 32768), -32768, 32767).astype(np.int16)


def resampled(sound: Sound, rate: int, new_rate: int) -> Sound:
    return np.asarray(signal.resample_poly(sound, new_rate, rate))


def rms(sound: Sound) -> float:
    return float(np.sqrt(np.mean(sound**2)))


def at_level(sound: Sound, decibels: float) -> Sound:
    """A full-scale sine is 0 dB."""
    return np.asarray(sound * (10 ** (decibels / 20) / np.sqrt(2) / rms(sound)))


def peak_to_one(sound: Sound) -> Sound:
    return sound / max(float(np.abs(sound).max()), 1e-12)


def a_weighted_rms(sound: Sound) -> float:
    f2 = np.fft.rfftfreq(len(sound), 1 / RATE) ** 2
    poles = (f2 + 20.6**2) * np.sqrt((f2 + 107.7**2) * (f2 + 737.9**2)) * (f2 + 12194**2)
    weighted = np.fft.rfft(sound) * 1.2589 * 12194**2 * f2**2 / poles
    return float(np.std(np.fft.irfft(weighted, len(sound))))


def audible_share(sound: Sound) -> float:
    """The energy below 17 kHz, in dB relative to the whole."""
    power = np.abs(np.fft.rfft(np.pad(sound, RATE // 10))) ** 2
    below = power[: len(power) * 17_000 // (RATE // 2)].sum()
    return float(10 * np.log10(below / power.sum() + 1e-20))
