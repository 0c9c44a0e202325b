"""What the receiver says about a frame, or about why there was none."""

import numpy as np
import pytest

from ewallet import Message
from listening import PROFILES, payloads, plain_receiver, receive
from modem import EVERY_PROFILE, RATE, frame, hiss, payload_of
from simulator.noises import noise
from simulator.sound import at_level, rms, to_samples


def trouble(sound):
    receiver = plain_receiver()
    events = receiver.push(to_samples(sound)) + receiver.finish()
    assert not any(payloads(events))
    return receiver.status.trouble


def report(sound, profile):
    (event,) = receive(to_samples(sound), RATE, [profile])
    assert isinstance(event, Message)
    return event


def din(decibels):
    return at_level(noise(np.random.default_rng(1), RATE, RATE, slope=1), decibels)


@pytest.mark.parametrize(
    ("sound", "expected"),
    [
        (np.zeros(0), "silence"),
        (np.zeros(RATE), "silence"),
        (din(-85), "silence"),
        (din(-85) + 0.2, "silence"),
        (din(-55), "no_frame"),
        (din(-12), "no_frame"),
        (din(6), "clipping"),
        (np.concatenate([din(6), np.zeros(RATE)]), "clipping"),
    ],
)
def test_why_nothing_came(sound, expected):
    assert trouble(sound) == expected


@EVERY_PROFILE
def test_a_frame_that_breaks_off_is_damaged(profile):
    sound = frame(payload_of(255), profile)
    sound[len(frame(b"x", profile)) :] = 0
    assert trouble(hiss(sound)) == "damaged"
    assert [event.profile for event in receive(to_samples(hiss(sound)))] == [profile]


@EVERY_PROFILE
@pytest.mark.parametrize("rate", [44100, 48000, 96000])
def test_position(profile, rate):
    sound = frame(payload_of(10), profile, rate)
    for start in [0, 1, 137, 1000, 4321, 30011]:
        (event,) = receive(to_samples(hiss(np.pad(sound, (start, 999)))), rate)
        assert event.start == pytest.approx(start, abs=rate * 0.008)
        assert event.end == pytest.approx(start + len(sound), abs=rate * 0.008)


@EVERY_PROFILE
@pytest.mark.parametrize("level", [-12, -35, -60])
def test_level(profile, level):
    sound = at_level(frame(payload_of(64), profile), level)
    assert report(sound, profile).level_db == pytest.approx(level, abs=2)


@EVERY_PROFILE
@pytest.mark.parametrize("snr", [10, 15])
def test_snr(profile, snr):
    sound = at_level(frame(payload_of(64), profile), -30)
    share = (PROFILES[profile].high_hz - PROFILES[profile].low_hz) / (RATE / 2)
    white = noise(np.random.default_rng(snr), len(sound), RATE)
    noisy = sound + white * rms(sound) * 10 ** (-snr / 20) / share**0.5
    # The sender's peak limiting counts as noise too, and is all there is in the clean sound.
    ceiling = report(sound, profile).snr_db
    expected = -10 * np.log10(10 ** (-snr / 10) + 10 ** (-ceiling / 10))
    assert ceiling >= 8
    assert report(noisy, profile).snr_db == pytest.approx(expected, abs=3)
