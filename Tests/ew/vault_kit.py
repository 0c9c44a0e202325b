"""What the tests of vaults and histories share. Each runs in a folder of its own."""

import json
import os
import signal
import subprocess
from pathlib import Path

import pytest

from till import EW, PASSWORD
from vaultfile import Vault, payment

DATA = Path("data")


@pytest.fixture(autouse=True)
def scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("TZ", "UTC")
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.delenv("XDG_DATA_HOME", raising=False)
    Path("password").write_text(PASSWORD + "\n")


def filled(role="wallet", count=3):
    vault = Vault.create(DATA, role, PASSWORD)
    vault.add("payments", [payment(counter=number) for number in range(count)])
    return vault


def start(*words, role="wallet", data=DATA, password="password", **options):
    """With no terminal to ask on, as in a script."""
    line = [EW, role, *map(str, words)]
    line += ["--data", data] if data else []
    line += ["--password-file", password] if password else []
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    return subprocess.Popen(line, start_new_session=True, **pipes, **options)


def finish(process, stdin=b""):
    try:
        output, talk = process.communicate(stdin, timeout=60)
    finally:
        process.kill()
    return process.returncode, output.decode(), talk.decode()


def each_stop(process):
    """Yields while the process stands before each of its changes."""
    try:
        while os.waitid(os.P_PID, process.pid, os.WSTOPPED | os.WEXITED | os.WNOWAIT).si_code == (
            os.CLD_STOPPED
        ):
            yield
            process.send_signal(signal.SIGCONT)
        assert finish(process)[0] == 0
    finally:
        process.kill()


def ew(*words, stdin=b"", **options):
    status, output, talk = finish(start(*words, **options), stdin)
    assert status == 0, talk
    return output


def objects(*words, **options):
    return [json.loads(line) for line in ew(*words, "--json", **options).splitlines()]


def listed(*words, **options):
    return [row["id"] for row in objects("history", "list", *words, **options)]


def refusal(*words, stdin=b"", **options):
    status, output, talk = finish(start(*words, **options), stdin)
    assert (status, output) == (2, ""), talk
    return talk


def mode(path):
    return os.stat(path).st_mode & 0o777
