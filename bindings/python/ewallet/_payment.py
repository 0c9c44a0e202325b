"""Both sides of a card payment."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, Literal, Self, TypeAlias, Unpack, cast

from . import _values as values
from ._cards import Card, read_card
from ._certificates import Certificate, IssuerKey, Revocations
from ._errors import InputError, check
from ._keys import SecretBytes, SecretKey
from ._library import ffi, lib
from ._money import Money, read_money, write_money
from ._party import (
    BaseOffer,
    Expired,
    Finished,
    Offered,
    Options,
    Party,
    Pending,
    Refused,
    common_event,
    offer_fields,
    reception_fields,
)
from ._values import Bytes
from .tokens import Token

# After the displayed offer changes, refuse approval for this many seconds.
APPROVAL_GUARD: float = lib.EW_APPROVAL_GUARD_MS / 1000

_Status: TypeAlias = Literal["approved", "declined", "unknown", "not-charged"]
_KINDS: dict[_Status, int] = {
    "approved": lib.EW_OUTCOME_APPROVED,
    "declined": lib.EW_OUTCOME_DECLINED,
    "unknown": lib.EW_OUTCOME_UNKNOWN,
    "not-charged": lib.EW_OUTCOME_NOT_CHARGED,
}
_STATUSES = {kind: status for status, kind in _KINDS.items()}


@dataclass(frozen=True)
class Sale(BaseOffer):
    """A terminal's offer.

    `unresolved` means that an earlier payment to this merchant is unknown. Warn the payer that
    paying may pay twice.
    """

    amount: Money
    sale_id: str
    unresolved: bool


@dataclass(frozen=True)
class Outcome:
    """How a payment ended. If that is "unknown", money may have moved: settle with the acquirer."""

    status: _Status
    text: str = ""  # the receipt or the reason, up to 84 bytes
    authorization_code: str = ""  # 1 to 6 characters, for an approval
    response_code: str = ""  # two characters, or the usual ones for the status

    @classmethod
    def approved(cls, authorization_code: str, text: str = "") -> Self:
        return cls("approved", text, authorization_code)

    @classmethod
    def declined(cls, text: str = "", response_code: str = "") -> Self:
        return cls("declined", text, response_code=response_code)

    @classmethod
    def unknown(cls, text: str = "") -> Self:
        return cls("unknown", text)


@dataclass(frozen=True)
class Authorize:
    """Record the sale as pending, ask your acquirer, close the card, and `decide` within 45 s."""

    sale: Sale
    card: Card


@dataclass(frozen=True)
class Ended:
    """The payment has its outcome. Record it, and then show it."""

    sale: Sale
    outcome: Outcome


class Record(SecretBytes):
    """What must be stored to resume or reverse a payment. Store it encrypted.

    A wallet's record holds the key to the terminal's answer. A till's holds the card's number.
    """

    def __init__(self, data: Bytes) -> None:
        self._keep(values.binary("a record", data))


TerminalEvent: TypeAlias = Offered[Sale] | Authorize | Ended | Expired | Finished
WalletEvent: TypeAlias = Offered[Sale] | Refused | Expired | Pending | Ended


def _read_sale(event: Any) -> Sale:
    amount, sale_id = read_money(event.amount), values.string(event.sale_id)
    unresolved = bool(event.unresolved)
    return Sale(*offer_fields(event), amount, sale_id, unresolved, **reception_fields(event))


def _describe(kind: int, event: Any) -> TerminalEvent | WalletEvent | None:
    match kind:
        case lib.EW_EVENT_OFFER:
            return Offered(_read_sale(event))
        case lib.EW_EVENT_AUTHORIZE:
            emv = values.read(event.emv, event.emv_length)
            return Authorize(_read_sale(event), read_card(event.card, emv))
        case lib.EW_EVENT_OUTCOME:
            ended = event.outcome
            texts = map(values.string, (ended.text, ended.authorization_code, ended.response_code))
            return Ended(_read_sale(event), Outcome(_STATUSES[ended.kind], *texts))
    return common_event(kind, event)


class Terminal(Party[TerminalEvent]):
    """The merchant's side of the bare exchange. Prefer `Till`, which adds the rules of a sale.

    It copies `key`. Set `tokens` only if you send each card's `emv` to your acquirer. Otherwise
    tokens are declined.
    """

    _kind = "terminal"

    def __init__(
        self,
        certificate: Certificate,
        key: SecretKey,
        *,
        tokens: bool = False,
        **options: Unpack[Options],
    ) -> None:
        self._open_link(0, options)
        self._open_certified((), certificate, key, options)
        self._call("take_tokens", bool(tokens))

    def charge(
        self,
        amount: Money,
        sale_id: str,
        *,
        lifetime: int = 90,
        silent: bool = False,
        on_hail: bool = False,
    ) -> None:
        """Asks for an amount for `lifetime` seconds, replacing any earlier offer.

        `sale_id` has 1 to 20 ASCII characters. Keep it the same when you offer a sale again. Do not
        use it as an idempotency key, because each attempt needs its own.

        `silent` keeps the sound above 17 kHz. `on_hail` plays nothing until a wallet hails, which
        wallets of version 0.1 never do.
        """
        sale = write_money(amount), values.text("sale_id", sale_id)
        terms = self._terms(lifetime, silent, on_hail)
        with self._fresh() as fresh:
            result = lib.ew_terminal_charge(self._handle, *sale, terms, fresh)
        check(result, "sale_id" if result in values.TEXT_ERRORS else "")

    def decide(self, sale: Sale, outcome: Outcome) -> None:
        """Gives the acquirer's answer. If that is unclear or late, it is unknown, not declined."""
        status = values.instance("outcome", outcome, Outcome).status
        if status not in ("approved", "declined", "unknown"):
            raise InputError('a terminal decides "approved", "declined" or "unknown"')
        struct = values.sized("ew_outcome", kind=_KINDS[status])
        values.set_texts(
            struct,
            text=outcome.text,
            authorization_code=outcome.authorization_code,
            response_code=outcome.response_code,
        )
        self._call("decide", values.instance("sale", sale, Sale).id, struct, about="the outcome")

    def cancel(self) -> None:
        """Withdraws the offer. Unless this raises, no card will be taken for it."""
        self._call("cancel")

    def _describe(self, kind: int) -> TerminalEvent | None:
        return cast("TerminalEvent | None", _describe(kind, self._event))


