import os
import shutil
import time
from pathlib import Path

import pytest

from till import Party, add_account, certificate
from vault_kit import DATA, PASSWORD, ew, filled, listed, mode, objects, refusal
from vault_kit import scratch as scratch
from vaultfile import Vault, payment


@pytest.mark.parametrize("role", ["wallet", "merchant", "issuer"])
def test_a_backup_moves_a_vault_to_another_machine(role):
    vault = filled(role)
    assert objects("backup", "copy", role=role, umask=0) == [{"backup": "copy"}]
    before = Path("copy").read_bytes()
    restored = objects("restore", "copy", role=role, data="new/place", umask=0)
    assert restored == [{"vault": f"new/place/{role}.db", "previous": None}]
    moved = Vault(Path(restored[0]["vault"]), PASSWORD)
    assert moved.rows("payments") == vault.rows("payments")
    assert moved.rows("settings")[1]["secret"] == vault.rows("settings")[1]["secret"]
    assert mode("copy") == mode(moved.path) == 0o600
    assert Path("copy").read_bytes() == before


def test_a_backup_replaces_a_file_only_when_told_and_a_vault_never():
    filled()
    Path("copy").write_text("precious")
    assert "--yes" in refusal("backup", "copy")
    assert Path("copy").read_text() == "precious"
    ew("backup", "copy", "--yes")
    assert mode("copy") == 0o600
    os.symlink(DATA / "wallet.db", "link")
    for name in ["link", "data/../data/wallet.db", "data/merchant.db", "data/wallet.db-journal"]:
        assert "a vault's own files" in refusal("backup", name, "--yes")


def test_a_restore_checks_everything_first():
    vault = filled()
    ew("backup", "copy")
    before = vault.path.read_bytes()
    Path("empty").touch()
    assert "--yes" in refusal("restore", "copy")
    assert "there is no file 'lost'" in refusal("restore", "lost", "--yes")
    assert "'empty' is empty" in refusal("restore", "empty", "--yes")
    assert "not of 'ew merchant'" in refusal("restore", "copy", "--yes", role="merchant")
    assert "is wrong" in refusal("restore", "copy", "--yes", password="-", stdin=b"a guess")
    Vault(Path("copy"), PASSWORD).sql("INSERT INTO cards VALUES (5, 0, NULL, zeroblob(285))")
    assert "'copy' is damaged: row 5 of its cards" in refusal("restore", "copy", "--yes")
    assert vault.path.read_bytes() == before
    assert [path.name for path in DATA.iterdir() if path.suffix not in (".lock", ".tries")] == [
        "wallet.db"
    ]


def test_a_restore_keeps_every_earlier_vault_and_repeats_no_id_or_counter():
    vault = filled()
    ew("backup", "copy")
    vault.add("payments", [payment()] * 2)
    ahead = int(1000 * time.time()) + 10**9
    vault.save("settings", {1: {**vault.rows("settings")[1], "counter": ahead}})
    first, second = (Path(objects("restore", "copy", "--yes")[0]["previous"]) for _ in range(2))
    assert list(Vault(first, PASSWORD).rows("payments")) == [1, 2, 3, 4, 5]
    assert list(Vault(second, PASSWORD).rows("payments")) == [1, 2, 3]
    assert listed() == [3, 2, 1]
    assert vault.last_id("payments") == 5
    assert int(vault.rows("settings")[1]["counter"]) == ahead


def test_ids_jump_when_the_lost_vault_cannot_tell_how_far_it_came():
    vault = filled()
    ew("backup", "copy")
    copy = Vault(Path("copy"), PASSWORD)
    settings = copy.rows("settings")[1]
    copy.save("settings", {1: {**settings, "since": int(settings["since"]) - 86_400_000}})
    shutil.rmtree(DATA)
    ew("restore", "copy")
    assert 87_403 <= vault.last_id("payments") < 88_000
    assert vault.last_id("cards") == vault.last_id("payments") - 3


def test_a_stray_journal_is_kept_and_not_played_into_the_restored_vault():
    vault = filled()
    ew("backup", "copy")
    vault.path.unlink()
    (DATA / "wallet.db-journal").write_text("evidence")
    ew("restore", "copy")
    assert [path.read_text() for path in DATA.glob("wallet.db.before-*-journal")] == ["evidence"]
    assert listed() == [3, 2, 1]


def test_another_backups_password_wins_no_tries_at_the_vault():
    filled()
    other = Vault.create("other", "wallet", "another one")
    for _ in range(3):
        refusal("history", "list", password="-", stdin=b"a guess")
    assert "--yes" in refusal("restore", other.path, password="-", stdin=b"another one")
    assert "locked after 3" in refusal("history", "list")
    ew("restore", other.path, "--yes", password="-", stdin=b"another one")
    assert listed(password="-", stdin=b"another one") == []


def test_a_till_that_lost_its_vault_never_repeats_a_counter():
    issuer, till = (Party(role, Path().absolute()) for role in ["issuer", "merchant"])
    till.run("account", "certify", certificate(issuer, add_account(till)))
    till.run("backup", "copy")
    counters = [0]
    for _ in range(3):
        with till.screen("charge", "1", "--device", "null") as screen:
            screen.expect("Check code")
        counters.append(int(till.vault.rows("settings")[1]["counter"]))
        shutil.rmtree(till.folder)
        till.run("restore", "copy")
    assert counters == sorted(set(counters))
