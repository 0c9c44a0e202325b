"""Real speakers and microphones, through PortAudio. It needs `pip install "ewallet[live]"`."""

import atexit
import math
import queue
import threading
import time
from array import array
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, Generic, Never, Self, TypeAlias, overload

from . import _values as values
from ._air import member
from ._blocks import to_array
from ._errors import AudioError, StateError
from ._modem import Message, Profiles, Receiver
from ._objects import Event, Listener, Speaker
from ._party import Party
from ._values import DEFAULT_RATE, Samples

try:
    import sounddevice
except ImportError as error:
    raise ImportError('live audio needs sounddevice: pip install "ewallet[live]"') from error
except OSError as error:
    raise ImportError("live audio needs PortAudio, such as Debian's libportaudio2") from error

__all__ = ["Stream", "listen", "play"]

# A number (also as text, from a command line), a part of a name, or a pair for input and output.
Device: TypeAlias = int | str | tuple[int | str | None, int | str | None] | None

# Seconds each way. An exchange allows 0.25, and a busy interpreter needs the slack.
_LATENCY = 0.08
# A stream is checked every _LOOK seconds, and has stalled after _STALLED checks with no block.
_LOOK, _STALLED = 0.1, 50
# Give up when the device has stopped this many times in a row without delivering a block.
_TRIES = 3

# PortAudio's opening and closing are not safe from two threads.
_opening = threading.Lock()


@contextmanager
def _device_errors() -> Iterator[None]:
    try:
        yield
    except (sounddevice.PortAudioError, ValueError) as error:
        advice = "'python -m sounddevice' lists the devices"
        raise AudioError(f"the sound device cannot be used: {error}; {advice}") from error


def _settings(rate: int, device: Device, *kinds: str) -> dict[str, Any]:
    """For a stream of "input", "output" or both, with two channels where the device has them."""
    names = dict(
        zip(
            ("input", "output"),
            device if isinstance(device, tuple | list) else (device, device),
            strict=True,
        )
    )
    chosen = []
    for kind in kinds:
        name = names[kind]
        if isinstance(name, str) and name.isdecimal():
            name = int(name)  # sounddevice would look for it in the names
        found = sounddevice.query_devices(name, kind)
        chosen.append((found["index"], min(2, found[f"max_{kind}_channels"])))
    index, channels = zip(*chosen, strict=True) if len(chosen) == 2 else chosen[0]
    return dict(samplerate=rate, device=index, channels=channels, dtype="int16", latency=_LATENCY)


def _on_first_channel(sound: "array[int]", channels: int) -> bytes:
    """Plays on the left only, because two speakers would cancel each other in places."""
    frames = array("h", bytes(2 * channels * len(sound)))
    frames[::channels] = sound
    return frames.tobytes()


class _Ear:
    """Picks one of two microphone channels, because mixing them could cancel the signal.

    It switches only when the other channel is 10 dB louder.
    """

    def __init__(self) -> None:
        self._powers, self._channel = [0.0, 0.0], 0

    def mono(self, block: bytes, frames: int) -> "array[int]":
        samples = array("h", block)
        if len(samples) == frames:
            return samples
        pair = samples[::2], samples[1::2]
        for channel, sound in enumerate(pair):
            # Blocks are 20 ms, so a decay of 0.96 averages over 25 blocks, or half a second.
            self._powers[channel] = 0.96 * self._powers[channel] + math.hypot(*sound) ** 2
        if self._powers[1 - self._channel] > 10 * self._powers[self._channel]:
            self._channel = 1 - self._channel
        return pair[self._channel]


