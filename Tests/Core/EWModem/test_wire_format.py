"""The library and a sender written from docs/wire-format.md agree."""

import numpy as np
import pytest

import documented_sender as document
from ewallet import encode
from listening import PROFILES
from modem import EVERY_PROFILE, heard, payload_of


def test_the_document_has_every_profile():
    assert list(document.PROFILES) == list(PROFILES)


@pytest.mark.parametrize("width", document.CRCS)
def test_its_crcs_give_their_check_values(width):
    found = int.from_bytes(document.crc(width, b"123456789"), "little")
    assert found == document.CRCS[width].check


@EVERY_PROFILE
@pytest.mark.parametrize("length", [1, 47, 255])
def test_both_senders_make_the_same_sound(profile, length):
    payload = payload_of(length)
    ours, theirs = encode(payload, profile), document.send(payload, profile)
    assert heard(0.5 * theirs) == [(profile, payload)]
    assert len(ours) == len(theirs)
    # Only the library limits its peaks. Error correction would hide a symbol that is wrong, so
    # each stretch of about a symbol must match by itself.
    family = (document.OFDM | document.FSK)[document.PROFILES[profile].family]
    cuts = len(ours) // (family.size + family.gap)
    pairs = zip(np.array_split(ours, cuts), np.array_split(theirs, cuts), strict=True)
    assert min(np.corrcoef(a, b)[0, 1] for a, b in pairs) > 0.9


@EVERY_PROFILE
def test_polarity_and_fsk_phases_are_free(profile):
    rng = np.random.default_rng(1)
    sound = document.send(b"any phase", profile, turns=lambda seed, j: rng.random())
    assert heard(-0.1 * sound) == [(profile, b"any phase")]


@EVERY_PROFILE
@pytest.mark.parametrize(
    "field",
    [{"version": 0}, {"version": 2}, {"content": 3}, {"variant": 7}, {"length": 0}],
    ids=str,
)
def test_a_frame_from_the_future_is_ignored(profile, field):
    frames = [document.send(b"unknown", profile, **field), document.send(b"known", profile)]
    assert heard(0.5 * np.concatenate(frames)) == [(profile, b"known")]


@pytest.mark.parametrize("byte", range(-7, 0))
def test_every_byte_of_the_check_counts(byte):
    sound = 0.5 * document.send(b"pay 5.00", "tap", spoil=byte)
    assert heard(sound) == [("tap", None)]
