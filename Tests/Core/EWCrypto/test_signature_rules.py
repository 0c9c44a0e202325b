"""Signatures that must be refused. Most satisfy the equation, so only the rule can stop them."""

import hashlib
import random

import pytest

from primitives import L, P, call, decode, ed25519_public, encode, flipped, sign, verify

D = -121665 * pow(121666, -1, P) % P
NEUTRAL = (0, 1)
SEED = bytes(range(32))
KEY = ed25519_public(SEED)
MESSAGE = b"pay"


def add(a, b):
    twist = D * a[0] * a[1] * b[0] * b[1]
    x = (a[0] * b[1] + a[1] * b[0]) * pow(1 + twist, -1, P)
    y = (a[1] * b[1] + a[0] * b[0]) * pow(1 - twist, -1, P)
    return x % P, y % P


def times(scalar, point):
    result = NEUTRAL
    for bit in f"{scalar:b}":
        result = add(result, result)
        result = add(result, point) if bit == "1" else result
    return result


def point_at(y):
    square = (y * y - 1) * pow(D * y * y + 1, -1, P) % P
    roots = (pow(square, (P + 3) // 8, P) * pow(2, turn * (P - 1) // 4, P) % P for turn in range(4))
    return next(((x, y) for x in roots if x * x % P == square and x % 2 == 0), None)


def encodings(point):
    """The canonical one first, and then each other that a lax decoder takes for the same point."""
    x, y = point
    signs = [x & 1] if x else [0, 1]
    return [encode(each | sign << 255) for each in (y, y + P) if each < 2**255 for sign in signs]


def challenge(*parts):
    return decode(hashlib.sha512(b"".join(parts)).digest()) % L


BASE = point_at(4 * pow(5, -1, P) % P)
ORDER_EIGHT = times(L, point_at(3))


def test_any_changed_bit_or_length():
    signature = sign(SEED, MESSAGE)
    assert verify(KEY, signature, MESSAGE)
    assert not any(verify(KEY, flipped(signature, bit), MESSAGE) for bit in range(512))
    assert not any(verify(flipped(KEY, bit), signature, MESSAGE) for bit in range(256))
    assert not any(verify(KEY, signature, flipped(MESSAGE, bit)) for bit in range(24))
    for wrong_length in [b"", signature[:32], signature[:63], signature + b"\0"]:
        assert not verify(KEY, wrong_length, MESSAGE)


def test_s_of_l_or_more():
    signature = sign(SEED, MESSAGE)
    for s in range(decode(signature[32:]) + L, 2**256, L):
        assert not verify(KEY, signature[:32] + encode(s), MESSAGE)


def test_r_that_is_not_canonical():
    secret = 12345
    key = encodings(times(secret, BASE))[0]
    verdicts = [
        verify(key, r + encode(challenge(r, key, MESSAGE) * secret % L), MESSAGE)
        for r in encodings(NEUTRAL)
    ]
    assert verdicts == [True, False, False, False]


@pytest.mark.parametrize("multiple", range(8))
def test_key_of_small_order_in_any_encoding(multiple):
    assert times(4, ORDER_EIGHT) != NEUTRAL == times(8, ORDER_EIGHT)
    r = encodings(BASE)[0]
    for key in encodings(times(multiple, ORDER_EIGHT)):
        # With a challenge that 8 divides, the key drops out, and S = 1 signs without any secret.
        messages = (bytes([number]) for number in range(256))
        message = next(each for each in messages if challenge(r, key, each) % 8 == 0)
        assert not verify(key, r + encode(1), message)


def test_key_that_is_off_the_curve_or_not_canonical():
    dice = random.Random(1)
    for y in [*range(2, 19), *(dice.randrange(P) for _ in range(200))]:
        for sign_bit in (0, 2**255):
            assert call("is_key", encode(y | sign_bit)) == (point_at(y) is not None)
    for y in range(P, 2**255):
        assert call("is_key", encode(y)) == 0
