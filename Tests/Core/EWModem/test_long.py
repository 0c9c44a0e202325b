"""Long messages through the library, as sound from which whole frames are taken."""

import itertools
import math
import random
import zlib

import numpy as np
import pytest

from libewallet import CONSTANTS, PROFILES, Error, Receiver, Sender, encode, receive

LONGEST = CONSTANTS["MAX_PAYLOAD"]


def message(length, seed=0):
    return random.Random(seed).randbytes(length)


def parts_of(length):
    return math.ceil(length / 246)


def frames(payload, redundancy=10, profile="desk"):
    count = -(-100 * parts_of(len(payload)) // (100 - redundancy))
    return np.split(encode(payload, profile, redundancy=redundancy), count)


def without(sending, lost):
    return [0 * frame if index in lost else frame for index, frame in enumerate(sending)]


def hear(sounds, capacity=LONGEST):
    receiver = Receiver(profiles=["desk", "tap"])
    receiver.set_buffer(capacity)
    return receiver.push(np.concatenate(sounds)) + receiver.finish()


def delivered(sounds, capacity=LONGEST):
    return [event.payload for event in hear(sounds, capacity) if event.kind == "MESSAGE"]


@pytest.mark.parametrize("profile", PROFILES)
def test_every_profile_carries_one_and_needs_no_spare(profile):
    payload, rate = message(500), PROFILES[profile].min_rate
    events = receive(encode(payload, profile, rate, redundancy=0), rate)
    assert [(event.kind, event.parts, event.parts_needed, event.length) for event in events] == [
        ("PROGRESS", 1, 3, 500),
        ("PROGRESS", 2, 3, 500),
        ("MESSAGE", 3, 3, 500),
    ]
    assert (events[-1].payload, events[-1].profile) == (payload, profile)


@pytest.mark.parametrize("length", [256, 257, 492, 493, 4096, LONGEST])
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
    assert [event.kind for event in hear(without(sending, {0, 2, 3, 5}))] == ["PROGRESS"] * 2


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
        assert hear(first + repeat)[-1].kind == "MESSAGE"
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
    events = hear(frames(message(1200)) * 2 + [encode(b"hi", "tap")], capacity)
    assert [(event.kind, event.length) for event in events] == [
        ("TOO_LONG", 1200),
        ("TOO_LONG", 1200),
        ("MESSAGE", 2),
    ]


def test_a_buffer_may_be_lent_once_the_length_is_known():
    payload = message(1200)
    sound, receiver = encode(payload, "desk"), Receiver()
    receiver.set_buffer(0)
    (refusal,) = receiver.push(sound[: len(sound) // 4])
    receiver.set_buffer(refusal.length)
    assert (receiver.push(sound[len(sound) // 4 :]) + receiver.finish())[-1].payload == payload


def test_a_failed_check_delivers_nothing_and_a_repeat_then_does():
    payload = message(1200)
    sender = Sender(payload, "desk", redundancy=0)
    sender.payload[600] = payload[600] ^ 1
    spoiled = sender.pull(sender.remaining())
    assert [event.kind for event in hear([spoiled])] == ["PROGRESS"] * 4 + ["DAMAGED"]
    assert delivered([spoiled, *frames(payload)]) == [payload]


@pytest.mark.parametrize("rate", [48000, 44100])
def test_the_sound_and_its_length_do_not_depend_on_blocks(rate):
    whole = encode(message(700), "desk", rate, redundancy=50)
    sender, blocks = Sender(message(700), "desk", rate, redundancy=50), []
    for size in itertools.cycle([1, 7, 480, 5001]):
        assert sender.remaining() == len(whole) - sum(map(len, blocks))
        blocks.append(sender.pull(size))
        if len(blocks[-1]) == 0:
            break
    assert np.array_equal(np.concatenate(blocks), whole)


@pytest.mark.parametrize("profile", PROFILES)
def test_the_longest_sound_is_counted_within_32_bits(profile):
    rate, most = CONSTANTS["MAX_RATE"], CONSTANTS["MAX_REDUNDANCY"]
    samples = Sender(bytes(LONGEST), profile, rate, redundancy=most).remaining()
    assert samples == pytest.approx(534 * len(encode(bytes(255), profile, rate)), rel=0.02)
    assert samples < 2**30  # its size in bytes must fit too


def test_limits_are_refused():
    with pytest.raises(Error, match="too long"):
        Sender(bytes(LONGEST + 1), "desk")
    with pytest.raises(Error, match="out of range"):
        Sender(b"a", "desk", redundancy=CONSTANTS["MAX_REDUNDANCY"] + 1)


@pytest.mark.parametrize("rate", [48000, 32000, 96000])
@pytest.mark.parametrize("redundancy", [10, 50])
def test_a_finish_among_the_spares_does_not_make_them_a_new_sending(rate, redundancy):
    payload = message(256)
    sound = encode(payload, "desk", rate, redundancy=redundancy)
    after_the_data = len(encode(payload, "desk", rate, redundancy=0)) - 32
    receiver = Receiver(rate)
    pieces = [sound[:after_the_data], sound[after_the_data:], sound]
    kinds = [[event.kind for event in receiver.push(piece) + receiver.finish()] for piece in pieces]
    assert kinds == [["PROGRESS", "MESSAGE"], [], ["PROGRESS", "MESSAGE"]]
