"""A payment as a till or a payer stores it, and the reasons for which one ends."""

import hashlib
from dataclasses import dataclass
from decimal import Decimal
from enum import IntEnum
from typing import Any, Self

from . import _values as values
from ._codes import ACTIONS, KINDS, STATUSES, Action, PaymentStatus, SaleKind, code_of
from ._errors import check
from ._library import ffi, lib
from ._money import Money, optional_money
from ._payment import Record, record_pointer


class Reason(IntEnum):
    """Why a payment ended, if the acquirer did not decide that. ewallet.h explains each."""

    TRIAL = lib.EW_REASON_TRIAL
    CARD_EXPIRED = lib.EW_REASON_CARD_EXPIRED
    CARD_INVALID = lib.EW_REASON_CARD_INVALID
    CASHIER_DECLINED = lib.EW_REASON_CASHIER_DECLINED
    CASHIER_LATE = lib.EW_REASON_CASHIER_LATE
    TILL_UNRECORDED = lib.EW_REASON_TILL_UNRECORDED
    TILL_SLOW = lib.EW_REASON_TILL_SLOW
    NOT_SENT = lib.EW_REASON_NOT_SENT
    REPEATED = lib.EW_REASON_REPEATED
    ACQUIRER_LATE = lib.EW_REASON_ACQUIRER_LATE
    UNCLEAR = lib.EW_REASON_UNCLEAR
    TILL_STOPPED = lib.EW_REASON_TILL_STOPPED
    OTHER_AMOUNT = lib.EW_REASON_OTHER_AMOUNT
    STOPPED_UNSENT = lib.EW_REASON_STOPPED_UNSENT
    OFFER_ENDED = lib.EW_REASON_OFFER_ENDED
    NOT_TAKEN = lib.EW_REASON_NOT_TAKEN
    WALLET_UNRECORDED = lib.EW_REASON_WALLET_UNRECORDED
    STOPPED_SENDING = lib.EW_REASON_STOPPED_SENDING
    UNHEARD = lib.EW_REASON_UNHEARD
    UNREADABLE = lib.EW_REASON_UNREADABLE
    WALLET_STOPPED = lib.EW_REASON_WALLET_STOPPED
    CANCELLED = lib.EW_REASON_CANCELLED
    NOBODY_PAID = lib.EW_REASON_NOBODY_PAID
    ALREADY_PAID = lib.EW_REASON_ALREADY_PAID
    UNRESOLVED = lib.EW_REASON_UNRESOLVED
    HISTORY_UNREAD = lib.EW_REASON_HISTORY_UNREAD
    NO_TILL = lib.EW_REASON_NO_TILL
    OFFER_REFUSED = lib.EW_REASON_OFFER_REFUSED
    PAYER_DECLINED = lib.EW_REASON_PAYER_DECLINED
    OUT_OF_BOUNDS = lib.EW_REASON_OUT_OF_BOUNDS
    TOKENS_OFF = lib.EW_REASON_TOKENS_OFF
    TOKEN_DATE = lib.EW_REASON_TOKEN_DATE
    OUTCOME_UNRECORDED = lib.EW_REASON_OUTCOME_UNRECORDED
    REVERSING = lib.EW_REASON_REVERSING
    REVERSED = lib.EW_REASON_REVERSED
    NO_SUCH_PAYMENT = lib.EW_REASON_NO_SUCH_PAYMENT
    NO_FOLLOW_UPS = lib.EW_REASON_NO_FOLLOW_UPS
    NOTHING_TAKEN = lib.EW_REASON_NOTHING_TAKEN
    NO_OPEN_HOLD = lib.EW_REASON_NO_OPEN_HOLD
    TOO_MUCH = lib.EW_REASON_TOO_MUCH
    OTHER_CURRENCY = lib.EW_REASON_OTHER_CURRENCY

    @property
    def text(self) -> str:
        """The reason as an English sentence."""
        return values.string(lib.ew_reason_text(self))

    @classmethod
    def of(cls, text: str) -> Self | None:
        """The reason in a payment's stored text, or None for an acquirer's own words."""
        code = lib.ew_reason_of(values.loose_text("text", text))
        return cls(code) if code else None


@dataclass(frozen=True, kw_only=True)
class Payment:
    """An attempt to pay a sale, or a follow-up of one. What is not known yet is empty or None."""

    status: PaymentStatus
    time: float = 0  # of the step that reported it, in seconds since 1970
    action: Action = "attempt"
    kind: SaleKind = "plain"
    amount: Money | None = None  # as offered; once there is a card, as chosen, with any tip
    tip: Money | None = None
    approved: Money | None = None  # less than the amount, if the status is "partial"
    sale_id: str = ""
    idempotency_key: str = ""  # new for each attempt, completion and refund
    original_key: str = ""  # the idempotency key of a follow-up's attempt
    has_follow_ups: bool = False
    reference: str = ""  # shown on both sides, for looking the payment up
    merchant_name: str = ""
    merchant_id: str = ""
    terminal_id: str = ""
    card_brand: str = ""
    card_masked: str = ""
    reason: Reason | None = None
    text: str = ""  # the reason or the acquirer's message, with any card number masked
    response_code: str = ""
    authorization_code: str = ""
    acquirer_reference: str = ""
    record: Record | None = None  # in a `Store`. It holds a key or a card's number: encrypt it.

    @property
    def takings(self) -> Decimal:
        """What the payment adds to a till's takings: negative for a refund, and 0 for a hold."""
        return self._taken()[0]

    @property
    def tip_taken(self) -> Decimal:
        """The part of `takings` that is a tip."""
        return self._taken()[1]

    def _taken(self) -> list[Decimal]:
        if self.amount is None:
            return [Decimal(0)] * 2
        kept, units = write_past(self, 1, self.time), ffi.new("int64_t[2]")
        check(lib.ew_takings(kept[0], units, units + 1))
        return [Decimal(f"{each}e-{kept[0].amount.exponent}") for each in units]


def id_of(key: str) -> int:
    """A clerk knows a payment by a number, which must not be 0 and must stay the same."""
    return int.from_bytes(hashlib.sha256(values.utf8("a key", key)).digest()[:8]) >> 1 | 1


def write_past(payment: Payment, number: int, now: float) -> tuple[Any, ...]:
    """Returns the C struct, and the buffers that it points to, which the caller must keep."""
    names = "merchant_id", "merchant_name", "idempotency_key"
    kept = {name: values.loose_text(name, getattr(payment, name)) for name in names}
    kept |= {name: optional_money(getattr(payment, name)) for name in ("amount", "approved", "tip")}
    past = values.sized(
        "ew_past_payment",
        id=number,
        status=code_of("a payment's status", payment.status, STATUSES),
        action=code_of("a payment's action", payment.action, ACTIONS),
        kind=code_of("a payment's kind", payment.kind, KINDS),
        age_seconds=int((now - payment.time) // 1),
        reason=Reason.of(payment.text) or 0,
        has_follow_ups=bool(payment.has_follow_ups),
        original_id=id_of(payment.original_key) if payment.original_key else 0,
        **kept,
    )
    if payment.record is not None:
        past.record, past.record_length = record_pointer(payment.record)
    return past, kept
