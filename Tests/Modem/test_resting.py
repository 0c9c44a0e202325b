"""The scanner may rest only behind a whole frame, or it would miss what follows."""

import numpy as np
import pytest

from libewallet import Receiver, receive
from modem import RATE, frame, hiss, messages, payload_of
from room import to_samples

REAL = payload_of(12)


@pytest.mark.parametrize("profile", ["counter", "tap"])
def test_several_frames_cut_late_hide_nothing(profile):
    long, real, lost = frame(payload_of(255), profile), frame(REAL, profile), []
    for seed in range(30):
        rng = np.random.default_rng(seed)
        parts = [long[: rng.integers(100, len(long))] for _ in range(rng.integers(2, 6))]
        if REAL not in messages(hiss(np.concatenate([*parts, real]))):
            lost.append(seed)
    assert lost == []


@pytest.mark.parametrize("profile", ["counter", "tap", "silent"])
def test_a_frame_cut_right_behind_a_good_one_hides_nothing(profile):
    long, real = frame(payload_of(255), profile), frame(REAL, profile)
    sounds = {cut: np.concatenate([long, long[:cut], real]) for cut in range(300, 5000, 500)}
    assert [cut for cut, sound in sounds.items() if REAL not in messages(hiss(sound))] == []


@pytest.mark.parametrize("profile", ["counter", "tap", "silent"])
@pytest.mark.parametrize("followers", [0, 1, 3])
def test_frames_behind_a_damaged_one_arrive_once_though_the_recording_ends(profile, followers):
    damaged = np.mean([frame(payload_of(255, seed), profile) for seed in range(4)], axis=0)
    sent = [payload_of(12, seed) for seed in range(followers)]
    samples = to_samples(hiss(np.concatenate([damaged, *(frame(p, profile) for p in sent)])))
    whole = receive(samples)
    assert [event.payload for event in whole] == [None, *sent]
    for size in 31, 480:
        receiver, blocks = Receiver(RATE), np.split(samples, range(size, len(samples), size))
        events = [event for block in blocks for event in receiver.push(block)]
        assert events + receiver.finish() == whole
