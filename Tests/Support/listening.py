"""The package's receiver as a small chip has it: with no bulk profile or option unless asked."""

from collections.abc import Iterable

import ewallet
from simulator.sound import RATE, Samples

BULK_PROFILES = {name: each for name, each in ewallet.PROFILES.items() if name.startswith("bulk")}
PROFILES = {name: each for name, each in ewallet.PROFILES.items() if name not in BULK_PROFILES}


def plain_receiver(
    rate: int = RATE, profiles: Iterable[str] = (), **options: bool
) -> ewallet.Receiver:
    names = list(profiles) or [name for name, each in PROFILES.items() if each.min_rate <= rate]
    return ewallet.Receiver(names, rate, **{"any_clock": False, "add_repeats": False} | options)


def receive(
    samples: Samples, rate: int = RATE, profiles: Iterable[str] = (), **options: bool
) -> list[ewallet.ReceiverEvent]:
    """Every event in a whole recording."""
    receiver = plain_receiver(rate, profiles, **options)
    return receiver.push(samples) + receiver.finish()


def payloads(events: Iterable[ewallet.ReceiverEvent]) -> list[bytes | None]:
    """None stands for each event that is no message."""
    return [each.payload if isinstance(each, ewallet.Message) else None for each in events]
