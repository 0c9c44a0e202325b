"""Rooms and noises made from a seed, for a run without recordings."""

from collections.abc import Callable

import numpy as np
from numpy.random import Generator
from scipy import signal

from room import SPEED_OF_SOUND, Sound, music, noise, rms, speech

# Cubic metres, and the seconds that the walls alone take to lower a 1 kHz echo by 60 dB.
ROOMS = {
    "booth": (12, 0.25),
    "office": (60, 0.45),
    "shop": (250, 0.6),
    "lecture room": (400, 0.85),
    "stairwell": (150, 1.1),
    "large hall": (6000, 2.0),
}
AIR_LOSS = 1.4e-9  # dB a metre for each Hz squared: about that of air at 20 C and 50% humidity


def room_response(rng: Generator, cubic_metres: float, seconds: float, rate: int) -> Sound:
    """The direct sound, then reflections that grow denser and lose their high notes first."""
    time = np.arange(1, int(seconds * rate)) / rate
    # Mirror images of the source fill space, one to each room's volume.
    density = 4 * np.pi * SPEED_OF_SOUND**3 * time**2 / cubic_metres / rate
    reflections = rng.standard_normal(len(time)) * np.sqrt(rng.poisson(density) / density)
    hz, at, spectra = signal.stft(reflections, rate, nperseg=256)
    walls = 60 / seconds * (np.maximum(hz, 250) / 1000) ** 0.2
    decibels = np.outer(walls + AIR_LOSS * hz**2 * SPEED_OF_SOUND, at)
    echo = signal.istft(spectra * 10 ** (-decibels / 20), rate)[1]
    return np.concatenate([[1.0], echo * 0.4 / np.abs(echo).max()])


def swell(rng: Generator, count: int, step: int, decibels: float) -> Sound:
    """A gain that wanders to a new value every `step` samples."""
    levels = rng.normal(0, decibels, count // step + 2)
    return np.asarray(10 ** (np.interp(np.arange(count) / step, range(len(levels)), levels) / 20))


def impacts(rng: Generator, count: int, rate: int, each_second: float, decay: float) -> Sound:
    """Things that are struck and ring, falling to 1/e in about `decay` seconds."""
    sound, time = np.zeros(count), np.arange(int(8 * decay * rate)) / rate
    for start in rng.integers(count, size=1 + int(each_second * count / rate)):
        ring = np.sin(2 * np.pi * np.outer(700 * 20 ** rng.random(4), time)).sum(axis=0)
        knock = 2 * rng.standard_normal(len(time)) * np.exp(-8 * time / decay)
        hit = (ring + knock) * np.exp(-time / decay / rng.uniform(0.3, 1.5))
        sound[start : start + len(time)] += rng.lognormal(0, 0.7) * hit[: count - start]
    return sound / rms(sound)


def babble(rng: Generator, count: int, rate: int) -> Sound:
    voices = [speech(rng, count, rate) * rng.uniform(0.3, 1) for _ in range(6)]
    return np.asarray(np.sum(voices, axis=0) + 0.3 * noise(rng, count, rate, 1.5))


def street(rng: Generator, count: int, rate: int) -> Sound:
    """The rumble of engines, and tyres that come and go."""
    tyres = noise(rng, count, rate, 1.2) * swell(rng, count, 2 * rate, 5)
    return noise(rng, count, rate, 2.2) * swell(rng, count, 3 * rate, 2) + 0.2 * tyres


def rain(rng: Generator, count: int, rate: int) -> Sound:
    hiss = noise(rng, count, rate, 0.8) * swell(rng, count, rate, 1)
    return hiss + 0.4 * impacts(rng, count, rate, 150, 0.001)


def clatter(rng: Generator, count: int, rate: int) -> Sound:
    """Dishes, coins and keys."""
    return impacts(rng, count, rate, 5, 0.02) + 0.3 * noise(rng, count, rate, 1.5)


NOISES: dict[str, Callable[[Generator, int, int], Sound]] = {
    "babble": babble,
    "music": music,
    "street": street,
    "rain": rain,
    "clatter": clatter,
}
