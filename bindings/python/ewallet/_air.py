"""Joins parties in memory, for tests that need no sound device and no waiting."""

from array import array
from collections import deque
from collections.abc import Callable, Iterator
from typing import Any

from . import _values as values
from ._errors import InputError
from ._party import Party
from ._values import Samples


class Air:
    """Lets each party hear the others, in blocks of 10 ms of simulated time.

    `channel` may alter each block on its way to a party, to add noise or lose sound.
    """

    def __init__(
        self,
        *parties: Party[Any],
        channel: "Callable[[Party[Any], array[int]], Samples] | None" = None,
    ) -> None:
        rates = {values.instance("each party", party, Party).sample_rate for party in parties}
        if len(rates) != 1:
            raise InputError("Air needs one party or more, all at the same sample rate")
        self._parties, self._channel, self._rate = parties, channel, rates.pop()
        self._samples = 0
        self._waiting: deque[tuple[Party[Any], object]] = deque()

    @property
    def seconds(self) -> float:
        """The simulated time so far."""
        return self._samples / self._rate

    def events(self, timeout: float = 120) -> Iterator[tuple[Party[Any], object]]:
        """Each event with its party, for that many simulated seconds. Leaving loses no event."""
        end = self._samples + timeout * self._rate
        while self._waiting or self._samples < end:
            if self._waiting:
                yield self._waiting.popleft()
            else:
                self._step(self._rate // 100)

    def _step(self, count: int) -> None:
        self._samples += count
        played = [party.pull(count) for party in self._parties]
        for index, party in enumerate(self._parties):
            block = _mix(played[:index] + played[index + 1 :], count)
            heard = self._channel(party, block) if self._channel else block
            self._waiting.extend((party, event) for event in party.push(heard))


def _mix(blocks: "list[array[int]]", count: int) -> "array[int]":
    silence = array("h", [0]) * count
    sounding = [block for block in blocks if block != silence]
    if len(sounding) < 2:
        return sounding[0][:] if sounding else silence
    sums = map(sum, zip(*sounding, strict=True))
    return array("h", [max(-32768, min(32767, total)) for total in sums])
