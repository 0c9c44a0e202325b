"""All of ewallet.h, through cffi. Every call releases the GIL."""

from typing import Any

ffi: Any
lib: Any
