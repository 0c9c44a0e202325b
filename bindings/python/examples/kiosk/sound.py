"""All that the kiosk and a visitor do with sound."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, ExitStack, suppress
from functools import cached_property
from pathlib import Path
from typing import Any, Protocol, TypeAlias

import ewallet
from ewallet import beacons

from .keys import Keys
from .messages import NotNow, NotSent
from .protocol import APPLICATION, MAX_BYTES, PROFILES

_BEACON_PATIENCE = 25  # seconds; a code that is heard first is still good at the end


class Stream(Protocol):
    def events(self, timeout: float = ...) -> Iterable[Any]: ...


# Puts a party, a receiver or a beacon on the air. The tests' air is simulated.
OpenStream: TypeAlias = Callable[[Any], AbstractContextManager[Stream]]


def live_stream(source: Any, device: str | None) -> AbstractContextManager[Stream]:
    from ewallet import live  # here, so that the other commands need no PortAudio

    return live.Stream(source, device=int(device) if device and device.isdecimal() else device)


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


class Link:
    """A visitor's speaker and microphone. They are opened when they are first needed."""

    def __init__(
        self, issuer: Callable[[], ewallet.IssuerKey], folder: Path, open_stream: OpenStream
    ) -> None:
        self._issuer, self._folder, self._open_stream = issuer, folder, open_stream
        self._opened = ExitStack()

    @cached_property
    def _client(self) -> ewallet.Client:
        options = _options(self._folder / "visitor.counter")
        return self._opened.enter_context(ewallet.Client(APPLICATION, [self._issuer()], **options))

    @cached_property
    def _stream(self) -> Stream:
        try:
            return self._opened.enter_context(self._open_stream(self._client))
        except (ewallet.AudioError, ImportError) as error:
            raise NotSent("There is no sound: {error}.", error=error) from None

    def ask(self, request: bytes, patience: float) -> bytes:
        """Waits `patience` seconds for the kiosk's offer."""
        if (answer := self._try(request, patience)) is None:
            with suppress(NotSent):  # another visitor may have taken that offer
                answer = self._try(request, patience)
        if answer is None:
            raise NotNow("The kiosk did not answer. Try again: nothing is done twice.")
        return answer

    def _try(self, request: bytes, patience: float) -> bytes | None:
        self._reply(request, patience)
        for event in self._stream.events():  # the client gives up by itself
            match event:
                case ewallet.Answer(answer):
                    self._client.stop()
                    return answer
                case ewallet.NoAnswer() | ewallet.NotUsed() | ewallet.Expired():
                    break
        return None

    def _reply(self, request: bytes, patience: float) -> None:
        trouble = NotSent("No kiosk was heard.")
        for event in self._stream.events(patience):
            match event:
                case ewallet.Offered(offer):
                    with suppress(ewallet.StateError):  # a newer offer is on its way
                        return self._client.reply(offer, request)
                case ewallet.Refused(reason, why) if reason != "application":
                    trouble = NotSent("A kiosk was heard, but it is not trusted: {why}.", why=why)
        raise trouble

    def sightings(self) -> Iterator[beacons.Sighting]:
        with self._open_stream(beacons.Receiver()) as stream:
            yield from stream.events(_BEACON_PATIENCE)

    def close(self) -> None:
        self._opened.close()
