"""The golden vectors on the Embedded build.

Tests/Golden/Swift runs them on SwiftPM's, and Tests/Firmware runs runner.c on every processor.
"""

import numpy as np
import pytest
import soundfile

import golden_beacons
import golden_notes
import golden_payment
import golden_sales
from embed import VECTORS, read_table
from ewallet import PROFILES, Progress, encode
from listening import BULK_PROFILES, plain_receiver, receive
from regenerate import checksum


def read(row):
    samples, rate = soundfile.read(VECTORS / row["file"], dtype="int16")
    assert rate == int(row["rate"])
    return samples


def label(row):
    return f"{row['profile']}-{row['rate']}-{len(row['payload']) // 2}"


SOUNDS = read_table("sounds.tsv")
RECORDINGS = read_table("recordings.tsv")


def test_every_profile_has_vectors():
    assert {row["profile"] for row in SOUNDS if row["file"] != "-"} == set(PROFILES)
    assert {row["profile"] for row in RECORDINGS} == set(PROFILES)


@pytest.mark.parametrize("row", SOUNDS, ids=label)
def test_sound_is_exact_and_decodes(row):
    payload, rate = bytes.fromhex(row["payload"]), int(row["rate"])
    samples = np.asarray(encode(payload, row["profile"], rate, volume=int(row["volume"])))
    if row["file"] != "-":
        np.testing.assert_array_equal(samples, read(row))
    assert (len(samples), checksum(samples)) == (int(row["count"]), row["crc32"])
    events = receive(samples, rate, BULK_PROFILES.keys() & {row["profile"]})
    heard = [(r.profile, r.payload) for r in events if not isinstance(r, Progress)]
    assert heard == [(row["profile"], payload)]


@pytest.mark.parametrize("row", RECORDINGS, ids=label)
def test_recording_is_received_exactly(row):
    numbers = {name: int(row[name]) for name in ("start", "end", "level_db", "snr_db")}
    receiver = plain_receiver(int(row["rate"]), [row["profile"]])
    (heard,) = receiver.push(read(row)) + receiver.finish()
    assert (heard.profile, heard.payload) == (row["profile"], bytes.fromhex(row["payload"]))
    assert {name: getattr(heard, name) for name in numbers} == numbers
    assert receiver._event.parts == receiver._event.parts_needed == 0


def test_a_payment_is_exact():
    assert golden_payment.header() == (VECTORS / "payment.h").read_text()


def test_notes_are_exact():
    assert golden_notes.rows() == read_table("notes.tsv")


@pytest.mark.parametrize(
    ("table", "make"),
    [
        ("beacons.tsv", golden_beacons.rows),
        ("sales.tsv", golden_sales.sales),
        ("revocations.tsv", golden_sales.revocations),
    ],
)
def test_a_table_is_exact(table, make):
    assert [{name: str(cell) for name, cell in row.items()} for row in make()] == read_table(table)
