"""Telephone keys made without the library, and what the library hears in them."""

import numpy as np

from ewallet import dtmf
from simulator.sound import to_samples

KEYS = "123A456B789C*0#D"
ROWS = (697, 770, 852, 941)
COLUMNS = (1209, 1336, 1477, 1633)


def keys_in(sound, rate):
    return dtmf.decode(to_samples(sound), rate)


def sine(hertz, count, rate, random):
    return np.sin(2 * np.pi * (hertz * np.arange(count) / rate + random.random()))


def keyed(keys, rate, tone=40, pause=40, level=-12, twist=0, off=(0, 0), scatter=5, seed=0):
    """Keys with hard edges and random phases. `level` is the low tone's in dB, `twist` the high
    tone's above it, and `off` each one's error in percent. Times are in ms, and each pause is up
    to `scatter` longer, so that the keys fall at every alignment."""
    random = np.random.default_rng(seed)
    count = round(tone * rate / 1000)
    parts = []
    for key in keys:
        row, column = divmod(KEYS.index(key), 4)
        low = sine(ROWS[row] * (1 + off[0] / 100), count, rate, random)
        high = sine(COLUMNS[column] * (1 + off[1] / 100), count, rate, random)
        gap = np.zeros(round((pause + scatter * random.random()) * rate / 1000))
        parts += [10 ** (level / 20) * (low + 10 ** (twist / 20) * high), gap]
    return np.concatenate(parts)
