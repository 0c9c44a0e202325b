"""ew demo in simulated air. test_live.py has it on a sound device."""

import re
from pathlib import Path

import numpy as np
import pytest
import soundfile

from program import RATE, ew, json_lines, refusal


def demo(*arguments):
    (result,) = json_lines(ew("demo", "--json", *arguments).stdout)
    assert (result["outcome"], result["retries"]) == ("approved", 0)
    return result


def test_tells_each_step_with_its_time():
    done = ew("demo")
    story = done.stdout.decode()
    steps = re.findall(r"^ *(\d+\.\d\d) s  (\w+)", story, re.M)
    times = [float(time) for time, _ in steps]
    assert times == sorted(times) and times[-1] > 0
    assert {who for _, who in steps} == {"terminal", "wallet", "payer", "acquirer"}
    assert "Corner Café, 9.40 EUR" in story and "approved" in story
    assert "411111******1111" in story and "4111 1111" not in story
    assert len(set(re.findall(r"code (\d{4})", story))) == 1
    assert b"No money moves" in done.stderr


@pytest.mark.parametrize(("options", "most"), [([], 0.6), (["--profile", "tap"], 1.2)])
def test_a_payment_is_quick(options, most):
    result = demo(*options)
    assert result["sound_seconds"] <= most
    assert result["seconds_after_approval"] <= 0.6


@pytest.mark.parametrize("profile", ["counter", "tap", "silent"])
def test_the_figures_are_those_of_the_recording(profile):
    result = demo("--profile", profile, "--record", "pay.wav")
    frames = json_lines(ew("decode", "--json", "pay.wav").stdout)
    assert [frame["profile"] for frame in frames] == [profile] * 4

    seconds = 0
    for frame in frames:
        payload = bytes.fromhex(frame["hex"])
        ew("encode", "--profile", profile, "-o", "frame.wav", stdin=payload)
        seconds += soundfile.info("frame.wav").duration
    assert result["sound_seconds"] == pytest.approx(seconds, abs=0.001)
    card_to_end = soundfile.info("pay.wav").duration - frames[2]["time"]
    assert result["seconds_after_approval"] == pytest.approx(card_to_end, abs=0.02)


def test_a_recording_shows_the_merchant_but_no_card_and_is_new_each_time():
    heard = []
    for _ in range(2):
        demo("--record", "pay.flac")
        heard.append(ew("decode", "pay.flac").stdout)
    assert heard[0] != heard[1]
    assert "Corner Café".encode() in heard[0]
    for trace in [b"41111111", bytes.fromhex("41111111"), b"TEST CARD", b"No money"]:
        assert trace not in heard[0]


def test_a_silent_payment_stays_above_17_khz():
    demo("--silent", "--record", "pay.wav")
    sound = soundfile.read("pay.wav")[0]
    power = abs(np.fft.rfft(sound)) ** 2
    assert power[np.fft.rfftfreq(len(sound), 1 / RATE) < 17000].sum() < 1e-3 * power.sum()


@pytest.mark.parametrize("profile", ["noisy", "tones", "silent-far"])
def test_the_slow_profiles_complete(profile):
    assert demo("--profile", profile)["sound_seconds"] > 1.2


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--profile", "hall"], "a payment cannot use profile hall"),
        (["--profile", "tpa"], "unknown profile"),
        (["--silent", "--profile", "tap"], "a silent payment cannot use profile tap"),
        (["--device", "hw:0"], "--live"),
        (["--record", "-"], "Name a file"),
        (["--record", "pay.txt"], ".txt"),
        (["--record", "missing/pay.wav"], "No such file"),
    ],
)
def test_bad_options_are_refused_before_the_payment(options, cause):
    assert cause in refusal("demo", *options)
    assert list(Path().iterdir()) == []
