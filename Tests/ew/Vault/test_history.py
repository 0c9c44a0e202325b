import csv
import fcntl
import io
import os
import random
from collections import Counter
from datetime import UTC, datetime, timedelta
from decimal import Decimal
from pathlib import Path

import pytest

from vault_kit import DATA, ew, filled, finish, listed, mode, objects, refusal, start
from vault_kit import scratch as scratch
from vaultfile import payment


def exported(*words, separator=","):
    text = ew("history", "export", "-", *words).removeprefix("\ufeff")
    return list(csv.DictReader(io.StringIO(text, newline=""), delimiter=separator, strict=True))


@pytest.mark.parametrize("role", ["wallet", "merchant"])
def test_list(role):
    vault = filled(role, 0)
    assert ew("history", "list", role=role) == ""
    vault.add("payments", [payment()] * 130)
    assert listed(role=role) == list(range(130, 110, -1))
    assert listed("--limit", 64, role=role) == list(range(130, 66, -1))
    assert listed("--all", role=role) == list(range(130, 0, -1))
    _, output, talk = finish(start("history", "list", "-n1", role=role))
    assert [" ".join(line.split()) for line in output.splitlines()] == [
        "ID TIME AMOUNT STATUS CARD MERCHANT",
        "130 2027-01-15 08:00:00 12.50 EUR approved Visa 411111******1111 Corner Cafe",
    ]
    assert "older ones" in talk


def test_show(monkeypatch):
    filled()
    monkeypatch.setenv("TZ", "IST-5:30")
    assert objects("history", "show", 2) == [
        {
            "id": 2,
            "time": "2027-01-15T13:30:00+05:30",
            "status": "approved",
            "amount": "12.50",
            "currency": "EUR",
            "units": 1250,
            "merchant": "Corner Cafe",
            "merchant_id": "001234567890123",
            "terminal_id": "00000042",
            "sale_id": "000017",
            "reference": "00000042-1",
            "brand": "Visa",
            "card": "411111******1111",
            "response_code": "00",
            "authorization_code": "012E34",
            "text": "Thank you",
            "gateway": None,
            "settled": None,
            "note": "",
            "action": "attempt",
            "kind": "plain",
            "original_id": None,
            "tip": None,
            "approved": "12.50",
            "takings": None,
            "acquirer_reference": "",
        }
    ]
    assert "Receipt        Thank you\n" in ew("history", "show", " #2 ")


