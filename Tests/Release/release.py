"""The released commit as ci/make/release.mk builds it, and ways to run it beside today's."""

import importlib
import os
import re
import subprocess
import sys
from unittest import mock

import numpy as np
import pytest

import ewallet
from ewallet._cards import read_card
from ewallet._errors import explain, reason_for
from ewallet._library import ffi
from ewallet._money import read_money
from market import card_struct
from tools import ROOT

[COMMIT] = re.findall(r"RELEASE_COMMIT := (\w+)", (ROOT / "ci/make/release.mk").read_text())
RELEASE = ROOT / "build/release" / COMMIT
PROGRAMS = RELEASE / "build"

if not (PROGRAMS / "libewallet.so").exists():
    pytest.skip("the release is not built: run 'make test-release'", allow_module_level=True)


def run(*command, library=ROOT, folder=RELEASE, status=0):
    """Runs released code on the library of the tree that is named, and gives all that it said."""
    packages = [RELEASE / "bindings/python", RELEASE / "bindings/python/examples"]
    paths = {"LD_LIBRARY_PATH": str(library / "build"), "PYTHONPATH": ":".join(map(str, packages))}
    done = subprocess.run(
        command,
        cwd=folder,
        env=os.environ | paths,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        timeout=240,
        check=False,
    )
    assert done.returncode == status, done.stdout
    return done.stdout


def _import_released(*names):
    """The release's own modules of Tests/support. They load its library into this process."""
    todays = {name: sys.modules.pop(name) for name in names if name in sys.modules}
    try:
        with mock.patch.object(sys, "path", [str(RELEASE / "Tests/support"), *sys.path]):
            return [importlib.import_module(name) for name in names]
    finally:
        for name in names:
            sys.modules.pop(name, None)
        sys.modules.update(todays)


_, released_library, released_parties = _import_released("tools", "libewallet", "parties")
assert released_library.HEADER.is_relative_to(RELEASE)

_STATUSES = {
    released_parties.APPROVED: "approved",
    released_parties.DECLINED: "declined",
    released_parties.UNKNOWN: "unknown",
    released_parties.NOT_CHARGED: "not-charged",
}


def _todays(event):
    """The package's event for one of the release's harness, with the fields that tests read."""
    if event.kind == "REFUSED":
        return ewallet.Refused(reason_for(event.reason), explain(event.reason))
    if event.kind in ("PENDING", "EXPIRED", "FINISHED"):
        return getattr(ewallet, event.kind.title())()
    amount = read_money(ffi.from_buffer("ew_money *", event.amount))
    sale = ewallet.Sale(event.offer_id, 0, f"{event.check_code:04}", None, amount, "", False)
    if event.kind == "AUTHORIZE":
        return ewallet.Authorize(sale, read_card(ffi.from_buffer("ew_card *", event.card)))
    if event.kind == "OUTCOME":
        status, text = _STATUSES[event.outcome.kind], event.outcome.text.decode()
        return ewallet.Ended(sale, ewallet.Outcome(status, text))
    assert event.kind == "OFFER"
    return ewallet.Offered(sale)


class Released:
    """A terminal or a wallet on the released library, with the calls of today's package."""

    sample_rate = speaker_rate = 48000

    def __init__(self, party):
        self.party, self.samples, self.pull = party, 0, party.speak

    @classmethod
    def terminal(cls, name):
        return cls(released_parties.till(name, outcome=None))

    @classmethod
    def wallet(cls, name):
        return cls(released_parties.wallet(name))

    def push(self, samples):
        self.samples += len(samples)
        before, ms = len(self.party.events), 1000 * self.samples // self.sample_rate
        self.party.listen(np.frombuffer(samples, np.int16), ms)
        return [_todays(event) for event in self.party.events[before:]]

    def charge(self, amount, sale_id, silent=False):
        self.party.charge(released_parties.money(*str(amount).split()), sale_id.encode(), silent)

    def decide(self, sale, outcome):
        [kind] = [kind for kind, status in _STATUSES.items() if status == outcome.status]
        texts = {name: getattr(outcome, name).encode() for name in ("text", "authorization_code")}
        self.party.decide(released_parties.Outcome(kind=kind, **texts))

    def cancel(self):
        self.party.call("cancel")

    def approve(self, sale, card):
        [*_, offer] = [each for each in self.party.all("OFFER") if each.offer_id == sale.id]
        struct = released_parties.Card.from_buffer_copy(card_struct(card))
        return ewallet.Record(self.party.approve(offer, struct))

    def pay(self, record):
        """The release's harness has begun to pay as it approved."""
