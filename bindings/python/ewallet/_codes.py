"""The strings that stand for the library's numeric codes."""

from typing import Literal, TypeAlias, TypeVar

from ._errors import InputError
from ._library import lib

PaymentStatus: TypeAlias = Literal[
    "pending", "approved", "partial", "declined", "unknown", "not-charged"
]
SaleKind: TypeAlias = Literal["plain", "tip", "open", "hold"]
Action: TypeAlias = Literal["attempt", "completion", "refund", "reversal"]
Verification: TypeAlias = Literal["none", "password", "biometric"]

STATUSES: dict[int, PaymentStatus] = {
    lib.EW_OUTCOME_PENDING: "pending",
    lib.EW_OUTCOME_APPROVED: "approved",
    lib.EW_OUTCOME_PARTIAL: "partial",
    lib.EW_OUTCOME_DECLINED: "declined",
    lib.EW_OUTCOME_UNKNOWN: "unknown",
    lib.EW_OUTCOME_NOT_CHARGED: "not-charged",
}
KINDS: dict[int, SaleKind] = {
    lib.EW_SALE_PLAIN: "plain",
    lib.EW_SALE_TIP: "tip",
    lib.EW_SALE_OPEN: "open",
    lib.EW_SALE_HOLD: "hold",
}
ACTIONS: dict[int, Action] = {
    lib.EW_ACTION_ATTEMPT: "attempt",
    lib.EW_ACTION_COMPLETION: "completion",
    lib.EW_ACTION_REFUND: "refund",
    lib.EW_ACTION_REVERSAL: "reversal",
}
VERIFICATIONS: dict[int, Verification] = {
    lib.EW_VERIFIED_NONE: "none",
    lib.EW_VERIFIED_PASSWORD: "password",
    lib.EW_VERIFIED_BIOMETRIC: "biometric",
}

_Word = TypeVar("_Word", bound=str)


def code_of(name: str, word: _Word, words: dict[int, _Word]) -> int:
    for code, each in words.items():
        if each == word:
            return code
    raise InputError(f"{name} must be one of {', '.join(words.values())}")
