"""The rooms, noises and devices of a run: synthetic ones, or those in a folder of recordings."""

from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

import numpy as np
import soundfile

from simulator.echoes import ROOMS, echo_of, room_response
from simulator.noises import NOISES
from simulator.sound import RATE, Sound, a_weighted_rms, resampled

SUFFIXES = (".flac", ".wav", ".ogg", ".mp3")
# The shortest and longest recording in each subfolder, in seconds.
LENGTHS = {"rooms": (0.01, 20), "noise": (1, 600), "places": (1, 600), "devices": (0.001, 0.49)}


class BadRecordings(Exception):
    """Says in one line what is wrong with the folder."""


@dataclass(frozen=True)
class Surroundings:
    about: str
    echoes: list[Sound]  # impulse responses without their direct sound
    noises: list[Sound]  # each with an A-weighted RMS of 1
    places: list[Sound] = field(default_factory=list)  # more noises, for the scenes with devices
    devices: list[Sound] = field(default_factory=list)  # impulse responses; air.py can model them


def read(file: Path) -> Sound:
    """The loudest channel, since a mix of several would cancel some frequencies."""
    shortest, longest = LENGTHS[file.parent.name]
    try:
        with soundfile.SoundFile(file) as recording:
            rate = recording.samplerate
            channels = recording.read(int(longest * rate) + 1, always_2d=True)
    except soundfile.LibsndfileError as error:
        raise BadRecordings(
            f"{str(file)!r} cannot be read as sound: {error.error_string}"
        ) from error
    if not shortest <= len(channels) / rate <= longest:
        raise BadRecordings(f"{str(file)!r} must last from {shortest} to {longest} seconds")
    sound = channels[:, np.argmax(channels.std(axis=0))]
    if not np.isfinite(channels).all() or np.ptp(sound) == 0:
        raise BadRecordings(f"{str(file)!r} is silent, or has samples that are not numbers")
    sound = resampled(sound, rate, RATE)
    if file.parent.name == "rooms" and not echo_of(sound).any():
        raise BadRecordings(f"{str(file)!r} has no echo after its direct sound")
    return sound


def read_all(folder: Path) -> list[Sound]:
    if not folder.is_dir():
        raise BadRecordings(
            f"there is no folder {str(folder)!r}. A folder of recordings holds rooms/,"
            " with impulse responses, and noise/, with background sound"
        )
    files = sorted(f for f in folder.glob("[!.]*") if f.suffix.lower() in SUFFIXES)
    if not files:
        raise BadRecordings(f"{str(folder)!r} has no file that ends in {', '.join(SUFFIXES)}")
    return [read(file) for file in files]


def levelled(noises: list[Sound]) -> list[Sound]:
    return [noise / a_weighted_rms(noise) for noise in noises]


@cache
def load(folder: Path | None) -> Surroundings:
    if folder:
        rooms, noises = read_all(folder / "rooms"), read_all(folder / "noise")
        optional = folder / "places", folder / "devices"
        places, devices = (read_all(each) if each.exists() else [] for each in optional)
        about = f"recorded rooms ({len(rooms)}) and noises ({len(noises) + len(places)})"
    else:
        rng = np.random.default_rng(0)
        rooms = [room_response(rng, *room, RATE) for room in ROOMS.values()]
        noises = [make(rng, 20 * RATE, RATE) for make in NOISES.values()]
        places, devices = [], []
        about = f"synthetic rooms ({', '.join(ROOMS)}) and noises ({', '.join(NOISES)})"
    about += f", and recorded devices ({len(devices)})" if devices else ", and modelled devices"
    echoes = [echo_of(room) for room in rooms]
    return Surroundings(about, echoes, levelled(noises), levelled(places), devices)
