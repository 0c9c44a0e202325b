"""The administrator's command line: python -m kiosk.admin --help"""

import os
import stat
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Callable
from contextlib import closing
from pathlib import Path

from ewallet import beacons

from . import keys, sheets, sound, terminal, values
from .messages import Problem
from .presence import MINORS
from .server import Kiosk, open_database
from .service import Sheet
from .services import SERVICES
from .services.rooms import known_room
from .storage import Database, default_folder
from .terminal import say, tell

_SHEETS = {name: sheet for service in SERVICES for name, sheet in service.sheets.items()}
_EXPORTS = {name: query for service in SERVICES for name, query in service.exports.items()}
_PASSWORD = "Administrator's password"
_CERTIFICATE_SECONDS = 30 * 86400  # between renewals; each lasts a year


def _init(database: Database, arguments: Namespace) -> None:
    keys.create(database, values.name(arguments.name), terminal.new_password(_PASSWORD))
    _print_key(database, arguments)


def _print_key(database: Database, arguments: Namespace) -> None:
    key = keys.public_key(database)
    say(key)
    tell(f"Visitors trust the kiosk by this key. Its fingerprint is {key.fingerprint}.")


def _load(database: Database, arguments: Namespace) -> None:
    name, sheet = arguments.table, _SHEETS[arguments.table]
    try:
        table = sheets.read(
            arguments.file,
            sheet.columns,
            sheet.optional,
            encoding=arguments.encoding,
            date_order=arguments.dates,
        )
        with database.transaction():
            _replace(database, name, sheet, table)
    except Problem as problem:
        raise Problem(f"{arguments.file}: {problem} Nothing was changed.") from None
    say(f"Loaded {name}. Rows: {len(table.rows)}.")
    for note in table.notes:
        tell(note)
    query = 'SELECT "table", count(*) FROM pragma_foreign_key_check WHERE parent = ? GROUP BY 1'
    for other, count in database.all(query, name):
        tell(f"Rows of {other} that name {name} no longer listed, and so have no effect: {count}.")


def _replace(database: Database, name: str, sheet: Sheet, table: sheets.Table) -> None:
    database.run(f"DELETE FROM {name}")
    first_rows: dict[tuple[str, str], int] = {}
    for number, row in table.rows.items():
        try:
            for column in sheet.unique:
                first = first_rows.setdefault((column, str(row[column]).casefold()), number)
                if first != number:
                    raise Problem(f"Row {first} has the same {column}, “{row[column]}”.")
            sheet.check(database, row)
        except Problem as problem:
            raise Problem(f"row {number}: {problem}") from None
        database.insert(name, row)


def _export(database: Database, arguments: Namespace) -> None:
    cursor = database.run(_EXPORTS[arguments.records])
    headings = [column[0] for column in cursor.description]
    sys.stdout.buffer.write(sheets.write(headings, cursor, ";" if arguments.semicolons else ","))
    sys.stdout.flush()


def _serve(database: Database, arguments: Namespace) -> None:
    unlocked = keys.unlock(database, terminal.password(_PASSWORD))
    kiosk = Kiosk(database, unlocked)
    while True:
        with (
            sound.new_service(unlocked, arguments.data) as service,
            sound.live_stream(service, arguments.device) as stream,
        ):
            tell("The kiosk is open. Ctrl-C closes it.")
            for event in stream.events(_CERTIFICATE_SECONDS):
                sound.serve(service, event, kiosk.handle)


def _beacon(database: Database, arguments: Namespace) -> None:
    major = known_room(database, arguments.room)["major"]
    address = keys.beacon_address(major, arguments.minor)
    tell(f"The beacon's address is {address}.")
    if arguments.print_key and not stat.S_ISFIFO(os.fstat(1).st_mode):
        raise Problem("Its key goes only to a pipe, so that no screen or file holds it.")
    key = keys.unlock(database, terminal.password(_PASSWORD)).beacon(major, arguments.minor)
    if arguments.print_key:
        return say(key.reveal().hex())
    with sound.live_stream(beacons.Beacon(address, key), arguments.device) as stream:
        for _ in stream.events():  # a beacon has none, but a failing device raises here
            pass


def _parser() -> ArgumentParser:
    parser = ArgumentParser(prog="kiosk.admin", description="Set up and run a kiosk.")
    parser.add_argument("--data", type=Path, default=default_folder(), metavar="FOLDER")
    parser.add_argument("--device", help="a sound device, as `python -m sounddevice` lists them")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

    def add(name: str, run: Callable[[Database, Namespace], None], about: str) -> ArgumentParser:
        command = commands.add_parser(name, help=about, description=about)
        command.set_defaults(run=run)
        return command

    add("init", _init, "make the kiosk's keys, and print the public one").add_argument("name")
    add("key", _print_key, "print the public key again")
    load = add("load", _load, "load a table from CSV, in place of what it held")
    load.add_argument("table", choices=_SHEETS, type=str.lower)
    load.add_argument("file", type=Path)
    load.add_argument("--dates", choices=("dmy", "mdy"), help="how to read one such as 03/04/2027")
    load.add_argument("--encoding", help="if it is not UTF-8, UTF-16 or Windows-1252")
    export = add("export", _export, "print records as CSV")
    export.add_argument("records", choices=_EXPORTS, type=str.lower)
    export.add_argument("--semicolons", action="store_true", help="and decimal commas")
    for service in SERVICES:
        service.admin_commands(add)
    add("serve", _serve, "answer visitors until Ctrl-C")
    beacon = add("beacon", _beacon, "play one of a room's two beacons until Ctrl-C")
    beacon.add_argument("room")
    beacon.add_argument("minor", type=int, choices=MINORS)
    beacon.add_argument("--print-key", action="store_true", help="to pipe to another player")
    return parser


def main(words: list[str] | None = None) -> int:
    arguments = _parser().parse_args(words)

    def command() -> None:
        if arguments.run is not _init and not (arguments.data / "kiosk.db").exists():
            raise Problem(f"There is no kiosk in {arguments.data}. Begin with “init”.")
        with closing(open_database(arguments.data)) as database:
            arguments.run(database, arguments)

    return terminal.run(command, arguments.data)


if __name__ == "__main__":
    sys.exit(main())
