"""Bytes to sound and back, in one call or block by block."""

from array import array
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from types import MappingProxyType
from typing import Any, TypeAlias

from . import _values as values
from ._errors import InputError, check, explain, reason_for
from ._library import lib
from ._objects import Listener, Player
from ._values import DEFAULT_RATE, DEFAULT_VOLUME, Payload, Samples

MAX_PAYLOAD: int = lib.EW_MAX_PAYLOAD
_DEFAULT_REDUNDANCY: int = lib.EW_DEFAULT_REDUNDANCY


@dataclass(frozen=True)
class Profile:
    """A band and a speed that suit one kind of place."""

    name: str
    use: str
    low_hz: int
    high_hz: int
    min_rate: int
    bytes_per_second: int  # for a message of 128 bytes, or of 16,384 on the bulk profiles


def _read_profiles() -> dict[int, Profile]:
    found: dict[int, Profile] = {}
    info = values.sized("ew_profile_info")
    while lib.ew_bulk_profile_at(len(found), info) == lib.EW_OK:
        name, use = values.string(info.name), values.string(info.use)
        figures = info.low_hz, info.high_hz, info.min_rate, info.bytes_per_second
        found[info.profile] = Profile(name, use, *figures)
    return found


_BY_BIT = _read_profiles()
_BITS = {profile.name: bit for bit, profile in _BY_BIT.items()}
PROFILES: Mapping[str, Profile] = MappingProxyType({each.name: each for each in _BY_BIT.values()})

Profiles: TypeAlias = str | Profile | Iterable[str | Profile] | None


def _bit(profile: str | Profile, rate: int) -> int:
    name = (
        profile.name if isinstance(profile, Profile) else values.instance("profile", profile, str)
    )
    name = name.strip().lower().replace("_", "-")
    if name not in PROFILES:
        raise InputError(f"there is no profile {name[:40]!r}; choose from {', '.join(PROFILES)}")
    if rate < PROFILES[name].min_rate:
        check(lib.EW_ERROR_BAND, f"{name} needs {PROFILES[name].min_rate} Hz")
    return _BITS[name]


def profile_bits(profiles: Profiles, rate: int) -> int:
    if profiles is None:
        return int(lib.EW_EVERY_PROFILE)
    if isinstance(profiles, str) or not isinstance(profiles, Iterable):
        return _bit(profiles, rate)
    bits = {_bit(profile, rate) for profile in profiles}
    if not bits:
        raise InputError("profiles is empty; None means all of them")
    return sum(bits)


def listening_bits(any_clock: bool, add_repeats: bool) -> int:
    return int(
        bool(any_clock) * lib.EW_LISTEN_ANY_CLOCK | bool(add_repeats) * lib.EW_LISTEN_ADD_REPEATS
    )


@dataclass(frozen=True, kw_only=True)
class _Reception:
    profile: str
    start: int  # in samples, from the first that the receiver was given
    end: int
    level_db: int
    snr_db: int
    rate_error_ppm: int = 0  # speed above nominal: clock error, plus 2915 per m/s of approach


@dataclass(frozen=True)
class Message(_Reception):
    """A message that arrived whole."""

    payload: bytes = field(repr=False)

    @property
    def text(self) -> str:
        """The payload as UTF-8, with U+FFFD for whatever is not."""
        return self.payload.decode(errors="replace")


@dataclass(frozen=True)
class Damaged(_Reception):
    """A frame could not be repaired, or a long message failed its check."""


@dataclass(frozen=True)
class Progress(_Reception):
    """A part of a long message arrived. `id` and `length` tell one message from another."""

    parts: int
    parts_needed: int
    length: int
    id: int


@dataclass(frozen=True)
class TooLong(_Reception):
    """A long message has more bytes than the receiver's `max_bytes`."""

    length: int


ReceiverEvent: TypeAlias = Message | Damaged | Progress | TooLong


@dataclass(frozen=True)
class Status:
    """The state of the input, for a level meter and to explain why nothing arrives."""

    trouble: str  # why nothing came since the last message, such as "silence" or "no_frame"
    explanation: str  # the same in words
    level_db: int
    clipping: bool
    receiving: tuple[str, ...]  # the profiles of the frames that are now arriving


def read_status(function: Any, handle: Any) -> Status:
    status = values.sized("ew_input_status")
    check(function(handle, status))
    receiving = tuple(name for name, bit in _BITS.items() if status.receiving & bit)
    why = reason_for(status.trouble), explain(status.trouble)
    return Status(*why, status.level_db, bool(status.clipping), receiving)


