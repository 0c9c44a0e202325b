"""An application of your own: an offer in clear, then sealed requests and answers."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, TypeAlias, Unpack, cast

from . import _values as values
from ._certificates import Certificate, IssuerKey
from ._errors import check
from ._keys import SecretKey
from ._library import lib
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
from ._values import Payload

_DEFAULT_MAX_BYTES = 1024


@dataclass(frozen=True)
class Offer(BaseOffer):
    """A service's offer. Its payload is not authenticated until the first answer arrives."""

    payload: bytes


@dataclass(frozen=True)
class Request:
    """A client's request. Answer it within 45 s.

    All requests with one `offer_id` come from the same anonymous client.
    """

    payload: bytes = field(repr=False)
    offer_id: int


@dataclass(frozen=True)
class Answer:
    """The service's answer. Ask again within 30 s, or stop."""

    payload: bytes = field(repr=False)


@dataclass(frozen=True)
class NotUsed:
    """The service did not act on the request, and never will."""


@dataclass(frozen=True)
class NoAnswer:
    """The request was played and nothing came back. It may have been acted on."""


ServiceEvent: TypeAlias = Offered[Offer] | Request | Expired | Finished
ClientEvent: TypeAlias = Offered[Offer] | Refused | Expired | Pending | Answer | NotUsed | NoAnswer


def _describe(kind: int, event: Any) -> ServiceEvent | ClientEvent | None:
    payload = values.read(event.bytes, event.length)
    match kind:
        case lib.EW_EVENT_OFFER:
            return Offered(Offer(*offer_fields(event), payload, **reception_fields(event)))
        case lib.EW_EVENT_REQUEST:
            return Request(payload, event.offer_id)
        case lib.EW_EVENT_ANSWER:
            return Answer(payload)
        case lib.EW_EVENT_NOT_USED:
            return NotUsed()
        case lib.EW_EVENT_NO_ANSWER:
            return NoAnswer()
    return common_event(kind, event)


def _limit(max_bytes: int) -> int:
    return values.integer("max_bytes", max_bytes, 0, lib.EW_MAX_EXCHANGE_BYTES)


def _within(max_bytes: int, payload: Payload) -> tuple[bytes, int]:
    data = values.payload(payload)
    if len(data) > max_bytes:
        check(lib.EW_ERROR_TOO_LONG, f"{len(data)} bytes, and max_bytes is {max_bytes}")
    return data, len(data)


class Service(Party[ServiceEvent]):
    """The certified side of an exchange, which plays offers and answers requests.

    `max_bytes` limits each payload, and must match the client's. `Party` lists the other keywords.
    """

    _kind = "service"

    def __init__(
        self,
        certificate: Certificate,
        key: SecretKey,
        *,
        max_bytes: int = _DEFAULT_MAX_BYTES,
        **options: Unpack[Options],
    ) -> None:
        self._max_bytes = _limit(max_bytes)
        self._open_link(self._max_bytes, options)
        self._open_certified((self._max_bytes,), certificate, key, options)

    def offer(
        self,
        payload: Payload = b"",
        *,
        lifetime: int = 90,
        silent: bool = False,
        on_hail: bool = False,
    ) -> None:
        """Repeats an offer for `lifetime` seconds, in place of any earlier offer or client.

        With `on_hail` the service waits in silence until a client hails.
        """
        terms = self._terms(lifetime, silent, on_hail)
        data, length = _within(self._max_bytes, payload)
        with self._fresh() as fresh:
            check(lib.ew_service_offer(self._handle, data, length, terms, fresh))
            self._offered = data

    def answer(self, request: Request, payload: Payload = b"") -> None:
        """Seals the one answer to a request."""
        offer_id = values.instance("request", request, Request).offer_id
        self._call("answer", offer_id, *_within(self._max_bytes, payload))

    def cancel(self) -> None:
        """Withdraws the offer, unless a request has been taken."""
        self._call("cancel")

    def _describe(self, kind: int) -> ServiceEvent | None:
        if kind == lib.EW_EVENT_OFFER:
            return Offered(Offer(*offer_fields(self._event), self._offered))
        return cast("ServiceEvent | None", _describe(kind, self._event))


class Client(Party[ClientEvent]):
    """The anonymous side of an exchange, which sends requests.

    It hears only offers for `application`, from services that one of `issuers` has certified.
    """

    _kind = "client"

    def __init__(
        self,
        application: int,
        issuers: Iterable[IssuerKey],
        *,
        max_bytes: int = _DEFAULT_MAX_BYTES,
        **options: Unpack[Options],
    ) -> None:
        application = values.integer("application", application)
        self._max_bytes = _limit(max_bytes)
        self._open_link(self._max_bytes, options)
        self._open_trusting((self._max_bytes,), issuers, options, application)

    def hail(self, *, silent: bool = False) -> None:
        """Asks the services nearby for their offers."""
        self._call("hail", bool(silent))

    def reply(self, offer: Offer, payload: Payload = b"") -> None:
        """Seals the first request, and plays it until it is answered."""
        offer_id = values.instance("offer", offer, Offer).id
        data, length = _within(self._max_bytes, payload)
        with self._fresh() as fresh:
            check(lib.ew_client_reply(self._handle, offer_id, data, length, fresh))

    def ask(self, payload: Payload = b"") -> None:
        """Seals a further request, within 30 s of the last answer."""
        self._call("ask", *_within(self._max_bytes, payload))

    def stop(self) -> None:
        """Leaves the offer or the service, and listens for others."""
        self._call("stop")

    def _describe(self, kind: int) -> ClientEvent | None:
        return cast("ClientEvent | None", _describe(kind, self._event))
