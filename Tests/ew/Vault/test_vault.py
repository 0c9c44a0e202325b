"""Passwords, the lock-out, and what lies on the disk."""

import os
import shutil
import time
import unicodedata
from pathlib import Path

import pytest
from cryptography.exceptions import InvalidTag

from vault_kit import DATA, PASSWORD, ew, filled, finish, listed, mode, objects, refusal, start
from vault_kit import scratch as scratch
from vaultfile import Vault, payment


def test_a_new_vault_is_private_and_as_documented():
    [made] = objects("init", data=None, umask=0)
    folder = Path(".local/share/ewallet").absolute()
    assert made == {"vault": str(folder / "wallet.db")}
    assert mode(folder) == 0o700
    assert {path.name: mode(path) for path in folder.iterdir()} == dict.fromkeys(
        ["wallet.db", "wallet.lock", "wallet.tries"], 0o600
    )
    vault = Vault(folder / "wallet.db", PASSWORD)
    assert int.from_bytes(vault.key_block()[1:5], "little") == 600_000
    assert len(vault.rows("settings")[1]["secret"]) == 32
    assert "already a vault" in refusal("init", data=None)
    elsewhere = {**os.environ, "XDG_DATA_HOME": "/nowhere"}
    assert "no vault at '/nowhere/ewallet/" in refusal("history", "list", data=None, env=elsewhere)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("seven77", "at least 8"),
        ("e\u0301" * 7, "at least 8"),
        ("", "no password"),
        ("a" * 5000, "longer than 1024"),
        (PASSWORD.encode("utf-16"), "not UTF-8"),
    ],
    ids=["short", "accents", "empty", "long", "utf-16"],
)
def test_a_bad_new_password_makes_nothing(content, cause):
    Path("password").write_bytes(content if isinstance(content, bytes) else content.encode())
    assert cause in refusal("init")
    assert not DATA.exists()


def test_a_password_is_the_same_however_it_was_saved():
    password = " crème brûlée 한글 "
    Vault.create(DATA, "wallet", password)
    for form in ["NFC", "NFD"]:
        for layout in ["{}", "{}\n", "{}\r\n", "\ufeff{}\r\nmore\r\n"]:
            Path("password").write_bytes(
                layout.format(unicodedata.normalize(form, password)).encode()
            )
            assert listed() == []
    assert listed("--password-fd", 0, password=None, stdin=password.encode()) == []
    assert "password is wrong" in refusal("history", "list", password="-", stdin=b"creme brulee")
    assert "--password-file" in refusal("history", "list", password=None)
    assert "unknown option" in refusal("history", "list", "--password", password)


def test_changing_the_password_needs_the_old_one_and_raises_the_rounds():
    vault = filled()
    rows, old_block = vault.rows("payments"), vault.key_block()
    both = ["password", "--password-fd", 0, "--new-password-fd", 0]
    assert "is wrong" in refusal(*both, password=None, stdin=b"not the one\nbattery staple\n")
    assert "at least 8" in refusal(*both, password=None, stdin=b"correct horse\nshort\n")
    assert vault.key_block() == old_block
    ew(*both, password=None, stdin="correct horse\nbattery staple\u0301\n".encode())
    assert Vault(vault.path, "battery staplé").rows("payments") == rows
    assert int.from_bytes(vault.key_block()[1:5], "little") == 600_000
    assert old_block[21:53] not in vault.path.read_bytes()
    with pytest.raises(InvalidTag):
        Vault(vault.path, PASSWORD)


def test_the_lock_out_grows_across_restarts():
    vault, tries = filled(), DATA / "wallet.tries"
    before = vault.path.read_bytes()

    def guess():
        assert "password is wrong" in refusal("history", "list", password="-", stdin=b"a guess")

    def pretend(seconds_ago):
        version, count, _ = tries.read_text().split()
        tries.write_text(f"{version} {count} {int(time.time()) - seconds_ago}".ljust(47) + "\n")

    for _ in range(2):
        guess()
        guess()
        assert listed()
    guess()
    guess()
    for count, wait, words in [(3, 30, "30 seconds"), (4, 60, "60 seconds"), (5, 120, "2 minutes")]:
        guess()
        assert f"locked after {count} wrong passwords" in refusal("history", "list")
        pretend(-(10**6))  # as if the clock had been set back: the whole wait is left
        assert f"Try again in {words}" in refusal("backup", "copy")
        pretend(wait)
    assert listed()
    assert vault.path.read_bytes() == before


