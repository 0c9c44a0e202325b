"""All that the kiosk and a visitor do with sound."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, suppress
from contextvars import ContextVar
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Protocol, TypeAlias

import ewallet
from ewallet import beacons

from .keys import Keys
from .messages import NotNow, NotSent
from .protocol import APPLICATION, MAX_BYTES, PROFILES

_BEACON_PATIENCE = 25  # seconds, short enough that the first code heard is still valid
_TRIES = 4  # another visitor may take an offer first
sound_device: ContextVar[str | None] = ContextVar("sound_device", default=None)


class Stream(Protocol):
    def events(self, timeout: float = ...) -> Iterable[Any]: ...


# Connects a party, a receiver or a beacon to sound. The tests pass a simulated one.
OpenStream: TypeAlias = Callable[[Any], AbstractContextManager[Stream]]


def live_stream(source: Any) -> AbstractContextManager[Stream]:
    try:
        from ewallet import live  # here, so that the other commands need no PortAudio

        return live.Stream(source, device=sound_device.get())
    except (ewallet.AudioError, ImportError) as error:
        raise NotSent("There is no sound: {error}.", error=error) from None


def _options(counter: Path) -> dict[str, Any]:
    return {"max_bytes": MAX_BYTES, "profiles": PROFILES, "counter": ewallet.FileCounter(counter)}


def new_service(keys: Keys, folder: Path) -> ewallet.Service:
    service = ewallet.Service(keys.certificate(), keys.kiosk, **_options(folder / "kiosk.counter"))
    service.offer()
    return service


def serve(service: ewallet.Service, event: object, handle: Callable[[bytes], bytes]) -> None:
    """Each request has an offer of its own, so nobody can keep the kiosk from the next visitor."""
    match event:
        case ewallet.Request(request):
            with suppress(ewallet.StateError):  # too late: the visitor will ask again
                service.answer(event, handle(request))
            service.offer()
        case ewallet.Expired():
            service.offer()


@dataclass(frozen=True)
class Link:
    """A visitor's speaker and microphone."""

    issuer: Callable[[], ewallet.IssuerKey]
    folder: Path
    open_stream: OpenStream

    def ask(self, request: bytes, patience: float) -> bytes:
        """Waits `patience` seconds for the kiosk's offer. The kiosk acts once on a repeat."""
        answer = self._try(request, patience)
        with suppress(NotSent):  # by now it has been sent
            for _ in range(_TRIES - 1):
                answer = answer or self._try(request, patience)
        if not answer:
            raise NotNow("The kiosk did not answer. Try again: nothing is done twice.")
        return answer

    def _try(self, request: bytes, patience: float) -> bytes | None:
        options = _options(self.folder / "visitor.counter")
        with (
            ewallet.Client(APPLICATION, [self.issuer()], **options) as client,
            self.open_stream(client) as stream,
        ):
            client.hail()
            _reply(client, stream.events(patience), request)
            for event in stream.events():  # the client gives up by itself
                match event:
                    case ewallet.Answer(answer):
                        return answer
                    case ewallet.NoAnswer() | ewallet.NotUsed() | ewallet.Expired():
                        break
        return None

    def sightings(self) -> Iterator[beacons.Sighting]:
        with self.open_stream(beacons.Receiver()) as stream:
            yield from stream.events(_BEACON_PATIENCE)


def _reply(client: ewallet.Client, events: Iterable[object], request: bytes) -> None:
    trouble = NotSent("No kiosk was heard.")
    for event in events:
        match event:
            case ewallet.Offered(offer):
                try:
                    return client.reply(offer, request)
                except ewallet.StateError as error:
                    if error.reason != "offer_gone":  # in which case a newer one is on its way
                        raise
            case ewallet.Refused(reason, why) if reason != "application":
                trouble = NotSent("A kiosk was heard, but it is not trusted: {why}.", why=why)
    raise trouble
