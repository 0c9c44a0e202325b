"""A shop floor: devices that hear each other and themselves, each with its own clock and delay."""

from functools import cache

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.random import Generator
from numpy.typing import NDArray
from scipy import fft, signal

import ewallet
from simulator import air
from simulator.devices import PhoneSpeaker
from simulator.sound import RATE, Sound, from_samples
from simulator.surroundings import Surroundings
from stage import Stage

STEP = RATE // 50  # samples that are simulated at once
PARTS = 18  # steps of echo that are kept
LONGEST = 90 * RATE
LEAD = 4096  # samples of silence at the start of a tape, since `read` looks back
TAPS = 16  # of the interpolator, on each side
PHASES = 512  # positions between two samples


@cache
def kernels(stride: int) -> Sound:
    """A Kaiser-windowed sinc for each phase. A stride above 1 also removes what would alias."""
    reach = TAPS * stride
    offsets = (np.arange(1 - reach, 1 + reach) - np.arange(PHASES + 1)[:, None] / PHASES) / stride
    window = np.i0(8 * np.sqrt(np.maximum(1 - (offsets / TAPS) ** 2, 0))) / np.i0(8)
    return np.asarray(np.sinc(offsets) * window / stride, np.float32)


def read(tape: NDArray[np.float32], positions: Sound, stride: int = 1) -> Sound:
    """The sound at positions that may lie between its samples."""
    reach, whole = TAPS * stride, np.floor(positions).astype(int)
    rows = sliding_window_view(tape, 2 * reach)[np.maximum(whole + LEAD - reach + 1, 0)]
    phases = np.rint((positions - whole) * PHASES).astype(int)
    return np.asarray(np.einsum("nt,nt->n", rows, kernels(stride)[phases]))


class Device:
    """A party with a speaker and a microphone. Its `place` is in metres."""

    def __init__(
        self,
        party: ewallet.Terminal | ewallet.Wallet,
        place: tuple[float, float],
        clock_ppm: float,
        rng: Generator,
    ) -> None:
        self.party, self.place, self.speaker = party, np.array(place), PhoneSpeaker(rng)
        self.pace = party.sample_rate / RATE * (1 + 1e-6 * rng.uniform(-clock_ppm, clock_ppm))
        self.latency_out, self.latency_in = rng.uniform(0.03, 0.08, 2) * RATE
        self.gain = 10 ** rng.uniform(-2.2, -1)  # microphones differ by up to 24 dB
        self.shift = np.zeros(LONGEST)  # samples of delay that a moving hand adds
        self.said, self.heard = np.zeros((2, LONGEST), np.float32)
        self.blocks, self.is_on, self.is_sounding = 0, True, False

    def play(self, now: int) -> Sound:
        times = np.arange(now, now + STEP)
        positions = (times - self.latency_out - self.shift[times]) * self.pace
        first = max(int(positions[0]) + LEAD - TAPS, 0)
        last = max(int(positions[-1]) + LEAD + TAPS, 0)
        self.is_sounding = bool(self.said[first:last].any())
        return self.speaker(read(self.said, positions)) if self.is_sounding else np.zeros(STEP)

    def run(self, stage: Stage, now: int, sound: Sound) -> None:
        """Takes a step of sound, and gives the party each 10 ms that is due."""
        self.heard[LEAD + now : LEAD + now + STEP] = sound
        size = self.party.sample_rate // 100
        while (self.blocks + 1) * size / self.pace <= now + STEP:
            start = self.blocks * size
            self.blocks += 1
            if not self.is_on:
                continue
            times = np.arange(start, start + size) / self.pace
            positions = times - self.latency_in - self.shift[times.astype(int)]
            block = read(self.heard, positions, round(1 / self.pace))
            stage.push(self.party, np.clip(block * self.gain, -1, 1))
            answer = from_samples(stage.pull(self.party, size))
            self.said[LEAD + start + size : LEAD + start + 2 * size] = answer


def path(source: Device, ear: Device, echo: float, around: Surroundings, rng: Generator) -> Sound:
    """The impulse response from one to the other. A device hears itself from 5 cm."""
    distance = max(float(np.linalg.norm(source.place - ear.place)), 0.05)
    response = air.device_path(distance, around, rng)
    if distance > 0.5:  # A device's response has the echo of close range, so take a room's instead.
        room = air.reverberation(around.echoes, rng) * echo * distance / air.REFERENCE_DISTANCE
        room[0] = 1
        response = signal.oaconvolve(room, response[: air.EARLY])
    return np.pad(response, (0, PARTS * STEP))[: PARTS * STEP]


class Floor:
    """A stage's path from every device to every device, by partitioned overlap-add convolution."""

    def __init__(
        self, devices: list[Device], scene: air.Scene, around: Surroundings, rng: Generator
    ) -> None:
        self.devices, self.samples = devices, 0
        self.noise = air.background(around.noises + around.places, scene.noise_spl, 24 * RATE, rng)
        echo = rng.uniform(0.25, 1)  # a big shop has less echo at a given distance than an office
        paths = [[path(source, ear, echo, around, rng) for ear in devices] for source in devices]
        parts = np.reshape(paths, (len(devices), -1, PARTS, STEP)).astype(np.float32)
        self.paths = fft.rfft(parts, 2 * STEP)  # by source, ear and part
        self.coming = np.zeros_like(self.paths[0])  # what each ear has yet to hear
        self.overlap = np.zeros((len(devices), STEP))

    def __call__(self, stage: Stage) -> int:
        for device, paths in zip(self.devices, self.paths, strict=True):
            sound = device.play(self.samples)
            if device.is_sounding:
                self.coming += paths * fft.rfft(sound.astype(np.float32), 2 * STEP)
        mixed = fft.irfft(self.coming[:, 0])
        self.coming = np.roll(self.coming, -1, axis=1)
        self.coming[:, -1] = 0
        heard = mixed[:, :STEP] + self.overlap
        self.overlap = mixed[:, STEP:]
        noise = self.noise[self.samples % len(self.noise) :][:STEP]
        for device, sound in zip(self.devices, heard, strict=True):
            device.run(stage, self.samples, sound + noise)
        self.samples += STEP
        return 1000 * STEP // RATE