class Stream(Generic[Event]):
    """Connects a party, a receiver, a sender or a beacon to the sound device.

    The sound runs on its own thread, so your code may take its time over an event. If the device
    stops, the stream reopens it. If that fails, `events` raises AudioError.

    `device` is a number or part of a name, as `python -m sounddevice` lists them, or a pair of
    those for input and output. The device is opened at the source's sample rate.

    Of two microphones the stream uses one, and switches if the other is 10 dB louder. Of two
    speakers it uses only the left, so a mixer with a single speaker plays 6 dB lower.
    """

    @overload
    def __init__(self, source: Party[Event] | Listener[Event], *, device: Device = None): ...
    @overload
    def __init__(self: "Stream[Never]", source: Speaker, *, device: Device = None): ...

    def __init__(self, source: object, *, device: Device = None) -> None:
        self._source, self._device = member("source", source), device
        self._events: queue.SimpleQueue[Event] = queue.SimpleQueue()
        self._failure: Exception | None = None
        self._closing = threading.Event()
        self._blocks = 0
        self._ear = _Ear()
        self._open()
        self._keeper = threading.Thread(target=self._keep_running, daemon=True)
        self._keeper.start()
        atexit.register(self.close)

    def _open(self) -> None:
        kind, rate = sounddevice.RawStream, self._source.sample_rate
        ways = ["input", "output"]
        if isinstance(self._source, Speaker):
            kind, ways = sounddevice.RawOutputStream, ["output"]
        elif isinstance(self._source, Listener):
            kind, ways = sounddevice.RawInputStream, ["input"]
        with _opening, _device_errors():
            settings = _settings(rate, self._device, *ways)
            self._stream = kind(callback=self._on_block, blocksize=rate // 50, **settings)
            try:
                self._stream.start()
            except BaseException:
                self._stream.close()
                raise

    def _shut(self) -> None:
        with _opening:
            self._stream.stop()
            self._stream.close()

    def _keep_running(self) -> None:
        """On a busy machine PortAudio sometimes gives up on a stream, so that is opened again."""
        blocks = quiet_looks = tries = 0
        try:
            while not self._closing.wait(_LOOK) and not self._failure:
                quiet_looks += 1
                if self._blocks != blocks:
                    blocks, quiet_looks, tries = self._blocks, 0, 0
                elif quiet_looks > _STALLED or not self._stream.active:
                    quiet_looks, tries = 0, tries + 1
                    if tries == _TRIES:
                        raise AudioError("the sound device has stopped")
                    self._shut()
                    self._open()
        except Exception as error:
            self._failure = error
        finally:
            self._shut()

    def _on_block(self, *arguments: Any) -> None:
        *buffers, count, _times, _status = arguments  # the microphone's buffer comes first
        self._blocks += 1
        try:
            if not isinstance(self._source, Speaker):
                for event in self._source.push(self._ear.mono(bytes(buffers[0]), count)):
                    self._events.put(event)
            if not isinstance(self._source, Listener):
                channels = len(buffers[-1]) // (2 * count)
                buffers[-1][:] = _on_first_channel(self._source.pull(count), channels)
        except Exception as error:
            self._failure = error
            raise sounddevice.CallbackAbort from None

    def events(self, timeout: float | None = None) -> Iterator[Event]:
        """Each event as it comes, for `timeout` seconds or until the stream is closed.

        Leaving the loop loses no event, and a timeout of 0 gives those that are waiting.
        """
        end = time.monotonic() + (float("inf") if timeout is None else timeout)
        while True:
            wait = max(0, min(_LOOK, end - time.monotonic()))
            try:
                event = self._events.get(timeout=wait)
            except queue.Empty:
                if self._failure:
                    raise self._failure from None
                if self._closing.is_set() or time.monotonic() >= end:
                    return
            else:
                yield event

    def close(self) -> None:
        """Releases the device. The source stays open."""
        self._closing.set()
        self._keeper.join()
        atexit.unregister(self.close)

    def __enter__(self) -> Self:
        if self._closing.is_set():
            raise StateError("the stream is closed")
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()


def play(samples: Samples, sample_rate: int = DEFAULT_RATE, *, device: Device = None) -> None:
    """Plays samples to their end."""
    rate = values.rate(sample_rate)
    # Devices swallow a little as they start and stop.
    margin = array("h", bytes(2 * (rate // 5)))
    sound = margin + to_array(samples) + margin
    with _device_errors():
        with _opening:
            stream = sounddevice.RawOutputStream(**_settings(rate, device, "output"))
        try:
            stream.start()
            # Write in pieces, so that Ctrl-C can interrupt.
            for start in range(0, len(sound), len(margin)):
                stream.write(_on_first_channel(sound[start : start + len(margin)], stream.channels))
            stream.stop()
        finally:
            with _opening:
                stream.close()


def listen(
    timeout: float | None = None,
    *,
    profiles: Profiles = None,
    sample_rate: int = DEFAULT_RATE,
    device: Device = None,
) -> Iterator[Message]:
    """Each message that the microphone hears, for `timeout` seconds or for ever."""
    with Receiver(profiles, sample_rate) as receiver, Stream(receiver, device=device) as stream:
        yield from (event for event in stream.events(timeout) if isinstance(event, Message))
