#!/usr/bin/env python3
"""A test bank for iso_gateway.py, on this machine alone. Its money is made up.

Its keys are encrypted under a password, which the first use sets. It asks for the password on the
terminal, or else reads the first line of standard input.
"""

import argparse
import base64
import contextlib
import getpass
import io
import secrets
import socketserver
import sqlite3
import ssl
import sys
import threading
from pathlib import Path

import ewallet
from iso_link import DEFAULT_LAYOUT, Layout, response_type
from testbank_books import Books

ECHOED = (
    "header",
    "processing_code",
    "time",
    "trace",
    "reference",
    "terminal",
    "merchant",
    "currency",
)
_lock = threading.Lock()


def answer(link: io.BufferedIOBase, books: Books, layout: Layout) -> None:
    """Reads one request from the link, and writes its answer."""
    request = layout.read(link)
    response = {name: request.get(name, "") for name in ECHOED} | {"type": response_type(request)}
    try:
        [action] = (
            name for name, same in layout.messages.items() if same.items() <= request.items()
        )
        with _lock:
            response |= books.decide(action, request)
    except (KeyError, ValueError):
        response["response_code"] = "30"
    except sqlite3.Error:
        response["response_code"] = "96"
    link.write(layout.encode(response))
    link.flush()


def serve(books: Books, layout: Layout, port: int, tls: ssl.SSLContext | None) -> None:
    class Handler(socketserver.BaseRequestHandler):
        def handle(self) -> None:
            self.request.settimeout(60)
            with contextlib.suppress(OSError, EOFError, ValueError, KeyError):
                peer = tls.wrap_socket(self.request, server_side=True) if tls else self.request
                with peer, peer.makefile("rwb") as link:
                    while True:
                        answer(link, books, layout)

    class Server(socketserver.ThreadingTCPServer):
        allow_reuse_address = daemon_threads = True

    with Server(("127.0.0.1", port), Handler) as server:
        scheme, port = "tls" if tls else "tcp", server.server_address[1]
        print(f"The test bank is at {scheme}://127.0.0.1:{port}", flush=True)
        server.serve_forever()


def arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", help="the bank's books, which are made if need be")
    add = parser.add_subparsers(dest="command", required=True).add_parser
    add("enrol", help="take on a merchant").add_argument("certificate", help="a till's file, or -")
    token = add("token", help="pay money in, write a sealed token, and print its password")
    for command in token, add("card", help="pay money in, and print a card"):
        for name in "name", "amount", "currency":
            command.add_argument(name)
    token.add_argument("token_file", type=Path)
    server = add("serve", help="answer gateways until it is stopped")
    server.add_argument("--port", type=int, default=8583, help="or 0 for any")
    server.add_argument("--layout", type=Path, default=DEFAULT_LAYOUT)
    server.add_argument(
        "--tls", metavar="PEM", help="a certificate, and its key under the password"
    )
    add("balances", help="show each account")
    return parser.parse_args()


def run(given: argparse.Namespace) -> None:
    books = Books(given.file)
    if given.command == "balances":
        for (account, currency), amount in books.balances().items():
            print(f"{account}: {amount:f} {currency}")
        return
    if given.command == "enrol":
        path = Path("/dev/stdin" if given.certificate == "-" else given.certificate)
        certificate = ewallet.Certificate.parse(path.read_bytes())
        books.enrol(certificate.check([certificate.issuer]).merchant_id, certificate.issuer)
        return
    password = getpass.getpass("The test bank's password: ") if sys.stdin.isatty() else input()
    books.unlock(password)
    if given.command == "serve":
        tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER) if given.tls else None
        if tls:
            tls.load_cert_chain(given.tls, password=password)
        return serve(books, Layout(given.layout), given.port, tls)
    if not given.name.isprintable():
        raise ValueError("the name has a character that cannot be shown")
    money = ewallet.Money(given.amount, given.currency)
    with books.transaction():
        if given.command == "card":
            card = books.issue_card(given.name, money)
            told = f"{card.number} {card.expiry} {card.security_code}"
        else:
            told = base64.b32encode(secrets.token_bytes(15)).decode().lower()
            line = books.issue_token(given.name, money).seal(told)
            with given.token_file.open("x") as file:
                print(line, file=file)
    print(told)


if __name__ == "__main__":
    try:
        run(arguments())
    except EOFError:
        sys.exit("testbank: no password was given")
    except (ewallet.Error, OSError, OverflowError, ValueError, sqlite3.Error) as error:
        sys.exit(f"testbank: {error}")
    except KeyboardInterrupt:
        sys.exit(130)
