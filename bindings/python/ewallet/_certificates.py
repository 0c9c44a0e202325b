"""Issuers, and the three one-line texts that `ew issuer` also reads and writes.

`str()` gives the line of an IssuerKey, a CertificateRequest or a Certificate, and `parse` reads it.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date, timedelta
from typing import Any, Self

from . import _values as values
from ._errors import check
from ._keys import SecretKey, key_pointer, public_key
from ._library import ffi, lib
from ._lines import read_line, write_line
from ._values import Payload

APPLICATION_PAYMENT: int = lib.EW_APPLICATION_PAYMENT
APPLICATION_PRIVATE: int = lib.EW_APPLICATION_PRIVATE


@dataclass(frozen=True)
class Identity:
    """What a certificate says."""

    name: str
    merchant_id: str
    terminal_id: str
    application: int
    last_day: date
    public_key: bytes


def _names(identity: Any) -> tuple[str, str, str]:
    read = values.string
    return read(identity.name), read(identity.merchant_id), read(identity.terminal_id)


def read_identity(struct: Any) -> Identity:
    last_day = values.day(struct.last_day)
    return Identity(*_names(struct), struct.application, last_day, bytes(struct.key.bytes))


@dataclass(frozen=True)
class IssuerKey:
    """The public key by which wallets and clients trust an issuer."""

    data: bytes

    def __post_init__(self) -> None:
        object.__setattr__(self, "data", values.exact("an issuer's key", self.data))

    @classmethod
    def parse(cls, line: Payload) -> Self:
        return cls(read_line(line, lib.EW_LINE_ISSUER))

    @property
    def fingerprint(self) -> str:
        """For people to compare."""
        return self.data[:16].hex(" ", 2)

    def __str__(self) -> str:
        return write_line(lib.EW_LINE_ISSUER, self.data)


def trusted(issuers: Iterable[IssuerKey]) -> tuple[Any, int]:
    """A C array of the keys, and their number."""
    if isinstance(issuers, str | bytes) or not isinstance(issuers, Iterable):
        raise values.wrong_type("issuers", "a list of IssuerKey", issuers)
    keys = [[values.instance("each issuer", each, IssuerKey).data] for each in issuers]
    return ffi.new("ew_key[]", keys), values.integer("issuers", len(keys), 0, lib.EW_MAX_ISSUERS)


@dataclass(frozen=True)
class CertificateRequest:
    """What a terminal or a service asks an issuer to certify. It holds no secret."""

    name: str
    merchant_id: str
    terminal_id: str
    public_key: bytes

    def __post_init__(self) -> None:
        str(self)  # The library refuses to write a request that no issuer could sign.

    @classmethod
    def for_key(cls, key: SecretKey, name: str, merchant_id: str, terminal_id: str) -> Self:
        """The name has up to 48 bytes, and the ids up to 15 and 8 ASCII characters."""
        return cls(name, merchant_id, terminal_id, public_key(lib.ew_service_public_key, key))

    @classmethod
    def parse(cls, line: Payload) -> Self:
        read_line(line, lib.EW_LINE_REQUEST)  # names the kind, if it is another
        text, identity = values.payload(line), values.sized("ew_identity")
        check(lib.ew_request_parse(text, len(text), identity))
        return cls(*_names(identity), bytes(identity.key.bytes))

    def _identity(self, **fields: int) -> Any:
        key = values.exact("public_key", self.public_key)
        identity = values.sized("ew_identity", key=[key], **fields)
        values.set_texts(
            identity, name=self.name, merchant_id=self.merchant_id, terminal_id=self.terminal_id
        )
        return identity

    def __str__(self) -> str:
        return values.filled_text(lib.ew_request_format, lib.EW_LINE_MAX_SIZE, self._identity())


@dataclass(frozen=True)
class Certificate:
    """An issuer's word for a terminal or a service. `issuer` is only a claim until `check`."""

    issuer: IssuerKey
    data: bytes

    def __post_init__(self) -> None:
        values.instance("issuer", self.issuer, IssuerKey)
        object.__setattr__(self, "data", values.binary("data", self.data))

    @classmethod
    def parse(cls, line: Payload) -> Self:
        data = read_line(line, lib.EW_LINE_CERTIFICATE)
        return cls(IssuerKey(data[:32]), data[32:])

    def check(self, issuers: Iterable[IssuerKey], today: date | None = None) -> Identity:
        """What it says, if a wallet that trusts these issuers would believe it."""
        day, identity = (
            values.day_number("today", today or date.today()),
            values.sized("ew_identity"),
        )
        check(lib.ew_certificate_check(self.data, len(self.data), *trusted(issuers), day, identity))
        return read_identity(identity)

    def __str__(self) -> str:
        return write_line(lib.EW_LINE_CERTIFICATE, self.issuer.data + self.data)


class Issuer:
    """Signs certificates with `key`, for as long as that stays open."""

    def __init__(self, key: SecretKey) -> None:
        self._key = key
        self.public_key = IssuerKey(public_key(lib.ew_issuer_public_key, key))

    def certify(
        self,
        request: CertificateRequest,
        *,
        last_day: date | None = None,
        application: int = APPLICATION_PAYMENT,
    ) -> Certificate:
        """Valid for 365 days unless told otherwise. Nothing but expiry revokes a certificate."""
        identity = values.instance("request", request, CertificateRequest)._identity(
            application=values.integer("application", application),
            last_day=values.day_number("last_day", last_day or date.today() + timedelta(365)),
        )
        key, capacity = key_pointer("key", self._key), lib.EW_CERTIFICATE_MAX_SIZE
        data = values.filled(lib.ew_certificate_issue, capacity, key, identity)
        return Certificate(self.public_key, data)
