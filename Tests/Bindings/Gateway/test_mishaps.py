"""A few hundred of the sales of mishaps.py, and faults that its audit must find."""

from dataclasses import replace

import pytest

import mishaps
from ewallet import steps
from testbank_books import Books


def test_the_bank_the_tills_and_the_wallets_agree_whatever_fails():
    counts = mishaps.simulate(300)
    for kind in "plain", "tip", "open", "hold":
        for status in "approved", "declined", "reversed":
            assert counts[f"till has: {kind}, {status}"]
    assert counts["till has: completion, approved"] and counts["till has: refund, approved"]
    assert counts["wallet showed: partial"]


def forget_a_reversal_that_comes_first(patch):
    reverse = Books._reverse

    def faulty(books, message):
        return reverse(books, message) if books._find(message, message["reference"]) else "00"

    patch(Books, "_reverse", faulty)


def tell_the_wallet_declined_when_in_doubt(patch):
    carry_out = mishaps.Phone.carry_out

    def faulty(phone, party, step):
        if isinstance(step, steps.Ended) and step.payment.status == "unknown":
            step = replace(step, payment=replace(step.payment, status="declined"))
        carry_out(phone, party, step)

    patch(mishaps.Phone, "carry_out", faulty)


def decline_when_no_answer_comes(patch):
    patch("iso_gateway.failure", lambda *_: {"status": "declined"})


@pytest.mark.parametrize(
    ("plant", "finding"),
    [
        (forget_a_reversal_that_comes_first, "the ledger differs"),
        (decline_when_no_answer_comes, "the ledger differs"),
        (tell_the_wallet_declined_when_in_doubt, "a wallet contradicts"),
    ],
)
def test_a_planted_fault_is_found(monkeypatch, plant, finding):
    plant(monkeypatch.setattr)
    with pytest.raises(AssertionError, match=finding):
        mishaps.simulate(3000)
