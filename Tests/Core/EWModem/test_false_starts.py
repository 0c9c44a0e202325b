"""A frame that breaks off does not deafen the receiver to the next."""

import numpy as np
import pytest

from listening import PROFILES
from modem import EVERY_PROFILE, frame, hiss, messages, payload_of

REAL = payload_of(12)


def false_start(profile, samples):
    """Its header promises the longest payload, which keeps the receiver waiting the longest."""
    return frame(payload_of(255), profile)[:samples]


def opening(profile):
    """The samples in the shortest frame: preamble, header and a little payload."""
    return len(frame(b"x", profile))


@EVERY_PROFILE
@pytest.mark.parametrize("pause", [0, 2000])
def test_one_cut_anywhere(profile, pause):
    real, long = frame(REAL, profile), false_start(profile, None)
    cuts = [*np.linspace(100, opening(profile), 30).astype(int), len(long) // 3]
    lost = [
        int(cut)
        for cut in cuts
        if REAL not in messages(hiss(np.concatenate([long[:cut], np.zeros(pause), real])))
    ]
    assert lost == []


@EVERY_PROFILE
@pytest.mark.parametrize("mixed", [False, True])
def test_several_in_a_row(profile, mixed):
    starts = {name: false_start(name, opening(name)) for name in PROFILES}
    lost = []
    for seed in range(12):
        rng = np.random.default_rng(seed)
        count = rng.integers(2, 6)
        names = rng.choice(list(PROFILES), count) if mixed else [profile] * count
        parts = [starts[name][: rng.integers(100, len(starts[name]))] for name in names]
        if messages(hiss(np.concatenate([*parts, frame(REAL, profile)]))) != [REAL]:
            lost.append(seed)
    assert lost == []


@pytest.mark.parametrize("profile", ["desk", "counter"])
def test_short_frames_while_the_decoder_struggles_with_the_cut_one(profile):
    sent = [payload_of(12, seed) for seed in range(4)]
    real = np.concatenate([frame(payload, profile) for payload in sent])
    long = false_start(profile, None)
    cuts = range(max(len(long) - len(real), 100), len(long) * 7 // 8, 131)
    lost = []
    for cut in cuts:
        found = messages(hiss(np.concatenate([long[:cut], real])))
        if [payload for payload in found if len(payload) == 12] != sent:
            lost.append(cut)
    assert len(cuts) > 10
    assert lost == []
