"""Background sounds, made from a seed."""

from collections.abc import Callable

import numpy as np
from numpy.random import Generator
from scipy import fft, signal

from simulator.sound import Sound, rms


def noise(rng: Generator, count: int, rate: int, slope: float = 0) -> Sound:
    """Gaussian, with an RMS of 1. From 50 Hz up, its power falls as frequency ** -slope."""
    size = fft.next_fast_len(count, real=True)
    shape = np.maximum(fft.rfftfreq(size, 1 / rate), 50) ** (-slope / 2)
    sound: Sound = fft.irfft(fft.rfft(rng.standard_normal(size)) * shape, size)[:count]
    return sound / rms(sound)


def with_noise(sound: Sound, level: float, seed: int = 0) -> Sound:
    """With white noise of `level` dB, where a full-scale sine is 0."""
    return sound + np.random.default_rng(seed).normal(0, 10 ** (level / 20) / 2**0.5, len(sound))


def speech(rng: Generator, count: int, rate: int) -> Sound:
    """Syllables: a gliding buzz or a hiss, through three formants."""
    sound, start = np.zeros(count), 0
    while start < count:
        length = int(rate * rng.uniform(0.08, 0.3))
        if rng.random() < 0.75:
            pitch = rng.uniform(85, 260) * np.linspace(1, rng.uniform(0.8, 1.25), length)
            source = np.diff(np.floor(np.cumsum(pitch) / rate), prepend=0)
            formants = rng.uniform([300, 900, 2300], [850, 2200, 3400])
        else:
            source = 0.02 * rng.standard_normal(length)
            formants = rng.uniform(2500, 0.45 * min(rate, 20000), 3)
        voiced = sum(signal.lfilter(*signal.iirpeak(f, 8, fs=rate), source) for f in formants)
        sound[start : start + length] = (voiced * np.hanning(length))[: count - start]
        start += length + int(rate * rng.exponential(0.05))
    return sound / rms(sound)


def music(rng: Generator, count: int, rate: int) -> Sound:
    """Plucked chords of the tempered scale, with a hiss of cymbal on each beat."""
    sound, start = np.zeros(count), 0
    time = np.arange(rate // 2) / rate
    notes = []
    for pitch in 110 * 2 ** (np.arange(48) / 12):
        overtones = [n for n in range(1, 9) if n * pitch < rate / 2]
        notes.append(sum(np.sin(2 * np.pi * n * pitch * time) / n for n in overtones))
    pluck, cymbal = np.exp(-10 * time), np.exp(-60 * time)
    while start < count:
        chord = sum(notes[i] for i in rng.integers(len(notes), size=3))
        beat = chord * pluck + rng.standard_normal(len(time)) * cymbal / 2
        sound[start : start + len(time)] += beat[: count - start]
        start += int(rate * rng.choice([0.0625, 0.125, 0.25]))
    return sound / rms(sound)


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