def record_pointer(record: Record) -> tuple[Any, int]:
    data = values.instance("record", record, Record)._pointer()
    return data, len(data)


def read_record(data: Any, length: int) -> Record:
    """Copies from C to C, so that its key passes through no memory that cannot be wiped."""
    record = Record.__new__(Record)
    record._keep(ffi.buffer(data, length))
    return record


class Wallet(Party[WalletEvent]):
    """The wallet's side of the bare exchange. Prefer `Payer`, which adds the rules of a payment.

    It pays only terminals that one of `issuers` has certified. With this class, you must refuse
    approval for `APPROVAL_GUARD` seconds after the offer changes.
    """

    _kind = "wallet"

    def __init__(self, issuers: Iterable[IssuerKey], **options: Unpack[Options]) -> None:
        self._open_link(0, options)
        self._open_trusting((), issuers, options)

    def revoke(self, revocations: Revocations) -> None:
        """Refuses the listed terminals from now on. An older list cannot replace a newer one."""
        self._revoke(revocations)

    def hail(self, *, silent: bool = False) -> None:
        """Asks the tills nearby for their offers. Call it when the payer asks to pay.

        A clearly louder till replaces the offer that is shown, with a new `Offered`.
        """
        self._call("hail", bool(silent))

    def approve(self, sale: Sale, card: Card | Token) -> Record:
        """Seals a card for the sale that the payer saw. Store the record, with a token's new
        counter, and then `pay` it."""
        offer_id = values.instance("sale", sale, Sale).id
        is_token = isinstance(card, Token)
        if not is_token and values.instance("card", card, Card).emv:
            raise InputError("only a Payer can send a card's emv")
        approve = lib.ew_wallet_approve_token if is_token else lib.ew_wallet_approve
        data, length = ffi.new("char[]", lib.EW_RECORD_MAX_SIZE), ffi.new("size_t *")
        with self._fresh() as fresh:
            output = data, len(data), length
            check(approve(self._handle, offer_id, card._pointer(), fresh, *output))
        record = read_record(data, length[0])
        values.wipe(data)
        return record

    def pay(self, record: Record) -> None:
        """Plays the sealed card until the outcome is known, or for 75 s.

        After a restart, give it a record that is still pending: the same bytes cannot pay twice.
        """
        self._call("pay", *record_pointer(record))

    def remember(self, record: Record, *, unresolved: bool = False) -> None:
        """Stops an earlier payment's offer from being shown again.

        Set `unresolved` if that payment is unknown, so that the merchant's new offers are flagged.
        """
        self._call("remember", *record_pointer(record), bool(unresolved))

    def stop(self) -> None:
        """Declines the offer or gives up on the payment, and goes on listening."""
        self._call("stop")

    def _describe(self, kind: int) -> WalletEvent | None:
        return cast("WalletEvent | None", _describe(kind, self._event))
