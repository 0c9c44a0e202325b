"""What the package raises. An argument of the wrong type is a plain TypeError."""

from ._library import ffi, lib


class Error(Exception):
    """`reason` is the C error's name in lower case, such as "card_expired", if there is one."""

    reason: str | None = None


class InputError(Error, ValueError):
    """An argument's value cannot be used."""


class CardError(InputError):
    """A card's number, expiry, security code or holder is not valid."""


class CertificateError(InputError):
    """A certificate or a revocation list is damaged, out of date, untrusted or for another use."""


class TokenError(InputError):
    """A cryptogram or its EMV data is wrong or for another sale, or a token is used up."""


class ClockError(InputError):
    """The device's clock is not set: it gives a date before 2000."""


class NoteError(InputError):
    """A text cannot be sealed, or a note cannot be read or opened.

    `character` is the first bad character, if any, and `position` is its place, counted from 1.
    `missing` is the number of characters that a truncated note lacks. The `reason` is
    "note_refused" for a note that was replayed, altered or sent by someone else.
    """

    character: str | None = None
    position: int | None = None
    missing: int = 0


class PasswordError(InputError):
    """A password is wrong, or too short."""


class LockedOutError(Error):
    """There have been too many wrong passwords. The next may be tried in `wait` seconds."""

    wait: int = 0


class StateError(Error, RuntimeError):
    """A call is out of order, an offer is no longer open, or the object is closed."""


class AudioError(Error, OSError):
    """A sound device cannot be used."""


_REASONS: dict[int, str] = {
    getattr(lib, name): name.removeprefix("EW_ERROR_").lower()
    for name in dir(lib)
    if name.startswith("EW_ERROR_")
}
_KINDS: dict[type[Error], tuple[str, ...]] = {
    Error: ("self_test",),
    CardError: ("card_number", "card_length", "security_code", "card_expired"),
    CertificateError: (
        *("certificate", "untrusted", "certificate_expired", "application"),
        *("revoked", "revocations", "older_revocations"),
    ),
    TokenError: ("emv", "cryptogram", "other_sale", "cryptogram_date", "token_spent"),
    ClockError: ("clock",),
    NoteError: ("alphabet", *(each for each in _REASONS.values() if each.startswith("note_"))),
    PasswordError: ("password", "password_too_short"),
    LockedOutError: ("locked_out",),
    StateError: ("busy", "order", "counter", "offer_gone", "already_paid"),
}


def reason_for(result: int) -> str:
    return _REASONS[result]


def explain(result: int) -> str:
    return str(ffi.string(lib.ew_strerror(result)).decode())


def error_for(result: int, about: str = "") -> Error:
    reason = reason_for(result)
    kind = next((kind for kind, reasons in _KINDS.items() if reason in reasons), InputError)
    error = kind(f"{about}: {explain(result)}" if about else explain(result))
    error.reason = reason
    return error


def check(result: int, about: str = "") -> None:
    """Raises the exception for a negative result of the C library."""
    if result < 0:
        raise error_for(result, about)
