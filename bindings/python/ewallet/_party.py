"""What the two sides of a payment, a service and a client have in common."""

import os
from array import array
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import date
from typing import Any, Generic, TypedDict, TypeVar

from . import _values as values
from ._blocks import Gate
from ._certificates import Certificate, Identity, IssuerKey, Revocations, read_identity, trusted
from ._counters import clock_counter
from ._errors import check, explain, reason_for
from ._keys import SecretKey, key_pointer
from ._library import ffi, lib
from ._modem import PROFILES, Profiles, Status, listening_bits, profile_bits, read_status
from ._objects import Event, Object, address, function_address
from ._values import DEFAULT_RATE, DEFAULT_VOLUME, Entropy, Samples


class Options(TypedDict, total=False):
    """The keywords that every party takes. `Party` describes them."""

    sample_rate: int
    speaker_rate: int
    volume: int
    profiles: Profiles
    any_clock: bool
    add_repeats: bool
    device_secret: SecretKey
    counter: Callable[[], int]
    entropy: Entropy
    clock: Callable[[], float]
    today: Callable[[], date]


@dataclass(frozen=True)
class BaseOffer:
    id: int  # the same on both sides
    counter: int  # with the terminal id, the reference that a payer quotes
    check_code: str  # four digits that both sides show, to tell two tills apart
    identity: Identity
    # Signal quality, as in a Message. It is 0 except in a wallet's or a client's `Offered`.
    level_db: int = field(default=0, kw_only=True, compare=False)
    snr_db: int = field(default=0, kw_only=True, compare=False)
    rate_error_ppm: int = field(default=0, kw_only=True, compare=False)


def offer_fields(event: Any) -> tuple[int, int, str, Identity]:
    return event.offer_id, event.counter, f"{event.check_code:04}", read_identity(event.identity)


class _Reception(TypedDict):
    level_db: int
    snr_db: int
    rate_error_ppm: int


def reception_fields(event: Any) -> _Reception:
    return _Reception(
        level_db=event.level_db, snr_db=event.snr_db, rate_error_ppm=event.rate_error_ppm
    )


_Offer = TypeVar("_Offer", bound=BaseOffer, covariant=True)


@dataclass(frozen=True)
class Offered(Generic[_Offer]):
    """An offer has started to play, or has been heard and verified. It replaces any other."""

    offer: _Offer


@dataclass(frozen=True)
class Refused:
    """An offer was refused for a `reason` such as "untrusted". Any earlier offer remains valid."""

    reason: str
    explanation: str


@dataclass(frozen=True)
class Expired:
    """The offer ran out before it was taken up."""


@dataclass(frozen=True)
class Pending:
    """The other side has the card or the request, and is working on it."""


@dataclass(frozen=True)
class Finished:
    """The other side has had 30 s to ask again, and the offer's keys are wiped."""


def common_event(kind: int, event: Any) -> Refused | Expired | Pending | Finished | None:
    match kind:
        case lib.EW_EVENT_REFUSED:
            return Refused(reason_for(event.reason), explain(event.reason))
        case lib.EW_EVENT_EXPIRED:
            return Expired()
        case lib.EW_EVENT_PENDING:
            return Pending()
        case lib.EW_EVENT_FINISHED:
            return Finished()
    return None


@contextmanager
def freshness(counter: Callable[[], int], entropy: Entropy) -> Iterator[Any]:
    number = values.integer("what counter() gives", counter(), 1, values.MAX_64)
    fresh = ffi.new("ew_fresh *", [number, values.exact("what entropy() gives", entropy(32))])
    try:
        yield fresh
    finally:
        values.wipe(fresh)


