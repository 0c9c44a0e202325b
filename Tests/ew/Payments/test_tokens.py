"""Tokens and revocation lists in the vaults. test_live_tokens.py pays with them."""

from pathlib import Path

import pytest

from follow_up_kit import TOKEN_NUMBER, add_token
from till import PASSWORD, Party, add_account, certificate
from vaultfile import Vault


@pytest.fixture
def wallet(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return Party("wallet", tmp_path)


def version(party):
    return party.vault.sql("PRAGMA user_version")[0][0]


def test_a_token_is_taken_once(wallet):
    wallet.run("card", "add", stdin=f"{TOKEN_NUMBER}\n04/49")
    assert "one-time password is wrong" in add_token(wallet, password="another", status=2)
    assert version(wallet) == 1
    add_token(wallet, 1)
    assert version(wallet) == 2
    assert "had that token" in add_token(wallet, 1, status=2)
    add_token(wallet, 3)
    wallet.run("card", "add", stdin=f"{TOKEN_NUMBER}\n05/49")
    [row] = wallet.json("token", "list")
    assert (row["id"], row["sequence"], row["number"]) == (2, 3, "489537******3478")
    wallet.refusal("token", "remove", "1", "--yes")
    wallet.run("token", "remove", "3478", "--yes")
    for sequence in 2, 3:
        assert "had that token" in add_token(wallet, sequence, status=2)


def test_no_copy_brings_a_token_back(wallet):
    add_token(wallet)
    [(sealed,)] = wallet.vault.sql("SELECT sealed FROM cards")
    Path("by hand").write_bytes(wallet.vault.path.read_bytes())
    assert "left out" in wallet.run("backup", "copy").stderr
    assert Vault(Path("copy"), PASSWORD).rows("cards") == {}
    assert sealed[:40] not in Path("copy").read_bytes()
    add_token(wallet, 1)
    for file in "copy", "by hand":
        assert "not restored" in wallet.run("restore", file, "--yes").stderr
        assert wallet.json("token", "list") == []
        assert "had that token" in add_token(wallet, 1, status=2)


def test_neither_side_goes_back_to_an_older_revocation_list(wallet, tmp_path):
    issuer, till = Party("issuer", tmp_path), Party("merchant", tmp_path)
    requests = [add_account(till, name) for name in ("One", "Two", "Three")]
    for request in requests:
        certificate(issuer, request)
    key = issuer.run("key").stdout.strip()
    issuer.run("backup", "issuer.copy")
    assert "--yes" in issuer.refusal("revoke", "1")
    assert "no certificate '9'" in issuer.refusal("revoke", "9", "--yes")
    issuer.run("revoke", "1", "--yes", "-o", "older")
    issuer.run("restore", "issuer.copy", "--yes")
    issuer.run("revoke", "2", "--yes", "-o", "newer")
    assert issuer.run("revocations").stdout == Path("newer").read_text()
    assert [row["revoked"] for row in issuer.json("list")] == [True, True, False]
    assert "has been revoked" in issuer.refusal("certify", requests[0], "--yes")

    assert "trust" in wallet.refusal("revocations", "older")
    wallet.run("trust", key)
    wallet.run("revocations", "older")
    wallet.run("backup", "copy")
    wallet.run("revocations", "newer")
    wallet.run("trust", key, "--name", "Renamed")
    wallet.run("restore", "copy", "--yes")
    assert "not newer" in wallet.refusal("revocations", "older")
    assert wallet.json("issuers")[0]["revoked"] == 2
    assert (version(issuer), version(wallet), version(till)) == (2, 2, 1)
