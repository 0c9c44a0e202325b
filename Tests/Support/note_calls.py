"""The C calls for notes, with nothing between them and a test."""

from ctypes import Array, byref, c_char, c_size_t, create_string_buffer

from libewallet import CONSTANTS, call

FIRST, SECOND = bytes(range(32)), bytes(range(32, 64))


def written(name: str, *arguments: object) -> bytes:
    """What a call puts in the buffer that its last three parameters stand for."""
    buffer, length = create_string_buffer(CONSTANTS["CONTACT_MAX_SIZE"]), c_size_t()
    call(name, *arguments, buffer, c_size_t(len(buffer)), byref(length))
    return buffer.raw[: length.value]


def sized(data: bytes) -> tuple[Array[c_char], c_size_t]:
    return create_string_buffer(data, len(data)), c_size_t(len(data))


def contact(secret: bytes, peer_secret: bytes) -> tuple[Array[c_char], c_size_t]:
    peer = create_string_buffer(32)
    call("contact_public_key", peer_secret, peer)
    return sized(written("contact_pair", secret, peer))