class Party(Object, Generic[Event]):
    """One side of an exchange. For each block of sound, `pull` for the speaker and `push` from
    the microphone, or leave that to `Air` or `ewallet.live.Stream`.

    Every party takes these keywords:

    sample_rate: 48000 by default.
    speaker_rate: The rate of `pull`, if it differs. `Air` and `Stream` do not support this.
    volume: The peak level in percent, 70 by default.
    profiles: By default, all that an exchange can use.
    any_clock, add_repeats: As for a `Receiver`. Both are on by default.
    counter: Returns a number above any that the device has used. The default follows the clock,
        so a product should pass a `FileCounter`.
    entropy: Returns random bytes. The default is `os.urandom`.
    device_secret: A random `SecretKey` that you store permanently. With the counter, it keeps the
        exchange safe if `entropy` fails. The default is the certified key, or else a new key.
    clock: Returns seconds. By default, time is counted in pushed samples, so pass
        `time.monotonic` if you ever stop pushing.
    today: Returns the date, and is called about once a second. The default is `date.today`.
    """

    sample_rate: int
    speaker_rate: int
    _event_type = "ew_event"

    def _open_link(self, max_bytes: int, options: Options) -> None:
        for name in options.keys() - Options.__optional_keys__:
            raise TypeError(f"{type(self).__name__}() got an unexpected keyword argument {name!r}")
        for name, value in options.items():
            if name in ("counter", "entropy", "clock", "today") and not callable(value):
                raise values.wrong_type(name, "a function", value)
        self.sample_rate = values.rate(options.get("sample_rate", DEFAULT_RATE))
        self.speaker_rate = values.rate(options.get("speaker_rate", self.sample_rate))
        self._counter = options.get("counter", clock_counter)
        self._entropy = options.get("entropy", os.urandom)
        clock, today = options.get("clock"), options.get("today", date.today)
        self._now_ms = (lambda: round(clock() * 1000)) if clock else None
        self._today: Callable[[], int] = lambda: values.day_number("what today() gives", today())
        self._day_for_polls: Callable[[], int] | None = None

        # A link can use `tap` slightly below its `min_rate`, so let the core check low rates.
        rate = max(min(self.sample_rate, self.speaker_rate), PROFILES["tap"].min_rate)
        profiles = profile_bits(options.get("profiles"), rate)
        profiles |= listening_bits(options.get("any_clock", True), options.get("add_repeats", True))
        settings = profiles, self.sample_rate, self.speaker_rate, max_bytes
        self._link = self._create(
            "link", settings, *settings, about="the exchange's profiles", suffix="_with_speaker"
        )
        volume = values.percent(options.get("volume", DEFAULT_VOLUME))
        check(lib.ew_link_set_volume(self._link, volume))

    def _open_role(self, sizing: tuple[int, ...], *arguments: Any) -> None:
        self._handle = self._create(self._kind, sizing, self._link, *arguments)
        self._event = values.sized(self._event_type)
        self._gate = Gate(
            sound=address(self._link),
            pull=function_address("link_pull"),
            push=function_address("link_push"),
            polled=address(self._handle),
            poll=function_address(f"{self._kind}_poll"),
            event=address(self._event),
            rate=self.sample_rate,
        )

    def _open_certified(
        self,
        sizing: tuple[int, ...],
        certificate: Certificate,
        key: SecretKey,
        options: Options,
        sizing_last: bool = False,
    ) -> None:
        data = ffi.from_buffer(values.instance("certificate", certificate, Certificate).data)
        credentials = values.sized(
            "ew_credentials",
            certificate=data,
            certificate_length=len(data),
            secret_key=key_pointer("key", key),
            device_secret=key_pointer("device_secret", options.get("device_secret", key)),
        )
        arguments = (credentials, *sizing) if sizing_last else (*sizing, credentials)
        self._open_role(sizing, *arguments)

    def _open_trusting(
        self, sizing: tuple[int, ...], issuers: Iterable[IssuerKey], options: Options, *rest: int
    ) -> None:
        secret = options.get("device_secret") or SecretKey.generate(self._entropy)
        self._day_for_polls = self._today
        self._revocations: dict[IssuerKey, Revocations] = {}  # the library does not copy them
        keys = *trusted(issuers), key_pointer("device_secret", secret)
        self._open_role(sizing, *sizing, *rest, *keys)

    def _terms(self, lifetime: int, silent: bool, on_hail: bool) -> Any:
        lifetime = values.integer("lifetime", lifetime, 1, lib.EW_MAX_LIFETIME)
        manner = {"silent": bool(silent), "on_hail": bool(on_hail)}
        return values.sized("ew_terms", today=self._today(), lifetime=lifetime, **manner)

    @contextmanager
    def _fresh(self) -> Iterator[Any]:
        """Holds the lock from before the counter is drawn, so that its numbers come in order."""
        with self._gate, freshness(self._counter, self._entropy) as fresh:
            yield fresh

    def _revoke(self, revocations: Revocations) -> None:
        data = values.instance("revocations", revocations, Revocations)._bytes()
        with self._gate:
            check(getattr(lib, f"ew_{self._kind}_revoke")(self._handle, *data))
            self._revocations[revocations.issuer] = revocations

    def _describe(self, kind: int) -> Event | None:
        raise NotImplementedError

    def pull(self, count: int) -> "array[int]":
        """The next `count` samples for the speaker, with silence when there is nothing to say."""
        return self._gate.pull(count)

    def push(self, samples: Samples) -> list[Event]:
        """Takes a block from the microphone, does the work that is due, and gives the events."""
        return self._gate.converse(samples, self._describe, self._now_ms, self._day_for_polls)

    @property
    def status(self) -> Status:
        with self._gate:
            return read_status(lib.ew_link_status, self._link)
