"""Joins devices in memory, for tests that need no sound device and no waiting."""

from array import array
from collections import deque
from collections.abc import Callable, Iterator
from typing import Any, TypeAlias

from . import _values as values
from ._errors import InputError
from ._objects import Listener, Speaker
from ._party import Party
from ._values import Samples

Member: TypeAlias = Party[Any] | Listener[Any] | Speaker


def member(name: str, value: object) -> Member:
    if not isinstance(value, Party | Listener | Speaker):
        raise values.wrong_type(name, "a party, a receiver, a sender or a beacon", value)
    if isinstance(value, Party) and value.speaker_rate != value.sample_rate:
        raise InputError(f"{name} must have one rate: with a speaker_rate, call pull and push")
    return value


class Air:
    """Lets parties, receivers, senders and beacons hear each other, in simulated time.

    `channel` may alter each block of 10 ms on its way to a listener, to add noise or lose sound.
    """

    def __init__(
        self,
        *members: Member,
        channel: "Callable[[Any, array[int]], Samples] | None" = None,
    ) -> None:
        rates = {member("each member", each).sample_rate for each in members}
        if len(rates) != 1:
            raise InputError("Air needs one member or more, all at the same sample rate")
        self._members, self._channel, self._rate = members, channel, rates.pop()
        self._samples = 0
        self._waiting: deque[tuple[Member, object]] = deque()

    @property
    def seconds(self) -> float:
        """The simulated time so far."""
        return self._samples / self._rate

    def events(self, timeout: float = 120) -> Iterator[tuple[Member, object]]:
        """Yields (member, event) for `timeout` simulated seconds.

        If you leave the loop early, the next call yields the remaining events.
        """
        if not isinstance(timeout, int | float):
            raise values.wrong_type("timeout", "a number of seconds", timeout)
        end = self._samples + timeout * self._rate
        while self._waiting or self._samples < end:
            if self._waiting:
                yield self._waiting.popleft()
            else:
                self._step(self._rate // 100)

    def _step(self, count: int) -> None:
        self._samples += count
        speakers = (each for each in self._members if not isinstance(each, Listener))
        played = [(each, each.pull(count)) for each in speakers]
        for hearer in self._members:
            if not isinstance(hearer, Speaker):
                block = _mix([sound for each, sound in played if each is not hearer], count)
                heard = self._channel(hearer, block) if self._channel else block
                self._waiting.extend((hearer, event) for event in hearer.push(heard))


def _mix(blocks: "list[array[int]]", count: int) -> "array[int]":
    silence = array("h", [0]) * count
    sounding = [block for block in blocks if block != silence]
    if len(sounding) < 2:
        return sounding[0][:] if sounding else silence
    sums = map(sum, zip(*sounding, strict=True))
    return array("h", [max(-32768, min(32767, total)) for total in sums])
