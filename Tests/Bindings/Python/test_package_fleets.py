"""Certificates and revocation lists, signed by a key that never leaves a PKCS #11 module."""

import subprocess

import pytest

import ewallet
import market
from ewallet import CertificateError, Issuer, IssuerKey, Revocations, steps
from market import ISSUER, PRICE, REQUEST, TRUSTED
from stage import wait


@pytest.fixture
def module(tmp_path, monkeypatch):
    """Runs OpenSC's pkcs11-tool on a new SoftHSM token, which has one Ed25519 key."""
    (tmp_path / "softhsm2.conf").write_text(f"directories.tokendir = {tmp_path}\n")
    monkeypatch.setenv("SOFTHSM2_CONF", str(tmp_path / "softhsm2.conf"))
    monkeypatch.setenv("PIN", "test-pin")

    def run(arguments, data=b""):
        command = ["pkcs11-tool", "--module", "/usr/lib/softhsm/libsofthsm2.so", *arguments.split()]
        return subprocess.run(command, input=data, stdout=subprocess.PIPE, check=True).stdout

    run("--init-token --label test --so-pin env:PIN")
    run("--init-pin --login --so-pin env:PIN --new-pin env:PIN")
    made = run("--pin env:PIN --keypairgen --key-type EC:edwards25519 --id 01").decode()
    public = IssuerKey(bytes.fromhex(made.split("EC_POINT:")[1].split()[0])[-32:])
    return public, lambda data: run("--pin env:PIN --sign --mechanism EDDSA --id 01", data)


def test_a_module_certifies_a_till_and_then_revokes_it(module):
    issuer = Issuer.elsewhere(*module)
    trusted = [issuer.public_key]
    till, wallet = ewallet.Terminal(issuer.certify(REQUEST), market.KEY), ewallet.Wallet(trusted)
    air = ewallet.Air(till, wallet)
    till.charge(PRICE, "S-1")
    assert wait(air, wallet, ewallet.Offered).offer.identity.name == "Corner Café"
    wallet.stop()
    wallet.revoke(Revocations.parse(str(issuer.revoke([REQUEST.public_key], number=1)), trusted))
    till.charge(PRICE, "S-2")
    assert wait(air, wallet, ewallet.Refused).reason == "revoked"
    with pytest.raises(CertificateError):
        Issuer.elsewhere(ISSUER.public_key, module[1]).certify(REQUEST)


def test_a_payer_keeps_the_newest_list_however_long():
    keys = (*(each.to_bytes(32) for each in range(1999)), REQUEST.public_key)
    older, line = ISSUER.revoke([], number=1), str(ISSUER.revoke(keys, number=2))
    newer = Revocations.parse(line, TRUSTED)
    assert (newer.issuer, newer.number, newer.keys) == (ISSUER.public_key, 2, keys)
    newer.check_replaces(older)
    till, payer = market.terminal(), market.payer()
    payer.revoke(Revocations.parse(line, TRUSTED))
    for call in (
        lambda: older.check_replaces(newer),
        lambda: payer.revoke(older),
        lambda: Revocations.parse(line, []),
    ):
        with pytest.raises(CertificateError):
            call()
    air = ewallet.Air(till, payer)
    till.charge(PRICE, "S-1")
    payer.start(patience=2)
    payer.recall(wait(air, payer, steps.Recall), [])
    assert wait(air, payer, steps.Ended).refusal.reason == "revoked"
