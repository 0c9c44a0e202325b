"""build/libewallet.so through ctypes, for tests and benchmarks. Samples are int16 arrays."""

import ctypes
import re
from collections.abc import Iterable
from ctypes import byref, c_char_p, c_int32, c_size_t, c_uint32, c_uint64, c_void_p
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tools import ROOT

Samples = NDArray[np.int16]

HEADER = ROOT / "Include/ewallet.h"
# The header's plain numbers, without their prefix: CONSTANTS["ERROR_BAND"] is EW_ERROR_BAND.
CONSTANTS = {
    name: int(number, 0)
    for name, number in re.findall(
        r"^#define EW_(\w+) \(?(-?(?:0x[0-9a-fA-F]+|\d+))u?\)?(?:\s|$)", HEADER.read_text(), re.M
    )
}

_library = ctypes.CDLL(str(ROOT / "build/libewallet.so"))
_library.ew_strerror.restype = c_char_p


class Error(Exception):
    def __init__(self, code: int) -> None:
        super().__init__(_library.ew_strerror(code).decode())
        self.code = code


def call(name: str, *arguments: Any) -> int:
    """A plain int is passed as 32 bits, so a size must come as c_size_t."""
    result: int = getattr(_library, f"ew_{name}")(*arguments)
    if result < 0:
        raise Error(result)
    return result


class _ProfileInfo(ctypes.Structure):
    _fields_ = (
        ("size", c_uint32),
        ("profile", c_uint32),
        ("name", c_char_p),
        ("use", c_char_p),
        ("low_hz", c_uint32),
        ("high_hz", c_uint32),
        ("min_rate", c_uint32),
        ("bytes_per_second", c_uint32),
    )


class RawReception(ctypes.Structure):
    _fields_ = (
        ("size", c_uint32),
        ("profile", c_uint32),
        ("start", c_uint64),
        ("end", c_uint64),
        ("payload", c_void_p),
        ("length", c_uint32),
        ("level_db", c_int32),
        ("snr_db", c_int32),
        ("id", c_uint32),
        ("parts", c_uint32),
        ("parts_needed", c_uint32),
        ("rate_error_ppm", ctypes.c_int64),
    )


class _InputStatus(ctypes.Structure):
    _fields_ = (
        ("size", c_uint32),
        ("trouble", c_int32),
        ("level_db", c_int32),
        ("clipping", c_uint32),
        ("receiving", c_uint32),
    )


@dataclass(frozen=True)
class Profile:
    name: str
    bit: int
    low_hz: int
    high_hz: int
    min_rate: int
    bytes_per_second: int


@dataclass(frozen=True)
class Reception:
    profile: str
    payload: bytes | None  # None unless it is a message
    start: int
    end: int
    level_db: int
    snr_db: int
    kind: str = "MESSAGE"  # the EW_EVENT_ name
    length: int = field(default=0, compare=False)  # known also when there is no payload
    parts: int = 0
    parts_needed: int = 0
    rate_error_ppm: int = field(default=0, compare=False)


def _profiles(function: str) -> dict[str, Profile]:
    found: dict[str, Profile] = {}
    info = _ProfileInfo(ctypes.sizeof(_ProfileInfo))
    while getattr(_library, function)(len(found), byref(info)) == CONSTANTS["OK"]:
        name = info.name.decode()
        found[name] = Profile(
            name, info.profile, info.low_hz, info.high_hz, info.min_rate, info.bytes_per_second
        )
    return found


PROFILES = _profiles("ew_profile_at")
_ALL_PROFILES = _profiles("ew_bulk_profile_at")
BULK_PROFILES = {name: each for name, each in _ALL_PROFILES.items() if name not in PROFILES}
_NAMES = {profile.bit: name for name, profile in _ALL_PROFILES.items()}
EVENTS = {code: name[6:] for name, code in CONSTANTS.items() if name.startswith("EVENT_")}


def profile_bits(profiles: Iterable[str]) -> int:
    return sum(_ALL_PROFILES[name].bit for name in set(profiles))


def _prefix(kind: str, profiles: list[str]) -> str:
    return f"bulk_{kind}" if BULK_PROFILES.keys() & profiles else kind


