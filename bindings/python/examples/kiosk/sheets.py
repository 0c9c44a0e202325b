"""Reads CSV files as spreadsheets save them, and writes ones that are safe to open."""

import csv
import io
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any, TypeAlias

from . import values
from .messages import Problem, decimal
from .storage import Database

Parser: TypeAlias = Callable[[str], object]
Row: TypeAlias = dict[str, Any]

MAX_CHARACTERS = 20_000_000
_TITLE_ROWS = 20
_SPOILT = re.compile(r"#N/[AD]|#NV|#[A-ZÉ/0]+[!?]|#{3,}|Err ?:\d{3}|\d([.,]\d+)?E\+[1-9]\d")
# Matches where a formula could start. A spreadsheet may split cells at any of these separators.
_FORMULA = re.compile(r"(?:^|(?<=[,;\t\r\n]))(?=[\s\"]*[-+=@\uff0b\uff0d\uff1d\uff20])")


@dataclass(frozen=True)
class Sheet:
    """A table that the administrator loads from CSV, in place of what it held."""

    columns: Mapping[str, Parser]
    optional: tuple[str, ...] = ()  # these may be missing, and their empty cells are None
    unique: tuple[str, ...] = ()  # each of these columns, by itself
    check: Callable[[Database, Row], object] = lambda database, row: None


def read(
    path: Path, sheet: Sheet, encoding: str, date_order: str | None
) -> tuple[dict[int, Row], list[str]]:
    """The rows by the number that a spreadsheet shows, and the headings that were ignored."""
    text, columns, optional = _text(path, encoding), sheet.columns, sheet.optional
    delimiter, top, headings = _find_headings(text, [c for c in columns if c not in optional])
    known = {_key(column): column for column in columns}
    places = {known[key]: at for at, key in enumerate(map(_key, headings)) if key in known}
    for column, at in places.items():
        if _key(column) in map(_key, headings[:at]):
            raise Problem(f"row {top} has the column “{column}” twice.")

    cells = _cells(text, delimiter, top, headings, places)
    parsers = _settle(columns, cells, delimiter, date_order)
    rows: dict[int, Row] = {number: {} for number in cells}
    for number, row in cells.items():
        for column, parse in parsers.items():
            cell = row.get(column, "")
            try:
                if _SPOILT.fullmatch(cell.strip()):
                    raise Problem(f"“{cell}” is a failed formula, or was rounded. Save it as text.")
                empty = column in optional and not cell.strip()
                rows[number][column] = None if empty else parse(cell)
            except Problem as problem:
                raise Problem(f"row {number}, column “{column}”: {problem}") from None
    return rows, [each.strip() for each in headings if _key(each) not in ("", *known)]


def write(headings: Sequence[str], rows: Iterable[Sequence[object]], delimiter: str = ",") -> bytes:
    """In UTF-8 with a byte-order mark, without which Excel garbles accents."""

    def cell(value: object) -> object:
        if isinstance(value, float):
            return decimal(value).replace(".", "," if delimiter == ";" else ".")
        return _FORMULA.sub("'", value) if isinstance(value, str) else value

    file = io.StringIO()
    csv.writer(file, delimiter=delimiter).writerows([headings, *(map(cell, row) for row in rows)])
    return file.getvalue().encode("utf-8-sig")


def _text(path: Path, encoding: str) -> str:
    try:
        with path.open(encoding=encoding, newline="") as file:
            text = file.read(MAX_CHARACTERS + 1)
    except (UnicodeError, LookupError):
        advice = "Save it as CSV in UTF-8, or give its --encoding, such as cp1252 or utf-16."
        raise Problem(f"it is not text in {encoding}. {advice}") from None
    if len(text) > MAX_CHARACTERS:
        raise Problem(f"it has more than {MAX_CHARACTERS:,} characters.")
    return text.removeprefix("\ufeff")


def _key(heading: str) -> str:
    return re.sub(r"[\W_]", "", values.fold(heading))


def _records(text: str, delimiter: str, *, strict: bool) -> Iterable[tuple[int, list[str]]]:
    file = io.StringIO(text, newline="")
    return enumerate(csv.reader(file, delimiter=delimiter, skipinitialspace=True, strict=strict), 1)


def _find_headings(text: str, needed: list[str]) -> tuple[str, int, list[str]]:
    """The first row that names every needed column also tells the separator."""
    fewest = needed
    for delimiter in ",;\t":
        with suppress(csv.Error):
            for number, cells in islice(_records(text, delimiter, strict=False), _TITLE_ROWS):
                missing = [each for each in needed if _key(each) not in map(_key, cells)]
                if not missing:
                    return delimiter, number, cells
                fewest = min(fewest, missing, key=len)
    raise Problem(f"no row of headings has these columns: {', '.join(fewest)}.")


def _cells(
    text: str, delimiter: str, top: int, headings: list[str], places: dict[str, int]
) -> dict[int, dict[str, str]]:
    width = max(at for at, heading in enumerate(headings, 1) if heading.strip())
    keys, found, number = [*map(_key, headings[:width])], {}, 0
    try:
        for number, cells in _records(text, delimiter, strict=True):
            if number <= top or not "".join(cells).strip():
                continue
            if _key(cells[0]) == keys[0] and [*map(_key, cells[:width])] == keys:
                continue  # the headings again, where two tables were joined
            if "".join(cells[width:]).strip():
                raise Problem(f"row {number} has more cells than there are headings.")
            if _key(cells[0]) in ("total", "totals", "totaux"):
                raise Problem(f"row {number} is a row of totals. Remove it.")
            found[number] = {column: cells[at] for column, at in places.items() if at < len(cells)}
    except csv.Error:
        raise Problem(f"row {number + 1} has a stray quotation mark, or a huge cell.") from None
    if not found:
        raise Problem("it has no rows below its headings.")
    return found


def _settle(
    columns: Mapping[str, Parser],
    cells: dict[int, dict[str, str]],
    delimiter: str,
    date_order: str | None,
) -> dict[str, Parser]:
    """Infers the file's date order and decimal mark from the cells that are unambiguous."""

    def shown(kind: Parser, shown_by: Callable[[str], str | None]) -> set[str]:
        found = set()
        for column in (column for column, parse in columns.items() if parse is kind):
            for row in cells.values():
                with suppress(Problem):  # reported when the cell is parsed
                    found.add(shown_by(row.get(column, "")))
        return {each for each in found if each}

    marks, orders = shown(values.number, values.decimal_mark), shown(values.day, values.date_order)
    order = date_order or (orders.pop() if len(orders) == 1 else None)

    # If no number shows the decimal mark, the separator hints at the locale's.
    usual = {",": ".", ";": ","}.get(delimiter, "")

    def number(cell: str) -> float:
        if not marks and usual in cell:
            return values.number(cell, usual)
        return values.number(cell, min(marks) if len(marks) == 1 else None)

    day = partial(values.day, order=order)
    settled: dict[Parser, Parser] = {values.number: number, values.day: day}
    return {column: settled.get(parse, parse) for column, parse in columns.items()}
