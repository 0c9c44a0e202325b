"""Beacons on the C interface's clock of 64-bit Unix milliseconds, which may jump or run out. The
package takes seconds, and keeps the time itself."""

from typing import Any

import numpy as np

from ewallet._library import ffi, lib
from ewallet.beacons import Address, Beacon
from simulator.sound import Samples


def pointers(address: Address, key: bytes) -> tuple[Any, Any]:
    fields = [address.uuid.bytes, address.major, address.minor]
    return ffi.new("ew_beacon_address *", fields), ffi.new("ew_key *", [key])


def code_at(address: Address, key: bytes, unix_ms: int) -> bytes:
    code = ffi.new("ew_beacon_code *")
    assert lib.ew_beacon_code_at(*pointers(address, key), unix_ms, code) == lib.EW_OK
    return bytes(code.bytes)


def pull(beacon: Beacon, count: int) -> Samples:
    """Does not tell the beacon the time."""
    samples = np.ones(count, np.int16)  # so that a sample left unwritten shows
    block = ffi.from_buffer("int16_t[]", samples)
    assert lib.ew_beacon_pull(beacon._handle, block, count, ffi.new("size_t *")) == lib.EW_OK
    return samples


def play(beacon: Beacon, unix_ms: int, duration_ms: int, poll_ms: int = 100) -> Samples:
    """The sound from that time on, with a clock that keeps pace with the samples."""
    blocks, rate = [], beacon.sample_rate
    for elapsed in range(0, duration_ms, poll_ms):
        assert lib.ew_beacon_poll(beacon._handle, unix_ms + elapsed) >= 0
        until = min(elapsed + poll_ms, duration_ms)
        blocks.append(pull(beacon, until * rate // 1000 - elapsed * rate // 1000))
    return np.concatenate(blocks)
