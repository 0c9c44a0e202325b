"""Worked time, written anywhere and delivered at the kiosk.

A customer, a project and an activity go together, as on one of the person's rows. Any of that
person's price types and time types goes with them.
"""

import json
from argparse import Namespace
from collections.abc import Callable

from .. import outbox, terminal, values
from ..device import Device
from ..messages import Refusal, decimal, tr
from ..protocol import Answer, Fields
from ..service import AddVisitorCommand, Call, Service, Sheet
from ..sheets import Row
from ..storage import Database
from .login import known_person

_WORK = "customer", "project", "activity"
_CHOSEN = *_WORK, "price_type", "time_type"

# `worked` and `chargeable` are in seconds.
_SCHEMA = """
CREATE TABLE projects (
    person TEXT NOT NULL REFERENCES people, customer TEXT NOT NULL, project TEXT NOT NULL,
    activity TEXT NOT NULL, price_type TEXT NOT NULL, time_type TEXT NOT NULL);
CREATE TABLE hours (
    person TEXT NOT NULL, id TEXT NOT NULL, received TEXT NOT NULL, date TEXT NOT NULL,
    customer TEXT NOT NULL, new_customer INTEGER NOT NULL, project TEXT NOT NULL,
    activity TEXT NOT NULL, price_type TEXT NOT NULL, time_type TEXT NOT NULL,
    worked INTEGER NOT NULL, chargeable INTEGER NOT NULL, comment TEXT NOT NULL,
    invoice_text TEXT NOT NULL, PRIMARY KEY (person, id));
"""

# ---- On both sides


def _labels() -> Fields:
    labels = tr("Customer"), tr("Project"), tr("Activity"), tr("Price type"), tr("Time type")
    return dict(zip(_CHOSEN, labels, strict=True))


def _options(choices: list[list[str]], line: Row, column: str) -> list[str] | None:
    """What a column may hold, given those before it. None means any text."""
    at = _CHOSEN.index(column)
    if line["new_customer"] and column in ("customer", "project"):
        return None
    if column in _WORK and not line["new_customer"]:
        choices = [row for row in choices if row[:at] == [line[each] for each in _WORK[:at]]]
    return sorted({row[at] for row in choices}, key=values.fold)


def _worked(typed: str) -> int:
    if not typed or not (seconds := values.duration(typed)):
        raise Refusal("Say how long you worked, as more than 0 hours (--worked).")
    return seconds


# ---- At the kiosk


def _choices(call: Call) -> list[list[str]]:
    query = f"SELECT DISTINCT {', '.join(_CHOSEN)} FROM projects WHERE person = ? ORDER BY rowid"
    return [list(row) for row in call.database.all(query, call.person)]


def _report(call: Call) -> Answer:
    if outbox.has_arrived(call, "hours"):
        return {}
    line: Row = {column: call.get(column, values.text) for column in _CHOSEN}
    line |= {
        "customer": call.get("customer", values.name),
        "new_customer": call.get("new_customer", bool),
        "date": call.get("date", values.day),
        "worked": call.get("worked", _worked),
        "chargeable": call.get("chargeable", values.duration),
        "comment": call.get("comment", values.long_text),
        "invoice_text": call.get("invoice_text", values.long_text),
    }
    choices = _choices(call)
    for column, label in _labels().items():
        options = _options(choices, line, column)
        if options is not None and line[column] not in options:
            raise Refusal("{label}: “{value}” is not yours.", label=label, value=line[column])
    outbox.receive(call, "hours", line)
    return {}


def _check_project(database: Database, row: Row) -> None:
    known_person(database, row["person"])


# ---- On the device


def _fetch_choices(device: Device) -> None:
    device.database.set(f"choices of {device.person}", json.dumps(device.ask("choices")["rows"]))


def _kept_choices(device: Device) -> list[list[str]]:
    choices: list[list[str]] = json.loads(
        device.database.get(f"choices of {device.person}") or "[]"
    )
    if not choices:
        raise Refusal("You have no projects. If the kiosk has new ones, “sync” fetches them.")
    return choices


def _earlier(device: Device, typed: str) -> Fields:
    lines = {str(each.number): each.fields for each in outbox.entries(device, "hours")}
    if lines and values.fold(typed) in ("last", "derniere"):
        return [*lines.values()][-1]
    if typed not in lines:
        raise Refusal("You have no number {number}.", number=values.text(typed))
    return lines[typed]


