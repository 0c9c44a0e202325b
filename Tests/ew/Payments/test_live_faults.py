"""A till or a wallet dies, or can write no more, in the middle of a payment through live ALSA."""

import itertools
import json
import os
import resource
import shutil
import subprocess
from pathlib import Path

import pytest

from payment_kit import AMOUNT, APPROVAL, gateway, leave, wait_until
from screen import Screen
from vault_kit import each_stop, objects

CHARGE = ("charge", AMOUNT, "--yes", "--json")
PAY = ("pay", "--yes", "--amount", f"{AMOUNT} EUR", "--json")
PROMPT_GATEWAY = gateway(f": >>called; {APPROVAL}")
HELD_GATEWAY = gateway(
    f": >>called; until [ -e go ] || [ $((n += 1)) = 3000 ]; do sleep 0.02; done; {APPROVAL}"
)


def statuses(party):
    return [row["status"] for row in party.json("history", "list")]


def stop_writes(screen):
    resource.prlimit(screen.process.pid, resource.RLIMIT_FSIZE, (0, 0))


@pytest.mark.parametrize("side", ["till", "wallet"])
def test_a_kill_at_any_write_leaves_a_record_if_money_may_have_moved(shop, shim, side):
    tasks = {"till": (*CHARGE, *PROMPT_GATEWAY), "wallet": PAY}
    party, words = getattr(shop, side), tasks.pop(side)
    [(other, other_words)] = tasks.items()
    remnants = []
    with getattr(shop, other).screen(*other_words):
        process = subprocess.Popen(
            party.script(*words),
            env=os.environ | {"LD_PRELOAD": str(shim), "FAULT": "stop", "FAULT_AT": "1"},
            start_new_session=True,
            **dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE),
        )
        for number, _ in enumerate(each_stop(process)):
            shop.check_secrecy()
            folder = shutil.copytree(party.folder, f"left{number}")
            remnants.append((folder, Path("called").exists()))
    states = []
    for folder, was_called in remnants:
        rows = objects("history", "list", role=party.role, data=folder)
        states.append(([row["status"] for row in rows], was_called))
    steps = [state for state, _ in itertools.groupby(states)]
    assert steps == [([], False), (["unknown"], True)]
    shop.agreed_payment("approved")


def test_a_till_that_cannot_store_the_outcome_still_tells_the_wallet(shop):
    options = (*CHARGE, "--sale-id", "A", *HELD_GATEWAY)
    with shop.till.screen(*options) as till, shop.wallet.screen(*PAY) as wallet:
        wait_until(Path("called").exists)
        stop_writes(till)
        Path("go").touch()
        till.expect("(?s)NOT in the history.*history settle 1")
        assert json.loads(till.expect("{.*}"))["status"] == "approved"
        assert wallet.status() == 0
    assert (statuses(shop.till), statuses(shop.wallet)) == (["unknown"], ["approved"])
    assert "may have been paid" in shop.till.refusal(*options)


def test_a_wallet_that_cannot_store_the_payment_plays_no_card(shop):
    with shop.wallet.screen(*PAY) as wallet:
        wallet.expect("Listening")
        stop_writes(wallet)
        with shop.till.screen(*CHARGE, *PROMPT_GATEWAY):
            assert wallet.status() == 2
    assert "Sending the card" not in wallet.text
    assert statuses(shop.till) == statuses(shop.wallet) == []


def test_a_wallet_that_cannot_store_the_outcome_still_shows_it(shop):
    with shop.till.screen(*CHARGE, *HELD_GATEWAY), shop.wallet.screen(*PAY) as wallet:
        wait_until(Path("called").exists)
        stop_writes(wallet)
        Path("go").touch()
        wallet.expect("(?s)could not be stored.*history settle 1")
        assert json.loads(wallet.expect("{.*}"))["status"] == "approved"
        assert wallet.status() == 0
    assert (statuses(shop.till), statuses(shop.wallet)) == (["approved"], ["unknown"])


@pytest.mark.parametrize(("outcome", "status"), [("approved", 0), ("declined", 1)])
def test_the_exit_status_is_the_payments_even_if_it_cannot_be_printed(shop, outcome, status):
    def start(party, *words):
        command = ["sh", "-c", 'exec "$@" >/dev/full', "sh", *party.script(*words)]
        return Screen(*command)

    options = gateway(APPROVAL.replace("approved", outcome))
    with start(shop.till, *CHARGE, *options) as till, start(shop.wallet, *PAY) as wallet:
        assert (wallet.status(), leave(till)) == (status, status)
    assert "No space left" in till.text
    assert "No space left" in wallet.text
    shop.agreed_payment(outcome)
