"""Whole payments through the scenes, with their retries."""

import sys
from concurrent.futures import Executor
from dataclasses import dataclass
from functools import partial

import numpy as np

import air
import live_air
import parties
import surroundings
from report import Problem, Report, Settings, table
from stage import Stage

SCENES = ("counter", "cheap", "silent-counter", "rush")
THINKING_SECONDS = (1, 4)
AUDIBLE_DB = -50  # the most energy below 17 kHz that counts as inaudible


@dataclass(frozen=True)
class Payment:
    """A completed one, in seconds."""

    to_offer: float
    to_receipt: float


def pay(settings: Settings, scene_name: str, seed: int) -> Payment | None:
    scene, around = air.SCENES[scene_name], surroundings.load(settings.recordings)
    till, wallet = parties.till(f"till {seed}"), parties.wallet(f"wallet {seed}")
    stage = Stage(till, wallet, ears=live_air.ears(scene, around, seed))

    def wait_for(kind: str) -> bool:
        return stage.run(live_air.LONGEST_SECONDS - stage.ms / 1000, lambda: wallet.all(kind))

    stage.run(0.3)  # both are listening before the sale begins
    charged = stage.ms
    till.charge(parties.money("12.50", "EUR"), b"2030-06-15-0042", silent=scene.inaudible)
    if not wait_for("OFFER"):
        return None
    offer, thinking = wallet.all("OFFER")[0], np.random.default_rng([seed, 4])
    stage.run(min(thinking.uniform(*THINKING_SECONDS), live_air.LONGEST_SECONDS - stage.ms / 1000))
    approved = stage.ms
    wallet.approve(offer)
    if not wait_for("OUTCOME") or wallet.all("OUTCOME")[0].outcome.kind == parties.UNKNOWN:
        return None
    cards = [event.card.number for event in till.all("AUTHORIZE")]
    if (wallet.all("OUTCOME")[0].outcome.kind, cards) != (parties.APPROVED, [parties.CARD.number]):
        raise Problem(f"the two sides disagree in {scene_name}, with seed {seed}")
    if scene.inaudible and air.audible_share(stage.sound(till) + stage.sound(wallet)) > AUDIBLE_DB:
        raise Problem(f"the payment can be heard in {scene_name}, with seed {seed}")
    return Payment((offer.ms - charged) / 1000, (stage.ms - approved) / 1000)


def spread(seconds: list[float]) -> list[str]:
    if not seconds:
        return ["-", "-"]
    return [f"{np.median(seconds):.2f}", f"{np.percentile(seconds, 95, method='higher'):.2f}"]


def measure(settings: Settings, workers: Executor) -> Report:
    rows = []
    for scene in (name for name in SCENES if name in settings.scenes):
        done = list(filter(None, workers.map(partial(pay, settings, scene), settings.seeds())))
        times = spread([p.to_receipt for p in done]) + spread([p.to_offer for p in done])
        rows.append([scene, f"{len(done)}/{settings.trials}", *times])
        print(f"  {' '.join(rows[-1])}", file=sys.stderr, flush=True)
    headings = ["Approval to receipt, median", "95th", "Charge to offer shown, median", "95th"]
    return Report(
        [
            table(["Scene", "Completed", *headings], rows),
            "Seconds, over the completed payments. One is complete if the terminal authorised its"
            " card once and the wallet showed the receipt, within"
            f" {live_air.LONGEST_SECONDS} s of the charge. The payer approves {THINKING_SECONDS[0]}"
            f" to {THINKING_SECONDS[1]} s after the offer is shown, and the acquirer answers at"
            f" once. Sound takes {live_air.LATENCY_MS} ms from one library to the other, and"
            " computing takes no time. Both devices listen for every profile of a link. They share"
            " a room and a noise that never stops, and each has its own speaker, echoes, movement"
            " and gain for the whole payment. Each also hears itself, from"
            f" {100 * live_air.OWN_DISTANCE:.0f} cm. In `cheap` both are poor.",
            f"The scenes use {surroundings.load(settings.recordings).about},"
            f" with seeds from {settings.first_seed}.",
        ]
    )
