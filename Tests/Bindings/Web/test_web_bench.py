"""The bench page and `ew`, through the virtual air."""

import subprocess

import numpy as np
import pytest
import soundfile

from one_way import EW, overheard, repeat
from phones import PAIRS, RATE, Report, played

LATEST = "return document.querySelector('#heard p')?.textContent"
BRIGHT_PIXELS = """
  const canvas = document.querySelector("canvas");
  const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
  return data.filter((red, i) => i % 4 == 0 && red > 128).length;
"""
SAVED = """
  const { createObjectURL } = URL;
  let saved;
  URL.createObjectURL = (blob) => createObjectURL(saved = blob);
  HTMLAnchorElement.prototype.click = () => {};
  document.querySelector("#save").click();
  return await saved.text();
"""


@pytest.fixture(autouse=True)
def bench(phone):
    phone.open("bench/")
    phone.find("#about", "kHz")
    yield
    assert phone.console("SEVERE") == []


def hear(phone, air, payload, *options):
    def send():
        subprocess.run([EW, "send", *options], input=payload, env=air, check=True)

    phone.click("#listen")
    phone.find("#input", "Hz")
    return repeat(send, lambda: phone.run(LATEST))


def test_text_from_the_air_stays_text_and_is_drawn(phone, air):
    text = "<b>crème</b> <img src=x> &amp;"
    assert phone.run(BRIGHT_PIXELS) == 0
    assert hear(phone, air, text.encode(), "--profile", "hall") == text
    assert phone.run(BRIGHT_PIXELS) > 100
    phone.find("#heard small", "hall · 31 B")
    phone.click("#listen", "Stop")
    phone.find("#listen", "Listen")


def test_bytes_that_are_no_text_are_shown_in_hexadecimal(phone, air):
    assert hear(phone, air, b"\xff\x00\x41") == "ff 00 41"


def test_it_sends_on_the_chosen_profile(phone, air):
    def send():
        phone.click("#send", "Send")
        phone.find("#send", "Send")

    phone.type("#text", "déjà vu")
    phone.click("#profile option", "silent")
    assert overheard(air, send) == ("silent", "déjà vu")


def test_problems_are_told_in_either_language(phone):
    phone.run("document.querySelector('#text').value = 'é'.repeat(40000)")
    phone.click("#send")
    phone.find("#problem", "at most 65,535 bytes")
    phone.allow_microphone(False)
    try:
        phone.click("#listen")
        phone.find("#problem", "The microphone is blocked")
        phone.click("#language")
        phone.find("#problem", "Le micro est bloqué")
        phone.find("#listen", "Écouter")
        phone.click("#language")
    finally:
        phone.allow_microphone(True)


@pytest.mark.parametrize("pair", ["cheap", "WebRTC", "noisier", "stutter"])
def test_it_measures_a_recording_as_ew_does(phone, pair, tmp_path):
    recording = PAIRS[pair].record(tmp_path)
    phone.find("#recording").send_keys(str(recording))
    theirs = Report.of(recording)
    phone.find("#report", "Use ")
    ours = Report(phone.run(SAVED))
    for kind, field, tolerance in [
        ("band", "level_db", 1),
        ("band", "noise_db", 1),
        ("trial", "margin_db", 2),  # each has its own noise
        *(
            ("tone", name, 1)
            for name in ("clock_ppm", "distortion_db", "drift_db", "step_error_db")
        ),
    ]:
        assert ours.all(kind, field) == pytest.approx(theirs.all(kind, field), abs=tolerance)
    for kind, field in ("band", "state"), ("trial", "profile"), ("finding", "code"):
        assert ours.all(kind, field) == theirs.all(kind, field)


def test_its_test_sound_is_that_of_ew(phone):
    every_seventh = phone.run("""
      const { testSound } = await import("./test-sound.js");
      return [...testSound(48000).filter((_, at) => at % 7 == 0)];
    """)
    theirs = played()[::7, 0]
    assert abs(len(every_seventh) - len(theirs)) <= 1
    assert abs(every_seventh[: len(theirs)] - theirs).max() < 1e-3


def test_it_measures_live(phone):
    def measure():
        phone.click("#measure", "Measure")
        phone.find("#report", "Recording")
        phone.click("#play", "Play")
        phone.find("#measure", "Measure")
        phone.find("#play", "Play")

    repeat(measure, lambda: phone.run("return document.querySelector('#save')"))
    assert Report(phone.run(SAVED)).all("trial", "result").count("good") >= 6


def test_bad_recordings_are_refused(phone, tmp_path):
    soundfile.write(tmp_path / "silence.wav", np.zeros(RATE), RATE)
    soundfile.write(tmp_path / "cut.wav", played()[: 8 * RATE, 0], RATE)
    (tmp_path / "text.wav").write_text("no sound")
    for name, words in ("silence", "is not in"), ("cut", "is missing"), ("text", "cannot read"):
        phone.find("#recording").send_keys(str(tmp_path / f"{name}.wav"))
        phone.find("#unmeasured", words)
