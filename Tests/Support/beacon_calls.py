"""The C calls for beacons, with nothing between them and a test."""

import ctypes
import struct
from ctypes import byref, c_size_t, c_uint64, c_void_p, create_string_buffer
from dataclasses import dataclass

import numpy as np

import libewallet
from libewallet import CONSTANTS, Error, Reception, Samples, call

PROXIMITIES = {code: name[10:].lower() for name, code in CONSTANTS.items() if "PROXIMITY_" in name}


@dataclass(frozen=True)
class Address:
    uuid: bytes
    major: int
    minor: int

    def struct(self) -> "ctypes.Array[ctypes.c_char]":
        return create_string_buffer(struct.pack("=16sHH", self.uuid, self.major, self.minor), 20)


@dataclass(frozen=True)
class Sighting:
    address: Address
    code: bytes
    proximity: str
    level_db: int


def code_at(address: Address, key: bytes, unix_ms: int) -> bytes:
    code = create_string_buffer(8)
    call("beacon_code_at", address.struct(), key, c_uint64(unix_ms), code)
    return code.raw


def verifies(address: Address, code: bytes, key: bytes, unix_ms: int) -> bool:
    try:
        call("beacon_verify", address.struct(), code, key, c_uint64(unix_ms))
    except Error as error:
        if error.code != CONSTANTS["ERROR_BEACON_CODE"]:
            raise
        return False
    return True


def read(heard: Reception, level_at_1m: int = CONSTANTS["BEACON_DEFAULT_LEVEL"]) -> Sighting:
    payload = create_string_buffer(heard.payload or b"")
    raw = libewallet.RawReception(ctypes.sizeof(libewallet.RawReception))
    raw.payload, raw.length = ctypes.addressof(payload), len(payload) - 1
    raw.level_db = heard.level_db
    sighting = create_string_buffer(struct.pack("=I", 40), 40)
    call("beacon_read", byref(raw), level_at_1m, sighting)
    _, proximity, level, uuid, major, minor, code = struct.unpack("=IIi16sHH8s", sighting.raw)
    return Sighting(Address(uuid, major, minor), code, PROXIMITIES[proximity], level)


class Beacon:
    def __init__(self, address: Address, key: bytes, rate: int = 48000) -> None:
        size, self.handle, self.rate = c_size_t(), c_void_p(), rate
        call("beacon_size", rate, byref(size))
        self.memory = (c_uint64 * ((size.value + 7) // 8))()
        call("beacon_init", self.memory, size, address.struct(), key, rate, byref(self.handle))

    def poll(self, unix_ms: int) -> None:
        call("beacon_poll", self.handle, c_uint64(unix_ms))

    def pull(self, capacity: int) -> Samples:
        samples = np.ones(capacity, np.int16)
        call("beacon_pull", self.handle, samples.ctypes, c_size_t(capacity), byref(c_size_t()))
        return samples

    def play(self, unix_ms: int, duration_ms: int, poll_ms: int = 100) -> Samples:
        """The sound from that time on, with a clock that keeps pace with the samples."""
        blocks = []
        for elapsed in range(0, duration_ms, poll_ms):
            self.poll(unix_ms + elapsed)
            until = min(elapsed + poll_ms, duration_ms)
            blocks.append(self.pull(until * self.rate // 1000 - elapsed * self.rate // 1000))
        return np.concatenate(blocks)
