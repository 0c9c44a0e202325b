"""Work on one frame hides no other, and the frames behind a weak one do not cost it its repair."""

import numpy as np
import pytest

from listening import payloads, plain_receiver, receive
from modem import frame, hiss, messages, payload_of
from simulator.sound import rms, to_samples

REAL = payload_of(12)


def damaged(profile):
    """A good header, and a payload that takes every pass of the decoder."""
    return np.mean([frame(payload_of(255, seed), profile) for seed in range(4)], axis=0)


def weak(sent, profile, snr, seed):
    """Frames with no gap, in white noise that is `snr` dB below them over the whole spectrum."""
    sound = np.concatenate([frame(payload, profile) for payload in sent]) / 4
    level = rms(sound) / 10 ** (snr / 20)
    sound = np.pad(sound, 3000)
    return sound + np.random.default_rng(seed).normal(0, level, len(sound))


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
    sent = [payload_of(12, seed) for seed in range(followers)]
    samples = to_samples(
        hiss(np.concatenate([damaged(profile), *(frame(p, profile) for p in sent)]))
    )
    whole = receive(samples)
    assert payloads(whole) == [None, *sent]
    for size in 31, 480:
        receiver, blocks = plain_receiver(), np.split(samples, range(size, len(samples), size))
        events = [event for block in blocks for event in receiver.push(block)]
        assert events + receiver.finish() == whole


@pytest.mark.parametrize("profile", ["counter", "tap", "silent"])
def test_a_frame_cut_right_behind_a_damaged_one_hides_nothing(profile):
    first, long, real = damaged(profile), frame(payload_of(255), profile), frame(REAL, profile)
    sounds = {cut: np.concatenate([first, long[:cut], real]) for cut in range(300, 9000, 500)}
    assert [cut for cut, sound in sounds.items() if REAL not in messages(hiss(sound))] == []


@pytest.mark.parametrize(
    ("profile", "snr", "behind"),
    [("counter", 0.5, 12), ("counter", 0.5, 31), ("counter", 0.5, 255), ("tap", -3, 12)],
)
def test_a_weak_frame_survives_three_behind_it(profile, snr, behind):
    """Half a decibel less would lose a quarter of these frames, even with nothing behind them."""
    alone = followed = 0
    for seed in range(20):
        sent = [payload_of(255, seed), *(payload_of(behind, 100 + i) for i in range(3))]
        found = messages(weak(sent, profile, snr, seed))
        assert found == [payload for payload in sent if payload in found]
        followed += sent[0] in found
        alone += sent[0] in messages(weak(sent[:1], profile, snr, seed))
    assert followed >= alone - 1 >= 16