def size(kind: str, profiles: Iterable[str], rate: int, options: int = 0) -> int:
    """The bytes that a "sender" or a "receiver" needs. No profiles means all that fit."""
    needed, names = c_size_t(), list(profiles)
    call(f"{_prefix(kind, names)}_size", profile_bits(names) | options, rate, byref(needed))
    return needed.value


class _Object:
    def __init__(self, kind: str, profiles: list[str], rate: int, options: int = 0) -> None:
        needed = size(kind, profiles, rate, options)
        self.memory = (c_uint64 * ((needed + 7) // 8))()
        self.handle = c_void_p()
        bits = profile_bits(profiles) | options
        prefix = _prefix(kind, profiles)
        call(f"{prefix}_init", self.memory, c_size_t(needed), bits, rate, byref(self.handle))


class Sender(_Object):
    """The sound of one message."""

    def __init__(
        self,
        payload: bytes,
        profile: str,
        rate: int = 48000,
        volume: int = CONSTANTS["DEFAULT_VOLUME"],
        redundancy: int = CONSTANTS["DEFAULT_REDUNDANCY"],
    ) -> None:
        super().__init__("sender", [profile], rate)
        self.payload = ctypes.create_string_buffer(payload)  # a long one is borrowed
        call("sender_set_volume", self.handle, volume)
        call("sender_set_redundancy", self.handle, redundancy)
        call(
            "sender_start",
            self.handle,
            profile_bits([profile]),
            self.payload,
            c_size_t(len(payload)),
        )

    def remaining(self) -> int:
        count = c_size_t()
        call("sender_remaining", self.handle, byref(count))
        return count.value

    def pull(self, capacity: int) -> Samples:
        samples, count = np.empty(capacity, np.int16), c_size_t()
        call("sender_pull", self.handle, samples.ctypes, c_size_t(capacity), byref(count))
        return samples[: count.value]


def encode(
    payload: bytes,
    profile: str,
    rate: int = 48000,
    volume: int = CONSTANTS["DEFAULT_VOLUME"],
    redundancy: int = CONSTANTS["DEFAULT_REDUNDANCY"],
) -> Samples:
    sender = Sender(payload, profile, rate, volume, redundancy)
    return sender.pull(sender.remaining())


class Receiver(_Object):
    """Listens for the named profiles, or for all that fit the rate, with EW_LISTEN_ options."""

    def __init__(self, rate: int = 48000, profiles: Iterable[str] = (), options: int = 0) -> None:
        super().__init__("receiver", list(profiles), rate, options)
        self.set_buffer(CONSTANTS["MAX_PAYLOAD"])

    def set_buffer(self, capacity: int) -> None:
        self.buffer = ctypes.create_string_buffer(capacity)
        call("receiver_set_buffer", self.handle, self.buffer, c_size_t(capacity))

    def push(self, samples: Samples) -> list[Reception]:
        rest = np.ascontiguousarray(samples.astype(np.int16, casting="safe", copy=False))
        heard: list[Reception] = []
        used = c_size_t()
        while len(rest):
            call("receiver_push", self.handle, rest.ctypes, c_size_t(len(rest)), byref(used))
            heard += self._poll()
            rest = rest[used.value :]
        return heard

    def finish(self) -> list[Reception]:
        call("receiver_finish", self.handle)
        return self._poll()

    def trouble(self) -> int:
        """The error code that says why nothing came since the last message."""
        status = _InputStatus(ctypes.sizeof(_InputStatus))
        call("receiver_status", self.handle, byref(status))
        return int(status.trouble)

    def _poll(self) -> list[Reception]:
        heard = []
        raw = RawReception(ctypes.sizeof(RawReception))
        while kind := call("receiver_poll", self.handle, byref(raw)):
            payload = ctypes.string_at(raw.payload, raw.length) if raw.payload else None
            signal = (raw.start, raw.end, raw.level_db, raw.snr_db)
            extent = (raw.length, raw.parts, raw.parts_needed, raw.rate_error_ppm)
            heard.append(Reception(_NAMES[raw.profile], payload, *signal, EVENTS[kind], *extent))
        return heard


def receive(
    samples: Samples, rate: int = 48000, profiles: Iterable[str] = (), options: int = 0
) -> list[Reception]:
    """Every event in a whole recording."""
    receiver = Receiver(rate, profiles, options)
    return receiver.push(samples) + receiver.finish()
