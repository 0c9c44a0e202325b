"""A till and a wallet among stand-ins for beacons. Run it for docs/integration.md's figures."""

from functools import cache

import numpy as np

import market
from ewallet import Ended, Offered, Pending, encode
from market import PRICE
from simulator.room import Room
from simulator.sound import RATE, from_samples, rms
from stage import BLOCK, Ears, PlainEar, Stage, approve

PERIOD = 3.3  # seconds from one of a beacon's frames to its next
CROWDS = ("none", "one", "two in turn", "two at random")
LONGEST_SECONDS = 60


@cache
def beacon_frame(number):
    """From 3 m away, and as loud as the other device is in a `PlainEar`."""
    payload = bytes([0xB1]) + np.random.default_rng(number).bytes(29)  # begins as an offer might
    sound = from_samples(encode(payload, "silent-far"))
    heard = Room(metres=3, snr_db=100).record(sound, RATE, number)
    return heard * 0.2 * rms(sound) / rms(heard) * np.sqrt(len(sound) / len(heard))


def beacons(crowd, decibels=0, seed=0, seconds=LONGEST_SECONDS):
    """Their sound at the till, each this far above the other device's."""
    rng, sound = np.random.default_rng(seed), np.zeros(int(RATE * (seconds + 3 * PERIOD)))
    first = rng.uniform(0, PERIOD)
    for number in range(min(CROWDS.index(crowd), 2)):
        starts = np.arange(0, seconds + PERIOD, PERIOD)
        if crowd == "two at random":
            starts += rng.uniform(0, 1.8, len(starts))
        else:
            starts += number * PERIOD / 2
        frame = beacon_frame(number) * 10 ** (decibels / 20)
        for start in (RATE * starts).astype(int):
            sound[start : start + len(frame)] += frame
    return sound[int(RATE * first) :]


class RoomEar(PlainEar):
    def __init__(self, own, sound):
        super().__init__(own)
        self.rest = sound

    def __call__(self, played):
        block, self.rest = self.rest[:BLOCK], self.rest[BLOCK:]
        return super().__call__(played) + np.pad(block, (0, BLOCK - len(block)))


def among(sound, *devices):
    return Stage(*devices, path=Ears(*(RoomEar(i, sound) for i in range(len(devices)))))


def timed_payment(sound, seed, silent):
    """Seconds from hail to offer and from approval to receipt, or None if there was none."""
    till, wallet = market.terminal(f"till {seed}"), market.wallet(f"wallet {seed}")
    stage = among(sound, till, wallet)
    till.charge(PRICE, "S-1", silent=silent, on_hail=True)
    stage.run(2)
    hailed = stage.ms
    wallet.hail(silent=silent)
    if not stage.run(20, lambda: stage.all(wallet, Offered)):
        return None
    [offered], shown = stage.all(wallet, Offered), stage.ms
    stage.run(np.random.default_rng([seed, 1]).uniform(1, 4))
    approved = stage.ms
    approve(wallet, offered.offer)
    stage.run(30, lambda: stage.outcomes(wallet))
    assert set(map(type, stage.told[wallet])) <= {Offered, Pending, Ended}
    if stage.outcomes(wallet) != ["approved"]:
        return None
    return (shown - hailed) / 1000, (stage.ms - approved) / 1000


def main(trials=20):
    scenes = [("none", 0), *((crowd, level) for level in (-15, 0) for crowd in CROWDS[1:])]
    for silent in False, True:
        for crowd, decibels in scenes:
            tried = (timed_payment(beacons(crowd, decibels, i), i, silent) for i in range(trials))
            done = np.array(list(filter(None, tried))).reshape(-1, 2)
            times = [f"{np.median(each):.2f}, {max(each):.2f}" for each in done.T if len(each)]
            row = ["Inaudible" if silent else "Audible", crowd, f"{decibels} dB", len(done), *times]
            print("|", " | ".join(map(str, row)), "|", flush=True)


if __name__ == "__main__":
    main()
