"""Tokens, which pay with a cryptogram that is good for one sale, and the bank that issues them."""

import os
from dataclasses import dataclass, field
from datetime import date
from typing import Any, Self

from . import _values as values
from ._cards import Card
from ._certificates import IssuerKey
from ._codes import KINDS, VERIFICATIONS, SaleKind, Verification
from ._errors import check
from ._keys import Secret, SecretKey, key_pointer
from ._library import ffi, lib
from ._lines import read_line
from ._values import Bytes, Entropy, Payload
from ._vault import password_bytes, rounds_for

__all__ = ["Bank", "Claim", "Proof", "Token"]


class Token(Secret):
    """A card number with a key that makes a cryptogram for each payment.

    Store `number`, `expiry`, `key`, `sequence` and `counter` encrypted. Keep them out of backups,
    because a bank declines a repeated counter. `key` is None if it is in a key store. `sequence`
    distinguishes tokens that have the same number.
    """

    brand: str
    masked: str

    def __init__(
        self,
        number: str,
        expiry: str,
        key: SecretKey | None,
        *,
        sequence: int = 0,
        counter: int = 0,
    ) -> None:
        token = self._data = self._own("ew_token *", {"size": ffi.sizeof("ew_token")})
        with Card(number, expiry, is_token=True) as card:
            self.brand, self.masked = card.brand, card.masked
            for name in "number", "expiry_year", "expiry_month":
                setattr(token, name, getattr(card._pointer(), name))
        token.sequence = values.integer("sequence", sequence, 0, 99)
        token.counter = values.integer("counter", counter, 0, 0xFFFF)
        if key is not None:
            token.key = key_pointer("key", key)[0]

    @classmethod
    def open(cls, line: Payload, password: str | SecretKey) -> Self:
        """Decrypts a line from `seal`.

        A wallet must refuse a token whose number and sequence it has had before, because its
        counter would start again.
        """
        read_line(line, lib.EW_LINE_TOKEN)  # names the kind, if it is another
        text, token = values.payload(line), cls.__new__(cls)
        token._data = token._own("ew_token *", {"size": ffi.sizeof("ew_token")})
        check(lib.ew_token_parse(text, len(text), *password_bytes(password), token._data))
        with Card(token.number, token.expiry, is_token=True) as card:
            token.brand, token.masked = card.brand, card.masked
        return token

    def seal(
        self, password: str | SecretKey, *, rounds: int | None = None, entropy: Entropy = os.urandom
    ) -> str:
        """Encrypts the token as a line for a wallet.

        Use a long random password, and send it separately from the line.
        """
        arguments = self._pointer(), *password_bytes(password), rounds_for(password, rounds)
        with SecretKey.generate(entropy) as random:
            salt = key_pointer("entropy", random)
            return values.filled_text(lib.ew_token_format, lib.EW_LINE_MAX_SIZE, *arguments, salt)

    def session_blocks(self) -> bytes:
        """A key store encrypts these with AES-256-ECB, to give the next payment's session key."""
        blocks = ffi.new("ew_key *")
        check(lib.ew_token_session_blocks(self._pointer(), blocks))
        return bytes(blocks.bytes)

    @property
    def number(self) -> str:
        return values.string(self._pointer().number)

    @property
    def expiry(self) -> str:
        """As MM/YY."""
        return f"{self._pointer().expiry_month:02}/{self._pointer().expiry_year % 100:02}"

    @property
    def key(self) -> SecretKey | None:
        data = self._pointer().key.bytes
        return SecretKey(ffi.buffer(data)) if any(data) else None

    @property
    def sequence(self) -> int:
        return int(self._pointer().sequence)

    @property
    def counter(self) -> int:
        """The latest payment's counter. Each approval raises it: store it before paying."""
        return int(self._pointer().counter)

    def __repr__(self) -> str:
        return f"<Token {self.brand} {self.masked}>" if self._data else "<Token, closed>"


@dataclass(frozen=True, kw_only=True)
class Claim:
    """What an acquirer asks a bank to authorise."""

    units: int  # ISO 8583's field 4
    currency_number: int  # field 49
    merchant_id: str  # field 42
    certificate_issuer: IssuerKey  # who gave the merchant that id
    is_hold: bool = False
    today: date = field(default_factory=date.today)


@dataclass(frozen=True, kw_only=True)
class Proof:
    """What a cryptogram vouches for."""

    units: int  # with any tip
    currency_number: int
    day: date
    sequence: int
    counter: int
    kind: SaleKind
    verification: Verification
    welcomes_partial: bool


def _write_claim(claim: Claim) -> tuple[Any, ...]:
    """Returns the C struct, and the buffers that it points to, which the caller must keep."""
    values.instance("claim", claim, Claim)
    merchant = ffi.new("char[]", values.text("merchant_id", claim.merchant_id))
    issuer = values.instance("certificate_issuer", claim.certificate_issuer, IssuerKey)
    key = ffi.new("ew_key *", [issuer.data])
    struct = values.sized(
        "ew_claim",
        today=values.day_number("today", claim.today),
        units=values.integer("units", claim.units, 0, values.MAX_64),
        currency=values.integer("currency_number", claim.currency_number),
        is_hold=bool(claim.is_hold),
        merchant_id=merchant,
        certificate_issuer=key,
    )
    return struct, merchant, key


class Bank:
    """Issues tokens and verifies their cryptograms, for as long as `master_key` stays open."""

    def __init__(self, master_key: SecretKey) -> None:
        self._key = values.instance("master_key", master_key, SecretKey)

    def issue(self, number: str, expiry: str, sequence: int = 0) -> Token:
        """Each token of one number needs a `sequence` of its own, or they share a key."""
        token = Token(number, expiry, None, sequence=sequence)
        check(lib.ew_token_issue(key_pointer("master_key", self._key), token._pointer()))
        return token

    def verify(self, number: str, emv: Bytes | None, claim: Claim | None = None) -> Proof:
        """Verifies the cryptogram in a field 55, and that it matches `claim`, or raises TokenError.

        Without a claim only the MAC is checked, which is not enough to move money. A bank must also
        check that the proof's `sequence` belongs to a live token, and that its `counter` is new.
        """
        data, proof = values.binary("emv", b"" if emv is None else emv), values.sized("ew_proof")
        claimed = (ffi.NULL,) if claim is None else _write_claim(claim)
        key, digits = key_pointer("master_key", self._key), values.text("number", number)
        check(lib.ew_token_verify(key, digits, data, len(data), claimed[0], proof))
        return Proof(
            units=proof.units,
            currency_number=proof.currency,
            day=values.day(proof.day),
            sequence=proof.sequence,
            counter=proof.counter,
            kind=KINDS[proof.kind],
            verification=VERIFICATIONS[proof.verification],
            welcomes_partial=bool(proof.welcomes_partial),
        )
