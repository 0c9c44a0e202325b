"""Reads values as people type them and as spreadsheets save them."""

import re
import unicodedata
from collections.abc import Callable
from contextlib import suppress
from datetime import date, datetime
from decimal import Decimal
from typing import TypeVar

from .messages import Refusal

T = TypeVar("T")

# Control characters, which could command a terminal or reverse the direction of text.
UNSAFE = re.compile("[\0-\x1f\x7f-\x9f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")

_YEAR_FIRST = re.compile(r"(\d{4})[-/.](\d\d?)[-/.](\d\d?)")
_YEAR_LAST = re.compile(r"(\d\d?)([-/.]) ?(\d\d?)\2 ?(\d{4}|(?<!-)\d\d)")
_MONTH_NAMED = "%d %b %Y", "%d %B %Y", "%b %d %Y", "%B %d %Y", "%d %b %y"
_EITHER_MARK = re.compile(r"[1-9]\d{0,2}[.,]\d{3}")


def text(typed: str, limit: int = 80) -> str:
    """One line, which may be empty."""
    line = unicodedata.normalize("NFC", " ".join(re.sub("[\u200b\ufeff]", "", typed).split()))
    if len(line) > limit:
        raise Refusal("“{start}…” has more than {limit} characters.", start=line[:20], limit=limit)
    if found := UNSAFE.search(line):
        raise Refusal("A text cannot hold the character U+{code:04X}.", code=ord(found[0]))
    return line


def long_text(typed: str) -> str:
    return text(typed, 400)


def name(typed: str) -> str:
    if not (line := text(typed)):
        raise Refusal("A value is missing.")
    return line


def identifier(typed: str) -> str:
    return name(typed.casefold())


def optional(parse: Callable[[str], T]) -> Callable[[str], T | None]:
    return lambda typed: parse(typed) if text(typed) else None


def fold(words: str) -> str:
    """For comparing: without case, accents, ligatures or curly apostrophes."""
    plain = words.casefold().replace("œ", "oe").replace("\u2019", "'")
    if plain.isascii():  # the rest is slow over a large table
        return plain
    letters = unicodedata.normalize("NFKD", plain)
    return "".join(each for each in letters if not unicodedata.combining(each))


def _figures(typed: str) -> str:
    return unicodedata.normalize("NFKC", name(typed)).lower()


def whole(typed: str) -> int:
    if not re.fullmatch(r"\d{1,9}([.,]00?)?", figures := _figures(typed)):
        raise Refusal("“{typed}” is not a whole number.", typed=figures)
    return int(re.split("[.,]", figures)[0])


def _bare_number(typed: str) -> str:
    return re.sub("[ '\u2019]", "", _figures(typed).strip("%€$£ "))


def decimal_mark(typed: str) -> str | None:
    """The decimal mark that this number uses, or None if the number does not reveal it."""
    marks = re.findall("[.,]", figures := _bare_number(typed))
    if not marks or _EITHER_MARK.fullmatch(figures):
        return None
    return str(marks[-1]) if marks.count(marks[-1]) == 1 else ".,".replace(marks[-1], "")


def number(typed: str, mark: str | None = None) -> float:
    """Parses a number of 0 or more. `mark` is the decimal mark to assume in one such as 1,234."""
    figures, mark = _bare_number(typed), decimal_mark(typed) or mark
    if not mark and _EITHER_MARK.fullmatch(figures):
        raise Refusal(
            "The mark in “{typed}” could be for decimals or for thousands. "
            "Add a fourth decimal, or leave the mark out.",
            typed=figures,
        )
    mark, thousands = (",", ".") if mark == "," else (".", ",")
    digits = rf"(\d{{1,12}}|[1-9]\d{{0,2}}([{thousands}]\d{{3}}){{1,3}})"
    if not re.fullmatch(rf"({digits}([{mark}]\d+)?|[{mark}]\d+)(e[-+]?0?\d)?", figures):
        raise Refusal("“{typed}” is not a number from 0 up.", typed=name(typed))
    return float(figures.replace(thousands, "").replace(mark, "."))


