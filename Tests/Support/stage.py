"""Devices that share the air, run in steps of 10 ms of simulated time."""

from collections import deque
from collections.abc import Callable, Sequence
from typing import Protocol

import numpy as np
from scipy import signal

from libewallet import Reception, Samples, receive
from simulator.sound import Sound, from_samples, to_samples

RATE = 48000
STEP_MS = 10
BLOCK = RATE * STEP_MS // 1000

# Takes the block that each device plays now, and gives the block that one of them hears.
Ear = Callable[[list[Sound]], Sound]


class Device(Protocol):
    rate: int

    def speak(self, count: int) -> Samples: ...
    def listen(self, samples: Samples, ms: int) -> None: ...


class PlainEar:
    """Hears the others after a delay and through a filter, itself if `echo`, and a faint hiss."""

    def __init__(
        self, own: int, latency_ms: int = 50, echo: float = 1, band: tuple[int, int] | None = None
    ) -> None:
        self.own, self.echo, self.rng = own, echo, np.random.default_rng(own)
        self.late = deque([np.zeros(BLOCK)] * (latency_ms // STEP_MS))
        self.filter = band and signal.ellip(8, 1, 90, band, "band", fs=RATE, output="sos")
        self.state = np.zeros((8, 2))

    def __call__(self, played: list[Sound]) -> Sound:
        others = 0.2 * (np.sum(played, axis=0) - played[self.own])
        if self.filter is not None:
            others, self.state = signal.sosfilt(self.filter, others, zi=self.state)
        self.late.append(others + self.echo * played[self.own])
        return self.late.popleft() + self.rng.normal(0, 0.001, BLOCK)


class _Converter:
    """Changes the rate of a stream of blocks, and delays it by one of them."""

    def __init__(self, old: int, new: int) -> None:
        self.old, self.new = old * STEP_MS // 1000, new * STEP_MS // 1000
        self.recent = np.zeros(3 * self.old)
        self.taper = signal.windows.tukey(3 * self.old, 0.5)

    def __call__(self, block: Sound) -> Sound:
        if self.old == self.new:
            return block
        self.recent = np.concatenate([self.recent[self.old :], block])
        converted: Sound = signal.resample(self.recent * self.taper, 3 * self.new)
        return converted[self.new : 2 * self.new]


class Stage:
    def __init__(self, *devices: Device, ears: Sequence[Ear] = ()) -> None:
        self.devices, self.ms = devices, 0
        self.ears = list(ears) or [PlainEar(i) for i in range(len(devices))]
        self.speakers = [_Converter(device.rate, RATE) for device in devices]
        self.microphones = [_Converter(RATE, device.rate) for device in devices]
        self.played: list[list[Sound]] = []

    def step(self) -> None:
        played = [
            speaker(from_samples(device.speak(speaker.old)))
            for device, speaker in zip(self.devices, self.speakers, strict=True)
        ]
        self.played.append(played)
        self.ms += STEP_MS
        for device, ear, microphone in zip(self.devices, self.ears, self.microphones, strict=True):
            device.listen(to_samples(microphone(ear(played))), self.ms)

    def run(self, seconds: float, until: Callable[[], object] = lambda: False) -> bool:
        """Whether `until` came true within that time."""
        end = self.ms + 1000 * seconds
        while not until() and self.ms < end:
            self.step()
        return bool(until())

    def sound(self, device: Device) -> Sound:
        """All that it has played."""
        index = self.devices.index(device)
        return np.concatenate([blocks[index] for blocks in self.played])

    def frames(self, *devices: Device) -> list[Reception]:
        """The whole messages that they have played, in order."""
        heard = [each for device in devices for each in receive(to_samples(self.sound(device)))]
        return sorted((each for each in heard if each.payload), key=lambda each: each.start)
