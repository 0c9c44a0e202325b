"""Refunds, holds and reversals, from a till's history and with no sound."""

import csv
import fcntl
import io
import subprocess
from decimal import Decimal
from pathlib import Path

import pytest

from follow_up_kit import APPROVED, GATEWAY, UNKNOWN, asked, taken, will_answer
from till import Party
from vaultfile import payment

YES = (*GATEWAY, "--yes")


@pytest.fixture
def till(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    will_answer(*[APPROVED] * 9)
    return Party("merchant", tmp_path)


def statuses(till):
    return [row["status"] for row in reversed(till.json("history", "list"))]


def test_refunds_never_pass_the_payment(till):
    sale = taken(acquirer_reference="RRN1")
    till.vault.add("payments", [sale])
    [first] = till.json("refund", "1", "4,50", *YES)
    assert (first["amount"], first["takings"], first["original_id"]) == ("-4.50", "-4.50", 1)
    assert "more than is left" in till.refusal("refund", "1", "8.01", *YES)
    assert "another currency" in till.refusal("refund", "1", "1 usd", *YES)
    assert "--yes" in till.refusal("refund", "1", *GATEWAY)
    assert "Delete payment 1 first" in till.refusal("history", "delete", "2", "--yes")
    till.run("refund", "1", *YES)
    assert "more than is left" in till.refusal("refund", "1", *YES)
    assert [each["money"]["amount"] for each in asked()] == ["4.50", "8.00"]
    assert len({sale["key"], *(each["idempotency_key"] for each in asked())}) == 3
    assert asked()[0]["original"] == {
        "action": "sale",
        "idempotency_key": sale["key"],
        "acquirer_reference": "RRN1",
        "authorization_code": "012E34",
    }


def test_a_refund_with_no_clear_answer_is_repeated_and_not_doubled(till):
    till.vault.add("payments", [taken()])
    will_answer({"status": "approved"}, UNKNOWN, APPROVED)
    assert "version 2" in till.run("refund", "1", "2", *YES, status=1).stdout
    assert "still unknown" in till.refusal("history", "delete", "1", "--yes")
    assert "Trying again in 1 s" in till.run("catch-up", *GATEWAY).stderr
    assert asked() == [asked()[0]] * 3
    assert statuses(till) == ["approved", "approved"]


def test_totals_and_the_export_count_every_kind(till):
    tipped, held = {"kind": "tip", "units": 1100, "tip": 100}, {"kind": "hold", "units": 5000}
    held["authorization"] = "-"
    rows = [payment(gateway=1), taken(**tipped), taken(**tipped, status="partial", approved=1040)]
    till.vault.add("payments", [*rows, taken(**held), taken(**held), taken(**held)])
    till.run("complete", "4", "31.07", *YES)
    assert "not an open hold" in till.refusal("complete", "4", *YES)
    assert "taken no money" in till.refusal("refund", "5", *YES)
    till.run("release", "5", *YES)
    till.run("refund", "7", "1.07", *YES)
    assert [each["action"] for each in asked()] == ["completion", "reversal", "refund"]
    assert {each["original"]["action"] for each in asked()} == {"hold"}
    assert {each["original"]["authorization_code"] for each in asked()} == {None}

    days = till.json("history", "totals")
    sums = {"takings": "63.90", "tips": "1.40", "refunds": "1.07", "held": "50.00"}
    assert {name: str(sum(Decimal(day[name]) for day in days)) for name in sums} == sums
    assert sum(day["takings_count"] for day in days) == 4
    table = list(csv.DictReader(io.StringIO(till.run("history", "export", "-").stdout)))
    assert [(row["status"], row["amount"], row["takings"]) for row in table] == [
        ("approved", "12.50", "12.50"),
        ("approved", "11.00", "11.00"),
        ("partial", "11.00", "10.40"),
        ("held", "50.00", "0.00"),
        ("not charged", "50.00", "0.00"),
        ("held", "50.00", "0.00"),
        ("approved", "31.07", "31.07"),
        ("approved", "-1.07", "-1.07"),
    ]


def test_a_receipt_has_the_tip_that_was_paid_and_says_that_a_token_paid(till):
    part = {"kind": "tip", "units": 6500, "tip": 1500, "status": "partial"}
    token = {"brand": "Card", "card": "999906******1234", "token": 1}
    till.vault.add(
        "payments", [taken(**part, **token, approved=5750), taken(**part, approved=5000)]
    )
    first, second = (" ".join(till.run("history", "show", id).stdout.split()) for id in "12")
    assert "57.50 of 65.00 EUR Of which tip 7.50 EUR" in first
    assert "Card 999906******1234 (token)" in first and "Card Card" not in first
    assert "Of which tip" not in second and "token" not in second


def test_a_follow_up_goes_only_to_the_gateway_that_took_the_payment(till, monkeypatch):
    trial_words = "No money moved: this till has no gateway"
    rows = [taken(), taken(status="unknown"), payment(gateway=1, text=trial_words)]
    till.vault.add("payments", [*rows, payment(gateway=1, status="unknown")])
    Path("elsewhere").mkdir()
    monkeypatch.chdir("elsewhere")
    will_answer(APPROVED)
    assert "needs the gateway that took it" in till.refusal("refund", "1", "--yes", *GATEWAY[:2])
    assert "another gateway" in till.refusal("refund", "1", *YES)
    assert "takes only sales" in till.refusal("refund", "3", *YES)
    assert "2 unknown payments" in till.run("catch-up", *GATEWAY, status=1).stdout
    assert asked() == []
    till.run("refund", "1", *YES, "--same-acquirer")
    assert [each["action"] for each in asked()] == ["refund"]


def test_a_pending_sale_is_reversed_only_once_its_till_has_gone(till):
    till.vault.add("payments", [taken(status="pending")])
    with open(till.folder / "merchant.lock", "w") as claims:
        fcntl.lockf(claims, fcntl.LOCK_EX, 1, 1)
        till.run("catch-up", *GATEWAY)
        till.run("backup", "copy")
    with open(till.folder / "merchant.pay", "w") as other_clerk:
        fcntl.lockf(other_clerk, fcntl.LOCK_EX)
        waiting = subprocess.Popen(till.script("catch-up", *GATEWAY))
        with pytest.raises(subprocess.TimeoutExpired):
            waiting.wait(0.5)
        assert asked() == []
    assert waiting.wait(60) == 0
    assert statuses(till) == ["not-charged"]
    # The backup cannot tell whether the sale was approved a moment later.
    till.run("restore", "copy", "--yes")
    till.run("catch-up", *GATEWAY, status=1)
    assert len(asked()) == 1
