"""Checks Python's values on their way to C, and reads C's on their way back."""

import operator
from array import array
from collections.abc import Callable
from datetime import date
from typing import Any, Protocol, TypeAlias, TypeVar

from ._errors import InputError, check, error_for
from ._library import ffi, lib


class _NumPyArray(Protocol):
    @property
    def __array_interface__(self) -> dict[str, Any]: ...


Bytes: TypeAlias = bytes | bytearray | memoryview
Payload: TypeAlias = Bytes | str
Samples: TypeAlias = "Bytes | array[int] | array[float] | _NumPyArray"
Entropy: TypeAlias = Callable[[int], bytes]

DEFAULT_RATE = 48000
DEFAULT_VOLUME: int = lib.EW_DEFAULT_VOLUME
TEXT_ERRORS = lib.EW_ERROR_TEXT, lib.EW_ERROR_TEXT_TOO_LONG
MAX_32, MAX_64 = 2**32 - 1, 2**64 - 1

_T = TypeVar("_T")


def wrong_type(name: str, wanted: str, value: object) -> TypeError:
    return TypeError(f"{name} must be {wanted}, not {type(value).__name__}")


def instance(name: str, value: object, kind: type[_T]) -> _T:
    if not isinstance(value, kind):
        raise wrong_type(name, f"of type {kind.__name__}", value)
    return value


def integer(name: str, value: int, low: int = 0, high: int = MAX_32) -> int:
    if isinstance(value, bool) or not hasattr(value, "__index__"):
        raise wrong_type(name, "an integer", value)
    if not low <= operator.index(value) <= high:
        raise InputError(f"{name} must be from {low} to {high}")
    return operator.index(value)


def rate(value: float, lowest: int = lib.EW_MIN_RATE) -> int:
    """PortAudio gives a device's rate as a float, such as 44100.0."""
    whole: Any = int(value) if isinstance(value, float) and value.is_integer() else value
    return integer("sample_rate", whole, lowest, lib.EW_MAX_RATE)


def percent(volume: int) -> int:
    return integer("volume", volume, 1, 100)


def utf8(name: str, value: str) -> bytes:
    try:
        return instance(name, value, str).encode()
    except UnicodeEncodeError:
        pass  # That exception holds the text, which may be secret, so it is not chained.
    raise InputError(f"{name} has a lone surrogate, which is not a character")


def binary(name: str, value: Bytes) -> bytes:
    if isinstance(value, bytes):
        return value
    try:
        view = memoryview(value)
    except TypeError:
        raise wrong_type(name, "bytes", value) from None
    if view.itemsize != 1:
        raise wrong_type(name, "bytes", value)
    return view.tobytes()


def payload(value: Payload, name: str = "payload") -> bytes:
    return utf8(name, value) if isinstance(value, str) else binary(name, value)


def exact(name: str, value: Bytes, size: int = 32) -> bytes:
    data = binary(name, value)
    if len(data) != size:
        raise InputError(f"{name} must have {size} bytes, not {len(data)}")
    return data


def text(name: str, value: str) -> bytes:
    """Encodes a C string, and refuses a NUL, which would truncate it."""
    data = utf8(name, value)
    if b"\0" in data:
        raise error_for(lib.EW_ERROR_TEXT, name)
    return data


def loose_text(name: str, value: str) -> Any:
    """Encodes outside text as a C string without refusing any character. The core cleans it."""
    return ffi.new("char[]", instance(name, value, str).replace("\0", " ").encode(errors="replace"))


def set_texts(struct: Any, **fields: str) -> None:
    for name, value in fields.items():
        data = text(name, value)
        if len(data) >= len(getattr(struct, name)):
            raise error_for(lib.EW_ERROR_TEXT_TOO_LONG, name)
        setattr(struct, name, data)


def string(characters: Any) -> str:
    return str(ffi.string(characters).decode())


def read(pointer: Any, length: int) -> bytes:
    return bytes(ffi.buffer(pointer, length)) if length else b""


def day_number(name: str, value: date) -> int:
    instance(name, value, date)
    return value.year * 10000 + value.month * 100 + value.day


def day(number: int) -> date:
    return date(number // 10000, number // 100 % 100, number % 100)


def sized(name: str, **fields: Any) -> Any:
    """A new struct that begins with its own size."""
    return ffi.new(f"{name} *", {"size": ffi.sizeof(name), **fields})


def wipe(memory: Any) -> None:
    buffer = ffi.buffer(memory)
    buffer[:] = bytes(len(buffer))


def filled(function: Any, capacity: int, *arguments: Any) -> bytes:
    """The output of a function whose last arguments are a buffer, its capacity and a length."""
    buffer, length = ffi.new("char[]", capacity), ffi.new("size_t *")
    try:
        check(function(*arguments, buffer, capacity, length))
        return read(buffer, length[0])
    finally:
        wipe(buffer)


def filled_text(function: Any, capacity: int, *arguments: Any) -> str:
    """The same for a string, whose length counts its final 0."""
    return filled(function, capacity, *arguments)[:-1].decode()
