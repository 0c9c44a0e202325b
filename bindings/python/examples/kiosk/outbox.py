"""Keeps a visitor's entries on the device until the kiosk has them.

An entry is resent until the kiosk acknowledges it, and has an id by which the kiosk detects
repeats. So it is recorded exactly once, even if sound is lost or either side stops.
"""

import json
import secrets
from dataclasses import dataclass

from . import values
from .commands import visitor_command
from .device import PATIENCE, Device
from .messages import NotNow, NotSent, Refusal, tr
from .protocol import Fields
from .service import Call
from .terminal import say, tell

_GLANCE = 4  # seconds to listen for a kiosk that may well not be there
_STAYS = "What was refused stays on this device, until “sync” delivers it or you “drop” it."


@dataclass(frozen=True)
class Entry:
    number: int
    kind: str  # the kiosk's handler
    fields: Fields
    state: str  # waiting, unsure (it may have arrived), refused or arrived
    refusal: str

    @property
    def status(self) -> str:
        if self.state == "refused":
            return tr("refused: {why}", why=self.refusal)
        return tr("arrived") if self.state == "arrived" else tr("waiting")


def entries(device: Device, kind: str | None = None) -> list[Entry]:
    query = "SELECT number, kind, fields, state, refusal FROM outbox WHERE person = ? ORDER BY 1"
    rows = device.database.all(query, device.person)
    return [Entry(n, k, json.loads(f), s, r) for n, k, f, s, r in rows if kind in (None, k)]


def post(device: Device, kind: str, fields: Fields) -> None:
    """Stores an entry, and delivers it if the kiosk is near."""
    text = json.dumps(fields | {"id": secrets.token_hex(12), "writer": device.person})
    entry = {"person": device.person, "kind": kind, "fields": text}
    number = device.database.insert("outbox", entry)
    say(tr("Kept as number {number}.", number=number))
    deliver_if_possible(device)
    if any(each.number == number and each.state == "refused" for each in entries(device)):
        raise Refusal(_STAYS)


def deliver_if_possible(device: Device) -> None:
    try:
        _deliver(device, ("waiting", "unsure"), _GLANCE)
    except NotNow as why:
        tell(tr("{why} What you wrote waits for your next visit.", why=why))


def deliver_all(device: Device) -> None:
    """Also tries again what was refused, since the kiosk's tables may have changed."""
    _deliver(device, ("waiting", "unsure", "refused"), PATIENCE)
    if any(each.state == "refused" for each in entries(device)):
        raise Refusal(_STAYS)


def _deliver(device: Device, states: tuple[str, ...], patience: float) -> None:
    for entry in entries(device):
        # Marking fails if another process has dropped or delivered it meanwhile.
        if entry.state not in states or not _mark(device, entry, "unsure"):
            continue
        try:
            device.ask(entry.kind, entry.fields, patience)
        except NotSent:
            _mark(device, entry, entry.state, entry.refusal)
            raise
        except NotNow:
            raise
        except Refusal as refusal:
            _mark(device, entry, "refused", str(refusal))
            tell(tr("Number {number} was refused: {why}", number=entry.number, why=refusal))
        else:
            _mark(device, entry, "arrived")
            say(tr("Number {number} has arrived.", number=entry.number))


def _mark(device: Device, entry: Entry, state: str, refusal: str = "") -> bool:
    query = "UPDATE outbox SET state = ?, refusal = ? WHERE number = ? AND state != 'arrived'"
    return device.database.run(query, (state, refusal, entry.number)).rowcount > 0


@visitor_command("drop", "drop a line or an answer that waits", {"number": ""})
def _drop(device: Device, number: str) -> None:
    wanted = values.whole(number)
    query = "DELETE FROM outbox WHERE number = ? AND person = ? AND state IN ('waiting', 'refused')"
    if device.database.run(query, (wanted, device.person)).rowcount:
        say(tr("Number {number} is dropped.", number=wanted))
    elif any(entry.number == wanted for entry in entries(device)):
        raise Refusal("Number {number} has been sent, and cannot be dropped.", number=wanted)
    else:
        raise Refusal("You have no number {number}.", number=wanted)


def has_arrived(call: Call, table: str) -> bool:
    """For a handler: whether the kiosk has this entry already."""
    if call.get("writer", str) != call.person:  # someone else logged in during the delivery
        raise NotNow("Log in first.")
    query = f"SELECT 1 FROM {table} WHERE person = ? AND id = ?"
    return bool(call.database.one(query, call.person, call.get("id", values.name)))


def receive(call: Call, table: str, row: dict[str, object]) -> None:
    entry = {"person": call.person, "id": call.get("id", values.name), "received": call.stamp}
    call.database.insert(table, entry | row)
