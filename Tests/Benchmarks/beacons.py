"""How soon beacons are heard, and what their level tells: the tables of docs/beacons.md."""

import argparse
import sys
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from uuid import UUID

import numpy as np
from numpy.random import Generator
from scipy import signal

from ewallet import Message, SecretKey, encode
from ewallet.beacons import Address, Beacon, Receiver, Sighting, verify
from listening import plain_receiver
from report import table
from simulator import air, surroundings
from simulator.devices import speaker_filter
from simulator.sound import RATE, Samples, Sound, audible_share, from_samples, rms, to_samples
from simulator.surroundings import Surroundings

SCENE = air.SCENES["silent-room"]
BLOCK = RATE // 100
CHUNK_MS = 4000
MINOR = slice(20, 22)  # its place in a beacon's payload
PATIENCE_SECONDS = 600
GAIN = 10 ** (-30 / 20)  # a microphone whose full scale is 110 dB SPL
METRES = (0.1, 0.25, 0.5, 1, 2, 4, 8)
PROXIMITIES = ("immediate", "near", "far")
USUAL_FRAME = from_samples(encode(bytes(range(30)), "silent-far", RATE))


@dataclass(frozen=True)
class Company:
    minors: tuple[int, ...]
    clock_error_ms: int  # the most, for each beacon
    louder_db: int = 0  # the first, over the others


CASES = [((1, 2), 50), ((1, 2), 1000), ((1, 2), 15_000), ((1, 3), 50), ((1, 2, 3), 50)]
COMPANIES = [Company(minors, error, louder) for minors, error in CASES for louder in (0, 15)]


