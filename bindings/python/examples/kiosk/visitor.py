"""A visitor's command line: python -m kiosk.visitor --help"""

import os
import sys
import time
from argparse import ArgumentParser, Namespace
from collections.abc import Callable
from contextlib import closing
from pathlib import Path

import ewallet

from . import outbox, terminal
from .device import Device
from .messages import LANGUAGES, Refusal, language, tr
from .services import SERVICES
from .sound import OpenStream, live_stream
from .storage import default_folder
from .terminal import say


def _trust(device: Device, arguments: Namespace) -> None:
    line = arguments.key
    if os.path.exists(line) or "ewallet-" not in line.lower():
        with open(line, "rb") as file:
            line = file.read(4096)
    try:
        key = ewallet.IssuerKey.parse(line)
    except ewallet.InputError as error:
        raise Refusal("That is not a kiosk's key: {error}.", error=error) from None
    if device.database.get("issuer") != str(key):
        if device.database.one("SELECT 1 FROM outbox WHERE state != 'arrived'"):
            raise Refusal("Something waits for another kiosk. Deliver it, or use another --data.")
        device.forget_pass()
    device.database.set("issuer", str(key))
    say(tr("This device trusts the kiosk with the fingerprint {key}.", key=key.fingerprint))


def _refresh(device: Device) -> None:
    for service in SERVICES:
        service.refresh(device)


def _sync(device: Device, arguments: Namespace) -> None:
    _refresh(device)
    outbox.deliver_all(device)
    say(tr("Nothing is waiting."))


def _parser() -> ArgumentParser:
    parser = ArgumentParser(prog="kiosk.visitor", description="Use a kiosk, by sound.")
    locale = next(filter(None, map(os.environ.get, ("LC_ALL", "LC_MESSAGES", "LANG"))), "")
    parser.add_argument("--language", choices=LANGUAGES, type=str.lower, help="by default, LANG's")
    parser.set_defaults(language="fr" if locale.startswith("fr") else "en", then_refresh=False)
    parser.add_argument("--data", type=Path, default=default_folder(), metavar="FOLDER")
    parser.add_argument("--device", help="a sound device, as `python -m sounddevice` lists them")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

    def add(name: str, run: Callable[[Device, Namespace], None], about: str) -> ArgumentParser:
        command = commands.add_parser(name, help=about, description=about)
        command.set_defaults(run=run)
        return command

    add("trust", _trust, "trust a kiosk").add_argument("key", help="its key, or a file with that")
    for service in SERVICES:
        service.visitor_commands(add)
    add("sync", _sync, "deliver what waits, and fetch your projects")
    add("drop", outbox.drop, "drop a line or an answer that waits").add_argument("number")
    return parser


def main(
    words: list[str] | None = None,
    open_stream: OpenStream | None = None,
    clock: Callable[[], float] = time.time,
) -> int:
    arguments = _parser().parse_args(words)
    language.set(arguments.language)

    def command() -> None:
        opener = open_stream or (lambda source: live_stream(source, arguments.device))
        device = Device(arguments.data, opener, clock)
        with closing(device.database):
            arguments.run(device, arguments)
            if arguments.then_refresh:
                _refresh(device)
            if device.is_at_kiosk and device.has_pass:
                outbox.deliver_if_possible(device)

    return terminal.run(command, arguments.data)


if __name__ == "__main__":
    sys.exit(main())
