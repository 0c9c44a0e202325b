"""The core against an implementation written from docs/beacons.md."""

import random
from itertools import pairwise
from uuid import UUID

import numpy as np
import pytest

import documented_beacons as page
from beacon_clock import code_at, play, pointers
from documented_beacons import STEP_MS
from ewallet import SecretKey, encode
from ewallet._library import ffi, lib
from ewallet.beacons import Address, Beacon

LAST_MS = 2**64 - 1
FRAME_MS, SYMBOL_MS = 1470, 48
STEP = 60_000_000  # in January 2027


def any_beacon(seed, minor=None):
    dice = random.Random(seed)
    minor = dice.getrandbits(16) if minor is None else minor
    return Address(UUID(bytes=dice.randbytes(16)), dice.getrandbits(16), minor), dice.randbytes(32)


def verifies(address, code, key, unix_ms):
    place, secret = pointers(address, key)
    result = lib.ew_beacon_verify(place, ffi.new("ew_beacon_code *", [code]), secret, unix_ms)
    assert result in (lib.EW_OK, lib.EW_ERROR_BEACON_CODE)
    return result == lib.EW_OK


def test_codes_are_pythons_hmac():
    for seed in range(300):
        address, key = any_beacon(seed)
        now = random.Random(seed).getrandbits(1 + seed % 64)
        assert code_at(address, key, now) == page.code(address, key, now // STEP_MS)


@pytest.mark.parametrize("step", [0, 1, 2, STEP, 2**32 - 1, 2**32, LAST_MS // STEP_MS])
def test_a_code_passes_one_step_early_or_late_and_no_more(step):
    address, key = any_beacon(step)
    for now in (step * STEP_MS, min((step + 1) * STEP_MS - 1, LAST_MS)):
        passes = [
            late
            for late in range(-3, 4)
            if verifies(address, page.code(address, key, (step - late) % 2**64), key, now)
        ]
        assert passes == ([-1, 0] if step == 0 else [-1, 0, 1])


def documented_sound(address, key, now, duration_ms, rate):
    sound = np.zeros((duration_ms + 2000) * rate // 1000, np.int16)
    for step in range(now // STEP_MS, (now + duration_ms) // STEP_MS + 1):
        frame = encode(page.payload(address, key, step), "silent-far", rate)
        for start in page.starts(address, key, step):
            if now <= start < now + duration_ms:
                sound[(start - now) * rate // 1000 :][: len(frame)] = frame
    return sound[: duration_ms * rate // 1000]


@pytest.mark.parametrize(
    ("minor", "now", "seconds", "rate", "poll_ms"),
    [
        (2, STEP * STEP_MS + 12_345, 95, 48000, 100),
        (1, STEP * STEP_MS + 12_345, 95, 48000, 1000),
        (0, 0, 31, 48000, 7),
        (65535, LAST_MS - 40_000, 40, 96000, 250),
        (3, 2**32 * STEP_MS - 20_000, 35, 44000, 100),
    ],
)
def test_the_sound_is_the_documented_one_to_the_sample(minor, now, seconds, rate, poll_ms):
    address, key = any_beacon(now, minor)
    played = play(Beacon(address, SecretKey(key), rate), now, 1000 * seconds, poll_ms)
    np.testing.assert_array_equal(played, documented_sound(address, key, now, 1000 * seconds, rate))


def long_schedule(seed, minor, steps):
    address, key = any_beacon(seed, minor)
    return np.concatenate([page.starts(address, key, STEP + step) for step in range(steps)])


@pytest.mark.parametrize("minor", [0, 1])
def test_frames_never_overlap_and_a_whole_one_comes_within_5_s(minor):
    gaps = [later - start for start, later in pairwise(long_schedule(1, minor, 3000))]
    assert min(gaps) > FRAME_MS
    assert max(gaps) + FRAME_MS < 4850


def test_whatever_the_clocks_some_frames_are_clear_of_another_beacon_to_within_a_symbol():
    ours, theirs = long_schedule(1, 1, 120), long_schedule(2, 1, 124) - 2 * STEP_MS
    for offset in [*range(-3400, 3400, 10), *range(-STEP_MS, STEP_MS, 333)]:
        after = np.searchsorted(theirs + offset, ours)
        gaps = np.minimum(theirs[after] + offset - ours, ours - theirs[after - 1] - offset)
        assert np.count_nonzero(gaps >= FRAME_MS - SYMBOL_MS) >= 5, offset
