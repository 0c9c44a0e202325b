"""Long messages through the library, as sound from which whole frames are taken."""

import itertools
import math
import random
import zlib

import numpy as np
import pytest

from ewallet import MAX_PAYLOAD, Damaged, Message, Progress, Receiver, Sender, TooLong, encode
from ewallet._library import ffi, lib
from listening import PROFILES, plain_receiver


def message(length, seed=0):
    return random.Random(seed).randbytes(length)


def parts_of(length):
    return math.ceil(length / 246)


def frames(payload, redundancy=10, profile="desk"):
    count = -(-100 * parts_of(len(payload)) // (100 - redundancy))
    return np.split(np.asarray(encode(payload, profile, redundancy=redundancy)), count)


def without(sending, lost):
    return [0 * frame if index in lost else frame for index, frame in enumerate(sending)]


def hear(sounds, capacity=MAX_PAYLOAD):
    receiver = Receiver(["desk", "tap"], max_bytes=capacity, any_clock=False, add_repeats=False)
    return receiver.push(np.concatenate(sounds)) + receiver.finish()


def delivered(sounds, capacity=MAX_PAYLOAD):
    return [event.payload for event in hear(sounds, capacity) if isinstance(event, Message)]


@pytest.mark.parametrize("profile", PROFILES)
def test_every_profile_carries_one_and_needs_no_spare(profile):
    payload, rate = message(500), PROFILES[profile].min_rate
    receiver = plain_receiver(rate)
    *parts, last = receiver.push(encode(payload, profile, rate, redundancy=0)) + receiver.finish()
    assert (last.payload, last.profile) == (payload, profile)
    # Only the C event counts the parts of a whole message.
    counts = [(each.parts, each.parts_needed, each.length) for each in [*parts, receiver._event]]
    assert counts == [(1, 3, 500), (2, 3, 500), (3, 3, 500)]


@pytest.mark.parametrize("length", [256, 257, 492, 493, 4096, MAX_PAYLOAD])
def test_any_tenth_may_be_lost_with_a_buffer_of_just_the_size(length):
    payload = message(length)
    sending = frames(payload)
    count, tenth = len(sending), math.ceil(len(sending) / 10)
    for lost in (range(tenth), random.Random(length).sample(range(count), tenth)):
        assert delivered(without(sending, lost), capacity=length) == [payload]


def test_at_the_most_redundancy_any_half_is_enough_and_less_is_not():
    payload = message(701)
    sending = frames(payload, redundancy=50)
    for lost in itertools.combinations(range(6), 3):
        assert delivered(without(sending, lost)) == [payload]
    assert [type(event) for event in hear(without(sending, {0, 2, 3, 5}))] == [Progress] * 2


def test_events_span_the_whole_sending():
    sending = frames(message(2000), redundancy=30)
    for event in hear([np.zeros(9000, np.int16), *without(sending, {0, 1})]):
        assert event.start == pytest.approx(9000, abs=240)
        assert event.end == pytest.approx(9000 + sum(map(len, sending)), abs=240)


def test_a_repeat_fills_what_is_missing_and_its_tail_delivers_nothing():
    payload = message(1200)
    first = without(frames(payload, redundancy=0), {0})
    for repeat in (frames(payload, 50), frames(payload, 50, "tap")):
        assert delivered(first + repeat) == [payload]
        assert isinstance(hear(first + repeat)[-1], Message)
        assert delivered(first + repeat + repeat) == [payload] * 2


def test_each_sending_is_delivered_once():
    payload = message(1200)
    sending = frames(payload, redundancy=50)
    assert delivered(sending) == [payload]
    assert delivered(sending + sending) == [payload] * 2
    assert delivered(sending + sending[5:]) == [payload] * 2
    # The numbers go on rising here, so only the timing shows a second sending.
    assert delivered(sending[:5] + without(sending, range(5))) == [payload] * 2


def test_a_short_message_or_a_stray_part_loses_no_progress():
    payload, other = message(1200), frames(message(1200, seed=1))
    sending = frames(payload, redundancy=0)
    sounds = [*sending[:2], encode(b"hi", "tap"), other[0], sending[2], other[1], *sending[3:]]
    assert delivered(sounds) == [b"hi", payload]


def test_another_message_takes_over_without_losing_a_part():
    payload = message(1200, seed=1)
    assert delivered(frames(message(3000))[:4] + frames(payload, redundancy=0)) == [payload]


def test_files_that_end_in_their_own_crc_are_told_apart():
    bodies = [message(1000, seed) for seed in range(2)]
    first, second = (body + zlib.crc32(body).to_bytes(4, "little") for body in bodies)
    assert delivered(frames(first)[:3] + frames(second)) == [second]


@pytest.mark.parametrize("capacity", [0, 1199])
def test_too_long_is_said_once_for_each_sending(capacity):
    *refusals, short = hear(frames(message(1200)) * 2 + [encode(b"hi", "tap")], capacity)
    assert [(type(event), event.length) for event in refusals] == [(TooLong, 1200)] * 2
    assert short.payload == b"hi"


def test_a_buffer_may_be_lent_once_the_length_is_known():
    payload = message(1200)
    sound, receiver = encode(payload, "desk"), Receiver("desk", max_bytes=0)
    (refusal,) = receiver.push(sound[: len(sound) // 4])
    buffer = ffi.new("char[]", refusal.length)
    assert lib.ew_receiver_set_buffer(receiver._handle, buffer, len(buffer)) == lib.EW_OK
    assert (receiver.push(sound[len(sound) // 4 :]) + receiver.finish())[-1].payload == payload


def test_a_failed_check_delivers_nothing_and_a_repeat_then_does():
    payload = message(1200)
    sender, lent = Sender("desk", redundancy=0), ffi.new("uint8_t[]", payload)
    assert lib.ew_sender_start(sender._handle, lib.EW_PROFILE_DESK, lent, 1200) == lib.EW_OK
    lent[600] ^= 1
    spoiled = sender.pull(sender.remaining)
    assert [type(event) for event in hear([spoiled])] == [Progress] * 4 + [Damaged]
    assert delivered([spoiled, *frames(payload)]) == [payload]


@pytest.mark.parametrize("rate", [48000, 44100])
def test_the_sound_and_its_length_do_not_depend_on_blocks(rate):
    whole = encode(message(700), "desk", rate, redundancy=50)
    sender, pulled, count = Sender("desk", rate, redundancy=50), [], ffi.new("size_t *")
    sender.send(message(700))
    for size in itertools.cycle([1, 7, 480, 5001]):
        assert sender.remaining == len(whole) - len(pulled)
        block = ffi.new("int16_t[]", size)
        assert lib.ew_sender_pull(sender._handle, block, size, count) == lib.EW_OK
        if count[0] == 0:
            break
        pulled += ffi.unpack(block, count[0])
    assert pulled == list(whole)


@pytest.mark.parametrize("profile", PROFILES)
def test_the_longest_sound_is_counted_within_32_bits(profile):
    rate, most = lib.EW_MAX_RATE, lib.EW_MAX_REDUNDANCY
    sender = Sender(profile, rate, redundancy=most)
    sender.send(bytes(MAX_PAYLOAD))
    samples = sender.remaining
    assert samples == pytest.approx(534 * len(encode(bytes(255), profile, rate)), rel=0.02)
    assert samples < 2**30  # its size in bytes must fit too


def test_limits_are_refused():
    """By the core itself. The package would not ask it."""
    sender, too_long = Sender("desk"), bytes(MAX_PAYLOAD + 1)
    started = lib.ew_sender_start(sender._handle, lib.EW_PROFILE_DESK, too_long, len(too_long))
    assert started == lib.EW_ERROR_TOO_LONG
    too_much = lib.EW_MAX_REDUNDANCY + 1
    assert lib.ew_sender_set_redundancy(sender._handle, too_much) == lib.EW_ERROR_ARGUMENT


@pytest.mark.parametrize("rate", [48000, 32000, 96000])
@pytest.mark.parametrize("redundancy", [10, 50])
def test_a_finish_among_the_spares_does_not_make_them_a_new_sending(rate, redundancy):
    payload = message(256)
    sound = encode(payload, "desk", rate, redundancy=redundancy)
    after_the_data = len(encode(payload, "desk", rate, redundancy=0)) - 32
    receiver = plain_receiver(rate)
    pieces = [sound[:after_the_data], sound[after_the_data:], sound]
    kinds = [
        [type(event) for event in receiver.push(piece) + receiver.finish()] for piece in pieces
    ]
    assert kinds == [[Progress, Message], [], [Progress, Message]]
