"""The program dies, or the disk fills, at each change to a file in turn."""

import itertools
import os
import shutil
import signal
from pathlib import Path

import pytest
from cryptography.exceptions import InvalidTag

from vault_kit import DATA, PASSWORD, each_stop, ew, filled, finish, listed, mode, start
from vault_kit import scratch as scratch
from vaultfile import TABLES, Vault, payment

CARD = b"4111111111111111\n04/99\n737\nZo\xc3\xab Example\n"
SECRETS = [
    b"411111",
    b"Example",
    b"Corner Cafe",
    b"000017",
    b"a note",
    b"approved",
    b"correct horse",
]
TASKS = {
    "add": ["card", "add"],
    "settle": ["history", "settle", 15, "approved", "--note", "a note"],
    "delete": ["history", "delete", 2, "--yes"],
    "restore": ["restore", "copy", "--yes"],
}


@pytest.fixture(scope="module")
def faulty(shim):
    def started(fault, at, *words):
        settings = {"LD_PRELOAD": str(shim), "FAULT": fault, "FAULT_AT": str(at)}
        return start(*words, env=os.environ | settings, umask=0)

    return started


def contents(vault):
    """Without the times that differ from run to run."""
    assert vault.sql("PRAGMA integrity_check") == [("ok",)]
    return {
        (table, id, name): value
        for table in TABLES
        for id, row in vault.rows(table).items()
        for name, value in row.items()
        if name not in ("since", "settled")
    }


def check_privacy(folder, *keys):
    for path in folder.iterdir():
        assert mode(path) == 0o600
        if path.suffix != ".tries":  # its time may hold any digits
            assert not [secret for secret in [*SECRETS, *keys] if secret in path.read_bytes()]


def each_fault(faulty, fault, words):
    """Yields after each failed run. Each begins from the same vault, and the last succeeds."""
    shutil.copytree(DATA, "start")
    for at in itertools.count(1):
        shutil.rmtree(DATA)
        shutil.copytree("start", DATA)
        status, _, talk = finish(faulty(fault, at, *words), CARD)
        if status == 0:
            assert at > 5
            return
        assert status == (-signal.SIGKILL if fault == "kill" else 2)
        assert fault == "kill" or "disk is full" in talk or "No space left" in talk, talk
        yield


@pytest.mark.parametrize("fault", ["kill", "full"])
@pytest.mark.parametrize("task", TASKS)
def test_a_change_is_whole_or_not_at_all(faulty, task, fault):
    vault = filled(count=14)
    ew("backup", "copy")
    ew("card", "add", stdin=b"5555555555554444\n04/99\n")
    vault.add("payments", [payment(status="unknown")])
    before, states, journals = contents(vault), [], 0
    for _ in each_fault(faulty, fault, TASKS[task]):
        check_privacy(DATA, vault.key, before["settings", 1, "secret"])
        journals += (DATA / "wallet.db-journal").exists()
        assert listed()  # so it is ew that recovers
        states.append(contents(vault))
        if task == "restore" and states[-1] != before:
            [aside] = DATA.glob("wallet.db.before-*")
            assert contents(Vault(aside, PASSWORD)) == before
    after = contents(vault)
    assert after != before
    assert all(state == before or (state == after and fault == "kill") for state in states)
    assert journals or fault == "full" or task == "restore"


@pytest.mark.parametrize("fault", ["kill", "full"])
def test_a_failed_backup_leaves_the_last_one(faulty, fault):
    vault = filled()
    ew("backup", "copy")
    vault.add("payments", [payment()])
    old, new = contents(Vault(Path("copy"), PASSWORD)), contents(vault)
    for _ in each_fault(faulty, fault, ["backup", "copy", "--yes"]):
        kept = contents(Vault(Path("copy"), PASSWORD))
        assert kept == old or (kept == new and fault == "kill")
        assert fault == "kill" or not list(Path().glob(".ew-*"))
    assert contents(Vault(Path("copy"), PASSWORD)) == new == contents(vault)


def each_remnant(process):
    """What a kill at each change would leave. Setting a password is too slow to run each time."""
    for number, _ in enumerate(each_stop(process)):
        yield Path(shutil.copytree(DATA, f"left{number}"))
    yield DATA


def test_one_password_or_the_other_always_opens_it(faulty):
    before, opened_by = contents(filled()), []
    Path("new").write_text("battery staple")
    for folder in each_remnant(faulty("stop", 1, "password", "--new-password-file", "new")):
        for password in [PASSWORD, "battery staple"]:
            try:
                assert contents(Vault(folder / "wallet.db", password)) == before
                opened_by.append(password)
                break
            except InvalidTag:
                assert password == PASSWORD
    assert len(opened_by) > 5
    assert (opened_by[0], opened_by[-1]) == (PASSWORD, "battery staple")


def test_a_vault_is_made_whole_or_not_at_all(faulty):
    unmade = []
    for folder in each_remnant(faulty("stop", 1, "init")):
        check_privacy(folder)
        status, _, talk = finish(start("history", "list", data=folder))
        assert status == 0 or "there is no vault" in talk
        unmade += [folder] * (status != 0)
    assert len(unmade) > 5
    ew("init", data=unmade[-1])


def test_a_backup_waits_for_a_write_that_is_half_done(faulty):
    vault = filled()
    vault.add("payments", [payment(status="unknown")])
    before, copier = vault.path.read_bytes(), None
    for _ in each_stop(faulty("stop", 1, "history", "settle", 4, "approved")):
        if not copier and vault.path.read_bytes() != before:
            copier = start("backup", "copy")
    assert finish(copier)[0] == 0
    assert Vault(Path("copy"), PASSWORD).rows("payments")[4]["status"] == b"approved"
