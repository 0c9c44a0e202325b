#!/usr/bin/env python3
"""A gateway for `ew merchant --authorize-with` that speaks ISO 8583 (1987).

It reads one request from the till, and prints one answer. docs/integration.md has the rest.
"""

import argparse
import hashlib
import io
import json
import socket
import sqlite3
import ssl
import sys
import time
import urllib.parse
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager
from decimal import Decimal
from pathlib import Path
from typing import Any

from iso_link import DEFAULT_LAYOUT, Layout, Message, response_type

Object = dict[str, Any]
Connect = Callable[[], AbstractContextManager[io.BufferedIOBase]]
ATTEMPTS = "sale", "hold"


class Journal:
    """Stores each message's trace number and time before it is sent. It holds no card."""

    def __init__(self, path: str, clock: Callable[[], float] = time.time) -> None:
        self._db, self._clock = sqlite3.connect(path, timeout=10, isolation_level=None), clock
        self._db.executescript("""
            PRAGMA synchronous = EXTRA;
            CREATE TABLE IF NOT EXISTS messages (
              id INTEGER PRIMARY KEY, key TEXT, is_reversal INTEGER, reference TEXT,
              time TEXT,  -- null if it was stopped, and so will never be sent
              UNIQUE (key, is_reversal))""")

    def _add(self, key: str, is_reversal: bool, stamp: str | None) -> None:
        self._db.execute(
            "INSERT OR IGNORE INTO messages VALUES (NULL, ?, ?, ?, ?)",
            (key, is_reversal, reference_of(key), stamp),
        )

    def find(self, key: str, is_reversal: bool = False) -> Message | None:
        query = "SELECT id, time FROM messages WHERE key = ? AND is_reversal = ? AND time NOT NULL"
        row = self._db.execute(query, (key, is_reversal)).fetchone()
        return {"trace": f"{(row[0] - 1) % 999_999 + 1:06}", "time": row[1]} if row else None

    def enter(self, key: str, is_reversal: bool) -> Message | None:
        """Returns the trace number and time, which a repeat reuses, or None after `stop`."""
        self._add(key, is_reversal, time.strftime("%m%d%H%M%S", time.gmtime(self._clock())))
        return self.find(key, is_reversal)

    def stop(self, key: str) -> bool:
        """If the attempt has never been sent, bars it from ever being sent and returns True."""
        self._add(key, False, None)
        return not self.find(key)


