"""The registries of schemas, exports and handlers, which each file in `services` adds to."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, TypeAlias

from .device import Device
from .keys import Keys
from .messages import NotNow
from .protocol import Answer
from .sheets import Sheet
from .storage import Database
from .values import T


@dataclass(frozen=True)
class Call:
    """One request, at the kiosk, inside a transaction."""

    database: Database
    keys: Keys
    time: float
    fields: Mapping[str, Any] = field(repr=False)
    person: str = ""  # whose pass came with it

    @property
    def now(self) -> datetime:
        return datetime.fromtimestamp(self.time)

    @property
    def stamp(self) -> str:
        return f"{self.now:%Y-%m-%d %H:%M:%S}"

    def get(self, name: str, parse: Callable[[str], T]) -> T:
        value = self.fields.get(name, "")
        if not isinstance(value, str):
            raise NotNow("The message was not understood.")
        return parse(value)


Handler: TypeAlias = Callable[[Call], Answer]

SCHEMAS: list[str] = []
SHEETS: dict[str, Sheet] = {}
EXPORTS: dict[str, str] = {}  # queries, by name
HANDLERS: dict[str, Handler] = {}
FETCHERS: list[Callable[[Device], None]] = []  # each fetches data for offline use


def handler(name: str) -> Callable[[Handler], Handler]:
    """Registers a handler. A refusal does not roll back its writes, so it must check first."""
    return lambda function: HANDLERS.setdefault(name, function)
