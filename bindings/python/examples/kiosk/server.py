"""The kiosk's side: from the bytes of a request to the bytes of its answer."""

import sqlite3
import time
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from . import protocol, values
from .keys import Keys
from .messages import NotNow, Refusal, language
from .protocol import Answer
from .service import HANDLERS, SCHEMAS, Call
from .services import login
from .storage import Database
from .terminal import tell

_SCHEMA = "CREATE TABLE seen (request TEXT PRIMARY KEY, time REAL NOT NULL, answer BLOB NOT NULL);"
_PAGE_BYTES = protocol.MAX_BYTES // 2


def open_database(folder: Path) -> Database:
    return Database(folder / "kiosk.db", _SCHEMA + "".join(SCHEMAS))


class Kiosk:
    def __init__(
        self, database: Database, keys: Keys, clock: Callable[[], float] = time.time
    ) -> None:
        self._database, self._keys, self._clock = database, keys, clock

    def handle(self, request: bytes) -> bytes:
        """Any change that the answer reports is on disk before the answer is returned."""
        spoken = language.set("en")
        try:
            call = Call(self._database, self._keys, self._clock(), protocol.unpack(request))
            language.set("fr" if call.get("language", str) == "fr" else "en")
            with self._database.transaction():
                return _answer_once(call)
        except Refusal as refusal:
            return _refuse(refusal)
        except sqlite3.Error as error:
            tell(f"The database cannot be used: {error}.")
            return _refuse(NotNow("The kiosk cannot store anything just now."))
        finally:
            language.reset(spoken)


def _refuse(refusal: Refusal) -> bytes:
    return protocol.pack({"refused": str(refusal), "for_now": isinstance(refusal, NotNow)})


def _answer_once(call: Call) -> bytes:
    """Answers a repeated request from storage, so that nothing is booked or counted twice.

    The exchange already rejects replayed sound, but a device that heard no answer asks again.
    """
    request = call.get("request", values.name)
    # By then the request's pass or beacon codes have run out.
    call.database.run("DELETE FROM seen WHERE time < ?", (call.time - 2 * login.PASS_SECONDS,))
    if seen := call.database.one("SELECT answer FROM seen WHERE request = ?", request):
        return bytes(seen["answer"])
    try:
        answer = _answer(call)
        sent = kept = protocol.pack(answer)
        if "pass" in answer:  # which must not be stored
            kept = _refuse(NotNow("The kiosk's answer was lost. Log in again."))
    except Refusal as refusal:
        sent = kept = _refuse(refusal)
    call.database.insert("seen", {"request": request, "time": call.time, "answer": kept})
    return sent


def _answer(call: Call) -> Answer:
    if (do := call.get("do", str)) not in HANDLERS:
        raise NotNow("The kiosk and this program are of different versions.")
    if do not in protocol.NEED_NO_PASS:
        call = replace(call, person=login.holder(call))
    start = call.get("from", values.optional(values.whole)) or 0
    return _page(HANDLERS[do](call), start)


def _page(answer: Answer, start: int) -> Answer:
    """Leaves the rows that fit, and says where the next page begins."""
    if "rows" not in answer:
        return answer
    rows, size = answer["rows"][start:], 0
    for count, row in enumerate(rows):
        size += len(protocol.to_json(row)) + 1
        if count and size > _PAGE_BYTES:
            return answer | {"rows": rows[:count], "next": start + count}
    return answer | {"rows": rows}
