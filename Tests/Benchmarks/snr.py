"""The share of messages that each profile delivers in white noise, against SNR."""

from concurrent.futures import Executor
from functools import partial
from itertools import pairwise
from pathlib import Path

import numpy as np

import modems
from listening import PROFILES
from report import PAYLOAD_BYTES, Problem, Report, Settings, table
from simulator.sound import RATE, Sound, resampled

NOISE_RMS = 0.01  # of full scale: far from both rounding and clipping
STEP_DB = 0.5
LIMIT_DB = 30

Curve = dict[float, float]  # the share delivered at each SNR, in rising order


def at_unit_peak(sound: Sound) -> Sound:
    """The peak between samples counts, as it does for a speaker."""
    return sound / float(np.abs(resampled(sound, 1, 8)).max())


def curve(seeds: range, profile: str) -> Curve:
    """Covers the slope, from where nothing arrives to where everything does twice running."""
    modem = modems.find("ew", profile)
    payloads = {seed: modem.payload(PAYLOAD_BYTES, seed) for seed in seeds}
    sounds = {seed: at_unit_peak(modem.sound(payloads[seed])) for seed in seeds}

    def arrives(seed: int, snr: float) -> bool:
        if abs(snr) > LIMIT_DB:
            raise Problem(f"{profile}: delivery does not go from none to all by {snr} dB SNR")
        rng = np.random.default_rng([seed, round((snr + LIMIT_DB) / STEP_DB)])
        lead = int(rng.integers(RATE // 4, RATE // 2))
        sound = np.pad(sounds[seed], (lead, RATE // 4)) * 2**0.5 * 10 ** (snr / 20)
        recording = NOISE_RMS * (sound + rng.standard_normal(len(sound)))
        return modem.delivers(payloads[seed], recording, seed)

    def share(snr: float) -> float:
        return sum(arrives(seed, snr) for seed in seeds) / len(seeds)

    low = high = float(next(s for s in range(-LIMIT_DB, 2 * LIMIT_DB) if arrives(seeds[0], s)))
    shares = {low: share(low)}
    while shares[low] > 0:
        low -= STEP_DB
        shares[low] = share(low)
    while shares[high] < 1 or shares[high - STEP_DB] < 1:
        high += STEP_DB
        shares[high] = share(high)
    return dict(sorted(shares.items()))


def threshold(shares: Curve, wanted: float) -> float:
    """Where the curve rises through `wanted` for the last time."""
    rises = [(a, b) for a, b in pairwise(shares) if shares[a] < wanted <= shares[b]]
    low, high = rises[-1]
    return float(np.interp(wanted, [shares[low], shares[high]], [low, high]))


def plot(curves: dict[str, Curve], trials: int, file: Path) -> None:
    from matplotlib.figure import Figure
    from matplotlib.ticker import MultipleLocator, PercentFormatter

    figure = Figure(figsize=(9, 4.4), dpi=150, layout="constrained")
    axes = figure.subplots()
    for (name, shares), marker in zip(curves.items(), "os^Dv" * len(curves), strict=False):
        label = f"{name}, {PROFILES[name].bytes_per_second:,}"
        axes.plot(list(shares), list(shares.values()), marker=marker, markersize=4, label=label)
    axes.set_title(
        f"Delivery in white noise (simulated; {trials} messages of {PAYLOAD_BYTES} bytes a point)",
        loc="left",
    )
    axes.set_xlabel("SNR, dB: a sine at the sender's peak level, over the noise from 0 to 24 kHz")
    axes.set_ylabel("Messages delivered")
    axes.xaxis.set_major_locator(MultipleLocator(2))
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    axes.grid(color="0.92")
    axes.spines[["top", "right"]].set_visible(False)
    axes.legend(title="Profile, bytes/s", loc="center left", bbox_to_anchor=(1, 0.5), frameon=False)
    figure.savefig(file)


def measure(settings: Settings, workers: Executor) -> Report:
    found = zip(PROFILES, workers.map(partial(curve, settings.seeds()), PROFILES), strict=True)
    curves = dict(sorted(found, key=lambda named: threshold(named[1], 0.5)))
    plot(curves, settings.trials, settings.output / "snr.png")
    rows = [
        (
            f"`{name}`",
            f"{PROFILES[name].bytes_per_second:,}",
            *(f"{threshold(shares, wanted):.1f}" for wanted in (0.5, 0.95)),
        )
        for name, shares in curves.items()
    ]
    return Report(
        [
            "![Delivery against SNR](snr.png)",
            table(["Profile", "Bytes/s", "SNR for 50%, dB", "SNR for 95%, dB"], rows),
            "SNR is the power of a sine whose peak equals the sound's true peak, over the power of"
            " white Gaussian noise from 0 to 24 kHz. So equal SNR means the same speaker limit and"
            " the same noise for every profile, whatever its band and peak-to-average ratio. Add"
            f" {10 * np.log10(RATE / 2):.1f} dB for the ratio to the noise in 1 Hz. There is no"
            f" echo, movement or speaker. Each point is {settings.trials} messages of"
            f" {PAYLOAD_BYTES} bytes, heard at 48 kHz by a receiver for every profile, with both"
            " listening options. Points are"
            f" {STEP_DB} dB apart, and the table interpolates between them.",
        ]
    )
