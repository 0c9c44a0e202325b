"""A person at the menus that every vault has."""

import re
from pathlib import Path

import pytest

from screen import Screen
from vault_kit import DATA, EW, PASSWORD, filled, listed, objects, refusal
from vault_kit import scratch as scratch
from vaultfile import Vault, payment

CLEAR = re.escape("\x1b[2J\x1b[3J")


def menu(*options):
    return Screen(EW, "wallet", "--data", DATA, *options)


def skip_the_welcome(screen):
    screen.answer(r"card now\?", "n")
    screen.answer(r"issuer now\?", "n")


def choose(screen, label):
    screen.answer("Choose:", screen.expect(rf"(\d+)  {label}"))


def test_a_new_password_is_typed_twice_and_never_shown():
    with Screen(EW, "wallet", "init", "--data", DATA) as screen:
        screen.answer("New password", "tiny")
        screen.expect("at least 8")
        screen.answer("New password", "crème brûlée")
        screen.answer("again:", "crème brulée")
        screen.expect("differ")
        screen.answer("New password", "crème brûlée")
        screen.answer("again:", "cre\u0300me bru\u0302le\u0301e")
        assert screen.status() == 0
    assert not re.search("tiny|br", screen.text)
    assert Vault(DATA / "wallet.db", "crème brûlée").rows("settings")


def test_three_wrong_passwords_end_the_program():
    filled()
    with menu() as screen:
        for guess in ["one", "", "two", "three", PASSWORD]:
            screen.answer("Password:", guess)
        screen.expect("locked after 3 wrong passwords")
        assert screen.status() == 2


@pytest.mark.parametrize("is_idle", [False, True], ids=["asked", "idle"])
def test_a_locked_menu_needs_a_typed_password(is_idle):
    filled()
    with menu("--password-file", "password", "--lock-after", "0.04" if is_idle else "15") as screen:
        skip_the_welcome(screen)
        choose(screen, "History")
        if is_idle:
            choose(screen, "Delete")
            screen.answer("Which ID", "2")
            screen.expect(r"\[y/N\]")
        else:
            screen.answer("Choose:", "l")
        screen.expect(CLEAR + "Locked")
        screen.answer("Enter to unlock", "y")
        screen.answer("Password:", "a guess")
        screen.answer("Password:", PASSWORD)
        screen.answer("Choose:", "q")
        assert screen.status() == 0
    assert listed() == [3, 2, 1]


def test_history_from_the_menu():
    filled().add("payments", [payment(status="pending")])
    with menu("--password-file", "password") as screen:
        skip_the_welcome(screen)
        choose(screen, "History")
        screen.answer("Choose:", str(-(2**63)))
        choose(screen, "Settle")
        screen.answer("Which ID", "four")
        screen.answer("Which ID", "4")
        screen.expect("Was it")
        assert "still working" in refusal("history", "delete", 4, "--yes")
        screen.press("not charged\n")
        screen.answer("Note", "rang the bank")
        screen.expect("settled as not charged")
        choose(screen, "Delete")
        assert objects("history", "settle", 4, "declined")[0]["note"] == "rang the bank"
        screen.answer("Which ID", "1")
        screen.answer(r"12.50 EUR to Corner Cafe on 2027-01-15\?", "")
        choose(screen, "Delete")
        screen.answer("Which ID", "2")
        screen.answer(r"\[y/N\]", "y")
        choose(screen, "Export")
        screen.answer("File", "~/my payments.csv")
        screen.expect("Wrote 3 payments")
    assert "totals" not in screen.text
    assert listed() == [4, 3, 1]
    assert Path("my payments.csv").exists()


def test_backup_and_restore_from_the_menu():
    vault = filled()
    with menu("--password-file", "password") as screen:
        skip_the_welcome(screen)
        choose(screen, "Vault")
        choose(screen, "Make a backup")
        screen.answer("File", "copy")
        screen.expect("saved")
        assert "has the vault unlocked" in refusal("restore", "copy", "--yes")
        vault.add("payments", [payment()])
        for answer, result in [("n", "Nothing was changed"), ("y", "is restored")]:
            assert listed() == [4, 3, 2, 1]
            choose(screen, "Restore")
            screen.answer("file:", "copy")
            screen.answer(r"\[y/N\]", answer)
            screen.expect(result)
        assert listed() == [3, 2, 1]
        choose(screen, "Make a backup")
        screen.answer("File", "second")
        screen.answer("Password:", PASSWORD)
        screen.expect("saved")
    assert list(Vault(Path("second"), PASSWORD).rows("payments")) == [1, 2, 3]