def _choose_work(choices: list[list[str]], given: Row, earlier: Fields) -> Fields:
    line = {"new_customer": "" if given["customer"] else earlier.get("new_customer", "")}
    if given["new_customer"] is not None:
        given = given | {"customer": values.name(given["new_customer"])}
        line["new_customer"] = "yes"
    for column, label in _labels().items():
        wanted = earlier.get(column) if given[column] is None else given[column]
        if (options := _options(choices, line, column)) is None:
            line[column] = values.text(wanted or "")
        else:
            line[column] = terminal.choose(label, options, wanted)
        # The earlier project and activity do not go with another customer or project.
        if column in _WORK and line[column] != earlier.get(column):
            earlier = {name: value for name, value in earlier.items() if name not in _WORK}
    return line


def _add(device: Device, arguments: Namespace) -> None:
    given, earlier = vars(arguments), _earlier(device, arguments.like) if arguments.like else {}
    line = _choose_work(_kept_choices(device), given, earlier)
    asks = terminal.is_interactive() and arguments.worked is None and not earlier

    def fill(column: str, label: str, check: Callable[[str], object], default: str) -> None:
        if given[column] is None and asks:
            line[column] = terminal.prompt(label, check, default)
        else:
            line[column] = default if given[column] is None else given[column]
            check(line[column])

    fill("date", tr("Date"), device.day, device.day("today"))
    fill("worked", tr("Worked"), _worked, earlier.get("worked", ""))
    # An earlier line's chargeable time goes only with its worked time.
    same = earlier["chargeable"] if earlier and arguments.worked is None else line["worked"]
    fill("chargeable", tr("Chargeable"), values.duration, same)
    fill("comment", tr("Comment"), values.long_text, earlier.get("comment", ""))
    fill("invoice_text", tr("Invoice text"), values.long_text, earlier.get("invoice_text", ""))
    outbox.post(device, "hours", line | {"date": device.day(line["date"])})


def _list(device: Device, arguments: Namespace) -> None:
    rows = [["#", tr("Date"), *_labels().values(), tr("Worked"), tr("Chargeable"), tr("Status")]]
    for entry in outbox.entries(device, "hours"):
        line = entry.fields
        times = [
            decimal(values.duration(line[each]) / 3600, 2) for each in ("worked", "chargeable")
        ]
        chosen = [line[each] for each in _CHOSEN]
        rows.append([str(entry.number), line["date"], *chosen, *times, entry.status])
    terminal.table(rows)


def _show_choices(device: Device, arguments: Namespace) -> None:
    terminal.table([[*_labels().values()], *_kept_choices(device)])


def _visitor_commands(add: AddVisitorCommand) -> None:
    report = add("report", _add, "report worked time; with no options, it asks")
    report.add_argument("--like", metavar="NUMBER", help="start from an earlier line, or “last”")
    customer = report.add_mutually_exclusive_group()
    customer.add_argument("--customer")
    customer.add_argument("--new-customer", metavar="NAME", help="one that is not registered yet")
    for option in "--project", "--activity", "--price-type", "--time-type":
        report.add_argument(option)
    report.add_argument("--date", help="today, unless told otherwise")
    report.add_argument("--worked", metavar="HOURS", help="such as 7.5 or 7:30")
    report.add_argument("--chargeable", metavar="HOURS", help="as worked, unless told otherwise")
    report.add_argument("--comment")
    report.add_argument("--invoice-text")
    add("hours", _list, "list the lines that you have written on this device")
    add("projects", _show_choices, "list what you can report time on")


SERVICE = Service(
    schema=_SCHEMA,
    sheets={
        "projects": Sheet(
            {"person": values.identifier} | dict.fromkeys(_CHOSEN, values.name),
            check=_check_project,
        )
    },
    exports={
        "hours": """SELECT date, person, name, customer,
            iif(new_customer, 'yes', 'no') AS new_customer, project, activity, price_type,
            time_type, worked / 3600.0 AS worked, chargeable / 3600.0 AS chargeable, comment,
            invoice_text, received
            FROM hours LEFT JOIN people ON people.id = person ORDER BY hours.rowid"""
    },
    handlers={"choices": lambda call: {"rows": _choices(call)}, "hours": _report},
    visitor_commands=_visitor_commands,
    refresh=_fetch_choices,
)
