"""Field and scalar arithmetic against Python's integers, at carries that no random key reaches."""

import ctypes
import random

from primitives import EDGES, L, P, buffer, call, decode, encode, flipped, limb_pattern, output


def pairs():
    dice = random.Random(1)
    yield from ((a, b) for a in EDGES for b in EDGES)
    yield from ((limb_pattern(dice), limb_pattern(dice)) for _ in range(5000))


def test_field():
    for a, b in pairs():
        results = output("field", 6 * 32, encode(a), encode(b))
        expected = [a, a + b, a - b, a * b, a * a, a * 121665]
        assert results == b"".join(encode(number % P) for number in expected)


def test_scalars():
    for a, b in pairs():
        assert decode(output("scalar", 32, encode(a), encode(b), encode(b))) == (a * b + b) % L


def test_verdicts_see_every_bit():
    zeros = bytes(33)
    assert (call("is_zero", zeros, 33), call("is_equal", zeros, 33, zeros, 33)) == (1, 1)
    assert (call("is_zero", zeros, 0), call("is_equal", zeros, 0, zeros, 0)) == (1, 1)
    assert call("is_equal", zeros, 33, zeros, 32) == 0
    for other in (flipped(zeros, bit) for bit in range(8 * 33)):
        assert (call("is_zero", other, 33), call("is_equal", zeros, 33, other, 33)) == (0, 0)


def test_wipe_clears_its_bytes_and_no_others():
    for start in range(8):
        for count in range(20):
            memory = buffer(b"\xff" * 32)
            call("wipe", ctypes.byref(memory, start), count)
            assert memory.raw == (b"\xff" * start + bytes(count)).ljust(32, b"\xff")
