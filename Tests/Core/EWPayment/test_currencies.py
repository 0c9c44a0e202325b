"""The currency table against the ISO 4217 list in PyPI's `iso4217`."""

from contextlib import suppress
from itertools import product
from string import ascii_uppercase

from iso4217 import Currency

from ewallet import InputError, Money


def test_the_table_has_exactly_the_currencies_with_a_minor_unit():
    ours = {}
    for code in map("".join, product(ascii_uppercase, repeat=3)):
        with suppress(InputError):
            one = Money("1", code)
            ours[code] = (one.currency_number, -one.amount.as_tuple().exponent, one.units)
    listed = [each for each in Currency if each.exponent is not None]
    assert ours == {each.code: (each.number, each.exponent, 10**each.exponent) for each in listed}
