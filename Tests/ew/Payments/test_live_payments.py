"""The real till and the real wallet, on pseudo-terminals, hearing each other through ALSA."""

import json
import os
import re
import signal
import sys
from pathlib import Path

import numpy as np
import pytest

from payment_kit import (
    AMOUNT,
    APPROVAL,
    CODE,
    NUMBER,
    approve,
    check_code,
    gateway,
    leave,
    wait_until,
)
from screen import PATIENCE
from till import PASSWORD
from tools import ROOT


def confirm(till, line):
    till.answer(rf"(?s)Visa 411111\*{{6}}1111.*Charge {AMOUNT} EUR.*\[y/N\]", line)


def has_ended(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().split()[2] == "Z"
    except OSError:
        return True


def test_an_approved_payment_reaches_a_wallet_that_missed_the_receipt(shop):
    # It notes all that it was given, and answers only when the test lets it.
    Path("gateway.py").write_text("""
import json, os, sys, time
descriptors = [n for n in range(256) if os.path.exists(f"/proc/self/fd/{n}")]
given = [json.load(sys.stdin), descriptors, sys.argv + list(os.environ.values())]
open("given", "w").write(json.dumps(given))
while not os.path.exists("go"):
    time.sleep(0.01)
sys.stdout.buffer.write(open("go", "rb").read())
""")
    quoted = f"{NUMBER} 4111 1111 1111 1111 4111-1111-1111-1111"
    messy = f"{CODE} {quoted}\x1b[2J\n\\u0000\\u202e" + "é" * 5000 + "\\ud83d"
    Path("answer").write_text(
        f'\ufeff{{"status": "Approved", "authorization_code": 123456, "text": "{messy}",'
        f'"approved_amount": {AMOUNT}, "response_code": "000"}}\r\n'
    )
    options = ("--sale-id", "ORDER-17", "--authorize-with", f"{sys.executable} gateway.py")
    with (
        open(os.devnull) as stray,
        shop.charge(*options, pass_fds=[stray.fileno()]) as till,
        shop.pay() as wallet,
    ):
        approve(till, wallet)
        confirm(till, "y")
        wait_until(Path("given").exists)
        assert [row["status"] for row in shop.till.vault.rows("payments").values()] == [b"pending"]
        wallet.expect("The till has the card")
        wallet.process.kill()
        Path("answer").rename("go")
        till.expect("APPROVED")
        # Stopped, so that however slowly the wallet starts again, it finds the till still waiting.
        till.process.send_signal(signal.SIGSTOP)
        with shop.pay() as again:
            again.expect("Sending the card")
            till.process.send_signal(signal.SIGCONT)
            assert again.status() == 0
        assert leave(till) == 0
    sold, paid = shop.agreed_payment("approved")
    assert sold["authorization_code"] == paid["authorization_code"] == "123456"
    assert sold["gateway"] is True
    assert shop.till.vault.sql("PRAGMA user_version") == [(1,)]
    assert re.fullmatch(r"\*{3} (411111\*{6}1111 ){3}\[2J é+\.\.\.", paid["text"])
    assert sold["text"].startswith(paid["text"].removesuffix("..."))
    assert (sold["response_code"], paid["response_code"]) == ("000", "00")
    assert NUMBER not in till.text
    assert "\x1b[2J" not in till.text

    payment, descriptors, surroundings = json.loads(Path("given").read_text())
    manual = (ROOT / "docs/merchant.md").read_text().split("```json")[1].split("```")[0]
    generated = {name: sold[name] for name in ("reference", "merchant_id", "terminal_id")}
    generated["idempotency_key"] = re.fullmatch("[0-9a-fA-F]{32}", payment["idempotency_key"])[0]
    assert payment == json.loads(manual) | generated | {"amount": AMOUNT, "minor_units": 9876123}
    assert descriptors == [0, 1, 2]
    assert NUMBER not in str(surroundings)
    assert "paid already" in shop.till.refusal("charge", "1", "--yes", *options)


def test_a_declined_order_is_paid_with_another_card(shop):
    # Like an acquirer, it gives its first answer again to a request with a key that it has seen.
    Path("gateway.py").write_text("""
import json, pathlib, sys
payment = json.load(sys.stdin)
answer = pathlib.Path(payment["idempotency_key"] + ".answer")
if not answer.exists():
    is_good = payment["card_number"].endswith("4444")
    answer.write_text(json.dumps({"status": "approved" if is_good else "declined"}))
print(answer.read_text())
""")
    shop.wallet.run("card", "add", stdin="5555555555554444\n04/39")
    options = ("--yes", "--sale-id", "ORDER-17", "--authorize-with", f"{sys.executable} gateway.py")
    for card, status in ("1111", 1), ("4444", 0):
        with shop.charge(*options) as till:
            shop.wallet.run(
                "pay", "--yes", "--limit", f"{AMOUNT} EUR", "--card", card, status=status
            )
            assert leave(till) == status
    assert [row["status"] for row in shop.till.json("history", "list")] == ["approved", "declined"]


def test_a_payment_that_the_cashier_declines_meets_no_gateway(shop):
    with shop.charge(*gateway("touch called")) as till, shop.pay() as wallet:
        approve(till, wallet)
        confirm(till, "n")
        assert (wallet.status(), leave(till)) == (1, 1)
    assert shop.agreed_payment("declined")[1]["text"] == "Declined by the cashier"
    assert not Path("called").exists()


def test_a_cancelled_sale_is_in_neither_history(shop):
    with shop.charge("--json") as till, shop.pay("--timeout", "5") as wallet:
        assert check_code(wallet) == check_code(till)
        till.press("c")
        assert json.loads(till.expect("{.*}"))["status"] == "cancelled"
        wallet.answer("Password to pay", "")
        assert (leave(till), wallet.status()) == (1, 1)
    assert "ew: you declined, and no card was sent" in wallet.text
    assert shop.till.json("history", "list") == shop.wallet.json("history", "list") == []


def test_a_card_that_comes_after_a_cancel_is_not_charged(shop):
    with shop.charge() as till, shop.pay() as wallet:
        wallet.expect("Password to pay")
        till.press("c\n")
        till.expect("CANCELLED")
        wallet.press(PASSWORD + "\n")
        assert wallet.status() == 1
        till.answer("any key skips", "")
        assert till.status() == 1
    assert shop.till.json("history", "list") == []
    assert shop.wallet.json("history", "list")[0]["status"] == "not-charged"


@pytest.mark.parametrize("number", [signal.SIGHUP, signal.SIGKILL], ids=["hung up", "killed"])
def test_a_till_that_ends_while_its_gateway_runs_leaves_the_sale_unknown(shop, number):
    # A till that is killed can stop nothing, so that gateway ends when its output closes.
    work = "while echo; do sleep 0.1; done" if number == signal.SIGKILL else "exec sleep 100"
    options = ("--yes", "--sale-id", "A", *gateway(f"echo $$ >pid; touch called; {work}"))
    with shop.charge(*options) as till, shop.pay() as wallet:
        approve(till, wallet)
        wait_until(Path("called").exists)
        till.process.send_signal(number)
        assert till.process.wait(PATIENCE) == -number
    wait_until(lambda: has_ended(int(Path("pid").read_text())))
    assert shop.till.json("history", "list")[0]["status"] == "unknown"
    assert "history settle 1" in shop.till.refusal("charge", "1", *options)


def test_a_gateway_that_hangs_is_stopped_and_the_payment_is_unknown(shop):
    options = gateway("sleep 100 & echo $! >child; wait")
    with shop.charge(*options, "--authorize-timeout", "1") as till, shop.pay() as wallet:
        approve(till, wallet)
        confirm(till, "yes")
        assert (wallet.status(), leave(till)) == (1, 1)
    assert "did not answer in time" in shop.agreed_payment("unknown")[1]["text"]
    assert "history settle 1" in till.text
    wait_until(lambda: has_ended(int(Path("child").read_text())))


def test_an_inaudible_payment_with_no_gateway_says_that_no_money_moved(shop):
    with shop.charge("--silent", "--speaker", "tape") as till, shop.pay() as wallet:
        approve(till, wallet)
        confirm(till, "y")
        assert (wallet.status(), leave(till)) == (0, 0)
    sold, _ = shop.agreed_payment("approved")
    assert sold["gateway"] is False
    assert "No money moved" in till.text
    assert "No money moved" in wallet.text
    power = np.abs(np.fft.rfft(np.fromfile("played.raw", np.int16)[::2])) ** 2
    assert power[: len(power) * 16 // 24].sum() < 1e-3 * power.sum()


def test_an_offer_is_played_again_with_a_new_counter(shop):
    def counter():
        return int(shop.till.vault.rows("settings")[1]["counter"])

    counters = []
    with shop.charge("--lifetime", "1") as till:
        for line in "y", "n":
            till.expect("Play it again")
            counters.append(counter())
            till.press(line + "\n")
        till.expect("EXPIRED")
        assert leave(till) == 1
    with shop.charge() as till:
        for key in "r", "c":
            check_code(till)
            counters.append(counter())
            till.press(key)
        till.expect("CANCELLED")
    assert counters == sorted(set(counters))


def approving(amount):
    return f"""#!/bin/sh\necho '{{"status": "approved", "approved_amount": {amount}}}'"""


@pytest.mark.parametrize(
    ("script", "status", "text"),
    [
        (f"#!/bin/sh\n{APPROVAL}; kill -KILL $$", "unknown", "crashed"),
        (f"#!/bin/sh\n{APPROVAL}; exit 3", "unknown", "status 3"),
        (f"#!/bin/sh\n{APPROVAL}; {APPROVAL}", "unknown", "makes no sense"),
        ("#!/bin/sh\nyes", "unknown", "too much"),
        ("#!/absent\n", "declined", "could not start"),
        (approving('"20.00"'), "unknown", "another amount: 20.00"),
        (approving('{"value": 2000}'), "unknown", "another amount"),
    ],
    ids=["crash", "failure", "nonsense", "endless", "unstartable", "partial", "odd-amount"],
)
def test_a_gateway_at_fault(shop, script, status, text):
    Path("gateway").write_text(script)
    Path("gateway").chmod(0o700)
    with (
        shop.charge("--authorize-with", "./gateway", "--yes", "--json") as till,
        shop.pay() as wallet,
    ):
        approve(till, wallet)
        result = json.loads(till.expect("{.*}"))
    assert result["status"] == shop.till.json("history", "list")[0]["status"] == status
    assert text in result["text"]
    assert shop.till.json("history", "totals")[0]["takings_count"] == 0


def test_no_gateway_is_called_for_a_payment_that_cannot_be_stored(shop):
    with shop.charge(*gateway("touch called"), "--yes") as till, shop.pay() as wallet:
        shop.till.vault.sql(
            "CREATE TRIGGER full BEFORE INSERT ON payments BEGIN SELECT RAISE(FAIL, 'full'); END"
        )
        approve(till, wallet)
        till.expect("(?s)NOT in the history.*DECLINED")
        assert wallet.status() == 1
    assert shop.wallet.json("history", "list")[0]["status"] == "declined"
    assert not Path("called").exists()
