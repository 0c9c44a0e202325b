"""`ew` with closed descriptors, under signals, and with a clock that was never set."""

import os
import signal
import subprocess
import time
from pathlib import Path

import pytest

import beacon_kit
import tools
from screen import PATIENCE
from till import Party, add_account, certificate
from vault_kit import finish, scratch  # noqa: F401

NUMBER = "4111111111111111"
CARD = f"{NUMBER}\n04/39\n737\n"


@pytest.fixture
def wallet(tmp_path):
    wallet = Party("wallet", tmp_path)
    wallet.run("card", "add", stdin=CARD)
    return wallet


def in_shell(command, redirections):
    line = ["sh", "-c", f'exec "$@" {redirections}', "sh", *command]
    return subprocess.run(line, capture_output=True, text=True, timeout=PATIENCE, check=False)


def contents(party):
    return {path.name: path.read_bytes() for path in party.folder.iterdir()}


@pytest.mark.parametrize(
    ("words", "closed", "cause"),
    [
        (["card", "show", "1", "--reveal"], ">&-", "cannot write to standard output"),
        (["issuers"], "2>&-", None),  # it remarks that there are none
        (["card", "add"], "<&-", "cannot read standard input"),
        (["history", "export", "/dev/stdout", "--yes"], ">&-", "not a plain file"),
        *(
            (["password", "--new-password-fd", str(number)], "", f"file descriptor {number}: Bad")
            for number in (3, 4)
        ),
    ],
)
def test_no_file_of_a_vault_takes_the_place_of_a_closed_descriptor(wallet, words, closed, cause):
    before = contents(wallet)
    done = in_shell(wallet.script(*words), closed)
    assert done.returncode == (2 if cause else 0) and (cause or "") in done.stderr, done.stderr
    assert contents(wallet) == before


def writing_a_beacon(**options):
    """`ew`, once it has begun a file that would take it minutes."""
    beacon_kit.with_door()
    Path("out").mkdir()
    process = beacon_kit.start("play", "door", "--seconds", "6h", "-o", "out/door.flac", **options)
    deadline = time.monotonic() + PATIENCE
    while not os.listdir("out"):
        assert process.poll() is None and time.monotonic() < deadline
        time.sleep(0.01)
    return process


@pytest.mark.parametrize("name", ["HUP", "QUIT", "TERM", "USR1", "USR2", "ALRM", "XCPU"])
def test_a_signal_leaves_no_unfinished_file(name):
    number = signal.Signals["SIG" + name]
    # A test that runs in the background inherits some of these as ignored.
    process = writing_a_beacon(preexec_fn=lambda: signal.signal(number, signal.SIG_DFL))
    for _ in range(1000 if name == "HUP" else 1):  # the kernel and the shell both send that one
        process.send_signal(number)
    assert finish(process)[0] == -number
    assert os.listdir("out") == []


def test_a_hang_up_stays_ignored_under_nohup():
    process = writing_a_beacon(preexec_fn=lambda: signal.signal(signal.SIGHUP, signal.SIG_IGN))
    status = Path(f"/proc/{process.pid}/status").read_text()
    process.terminate()
    finish(process)
    ignored = int(status.split("SigIgn:")[1].split()[0], 16)
    assert ignored >> (signal.SIGHUP - 1) & 1


def test_a_clock_that_was_never_set_is_named(wallet, tmp_path, monkeypatch):
    issuer, till = Party("issuer", tmp_path), Party("merchant", tmp_path)
    request = add_account(till)
    signed = certificate(issuer, request)
    till.run("account", "certify", signed)
    wallet.run("trust", issuer.run("key").stdout.strip())
    beacon_kit.with_door()
    clock = tmp_path / "clock.so"
    tools.run("gcc", "-shared", "-fPIC", "-o", clock, "Tests/ew/shifted_clock.c")
    monkeypatch.setenv("LD_PRELOAD", str(clock))
    Path("unset").touch()

    for party, words in [
        (wallet, ["card", "add"]),
        (wallet, ["card", "list"]),
        (wallet, ["pay", "--yes", "--limit", "5 eur", "--device", "null"]),
        (issuer, ["certify", request, "--yes"]),
        (till, ["account", "certify", signed]),
        (till, ["charge", "1", "--yes", "--device", "null"]),
    ]:
        talk = party.run(*words, stdin=CARD, status=2).stderr
        assert "clock is not set: it says 1970-01-01" in talk, words
    assert "clock is not set" in beacon_kit.run("play", "door", "--seconds", "1", "-o", "a.wav")[1]
