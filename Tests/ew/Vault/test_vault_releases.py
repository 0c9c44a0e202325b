"""Vaults that a release's own programs made must open for good. Never remake those files."""

import shutil

import pytest

from tools import ROOT
from vault_kit import DATA, PASSWORD, ew, objects
from vault_kit import scratch as scratch
from vaultfile import TABLES, Vault

KEPT = ROOT / "Tests/ew/Vault/vaults/format-1"


def kept(role):
    DATA.mkdir()
    return shutil.copy(KEPT / f"{role}.db", DATA)


def history(role):
    names = ["amount", "status", "sale_id", "gateway", "note"]
    return [[row[name] for name in names] for row in objects("history", "list", role=role)]


def test_a_wallet():
    kept("wallet")
    cards = ew("card", "list")
    assert "411111******1111" in cards
    assert "555555******4444" in cards
    assert "Test issuer" in ew("issuers")
    assert history("wallet") == [
        ["3.00", "unknown", "000018", None, ""],
        ["0.99", "approved", "000019", None, ""],
        ["12.50", "approved", "000017", None, ""],
    ]


def test_a_till():
    kept("merchant")
    assert "Corner Café" in ew("account", "list", role="merchant")
    assert history("merchant") == [
        ["3.00", "declined", "000018", True, "Asked the gateway"],
        ["0.99", "approved", "000019", False, ""],
        ["12.50", "approved", "000017", True, ""],
    ]


def test_an_issuer():
    kept("issuer")
    assert ew("key", role="issuer") == (KEPT / "issuer.pub").read_text()
    assert "Corner Café" in ew("list", role="issuer")


@pytest.mark.parametrize("role", ["wallet", "merchant", "issuer"])
def test_the_document_describes_every_row(role):
    kept(role)
    vault = Vault(DATA / f"{role}.db", PASSWORD)
    lines = (ROOT / "docs/vault.md").read_text().splitlines()
    for table, number in TABLES.items():
        [line] = [line for line in lines if line.startswith(f"| `{table}` | {number} |")]
        for row in vault.rows(table).values():
            assert [name for name in row if f"`{name}`" not in line] == []
    tags = [(vault.tag(row["sale"]),) for row in vault.rows("payments").values()]
    assert vault.sql("SELECT tag FROM payments ORDER BY id") == tags
