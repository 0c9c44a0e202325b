"""How long a payer waits: whole payments in simulated shops, through the `ewallet` package."""

import sys
from concurrent.futures import Executor
from dataclasses import dataclass, replace
from datetime import date
from functools import partial
from itertools import count
from pathlib import Path
from typing import Any

import numpy as np

import ewallet
from floor import LONGEST, STEP, Device, Floor
from goodput import OURS
from market import RECEIPT, TODAY
from report import Problem, Report, Settings, table
from simulator import air, motion, surroundings
from simulator.sound import RATE, audible_share
from stage import Stage

# These three are in seconds.
ARRIVAL = (0.5, 20)
THINKING = (1, 4)
PATIENCE = 60
CARD = ewallet.Card("4111 1111 1111 1111", "04/49", "123")


@dataclass(frozen=True)
class Shop:
    scene: air.Scene
    till_rate: int = RATE
    lanes: tuple[float, ...] = (0,)  # metres to the payer's till, and then to other waiting tills


SHOPS = {
    "phone": Shop(air.PHONE),
    "lanes": Shop(air.PHONE, lanes=(0, -1.5, 1.5, 3.0)),
    "swing": Shop(air.SCENES["swing"]),
    "loud": Shop(replace(air.PHONE, distance=0.2, noise_spl=75)),
    "silent": Shop(air.SCENES["silent-phone"]),
    "soundbox": Shop(air.SCENES["soundbox"], till_rate=16_000),
}


@dataclass(frozen=True)
class Visit:
    sounding: float  # the share of the time before the payer came in which the till played
    wait: float = np.inf  # seconds, and endless unless the right till was paid
    is_wrong_lane: bool = False


def parties(shop: Shop, seed: int) -> tuple[list[ewallet.Terminal], ewallet.Wallet]:
    """The payer's own till comes first. The seed fixes every key, and so every message."""
    entropy = np.random.default_rng([seed, 1]).bytes
    options: dict[str, Any] = dict(entropy=entropy, counter=count(1).__next__, today=lambda: TODAY)
    issuer, tills = ewallet.Issuer(ewallet.SecretKey.generate(entropy)), []
    for lane in range(len(shop.lanes)):
        key = ewallet.SecretKey.generate(entropy)
        request = ewallet.CertificateRequest.for_key(key, "Corner Market", "MARKET1", f"LANE{lane}")
        certificate = issuer.certify(request, last_day=date(2099, 12, 31))
        tills.append(ewallet.Terminal(certificate, key, sample_rate=shop.till_rate, **options))
    return tills, ewallet.Wallet([issuer.public_key], **options)


def visit(recordings: Path | None, shop: Shop, seed: int) -> Visit:
    rng, scene = np.random.default_rng(seed), shop.scene
    tills, wallet = parties(shop, seed)
    lanes = [
        Device(till, (metres, 0), scene.clock_ppm, rng)
        for till, metres in zip(tills, shop.lanes, strict=True)
    ]
    phone = Device(wallet, (0, scene.distance), 0, rng)
    phone.shift = motion.movement(scene.speed, scene.tremor, LONGEST, rng)
    phone.is_on = False
    floor = Floor([*lanes, phone], scene, surroundings.load(recordings), rng)
    stage = Stage(*tills, wallet, path=floor, outcome=None)
    charges = {lane: rng.uniform(0, 3) for lane in range(len(tills))}
    charged, thinking = charges[0], rng.uniform(*THINKING)
    arrival = charged + rng.uniform(*ARRIVAL)
    shown, approve_at, sounding, authorised = None, np.inf, 0.0, 0

    while stage.seconds < arrival + PATIENCE:
        for lane in [lane for lane, at in charges.items() if at <= stage.seconds]:
            del charges[lane]
            amount = ewallet.Money(f"{12 + lane}.50", "EUR")
            tills[lane].charge(amount, sale_id="SALE-1", silent=scene.inaudible)
        if not phone.is_on and stage.seconds >= arrival:
            phone.is_on = True
            wallet.hail(silent=scene.inaudible)
        if not phone.is_on and lanes[0].is_sounding:
            sounding += STEP / RATE / (arrival - charged)
        if shown and stage.seconds >= approve_at:
            if shown.identity.terminal_id != "LANE0":
                return Visit(sounding, is_wrong_lane=True)
            wallet.pay(wallet.approve(shown, CARD))
            shown = None
        for party, event in stage.step():
            if isinstance(event, ewallet.Authorize):
                authorised += 1
                tills[0].decide(event.sale, RECEIPT)
            elif party is wallet and isinstance(event, ewallet.Offered):
                shown, approve_at = event.offer, stage.seconds + thinking
            elif party is wallet and isinstance(event, ewallet.Expired):
                shown = None
            elif party is wallet and isinstance(event, ewallet.Ended):
                if event.outcome.status != "approved":
                    return Visit(sounding)
                if authorised != 1:
                    raise Problem(f"seed {seed}: one receipt for {authorised} authorisations")
                said = (lanes[0].said + phone.said)[: floor.samples + RATE].astype(float)
                if scene.inaudible and audible_share(said) > OURS.audible_db:
                    raise Problem(f"seed {seed}: an inaudible payment can be heard")
                return Visit(sounding, stage.seconds - arrival - thinking)
    return Visit(sounding)


def measure(settings: Settings, workers: Executor) -> Report:
    rows = []
    for name in settings.shops:
        one_payer = partial(visit, settings.recordings, SHOPS[name])
        visits = list(workers.map(one_payer, settings.seeds()))
        waits = np.array([each.wait for each in visits])
        percentiles = np.percentile(waits, (50, 95), method="inverted_cdf")
        rows.append(
            [
                name,
                f"{np.isfinite(waits).sum()}/{settings.trials}",
                str(sum(each.is_wrong_lane for each in visits)),
                *(f"{wait:.2f}" if np.isfinite(wait) else "never" for wait in percentiles),
                f"{np.mean([each.sounding for each in visits]):.0%}",
            ]
        )
        print(f"  {' '.join(rows[-1])}", file=sys.stderr, flush=True)
    return Report(
        [
            table(["Shop", "Paid", "Wrong lane", "Median, s", "95th, s", "Till sounding"], rows),
            f"The till charges, and {ARRIVAL[0]} to {ARRIVAL[1]} s later the payer opens the wallet"
            " beside it, which hails. The payer approves whatever offer has been on the screen for"
            f" {THINKING[0]} to {THINKING[1]} s, and the acquirer answers at once. The wait is from"
            " opening the wallet to the receipt, less that thinking. A payment that is not done in"
            f" {PATIENCE} s, or that went to another lane, counts as an endless wait. The last"
            " column is the share of the time before the payer came in which the till played.",
            f"The shops use {surroundings.load(settings.recordings).about},"
            f" with seeds from {settings.first_seed}.",
        ]
    )
