"""A path from a speaker to a microphone, with the figures that a test gives it."""

from dataclasses import dataclass

import numpy as np
from numpy.random import Generator
from scipy import signal

from simulator import motion
from simulator.echoes import diffuse_response
from simulator.noises import noise
from simulator.sound import SPEED_OF_SOUND, Sound, rms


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
        gain = self.metres / self.critical_metres
        response = diffuse_response(rng, rate, self.reverberation_seconds, gain, gap=0.003)
        low, high = self.speaker_hz
        speaker = signal.butter(2, [low, min(high, 0.49 * rate)], "band", fs=rate, output="sos")
        return np.asarray(signal.sosfilt(speaker, response))

    def record(self, sound: Sound, rate: int, seed: int) -> Sound:
        """What a microphone hears, from a tenth of a second or two before the sound."""
        rng = np.random.default_rng(seed)
        lead = int(rng.integers(rate // 10, rate // 5))
        heard: Sound = signal.fftconvolve(np.pad(sound, (lead, 0)), self.response(rng, rate))
        if self.hand_metres_per_second or self.clock_ppm:
            metres = motion.sway(np.arange(len(heard)) / rate, self.hand_metres_per_second, 1, rng)
            times = motion.clock(len(heard), self.clock_ppm) - metres / SPEED_OF_SOUND * rate
            fine = signal.resample_poly(heard, 4, 1, window=("kaiser", 8))
            heard = motion.sampled(fine, times, order=3)
        level = 10 ** (self.level_db / 20) / 2**0.5
        din = noise(rng, len(heard), rate, self.noise_slope) * 10 ** (-self.snr_db / 20)
        return np.asarray(level * (heard / rms(heard[lead : lead + len(sound)]) + din))
