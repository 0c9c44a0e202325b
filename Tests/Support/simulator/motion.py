"""Delays that change while a sound plays: a hand that moves, or a clock that is off."""

import numpy as np
from numpy.random import Generator
from scipy import ndimage

from simulator.sound import RATE, SPEED_OF_SOUND, Sound


def sway(time: Sound, speed: float, hz: float, rng: Generator) -> Sound:
    """The metres of a hand that goes to and fro, with `speed` in m/s at its fastest."""
    return np.asarray(speed / (2 * np.pi * hz) * np.sin(2 * np.pi * (hz * time + rng.random())))


def movement(speed: float, tremor: float, count: int, rng: Generator) -> Sound:
    """The change of distance over time, in samples of delay: a slow sway and a tremor."""
    t = np.arange(count) / RATE
    metres = sway(t, speed, rng.uniform(0.3, 0.6), rng)
    for hz in (rng.uniform(2, 4), rng.uniform(7, 11)):
        share = 0.95 if hz < 5 else 0.3
        metres += tremor * share * np.sqrt(2) * np.sin(2 * np.pi * (hz * t + rng.random()))
    return np.asarray((metres - metres[0]) / SPEED_OF_SOUND * RATE)


def clock(count: int, ppm: float) -> Sound:
    """The time on a sender's clock that runs so fast, at each of the receiver's samples."""
    return np.arange(count, dtype=np.float64) * (1 + 1e-6 * ppm)


def sampled(fine: Sound, times: Sound, order: int) -> Sound:
    """A sound at `times` that lie between its samples, by a spline of that order. Splines are only
    accurate far below half the rate, so `fine` is the sound with several samples for each time."""
    positions = np.clip(len(fine) // len(times) * times, 0, len(fine) - 2)
    return np.asarray(ndimage.map_coordinates(fine, [positions], order=order))
