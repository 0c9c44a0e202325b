"""Exact amounts."""

from dataclasses import dataclass
from decimal import Decimal
from typing import Any

from . import _values as values
from ._errors import check
from ._library import ffi, lib


def _parse(amount: Decimal | int | str, currency: str) -> Any:
    if isinstance(amount, bool) or not isinstance(amount, Decimal | int | str):
        raise values.wrong_type("amount", "a Decimal, an integer or a string", amount)
    if not isinstance(amount, str):
        number = Decimal(amount)
        if not number.is_finite() or abs(number.adjusted()) > 20:
            check(lib.EW_ERROR_AMOUNT)
        whole, _, fraction = f"{number:f}".partition(".")
        # A leading zero stops the parser from reading the point as a thousands separator.
        amount = f"0{whole}.{fraction}".rstrip("0").rstrip(".")
    money = ffi.new("ew_money *")
    check(
        lib.ew_money_parse(values.text("amount", amount), values.text("currency", currency), money)
    )
    return money


@dataclass(frozen=True, init=False)
class Money:
    """A positive amount in an ISO 4217 currency. Nothing is ever rounded, and floats are refused.

    A string is read as people type it: "12.5", "12,50 €" or "1,234.50".
    """

    amount: Decimal
    currency: str

    def __init__(self, amount: Decimal | int | str, currency: str) -> None:
        self._fill(_parse(amount, currency))

    def _fill(self, money: Any) -> None:
        text = values.filled(lib.ew_money_format, lib.EW_MONEY_TEXT_MAX_SIZE, money)
        amount, currency = text.rstrip(b"\0").decode().split(maxsplit=1)
        object.__setattr__(self, "amount", Decimal(amount))
        object.__setattr__(self, "currency", currency)

    @property
    def units(self) -> int:
        """The amount in the minor unit, such as cents."""
        return int(f"{self.amount:f}".replace(".", ""))

    @property
    def currency_number(self) -> int:
        """The ISO 4217 number, such as 978 for EUR."""
        return int(write_money(self).currency)

    def __str__(self) -> str:
        return f"{self.amount:f} {self.currency}"


def write_money(money: Money) -> Any:
    return _parse(values.instance("amount", money, Money).amount, money.currency)


def optional_money(money: Money | None) -> Any:
    return ffi.NULL if money is None else write_money(money)


def read_money(struct: Any) -> Money:
    """A terminal may ask in a currency that is newer than this library, so nothing is parsed."""
    money = Money.__new__(Money)
    money._fill(struct)
    return money
