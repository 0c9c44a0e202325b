"""The memory that the library asks for, at every sample rate."""

import ctypes
import itertools

from libewallet import CONSTANTS, PROFILES, call, size

RATES = range(min(profile.min_rate for profile in PROFILES.values()), CONSTANTS["MAX_RATE"] + 1)


def test_receiver_for_tap_and_tones_fits_32000_bytes():
    both = ["tap", "tones"]
    lowest = max(PROFILES[name].min_rate for name in both)
    assert max(size("receiver", both, rate) for rate in RATES if rate >= lowest) <= 32_000


def test_max_sizes_are_enough_for_every_profile_at_once():
    assert max(size("sender", [], rate) for rate in RATES) <= CONSTANTS["SENDER_MAX_SIZE"]
    assert max(size("receiver", [], rate) for rate in RATES) <= 64_000
    assert CONSTANTS["RECEIVER_MAX_SIZE"] >= 64_000


def test_room_for_long_messages_is_only_taken_by_a_link_that_carries_them():
    def link(max_bytes):
        needed = ctypes.c_size_t()
        call("link_size", 0, 48000, ctypes.c_size_t(max_bytes), ctypes.byref(needed))
        return needed.value

    # Two buffers for the message, and four for a part.
    assert link(1000) - link(0) > 2 * 1000 + 4 * 246


def test_max_size_is_enough_for_a_link_with_every_profile():
    needed, largest = ctypes.c_size_t(), 0
    lowest = min(PROFILES[name].min_rate for name in ["counter", "tap", "noisy", "tones"])
    for rate in range(lowest, RATES.stop):
        call("link_size", 0, rate, ctypes.c_size_t(0), ctypes.byref(needed))
        largest = max(largest, needed.value)
    assert 0 < largest <= CONSTANTS["LINK_MAX_SIZE"]


def test_max_size_is_enough_whatever_the_speaker_s_rate():
    needed, rates = ctypes.c_size_t(), [15625, 16125, 24000, 32000, 44100, 48000, 96000]
    for pair in itertools.product(rates, repeat=2):
        call("link_size_with_speaker", 0, *pair, ctypes.c_size_t(0), ctypes.byref(needed))
        assert 0 < needed.value <= CONSTANTS["LINK_MAX_SIZE"]


def test_max_size_is_enough_for_a_clerk():
    needed = ctypes.c_size_t()
    call("clerk_size", 0, ctypes.byref(needed))
    assert 0 < needed.value <= CONSTANTS["CLERK_MAX_SIZE"]