def test_stored_text_cannot_command_a_terminal():
    nasty = "é中\x1b[2J\u202e\r"
    filled(count=0).add("payments", [payment(merchant=nasty, text=nasty, note=nasty, card=nasty)])
    for words in [("list",), ("show", 1), ("export", "-")]:
        output = ew("history", *words).replace("\r\n", "\n")
        assert "é中" in output
        assert not set(output) & set("\x1b\u202e\r")


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["show", 9], "there is no payment 9"),
        (["show", "1 OR 1"], "is not an ID"),
        (["delete", 10**30, "--yes"], "is not an ID"),
        (["delete", 2**63 - 1, "--yes"], "there is no payment"),
        (["delete", 1], "--yes"),
        (["list", "--limit", 0], "--limit cannot be"),
        (["list", "--limit", 1, "--all"], "cannot be used together"),
        (["settle", 1, "declined"], "needs no settling: it was approved"),
        (["settle", 4, "pending"], "is not an outcome"),
        (["settle", 4, "approved", "--note", "é" * 201], "longer than 200"),
        (["settle", 4, "approved", "--note", "e" + "\u0301" * 40000], "longer than 200"),
        (["export", DATA / "wallet.db", "--yes"], "a vault's own files"),
        (["export", DATA], "not a plain file"),
        (["export", "missing/a.csv"], "No such file"),
        (["export", "password"], "exists already"),
        (["export", "-", "--json"], "both CSV and JSON"),
        (["totals"], "unknown command"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_refusals_change_nothing(words, cause):
    vault = filled()
    vault.add("payments", [payment(status="unknown")])
    before = vault.path.read_bytes()
    assert cause in refusal("history", *words)
    assert vault.path.read_bytes() == before


def test_a_pending_payment_is_unknown_once_its_program_has_gone():
    filled().add("payments", [payment(status="pending")])
    with open(DATA / "wallet.lock", "w") as lock:
        fcntl.lockf(lock, fcntl.LOCK_EX, 1, 4)
        assert objects("history", "show", 4)[0]["status"] == "pending"
        assert listed("--unknown") == []
        assert "still working on payment 4" in refusal("history", "settle", 4, "approved")
        assert "still working on payment 4" in refusal("history", "delete", 4, "--yes")
    assert objects("history", "list")[0]["status"] == "unknown"
    assert listed("--unknown") == [4]


def test_settle():
    vault = filled()
    vault.add("payments", [payment(status="unknown", record=b"\x01\x02")])
    [row] = objects("history", "settle", 4, "Not charged", "--note", "銀行 says so")
    assert (row["status"], row["note"]) == ("not-charged", "銀行 says so")
    assert abs(datetime.fromisoformat(row["settled"]) - datetime.now(UTC)) < timedelta(hours=1)
    assert "record" not in vault.rows("payments")[4]
    assert listed("--unknown") == []
    ew("history", "settle", 4, "approved")
    [row] = objects("history", "show", 4)
    assert (row["status"], row["note"]) == ("approved", "銀行 says so")


def test_delete_warns_of_an_unknown_payment():
    filled().add("payments", [payment(status="pending")])
    assert finish(start("history", "delete", 2, "--yes"))[2] == ""
    assert "money may have moved" in finish(start("history", "delete", 4, "--yes"))[2]
    assert listed() == [3, 1]


def test_export_is_a_private_file_for_a_spreadsheet():
    filled(count=1)
    Path("a.csv").write_text("old")
    assert objects("history", "export", "a.csv", "--yes") == [{"file": "a.csv", "payments": 1}]
    assert mode("a.csv") == 0o600
    assert sorted(os.listdir()) == ["a.csv", "data", "password"]
    assert Path("a.csv").read_bytes() == (
        b"\xef\xbb\xbfid,time,status,amount,currency,merchant,card,merchant_id,sale_id,reference,"
        b"response_code,authorization_code,text,settled,note,"
        b"action,kind,original_id,tip,approved,takings,acquirer_reference\r\n"
        b'1,2027-01-15 08:00:00,approved,12.50,"EUR","Corner Cafe","Visa 411111******1111",'
        b'"\'001234567890123","\'000017","\'00000042-0","\'00","\'012E34","Thank you",,,'
        b"attempt,plain,,,12.50,,\r\n"
    )
    [row] = exported("--decimal-comma", separator=";")
    assert (row["amount"], row["merchant"]) == ("12,50", "Corner Cafe")


@pytest.mark.parametrize(("words", "separator"), [([], ","), (["--decimal-comma"], ";")])
def test_no_cell_is_a_formula(words, separator):
    texts = [
        "=1+1",
        "+1",
        "-1",
        "@A1",
        " =1",
        "\uff1d1",
        '"=1',
        "=\u0301",
        'a";=1',
        "a,=1",
        "a; -1",
    ]
    texts += ["1/2", "007", 'Zoë, "中"; كافيه', '"\u0301']
    filled(count=0).add("payments", [payment(merchant=t, sale=t, text=t, note=t) for t in texts])
    rows = exported(*words, separator=separator)
    for text, row in zip(texts, rows, strict=True):
        for column in ["merchant", "sale_id", "text", "note"]:
            assert row[column].replace("'", "") == text
            assert row[column][0] == "'" or row[column][0].isalpha()
    other = {",": ";", ";": ","}[separator]
    for line in ew("history", "export", "-", *words).splitlines():
        assert not any(cell.strip(' "').startswith(tuple("=+-@")) for cell in line.split(other))


def test_totals_are_exact(monkeypatch):
    monkeypatch.setenv("TZ", "EST5")
    dice, rows, sums, counts = random.Random(5), [], Counter(), Counter()
    kinds = {"approved": "takings", "unknown": "unknown", "pending": "unknown"}
    for _ in range(2000):
        time = 1_800_000_000 + dice.randrange(3 * 86400)
        code, number, places = dice.choice([("EUR", 978, 2), ("JPY", 392, 0), ("KWD", 414, 3)])
        units, gateway = dice.choice([1, 10, 999_999_999_999]), dice.randrange(2)
        status = dice.choice([*kinds, "declined", "not-charged"])
        money = {"units": units, "currency": number, "exponent": places}
        rows.append(payment(time=1000 * time, status=status, gateway=gateway, **money))
        kind = "declined" if status not in kinds else kinds[status] if gateway else "no_money"
        key = (str(datetime.fromtimestamp(time - 5 * 3600, UTC).date()), code, kind)
        sums[key] += Decimal(units).scaleb(-places)
        counts[key] += 1
    filled("merchant", 0).add("payments", rows)
    totals = objects("history", "totals", role="merchant")
    assert [(row["day"], row["currency"]) for row in totals] == sorted({key[:2] for key in sums})
    for row in totals:
        for kind in ["takings", "unknown", "no_money", "declined"]:
            key = (row["day"], row["currency"], kind)
            assert (row[kind], row[f"{kind}_count"]) == (str(sums[key]), counts[key])


def test_a_sale_without_a_gateway_never_passes_for_takings():
    filled("merchant", 0).add("payments", [payment(gateway=0, units=5)])
    for words in [("list",), ("show", 1), ("export", "-")]:
        assert "approved (no money moved)" in ew("history", *words, role="merchant")
    line = ew("history", "totals", role="merchant").splitlines()[1]
    assert line.split() == ["2027-01-15", "EUR", "-", "-", "0.05", "(1)", "-"]


def test_the_latest_of_many_are_found_without_reading_the_rest():
    vault = filled(count=20_000)
    vault.add("payments", [payment(status="unknown")])
    vault.sql("UPDATE payments SET sealed = zeroblob(285) WHERE id < 19900")
    assert listed() == list(range(20_001, 19_981, -1))
    assert listed("--unknown") == [20_001]
    ew("history", "settle", 20_001, "approved")
    assert "row 1 of its payments fails its check" in refusal("history", "export", "-")
