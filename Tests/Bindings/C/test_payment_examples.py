"""The terminal, wallet and keys of bindings/c, as docs/integration.md has a vendor run them."""

import contextlib
import os
import re
import shutil
import subprocess

import numpy as np
import pytest
from scipy import signal

from listening import receive
from tools import ROOT, llvm, run

BUILD, KEYS, PIPES, _ALOUD = re.findall(
    r"```sh\n(.*?)```", (ROOT / "docs" / "integration.md").read_text(), re.S
)


def shell(script, folder, status=0):
    command = ["bash", "-e", "-o", "pipefail", "-c", script]
    done = subprocess.run(
        command, cwd=folder, capture_output=True, text=True, timeout=60, check=False
    )
    assert (done.returncode, done.stdout) == (status, ""), done.stderr
    return done.stderr


def record_offer(shop, seconds):
    """Writes `offer`: silence in which a wallet's hails run out, then a terminal left alone."""
    shell(f"head -c {int(96000 * seconds)} /dev/zero | ./terminal 1 EUR A > sound", shop, 1)
    # After 40 s, halfway between the wallet's reminders, so that none is played over the offer.
    shell("cat <(head -c 3840000 /dev/zero) sound > offer", shop)


def journal(path):
    """Each line's sale id and status."""
    return [" ".join(line.split("\t")[:2]) for line in path.read_text().splitlines()]


def sell(shop, sale_id, status=0, means=""):
    script = f"rm -f air; mkfifo air; ./terminal 1 EUR {sale_id} < air | ./wallet {means} > air"
    return shell(script, shop, status)


def message_lengths(path):
    return [len(event.payload) for event in receive(np.fromfile(path, "<i2"))]


@pytest.fixture(scope="module")
def programs(tmp_path_factory):
    root = tmp_path_factory.mktemp("vendor")
    (root / "build").mkdir()
    for path in ["Include", "bindings", "build/libewallet.a"]:
        (root / path).symlink_to(ROOT / path)
    assert shell(BUILD + KEYS, root) == ""
    return root / "build" / "first"


@pytest.fixture
def shop(programs, tmp_path):
    return shutil.copytree(programs, tmp_path / "shop")


def test_the_guide_ends_in_a_payment(shop):
    talk = shell(PIPES, shop)
    assert "wallet: Corner Café asks for 9.40 EUR." in talk
    assert "terminal: Visa 411111******1111\n" in talk
    assert "wallet: approved. No money moved\n" in talk
    assert "4111 1111" not in talk and "41111111" not in talk
    first, second = re.findall(r"Check code (\d{4})", talk)
    assert first == second
    assert journal(shop / "sales.log") == ["SALE-1 pending", "SALE-1 approved"]


def test_a_token_pays_once_for_a_sale_with_the_longest_id(shop):
    assert "terminal: Visa 489537******3478, a token\n" in sell(shop, "A" * 64, means="token")
    assert "paid already" in sell(shop, "A" * 64, 1)


@pytest.mark.parametrize(
    ("stored", "why"),
    [
        ("A\tpending\nA\tapproved\nB\tpending\n", "has been paid already"),  # as version 0.1 wrote
        ("A\tpending\tk1\tT-1\nB\tdeclined\tk2\tT-2\n", "still unknown"),
        ("A\tpending\tk1\tT-1\nA\tdecl", "still unknown"),
        ("A\tunknown\tk1\tT-1\nA\tdeclined\tk2\tT-2\n", "still unknown"),
        ("A\tapproved\tk1\t" + "x" * 200 + "\n", "could not be read"),
    ],
    ids=["paid", "pending", "cut short", "an older attempt", "a long line"],
)
def test_a_sale_that_may_be_paid_is_not_offered_again(shop, stored, why):
    (shop / "sales.log").write_text(stored)
    assert why in shell("./terminal 1 EUR A < /dev/zero > sound", shop, 1)
    assert not any((shop / "sound").read_bytes())
    assert (shop / "sales.log").read_text() == stored


def test_a_sale_that_is_settled_as_declined_is_paid_once(shop):
    settled = "A\tunknown\tk1\tT-1\nB\tapproved\tk2\tT-2\nA\tdeclined\tk1\r\nC\tpen"
    (shop / "sales.log").write_text(settled)
    assert "terminal: approved." in sell(shop, "A")
    assert journal(shop / "sales.log")[-3:] == ["C pen", "A pending", "A approved"]
    assert "paid already" in sell(shop, "A", 1)


@pytest.mark.parametrize(
    ("name", "ending"),
    [("sales.log", "declined. The till could not"), ("payments.log", "not charged. The payment")],
)
def test_no_money_moves_if_a_journal_is_full(shop, name, ending):
    (shop / name).symlink_to("/dev/full")
    talk = sell(shop, "A", 1)
    assert f"{name}: No space left" in talk and f"wallet: {ending}" in talk
    assert "approved" not in talk


