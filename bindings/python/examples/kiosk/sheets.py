"""Reads CSV files as spreadsheets save them, and writes ones that are safe to open."""

import codecs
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

Parser: TypeAlias = Callable[[str], object]
Row: TypeAlias = dict[str, Any]

MAX_BYTES = 20_000_000
_TITLE_ROWS = 20
# A spreadsheet that splits on another separator than ours may begin a cell after any of them.
_FORMULA = re.compile(r"(?:^|(?<=[,;\t\r\n]))(?=[\s\"]*[-+=@\uff0b\uff0d\uff1d\uff20])")


@dataclass(frozen=True)
class Table:
    rows: dict[int, Row]  # by the number that a spreadsheet shows
    ignored: list[str]  # the headings of columns that were not asked for


def read(
    path: Path,
    columns: Mapping[str, Parser],
    optional: Sequence[str] = (),
    *,
    encoding: str | None = None,
    date_order: str | None = None,
) -> Table:
    """The `optional` columns may be missing, and their empty cells are None."""
    text = _decode(path, encoding)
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
                empty = column in optional and not cell.strip()
                rows[number][column] = None if empty else parse(cell)
            except Problem as problem:
                raise Problem(f"row {number}, column “{column}”: {problem}") from None
    return Table(rows, [each.strip() for each in headings if _key(each) not in ("", *known)])


def write(headings: Sequence[str], rows: Iterable[Sequence[object]], delimiter: str = ",") -> bytes:
    """In UTF-8 with a byte-order mark, without which Excel garbles accents."""

    def cell(value: object) -> object:
        if isinstance(value, float):
            return decimal(value).replace(".", "," if delimiter == ";" else ".")
        return _FORMULA.sub("'", value) if isinstance(value, str) else value

    file = io.StringIO()
    csv.writer(file, delimiter=delimiter).writerows([headings, *(map(cell, row) for row in rows)])
    return file.getvalue().encode("utf-8-sig")


def _decode(path: Path, encoding: str | None) -> str:
    with path.open("rb") as file:
        data = file.read(MAX_BYTES + 1)
    if len(data) > MAX_BYTES:
        raise Problem(f"it has more than {MAX_BYTES:,} bytes.")
    if data.startswith((b"PK\3\4", b"\xd0\xcf\x11\xe0")):
        raise Problem("it is a workbook. Save it as CSV.")
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        encoding = "utf-16"
    elif data.startswith(codecs.BOM_UTF8):
        encoding = "utf-8"
    # Windows-1252 reads almost any bytes, but Western text never has these.
    western = not re.search(rb"[\x80-\xff]{5}|\xc3[\x80-\xbf]", data)
    for each in [encoding] if encoding else ["utf-8"] + ["cp1252"] * western:
        with suppress(UnicodeError, LookupError):
            return data.decode(each).removeprefix("\ufeff")
    tried = encoding or "UTF-8 or Windows-1252"
    raise Problem(f"it is not in {tried}. Save it as UTF-8, or give an --encoding such as cp1251.")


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
    found, number = {}, 0
    try:
        for number, cells in _records(text, delimiter, strict=True):
            if number <= top or not "".join(cells).strip():
                continue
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
    """Lets the dates and numbers that can be read in one way only decide for the others."""

    def habit(kind: Parser, shown_by: Callable[[str], str | None]) -> str | None:
        shown = set()
        for column in (column for column, parse in columns.items() if parse is kind):
            for row in cells.values():
                with suppress(Problem):  # reported when the cell is parsed
                    shown.add(shown_by(row.get(column, "")))
        shown.discard(None)
        return shown.pop() if len(shown) == 1 else None

    mark = habit(values.number, values.decimal_mark)
    order = date_order or habit(values.day, values.date_order)

    # Failing that, the separator shows the locale.
    usual = {",": ".", ";": ","}.get(delimiter, "")

    def number(cell: str) -> float:
        return values.number(cell, mark or (usual if usual in cell else None))

    settled: dict[Parser, Parser] = {
        values.number: number,
        values.day: partial(values.day, order=order),
    }
    return {column: settled.get(parse, parse) for column, parse in columns.items()}
