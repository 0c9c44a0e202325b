"""Runs the package's parties in simulated time, over a path that the caller chooses.

A `Stage` gives its events as `ewallet.Air` does, whose path is perfect, so `wait` serves both.
"""

from collections import defaultdict, deque
from collections.abc import Callable, Iterator
from fractions import Fraction
from typing import Any, TypeVar

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from scipy import signal

import ewallet
import market
from ewallet import Authorize, Ended, Message, Offered, Outcome, Payment, steps
from listening import plain_receiver, receive
from market import CARD, PRICE, RECEIPT, card_struct
from simulator.sound import RATE, Samples, Sound, from_samples, to_samples

STEP_MS = 10
BLOCK = RATE * STEP_MS // 1000

# A party, or anything else that has its `pull`, `push`, `sample_rate` and `speaker_rate`.
Device = Any
# Carries one step of sound with the stage's `pull` and `push`, and gives the milliseconds it took.
Path = Callable[["Stage"], int]
# Takes the block that each device plays now, and gives the block that one of them hears.
Ear = Callable[[list[Sound]], Sound]
Event = TypeVar("Event")


class PlainEar:
    """Hears the others after a delay and through a filter, itself if `echo`, and a faint hiss."""

    def __init__(
        self,
        own: int,
        latency_ms: int = 50,
        echo: float = 1,
        band: tuple[int, int] | None = None,
        hiss: float = 0.001,
    ) -> None:
        self.own, self.echo, self.hiss, self.rng = own, echo, hiss, np.random.default_rng(own)
        self.late = deque([np.zeros(BLOCK)] * (latency_ms // STEP_MS))
        self.filter = band and signal.ellip(8, 1, 90, band, "band", fs=RATE, output="sos")
        self.state = np.zeros((8, 2))

    def __call__(self, played: list[Sound]) -> Sound:
        others = 0.2 * (np.sum(played, axis=0) - played[self.own])
        if self.filter is not None:
            others, self.state = signal.sosfilt(self.filter, others, zi=self.state)
        self.late.append(others + self.echo * played[self.own])
        return self.late.popleft() + self.rng.normal(0, self.hiss, BLOCK)


class _Converter:
    """Changes the rate of a stream of steps, through a sinc of 4 ms."""

    def __init__(self, old: int, new: int) -> None:
        self.old, self.new, self.ms, self.taken, self.given = old, new, 0, 0, 0
        self.stride, self.phases = Fraction(old, new).as_integer_ratio()
        reach = old // 500
        apart = np.arange(-reach, reach) + 1 - np.arange(self.phases)[:, None] / self.phases
        # As in a codec, the filter is 6 dB down just short of half the lower rate.
        width = 0.97 * min(1, new / old)
        self.filters = width * np.sinc(width * apart) * np.cos(np.pi / 2 * apart / reach) ** 2
        self.kept = np.zeros(2 * reach)

    @property
    def due(self) -> int:
        """The length of the next block, which varies if a step has no whole number of samples."""
        return (self.ms + STEP_MS) * self.old // 1000 - self.taken

    def __call__(self, block: Sound) -> Sound:
        start = self.taken
        self.taken += len(block)
        self.ms += STEP_MS
        if self.old == self.new:
            return block
        sound, taps = np.append(self.kept, block), len(self.kept)
        self.kept = sound[-taps:]
        first, self.given = self.given, -(-self.ms * self.new // 1000)
        places, phases = np.divmod(np.arange(first, self.given) * self.stride, self.phases)
        windows = sliding_window_view(sound, taps)[places - start]
        return np.asarray(np.einsum("ij,ij->i", windows, self.filters[phases]))


class Ears:
    """The usual path: one ear for each device, between converters for the device's own rates."""

    def __init__(self, *ears: Ear) -> None:
        self.ears = ears
        self.speakers: list[_Converter] = []
        self.microphones: list[_Converter] = []

    def __call__(self, stage: "Stage") -> int:
        if not self.speakers:
            self.speakers = [_Converter(each.speaker_rate, RATE) for each in stage.devices]
            self.microphones = [_Converter(RATE, each.sample_rate) for each in stage.devices]
        played = [
            speaker(from_samples(stage.pull(device, speaker.due)))
            for device, speaker in zip(stage.devices, self.speakers, strict=True)
        ]
        for device, ear, microphone in zip(stage.devices, self.ears, self.microphones, strict=True):
            stage.push(device, to_samples(microphone(ear(played))))
        return STEP_MS


class Stage:
    """Keeps all that its devices play and tell. A terminal's acquirer gives `outcome` at once."""

    def __init__(
        self, *devices: Device, path: Path | None = None, outcome: Outcome | None = RECEIPT
    ) -> None:
        self.devices, self.outcome, self.ms = list(devices), outcome, 0
        self.path = path or Ears(*map(PlainEar, range(len(devices))))
        self.played: dict[Device, list[Samples]] = defaultdict(list)
        self.told: dict[Device, list[Any]] = defaultdict(list)
        self._waiting: deque[tuple[Device, Any]] = deque()

    @property
    def seconds(self) -> float:
        return self.ms / 1000

    def pull(self, device: Device, count: int) -> Samples:
        self.played[device].append(np.asarray(device.pull(count), np.int16))
        return self.played[device][-1]

    def push(self, device: Device, samples: Samples | Sound | bytes) -> None:
        for event in device.push(samples):
            self.told[device].append(event)
            self._waiting.append((device, event))

    def take(self, device: Device, event: Any) -> None:
        """Does what the device's host would."""
        if isinstance(event, Authorize) and self.outcome:
            device.decide(event.sale, self.outcome)
            self.push(device, b"")  # so that the answer begins in this step

    def events(self, timeout: float) -> Iterator[tuple[Device, Any]]:
        """Each event with its device. The one at which the caller leaves is not taken."""
        end = self.ms + 1000 * timeout
        while self._waiting or self.ms < end:
            if self._waiting:
                device, event = self._waiting.popleft()
                yield device, event
                self.take(device, event)
            else:
                self.ms += self.path(self)

    def step(self) -> list[tuple[Device, Any]]:
        return list(self.events(0.001))

    def run(self, seconds: float, until: Callable[[], object] = lambda: False) -> bool:
        """Whether `until` came true within that time."""
        end = self.ms + 1000 * seconds
        while not until() and self.ms < end:
            self.step()
        return bool(until())

    def all(self, device: Device, kind: type[Event]) -> list[Event]:
        return [event for event in self.told[device] if isinstance(event, kind)]

    def outcomes(self, device: Device) -> list[str]:
        return [event.outcome.status for event in self.all(device, Ended)]

    def sound(self, device: Device) -> Sound:
        return from_samples(np.concatenate(self.played[device]))

    def frames(self, *devices: Device) -> list[Message]:
        """The whole messages that they have played, in order."""
        heard = (receive(np.concatenate(self.played[d]), d.speaker_rate) for d in devices)
        whole = (each for own in heard for each in own if isinstance(each, Message))
        return sorted(whole, key=lambda each: each.start)


def wait(air: Stage | ewallet.Air, party: Device, kind: type[Event], seconds: float = 10) -> Event:
    """That party's next event of that kind, which is left to the caller."""
    for each, event in air.events(seconds):
        if each is party and isinstance(event, kind):
            return event
    raise AssertionError(f"no {kind.__name__} came")


def approve(wallet: Device, sale: ewallet.Sale, card: ewallet.Card = CARD) -> Any:
    """Approves and pays, and gives the record."""
    wallet.pay(record := wallet.approve(sale, card))
    return record


def pay(
    stage: Stage, card: ewallet.Card = CARD, think: float = 0.5, seconds: float = 10, **terms: Any
) -> None:
    """One approved payment, between a stage's terminal and its wallet."""
    terminal, wallet = stage.devices
    terminal.charge(PRICE, **{"sale_id": "S-1"} | terms)
    sale = wait(stage, wallet, Offered, seconds).offer
    stage.run(think)
    approve(wallet, sale, card)
    assert wait(stage, wallet, Ended, seconds).outcome.status == "approved"
    [taken] = stage.all(terminal, Authorize)
    assert (card_struct(taken.card), taken.sale.amount) == (card_struct(card), PRICE)


class Counter(Stage):
    """A till and a payer, whose hosts keep their histories in memory and reply at once."""

    def __init__(self, till: Device = None, payer: Device = None) -> None:
        self.till, self.payer = till or market.till(), payer or market.payer()
        super().__init__(self.till, self.payer)
        self.sales: dict[str, Payment] = {}
        self.payments: dict[str, Payment] = {}
        self.asked: list[tuple[str, str, str]] = []
        self.answer: tuple[Any, ...] = (RECEIPT,)

    def start(
        self, amount: ewallet.Money = PRICE, sale_id: str = "S-1", wishes: Any = None, **terms: Any
    ) -> "Counter":
        self.till.start(amount, sale_id, **terms)
        self.payer.start(**wishes or {})
        return self

    def take(self, device: Device, event: Any) -> None:
        history = self.sales if device is self.till else self.payments
        match event:
            case steps.Recall():
                for stale in device.recall(event, history.values()) or ():
                    history[stale.idempotency_key] = stale
            case steps.Store(payment):
                history[payment.idempotency_key] = payment
                assert device.reply(event, True)
            case steps.Confirm() if device is self.payer:
                assert device.approve(event, market.card())
            case steps.Authorize(payment, card):
                self.asked.append((payment.idempotency_key, card.number, card.security_code))
                assert device.answer(event, *self.answer)
            case _:
                super().take(device, event)

    def until(self, party: Device, kind: type[Event]) -> Event:
        return wait(self, party, kind, 60)

    def tender(self, card: Any, **approval: Any) -> steps.Authorize:
        """Pays with that card or token, and gives the till's question to its acquirer."""
        assert self.payer.approve(wait(self, self.payer, steps.Confirm), card, **approval)
        return wait(self, self.till, steps.Authorize)

    def paid(self) -> Payment:
        return self.until(self.payer, steps.Ended).payment


class Loudspeaker:
    """A device that plays what it is given. Its events are the messages that it hears."""

    sample_rate = speaker_rate = RATE

    def __init__(self) -> None:
        self.queue = np.zeros(0, np.int16)
        self.receiver = plain_receiver()

    def play(self, samples: Any) -> None:
        self.queue = np.concatenate([self.queue, samples])

    def say(self, message: bytes) -> None:
        self.play(ewallet.encode(message, "counter"))

    def pull(self, count: int) -> Samples:
        block, self.queue = self.queue[:count], self.queue[count:]
        return np.pad(block, (0, count - len(block)))

    def push(self, samples: Samples) -> list[Message]:
        return [each for each in self.receiver.push(samples) if isinstance(each, Message)]

    def hear(self, stage: Stage, kind: int) -> bytes:
        """The next message with this first byte."""
        for device, event in stage.events(10):
            if device is self and event.payload[0] == kind:
                return bytes(event.payload)
        raise AssertionError(f"no message of the kind {kind:#x} came")
