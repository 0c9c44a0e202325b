"""Beacons at fixed times: the payload, and the checksum of 6 s of sound, polled every 10 ms."""

import uuid
import zlib

from beacon_clock import code_at, play
from ewallet import SecretKey, decode
from ewallet.beacons import Address, Beacon

DURATION_MS = 6000
UUID, KEY = bytes(range(0xA0, 0xB0)), bytes(range(32))
# Major, minor, time and rate. Each sound has a split frame, and the last crosses into a new step.
CASES = [
    (0, 0, 0, 48000),
    (7, 1, 1_800_000_008_000, 48000),
    (0x1234, 0x5678, 2**32 * 30_000 + 500, 44100),
    (65535, 65535, 2**64 - 1 - 25_000, 48000),
]


def row(major: int, minor: int, unix_ms: int, rate: int) -> dict[str, str | int]:
    address = Address(uuid.UUID(bytes=UUID), major, minor)
    sound = play(Beacon(address, SecretKey(KEY), rate), unix_ms, DURATION_MS, poll_ms=10)
    payload = decode(sound, rate, profiles="silent-far")[0].payload
    return {
        "key": KEY.hex(),
        "uuid": UUID.hex(),
        "major": major,
        "minor": minor,
        "unix_ms": unix_ms,
        "code": code_at(address, KEY, unix_ms).hex(),
        "profile": "silent-far",
        "rate": rate,
        "payload": payload.hex(),
        "crc32": f"{zlib.crc32(sound.astype('<i2').tobytes()):08x}",
    }


def rows() -> list[dict[str, str | int]]:
    return [row(*case) for case in CASES]
