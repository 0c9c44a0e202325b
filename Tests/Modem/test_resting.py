"""The scanner may rest only behind a whole frame, or it would miss what follows."""

import numpy as np
import pytest

from modem import frame, hiss, messages, payload_of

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
