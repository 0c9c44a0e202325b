"""Joins a till or a clerk to the ISO 8583 gateway, and that to the test bank, with no socket."""

import io
from collections.abc import Callable
from typing import Any

import testbank
from ewallet import Payment, steps
from iso_link import Layout
from testbank_books import Books


class Wire(io.BytesIO):
    """Once a message is written, what `deliver` makes of it can be read."""

    def __init__(self, deliver: Callable[[bytes], bytes]) -> None:
        self._deliver = deliver

    def write(self, data: Any) -> int:
        super().__init__(self._deliver(data))
        return len(data)

    @staticmethod
    def to_bank(data: bytes, books: Books, layout: Layout) -> bytes:
        link = io.BytesIO(data)
        testbank.answer(link, books, layout)
        return link.getvalue()[len(data) :]


def request_for(
    step: steps.Authorize | steps.FollowUp, original: Payment | None = None
) -> dict[str, Any]:
    """What the gateway reads of a request of version 2."""
    payment, card, money = step.payment, step.card, step.payment.amount
    assert money
    attempt = "hold" if (original or payment).kind == "hold" else "sale"
    return {
        "version": 2,
        "action": payment.action if original else attempt,
        "idempotency_key": payment.idempotency_key,
        "sale_id": payment.sale_id,
        "merchant_id": payment.merchant_id,
        "terminal_id": payment.terminal_id,
        "money": {
            "amount": f"{money.amount:f}",
            "minor_units": money.units,
            "currency_number": money.currency_number,
        },
        "allows_partial": step.allows_partial,
        "card": card
        and {
            "number": card.number,
            "expiry_month": int(card.expiry[:2]),
            "expiry_year": 2000 + int(card.expiry[3:]),
            "security_code": card.security_code or None,
            "emv": card.emv.hex() or None,
        },
        "original": original
        and {
            "action": attempt,
            "idempotency_key": original.idempotency_key,
            "authorization_code": original.authorization_code or None,
        },
    }
