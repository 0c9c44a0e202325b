"""The receiver follows a moving hand and a clock that is off, and says how far off the rate was."""

import re

import numpy as np
import pytest
from scipy import signal

from listening import PROFILES, payloads, receive
from modem import RATE, frame, payload_of
from simulator.room import Room
from simulator.sound import SPEED_OF_SOUND, to_samples
from tools import ROOT

PAYMENT = ["counter", "tap", "noisy", "tones", "silent", "silent-far"]
# From the manual: by default, and for any clock. test_bulk.py covers the bulk profiles.
TOLERANCES = {
    name: [int(ppm.replace(",", "")) for ppm in limits]
    for names, *limits in re.findall(
        r"^\| (`.*`) \| ([\d,]+) \| ([\d,]+) \|$", (ROOT / "docs/messages.md").read_text(), re.M
    )
    for name in re.findall("`(.*?)`", names)
    if not name.startswith("bulk")
}


def arrivals(profile, room, any_clock=False, rate=RATE, trials=4):
    """The event of each message that arrives."""
    found = []
    for seed in range(trials):
        payload = payload_of(24 if profile in ("tones", "silent-far") else 128, seed)
        sound = signal.resample_poly(room.record(frame(payload, profile), RATE, seed), rate, RATE)
        events = receive(to_samples(sound), rate, any_clock=any_clock)
        found += [event for event in events if payloads([event]) == [payload]]
    return found


@pytest.mark.parametrize("profile", PAYMENT)
def test_a_swaying_hand(profile):
    room = Room(hand_metres_per_second=0.25 if "silent" in profile else 0.5, snr_db=15)
    assert len(arrivals(profile, room, trials=8)) == 8


@pytest.mark.parametrize("profile", ["silent", "silent-far"])
def test_most_inaudible_frames_survive_a_fast_sway(profile):
    assert len(arrivals(profile, Room(hand_metres_per_second=0.5, snr_db=15), trials=20)) >= 13


@pytest.mark.parametrize("profile", PAYMENT)
@pytest.mark.parametrize("metres_per_second", [-0.5, 0, 0.2, 0.5])
def test_a_steady_speed_is_measured(profile, metres_per_second):
    ppm = metres_per_second / SPEED_OF_SOUND * 1e6
    errors = [event.rate_error_ppm for event in arrivals(profile, Room(clock_ppm=ppm, snr_db=15))]
    assert errors == pytest.approx([ppm] * 4, abs=100)


@pytest.mark.parametrize("profile", PROFILES)
@pytest.mark.parametrize("share", [-1, -0.6, -0.33, 0.2, 0.5, 1])
def test_the_documented_tolerances(profile, share):
    for any_clock, tolerance in zip([False, True], TOLERANCES[profile], strict=True):
        ppm = share * tolerance
        room = Room(metres=0.03, clock_ppm=ppm, speaker_hz=(300, 20000))
        found = arrivals(profile, room, any_clock, trials=1)
        assert [event.rate_error_ppm for event in found] == pytest.approx([ppm], abs=200)


@pytest.mark.parametrize("profile", ["tap", "tones"])
@pytest.mark.parametrize("rate", [16000, 22050, 44100, 96000])
def test_a_clock_and_a_hand_at_other_sample_rates(profile, rate):
    room = Room(clock_ppm=-8000, hand_metres_per_second=0.5, snr_db=15)
    assert len(arrivals(profile, room, any_clock=True, rate=rate, trials=2)) == 2


def test_far_clocks_are_searched_only_on_request():
    assert arrivals("counter", Room(clock_ppm=10000)) == []


def test_a_frame_ends_where_its_clock_puts_it():
    (event,) = arrivals("noisy", Room(clock_ppm=10000), any_clock=True, trials=1)
    nominal = len(frame(payload_of(128), "noisy"))
    assert np.isclose(event.end - event.start, nominal / 1.01, atol=20)
