"""Sealed notes as docs/notes.md describes them, with nothing taken from the core."""

import hashlib
import hmac
import re
import unicodedata
import zlib

from cryptography.hazmat.primitives.asymmetric.x25519 import X25519PrivateKey, X25519PublicKey
from cryptography.hazmat.primitives.ciphers import Cipher, algorithms, modes

ESC = 0x1B
BASIC = (
    "@£$¥èéùìòÇ\nØø\rÅå"
    "Δ_ΦΓΛΩΠΨΣΘΞ\x1bÆæßÉ"
    " !\"#¤%&'()*+,-./"
    "0123456789:;<=>?"
    "¡ABCDEFGHIJKLMNO"
    "PQRSTUVWXYZÄÖÑÜ§"
    "¿abcdefghijklmno"
    "pqrstuvwxyzäöñüà"
)
EXTENSION = dict(zip("\f^{}\\[~]|€", bytes.fromhex("0a1428292f3c3d3e4065"), strict=True))
SEPTETS = {each: bytes([code]) for code, each in enumerate(BASIC) if code != ESC} | {
    each: bytes([ESC, code]) for each, code in EXTENSION.items()
}
DIGITS = "".join(each for each in BASIC if each not in "@Ç\n\r_\x1b *")
DROPPED = re.compile(
    "[\t-\r \x85\xa0\xad\u2000-\u200f\u2028-\u202f\u205f\u2060\u2066-\u2069\u3000\ufeff]"
)
LOOKAHEAD, MAX_SKIPPED = 1000, 128


class RefusedError(Exception):
    """Its argument is the name of the page's error, in lower case."""


def expand(key: bytes, info: bytes) -> tuple[bytes, bytes]:
    """HKDF-Expand to 64 bytes, in two halves."""
    first = hmac.digest(key, info + b"\1", "sha256")
    return first, hmac.digest(key, first + info + b"\2", "sha256")


def public_key(secret: bytes) -> bytes:
    return X25519PrivateKey.from_private_bytes(secret).public_key().public_bytes_raw()


def pairing_line(key: bytes) -> str:
    return f"ewallet-pairing-1:{key.hex()}{zlib.crc32(key):08x}"


def x25519(secret: bytes, key: bytes) -> bytes:
    private = X25519PrivateKey.from_private_bytes(secret)
    try:
        return private.exchange(X25519PublicKey.from_public_bytes(key))
    except ValueError:  # how `cryptography` reports a result of all zeros
        return bytes(32)


def to_septets(text: str) -> bytes:
    composed = unicodedata.normalize("NFC", text.removeprefix("\ufeff"))
    if not set(composed) <= SEPTETS.keys():
        raise RefusedError("alphabet")
    return b"".join(SEPTETS[each] for each in composed)


def pack(septets: bytes) -> bytes:
    if len(septets) > 144:
        raise RefusedError("note_too_long")
    padded = septets.ljust(144, bytes([ESC]))
    return sum(septet << 7 * i for i, septet in enumerate(padded)).to_bytes(126, "little")


def to_text(plaintext: bytes) -> str:
    number = int.from_bytes(plaintext, "little")
    septets = bytes(number >> 7 * i & 0x7F for i in range(144)).rstrip(bytes([ESC]))
    characters = {code: each for each, code in SEPTETS.items()}
    codes = re.findall(b"\x1b?.", septets, re.DOTALL)
    if not set(codes) <= characters.keys():
        raise RefusedError("alphabet")
    return "".join(characters[code] for code in codes)


def step(chain_key: bytes) -> tuple[bytes, bytes]:
    """The next chain key and a note key."""
    return expand(chain_key, b"eWallet notes 1 step")


def counter_mode(key: bytes, tag: bytes, data: bytes) -> bytes:
    return Cipher(algorithms.AES256(key), modes.CTR(tag + bytes(4))).encryptor().update(data)


def encrypt(note_key: bytes, plaintext: bytes) -> bytes:
    tag_key, cipher_key = expand(note_key, b"eWallet notes 1 note")
    tag = hmac.digest(tag_key, plaintext, "sha256")[:12]
    return tag + counter_mode(cipher_key, tag, plaintext)


def decrypt(note_key: bytes, note: bytes) -> bytes | None:
    tag_key, cipher_key = expand(note_key, b"eWallet notes 1 note")
    plaintext = counter_mode(cipher_key, note[:12], note[12:])
    return plaintext if hmac.digest(tag_key, plaintext, "sha256")[:12] == note[:12] else None


class Contact:
    def __init__(self, secret: bytes, theirs: bytes) -> None:
        ours, shared = public_key(secret), x25519(secret, theirs)
        if shared == x25519(secret, ours):
            raise RefusedError("own_key")
        if not any(shared) or int.from_bytes(theirs, "little") >= 2**255 - 19:
            raise RefusedError("pairing_key")
        low, high = sorted([ours, theirs])
        root = hmac.digest(b"eWallet notes 1", shared, "sha256")
        chains = expand(root, b"eWallet notes 1 chains" + low + high)
        self.sending, self.receiving = chains if ours == low else chains[::-1]
        self.skipped: list[bytes] = []
        hashes = (hashlib.sha256(b"eWallet notes 1 fingerprint" + key) for key in (low, high))
        self.fingerprint = b"".join(each.digest()[:16] for each in hashes).hex(" ", 2)

    def seal(self, text: str) -> bytes:
        return self.seal_septets(to_septets(text))

    def seal_septets(self, septets: bytes) -> bytes:
        plaintext = pack(septets)
        self.sending, note_key = step(self.sending)
        return encrypt(note_key, plaintext)

    def open(self, note: bytes) -> str:
        for note_key in self.skipped:
            if plaintext := decrypt(note_key, note):
                text = to_text(plaintext)
                self.skipped.remove(note_key)
                return text
        chain_key, passed = self.receiving, list(self.skipped)
        for _ in range(LOOKAHEAD):
            chain_key, note_key = step(chain_key)
            if plaintext := decrypt(note_key, note):
                text = to_text(plaintext)
                self.receiving, self.skipped = chain_key, passed[-MAX_SKIPPED:]
                return text
            passed.append(note_key)
        raise RefusedError("note_refused")


def to_digits(number: int) -> str:
    return "".join(DIGITS[number // 120**place % 120] for place in reversed(range(160)))


def format_note(note: bytes) -> str:
    return to_digits(int.from_bytes(note, "big"))


def parse_note(text: str) -> bytes:
    digits = unicodedata.normalize("NFC", DROPPED.sub("", text))
    if not set(digits) <= set(DIGITS):
        raise RefusedError("note_character")
    if len(digits) != 160:
        raise RefusedError("note_cut_short" if len(digits) < 160 else "note_excess")
    number = 0
    for digit in digits:
        number = number * 120 + DIGITS.index(digit)
    if number >= 2**1104:
        raise RefusedError("note_range")
    return number.to_bytes(138, "big")


def pairing_payload(key: bytes) -> bytes:
    return b"\x0e\x01" + key


def note_payload(note: bytes) -> bytes:
    return b"\x0f\x01" + note
