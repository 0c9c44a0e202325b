"""Counts what a receiver makes of noise, speech and music in which nothing was sent."""

import io
import subprocess
from collections import Counter
from collections.abc import Iterable
from concurrent.futures import Executor
from functools import partial
from pathlib import Path

import numpy as np
import soundfile
from numpy.random import Generator
from scipy import signal

from ewallet import Damaged
from listening import plain_receiver
from report import Report, Settings, table
from simulator import surroundings
from simulator.noises import NOISES
from simulator.sound import RATE, Sound, at_level, resampled, rms, to_samples

CLIP = 10 * RATE
CLIPS_A_MINUTE = 60 * RATE // CLIP
LEVELS_DB = (-55, -3)  # the loudest clip heavily
SLOWEST, FASTEST = 0.7, 1.4

VOICES = ("en-gb", "en-us+f3", "en-us+m3", "de+f2", "es+m1", "fr+f4", "it+m7", "pl+f5")
SENTENCES = (
    "That comes to {} and {} cents, please.",
    "Would customer {} kindly go to till {}?",
    "The train at platform {} leaves in {} minutes!",
    "She sells {} fresh sandwiches, and just {} teas.",
)


def spoken(rng: Generator, count: int) -> Sound:
    """Ten sentences outlast a clip at any pace."""
    text = " ".join(rng.choice(SENTENCES).format(*rng.integers(1000, size=2)) for _ in range(10))
    voice = f"-v {rng.choice(VOICES)} -s {rng.integers(120, 220)} -p {rng.integers(20, 80)}"
    command = ["espeak-ng", *voice.split(), "--stdout", text]
    wave = subprocess.run(command, capture_output=True, timeout=60, check=True).stdout
    sound, rate = soundfile.read(io.BytesIO(wave))
    return np.resize(resampled(sound, rate, RATE), count)


def source(rng: Generator, recordings: Path | None) -> Sound:
    """A stretch of a recording, or a newly made sound, played at a random speed."""
    speed = round(100 * rng.uniform(SLOWEST, FASTEST))
    count = CLIP * speed // 100
    if recordings:
        noises = surroundings.load(recordings).noises
        noise = noises[rng.integers(len(noises))]
        sound = noise.take(np.arange(count) + rng.integers(len(noise)), mode="wrap")
    elif (kind := rng.integers(3)) == 0:
        sound = spoken(rng, count)
    else:
        name = "music" if kind == 1 else rng.choice([n for n in NOISES if n != "music"])
        sound = NOISES[name](rng, count, RATE)
    sound = resampled(sound, speed, 100)
    return sound / (rms(sound) or 1)


def clip(rng: Generator, recordings: Path | None) -> Sound:
    sound = source(rng, recordings)
    if rng.random() < 0.5:
        sound += source(rng, recordings) * rng.uniform(0.1, 1)
    if rng.random() < 0.5:
        echoes = surroundings.load(recordings).echoes
        echo = echoes[rng.integers(len(echoes))]
        sound += signal.oaconvolve(sound, echo / np.linalg.norm(echo))[:CLIP]
    return at_level(sound + rng.normal(0, 1e-3, CLIP), rng.uniform(*LEVELS_DB))


def events(sounds: Iterable[Sound]) -> Counter[str]:
    """A part of a long message counts as a message, since its frame was accepted."""
    receiver = plain_receiver(any_clock=True, add_repeats=True)
    heard = [event for sound in sounds for event in receiver.push(to_samples(sound))]
    return Counter(
        "damaged" if isinstance(e, Damaged) else "message" for e in heard + receiver.finish()
    )


def minute(recordings: Path | None, seed: int) -> Counter[str]:
    rng = np.random.default_rng(seed)
    return events(clip(rng, recordings) for _ in range(CLIPS_A_MINUTE))


def measure(settings: Settings, workers: Executor) -> Report:
    seeds = range(settings.first_seed, settings.first_seed + settings.minutes)
    counts = list(workers.map(partial(minute, settings.recordings), seeds))
    total = sum(counts, Counter[str]())
    guilty = [seed for seed, count in zip(seeds, counts, strict=True) if count["message"]]
    sources = (
        "stretches of the recorded noises"
        if settings.recordings
        else "newly made espeak-ng speech, synthetic music and synthetic noise, in equal shares"
    )
    return Report(
        [
            table(
                ["Minutes of sound", "Messages", "Damaged-frame events"],
                [(settings.minutes, total["message"], total["damaged"])],
            ),
            "Each minute goes to a new receiver for every profile, at 48 kHz and with both"
            " listening options. It is"
            f" {CLIPS_A_MINUTE} clips of {sources}, at {SLOWEST} to {FASTEST} times their speed and"
            f" {LEVELS_DB[0]} to {LEVELS_DB[1]} dB of a full-scale sine. Half of the clips mix two"
            " sounds, and half have a room's echo.",
        ],
        failure=f"false messages were heard with seeds {guilty}" if guilty else "",
    )
