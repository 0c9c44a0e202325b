"""A small seeded simulation of what lies between a speaker and a microphone.

Sound is an array of floats in which 1 is full scale.
"""

from dataclasses import dataclass

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray
from scipy import fft, ndimage, signal

Sound = NDArray[np.float64]

SPEED_OF_SOUND = 343.0  # metres a second


def from_samples(samples: NDArray[np.int16]) -> Sound:
    return samples.astype(np.float64) / 32768


def to_samples(sound: Sound) -> NDArray[np.int16]:
    """Clips, as a converter does."""
    return np.clip(np.rint(sound * 32768), -32768, 32767).astype(np.int16)


def rms(sound: Sound) -> float:
    return float(np.sqrt(np.mean(sound**2)))


def at_level(sound: Sound, decibels: float) -> Sound:
    """A full-scale sine is 0 dB."""
    return np.asarray(sound * (10 ** (decibels / 20) / np.sqrt(2) / rms(sound)))


def noise(rng: Generator, count: int, rate: int, slope: float = 0) -> Sound:
    """Gaussian, with an RMS of 1. From 50 Hz up, its power falls as frequency ** -slope."""
    size = fft.next_fast_len(count, real=True)
    shape = np.maximum(fft.rfftfreq(size, 1 / rate), 50) ** (-slope / 2)
    sound: Sound = fft.irfft(fft.rfft(rng.standard_normal(size)) * shape, size)[:count]
    return sound / rms(sound)


def delayed(sound: Sound, delays: Sound) -> Sound:
    """Each sample comes late by its own delay, in samples."""
    # Splines are only accurate far below half the rate.
    fine = signal.resample_poly(sound, 4, 1, window=("kaiser", 8))
    return np.asarray(ndimage.map_coordinates(fine, [4 * (np.arange(len(sound)) - delays)]))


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


@dataclass(frozen=True)
class Room:
    speaker_hz: tuple[float, float] = (500, 20000)  # it falls by 12 dB an octave outside these
    metres: float = 0.1
    reverberation_seconds: float = 0.4  # for the echo to fall by 60 dB
    critical_metres: float = 0.8  # where the echo is as loud as the direct sound
    hand_metres_per_second: float = 0.0  # at its fastest, swaying once a second
    clock_ppm: float = 0.0  # how fast the sender's clock runs
    snr_db: float = 25.0  # over all frequencies
    noise_slope: float = 1.0  # 0 is white and 1 is pink
    level_db: float = -26.0  # of the signal at the microphone

    def response(self, rng: Generator, rate: int) -> Sound:
        """The direct sound, then from 3 ms on an echo of decaying noise."""
        time = np.arange(int(rate * self.reverberation_seconds)) / rate
        echo = rng.standard_normal(len(time)) * 1000 ** (-time / self.reverberation_seconds)
        echo[time < 0.003] = 0
        response: Sound = echo * (self.metres / self.critical_metres / np.linalg.norm(echo))
        response[0] = 1
        low, high = self.speaker_hz
        speaker = signal.butter(2, [low, min(high, 0.49 * rate)], "band", fs=rate, output="sos")
        return np.asarray(signal.sosfilt(speaker, response))

    def record(self, sound: Sound, rate: int, seed: int) -> Sound:
        """What a microphone hears, from a tenth of a second or two before the sound."""
        rng = np.random.default_rng(seed)
        lead = int(rng.integers(rate // 10, rate // 5))
        heard: Sound = signal.fftconvolve(np.pad(sound, (lead, 0)), self.response(rng, rate))
        if self.hand_metres_per_second or self.clock_ppm:
            time = np.arange(len(heard)) / rate
            sway = np.sin(2 * np.pi * (time + rng.random())) / (2 * np.pi)
            late = sway * self.hand_metres_per_second / SPEED_OF_SOUND - time * self.clock_ppm / 1e6
            heard = delayed(heard, late * rate)
        level = 10 ** (self.level_db / 20) / 2**0.5
        din = noise(rng, len(heard), rate, self.noise_slope) * 10 ** (-self.snr_db / 20)
        return np.asarray(level * (heard / rms(heard[lead : lead + len(sound)]) + din))