def _bare_date(typed: str) -> str:
    return re.sub(r"[ t](0?0:00(:00)?|12:00(:00)? am)$", "", _figures(typed))


def date_order(typed: str) -> str | None:
    """Either "dmy" or "mdy", if this date can be read in only one of the two."""
    if not (found := _YEAR_LAST.fullmatch(_bare_date(typed))):
        return None
    if found[2] == "." or int(found[1]) > 12:
        return "dmy"
    return "mdy" if int(found[3]) > 12 else None


def day(typed: str, order: str | None = None) -> str:
    """As YYYY-MM-DD. `order` is that of every date whose year comes last."""
    figures, parts = _bare_date(typed), (0, 0, 0)
    if found := _YEAR_FIRST.fullmatch(figures):
        parts = int(found[1]), int(found[2]), int(found[3])
    elif found := _YEAR_LAST.fullmatch(figures):
        first, second, order = int(found[1]), int(found[3]), order or date_order(typed)
        if not order and first != second:
            raise Refusal(
                "The date “{typed}” is ambiguous: the day or the month could be first. "
                "Write it as YYYY-MM-DD.",
                typed=figures,
            )
        year = int(found[4]) + 2000 * (len(found[4]) == 2)
        parts = (year, first, second) if order == "mdy" else (year, second, first)
    else:
        for pattern in _MONTH_NAMED:
            with suppress(ValueError):
                parts = datetime.strptime(re.sub("[-, ]+", " ", figures), pattern).timetuple()[:3]
    with suppress(ValueError):
        if 2000 <= parts[0] < 2100:
            return date(*parts).isoformat()
    raise Refusal("“{typed}” is not a date. Write it as YYYY-MM-DD.", typed=name(typed))


def clock(typed: str) -> str:
    """As HH:MM, up to 24:00."""
    pattern = r"(\d\d?)(?: ?h|(?:[:.]| ?h ?)([0-5]\d)(?::00)?)? ?(?:([ap])\.?m\.?)?"
    if found := re.fullmatch(pattern, _figures(typed)):
        hour, half = int(found[1]), found[3]
        time = f"{hour % 12 + 12 * (half == 'p') if half else hour:02}:{found[2] or '00'}"
        if time <= "24:00" and (not half or 1 <= hour <= 12):
            return time
    raise Refusal("“{typed}” is not a time of day, such as 14:30.", typed=name(typed))


def duration(typed: str) -> int:
    """In seconds, which hold both 7:20 and 7.33 hours exactly."""
    figures, seconds = _figures(typed).replace(" ", ""), -1
    if found := re.fullmatch(r"(\d\d?)[:h]([0-5]\d)(m|min)?", figures):
        seconds = 3600 * int(found[1]) + 60 * int(found[2])
    elif found := re.fullmatch(r"(\d\d?|\d{0,2}[.,]\d\d?)h?", figures):
        seconds = int(3600 * Decimal(found[1].replace(",", ".")))
    if not 0 <= seconds <= 24 * 3600:
        raise Refusal("“{typed}” is not from 0 to 24 hours, such as 7.5 or 7:30.", typed=figures)
    return seconds


def barcode(typed: str) -> str:
    """A GTIN, as 8, 13 or 14 digits. A spreadsheet may have taken it for a number."""
    digits = re.sub(r"[-' ]|[.,]00?$|[.,](?=\d{3}\b)", "", _figures(typed))
    weighted = zip(digits[::-1], [1, 3] * 7, strict=False)
    if not re.fullmatch("[0-9]{6,14}", digits) or sum(int(d) * w for d, w in weighted) % 10:
        raise Refusal("“{typed}” is not a barcode, or has a mistake in it.", typed=name(typed))
    digits = digits.lstrip("0")
    return digits.zfill(8 if len(digits) <= 8 else 13)
