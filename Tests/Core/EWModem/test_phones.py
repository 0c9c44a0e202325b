"""Frames survive simulated rooms, and what phones do to sound."""

import subprocess
from dataclasses import replace

import numpy as np
import pytest
import soundfile
from scipy import signal

from modem import EVERY_PROFILE, RATE, frame, messages, payload_of
from simulator.room import Room
from simulator.sound import rms, to_samples

TILL = Room(metres=0.15, hand_metres_per_second=0.03, snr_db=20)
STURDY = pytest.mark.parametrize("profile", ["tap", "tones"])


def losses(profile, room, treat=lambda sound, rng: sound, trials=6):
    """The seeds for which the message did not arrive exactly once."""
    lost = []
    for seed in range(trials):
        payload = payload_of(128 if profile == "tap" else 32, seed)
        sound = room.record(frame(payload, profile), RATE, seed)
        if messages(treat(sound, np.random.default_rng(seed))) != [payload]:
            lost.append(seed)
    return lost


def within_the_frame(sound, rng):
    """A recording opens with up to 0.2 s of noise, and closes with the echo."""
    return rng.integers(RATE // 10, len(sound) - int(RATE * TILL.reverberation_seconds))


def automatic_gain(sound, rng):
    """Turned up in the quiet, it drops within milliseconds and recovers slowly."""
    gains, envelope = [], 0
    peaks = np.abs(np.pad(sound, (0, -len(sound) % 48))).reshape(-1, 48).max(axis=1)
    for peak in peaks:
        envelope += (peak - envelope) * (0.2 if peak > envelope else 0.005)
        gains.append(min(0.5 / envelope, 50))
    return sound * np.interp(np.arange(len(sound)) / 48 - 1, np.arange(len(gains)), gains)


def hard_clipping(sound, rng):
    return sound * 2 / rms(sound)


def dc_offset(sound, rng):
    return sound + rng.choice([-0.4, 0.4])


def clap(sound, rng):
    """It begins at full scale, some 25 dB above the frame, and falls by 9 dB every 5 ms."""
    burst = rng.standard_normal(RATE // 20) * np.exp(-np.arange(RATE // 20) / (0.005 * RATE))
    start = within_the_frame(sound, rng)
    return sound + np.pad(burst, (start, len(sound) - start - len(burst)))


def lost_buffer(sound, rng):
    start = within_the_frame(sound, rng)
    return np.delete(sound, slice(start, start + RATE // 100))


@EVERY_PROFILE
def test_close_by_in_a_quiet_room(profile):
    assert losses(profile, Room(metres=0.05, clock_ppm=30, speaker_hz=(300, 20000)), trials=3) == []


@pytest.mark.parametrize("profile", ["tones", "hall", "silent-far"])
def test_across_an_echoing_room(profile):
    assert losses(profile, Room(metres=2, reverberation_seconds=0.5, snr_db=10), trials=4) == []


def test_the_simulated_room_can_defeat_a_frame():
    assert losses("tap", Room(metres=4), trials=2) == [0, 1]
    assert losses("tap", Room(snr_db=-15), trials=2) == [0, 1]


@STURDY
@pytest.mark.parametrize("treat", [automatic_gain, hard_clipping, dc_offset])
def test_a_phones_input(profile, treat):
    assert losses(profile, TILL, treat) == []


@STURDY
@pytest.mark.parametrize("ppm", [-200, 200])
def test_a_clock_that_is_off(profile, ppm):
    assert losses(profile, replace(TILL, clock_ppm=ppm)) == []


@STURDY
def test_a_clap(profile):
    assert losses(profile, replace(TILL, hand_metres_per_second=0), clap, trials=40) == []


def test_tones_survives_a_lost_buffer():
    assert losses("tones", replace(TILL, hand_metres_per_second=0), lost_buffer, trials=40) == []


@STURDY
@pytest.mark.parametrize(
    "commands",
    [
        ["lame --quiet -b 64 in.wav coded.mp3", "lame --quiet --decode coded.mp3 out.wav"],
        ["opusenc --quiet --bitrate 64 --hard-cbr in.wav coded", "opusdec --quiet coded out.wav"],
    ],
    ids=["mp3", "opus"],
)
def test_a_codec_at_64_kbits(profile, commands, tmp_path):
    def through_codec(sound, rng):
        soundfile.write(tmp_path / "in.wav", to_samples(sound), RATE)
        for command in commands:
            subprocess.run(command.split(), cwd=tmp_path, check=True, timeout=60)
        decoded, rate = soundfile.read(tmp_path / "out.wav")
        return signal.resample_poly(decoded, RATE, rate)

    assert losses(profile, TILL, through_codec, trials=4) == []
