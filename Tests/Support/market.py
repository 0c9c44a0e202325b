"""Keys, certificates and cards, and the package's parties that are made of them.

A party without a name has the package's defaults, and a certificate for REQUEST that is good for a
year. One with a name always makes the same sound: see `fixed` and `certificate`.
"""

import hashlib
import itertools
from dataclasses import replace
from datetime import date
from typing import Any

import ewallet
from ewallet import SecretKey
from ewallet._library import ffi
from ewallet.tokens import Bank, Token


def secret(name: str) -> bytes:
    """Stands for 32 random bytes."""
    return hashlib.sha256(name.encode()).digest()


ISSUER_SECRET, TERMINAL_SECRET, MASTER_KEY = map(secret, ("issuer", "terminal", "bank"))
ISSUER, KEY = ewallet.Issuer(SecretKey(ISSUER_SECRET)), SecretKey(TERMINAL_SECRET)
TRUSTED = [ISSUER.public_key]
REQUEST = ewallet.CertificateRequest.for_key(KEY, "Corner Café", "M-1", "T-1")
TICKETS = ewallet.APPLICATION_PRIVATE
TODAY = date(2030, 6, 15)

NUMBER, CODE, HOLDER = "4012888888881881", "739", "Zoë Holder"
CARD = ewallet.Card(NUMBER, "09/31", CODE, "TEST CARDHOLDER")  # the golden vectors' own
BANK, TOKEN_NUMBER = Bank(SecretKey(MASTER_KEY)), "4895370012003478"
PRICE = ewallet.Money("12.50", "EUR")
RECEIPT = ewallet.Outcome.approved("A1B2C3", "Thank you")
ACQUIRER_REFERENCE = "016612000042"
TAKES_ALL: dict[str, Any] = {"tokens": True, "partial": True, "follow_ups": True}


def euros(amount: int | str) -> ewallet.Money:
    return ewallet.Money(amount, "EUR")


def card() -> ewallet.Card:
    return ewallet.Card(NUMBER, "09/49", CODE, HOLDER)


def card_struct(card: ewallet.Card) -> bytes:
    """Every byte of its ew_card."""
    return bytes(ffi.buffer(card._pointer()))


def token(counter: int = 0) -> Token:
    key = BANK.issue(TOKEN_NUMBER, "09/31", 7).key
    return Token(TOKEN_NUMBER, "09/31", key, sequence=7, counter=counter)


def certificate(
    application: int = ewallet.APPLICATION_PAYMENT, **names: Any
) -> ewallet.Certificate:
    """The golden vectors' own, unless it is given other names."""
    names = {"name": "Corner Bakery", "merchant_id": "M-1042", "terminal_id": "T-7"} | names
    request = replace(REQUEST, **names)
    return ISSUER.certify(request, last_day=date(2035, 12, 31), application=application)


def fixed(name: str, counter: int = 0) -> dict[str, Any]:
    """The options of a device whose secrets follow from its name, and which has used `counter`.

    Its random source is stuck, its day is TODAY, and it hears as a small chip does.
    """
    if not name:
        return {}
    return {
        "device_secret": SecretKey(secret(f"{name} device")),
        "entropy": lambda _: secret(f"{name} entropy"),
        "counter": itertools.count(counter + 1).__next__,
        "today": lambda: TODAY,
        "any_clock": False,
        "add_repeats": False,
    }


def _credentials(name: str, application: int) -> tuple[ewallet.Certificate, SecretKey]:
    own = certificate(application) if name else ISSUER.certify(REQUEST, application=application)
    return own, KEY


def terminal(name: str = "", **options: Any) -> ewallet.Terminal:
    credentials = _credentials(name, ewallet.APPLICATION_PAYMENT)
    return ewallet.Terminal(*credentials, **fixed(name) | options)


def till(name: str = "", **options: Any) -> ewallet.Till:
    return ewallet.Till(*_credentials(name, ewallet.APPLICATION_PAYMENT), **fixed(name) | options)


def service(name: str = "", **options: Any) -> ewallet.Service:
    return ewallet.Service(*_credentials(name, TICKETS), **fixed(name) | options)


def wallet(name: str = "", **options: Any) -> ewallet.Wallet:
    return ewallet.Wallet(TRUSTED, **fixed(name) | options)


def payer(name: str = "", **options: Any) -> ewallet.Payer:
    return ewallet.Payer(TRUSTED, **fixed(name) | options)


def client(name: str = "", **options: Any) -> ewallet.Client:
    return ewallet.Client(TICKETS, TRUSTED, **fixed(name) | options)