def overwrite(vault, at, data):
    with vault.path.open("r+b") as file:
        file.seek(at)
        file.write(data)


def with_block(vault, at, byte):
    block = bytearray(vault.key_block())
    block[at] ^= byte
    vault.sql("UPDATE vault SET key_block = ?", block)


def moved(vault, source):
    vault.sql(f"UPDATE payments SET sealed = (SELECT sealed FROM {source}) WHERE id = 1")


HARMS = {
    "newer file": (lambda vault: vault.sql("PRAGMA user_version = 3"), "newer version"),
    "newer key": (lambda vault: with_block(vault, 0, 3), "newer version"),
    "newer row": (
        lambda vault: vault.sql("UPDATE payments SET sealed = ?", b"\x02" * 285),
        "newer version",
    ),
    "other role": (lambda vault: vault.sql("UPDATE vault SET role = 'issuer'"), "of 'ew issuer'"),
    "other program": (lambda vault: vault.sql("PRAGMA application_id = 1"), "not an eWallet vault"),
    "start": (lambda vault: overwrite(vault, 0, b"A letter"), "not an eWallet vault"),
    "page": (lambda vault: overwrite(vault, 3 * 4096, b"\xff" * 4096), "is damaged"),
    "cut short": (lambda vault: os.truncate(vault.path, 9000), "is damaged"),
    "no table": (lambda vault: vault.sql("DROP TABLE payments"), "is damaged"),
    "no key": (lambda vault: vault.sql("DELETE FROM vault"), "it has no key"),
    "salt": (lambda vault: with_block(vault, 9, 1), "its key fails its check"),
    "other id": (lambda vault: moved(vault, "payments WHERE id = 2"), "row 1 of its payments"),
    "other table": (lambda vault: moved(vault, "settings"), "row 1 of its payments fails"),
}


@pytest.mark.parametrize("harm", HARMS)
def test_a_newer_or_damaged_vault_is_refused_by_name_and_left_alone(harm):
    vault, (spoil, cause) = filled(), HARMS[harm]
    shutil.copy(vault.path, "good")
    spoil(vault)
    before = vault.path.read_bytes()
    for words in [("history", "list"), ("history", "delete", 1, "--yes"), ("backup", "copy")]:
        talk = refusal(*words)
        assert cause in talk
        assert "'data/wallet.db'" in talk
    refusal("init")
    assert sorted(os.listdir()) == ["data", "good", "password"]
    assert vault.path.read_bytes() == before

    assert cause in refusal("restore", vault.path, data="other")
    assert not Path("other/wallet.db").exists()
    [restored] = objects("restore", "good", "--yes")
    assert Path(restored["previous"]).read_bytes() == before
    assert listed() == [3, 2, 1]


def test_deleted_and_replaced_rows_are_overwritten():
    vault = filled(count=50)
    vault.add("payments", [payment(status="unknown", record=bytes(9000))])
    gone = vault.sql("SELECT sealed FROM payments WHERE id IN (7, 51)")
    pieces = [row[at : at + 16] for (row,) in gone for at in range(0, len(row) - 16, 16)]
    assert sum(piece in vault.path.read_bytes() for piece in pieces) > len(pieces) - 9
    ew("history", "delete", 7, "--yes")
    ew("history", "settle", 51, "declined")
    disk = b"".join(path.read_bytes() for path in DATA.iterdir())
    assert not any(piece in disk for piece in pieces)


def test_each_sealing_has_a_fresh_nonce():
    vault = filled(count=0)
    vault.add("payments", [payment(status="unknown")])
    nonces = set()
    for _ in range(5):
        ew("history", "settle", 1, "declined")
        nonces |= set(vault.sql("SELECT substr(sealed, 2, 12) FROM payments"))
    assert len(nonces) == 5


def test_many_at_once_lose_nothing():
    vault = filled(count=0)
    vault.add("payments", [payment(status="unknown")] * 8)
    writers = [start("history", "settle", id, "approved", "--note", id) for id in range(1, 9)]
    copiers = [start("backup", f"copy{number}") for number in range(3)]
    assert [finish(process)[::2] for process in writers + copiers] == [(0, "")] * 11
    notes = {id: int(row["note"]) for id, row in vault.rows("payments").items()}
    assert notes == {id: id for id in range(1, 9)}
    for number in range(3):
        assert len(Vault(Path(f"copy{number}"), PASSWORD).rows("payments")) == 8
