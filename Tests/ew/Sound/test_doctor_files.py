"""`ew doctor FILE` on recordings of its test sound, made by simulated devices with known faults."""

from functools import cache
from pathlib import Path

import numpy as np
import pytest
from scipy import signal

from phones import PAIRS, TREBLE_CUT, Phones, Report, played
from program import RATE, ew, refusal, saved, silence


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    return cache(lambda name: Report.of(PAIRS[name].record(tmp_path_factory.mktemp("phones"))))


def test_the_test_sound_comes_from_one_speaker():
    assert abs(played()).max(axis=0) == pytest.approx([0.7, 0], abs=0.01)


@pytest.mark.parametrize("pair", ["good", "faint"])
def test_good_devices_have_no_fault_at_any_start_or_level(report, pair):
    heard = report(pair)
    assert heard.all("finding", "code") == []
    assert heard.all("trial", "result") == ["good"] * 12
    level = 20 * np.log10(0.7 * PAIRS[pair].gain)
    assert heard.all("band", "level_db") == pytest.approx([level] * 11, abs=1)
    assert [heard.tone(name) for name in ("drift_db", "step_error_db")] == [0, 0]
    assert heard.tone("distortion_db") is None


@pytest.mark.parametrize("pair", ["good", "noisier", "cheap", "WebRTC", "room", "MP3", "Opus"])
def test_the_clock_error(report, pair):
    assert report(pair).tone("clock_ppm") == pytest.approx(PAIRS[pair].clock_ppm, abs=2)


def test_response_and_distortion(report):
    def gain_db(hertz):
        return 20 * np.log10(abs(signal.sosfreqz(TREBLE_CUT, hertz, fs=RATE)[1]))

    # The cube of a sine has 3/4 of the sine and 1/4 of its third harmonic.
    heard, cube = report("cheap"), 0.2 * 0.7**3
    tone, third = 0.7 - 0.75 * cube, 0.25 * cube
    middles = np.add(heard.all("band", "low_hz"), heard.all("band", "high_hz")) / 2
    levels = 20 * np.log10(tone / 4) + gain_db(middles)
    assert heard.all("band", "level_db") == pytest.approx(levels, abs=1)
    distortion = 20 * np.log10(third / tone) + np.diff(gain_db([2000, 6000]))[0]
    assert heard.tone("distortion_db") == pytest.approx(distortion, abs=1)


def test_6_db_more_noise_cost_6_db_of_margin(report):
    before, after = (report(n).by("trial", "profile", "margin_db") for n in ("noisy", "noisier"))
    lost = [before[name] - after[name] for name in after if after[name] and before[name] < 20]
    assert len(lost) >= 3
    assert lost == pytest.approx([6] * len(lost), abs=3)
    assert np.mean(lost) == pytest.approx(6, abs=1.5)
    assert (before["bulk-dense"], report("noisier").all("finding", "code")) == (None, ["noise"])


@pytest.mark.parametrize(
    ("pair", "codes"),
    [
        ("clipping", ["clipping"]),
        ("limiter", ["gain-control"]),
        ("WebRTC", ["noise-suppression", "dead-band"]),
        ("fading", ["gain-control"]),
        ("room", []),
        ("Opus", ["low-rate"]),
    ],
)
def test_faults_are_named(report, pair, codes):
    assert report(pair).all("finding", "code") == codes


@pytest.mark.parametrize(("pair", "figures"), [("limiter", [0, -8]), ("fading", [-4, 5])])
def test_changes_of_level_are_measured(report, pair, figures):
    assert [report(pair).tone(name) for name in ("drift_db", "step_error_db")] == figures


def test_a_stutter_between_frames_costs_none(report):
    assert report("stutter").all("trial", "result") == ["good"] * 12


def test_words_and_a_picture():
    words = ew("doctor", "-p", "tap", "--picture", "out.png", Phones().record(Path())).stdout
    assert b"Clock error  0 ppm" in words and b"Use '--profile tap'" in words
    first = Path("out.png").read_bytes()
    ew("doctor", "-p", "tap", "--picture", "out.png", Phones(gain=0.1).record(Path()))
    assert first.startswith(b"\x89PNG") and first != Path("out.png").read_bytes()


def test_recordings_without_the_whole_test_sound(sound):
    def complaint(samples):
        return refusal("doctor", "--picture", "out.png", saved(samples), status=1)

    test = played()[:, 0]
    for other in silence(0), silence(1), sound:
        assert "the test sound is not in 'in.wav'" in complaint(other)
    assert "lacks the start" in complaint(test[RATE:])
    assert "lacks the end" in complaint(test[: 9 * RATE])
    assert not Path("out.png").exists()
    ew("doctor", "-p", "tap", saved(np.r_[test[-2 * RATE :], test]))


def test_bad_usage():
    recording = saved(np.zeros((9, 9)))
    assert "has 9 channels" in refusal("doctor", recording)
    assert "--speaker cannot be used with a FILE" in refusal("doctor", "--speaker", "a", recording)
    assert "--output cannot be used with a FILE" in refusal("doctor", "-o", "a.wav", recording)
    assert "lossy codec" in refusal("doctor", "-o", "test.mp3")
    assert "that is the recording" in refusal("doctor", "--picture", recording, recording)
