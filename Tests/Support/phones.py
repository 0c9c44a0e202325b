"""Simulated pairs of devices with known faults, and what one records of the other's test sound."""

import json
import subprocess
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from io import BytesIO
from pathlib import Path
from typing import Any

import numpy as np
import soundfile
from scipy import signal

from simulator.room import Room
from simulator.sound import Sound
from simulator.voice_filter import FRAME, VoiceFilter
from tools import ROOT

EW = ROOT / "build/ew"
RATE = 48000
# It takes 6 dB off at 8 kHz.
TREBLE_CUT = signal.butter(1, 8000, fs=RATE, output="sos").repeat(2, axis=0)


@cache
def played() -> Sound:
    """Both channels of the test sound."""
    wave = subprocess.run([EW, "doctor", "-o", "-"], stdout=subprocess.PIPE, check=True).stdout
    return np.asarray(soundfile.read(BytesIO(wave))[0])


def limited(sound: Sound) -> Sound:
    """Holds the peaks at 0.28, which is 8 dB under those of the test sound."""
    envelope = np.sqrt(2 * signal.lfilter([0.005], [1, -0.995], sound**2))
    return np.asarray(sound * 0.28 / np.maximum(envelope, 0.28))


def fading(sound: Sound) -> Sound:
    """Takes 3 dB a second off the soft tone, as a filter that has learnt to call it noise."""
    held = np.arange(len(sound)) / RATE - 3.5
    return np.asarray(sound * 10 ** (-3 * held * (abs(held - 1) < 1) / 20))


@dataclass(frozen=True)
class Phones:
    speaker: Callable[[Sound], Sound] = lambda sound: sound
    clock_ppm: int = 0  # how fast the player runs
    gain: float = 0.25
    noise: float = 1e-3  # RMS
    lead: float = 0.737  # seconds
    has_voice_filter: bool = False
    rate: int = RATE
    channels: tuple[float, ...] = (1,)  # the gain of each
    suffix: str = ".wav"
    subtype: str | None = None

    def record(self, folder: Path) -> Path:
        sound = self.speaker(played()[:, 0])
        if self.clock_ppm:
            # With a whole number of samples in a million, the ratio is exact.
            sound = np.pad(sound, (0, 1_000_000 + self.clock_ppm - len(sound)))
            sound = signal.resample(sound, 1_000_000)
        sound = np.pad(sound * self.gain, (int(self.lead * RATE), RATE // 2))
        sound += np.random.default_rng(1).normal(0, self.noise, len(sound))
        if self.has_voice_filter:
            sound = VoiceFilter()(sound[: len(sound) // FRAME * FRAME])
        sound = signal.resample_poly(sound, self.rate, RATE, window=("kaiser", 8))
        path = folder / f"recording{self.suffix}"
        soundfile.write(path, np.outer(sound, self.channels), self.rate, self.subtype)
        return path


PAIRS = {
    "good": Phones(lead=45.1, clock_ppm=-17, channels=(0, -1)),
    "faint": Phones(gain=2.5e-4, noise=1e-6, subtype="FLOAT"),
    "noisy": Phones(gain=0.1, noise=0.03),
    "noisier": Phones(gain=0.1, noise=0.06),
    "cheap": Phones(lambda x: signal.sosfilt(TREBLE_CUT, x - 0.2 * x**3), clock_ppm=1200),
    "stutter": Phones(lambda x: np.insert(x, 400_000, np.zeros(RATE // 2))),
    "clipping": Phones(gain=4),
    "limiter": Phones(limited),
    "fading": Phones(fading),
    "WebRTC": Phones(has_voice_filter=True),
    "room": Phones(lambda x: Room(metres=0.3, snr_db=50).record(x, RATE, 1), gain=1, noise=0),
    "MP3": Phones(clock_ppm=40, rate=44100, channels=(1, 1), suffix=".mp3"),
    "Opus": Phones(clock_ppm=40, rate=16000, suffix=".ogg", subtype="OPUS"),
}


class Report:
    def __init__(self, json_lines: str | bytes) -> None:
        self.lines = [json.loads(line) for line in json_lines.splitlines()]

    @classmethod
    def of(cls, recording: Path) -> "Report":
        return cls(subprocess.check_output([EW, "doctor", "--json", recording], timeout=120))

    def all(self, kind: str, field: str) -> list[Any]:
        return [line[field] for line in self.lines if line["type"] == kind]

    def by(self, kind: str, key: str, field: str) -> dict[Any, Any]:
        return dict(zip(self.all(kind, key), self.all(kind, field), strict=True))

    def tone(self, field: str) -> Any:
        return self.all("tone", field)[0]
