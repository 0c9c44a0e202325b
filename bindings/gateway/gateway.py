#!/usr/bin/env python3
"""A gateway for `ew merchant --authorize-with 'gateway.py URL TOKEN_FILE'`.

It posts the payment to an acquirer. The acquirer's interface here is made up, in the usual shape:
change `request` and `verdict` to fit yours. docs/merchant.md gives the till's side.
"""

import http.client
import json
import sys
import urllib.parse
from pathlib import Path
from typing import Any

Object = dict[str, Any]


def request(payment: Object) -> Object:
    return {
        "merchant": payment["merchant_id"],
        "terminal": payment["terminal_id"],
        "amount": payment["minor_units"],
        "currency": payment["currency"],
        "number": payment["card_number"],
        "expiry": f"{payment['card_expiry_year']}-{payment['card_expiry_month']:02}",
        "cvc": payment["card_security_code"],
    }


def verdict(status: int, body: bytes) -> Object:
    if status == http.client.OK:
        code = json.loads(body)["approval_code"]
        return {"status": "approved", "authorization_code": code, "text": "Thank you"}
    if status == http.client.PAYMENT_REQUIRED:
        return {"status": "declined", "text": json.loads(body)["reason"]}
    return {"status": "unknown", "text": f"The acquirer answered with status {status}"}


def connect(url: urllib.parse.SplitResult) -> http.client.HTTPConnection:
    """A card goes unencrypted only to a test server on this machine."""
    is_test = url.scheme == "http" and url.hostname == "127.0.0.1"
    kind = http.client.HTTPConnection if is_test else http.client.HTTPSConnection
    connection = kind(url.netloc, timeout=25)
    connection.connect()
    return connection


def authorize(payment: Object, url: urllib.parse.SplitResult, token_file: Path) -> Object:
    try:
        token = token_file.read_text().strip()
        connection = connect(url)
    except OSError:
        # Nothing has been sent, so it is certain that no money moved.
        return {"status": "declined", "text": "The acquirer could not be reached"}
    # From here on, an exception ends this program, and the till rightly says unknown.
    headers = {
        "Authorization": f"Bearer {token}",
        "Content-Type": "application/json",
        "Idempotency-Key": payment["sale_id"],
    }
    connection.request("POST", url.path, json.dumps(request(payment)), headers)
    response = connection.getresponse()
    return verdict(response.status, response.read())


if __name__ == "__main__":
    if len(sys.argv) == 3:
        address = urllib.parse.urlsplit(sys.argv[1])
        answer = authorize(json.load(sys.stdin), address, Path(sys.argv[2]))
    else:
        # An error status would leave the sale unknown, though nothing has been sent.
        answer = {"status": "declined", "text": "The gateway needs its arguments: URL TOKEN_FILE"}
    print(json.dumps(answer))
