"""`ew issuer`, and the one-line files that it trades with wallets and tills."""

import datetime
import hashlib
from pathlib import Path

import pytest
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from armour import armour, unarmour
from screen import Screen
from till import EW, PASSWORD, Party

TERMINAL_KEY = bytes(range(1, 33))


def request(name="Café 東京", merchant="M1", terminal="T1", key=TERMINAL_KEY):
    return armour("request", key + "\0".join([name, merchant, terminal]).encode())


def in_days(days):
    return (datetime.date.today() + datetime.timedelta(days)).isoformat()


@pytest.fixture
def issuer(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return Party("issuer", tmp_path)


def public_key(issuer):
    secret = issuer.vault.rows("settings")[1]["secret"]
    return Ed25519PrivateKey.from_private_bytes(secret).public_key()


def test_the_key_is_that_of_the_vaults_secret(issuer):
    key = public_key(issuer).public_bytes_raw()
    [shown] = issuer.json("key", "-o", "issuer.pub")
    assert (
        Path("issuer.pub").read_text() == issuer.run("key").stdout == armour("issuer", key) + "\n"
    )
    assert shown["fingerprint"] == key[:16].hex(" ", 2)


def test_another_implementation_accepts_the_signature(issuer):
    [signed] = issuer.json("certify", request(), "--yes", "-o", "cafe.cert")
    data = unarmour("certificate", Path("cafe.cert").read_text())
    key, body, signature = data[:32], data[32:-64], data[-64:]
    assert key == public_key(issuer).public_bytes_raw()
    public_key(issuer).verify(signature, b"eWallet certificate" + body)
    assert body.startswith(b"\x01" + TERMINAL_KEY + hashlib.sha256(key).digest()[:4])
    assert body.endswith("\x02M1\x02T1\x0cCafé 東京".encode())
    assert (signed["last_day"], signed["certificate"]) == (
        in_days(365),
        armour("certificate", data),
    )
    assert issuer.json("list") == [signed]


def test_the_issuer_has_the_last_word(issuer):
    changes = [
        "--name",
        " Cafe\u0301 ",
        "--merchant-id",
        "007",
        "--terminal-id",
        "B",
        "--days",
        "0",
    ]
    [signed] = issuer.json("certify", request("\x1b[2J"), "--yes", *changes)
    fields = [signed[field] for field in ("name", "merchant_id", "terminal_id", "last_day")]
    assert fields == ["Café", "007", "B", in_days(0)]
    for mark in ("-", "/", ""):
        [signed] = issuer.json(
            "certify", request(), "-y", "--until", in_days(40).replace("-", mark)
        )
        assert signed["last_day"] == in_days(40)


@pytest.mark.parametrize(
    "content",
    [
        request().encode(),
        f"\ufeff{request()}\r\n\r\n".encode(),
        f"{request()}\r\n".encode("utf-16"),
        f"  {request()[:40]}\n  {request()[40:]}\n".upper().encode(),
    ],
)
def test_files_as_people_save_them(issuer, content):
    Path("request").write_bytes(content)
    assert issuer.json("certify", "request", "--yes")[0]["name"] == "Café 東京"


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ([request()[:-2]], "damaged or cut short"),
        ([request().replace("0102", "0103")], "damaged or cut short"),
        ([request().replace("-1:", "-2:")], "newer version"),
        ([armour("issuer", TERMINAL_KEY)], "is a certificate issuer's key, not a request"),
        ([armour("request", b"short")], "not well formed"),
        (["/dev/zero"], "is not a request"),
        (["missing"], "No such file"),
        ([], "FILE is missing"),
        ([request("a\u202eb")], r"name 'a\xe2\x80\xaeb'"),
        ([request("é" * 25)], "48 bytes"),
        ([request(terminal="123456789")], "--terminal-id"),
        ([request(merchant="")], "--merchant-id"),
        ([request(), "--until", in_days(-1)], "--until cannot be"),
        ([request(), "--until", in_days(400)[:4] + "-02-30"], "--until cannot be"),
        ([request(), "--until", "04/05/2029"], "--until cannot be"),
        ([request(), "--until", in_days(1), "--days", "1"], "together"),
        ([request(), "-o", "missing/cafe.cert"], "No such file"),
        ([request(), "-o", "issuer/issuer.db"], "holds something else"),
    ],
)
def test_what_cannot_be_signed_names_its_cause(issuer, words, cause):
    assert cause in issuer.refusal("certify", *words, "--yes")
    assert not issuer.vault.rows("certificates")


def test_nothing_is_signed_without_a_yes(issuer):
    assert "--yes" in issuer.refusal("certify", request())
    with issuer.screen("certify", request(), "-o", "cafe.cert") as screen:
        screen.expect("Café 東京")
        screen.answer("Sign it", "")
        assert screen.status() == 1
    assert not issuer.vault.rows("certificates")
    assert not Path("cafe.cert").exists()


def test_lookalikes_are_pointed_out(issuer):
    def talk(line):
        return issuer.run("certify", line, "--yes").stderr

    assert "Warning" not in talk(request()) + talk(request())
    assert "Warning" not in talk(request(terminal="T2", key=b"2" * 32))
    assert "these ids to another key" in talk(request(key=b"3" * 32))
    assert "this name to another merchant" in talk(request(merchant="M2", key=b"4" * 32))


def test_the_menu_takes_a_newcomer_to_a_certificate(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    with Screen(EW, "issuer", "--data", tmp_path) as screen:
        screen.answer("New password", PASSWORD)
        screen.answer("again", PASSWORD)
        screen.answer("Choose:", "1")
        screen.answer("paste its line:", request())
        screen.answer("Sign it", "y")
        screen.answer("File to write", "~/missing/cafe.cert")
        screen.answer("File to write", "'~/my cafe.cert'")
        screen.answer("Choose:", "q")
        assert screen.status() == 0
    assert TERMINAL_KEY in unarmour("certificate", (tmp_path / "my cafe.cert").read_text())
