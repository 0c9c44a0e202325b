"""The scenes of air.py between two devices that answer each other, so block by block.

Each has one speaker, gain and stretch of noise throughout, and hears itself as well as the other.
"""

from collections import deque
from dataclasses import replace

import numpy as np
from numpy.random import Generator
from scipy import fft, signal

import air
from libewallet import CONSTANTS, encode
from room import Sound, from_samples
from stage import BLOCK, STEP_MS
from surroundings import RATE, Surroundings

LONGEST_SECONDS = 60  # by then a clock's error has used most of the block that it may look ahead
CHUNK = 4 * BLOCK  # worked on at once; with the block of look-ahead, that makes the latency
LATENCY_MS = (CHUNK // BLOCK + 1) * STEP_MS
OWN_DISTANCE = 0.05  # metres from a device's speaker to its own microphone
FULL_VOLUME = 100 / CONSTANTS["DEFAULT_VOLUME"]  # as in air.py, every peak is at full scale
MOVEMENT_STEP = 48
TAPER = signal.windows.tukey(CHUNK + 2 * BLOCK, 0.05)


class Path:
    """From one speaker to one microphone, by convolution in parts of a chunk each."""

    def __init__(
        self, scene: air.Scene, echoes: list[Sound], speaker: Sound, rng: Generator, own: bool
    ) -> None:
        room = air.paths(scene, echoes, rng)
        self.direct = signal.convolve(room[0][1], speaker)
        size = -(-(len(room[-1][1]) + len(speaker)) // CHUNK) * CHUNK
        responses = np.zeros((len(room), size), np.float32)
        for response, (_, path) in zip(responses, room, strict=True):
            response[: len(path) + len(speaker) - 1] = signal.oaconvolve(path, speaker)
        self.cosines = [0.0] if own else [cosine for cosine, _ in room]
        parts = responses.sum(axis=0) if own else responses
        self.parts = fft.rfft(parts.reshape(len(self.cosines), -1, CHUNK), 2 * CHUNK)
        self.drift = 0.0 if own else rng.uniform(-100e-6, 100e-6)
        self.shift = air.movement(scene, (LONGEST_SECONDS + 1) * RATE, rng, MOVEMENT_STEP)
        self.wake = int(rng.integers(1440)) if scene.cheap else 0
        self.awake = 0  # samples since the speaker was last silent
        self.window = np.zeros(CHUNK + 2 * BLOCK)
        self.coming = np.zeros_like(self.parts[0])
        self.overlap, self.chunks = np.zeros(CHUNK), 0

    def play(self, block: Sound) -> None:
        self.awake = self.awake + BLOCK if block.any() else 0
        block = block * (np.arange(self.awake - BLOCK, self.awake) >= self.wake)
        self.window = np.concatenate([self.window[BLOCK:], block * FULL_VOLUME])

    def chunk(self) -> Sound:
        """What arrives from the middle of the window, and from all before it."""
        now = self.chunks % len(self.coming)
        if self.window.any():
            fine = air.distorted(signal.resample(self.window * TAPER, 8 * len(self.window)))
            times = self.chunks * CHUNK + np.arange(CHUNK)
            shift = np.interp(times / MOVEMENT_STEP, np.arange(len(self.shift)), self.shift)
            clock = BLOCK + np.arange(CHUNK) + times * self.drift
            moved = np.array([air.sampled(fine, clock - c * shift) for c in self.cosines], "f4")
            arriving = (self.parts * fft.rfft(moved, 2 * CHUNK)[:, None]).sum(axis=0)
            self.coming += np.roll(arriving, now, axis=0)
        heard = fft.irfft(self.coming[now])
        self.coming[now] = 0
        self.chunks += 1
        sound, self.overlap = heard[:CHUNK] + self.overlap, heard[CHUNK:]
        return np.asarray(sound)


class SceneEar:
    """What device `own` hears of the two."""

    def __init__(
        self, scene: air.Scene, around: Surroundings, speakers: list[Sound], own: int, seed: int
    ) -> None:
        # Both stand in one room and one din, but each has its own echoes and stretch of it.
        place, rng = np.random.default_rng(seed), np.random.default_rng([seed, own + 1])
        echoes = [around.echoes[place.integers(len(around.echoes))]]
        self.noise = around.noises[place.integers(len(around.noises))]
        self.scene, self.rng, self.place = scene, rng, int(rng.integers(len(self.noise)))
        self.paths = [
            Path(
                replace(scene, distance=OWN_DISTANCE) if i == own else scene,
                echoes,
                s,
                rng,
                i == own,
            )
            for i, s in enumerate(speakers)
        ]
        # The gain suits the other's sound, so a device's own may clip.
        usual = from_samples(encode(bytes(128), "silent" if scene.inaudible else "tap", RATE, 100))
        usual = np.pad(signal.oaconvolve(usual, self.paths[1 - own].direct), (0, 2 * RATE))
        self.peak = float(np.abs(usual + self.background(len(usual))).max())
        self.level, self.overdrive = 10 ** rng.uniform(-1.5, -0.1), rng.uniform(1, 2.8)
        self.filter, self.states = signal.firwin(61, 1 / 3, window=("kaiser", 5)), np.zeros((2, 60))
        self.blocks = deque(np.zeros((LATENCY_MS // STEP_MS, BLOCK)))

    def background(self, count: int) -> Sound:
        stretch = self.noise.take(np.arange(self.place, self.place + count), mode="wrap")
        self.place = (self.place + count) % len(self.noise)
        return stretch * air.amplitude(self.scene.noise_spl) + air.hiss(count, self.rng)

    def captured_cheaply(self, sound: Sound) -> Sound:
        """Clipped, and sampled at 16 kHz though the device reports 48."""
        sound = np.clip(sound * self.overdrive, -1, 1)
        sound, self.states[0] = signal.lfilter(self.filter, 1, sound, zi=self.states[0])
        sound = 3 * sound * (np.arange(len(sound)) % 3 == 0)
        sound, self.states[1] = signal.lfilter(self.filter, 1, sound, zi=self.states[1])
        return sound

    def __call__(self, played: list[Sound]) -> Sound:
        for path, block in zip(self.paths, played, strict=True):
            path.play(block)
        if len(self.blocks) == 1:
            heard = (sum(path.chunk() for path in self.paths) + self.background(CHUNK)) / self.peak
            heard = self.captured_cheaply(heard) if self.scene.cheap else heard
            self.blocks.extend((heard * self.level).reshape(-1, BLOCK))
        arrived: Sound = self.blocks.popleft()
        is_lost = self.scene.cheap and self.rng.random() < STEP_MS / 10_000
        return arrived[:0] if is_lost else arrived


def ears(scene: air.Scene, around: Surroundings, seed: int) -> list[SceneEar]:
    rng = np.random.default_rng([seed, 3])
    speakers = [air.speaker_filter(scene.response, rng) for _ in range(2)]
    return [SceneEar(scene, around, speakers, own, seed) for own in range(2)]