class Installed:
    """A beacon with a random key, at a random time in the years around 2030."""

    def __init__(self, minor: int, now: int, rng: Generator) -> None:
        self.key, self.now = SecretKey(rng.bytes(32)), now
        start = (now + 0.5) / 1000  # the half keeps a float's error from costing a millisecond
        self.beacon = Beacon(Address(UUID(int=0), 1, minor), self.key, start=start)

    def play(self, duration_ms: int) -> Sound:
        self.now += duration_ms
        return from_samples(self.beacon.pull(duration_ms * RATE // 1000))


def any_time(rng: Generator) -> int:
    return int(rng.integers(18 * 10**11, 20 * 10**11))


def alone(recordings: Path | None, seed: int) -> tuple[float, float]:
    """The seconds until a verified sighting is delivered, and the sound's audible share."""
    rng = np.random.default_rng([seed, 1])
    one = Installed(int(rng.integers(2)), any_time(rng), rng)
    sound = one.play(9000)
    share = audible_share(np.concatenate([sound, *rest_of_frame(one)]))
    # The sound begins within 1.5 s of the recording, so by 3 s it is in full swing.
    heard = to_samples(air.through(SCENE, surroundings.load(recordings), sound, seed))[3 * RATE :]
    receiver = Receiver()
    for end in range(BLOCK, 5 * RATE + 1, BLOCK):
        for sighting in receiver.push(heard[end - BLOCK : end]):
            if verify(sighting.address, sighting.code, one.key, one.now / 1000):
                return end / RATE, share
    return np.inf, share


def rest_of_frame(one: Installed) -> Iterator[Sound]:
    while (block := one.play(10)).any():
        yield block


def response(scene: air.Scene, echo: Sound, rng: Generator) -> Sound:
    """A speaker and a room, with nothing moving."""
    paths = [path for _, path in air.paths(scene, Surroundings("", [echo], []), rng)]
    room = np.sum(paths[1:], axis=0)
    room[: len(paths[0])] += paths[0]
    return np.asarray(signal.oaconvolve(room, speaker_filter(scene.response, rng)))


def any_echo(around: Surroundings, rng: Generator) -> Sound:
    return around.echoes[rng.integers(len(around.echoes))]


def together(recordings: Path | None, company: Company, seed: int) -> float:
    """The seconds until a frame of each beacon has ended and been read."""
    rng, around = np.random.default_rng([seed, 2]), surroundings.load(recordings)
    now, echo, error = any_time(rng), any_echo(around, rng), company.clock_error_ms
    beacons = [Installed(m, now + int(rng.integers(-error, error)), rng) for m in company.minors]
    paths = [response(SCENE, echo, rng) for _ in beacons]
    levels = [rms(signal.oaconvolve(USUAL_FRAME, path)) for path in paths]
    paths = [path * levels[-1] / level for path, level in zip(paths, levels, strict=True)]
    paths[0] *= 10 ** (company.louder_db / 20)
    noises = [around.noises[rng.integers(len(around.noises))]]

    receiver, missing = plain_receiver(RATE, ["silent-far"]), set(company.minors)
    count, ringing = CHUNK_MS * RATE // 1000, np.zeros(len(paths[0]) - 1)
    for chunk in range(1 + PATIENCE_SECONDS * 1000 // CHUNK_MS):
        sound = np.pad(ringing, (0, count))
        for one, path in zip(beacons, paths, strict=True):
            sound += signal.fftconvolve(one.play(CHUNK_MS).astype("f4"), path.astype("f4"))
        sound, ringing = sound[:count], sound[count:]
        if chunk == 0:
            continue  # the listener comes in on beacons that are already playing
        sound += air.background(noises, SCENE.noise_spl, count, rng)
        for heard in receiver.push(to_samples(GAIN * sound)):
            if isinstance(heard, Message):  # a Sighting does not say when its frame ended
                missing.discard(int.from_bytes(heard.payload[MINOR], "little"))
            if not missing:
                return heard.end / RATE
    return np.inf


def first_sighting(samples: Samples, **calibration: int) -> Sighting | None:
    receiver = Receiver(**calibration)
    return next(iter(receiver.push(samples) + receiver.finish()), None)


def levels_at(recordings: Path | None, seed: int) -> list[tuple[int, str, str] | None]:
    """At each distance: the level, and the proximity by default and once calibrated."""
    around, heard = surroundings.load(recordings), {}
    frame = Installed(0, 0, np.random.default_rng(seed)).play(1600)
    for metres in METRES:
        rng = np.random.default_rng([seed, 3])  # the same room, speaker and aim
        path = response(replace(SCENE, distance=metres), any_echo(around, rng), rng)
        sound = signal.fftconvolve(np.pad(frame, (RATE // 4, 0)), path)[: 2 * RATE]
        sound += air.background(around.noises, SCENE.noise_spl, len(sound), rng)
        heard[metres] = to_samples(GAIN * sound)
    if not (at_1m := first_sighting(heard[1])):
        return [None] * len(METRES)
    pairs = (
        (first_sighting(each), first_sighting(each, level_at_one_metre=at_1m.level_db))
        for each in heard.values()
    )
    return [(a.level_db, a.proximity, b.proximity) if a and b else None for a, b in pairs]


def spread(seconds: list[float]) -> list[str]:
    """The median, the 95th percentile and the worst."""
    found = np.percentile(seconds, [50, 95, 100], method="higher")
    return [f"{each:.1f}" if each < np.inf else f"over {PATIENCE_SECONDS}" for each in found]


def distance_row(metres: float, trials: tuple[tuple[int, str, str] | None, ...]) -> list[object]:
    found = [each for each in trials if each]
    if not found:
        return [metres, 0, "-", "-", "-"]
    levels, *verdicts = zip(*found, strict=True)
    low, middle, high = np.percentile(levels, [5, 50, 95], method="nearest")
    counts = (" / ".join(str(Counter(v)[name]) for name in PROXIMITIES) for v in verdicts)
    return [metres, len(found), f"{middle} ({low} to {high})", *counts]


def main() -> None:
    parser = argparse.ArgumentParser("beacons", "make bench-beacons BENCH='OPTION...'", __doc__)
    parts = ["alone", "together", "distance"]
    parser.add_argument("--only", nargs="+", choices=parts, default=parts)
    parser.add_argument("--trials", type=int, default=40, help="for each figure (default: 40)")
    parser.add_argument("--first-seed", type=int, default=0)
    parser.add_argument("--jobs", type=int, default=2)
    parser.add_argument("--recordings", type=Path, metavar="DIR", help="as for `make bench`")
    options = parser.parse_args()
    if options.trials < 1 or options.jobs < 1 or options.first_seed < 0:
        parser.error("--trials and --jobs must be 1 or more, and --first-seed 0 or more")
    seeds = range(options.first_seed, options.first_seed + options.trials)
    print(f"Simulated, with {surroundings.load(options.recordings).about}.", flush=True)

    with ProcessPoolExecutor(options.jobs) as workers:
        if "alone" in options.only:
            trials = list(workers.map(partial(alone, options.recordings), seeds))
            times = [seconds for seconds, _ in trials if seconds <= 5]
            print(f"\nAlone: {len(times)} of {len(seeds)} heard within 5 s.")
            print(f"Their median, 95th and worst: {', '.join(spread(times or [np.inf]))} s.")
            print(f"Energy below 17 kHz: {max(s for _, s in trials):.0f} dB at most.", flush=True)
        if "together" in options.only:
            rows = []
            for each in COMPANIES:
                times = list(workers.map(partial(together, options.recordings, each), seeds))
                minors = ", ".join(map(str, each.minors))
                rows.append([minors, each.clock_error_ms / 1000, each.louder_db, *spread(times)])
            headings = ["Minors", "Clocks within, s", "dB apart", "Median, s", "95th", "Worst"]
            print(f"\n{table(headings, rows)}", flush=True)
        if "distance" in options.only:
            columns = zip(*workers.map(partial(levels_at, options.recordings), seeds), strict=True)
            headings = ["Metres", "Heard", "Level, dB (5th to 95th)", "By default", "Calibrated"]
            print(f"\n{table(headings, map(distance_row, METRES, columns))}")


if __name__ == "__main__":
    try:
        main()
    except surroundings.BadRecordings as problem:
        sys.exit(f"bench: {problem}")
