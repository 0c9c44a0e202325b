"""The test-only library of primitives, with bytes in and bytes out."""

import ctypes

from tools import ROOT

LIBRARY = ctypes.CDLL(str(ROOT / "build/tests/libprimitives.so"))
P = 2**255 - 19
L = 2**252 + 27742317777372353535851937790883648493
# Numbers at which the arithmetic carries.
EDGES = [
    (edge + step) % 2**256
    for edge in (0, L, P, 2**255, 2 * P)
    for step in (-39, -38, -20, -19, -18, -1, 0, 1, 18, 19, 37)
]


def call(name, *arguments):
    sized = [ctypes.c_size_t(each) if isinstance(each, int) else each for each in arguments]
    return getattr(LIBRARY, f"ew_test_{name}")(*sized)


def buffer(content):
    return (ctypes.c_char * len(content)).from_buffer_copy(content)


def output(name, size, *arguments):
    result = buffer(bytes(size))
    call(name, result, *arguments)
    return result.raw


def counted(*strings):
    return [argument for string in strings for argument in (string, len(string))]


def encode(number):
    return number.to_bytes(32, "little")


def decode(string):
    return int.from_bytes(string, "little")


def sha256(message, split=0):
    return output("sha256", 32, *counted(message), split)


def sha512(message, split=0):
    return output("sha512", 64, *counted(message), split)


def hmac(key, message):
    return output("hmac", 32, *counted(key, message))


def hkdf(secret, salt, info, size):
    return output("hkdf", size, size, *counted(secret, salt, info))


def pbkdf2(password, salt, rounds, size):
    return output("pbkdf2", size, size, *counted(password, salt), ctypes.c_uint32(rounds))


def ctr(key, nonce, counter, message):
    message = buffer(message)
    call("ctr", *counted(message), key, nonce, ctypes.c_uint32(counter))
    return message.raw


def ecb(key, blocks):
    return output("ecb", 32, key, blocks)


def cmac(key, message):
    return output("cmac", 16, key, *counted(message))


def seal(key, nonce, message, associated):
    """The ciphertext, and then its tag."""
    message, tag = buffer(message), buffer(bytes(16))
    call("seal", *counted(message), tag, key, nonce, *counted(associated))
    return message.raw + tag.raw


def unseal(key, nonce, sealed, tag, associated):
    """The verdict, and what is in the buffer afterwards."""
    message = buffer(sealed)
    return call("open", *counted(message, tag), key, nonce, *counted(associated)) == 1, message.raw


def x25519_public(secret):
    return output("x25519_public", 32, secret)


def x25519(secret, peer):
    shared = buffer(bytes(32))
    return shared.raw if call("x25519", shared, secret, peer) else None


def ed25519_public(seed):
    return output("ed25519_public", 32, seed)


def sign(seed, message):
    return output("sign", 64, seed, *counted(message))


def verify(key, signature, message):
    return call("verify", *counted(signature), key, *counted(message)) == 1


def flipped(string, bit):
    return (decode(string) ^ 1 << bit).to_bytes(len(string), "little")


def limb_pattern(dice):
    """A 256-bit number whose limbs are at or near their limits."""
    limbs = [0, 1, 18, 19, 37, 38, 2**31 - 1, 2**31, 2**32 - 38, 2**32 - 19, *[2**32 - 1] * 6]
    return sum(dice.choice(limbs) << 32 * index for index in range(8))
