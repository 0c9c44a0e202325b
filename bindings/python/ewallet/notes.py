"""Sealed notes between two contacts: 160 characters, which fit one SMS, or one frame of sound."""

import inspect
import os
import unicodedata
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, ClassVar, Self, TypeVar

from . import _values as values
from ._blocks import Gate
from ._errors import NoteError, error_for
from ._keys import SecretBytes, SecretKey, public_key
from ._library import ffi, lib
from ._lines import read_line, write_line
from ._values import Bytes, Entropy, Payload

__all__ = ["MAX_SEPTETS", "Contact", "Note", "Pairing", "PairingKey", "count", "find_sender"]

MAX_SEPTETS: int = lib.EW_NOTE_SEPTETS

_Name = TypeVar("_Name")


def _check_report(result: int, report: Any) -> None:
    """Raises the exception for a negative result, with what an ew_note_report adds."""
    if result >= 0:
        return
    character = chr(report.code_point) if report.position else None
    missing = lib.EW_NOTE_CHARACTERS - report.count if result == lib.EW_ERROR_NOTE_CUT_SHORT else 0
    about = ""
    if missing:
        about = f"{missing} of {lib.EW_NOTE_CHARACTERS} characters missing"
    elif character is not None:
        name = f"U+{report.code_point:04X} {unicodedata.name(character, '')}".rstrip()
        about = f"character {report.position}, {name}"
    error = error_for(result, about)
    if isinstance(error, NoteError):
        error.character, error.position, error.missing = character, report.position or None, missing
    raise error


def _measure(text: bytes) -> tuple[int, Any]:
    report = values.sized("ew_note_report")
    return lib.ew_note_count(text, len(text), report), report


def count(text: str) -> int:
    """The number of 7-bit GSM characters that a text needs, even above MAX_SEPTETS.

    Some characters, such as `€`, count as two. Raises NoteError for a character outside the GSM
    alphabet.
    """
    result, report = _measure(values.utf8("text", text))
    if result != lib.EW_ERROR_NOTE_TOO_LONG:
        _check_report(result, report)
    return int(report.count)


@dataclass(frozen=True)
class _Audible:
    """Public bytes that one frame of sound can carry."""

    data: bytes
    _kind: ClassVar[int]

    @classmethod
    def from_payload(cls, payload: Bytes) -> Self:
        """From the payload of a message that was heard."""
        return cls(cls._convert(lib.ew_note_unwrap, values.binary("payload", payload)))

    @property
    def payload(self) -> bytes:
        """For `ewallet.encode`."""
        return self._convert(lib.ew_note_wrap, self.data)

    @classmethod
    def _convert(cls, function: Any, data: bytes) -> bytes:
        return values.filled(function, lib.EW_NOTE_PAYLOAD_MAX_SIZE, cls._kind, data, len(data))


@dataclass(frozen=True)
class PairingKey(_Audible):
    """What each side gives the other to pair. It holds no secret. `str()` gives its line."""

    _kind = lib.EW_PAYLOAD_PAIRING

    def __post_init__(self) -> None:
        object.__setattr__(self, "data", values.exact("a pairing key", self.data))

    @classmethod
    def parse(cls, line: Payload) -> Self:
        return cls(read_line(line, lib.EW_LINE_PAIRING))

    def __str__(self) -> str:
        return write_line(lib.EW_LINE_PAIRING, self.data)


@dataclass(frozen=True)
class Note(_Audible):
    """A sealed note. `str()` gives its 160 characters."""

    _kind = lib.EW_PAYLOAD_NOTE

    def __post_init__(self) -> None:
        object.__setattr__(self, "data", values.exact("a note", self.data, lib.EW_NOTE_BYTES))

    @classmethod
    def parse(cls, text: Payload) -> Self:
        """Line breaks, spaces, a byte-order mark and decomposed accents do no harm."""
        data, report = values.payload(text, "text"), values.sized("ew_note_report")
        note = ffi.new("char[]", lib.EW_NOTE_BYTES)
        _check_report(lib.ew_note_parse(data, len(data), note, len(note), report), report)
        return cls(values.read(note, len(note)))

    def __str__(self) -> str:
        capacity = lib.EW_NOTE_TEXT_MAX_SIZE
        return values.filled_text(lib.ew_note_format, capacity, self.data, len(self.data))


