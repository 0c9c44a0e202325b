"""Certificate issuers, and the one-line texts that `ew issuer` also reads and writes.

`str()` gives the line of a key, a request, a certificate or a revocation list; `parse` reads it.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from datetime import date, timedelta
from typing import Any, Self

from . import _values as values
from ._errors import check
from ._keys import SecretKey, key_pointer, public_key
from ._library import ffi, lib
from ._lines import read_line, write_line
from ._values import Bytes, Payload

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
    """The public key by which wallets and clients trust a certificate issuer."""

    data: bytes

    def __post_init__(self) -> None:
        object.__setattr__(self, "data", values.exact("a certificate issuer's key", self.data))

    @classmethod
    def parse(cls, line: Payload) -> Self:
        return cls(read_line(line, lib.EW_LINE_ISSUER))

    @property
    def fingerprint(self) -> str:
        """A short form of the key, for people to compare."""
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
    """What a terminal or a service asks to have certified. It holds no secret."""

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
    """Vouches for a terminal or a service. Nothing in it is verified until you call `check`."""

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
        """Verifies the certificate as a wallet that trusts `issuers` would, and returns its
        contents. Raises CertificateError if the wallet would refuse it."""
        day, identity = (
            values.day_number("today", today or date.today()),
            values.sized("ew_identity"),
        )
        check(lib.ew_certificate_check(self.data, len(self.data), *trusted(issuers), day, identity))
        return read_identity(identity)

    def __str__(self) -> str:
        return write_line(lib.EW_LINE_CERTIFICATE, self.issuer.data + self.data)


class Revocations:
    """A certificate issuer's list of revoked terminals. One of `issuers` must have signed it.

    Before you store it over an earlier list from the same `issuer`, call `check_replaces`.
    """

    def __init__(self, data: Bytes, issuers: Iterable[IssuerKey]) -> None:
        self.data = values.binary("data", data)
        # The library points into the list, which the package must therefore keep in place.
        self._list, said = ffi.from_buffer(self.data), values.sized("ew_revocations")
        check(lib.ew_revocations_check(*self._bytes(), ffi.NULL, 0, *trusted(issuers), said))
        self.issuer, self.number = IssuerKey(bytes(said.issuer.bytes)), int(said.number)
        self.keys = tuple(bytes(said.keys[i].bytes) for i in range(said.count))

    def _bytes(self) -> tuple[Any, int]:
        return self._list, len(self._list)

    @classmethod
    def parse(cls, line: Payload, issuers: Iterable[IssuerKey]) -> Self:
        return cls(read_line(line, lib.EW_LINE_REVOCATIONS), issuers)

    def check_replaces(self, held: "Revocations") -> None:
        """Raises CertificateError unless this list is newer than `held`, or identical to it."""
        lists = *self._bytes(), *values.instance("held", held, Revocations)._bytes()
        said = values.sized("ew_revocations")
        check(lib.ew_revocations_check(*lists, *trusted([self.issuer]), said))

    def __str__(self) -> str:
        return write_line(lib.EW_LINE_REVOCATIONS, self.data)


class Issuer:
    """A certificate issuer. It signs with `key`, for as long as that stays open."""

    def __init__(self, key: SecretKey) -> None:
        def sign(data: bytes) -> Bytes:
            signature = ffi.new("ew_signature *")
            check(lib.ew_issuer_sign(key_pointer("key", key), data, len(data), signature))
            return bytes(signature.bytes)

        self._sign: Callable[[bytes], Bytes] = sign
        self.public_key = IssuerKey(public_key(lib.ew_issuer_public_key, key))

    @classmethod
    def elsewhere(cls, public_key: IssuerKey, sign: Callable[[bytes], Bytes]) -> Self:
        """Makes an issuer whose secret key is kept elsewhere, such as in a hardware module.

        `sign` takes bytes and returns their Ed25519 signature.
        """
        issuer = cls.__new__(cls)
        issuer._sign = sign
        issuer.public_key = values.instance("public_key", public_key, IssuerKey)
        return issuer

    def _signature(self, data: bytes) -> bytes:
        return values.exact("the signature", self._sign(data), ffi.sizeof("ew_signature"))

    def revoke(self, keys: Iterable[Bytes], *, number: int) -> Revocations:
        """Signs a revocation list, which replaces all earlier ones.

        `keys` must hold the public key of every revoked terminal, and `number` must be higher than
        that of any earlier list.
        """
        array = ffi.new("ew_key[]", [[values.exact("each key", each)] for each in keys])
        said = values.sized(
            "ew_revocations",
            number=values.integer("number", number),
            issuer=[self.public_key.data],
            keys=array,
            count=values.integer("the number of keys", len(array), 0, lib.EW_MAX_REVOKED),
        )
        capacity = lib.EW_LINE_MAX_SIZE + ffi.sizeof(array)
        data = values.filled(lib.ew_revocations_prepare, capacity, said)
        return Revocations(data + self._signature(data), [self.public_key])

    def certify(
        self,
        request: CertificateRequest,
        *,
        last_day: date | None = None,
        application: int = APPLICATION_PAYMENT,
    ) -> Certificate:
        """Signs a certificate that is valid until `last_day`, or by default for 365 days."""
        identity = values.instance("request", request, CertificateRequest)._identity(
            application=values.integer("application", application),
            last_day=values.day_number("last_day", last_day or date.today() + timedelta(365)),
        )
        key, capacity = ffi.new("ew_key *", [self.public_key.data]), lib.EW_CERTIFICATE_MAX_SIZE
        signed = self._signature(values.filled(lib.ew_certificate_prepare, capacity, key, identity))
        signature = ffi.new("ew_signature *", [signed])
        data = values.filled(lib.ew_certificate_finish, capacity, key, identity, signature)
        return Certificate(self.public_key, data)
