"""The library's terminal, wallet, service and client through ctypes, each with its own link."""

import ctypes
import hashlib
from collections.abc import Callable, Iterable
from ctypes import byref, c_char, c_char_p, c_int32, c_size_t, c_uint8, c_uint32, c_uint64, c_void_p
from dataclasses import dataclass, field
from typing import Any, Self

import numpy as np

from libewallet import CONSTANTS, EVENTS, Samples, call, profile_bits

TODAY = 20300615
PAYMENT = CONSTANTS["APPLICATION_PAYMENT"]
APPROVED, DECLINED, UNKNOWN, NOT_CHARGED = (
    CONSTANTS[f"OUTCOME_{name}"] for name in ("APPROVED", "DECLINED", "UNKNOWN", "NOT_CHARGED")
)


def secret(name: str) -> bytes:
    """Stands for 32 random bytes."""
    return hashlib.sha256(name.encode()).digest()


ISSUER_SECRET, TERMINAL_SECRET = secret("issuer"), secret("terminal")


class Sized(ctypes.Structure):
    def __init__(self, **fields: Any) -> None:
        super().__init__(ctypes.sizeof(self), **fields)


def _numbers(*names: str) -> list[tuple[str, Any]]:
    return [(name, c_uint32) for name in names]


def _texts(**capacities: int) -> list[tuple[str, Any]]:
    return [(name, c_char * capacity) for name, capacity in capacities.items()]


class Identity(Sized):
    _fields_ = (
        *_numbers("size", "application", "last_day"),
        ("key", c_uint8 * 32),
        *_texts(merchant_id=16, terminal_id=12, name=52),
    )


class Card(Sized):
    _fields_ = (
        *_numbers("size", "is_token", "expiry_year", "expiry_month"),
        *_texts(number=32, security_code=8, holder=48),
    )


class Outcome(Sized):
    _fields_ = (*_numbers("size", "kind"), *_texts(response_code=4, authorization_code=8, text=88))


class Money(ctypes.Structure):
    _fields_ = (("units", c_uint64), *_numbers("currency", "exponent"))


class _Terms(Sized):
    _fields_ = _numbers("size", "today", "lifetime", "silent", "on_hail")


class _Fresh(ctypes.Structure):
    _fields_ = (("counter", c_uint64), ("entropy", c_uint8 * 32))


class _Credentials(Sized):
    _fields_ = (
        *_numbers("size", "length"),
        *((name, c_char_p) for name in ("certificate", "secret_key", "device_secret")),
    )


_POINTED = {"identity": Identity, "amount": Money, "card": Card, "outcome": Outcome}


class _Event(Sized):
    _fields_ = (
        ("size", c_uint32),
        ("reason", c_int32),
        ("offer_id", c_uint64),
        ("counter", c_uint64),
        *_numbers("check_code", "unresolved"),
        ("identity", c_void_p),
        ("amount", c_void_p),
        ("sale_id", c_char_p),
        *((name, c_void_p) for name in ("card", "label", "outcome", "peer_key", "bytes")),
        ("length", c_size_t),
    )


class Event:
    """A copy of an ew_event, which outlasts the next poll."""

    identity: Identity
    amount: Money
    card: Card
    outcome: Outcome

    def __init__(self, kind: str, ms: int, raw: _Event) -> None:
        self.kind, self.ms, self.reason, self.sale_id = kind, ms, raw.reason, raw.sale_id
        self.offer_id, self.check_code = raw.offer_id, raw.check_code
        self.payload = ctypes.string_at(raw.bytes, raw.length)
        self.peer_key = ctypes.string_at(raw.peer_key, 32 if raw.peer_key else 0)
        for name, struct in _POINTED.items():
            if address := getattr(raw, name):
                setattr(self, name, struct.from_buffer_copy(struct.from_address(address)))


CARD = Card(
    expiry_year=2031,
    expiry_month=9,
    number=b"4012888888881881",
    security_code=b"739",
    holder=b"TEST CARDHOLDER",
)
RECEIPT = Outcome(kind=APPROVED, authorization_code=b"A1B2C3", text=b"Thank you")


def money(amount: str, currency: str) -> Money:
    parsed = Money()
    call("money_parse", amount.encode(), currency.encode(), byref(parsed))
    return parsed


def public_key(role: str, secret_key: bytes) -> bytes:
    """An "issuer"'s or a "service"'s."""
    key = ctypes.create_string_buffer(32)
    call(f"{role}_public_key", secret_key, key)
    return key.raw


def _filled(name: str, capacity: int, *arguments: Any) -> bytes:
    buffer, length = ctypes.create_string_buffer(capacity), c_size_t()
    call(name, *arguments, buffer, c_size_t(capacity), byref(length))
    return buffer.raw[: length.value]


def certificate(application: int = PAYMENT, **texts: bytes) -> bytes:
    """For TERMINAL_SECRET, from ISSUER_SECRET."""
    texts = {"merchant_id": b"M-1042", "terminal_id": b"T-7", "name": b"Corner Bakery"} | texts
    key = tuple(public_key("service", TERMINAL_SECRET))
    identity = Identity(application=application, last_day=20351231, key=key, **texts)
    capacity = CONSTANTS["CERTIFICATE_MAX_SIZE"]
    return _filled("certificate_issue", capacity, ISSUER_SECRET, byref(identity))


