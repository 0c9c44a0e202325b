"""Payment cards."""

from datetime import date
from typing import Any

from . import _values as values
from ._errors import CardError, InputError, check
from ._keys import Secret
from ._library import ffi, lib
from ._values import Bytes


class Card(Secret):
    """A payment card with a valid number. `str` and `repr` show only its brand and masked number.

    Digits may be of any script, with spaces or dashes. An expiry is 04/29, 4/2029, 0429 or 2029-04.
    `emv` is a token's EMV data. At a till it is ISO 8583's field 55, which the acquirer must get.
    """

    brand: str
    masked: str
    emv: bytes

    def __init__(
        self,
        number: str,
        expiry: str,
        security_code: str = "",
        holder: str = "",
        *,
        is_token: bool = False,
        emv: Bytes = b"",
    ) -> None:
        self.emv = values.binary("emv", emv)
        card = self._own("ew_card *", {"size": ffi.sizeof("ew_card"), "is_token": bool(is_token)})
        holder = values.instance("holder", holder, str).strip()
        try:
            digits = values.text("number", number), values.text("security_code", security_code)
            check(lib.ew_card_parse_digits(*digits, card))
            values.set_texts(card, holder=holder)
            check(lib.ew_card_parse_expiry(values.text("expiry", expiry), card), "expiry")
            self._adopt(card)
        except InputError as cause:
            error = CardError(*cause.args)
            error.reason = cause.reason
            raise error from None

    def _adopt(self, card: Any) -> None:
        label = values.sized("ew_card_label")
        result = lib.ew_card_check(card, values.day_number("today", date(2000, 1, 1)), label)
        check(result, "holder" if result in values.TEXT_ERRORS else "")
        self._data = card
        self.brand, self.masked = values.string(label.brand), values.string(label.masked)

    def check(self, today: date | None = None) -> None:
        """Raises CardError if it has expired. A card is good through its month's last day."""
        day = values.day_number("today", today or date.today())
        check(lib.ew_card_check(self._pointer(), day, values.sized("ew_card_label")))

    @property
    def number(self) -> str:
        return values.string(self._pointer().number)

    @property
    def expiry(self) -> str:
        """As MM/YY."""
        return f"{self._pointer().expiry_month:02}/{self._pointer().expiry_year % 100:02}"

    @property
    def security_code(self) -> str:
        return values.string(self._pointer().security_code)

    @property
    def holder(self) -> str:
        return values.string(self._pointer().holder)

    @property
    def is_token(self) -> bool:
        return bool(self._pointer().is_token)

    def __str__(self) -> str:
        return f"{self.brand} {self.masked}"

    def __repr__(self) -> str:
        return f"<Card {self}>" if self._data else "<Card, closed>"


def read_card(struct: Any, emv: bytes = b"") -> Card:
    """Copies from C to C, so that no digit passes through memory that cannot be wiped."""
    card = Card.__new__(Card)
    card.emv = emv
    card._adopt(card._own("ew_card *", struct[0]))
    return card