def reference_of(key: str) -> str:
    """Field 37, derived from the key, so that a reversal works even if the journal is lost."""
    number = int.from_bytes(hashlib.sha256(key.encode()).digest())
    return "".join(chr(ord("A") + number // 26**place % 26) for place in range(12))


def as_version_2(request: Object) -> Object:
    if request["version"] == 2:
        return request
    if request["version"] != 1:
        raise ValueError("the request is of a later version")
    card = {name[5:]: each for name, each in request.items() if name.startswith("card_")}
    key = request.get("idempotency_key") or "{merchant_id}-{reference}".format(**request)
    return request | {"action": "sale", "idempotency_key": key, "money": request, "card": card}


def compose(request: Object, layout: Layout, journal: Journal) -> Message:
    """Returns the whole message except its trace number and time."""
    message = layout.messages[request["action"]] | {
        "amount": f"{request['money']['minor_units']:012}",
        "currency": f"{request['money']['currency_number']:03}",
        "reference": reference_of(request["idempotency_key"]),
        "terminal": request["terminal_id"].ljust(8),
        "merchant": request["merchant_id"].ljust(15),
        "order": request["sale_id"],
        "allows_partial": "1" if request.get("allows_partial") else "",
    }
    if card := request["card"]:
        message["number"] = card["number"]
        message["expiry"] = f"{card['expiry_year'] % 100:02}{card['expiry_month']:02}"
        message["security_code"], message["emv"] = card.get("security_code"), card.get("emv")
        if request["action"] in ATTEMPTS:
            message["entry_mode"] = layout.entry_modes["token" if card.get("emv") else "card"]
    if request["action"] not in ATTEMPTS:
        original = request["original"]
        message["original_reference"] = reference_of(original["idempotency_key"])
        if len(code := original["authorization_code"] or "") == 6:
            message["authorization_code"] = code
        if sent := journal.find(original["idempotency_key"]):
            kind = layout.messages[original["action"]]["type"]
            message["original_data"] = (kind + sent["trace"] + sent["time"]).ljust(42, "0")
    return message


def verdict(
    request: Object, sent: Message, said: Message, layout: Layout, is_first: bool
) -> Object:
    """`is_first` says that no earlier try can have been carried out."""
    is_echo = all(said[name] == sent[name] for name in ("trace", "terminal"))
    is_echo &= all(said.get(name, sent[name]) == sent[name] for name in ("time", "currency"))
    if not is_echo or said["type"] != response_type(sent):
        return {"status": "unknown", "text": "The acquirer answered another request"}
    code = said["response_code"]
    is_final = code in layout.responses["final"]
    is_final |= is_first and code not in layout.responses["unknown"]
    answer = {
        "status": "declined" if is_final else "unknown",
        "response_code": code,
        "text": layout.texts.get(code, f"The acquirer answered with code {code}"),
        "acquirer_reference": said.get("reference", ""),
    }
    if request["action"] == "reversal":
        answer["status"] = "approved" if code in layout.responses["reversed"] else "unknown"
    elif code in layout.responses["approved"]:
        decimals = len(request["money"]["amount"].partition(".")[2])
        answer["status"] = "approved"
        answer["approved_amount"] = f"{Decimal(int(said['amount'])).scaleb(-decimals):f}"
        answer["authorization_code"] = said.get("authorization_code", "")
    return answer


def failure(request: Object, journal: Journal, trouble: str) -> Object:
    """Declines an attempt that was never sent. Anything else is unknown, for a clerk to settle."""
    is_unsent = request["action"] in ATTEMPTS and journal.stop(request["idempotency_key"])
    return {"status": "declined" if is_unsent else "unknown", "text": trouble}


def carry_out(request: Object, journal: Journal, layout: Layout, connect: Connect) -> Object:
    """`request` is of version 2."""
    key, action = request["idempotency_key"], request["action"]
    # An exception's message may quote the card, so report only which stage failed.
    try:
        trouble = "The request does not fit the gateway's layout"
        if action == "reversal":
            journal.stop(key)
        message = compose(request, layout, journal)
        layout.encode(message)
        trouble = "The acquirer could not be reached"
        with connect() as link:
            trouble = "The attempt has been given up"
            # The journal may have been lost, so treat every follow-up as a possible repeat.
            is_first = action in ATTEMPTS and not journal.find(key)
            stamp = journal.enter(key, action == "reversal")
            if not stamp:
                raise LookupError
            trouble = "No clear answer came from the acquirer"
            link.write(layout.encode(message | stamp))
            link.flush()
            return verdict(request, message | stamp, layout.read(link), layout, is_first)
    except Exception:
        return failure(request, journal, trouble)


def address(text: str) -> tuple[str, str, int]:
    """A card goes unencrypted only to this machine."""
    url = urllib.parse.urlsplit(text)
    is_allowed = url.scheme == "tls" or (url.scheme, url.hostname) == ("tcp", "127.0.0.1")
    if not (is_allowed and url.hostname and url.port):
        raise argparse.ArgumentTypeError("must be tls://HOST:PORT or tcp://127.0.0.1:PORT")
    return url.scheme, url.hostname, url.port


@contextmanager
def dial(scheme: str, host: str, port: int, ca: Path | None) -> Iterator[io.BufferedIOBase]:
    with ExitStack() as stack:
        link = stack.enter_context(socket.create_connection((host, port), timeout=25))
        if scheme == "tls":
            context = ssl.create_default_context(cafile=ca)
            link = stack.enter_context(context.wrap_socket(link, server_hostname=host))
        yield stack.enter_context(link.makefile("rwb"))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("address", type=address, help="tls://HOST:PORT or tcp://127.0.0.1:PORT")
    parser.add_argument("journal", help="a file that is made if need be; keep one for each till")
    parser.add_argument("--layout", type=Path, default=DEFAULT_LAYOUT, help="of the messages")
    parser.add_argument("--ca", type=Path, help="certificates to trust instead of the system's")
    given = parser.parse_args()
    try:
        trouble = "The gateway cannot read the till's request"
        request = as_version_2(json.load(sys.stdin.buffer))
        trouble = "The gateway's journal cannot be used"
        journal, (scheme, host, port) = Journal(given.journal), given.address
        try:
            layout = Layout(given.layout)
        except Exception:
            answer = failure(request, journal, "The gateway's layout file cannot be read")
        else:
            answer = carry_out(request, journal, layout, lambda: dial(scheme, host, port, given.ca))
    except Exception:
        # Without the journal, we cannot rule out that an earlier run sent this request.
        answer = {"status": "unknown", "text": trouble}
    print(json.dumps({"version": 2} | answer))


if __name__ == "__main__":
    main()
