"""Whatever is sent over a clean path arrives, once."""

import itertools

import numpy as np
import pytest
from scipy import signal

from ewallet import encode
from ewallet._library import ffi, lib
from listening import PROFILES, payloads, plain_receiver, receive
from modem import EVERY_PROFILE, RATE, frame, heard, hiss, messages, payload_of
from simulator.room import Room
from simulator.sound import to_samples

RATES = [8000, 11025, 16000, 22050, 32000, 44100, 48000, 88200, 96000]


@EVERY_PROFILE
def test_every_length(profile):
    receiver = plain_receiver(RATE, [profile])
    for length in range(1, 256):
        payload = payload_of(length)
        events = receiver.push(encode(payload, profile)) + receiver.finish()
        assert payloads(events) == [payload]


@EVERY_PROFILE
def test_any_byte_values(profile):
    for payload in [bytes(1), bytes(255), b"\xff" * 255, bytes(range(128)), bytes(range(128, 256))]:
        assert heard(frame(payload, profile)) == [(profile, payload)]


@EVERY_PROFILE
def test_every_pair_of_rates(profile):
    lowest = PROFILES[profile].min_rate
    rates = sorted({lowest, *(rate for rate in RATES if rate >= lowest)})
    payload = payload_of(16)
    for sending, receiving in itertools.product(rates, rates):
        # Whole 25ths of a second keep the ratio of the lengths exact.
        sound = np.pad(frame(payload, profile, sending), 200)
        sound = np.pad(sound, (0, -len(sound) % (sending // 25)))
        sound = signal.resample(sound, len(sound) * receiving // sending)
        assert heard(sound, receiving) == [(profile, payload)], (sending, receiving)


@EVERY_PROFILE
def test_odd_rates(profile):
    lowest, payload = PROFILES[profile].min_rate, payload_of(40)
    random = np.random.default_rng(1).integers(lowest, 96000, 4).tolist()
    for rate in [lowest + 1, 47999, 48001, 95999, *random]:
        sound = frame(payload, profile, rate)
        assert heard(sound, rate) == [(profile, payload)], rate
        # The library's two converters could share a mistake, so try each against another.
        sound = np.pad(sound, (0, -len(sound) % rate))
        assert messages(signal.resample(sound, len(sound) // rate * RATE)) == [payload], rate


@EVERY_PROFILE
def test_a_rate_below_the_band_is_refused(profile):
    """By the core itself. The package would not ask it."""
    bit = getattr(lib, f"EW_PROFILE_{profile.upper().replace('-', '_')}")
    rate = PROFILES[profile].min_rate - 1
    expected = lib.EW_ERROR_RATE if rate < lib.EW_MIN_RATE else lib.EW_ERROR_BAND
    for size_of in lib.ew_sender_size, lib.ew_receiver_size:
        assert size_of(bit, rate, ffi.new("size_t *")) == expected


@pytest.mark.parametrize("rate", [16000, 44100, 48000, 96000])
def test_the_sizes_of_blocks_change_nothing(rate):
    cut = frame(payload_of(100), "tap", rate)
    parts = [frame(b"one", "tap", rate), cut[: len(cut) // 2], frame(b"two", "landline", rate)]
    samples = to_samples(Room().record(np.concatenate(parts), rate, seed=1))
    whole = receive(samples, rate)
    assert set(payloads(whole)) == {b"one", b"two", None}
    rng = np.random.default_rng(2)
    uneven = np.cumsum(rng.integers(0, 700, len(samples) // 300))
    for cuts in [*(range(size, len(samples), size) for size in (1, 31, 32, 4096)), uneven]:
        receiver = plain_receiver(rate)
        events = [event for block in np.split(samples, cuts) for event in receiver.push(block)]
        assert events + receiver.finish() == whole


@EVERY_PROFILE
@pytest.mark.parametrize("rate", [44100, 48000])
def test_every_profile_may_follow_at_once(profile, rate):
    sent = []
    for index, other in enumerate(PROFILES):
        sent += [(profile, payload_of(1 + 3 * index)), (other, payload_of(1 + index, seed=1))]
    sound = np.concatenate([frame(payload, name, rate) for name, payload in sent])
    assert heard(hiss(sound), rate) == sent


@EVERY_PROFILE
@pytest.mark.parametrize("pause", [0, 1, 500, 5000])
@pytest.mark.parametrize("length", [1, 30])
def test_the_same_message_again_is_delivered_again(profile, pause, length):
    payload = payload_of(length)
    sound = np.tile(np.pad(frame(payload, profile), (0, pause)), 4)
    assert heard(hiss(sound)) == [(profile, payload)] * 4


@EVERY_PROFILE
def test_a_strong_echo_does_not_double_a_message(profile):
    payload = payload_of(20)
    sound = frame(payload, profile) / 2
    # An echo that begins after the frame has ended cannot be told from a second sending.
    for delay in np.geomspace(20, 0.7 * len(sound), 16).astype(int):
        for gain, may_be_lost in [(0.2, False), (0.7, True), (1.4, True)]:
            both = np.pad(sound, (0, delay)) + gain * np.pad(sound, (delay, 0))
            found = messages(hiss(both))
            assert found == [payload] or (may_be_lost and not found), (delay, gain)


@EVERY_PROFILE
def test_a_frame_is_not_also_taken_for_a_damaged_one_of_another_profile(profile):
    for seed, gain in enumerate(np.geomspace(0.003, 1, 12)):
        payload = payload_of(8, seed)
        assert heard(np.pad(gain * frame(payload, profile), (24 * seed, 0))) == [(profile, payload)]
