"""Beacons: an address and a code that changes every 30 s, repeated inaudibly.

A valid code shows only that somebody heard the beacon recently, because it can be relayed.
"""

import math
import re
import threading
import time
from array import array
from dataclasses import dataclass
from typing import Any, Literal
from uuid import UUID

from . import _values as values
from ._errors import InputError, check
from ._keys import SecretKey, key_pointer
from ._library import ffi, lib
from ._modem import Status, profile_bits, read_status
from ._objects import Listener, Speaker
from ._values import DEFAULT_RATE, DEFAULT_VOLUME, Bytes

__all__ = ["Address", "Beacon", "Receiver", "Sighting", "code", "verify"]

_DEFAULT_LEVEL: int = lib.EW_BEACON_DEFAULT_LEVEL
_PROXIMITIES: dict[int, Literal["immediate", "near", "far"]] = {
    lib.EW_PROXIMITY_IMMEDIATE: "immediate",
    lib.EW_PROXIMITY_NEAR: "near",
    lib.EW_PROXIMITY_FAR: "far",
}


@dataclass(frozen=True, init=False)
class Address:
    """As in iBeacon. Two beacons take turns if one minor is odd and the other even."""

    uuid: UUID
    major: int
    minor: int

    def __init__(self, uuid: UUID | str, major: int, minor: int) -> None:
        if isinstance(uuid, str):
            # UUID() alone would take a sign, a space or an underscore in place of a digit.
            digits = uuid.strip().lower().strip("{}").removeprefix("urn:uuid:").replace("-", "")
            if not re.fullmatch("[0-9a-f]{32}", digits):
                raise InputError("a UUID has 32 hexadecimal digits")
            uuid = UUID(digits)
        object.__setattr__(self, "uuid", values.instance("uuid", uuid, UUID))
        object.__setattr__(self, "major", values.integer("major", major, 0, 0xFFFF))
        object.__setattr__(self, "minor", values.integer("minor", minor, 0, 0xFFFF))

    def __str__(self) -> str:
        """UUID:MAJOR:MINOR, as `ew beacon` takes it."""
        return f"{self.uuid}:{self.major}:{self.minor}"


@dataclass(frozen=True)
class Sighting:
    """A beacon that was heard. Anyone can play any address, so `verify` the code."""

    address: Address
    code: bytes
    proximity: Literal["immediate", "near", "far"]
    level_db: int


def _address_pointer(address: Address) -> Any:
    values.instance("address", address, Address)
    return ffi.new("ew_beacon_address *", [address.uuid.bytes, address.major, address.minor])


def _milliseconds(name: str, seconds: float | None) -> int:
    if seconds is None:
        return time.time_ns() // 1_000_000
    if isinstance(seconds, bool) or not hasattr(seconds, "__float__"):
        raise values.wrong_type(name, "a number of seconds since 1970", seconds)
    # The limit is the year 5138, so that milliseconds are not taken for seconds.
    if not 0 <= float(seconds) < 1e11:
        raise InputError(f"{name} must be in seconds since 1970")
    return math.floor(float(seconds) * 1000)


class Beacon(Speaker):
    """Plays for ever, by the system's clock.

    For a recording or for `Air`, give `start`, the time of the first sample in seconds since 1970.
    The samples pulled then tell the time.
    """

    _kind = "beacon"

    def __init__(
        self,
        address: Address,
        key: SecretKey,
        sample_rate: int = DEFAULT_RATE,
        *,
        volume: int = DEFAULT_VOLUME,
        start: float | None = None,
    ) -> None:
        self.sample_rate = rate = values.rate(sample_rate)
        profile_bits("silent-far", rate)  # names the rate that is needed
        self._start = None if start is None else _milliseconds("start", start)
        self._pulled, self._pulling = 0, threading.Lock()
        arguments = _address_pointer(address), key_pointer("key", key), rate
        self._handle = self._create(self._kind, (rate,), *arguments)
        self._open_speaker(values.percent(volume))

    def pull(self, count: int) -> "array[int]":
        """The next `count` samples. Play them all, the silence too."""
        count, rate, sound = values.integer("count", count), self.sample_rate, array("h")
        with self._pulling:
            if self._start is None:
                now = _milliseconds("now", None)
            else:
                now = self._start + 1000 * self._pulled // rate
            # The library plans one frame ahead, so it is told the time for each second.
            for done in range(0, count, rate):
                self._call("poll", now + 1000 * done // rate)
                sound += super().pull(min(rate, count - done))
            self._pulled += count
        return sound


class Receiver(Listener[Sighting]):
    """Reports each beacon frame that it hears, and ignores other messages. It needs no key.

    `level_at_one_metre` is the `level_db` that this microphone gives 1 m from the beacon. Only the
    proximity depends on it.
    """

    _kind = "receiver"

    def __init__(
        self, sample_rate: int = DEFAULT_RATE, *, level_at_one_metre: int = _DEFAULT_LEVEL
    ) -> None:
        self.sample_rate = values.rate(sample_rate)
        self._reference = values.integer("level_at_one_metre", level_at_one_metre, -120, 0)
        profile = profile_bits("silent-far", self.sample_rate)
        self._open(values.sized("ew_reception"), profile, self.sample_rate)

    @property
    def status(self) -> Status:
        with self._gate:
            return read_status(lib.ew_receiver_status, self._handle)

    def _describe(self, kind: int) -> Sighting | None:
        seen = values.sized("ew_beacon_sighting")
        if kind != lib.EW_EVENT_MESSAGE or lib.ew_beacon_read(self._event, self._reference, seen):
            return None
        uuid = UUID(bytes=bytes(seen.address.uuid))
        address = Address(uuid, seen.address.major, seen.address.minor)
        return Sighting(
            address, bytes(seen.code.bytes), _PROXIMITIES[seen.proximity], seen.level_db
        )


def verify(address: Address, code: Bytes, key: SecretKey, now: float | None = None) -> bool:
    """Whether `code` is this beacon's code for the current 30 s period, or for an adjacent one.

    `now` is in seconds since 1970, and defaults to the system's clock.
    """
    data, wanted = values.binary("code", code), ffi.sizeof("ew_beacon_code")
    arguments = key_pointer("key", key), _milliseconds("now", now)
    given = ffi.new("ew_beacon_code *", [data[:wanted]])
    result = lib.ew_beacon_verify(_address_pointer(address), given, *arguments)
    if result != lib.EW_ERROR_BEACON_CODE:
        check(result)
    return bool(result == lib.EW_OK and len(data) == wanted)


def code(address: Address, key: SecretKey, now: float | None = None) -> bytes:
    """The 8 bytes that the beacon plays at a time, in seconds since 1970."""
    result = ffi.new("ew_beacon_code *")
    arguments = key_pointer("key", key), _milliseconds("now", now), result
    check(lib.ew_beacon_code_at(_address_pointer(address), *arguments))
    return bytes(result.bytes)