@dataclass(eq=False)
class Party:
    """A device. Its secret and its entropy follow from its name, and `react` hears each event."""

    name: str
    rate: int = 48000
    profiles: Iterable[str] = ()
    max_bytes: int = 0
    react: Callable[[Event], None] = lambda _: None
    counter: int = 0
    events: list[Event] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.memory: list[Any] = []
        self.raw = _Event()
        settings = (profile_bits(self.profiles), self.rate, c_size_t(self.max_bytes))
        self.link = self._create("link", settings, *settings)

    def _create(self, kind: str, sizing: Iterable[Any], *arguments: Any) -> c_void_p:
        size, handle = c_size_t(), c_void_p()
        call(f"{kind}_size", *sizing, byref(size))
        self.memory.append((c_uint64 * (size.value // 8 + 1))())
        call(f"{kind}_init", self.memory[-1], size, *arguments, byref(handle))
        return handle

    def _become(self, kind: str, *arguments: Any) -> Self:
        sizing = [c_size_t(self.max_bytes)] if kind in ("service", "client") else []
        self.kind, self.handle = kind, self._create(kind, sizing, self.link, *sizing, *arguments)
        return self

    def serving(self, kind: str, certified: bytes, key: bytes | None = TERMINAL_SECRET) -> Self:
        """Makes it a "terminal" or a "service"."""
        keys = {"secret_key": key, "device_secret": secret(f"{self.name} device")}
        credentials = _Credentials(length=len(certified), certificate=certified, **keys)
        return self._become(kind, byref(credentials))

    def trusting(self, kind: str, *application: int) -> Self:
        """Makes it a "wallet", or an application's "client"."""
        issuer, device = public_key("issuer", ISSUER_SECRET), secret(f"{self.name} device")
        return self._become(kind, *application, issuer, c_size_t(1), device)

    def call(self, verb: str, *arguments: Any) -> int:
        return call(f"{self.kind}_{verb}", self.handle, *arguments)

    def send(self, verb: str, payload: bytes, *arguments: Any) -> None:
        self.call(verb, payload, c_size_t(len(payload)), *arguments)

    def _fresh(self) -> Any:
        """The random source is stuck: only the counter moves."""
        self.counter += 1
        return byref(_Fresh(self.counter, tuple(secret(f"{self.name} entropy"))))

    def charge(self, amount: Money, sale_id: bytes = b"S-1", **manner: bool) -> None:
        terms = _Terms(today=TODAY, **manner)
        self.call("charge", byref(amount), sale_id, byref(terms), self._fresh())

    def decide(self, outcome: Outcome) -> None:
        self.call("decide", c_uint64(self.events[-1].offer_id), byref(outcome))

    def answer(self, payload: bytes) -> None:
        self.call("answer", c_uint64(self.events[-1].offer_id), payload, c_size_t(len(payload)))

    def approve(self, offer: Event, card: Card = CARD) -> bytes:
        """Approves and pays, and returns the record."""
        arguments = (self.handle, c_uint64(offer.offer_id), byref(card), self._fresh())
        record = _filled("wallet_approve", CONSTANTS["RECORD_MAX_SIZE"], *arguments)
        self.send("pay", record)
        return record

    def offer(self, payload: bytes) -> None:
        self.send("offer", payload, byref(_Terms(today=TODAY)), self._fresh())

    def reply(self, offer: Event, payload: bytes) -> None:
        self.call("reply", c_uint64(offer.offer_id), payload, c_size_t(len(payload)), self._fresh())

    def all(self, kind: str) -> list[Event]:
        """The events so far with this EW_EVENT_ name."""
        return [event for event in self.events if event.kind == kind]

    def speak(self, count: int) -> Samples:
        samples = np.empty(count, np.int16)
        call("link_pull", self.link, samples.ctypes, c_size_t(count), byref(c_size_t()))
        return samples

    def listen(self, samples: Samples, ms: int) -> None:
        call("link_push", self.link, samples.ctypes, c_size_t(len(samples)))
        today = [TODAY] if self.kind in ("wallet", "client") else []
        while kind := self.call("poll", ms, *today, byref(self.raw)):
            self.events.append(Event(EVENTS[kind], ms, self.raw))
            self.react(self.events[-1])


def till(name: str = "till", outcome: Outcome | None = RECEIPT, **settings: Any) -> Party:
    """A terminal whose acquirer gives `outcome` at once."""

    def react(event: Event) -> None:
        if event.kind == "AUTHORIZE" and outcome:
            terminal.decide(outcome)

    certified = settings.pop("certified", None) or certificate()
    key = settings.pop("key", TERMINAL_SECRET)
    terminal = Party(name, react=react, **settings).serving("terminal", certified, key)
    return terminal


def wallet(name: str = "wallet", **settings: Any) -> Party:
    return Party(name, **settings).trusting("wallet")
