"""Digit tones: digits and commas, closed by a CRC unless `crc` is false."""

from array import array
from dataclasses import dataclass, field

from . import _values as values
from ._errors import reason_for
from ._library import lib
from ._objects import Listener, Player
from ._values import DEFAULT_RATE, DEFAULT_VOLUME, Samples

__all__ = ["Damaged", "Message", "Receiver", "Sender", "decode", "encode"]


@dataclass(frozen=True)
class Message:
    """`start` and `end` are in samples, from the first that the receiver was given."""

    text: str = field(repr=False)
    start: int
    end: int


@dataclass(frozen=True)
class Damaged:
    """`trouble` is "cut_short", "garbled", "checksum" or "too_long"."""

    trouble: str
    start: int
    end: int


def _settings(crc: bool, sample_rate: int) -> tuple[int, int]:
    rate = values.rate(sample_rate, lib.EW_DIGITS_MIN_RATE)
    return 0 if crc else lib.EW_DIGITS_NO_CRC, rate


class Sender(Player):
    """Plays messages of digit tones."""

    _kind = "dialer"

    def __init__(
        self, sample_rate: int = DEFAULT_RATE, *, volume: int = DEFAULT_VOLUME, crc: bool = True
    ) -> None:
        self._flags, self.sample_rate = _settings(crc, sample_rate)
        self._open(self.sample_rate, volume=values.percent(volume))

    def send(self, text: str) -> None:
        """Begins up to 255 digits and commas. White space, dashes and brackets are skipped."""
        data = values.utf8("text", text)
        self._call("start_digits", data, len(data), self._flags)


class Receiver(Listener[Message | Damaged]):
    """Tells of each message of digit tones, whole or not."""

    _kind = "digits_receiver"

    def __init__(self, sample_rate: int = DEFAULT_RATE, *, crc: bool = True) -> None:
        flags, self.sample_rate = _settings(crc, sample_rate)
        self._open(values.sized("ew_digits_message"), flags, self.sample_rate)

    def _describe(self, kind: int) -> Message | Damaged:
        heard = self._event
        if kind == lib.EW_EVENT_MESSAGE:
            return Message(values.read(heard.text, heard.length).decode(), heard.start, heard.end)
        return Damaged(reason_for(heard.trouble), heard.start, heard.end)


def encode(
    text: str, sample_rate: int = DEFAULT_RATE, *, volume: int = DEFAULT_VOLUME, crc: bool = True
) -> "array[int]":
    """The sound of one message."""
    sender = Sender(sample_rate, volume=volume, crc=crc)
    sender.send(text)
    return sender.pull(sender.remaining)


def decode(samples: Samples, sample_rate: int = DEFAULT_RATE, *, crc: bool = True) -> list[str]:
    """The whole messages in a recording."""
    receiver = Receiver(sample_rate, crc=crc)
    events = receiver.push(samples) + receiver.finish()
    return [event.text for event in events if isinstance(event, Message)]
