"""Draws docs/spectrogram.png: a few frames in a simulated room, as `ew decode` sees them.

Run it after `make`, as `PYTHONPATH=Tests/Support build/venv/bin/python ci/draw_spectrogram.py`.
"""

import io
import subprocess
from pathlib import Path

import numpy as np
import soundfile

from simulator.noises import speech
from simulator.room import Room
from simulator.sound import Sound, rms

ROOT = Path(__file__).resolve().parents[1]
EW = ROOT / "build" / "ew"
RATE = 48000
# Each frame's profile, the second at which it starts, its bytes and its volume.
FRAMES = [
    ("tap", 0.05, 128, 70),
    ("desk", 0.62, 255, 100),
    ("tones", 1.10, 12, 40),
    ("silent", 1.35, 128, 40),
    ("hall", 2.45, 20, 60),
    ("silent-far", 2.30, 16, 25),
]
SECONDS = 3.6


def frame(profile: str, payload: bytes, volume: int) -> Sound:
    command = [str(EW), "encode", "--profile", profile, "--volume", str(volume), "-o", "-"]
    wave = subprocess.run(command, input=payload, stdout=subprocess.PIPE, check=True).stdout
    return np.asarray(soundfile.read(io.BytesIO(wave))[0])


def main() -> None:
    rng = np.random.default_rng(1)
    air = np.zeros(int(SECONDS * RATE))
    for profile, second, length, volume in FRAMES:
        sound = frame(profile, rng.bytes(length), volume)
        air[int(second * RATE) :][: len(sound)] += sound
    heard = Room(snr_db=22).record(air, RATE, seed=1)
    heard += 0.05 * rms(heard) * speech(rng, len(heard), RATE)
    wave = io.BytesIO()
    soundfile.write(wave, heard, RATE, format="WAV")
    command = [str(EW), "decode", "--spectrogram", str(ROOT / "docs" / "spectrogram.png"), "-"]
    subprocess.run(command, input=wave.getvalue(), stdout=subprocess.DEVNULL, check=True)


if __name__ == "__main__":
    main()
