"""The calls that are made for every block of sound. The source is blocks.c."""

from array import array
from collections.abc import Callable
from typing import TypeVar

_Event = TypeVar("_Event")

def to_array(samples: object, /) -> array[int]: ...

class Gate:
    """The lock of one of the library's objects, and its calls that take or give sound.

    All arguments except `rate` are addresses. `describe` is called with each event's kind.
    """

    def __new__(
        cls,
        *,
        sound: int = 0,
        pull: int = 0,
        push: int = 0,
        polled: int = 0,
        poll: int = 0,
        event: int = 0,
        rate: int = 0,
    ) -> Gate: ...
    def __enter__(self) -> None: ...
    def __exit__(self, *exception: object) -> None: ...
    def close(self) -> None:
        """Waits for the call in progress, and refuses all later ones."""

    def pull(self, count: int, /) -> array[int]: ...
    def receive(self, samples: object, describe: Callable[[int], _Event | None], /) -> list[_Event]:
        """Pushes all the samples into a receiver, and polls it until it has no event."""

    def converse(
        self,
        samples: object,
        describe: Callable[[int], _Event | None],
        now_ms: Callable[[], int] | None,
        today: Callable[[], int] | None,
        /,
    ) -> list[_Event]:
        """The same for a party. Without `now_ms`, the samples that it has heard tell the time."""
