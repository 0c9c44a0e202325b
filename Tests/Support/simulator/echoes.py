"""What a room's walls and air add to a sound."""

import numpy as np
from numpy.random import Generator
from scipy import signal

from simulator.sound import RATE, SPEED_OF_SOUND, Sound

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


def diffuse_response(
    rng: Generator, rate: int, seconds: float, gain: float, gap: float = 0
) -> Sound:
    """The direct sound, then after `gap` seconds a noise that falls by 60 dB in `seconds`. Its
    high notes last as long as its low ones, so it is harder on them than `room_response` is."""
    time = np.arange(int(rate * seconds)) / rate
    echo = rng.standard_normal(len(time)) * 1000 ** (-time / seconds)
    echo[time < gap] = 0
    response: Sound = echo * (gain / np.linalg.norm(echo))
    response[0] = 1
    return response


def with_echo(sound: Sound, rate: int, seconds: float, direct_db: float, seed: int = 0) -> Sound:
    """As loud as before, with a diffuse echo that has `direct_db` less energy than the rest."""
    response = diffuse_response(np.random.default_rng(seed), rate, seconds, 10 ** (-direct_db / 20))
    return np.asarray(signal.fftconvolve(sound, response / np.linalg.norm(response)))


def echo_of(response: Sound) -> Sound:
    arrival = int(np.argmax(np.abs(response) > 0.5 * np.abs(response).max()))
    echo = response[arrival:].copy()
    echo[: RATE // 400] = 0
    return echo
