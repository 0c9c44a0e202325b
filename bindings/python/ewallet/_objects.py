"""Base classes for objects that own C memory: creation, locking and wiping."""

from array import array
from typing import Any, Generic, NoReturn, Self, TypeVar

from ._blocks import Gate
from ._errors import check
from ._library import ffi, lib
from ._values import Samples, wipe

Event = TypeVar("Event")


def address(pointer: Any) -> int:
    return int(ffi.cast("uintptr_t", pointer))


def function_address(name: str) -> int:
    return address(ffi.addressof(lib, f"ew_{name}"))


class Closable:
    """Wipes its memory when it is closed or collected."""

    _memory: tuple[Any, ...] = ()

    def _own(self, declaration: str, contents: Any = None) -> Any:
        memory = ffi.new(declaration, contents)
        self._memory += (memory,)
        return memory

    def close(self) -> None:
        """Overwrites its memory with zeros. It cannot be used afterwards."""
        for memory in self._memory:
            wipe(memory)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def __del__(self) -> None:
        self.close()

    def __reduce__(self) -> NoReturn:
        raise TypeError(f"a {type(self).__name__} cannot be copied or pickled")


class Object(Closable):
    """One of the library's objects. Its `Gate` is a lock that admits one thread at a time."""

    _gate: Gate
    _kind: str
    _handle: Any
    _maker = ""  # a prefix in the names of the C size and init functions, such as "bulk_"

    def _create(
        self, kind: str, sizing: tuple[Any, ...], *arguments: Any, about: str = "", suffix: str = ""
    ) -> Any:
        size, handle = ffi.new("size_t *"), ffi.new(f"ew_{kind} **")
        check(getattr(lib, f"ew_{self._maker}{kind}_size{suffix}")(*sizing, size), about)
        memory = self._own("uint64_t[]", (size[0] + 7) // 8)
        check(
            getattr(lib, f"ew_{self._maker}{kind}_init{suffix}")(
                memory, size[0], *arguments, handle
            ),
            about,
        )
        return handle[0]

    def _call(self, verb: str, *arguments: Any, about: str = "") -> None:
        with self._gate:
            check(getattr(lib, f"ew_{self._kind}_{verb}")(self._handle, *arguments), about)

    def close(self) -> None:
        if hasattr(self, "_gate"):
            self._gate.close()
        super().close()


class Speaker(Object):
    """Gives sound block by block, and hears none."""

    sample_rate: int

    def _open_speaker(self, volume: int) -> None:
        self._gate = Gate(sound=address(self._handle), pull=function_address(f"{self._kind}_pull"))
        self._call("set_volume", volume)

    def pull(self, count: int) -> "array[int]":
        """The next `count` samples, with silence once there is nothing more to play."""
        return self._gate.pull(count)


class Player(Speaker):
    """Plays one message at a time."""

    def _open(self, *settings: int, volume: int, about: str = "") -> None:
        self._handle = self._create(self._kind, settings, *settings, about=about)
        self._open_speaker(volume)

    @property
    def remaining(self) -> int:
        """The samples that are still to be pulled."""
        count = ffi.new("size_t *")
        self._call("remaining", count)
        return int(count[0])


class Listener(Object, Generic[Event]):
    """Takes sound block by block, and finds events in it."""

    sample_rate: int

    def _open(self, event: Any, *settings: int, about: str = "") -> None:
        self._event = event
        self._handle = self._create(self._kind, settings, *settings, about=about)
        self._gate = Gate(
            sound=address(self._handle),
            push=function_address(f"{self._kind}_push"),
            polled=address(self._handle),
            poll=function_address(f"{self._kind}_poll"),
            event=address(event),
        )

    def _describe(self, kind: int) -> Event | None:
        raise NotImplementedError

    def push(self, samples: Samples) -> list[Event]:
        """Takes a block of any size, and gives the events that it completes."""
        return self._gate.receive(samples, self._describe)

    def finish(self) -> list[Event]:
        """Says that the recording is over, and gives the events at its very end."""
        self._call("finish")
        return self.push(b"")
