"""Seeded families of 8 kHz sound: pitched sounds that hold no key, and keys dialled by hand."""

import io
from difflib import SequenceMatcher

import numpy as np
import soundfile

from keypad import KEYS, keyed
from simulator.echoes import with_echo
from simulator.noises import with_noise

RATE = 8000


def pitched(pitch, gain, random):
    """A pitch for each sample with its overtones, each as strong as `gain(number, hertz)`."""
    phase = 2 * np.pi * np.cumsum(pitch) / RATE
    return sum(
        gain(n, n * pitch) * (n * pitch < 3900) * np.sin(n * phase + 7 * random.random())
        for n in range(1, int(3900 / pitch.min()) + 1)
    )


def vibrato(time, depth, random):
    return 1 + depth * random.random() * np.sin(2 * np.pi * random.uniform(3, 9) * time)


def voice(time, random):
    """A cry or a sung vowel, from 150 to 800 Hz, that glides and wavers under three formants."""
    bends = random.normal(0, random.uniform(0, 0.15), 5)
    glide = np.exp(np.interp(time, np.linspace(0, time[-1], 5), bends))
    pitch = 150 * 5.3 ** random.random() * glide * vibrato(time, 0.04, random)
    formants = random.uniform((500, 1100, 2400), (1100, 1900, 3400))
    widths, heights = random.uniform(40, 150, 3), random.uniform(0.3, 1, 3) * (1, 1, 0.3)

    def gain(_, hertz):
        shapes = zip(formants, widths, heights, strict=True)
        return sum(height / (1 + ((hertz - at) / width) ** 2) for at, width, height in shapes)

    return pitched(pitch, gain, random)


def siren(time, random):
    """From a slow wail to a fast yelp."""
    low, sweeps = random.uniform(350, 750), 0.1 * 40 ** random.random()
    swing = 1 + np.sin(2 * np.pi * (sweeps * time + random.random()))
    gains = random.uniform(0.2, 1, 12) * random.uniform(0.3, 0.9) ** np.arange(12)
    return pitched(low * (1 + random.uniform(0.2, 0.8) * swing), lambda n, _: gains[n], random)


def horn(time, random):
    """One note or two a third apart, through a bell that favours one band, and passing by."""
    pitch = random.uniform(280, 850) * (1 - random.uniform(0, 0.06) * time)
    pitch *= vibrato(time, 0.01, random)
    centre, octaves = random.uniform(700, 1600), random.uniform(0.4, 2)

    def gain(n, hertz):
        return np.exp(-((np.log2(hertz / centre) / octaves) ** 2)) / n

    notes = (1, random.uniform(1.18, 1.27))[: random.integers(1, 3)]
    return sum(pitched(pitch * note, gain, random) for note in notes)


KEYLESS = (voice, siren, horn)


def keyless(kind, seed):
    """A second of a `voice`, `siren` or `horn`. Every other one is in a room."""
    random = np.random.default_rng(seed)
    sound = kind(np.arange(RATE) / RATE, random)
    if seed % 2:
        sound = with_echo(sound, RATE, random.uniform(0.2, 0.6), random.uniform(0, 15), seed)
    return with_noise(sound / np.abs(sound).max() / 2, -55, seed)


CODECS = (("WAV", "PCM_16"), ("WAV", "ULAW"), ("WAV", "GSM610"), ("OGG", "OPUS"))


def hand_dialled(seed):
    """Ten keys and their sound: uneven, on a keypad that is a little off, in noise, through one
    of four codecs, and two times in three in a room."""
    random = np.random.default_rng(seed)
    keys = "".join(random.choice(list(KEYS), 10))
    off = random.uniform(-0.5, 0.5) + random.uniform(-1, 1, 2)
    parts = []
    for key in keys:
        tone, pause = 50 * 6 ** random.random(), 60 * 6 ** random.random()
        level, twist = random.uniform(-24, -18), random.uniform(-5, 4)
        parts += [keyed(key, RATE, tone, pause, level, twist, off, seed=random.integers(1 << 30))]
    sound = np.concatenate(parts)
    if seed % 3:
        sound = with_echo(sound, RATE, random.uniform(0.2, 0.6), random.uniform(0, 15), seed)
    container, codec = CODECS[seed % 4]
    file = io.BytesIO()
    sound = with_noise(sound, random.uniform(-60, -33), seed)
    soundfile.write(file, sound, RATE, codec, format=container)
    return keys, soundfile.read(io.BytesIO(file.getvalue()))[0]


def count_right(keys, heard):
    return sum(run.size for run in SequenceMatcher(None, keys, heard).get_matching_blocks())