def test_a_wallet_that_loses_power_finishes_its_payment(shop):
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE) | {"cwd": shop}

    def talk(wallet, until):
        while not until() and (block := wallet.stdout.read(960)):
            os.write(wallet.stdin.fileno(), till.stdout.read(960))
            os.write(till.stdin.fileno(), block)

    with subprocess.Popen(["./terminal", "1", "EUR", "A"], **pipes) as till:
        with subprocess.Popen(["./wallet"], **pipes) as wallet:
            talk(wallet, until=(shop / "sales.log").exists)
            wallet.kill()
        assert journal(shop / "payments.log") == ["A pending"]
        with subprocess.Popen(["./wallet"], **pipes) as wallet:
            with contextlib.suppress(BrokenPipeError):
                talk(wallet, until=lambda: False)
            assert b"cut short\nwallet: approved." in wallet.stderr.read()
    assert journal(shop / "sales.log") == journal(shop / "payments.log")
    assert journal(shop / "sales.log") == ["A pending", "A approved"]


def test_a_payment_that_is_too_old_to_finish_is_unknown_and_warned_of(shop):
    (shop / "payments.log").write_text("A\tpending\tk1\tT-1\t9\tMERCHANT1\tCorner Café\t00\n")
    assert "may pay twice" in sell(shop, "B")
    assert journal(shop / "payments.log") == ["A pending", "A unknown", "B pending", "B approved"]


def test_a_recording_of_the_wallet_pays_for_no_other_sale(shop):
    shell("mkfifo air; ./terminal 1 EUR A < air | ./wallet | tee -p said > air", shop)
    assert any((shop / "said").read_bytes())
    shell("cat said <(head -c 96000 /dev/zero) > again; ./terminal 1 EUR B < again > out", shop, 1)
    assert journal(shop / "sales.log") == ["A pending", "A approved"]
    assert (shop / "terminal.counter").stat().st_size == 2


def test_a_wallet_that_hears_no_answer_ends_unknown(shop):
    record_offer(shop, 2)
    assert "wallet: unknown." in shell("./wallet < offer > out", shop, 1)


def test_a_wallet_pays_the_offer_that_replaced_the_first(shop):
    record_offer(shop, 0.5)
    size = (shop / "offer").stat().st_size
    till = "{ cat offer; ./terminal 2 EUR B; } < air"
    wallet = f"./wallet | {{ head -c {size} > /dev/null; cat; }} > air"
    talk = shell(f"mkfifo air; {till} | {wallet}", shop)
    assert re.findall(r"asks for (\S+)", talk) == ["1.00", "2.00"]
    assert journal(shop / "sales.log") == ["B pending", "B approved"]
    assert (shop / "wallet.counter").stat().st_size == 1


def test_a_wallet_hears_a_terminal_whose_clock_is_fast(shop):
    record_offer(shop, 1)
    fast = signal.resample_poly(np.fromfile(shop / "offer", "<i2").astype(float), 100, 101)
    fast.astype("<i2").tofile(shop / "offer")
    assert "asks for 1.00 EUR" in shell("./wallet < offer > out", shop, 1)


def test_a_wallet_only_hails_the_terminal_of_another_issuer(shop):
    record_offer(shop, 1)
    talk = shell("rm issuer.*; ./keys issuer; ./wallet < offer > out", shop, 1)
    assert talk.splitlines() == [
        "wallet: offer refused: the certificate's issuer is not a trusted one",
        "wallet: not charged. Cancelled",
    ]
    assert set(message_lengths(shop / "out")) == {1}


def test_secrets_are_private_and_never_overwritten(shop):
    for owner in ["issuer", "terminal", "wallet"]:
        path = shop / f"{owner}.secret"
        secret = path.read_bytes()
        assert path.stat().st_mode & 0o777 == 0o600
        assert "File exists" in shell(f"./keys {owner}", shop, 2)
        assert path.read_bytes() == secret


@pytest.mark.parametrize(
    ("script", "cause"),
    [
        ("./terminal", "usage"),
        ("./wallet tokens", "usage"),
        ("./terminal 1,234 EUR A", "decimals or for thousands"),
        ("./terminal 1 EURO A", "no such currency"),
        ("./terminal 1 EUR " + "1" * 65, "too many bytes"),
        ("echo >> terminal.secret; ./terminal 1 EUR A", "terminal.secret: the file has the wrong"),
        ("cp wallet.secret terminal.secret; ./terminal 1 EUR A", "not the certificate's"),
        ("rm issuer.public; ./wallet", "issuer.public: No such file"),
        ("./keys certify Shop 1234567890123456 T 20991231", "merchant id: a text has too many"),
        ("./keys certify Shop M T 2099-12-31", "YYYYMMDD"),
    ],
)
def test_bad_input_is_refused_with_its_cause(shop, script, cause):
    assert cause in shell(script + " < /dev/null", shop, 2)


def test_a_program_links_only_the_cryptography_that_it_uses(programs, tmp_path):
    def parts(program):
        names = run(llvm("llvm-nm"), program)
        return {
            part
            for part in ["EWCrypto", "AES", "SHA256", "X25519", "Ed25519", "Edwards", "sha512"]
            if part in names
        }

    modem = tmp_path / "modem"
    flags = ["-IInclude", "-Wl,--gc-sections", "-o", modem]
    run("gcc", *flags, "bindings/c/streaming.c", "build/libewallet.a")
    terminal = {"EWCrypto", "AES", "SHA256", "X25519"}
    assert parts(modem) == set()
    assert parts(programs / "terminal") == terminal
    assert parts(programs / "wallet") == terminal | {"Ed25519", "Edwards", "sha512"}