class _Draft(SecretBytes):
    """A working copy of a contact's state. The contact adopts it only after it has been stored."""

    def __init__(self, state: Any) -> None:
        self._keep(state)

    def seal(self, text: bytes) -> Note:
        arguments = self._data, len(self._data), text, len(text)
        return Note(values.filled(lib.ew_note_seal, lib.EW_NOTE_BYTES, *arguments))

    def open(self, note: Note) -> str:
        data = values.instance("note", note, Note).data
        arguments = self._data, len(self._data), data, len(data)
        return values.filled_text(lib.ew_note_open, lib.EW_NOTE_TEXT_MAX_SIZE, *arguments)


class Contact(SecretBytes):
    """The keys shared with one other person, who sees the same `fingerprint`.

    Its state, from `reveal()` or given to a `store`, is secret: keep it in a vault, and keep only
    the newest. If a `store` raises, the contact is as it was.
    """

    fingerprint: str

    def __init__(self, state: Bytes) -> None:
        """Loads a stored state."""
        self._gate = Gate()
        data, capacity = values.binary("state", state), lib.EW_FINGERPRINT_MAX_SIZE
        self.fingerprint = values.filled_text(lib.ew_contact_fingerprint, capacity, data, len(data))
        self._keep(data)

    def seal(self, text: str, store: Callable[[bytes], object]) -> Note:
        """Gives the note only after `store(state)` has returned."""
        data = values.utf8("text", text)
        _check_report(*_measure(data))
        with self._gate, _Draft(self._pointer()) as draft:
            note = draft.seal(data)
            self._adopt(draft, store)
        return note

    def open(self, note: Note, store: Callable[[bytes, str], object]) -> str:
        """Gives the text only after `store(state, text)` has returned. A note opens once."""
        with self._gate, _Draft(self._pointer()) as draft:
            text = draft.open(note)
            self._adopt(draft, store, text)
        return text

    def _adopt(self, draft: _Draft, store: Callable[..., object], *text: str) -> None:
        if not callable(store):
            raise values.wrong_type("store", "a function", store)
        if inspect.isawaitable(store(draft.reveal(), *text)):
            raise TypeError("store must have finished when it returns, so it cannot be async")
        ffi.memmove(self._data, draft._data, len(self._data))

    def _sent(self, note: Note) -> bool:
        with self._gate, _Draft(self._pointer()) as draft:
            try:
                draft.open(note)
            except NoteError as error:
                return error.reason != "note_refused"
        return True

    def reveal(self) -> bytes:
        """The state, to be stored encrypted. Python cannot wipe this copy."""
        with self._gate:
            return super().reveal()

    def close(self) -> None:
        if hasattr(self, "_gate"):
            self._gate.close()
        super().close()


def find_sender(note: Note, contacts: Mapping[_Name, Contact]) -> _Name:
    """The name of the contact that can open a note, or else NoteError. It changes no contact."""
    values.instance("note", note, Note)
    if not isinstance(contacts, Mapping):
        raise values.wrong_type("contacts", "a mapping of names to Contact", contacts)
    for name, contact in contacts.items():
        if values.instance("each contact", contact, Contact)._sent(note):
            return name
    raise error_for(lib.EW_ERROR_NOTE_REFUSED)


class Pairing(SecretBytes):
    """One side of a pairing, with a fresh secret. Give `key` to the other side.

    To finish in another process, store `reveal()` encrypted, and give it to `resume`.
    """

    key: PairingKey

    def __init__(self, *, entropy: Entropy = os.urandom) -> None:
        self._gate = Gate()
        with SecretKey.generate(entropy) as secret:
            self.key = PairingKey(public_key(lib.ew_contact_public_key, secret))
            self._keep(secret._pointer())

    @classmethod
    def resume(cls, secret: Bytes) -> Self:
        return cls(entropy=lambda _: values.exact("secret", secret))

    def finish(self, theirs: PairingKey) -> Contact:
        """Closes the pairing, unless it refuses the key. Compare fingerprints before any note."""
        peer = ffi.new("ew_key *", [values.instance("theirs", theirs, PairingKey).data])
        with self._gate:
            arguments = ffi.cast("ew_key *", self._pointer()), peer
            state = values.filled(lib.ew_contact_pair, lib.EW_CONTACT_MAX_SIZE, *arguments)
            self.close()
        return Contact(state)
