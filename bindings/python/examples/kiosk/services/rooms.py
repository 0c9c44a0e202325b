"""Attendance, what is on in a room, and booking it."""

import sqlite3
from datetime import datetime

from .. import presence, terminal, values
from ..commands import admin_command, visitor_command
from ..device import Device
from ..messages import Problem, Refusal, tr
from ..protocol import Answer
from ..service import EXPORTS, SCHEMAS, SHEETS, Call, handler
from ..sheets import Row, Sheet
from ..storage import Database
from ..terminal import say
from .login import known_person

# Dates and times are the kiosk's local ones, as YYYY-MM-DD and HH:MM. An end is not included.
SCHEMAS.append("""
CREATE TABLE rooms (
    room TEXT PRIMARY KEY COLLATE NOCASE, major INTEGER NOT NULL UNIQUE, seats INTEGER, about TEXT);
CREATE TABLE timetable (
    person TEXT NOT NULL REFERENCES people, room TEXT NOT NULL COLLATE NOCASE REFERENCES rooms,
    date TEXT NOT NULL, start TEXT NOT NULL, end TEXT NOT NULL, title TEXT NOT NULL);
CREATE INDEX timetable_by_day ON timetable (room, date);
CREATE TABLE attendance (
    person TEXT NOT NULL, room TEXT NOT NULL COLLATE NOCASE, date TEXT NOT NULL,
    time TEXT NOT NULL, title TEXT NOT NULL);
CREATE INDEX attendance_by_day ON attendance (person, date);
CREATE TABLE bookings (
    number INTEGER PRIMARY KEY AUTOINCREMENT, person TEXT NOT NULL,
    room TEXT NOT NULL COLLATE NOCASE REFERENCES rooms, date TEXT NOT NULL, start TEXT NOT NULL,
    end TEXT NOT NULL);
CREATE INDEX bookings_by_day ON bookings (room, date);
""")
EXPORTS["attendance"] = """SELECT date, time, person, name, room, title
    FROM attendance LEFT JOIN people ON id = person ORDER BY attendance.rowid"""
EXPORTS["bookings"] = """SELECT number, date, start, end, room, person, name
    FROM bookings LEFT JOIN people ON id = person ORDER BY number"""

# ---- At the kiosk


def _date_and_time(moment: datetime) -> tuple[str, str]:
    return f"{moment:%Y-%m-%d}", f"{moment:%H:%M}"


def _uses(database: Database, room: str, date: str, start: str, end: str) -> list[sqlite3.Row]:
    """The timetable's entries, which have no number, and the bookings that overlap a time."""
    overlap = "WHERE room = :room AND date = :date AND start < :end AND end > :start"
    query = f"""SELECT start, end, title, NULL AS number, NULL AS person FROM timetable {overlap}
        UNION SELECT start, end, NULL, number, person FROM bookings {overlap} ORDER BY 1, 2"""
    return database.run(query, {"room": room, "date": date, "start": start, "end": end}).fetchall()


def _describe(use: sqlite3.Row, person: str) -> str:
    if use["person"] == person:
        return tr("your booking {number}", number=use["number"])
    return str(use["title"] or tr("booked"))


@handler("attend")
def _attend(call: Call) -> Answer:
    room, (date, time) = presence.locate(call)["room"], _date_and_time(call.now)
    here = "WHERE person = ? AND room = ? AND date = ?"
    query = f"SELECT * FROM timetable {here} AND start <= ? AND end > ? ORDER BY start DESC"
    if not (due := call.database.one(query, call.person, room, date, time, time)):
        raise Refusal("The timetable does not have you in {room} now.", room=room)
    # Match by time, so that reloading a changed timetable cannot record attendance twice.
    query = f"SELECT 1 FROM attendance {here} AND time >= ? AND time < ?"
    if call.database.one(query, call.person, room, date, due["start"], due["end"]):
        return {"say": tr("Your attendance at {title} was recorded already.", title=due["title"])}
    row = {"person": call.person, "room": room, "date": date, "time": time, "title": due["title"]}
    call.database.insert("attendance", row)
    return {"say": tr("Your attendance at {title} is recorded.", title=due["title"])}


@handler("room")
def _about(call: Call) -> Answer:
    room, (today, time) = presence.locate(call), _date_and_time(call.now)
    date = call.get("date", values.optional(values.day)) or today
    uses = _uses(call.database, room["room"], date, time if date == today else "00:00", "24:00")
    rows = [[f"{use['start']}-{use['end']}", _describe(use, call.person)] for use in uses]
    seats = room["seats"] and tr("Seats: {seats}.", seats=room["seats"])
    free = "" if rows else tr("Free for the rest of {date}.", date=date)
    parts = f"{room['room']}.", seats, room["about"], free
    return {"say": " ".join(filter(None, parts)), "rows": rows}


