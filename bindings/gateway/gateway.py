#!/usr/bin/env python3
"""A gateway for `ew merchant --authorize-with 'gateway.py URL TOKEN_FILE'`.

It posts the payment to an acquirer. The acquirer's interface here is made up, in the usual shape:
change `DECIMALS`, `request` and `verdict` to fit yours. docs/merchant.md gives the till's side.
"""

import http.client
import json
import sys
import urllib.parse
from decimal import Decimal
from pathlib import Path
from typing import Any

Object = dict[str, Any]

# The acquirer's decimal places, for currencies on which acquirers disagree. Check each currency
# that you take against the acquirer's manual: a mistake charges 100 times too much or too little.
# Any other currency keeps the decimal places of the till's `amount`, which are ISO 4217's.
DECIMALS = {"CLP": 0, "COP": 0, "HUF": 0}


def units_in_one(payment: Object) -> Decimal:
    usual = len(payment["amount"].partition(".")[2])
    return Decimal(10) ** DECIMALS.get(payment["currency"], usual)


def request(payment: Object) -> Object:
    units = Decimal(payment["amount"]) * units_in_one(payment)
    if units % 1:
        raise ValueError("the acquirer has no unit that small")
    return {
        "merchant": payment["merchant_id"],
        "terminal": payment["terminal_id"],
        "amount": int(units),
        "currency": payment["currency"],
        "number": payment["card_number"],
        "expiry": f"{payment['card_expiry_year']}-{payment['card_expiry_month']:02}",
        "cvc": payment["card_security_code"],
    }


def verdict(payment: Object, status: int, body: bytes) -> Object:
    if status == http.client.PAYMENT_REQUIRED:
        return {"status": "declined", "text": json.loads(body)["reason"]}
    if status != http.client.OK:
        return {"status": "unknown", "text": f"The acquirer answered with status {status}"}
    said = json.loads(body)
    answer = {"status": "approved", "authorization_code": said["approval_code"]}
    if (units := said.get("approved_amount")) is not None:
        answer["approved_amount"] = f"{Decimal(units) / units_in_one(payment):f}"
    return answer | {"text": "Thank you"}


def idempotency_key(payment: Object) -> str:
    """A till of version 0.1 sends no key, so use its reference, which is new for each attempt."""
    return str(payment.get("idempotency_key") or "{merchant_id}-{reference}".format(**payment))


def begin_post(address: str) -> http.client.HTTPConnection:
    """Sends nothing yet. A card goes unencrypted only to a test server on this machine."""
    url = urllib.parse.urlsplit(address)
    if not url.hostname:
        raise ValueError("the URL has no host")
    is_test = url.scheme == "http" and url.hostname == "127.0.0.1"
    kind = http.client.HTTPConnection if is_test else http.client.HTTPSConnection
    connection = kind(url.netloc, timeout=25)
    connection.putrequest("POST", (url.path or "/") + (url.query and f"?{url.query}"))
    return connection


def authorize(arguments: list[str]) -> Object:
    # An exception's message may quote the card or the token, so report only which stage failed.
    try:
        trouble = "The gateway needs its arguments: URL TOKEN_FILE"
        address, token_file = arguments
        trouble = "The gateway's URL is not valid"
        connection = begin_post(address)
        trouble = "The gateway's token file cannot be read as one word in UTF-8"
        [token] = Path(token_file).read_text(encoding="utf-8-sig").split()
        connection.putheader("Authorization", f"Bearer {token}")
        trouble = "The acquirer cannot take this amount or this request"
        payment = json.load(sys.stdin.buffer)
        if payment["version"] != 1:
            # This answer has no "version", so the till cannot mistake it for a follow-up's result.
            return {"status": "declined", "text": "This gateway takes only plain sales by card"}
        body = json.dumps(request(payment)).encode()
        connection.putheader("Idempotency-Key", idempotency_key(payment))
        connection.putheader("Content-Type", "application/json")
        connection.putheader("Content-Length", str(len(body)))
        trouble = "The acquirer could not be reached"
        connection.connect()
    except Exception:
        # Nothing has been sent, so it is certain that no money moved.
        return {"status": "declined", "text": trouble}
    # From here on, an exception ends this program, and the till rightly says unknown.
    connection.endheaders(body)
    response = connection.getresponse()
    return verdict(payment, response.status, response.read())


if __name__ == "__main__":
    print(json.dumps(authorize(sys.argv[1:])))