class Sender(Player):
    """Plays messages on one profile. `redundancy` is the percentage of a long message's frames
    that may be lost."""

    _kind = "sender"
    _maker = "bulk_"
    _borrowed: tuple[bytes, ...] = ()

    def __init__(
        self,
        profile: str | Profile = "tap",
        sample_rate: int = DEFAULT_RATE,
        *,
        volume: int = DEFAULT_VOLUME,
        redundancy: int = _DEFAULT_REDUNDANCY,
    ) -> None:
        self.sample_rate = values.rate(sample_rate)
        self._profile = _bit(profile, self.sample_rate)
        self._open(self._profile, self.sample_rate, volume=values.percent(volume))
        redundancy = values.integer("redundancy", redundancy, 0, lib.EW_MAX_REDUNDANCY)
        self._call("set_redundancy", redundancy)

    def send(self, payload: Payload) -> None:
        """Starts a message, with text as UTF-8. The last one must have been pulled to its end."""
        data = values.payload(payload)
        if len(data) > MAX_PAYLOAD:
            check(lib.EW_ERROR_TOO_LONG, f"{len(data)} bytes, of at most {MAX_PAYLOAD}")
        with self._gate:
            # Keep a reference before the library borrows the bytes: Ctrl-C can come at any line.
            earlier = self._borrowed
            self._borrowed += (data,)
            result = lib.ew_sender_start(self._handle, self._profile, data, len(data))
            self._borrowed = earlier if result < 0 else (data,)
        check(result)


class Receiver(Listener[ReceiverEvent]):
    """Listens for `profiles`, or for all that fit the rate. `max_bytes` limits long messages.

    `any_clock` tolerates audible senders whose clocks are 1% off. `add_repeats` combines repeats of
    a damaged frame. Turn them off to save CPU time, or to behave like a small microcontroller.
    """

    _kind = "receiver"
    _maker = "bulk_"

    def __init__(
        self,
        profiles: Profiles = None,
        sample_rate: int = DEFAULT_RATE,
        *,
        max_bytes: int = MAX_PAYLOAD,
        any_clock: bool = True,
        add_repeats: bool = True,
    ) -> None:
        self.sample_rate = values.rate(sample_rate)
        if profiles is None:  # the library's own choice would leave out the bulk profiles
            profiles = [p for p in PROFILES.values() if p.min_rate <= self.sample_rate] or None
        bits = profile_bits(profiles, self.sample_rate) | listening_bits(any_clock, add_repeats)
        self._open(values.sized("ew_reception"), bits, self.sample_rate)
        buffer = self._own("char[]", values.integer("max_bytes", max_bytes, 0, MAX_PAYLOAD))
        self._call("set_buffer", buffer, len(buffer))

    @property
    def status(self) -> Status:
        with self._gate:
            return read_status(lib.ew_receiver_status, self._handle)

    def _describe(self, kind: int) -> ReceiverEvent | None:
        heard = self._event
        common = {
            "profile": _BY_BIT[heard.profile].name,
            "start": heard.start,
            "end": heard.end,
            "level_db": heard.level_db,
            "snr_db": heard.snr_db,
            "rate_error_ppm": heard.rate_error_ppm,
        }
        match kind:
            case lib.EW_EVENT_MESSAGE:
                return Message(values.read(heard.payload, heard.length), **common)
            case lib.EW_EVENT_DAMAGED:
                return Damaged(**common)
            case lib.EW_EVENT_PROGRESS:
                return Progress(heard.parts, heard.parts_needed, heard.length, heard.id, **common)
            case lib.EW_EVENT_TOO_LONG:
                return TooLong(heard.length, **common)
        return None


def encode(
    payload: Payload,
    profile: str | Profile = "tap",
    sample_rate: int = DEFAULT_RATE,
    *,
    volume: int = DEFAULT_VOLUME,
    redundancy: int = _DEFAULT_REDUNDANCY,
) -> "array[int]":
    """Turns 1 to MAX_PAYLOAD bytes into 16-bit mono samples."""
    sender = Sender(profile, sample_rate, volume=volume, redundancy=redundancy)
    sender.send(payload)
    return sender.pull(sender.remaining)


def decode(
    samples: Samples, sample_rate: int = DEFAULT_RATE, *, profiles: Profiles = None
) -> list[Message]:
    """The whole messages in a recording. If there are none, a Receiver's `status` tells why."""
    receiver = Receiver(profiles, sample_rate)
    events = receiver.push(samples) + receiver.finish()
    return [event for event in events if isinstance(event, Message)]
