"""What a service is made of. Each file in `services` fills in one `Service`."""

from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from datetime import datetime
from typing import TYPE_CHECKING, Any, TypeAlias

from .keys import Keys
from .messages import NotNow
from .protocol import Answer
from .sheets import Parser, Row
from .storage import Database
from .values import T

if TYPE_CHECKING:
    from .device import Device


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


@dataclass(frozen=True)
class Sheet:
    """A table that the administrator loads from CSV, in place of what it held."""

    columns: Mapping[str, Parser]
    optional: tuple[str, ...] = ()
    unique: tuple[str, ...] = ()  # each of these columns, by itself
    check: Callable[[Database, Row], None] = lambda database, row: None


# Adds a command, given its name, the function that carries it out, and a line of help.
AddVisitorCommand: TypeAlias = Callable[
    [str, Callable[["Device", Namespace], None], str], ArgumentParser
]
AddAdminCommand: TypeAlias = Callable[
    [str, Callable[[Database, Namespace], None], str], ArgumentParser
]


@dataclass(frozen=True)
class Service:
    schema: str
    sheets: Mapping[str, Sheet]
    exports: Mapping[str, str]  # queries, by name
    # What a handler wrote is kept even if it then refuses, so it checks before it writes.
    handlers: Mapping[str, Callable[[Call], Answer]]
    visitor_commands: Callable[[AddVisitorCommand], None]
    admin_commands: Callable[[AddAdminCommand], None] = lambda add: None
    # Fetches what the device needs while it is away from the kiosk.
    refresh: Callable[["Device"], None] = lambda device: None
