"""Writes the golden vectors afresh for every profile of the library: `make golden`."""

import csv
import shutil
import sys
import wave
import zlib
from collections.abc import Iterator, Mapping, Sequence

import numpy as np

import golden_beacons
import golden_notes
import golden_payment
import golden_sales
from embed import VECTORS
from ewallet import PROFILES, Profile, encode
from ewallet._library import lib
from listening import BULK_PROFILES, payloads, receive
from simulator.sound import Samples

USUAL_RATES = (8000, 16000, 22050, 32000, 44100, 48000)
SHORT_PAYLOAD = b"\x00Hi\xff"
LONG_PAYLOAD = bytes(range(lib.EW_MAX_SHORT_PAYLOAD))
# Enough parts for every size of block that a bulk profile has, and for spares.
BULK_PAYLOAD = bytes(i % 251 for i in range(1400))

Row = dict[str, str | int]


def checksum(samples: Samples) -> str:
    return f"{zlib.crc32(samples.astype('<i2').tobytes()):08x}"


def write_wav(name: str, samples: Samples, rate: int) -> None:
    with wave.open(str(VECTORS / name), "wb") as file:
        file.setparams((1, 2, rate, len(samples), "NONE", ""))
        file.writeframes(samples.tobytes())


def write_table(name: str, rows: Sequence[Mapping[str, str | int]]) -> None:
    with (VECTORS / name).open("w", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]), delimiter="\t", lineterminator="\n")
        writer.writeheader()
        writer.writerows(rows)


def lowest_usual_rate(profile: Profile) -> int:
    return min(rate for rate in USUAL_RATES if rate >= profile.min_rate)


def sound(profile: Profile, rate: int, volume: int, payload: bytes, file: str = "-") -> Row:
    samples = np.asarray(encode(payload, profile, rate, volume=volume))
    if file != "-":
        write_wav(file, samples, rate)
    return {
        "profile": profile.name,
        "rate": rate,
        "volume": volume,
        "count": len(samples),
        "crc32": checksum(samples),
        "file": file,
        "payload": payload.hex(),
    }


def sounds(profile: Profile) -> Iterator[Row]:
    lowest, usual = lowest_usual_rate(profile), lib.EW_DEFAULT_VOLUME
    yield sound(profile, lowest, usual, SHORT_PAYLOAD, f"{profile.name}.wav")
    for rate in sorted({lowest, 44100, 48000}):
        if rate >= profile.min_rate:
            yield sound(profile, rate, 100, b"eWallet golden vector")
    yield sound(profile, 48000, 5, b"\x00")
    yield sound(profile, 48000, usual, LONG_PAYLOAD)
    if profile.name in BULK_PROFILES:
        yield sound(profile, 48000, usual, BULK_PAYLOAD)


def through_a_room(samples: Samples, rate: int, noise_db: int) -> Samples:
    """A quarter of the level, a dozen echoes within 12 ms, and white noise at all times."""
    random = np.random.default_rng(1)
    response = np.zeros(rate * 12 // 1000)
    delays = random.integers(1, len(response), 12)
    response[delays] = random.normal(0, 0.2, 12) * np.exp(-2 * delays / len(response))
    response[0] = 1
    echoed = np.convolve(samples / 4, response)
    noise = np.sqrt(np.mean(echoed**2)) * 10 ** (noise_db / 20)
    heard = np.pad(echoed, (rate // 19, rate // 50))
    heard += random.normal(0, noise, len(heard))
    return np.asarray(np.clip(np.rint(heard), -32768, 32767), np.int16)


def recording(profile: Profile, rate: int) -> Row:
    """Takes the loudest noise that the message survives, so that error correction has work."""
    # A tenth of a second's worth keeps the files small.
    payload = LONG_PAYLOAD[-max(4, profile.bytes_per_second // 10) :]
    clean = np.asarray(encode(payload, profile, rate))
    for noise_db in range(12, -40, -3):
        samples = through_a_room(clean, rate, noise_db)
        heard = receive(samples, rate, [profile.name])
        if payloads(heard) == [payload]:
            file = f"{profile.name}-noisy-{rate}.wav"
            write_wav(file, samples, rate)
            return {
                "file": file,
                "profile": profile.name,
                "rate": rate,
                "start": heard[0].start,
                "end": heard[0].end,
                "level_db": heard[0].level_db,
                "snr_db": heard[0].snr_db,
                "payload": payload.hex(),
            }
    sys.exit(f"golden: {profile.name} at {rate} Hz does not survive the echo, even in quiet")


def recordings(profile: Profile) -> Iterator[Row]:
    lowest = lowest_usual_rate(profile)
    yield recording(profile, lowest)
    # A slow profile's second recording would be too large to keep.
    if lowest < 44100 and profile.bytes_per_second >= 200:
        yield recording(profile, 48000)


def main() -> None:
    shutil.rmtree(VECTORS, ignore_errors=True)
    VECTORS.mkdir()
    profiles = PROFILES.values()
    write_table("sounds.tsv", [row for each in profiles for row in sounds(each)])
    write_table("recordings.tsv", [row for each in profiles for row in recordings(each)])
    write_table("notes.tsv", golden_notes.rows())
    write_table("beacons.tsv", golden_beacons.rows())
    write_table("sales.tsv", golden_sales.sales())
    write_table("revocations.tsv", golden_sales.revocations())
    (VECTORS / "payment.h").write_text(golden_payment.header())
    size = sum(file.stat().st_size for file in VECTORS.iterdir())
    print(f"golden: {len(profiles)} profiles, {size // 1000} kB")


if __name__ == "__main__":
    main()
