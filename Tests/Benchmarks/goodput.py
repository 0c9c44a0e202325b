"""Goodput of eWallet and its peers through the same rooms, noises and movements."""

import sys
from concurrent.futures import Executor
from dataclasses import dataclass, replace
from functools import partial

import modems
from ewallet._library import lib
from modems import Modem
from report import PAYLOAD_BYTES, Report, Settings, table
from simulator import air, surroundings
from simulator.sound import RATE, audible_share

LONG_BYTES = 4096
LONG_SCENE = "desk"
LONG_PEER_TRIALS = 4  # their half-minute sounds are slow to simulate
LONGEST_SECONDS = 60


@dataclass(frozen=True)
class Rules:
    share: float  # of its messages that a profile must deliver to count
    audible_db: float  # the most energy below 17 kHz that counts as inaudible


OURS = Rules(share=0.95, audible_db=-50)
# The peers' ultrasound starts at 15 kHz; they still get their turn.
THEIRS = Rules(share=0.5, audible_db=-2)


@dataclass(frozen=True)
class Result:
    profile: str = ""
    goodput: float = 0
    delivered: int = 0
    trials: int = 0

    def __str__(self) -> str:
        if not self.delivered:
            return "-"
        # Rounded down, as the library rounds each profile's own speed.
        return f"{int(self.goodput):,} (`{self.profile}`, {self.delivered}/{self.trials})"


def deliveries(settings: Settings, modem: Modem, scene: air.Scene, size: int, share: float) -> int:
    """How many messages arrive, or 0 once `share` is out of reach or the first ten are lost."""
    around, seeds = surroundings.load(settings.recordings), settings.seeds(modem.product)
    lost, most_lost = 0, int(len(seeds) * (1 - share) + 1e-9)
    for sent, seed in enumerate(seeds, 1):
        payload = modem.payload(size, seed)
        recording = air.through(scene, around, modem.sound(payload), seed)
        lost += not modem.delivers(payload, recording, seed)
        if lost > most_lost or lost == sent == 10:
            return 0
    return len(seeds) - lost


def best(settings: Settings, scene_name: str, size: int, product: str) -> Result:
    """Tries the profiles from the fastest down, until none that is left could win."""
    if size == LONG_BYTES:
        settings = replace(settings, peer_trials=min(settings.peer_trials, LONG_PEER_TRIALS))
    scene, rules = air.SCENES[scene_name], OURS if product == "ew" else THEIRS
    trials, candidates = len(settings.seeds(product)), []
    for modem in modems.PRODUCTS[product]():
        sound = modem.sound(modem.payload(size, settings.first_seed))
        seconds = len(sound) / RATE
        too_loud = scene.inaudible and audible_share(sound) > rules.audible_db
        if 0 < seconds <= LONGEST_SECONDS and not too_loud:
            candidates.append((size / seconds, modem))
    leader = Result()
    for speed, modem in sorted(candidates, key=lambda candidate: -candidate[0]):
        if speed <= leader.goodput:
            break
        delivered = deliveries(settings, modem, scene, size, rules.share)
        result = Result(modem.profile, speed * delivered / trials, delivered, trials)
        leader = max(leader, result, key=lambda result: result.goodput)
    print(f"  {scene_name}, {size} bytes, {product}: {leader}", file=sys.stderr, flush=True)
    return leader


def measure(settings: Settings, workers: Executor) -> Report:
    products = ["ew", *settings.peers]
    cases = [(scene, PAYLOAD_BYTES) for scene in settings.scenes]
    if LONG_SCENE in settings.scenes:
        cases.insert(settings.scenes.index(LONG_SCENE) + 1, (LONG_SCENE, LONG_BYTES))
    jobs = [(*case, product) for case in cases for product in products]
    results = workers.map(partial(best, settings), *zip(*jobs, strict=True))
    rows = [(scene, f"{size:,}", *(next(results) for _ in products)) for scene, size in cases]
    return Report(
        [
            table(["Scene", "Bytes", "eWallet", *map(modems.with_version, settings.peers)], rows),
            "Bytes a second (best profile, messages delivered/sent). Goodput is the payload over"
            " the length of its sound, preamble and all, times the share delivered. An eWallet"
            f" profile counts if it delivers {OURS.share:.0%}, and a peer's from"
            f" {THEIRS.share:.0%}. A dash means that none did, or that none can send the payload"
            f" within {LONGEST_SECONDS} seconds. A profile that loses its first ten is given up."
            f" eWallet's long message has {lib.EW_DEFAULT_REDUNDANCY}% redundancy."
            f" In the silent scenes, the energy below 17 kHz must be under {OURS.audible_db} dB"
            f" of the whole for eWallet, and {THEIRS.audible_db} dB for a peer.",
            f"The scenes use {surroundings.load(settings.recordings).about},"
            f" with seeds from {settings.first_seed}.",
            table(["Scene", "What it is"], [(s, air.SCENES[s].about) for s in settings.scenes]),
        ]
    )
