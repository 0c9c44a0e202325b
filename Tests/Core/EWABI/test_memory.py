"""The memory that the library asks for, at every sample rate."""

import itertools

from ewallet._library import ffi, lib
from listening import PROFILES

RATES = range(min(profile.min_rate for profile in PROFILES.values()), lib.EW_MAX_RATE + 1)


def size(function, *arguments):
    needed = ffi.new("size_t *")
    assert function(*arguments, needed) == lib.EW_OK
    assert needed[0] > 0
    return needed[0]


def test_receiver_for_tap_and_tones_fits_32000_bytes():
    both = lib.EW_PROFILE_TAP | lib.EW_PROFILE_TONES
    rates = range(max(PROFILES["tap"].min_rate, PROFILES["tones"].min_rate), RATES.stop)
    assert max(size(lib.ew_receiver_size, both, rate) for rate in rates) <= 32_000


def test_max_sizes_are_enough_for_every_profile_at_once():
    assert max(size(lib.ew_sender_size, 0, rate) for rate in RATES) <= lib.EW_SENDER_MAX_SIZE
    assert max(size(lib.ew_receiver_size, 0, rate) for rate in RATES) <= 64_000
    assert lib.EW_RECEIVER_MAX_SIZE >= 64_000


def test_room_for_long_messages_is_only_taken_by_a_link_that_carries_them():
    without, with_room = (size(lib.ew_link_size, 0, 48000, longest) for longest in (0, 1000))
    # Two buffers for the message, and four for a part.
    assert with_room - without > 2 * 1000 + 4 * 246


def test_max_size_is_enough_for_a_link_with_every_profile():
    lowest = min(PROFILES[name].min_rate for name in ["counter", "tap", "noisy", "tones"])
    for rate in range(lowest, RATES.stop):
        assert size(lib.ew_link_size, 0, rate, 0) <= lib.EW_LINK_MAX_SIZE


def test_max_size_is_enough_whatever_the_speaker_s_rate():
    for pair in itertools.product([15625, 16125, 24000, 32000, 44100, 48000, 96000], repeat=2):
        assert size(lib.ew_link_size_with_speaker, 0, *pair, 0) <= lib.EW_LINK_MAX_SIZE


def test_max_size_is_enough_for_a_clerk():
    assert size(lib.ew_clerk_size, 0) <= lib.EW_CLERK_MAX_SIZE
