"""Amounts and cards as people type and paste them."""

import sys
import unicodedata
from decimal import Decimal

import pytest

from ewallet import Card, CardError, InputError, Money

VISA = "4012 8888 8888 1881"
ZEROS = [each for each in range(sys.maxunicode + 1) if unicodedata.decimal(chr(each), -1) == 0]


def written(text, zero):
    return text.translate({ord("0") + digit: zero + digit for digit in range(10)})


def with_check_digit(start, error=0):
    total = sum(sum(divmod(int(each) * (2 - i % 2), 10)) for i, each in enumerate(start[::-1]))
    return start + str((error - total) % 10)


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ("1500.00", "1500 JPY"),
        (Decimal("1500.000"), "1500 KRW"),
        ("3,500", "3500 JPY"),
        ("25.000", "25000 VND"),
        ("1500,000", "1500.000 KWD"),
        (written("\uffe51\uff0c200", 0xFF10), "1200 JPY"),
        (written("\u200f12\u066b50\xa0\u062c.\u0645.\u200f", 0x660), "12.50 EGP"),
        (written("1\u066c234\u066b500", 0x660), "1234.500 KWD"),
        ("1\u2009234,50", "1234.50 EUR"),
        ("€12.50", "12.50 EUR"),
        ("12,50\xa0€", "12.50 EUR"),
        ("$12.50 CAD", "12.50 CAD"),
        ("$5", "5.00 MXN"),
        ("£5", "5.00 EGP"),
        ("¥5", "5.00 CNY"),
        ("5 kr", "5.00 SEK"),
        ("kr.50", "50.00 DKK"),
        ("Rs.50", "50.00 INR"),
        ("$.99", "0.99 USD"),
        ("S/. 12.50", "12.50 PEN"),
        ("JP¥1,200", "1200 JPY"),
        ("25.000 VNĐ", "25000 VND"),
        ("500.00", "500 JPY"),
        ("2500.00", "2500 VND"),
        ("1.500,00", "1500 JPY"),
        ("12.0000", "12.00 EUR"),
        ("1,234.5000", "1234.50 EUR"),
        ("25000.0000", "25000.00 IDR"),
    ],
)
def test_an_amount_is_read(typed, expected):
    assert str(Money(typed, expected[-3:])) == expected


@pytest.mark.parametrize(
    ("typed", "currency", "reason"),
    [
        ("1500,000", "KRW", "ambiguous"),
        ("1500.000", "VND", "ambiguous"),
        ("1,0000", "JPY", "ambiguous"),
        ("1,500.000", "KRW", "ambiguous"),
        ("1500,000", "EUR", "ambiguous"),
        ("1,0000", "KWD", "ambiguous"),
        ("10,00", "JPY", "ambiguous"),
        ("150,00", "KRW", "ambiguous"),
        ("1500,00", "KRW", "ambiguous"),
        ("15000,0", "KRW", "ambiguous"),
        ("25.00", "VND", "ambiguous"),
        ("25.00", "ISK", "ambiguous"),
        ("25.0000", "IDR", "ambiguous"),
        ("$ 25.0000", "COP", "ambiguous"),
        ("1,234.500", "EUR", "ambiguous"),
        ("0.500", "JPY", "too_precise"),
        ("1\u066b500", "JPY", "too_precise"),
        (Decimal("3.500"), "JPY", "too_precise"),
        ("€12.50", "USD", "other_currency"),
        ("$5", "EUR", "other_currency"),
        ("US$5", "CAD", "other_currency"),
        ("5 kr", "EUR", "other_currency"),
        ("$5 USD", "CAD", "other_currency"),
        *((text, "EUR", "amount") for text in ("€", "5€50", "-€5", "€-5", "\u22125", "5k", "5;")),
        *((text, "EUR", "amount") for text in ("€.50", "5²", "½", "\u202e12", "1\n234")),
    ],
)
def test_an_amount_is_refused(typed, currency, reason):
    with pytest.raises(InputError) as refusal:
        Money(typed, currency)
    assert refusal.value.reason == reason


def test_every_script_is_read():
    assert len(ZEROS) > 60
    for zero in ZEROS:
        assert Money(written("9,876,543,210.12", zero), "USD").units == 987654321012
        fields = (VISA, "09/31", "739")
        card = Card(*(f"\u202a{written(each, zero)}\u202c\u200e" for each in fields))
        assert (card.number, card.expiry, card.security_code) == (
            VISA.replace(" ", ""),
            *fields[1:],
        )


def test_the_neighbours_of_digits_are_not_digits():
    for character in (chr(zero + step) for zero in ZEROS for step in (-1, 10)):
        if unicodedata.category(character) not in ("Nd", "Cn"):
            with pytest.raises(InputError):
                Money(f"1{character}1", "EUR")


@pytest.mark.parametrize(
    ("start", "length", "brand"),
    [
        *(("62", length, "UnionPay") for length in (14, 15, 16, 19)),
        *((start, 16, "UnionPay") for start in ("8100", "8171")),
        *((start, 16, "Card") for start in ("650505", "652228", "650052", "451416", "627780")),
        ("384100", 16, "Card"),
        ("8172", 16, "Card"),
        ("8100", 12, "Card"),
        ("451417", 16, "Visa"),
        ("6445", 16, "Discover"),
    ],
)
def test_a_brand_is_named_only_where_it_is_sure(start, length, brand):
    digits = start.ljust(length - 1, "3")
    assert Card(with_check_digit(digits), "09/31").brand == brand
    if start == "62":
        assert Card(with_check_digit(digits, error=1), "09/31").brand == brand
    else:
        with pytest.raises(CardError, match="mistake"):
            Card(with_check_digit(digits, error=1), "09/31")
