"""A beacon written from docs/beacons.md alone, with Python's own HMAC."""

import hmac
import struct

STEP_MS = 30_000


def address_bytes(address):
    return address.uuid.bytes + struct.pack("<HH", address.major, address.minor)


def code(address, key, step):
    message = b"eWallet beacon 1" + address_bytes(address) + struct.pack("<Q", step)
    return hmac.digest(key, message, "sha256")[:8]


def payload(address, key, step):
    return b"\x0b\x01" + address_bytes(address) + code(address, key, step)


def starts(address, key, step):
    """In Unix milliseconds."""
    c = code(address, key, step)
    homes = [6 * turn + 3 * (address.minor % 2) for turn in range(9)]
    frames = {turn: [tick * STEP_MS // 54] for turn, tick in enumerate(homes)}
    for j, turn in enumerate([1 + c[0] % 3, 5 + c[1] % 3]):
        moves = [(-1, 2), (-2, 1), (-3, 3)][(2 * step + j) % 3]
        shift = 5 * c[2 + j] // 4 - 160
        frames[turn] = [(homes[turn] + move) * STEP_MS // 54 + shift for move in moves]
    return [step * STEP_MS + start for turn in frames.values() for start in turn]
