"""People, their passwords, and the pass that a login gives."""

import hashlib
import hmac
import secrets
import unicodedata
from datetime import datetime

from .. import outbox, presence, terminal, values
from ..commands import admin_command, visitor_command
from ..device import Device
from ..keyring import device_key
from ..messages import NotNow, Problem, Refusal, tr
from ..protocol import Answer
from ..service import EXPORTS, FETCHERS, SCHEMAS, SHEETS, Call, handler
from ..sheets import Sheet
from ..storage import Database
from ..terminal import say

PASS_SECONDS = 8 * 3600
MAX_FAILURES = 5
SCRYPT_COST = 2**17  # 128 MiB, and about a third of a second

# Accounts have their own table, so that reloading `people` loses no passwords.
SCHEMAS.append("""
CREATE TABLE people (id TEXT PRIMARY KEY, name TEXT NOT NULL);
CREATE TABLE accounts (
    person TEXT PRIMARY KEY REFERENCES people, salt BLOB NOT NULL, cost INTEGER NOT NULL,
    hash BLOB NOT NULL, failures INTEGER NOT NULL DEFAULT 0);
CREATE TABLE passes (
    person TEXT PRIMARY KEY, device TEXT NOT NULL UNIQUE, hash BLOB NOT NULL UNIQUE,
    until REAL NOT NULL);
""")
SHEETS["people"] = Sheet({"id": values.identifier, "name": values.name}, unique=("id",))
EXPORTS["accounts"] = f"""SELECT id, name, CASE WHEN failures IS NULL THEN 'no password'
    WHEN failures >= {MAX_FAILURES} THEN 'suspended' ELSE 'active' END AS status
    FROM people LEFT JOIN accounts ON id = person ORDER BY id"""
_SUSPENDED = "The account is suspended. An administrator can lift that."

# ---- At the kiosk


def _slow_hash(password: str, salt: bytes, cost: int) -> bytes:
    data = unicodedata.normalize("NFC", password).encode()
    return hashlib.scrypt(data, salt=salt, n=cost, r=8, p=1, maxmem=2**30, dklen=32)


def _pass_hash(token: str) -> bytes:
    return hashlib.sha256(token.encode()).digest()


@handler("login")
def _log_in(call: Call) -> Answer:
    # First, so that only someone in a room can try passwords, or get an account suspended.
    room = presence.locate(call)
    person, device = call.get("id", values.identifier), call.get("device", values.name)
    name = _check_password(call.database, person, call.get("password", str))

    call.database.run("DELETE FROM passes WHERE until <= ?", (call.time,))
    query = "SELECT * FROM passes WHERE person = ? OR device = ?"
    for held in call.database.all(query, person, device):
        if held["device"] != device:
            raise Refusal("You are logged in on another device. Log out there first.")
        if held["person"] != person:
            raise Refusal("Someone else is logged in on this device. They must log out first.")
    token = secrets.token_urlsafe(16)
    row = person, device, _pass_hash(token), call.time + PASS_SECONDS
    call.database.run("REPLACE INTO passes VALUES (?, ?, ?, ?)", row)
    return {"pass": token, "name": name, "room": room["room"]}


def _check_password(database: Database, person: str, password: str) -> str:
    """Gives the person's name."""
    account = database.one("SELECT * FROM accounts JOIN people ON id = person WHERE id = ?", person)
    if not account:
        _slow_hash(password, b"", SCRYPT_COST)  # as slow as for an id that exists
        raise Refusal("Wrong id or password.")
    if account["failures"] >= MAX_FAILURES:
        raise Refusal(_SUSPENDED)
    tried = _slow_hash(password, account["salt"], account["cost"])
    failures = 0 if hmac.compare_digest(tried, account["hash"]) else account["failures"] + 1
    database.run("UPDATE accounts SET failures = ? WHERE person = ?", (failures, person))
    if failures >= MAX_FAILURES:
        raise Refusal(_SUSPENDED)
    if failures:
        raise Refusal("Wrong id or password.")
    return str(account["name"])


def holder(call: Call) -> str:
    """The person whose pass came with a request."""
    query = """SELECT person, failures FROM passes JOIN accounts USING (person)
        JOIN people ON id = person WHERE passes.hash = ? AND until > ?"""
    found = call.database.one(query, _pass_hash(call.get("pass", str)), call.time)
    if not found:
        raise NotNow("Log in first.")
    if found["failures"] >= MAX_FAILURES:
        raise NotNow(_SUSPENDED)
    return str(found["person"])


@handler("logout")
def _log_out(call: Call) -> Answer:
    """Logs out by the device's id, because it may have lost its pass in a restart."""
    call.database.run("DELETE FROM passes WHERE device = ?", (call.get("device", values.name),))
    return {}


# ---- For the administrator


def _end_pass(database: Database, person: str) -> None:
    database.run("DELETE FROM passes WHERE person = ?", (person,))


def known_person(database: Database, typed: str) -> str:
    if not database.one("SELECT 1 FROM people WHERE id = ?", person := values.identifier(typed)):
        raise Problem(f"Nobody has the id “{person}”. Load the people first.")
    return person


@admin_command("password", "set a person's password", {"id": ""})
def _set_password(database: Database, id: str) -> None:
    person, salt = known_person(database, id), secrets.token_bytes(16)
    hashed = _slow_hash(terminal.new_password(f"New password for {person}"), salt, SCRYPT_COST)
    query = """INSERT INTO accounts VALUES (?, ?, ?, ?, 0) ON CONFLICT DO UPDATE
        SET salt = excluded.salt, cost = excluded.cost, hash = excluded.hash"""
    with database.transaction():
        database.run(query, (person, salt, SCRYPT_COST, hashed))
        _end_pass(database, person)
    say(f"The password of {person} is set.")


@admin_command("lift", "lift a suspension", {"id": ""})
def _lift(database: Database, id: str) -> None:
    person = known_person(database, id)
    database.run("UPDATE accounts SET failures = 0 WHERE person = ?", (person,))
    say(f"{person} is not suspended now.")


@admin_command("release", "log a person out, as when a device is lost", {"id": ""})
def _release(database: Database, id: str) -> None:
    _end_pass(database, person := known_person(database, id))
    say(f"{person} is logged out, and may log in on any device.")


# ---- On the device


@visitor_command("login", "get a pass for 8 hours", {"id": ""})
def _ask_login(device: Device, id: str) -> None:
    device.issuer()  # refuses now, rather than after the password and the beacons
    person, key = values.identifier(id), device_key(device.id, PASS_SECONDS + 600)
    assert key
    fields = {"id": person, "device": device.id, "password": terminal.password(tr("Password"))}
    answer = device.ask("login", fields | presence.listen(device))
    device.keep_pass(person, answer["pass"], PASS_SECONDS, key)
    until = f"{datetime.fromtimestamp(device.clock() + PASS_SECONDS):%H:%M}"
    say(tr("Welcome to {room}, {name}. Your pass lasts until {until}.", **answer, until=until))
    for fetch in FETCHERS:
        fetch(device)


@visitor_command("logout", "give the pass back, which frees you and the device")
def _ask_logout(device: Device) -> None:
    if device.open_pass():
        outbox.deliver_if_possible(device)
    device.ask("logout", {"device": device.id})
    device.forget_pass()
    say(tr("You are logged out."))
