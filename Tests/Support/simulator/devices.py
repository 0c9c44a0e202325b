"""What speakers, microphones and telephone lines do to sound."""

import numpy as np
from numpy.random import Generator
from scipy import signal

from simulator.sound import RATE, Sound

STEP = RATE // 1000  # samples between the limiter's decisions
RELEASE = np.exp(-1 / 50)  # a time constant of 50 steps
EXCURSION = signal.butter(2, 3000, fs=RATE, output="sos")  # low notes move the cone furthest

# Speaker and microphone together, as (Hz, dB).
RESPONSES = {
    "phone": [(0, -60), (300, -24), (800, -4), (1500, 0), (8000, 0), (12000, -5),
              (16000, -11), (19000, -16), (20500, -22), (22000, -45), (24000, -60)],
    # A 2012 laptop heard by a tablet at 15 cm: uneven, and lost in the noise above 8.6 kHz.
    "laptop": [(0, -60), (1000, -14), (1200, -17), (1400, -5), (1600, -12), (1800, -6),
               (2200, -6), (2600, -11), (3000, -10), (3200, -4), (3600, 0), (4000, -2),
               (4400, -10), (4800, -10), (5000, -18), (5200, -12), (5600, -5), (6000, -2),
               (6400, -8), (6800, -16), (7200, -19), (7400, -15), (8000, -20), (8400, -26),
               (8600, -32), (9400, -36), (12000, -45), (24000, -60)],
}  # fmt: skip


class PhoneSpeaker:
    """Limits from 0.4 of full scale at worst, and gives a low note at half scale a third harmonic
    near -30 dB, as measured Android phones do. Call it on whole steps, in order."""

    def __init__(self, rng: Generator) -> None:
        self.ceiling = self.envelope = rng.uniform(0.4, 1.0)
        self.stiffness = rng.uniform(0.7, 1.7)
        self.state = np.zeros((1, 2))

    def __call__(self, sound: Sound) -> Sound:
        envelopes = [self.envelope]
        for peak in np.abs(sound).reshape(-1, STEP).max(axis=1):
            self.envelope = max(peak, self.envelope * RELEASE, self.ceiling)
            envelopes.append(self.envelope)
        sound = sound / np.interp(np.arange(len(sound)) / STEP, range(len(envelopes)), envelopes)
        low, self.state = signal.sosfilt(EXCURSION, sound, zi=self.state)
        bent = np.tanh(self.stiffness * low) / self.stiffness
        return np.asarray(sound - low + bent + 0.06 * low**2)


def speaker_filter(response: str, rng: Generator) -> Sound:
    """The named response with four random resonances, as a minimum-phase filter."""
    size = 4096
    hz = np.fft.rfftfreq(size, 1 / RATE)
    corners, levels = zip(*RESPONSES[response], strict=True)
    db = np.interp(hz, corners, levels)
    for _ in range(4):
        centre = rng.uniform(2000, 20000)
        db += rng.uniform(-8, 4) / (1 + ((hz - centre) / (centre / 12)) ** 2)
    cepstrum = np.fft.irfft(db * np.log(10) / 20)
    cepstrum[1 : size // 2] *= 2
    cepstrum[size // 2 + 1 :] = 0
    return np.fft.irfft(np.exp(np.fft.rfft(cepstrum)))[:512]


def distorted(fine: Sound) -> Sound:
    """By about 3% at full scale. `fine` has eight times the rate."""
    spectrum = np.fft.rfft(fine + 0.02 * fine**2 - 0.06 * fine**3)
    spectrum[len(fine) // 16 :] = 0
    return np.fft.irfft(spectrum)


def telephone_line(sound: Sound, rng: Generator) -> Sound:
    band = signal.butter(6, (300, 3400), "bandpass", fs=RATE, output="sos")
    line = signal.resample_poly(signal.sosfilt(band, sound), 1, 6) / 2
    line = np.clip(line + rng.normal(0, 0.025, len(line)), -1, 1)
    level = np.round(np.log1p(255 * np.abs(line)) / np.log(256) * 127) / 127
    return np.asarray(signal.resample_poly(np.sign(line) * (256**level - 1) / 255, 6, 1))


def cheap_capture(sound: Sound, rng: Generator) -> Sound:
    """Up to 9 dB of clipping, sampling at 16 kHz, and 10 ms lost about every 10 s."""
    captured = signal.resample_poly(np.clip(sound * rng.uniform(1, 2.8), -1, 1), 1, 3)
    for _ in range(rng.poisson(len(sound) / RATE / 10)):
        start = rng.integers(len(captured) - 160)
        captured = np.delete(captured, slice(start, start + 160))
    return np.asarray(signal.resample_poly(captured, 3, 1))
