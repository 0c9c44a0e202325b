"""Each modem under test, as a way from bytes to sound and back.

The peers are imported when they are asked for, so a run without them does not need them.
"""

import io
import logging
import subprocess
import tempfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from importlib import metadata
from typing import Any

import numpy as np
import soundfile

import ewallet
from listening import PROFILES, payloads, receive
from report import Problem
from simulator.sound import RATE, Sound, from_samples, resampled, to_samples


@dataclass(frozen=True)
class Modem:
    product: str
    profile: str
    encode: Callable[[bytes], Sound]  # empty if the profile cannot carry the payload
    decode: Callable[[Sound], bytes]  # empty if nothing arrived
    rate: int = RATE  # of the sound that those two give and take

    def payload(self, size: int, seed: int) -> bytes:
        """Random bytes. The peers are spared NUL."""
        lowest = int(self.product != "ew")
        return np.random.default_rng(seed).integers(lowest, 256, size, np.uint8).tobytes()

    def sound(self, payload: bytes) -> Sound:
        """At RATE. The peers are not charged for their silence before and after."""
        sound = self.encode(payload)
        if self.product == "ew" or not len(sound):
            return sound
        return np.asarray(np.trim_zeros(resampled(sound, self.rate, RATE)))

    def delivers(self, payload: bytes, recording: Sound, seed: int) -> bool:
        """A peer may add stray bytes around the payload. eWallet may not, nor repeat it."""
        heard = self.decode(resampled(recording, RATE, self.rate))
        if self.product == "ew" and heard not in (b"", payload):
            raise Problem(f"{self.profile}, seed {seed}: wrong bytes were delivered")
        return payload in heard


def ours(options: bool = True) -> Iterator[Modem]:
    """The receiver listens for every profile, and is never told which one is sent. The
    options are those with which `ew` listens."""

    def encode(profile: str, payload: bytes) -> Sound:
        return from_samples(ewallet.encode(payload, profile, RATE))

    def decode(sound: Sound) -> bytes:
        events = receive(to_samples(sound), any_clock=options, add_repeats=options)
        return b"".join(filter(None, payloads(events)))

    for name in PROFILES:
        yield Modem("ew", name, partial(encode, name), decode)


def run_minimodem(*arguments: str, stdin: bytes = b"") -> bytes:
    done = subprocess.run(
        ["minimodem", *arguments], input=stdin, capture_output=True, timeout=60, check=False
    )
    if done.returncode:
        raise Problem(f"minimodem ended with status {done.returncode}: {done.stderr!r}")
    return done.stdout


def minimodem() -> Iterator[Modem]:
    def encode(options: list[str], payload: bytes) -> Sound:
        with tempfile.NamedTemporaryFile(suffix=".wav") as wav:
            # It has no preamble, so the first and last byte need a neighbour to be framed.
            run_minimodem("--tx", *options, wav.name, stdin=b"\xff\xff" + payload + b"\xff")
            return np.asarray(soundfile.read(wav.name)[0])

    def decode(options: list[str], sound: Sound) -> bytes:
        with tempfile.NamedTemporaryFile(suffix=".wav") as wav:
            soundfile.write(wav.name, sound, RATE, "PCM_16")
            return run_minimodem("--rx", *options, wav.name)

    tunings = [(1200, 1200, 2200), (1200, 4800, 7200), (1200, 18000, 19200), (300, 1270, 1070),
               (300, 4800, 5400), (300, 18000, 19000), (100, 4800, 5400)]  # fmt: skip
    for baud, mark, space in tunings:
        flags = f"{baud} -q -8 -R {RATE} -M {mark} -S {space} -f".split()
        yield Modem("minimodem", f"{baud}@{mark}", partial(encode, flags), partial(decode, flags))


def ggwave() -> Iterator[Modem]:
    import ggwave as library

    library.disableLog()

    def encode(protocol: int, payload: bytes) -> Sound:
        if len(payload) > 140:  # it would cut the payload short
            return np.zeros(0)
        return np.frombuffer(library.encode(payload, protocol, 50), np.float32).astype(np.float64)

    def decode(sound: Sound) -> bytes:
        instance, floats = library.init(), sound.astype(np.float32)
        blocks = (floats[i : i + 1024].tobytes() for i in range(0, len(floats) - 1023, 1024))
        heard = next(filter(None, (library.decode(instance, b) for b in blocks)), b"")
        library.free(instance)
        return heard

    names = ("normal", "fast", "fastest", "ultra-normal", "ultra-fast", "ultra-fastest")
    for protocol, name in enumerate((*names, "dual-normal", "dual-fast", "dual-fastest")):
        yield Modem("ggwave", name, partial(encode, protocol), decode)


def amodem() -> Iterator[Modem]:
    from amodem import config, main, stream

    logging.disable(logging.CRITICAL)
    stream.Reader.wait, stream.Reader.timeout = 0.01, 0.05  # at the end of a file, stop waiting

    def encode(mode: Any, payload: bytes) -> Sound:
        raw = io.BytesIO()
        main.send(mode, src=io.BytesIO(payload), dst=raw)
        return np.asarray(np.trim_zeros(from_samples(np.frombuffer(raw.getvalue(), np.int16))))

    def decode(mode: Any, sound: Sound) -> bytes:
        raw, heard = io.BytesIO((sound * 32767).astype(np.int16).tobytes()), io.BytesIO()
        main.recv(mode, src=raw, dst=heard)
        return heard.getvalue()

    for kbps in (1, 2, 8, 16):
        mode = config.bitrates[kbps]
        rate = int(mode.Fs)
        yield Modem("amodem", f"{kbps}k", partial(encode, mode), partial(decode, mode), rate)


PEERS = {"ggwave": ggwave, "amodem": amodem, "minimodem": minimodem}
PRODUCTS: dict[str, Callable[..., Iterator[Modem]]] = {"ew": ours, **PEERS}


def find(product: str, profile: str, **settings: bool) -> Modem:
    return next(modem for modem in PRODUCTS[product](**settings) if modem.profile == profile)


def with_version(peer: str) -> str:
    try:
        if peer == "minimodem":
            return run_minimodem("--version").decode().splitlines()[0]
        return f"{peer} {metadata.version(peer)}"
    except (FileNotFoundError, metadata.PackageNotFoundError) as error:
        raise Problem(f"{peer} is not installed; `make bench` installs it") from error