@handler("book")
def _book(call: Call) -> Answer:
    room, (today, time) = presence.locate(call)["room"], _date_and_time(call.now)
    date = call.get("date", values.optional(values.day)) or today
    start = call.get("start", values.optional(values.clock)) or time
    wanted = {"room": room, "date": date, "start": start, "end": call.get("end", values.clock)}
    _check_order(wanted)
    if (date, start) < (today, time):
        raise Refusal("That time has passed. To book from this minute, write “now”.")
    if uses := _uses(call.database, **wanted):
        taken = {"room": room, "what": _describe(uses[0], call.person), **uses[0]}
        raise Refusal("{room} is taken from {start} to {end}: {what}.", **taken)
    number = call.database.insert("bookings", wanted | {"person": call.person})
    said = tr("Booking {number}: {room} on {date}, {start} to {end}.", number=number, **wanted)
    return {"say": said}


def _check_order(row: Row) -> None:
    if row["start"] >= row["end"]:
        raise Refusal("The end, {end}, is not after the start, {start}.", **row)


@handler("cancel")
def _cancel(call: Call) -> Answer:
    number = call.get("number", values.whole)
    query = "DELETE FROM bookings WHERE number = ? AND person = ? AND (date, end) > (?, ?)"
    if not call.database.run(query, (number, call.person, *_date_and_time(call.now))).rowcount:
        raise Refusal("You have no booking {number} to come.", number=number)
    return {"say": tr("Booking {number} is cancelled.", number=number)}


# ---- For the administrator


def _check_room(database: Database, row: Row) -> None:
    if row["major"] > 65535:
        raise Problem("A major number is at most 65535.")


def known_room(database: Database, typed: str) -> sqlite3.Row:
    if not (room := database.one("SELECT * FROM rooms WHERE room = ?", values.name(typed))):
        raise Problem(f"There is no room “{typed}”. Load the rooms first.")
    return room


def _check_entry(database: Database, row: Row) -> None:
    known_person(database, row["person"])
    known_room(database, row["room"])
    _check_order(row)
    query = """SELECT number FROM bookings
        WHERE room = ? AND date = ? AND start < ? AND end > ? AND (date, end) > (?, ?)"""
    when = row["date"], row["end"], row["start"], *_date_and_time(datetime.now())
    if booking := database.one(query, row["room"], *when):
        raise Problem(f"Booking {booking[0]} has the room then. “cancel {booking[0]}” frees it.")


SHEETS["rooms"] = Sheet(
    {"room": values.name, "major": values.whole, "seats": values.whole, "about": values.long_text},
    optional=("seats", "about"),
    unique=("room", "major"),
    check=_check_room,
)
SHEETS["timetable"] = Sheet(
    {"person": values.identifier, "room": values.name, "date": values.day}
    | {"start": values.clock, "end": values.clock, "title": values.name},
    check=_check_entry,
)


@admin_command("cancel", "cancel anyone's booking", {"number": ""})
def _cancel_any(database: Database, number: str) -> None:
    if not database.run("DELETE FROM bookings WHERE number = ?", (values.whole(number),)).rowcount:
        raise Problem(f"There is no booking {number}.")
    say(f"Booking {number} is cancelled.")


# ---- On the device

_DATE = "today, unless told otherwise"


def _ask_here(device: Device, do: str, date: str | None = None, **fields: str) -> None:
    fields["date"] = device.day(date) if date else ""
    device.need_pass()  # before the wait for the beacons
    answer = device.ask(do, fields | presence.listen(device))
    say(answer["say"])
    terminal.table(answer["rows"])


@visitor_command("attend", "record that you are here, if the timetable has you here")
def _ask_attend(device: Device) -> None:
    _ask_here(device, "attend")


@visitor_command("room", "tell about the room that you are in", {"--date": _DATE})
def _ask_about(device: Device, date: str | None) -> None:
    _ask_here(device, "room", date)


@visitor_command(
    "book", "book this room", {"start": "such as 14:00, or “now”", "end": "", "--date": _DATE}
)
def _ask_book(device: Device, start: str, end: str, date: str | None) -> None:
    start = "" if values.fold(start) in ("now", "maintenant") else values.clock(start)
    _ask_here(device, "book", date, start=start, end=values.clock(end))


@visitor_command("cancel", "cancel a booking of yours", {"number": ""})
def _ask_cancel(device: Device, number: str) -> None:
    say(device.ask("cancel", {"number": str(values.whole(number))})["say"])
