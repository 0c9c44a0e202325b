"""The package on a virtual sound device, its manual's examples, and a payment from `ew`."""

import json
import os
import re
import subprocess
import sys

import pytest

import ewallet
import market
from till import Party, add_account
from tools import ROOT

ALOUD = ROOT / "Tests/Bindings/Python/aloud.py"


def run(*arguments, stdin=""):
    done = subprocess.run(
        [ROOT / "ci/virtual-audio.sh", sys.executable, *arguments],
        env=os.environ | {"PYTHONPATH": f"{ROOT}/build/python:{ROOT}/Tests/Support"},
        input=stdin,
        capture_output=True,
        text=True,
        timeout=240,
    )
    assert done.returncode == 0, done.stderr
    return done.stdout


def test_the_examples_in_the_manual():
    examples = re.findall(r"```python\n(.*?)```", (ROOT / "docs/python.md").read_text(), re.DOTALL)
    printed = run("-c", "\n".join(examples))
    assert "1000 bytes" in printed and "Corner Café asks for 12.50 EUR" in printed


@pytest.mark.parametrize("scene", ["keys_and_messages", "beacon", "faults", "exchange"])
def test_aloud(scene):
    run(ALOUD, scene)


def test_ew_certifies_a_python_terminal_and_pays_it(tmp_path):
    issuer, wallet = Party("issuer", tmp_path), Party("wallet", tmp_path)
    certificate = issuer.run("certify", str(market.REQUEST), "--yes").stdout
    issuer_key = ewallet.IssuerKey.parse(issuer.run("key").stdout)
    trusting = wallet.run("trust", str(issuer_key), "--yes")
    assert issuer_key.fingerprint in trusting.stdout + trusting.stderr
    wallet.run("card", "add", stdin=f"{market.NUMBER}\n04/39\n")
    payer = wallet.script("pay", "--yes", "--amount", "12.50 EUR", "--json")
    printed = run(ALOUD, "charge", *payer, stdin=certificate + market.KEY.reveal().hex())
    number, counter, paid = json.loads(printed)
    assert (number, paid["status"], paid["sale_id"]) == (market.NUMBER, "approved", "S-1")
    assert str(counter) in paid["reference"]


def test_python_certifies_a_till_of_ew(tmp_path):
    till = Party("merchant", tmp_path)
    request = ewallet.CertificateRequest.parse(add_account(till, "Chez Zoë"))
    assert request.name == "Chez Zoë"
    till.run("account", "certify", str(market.ISSUER.certify(request)))
