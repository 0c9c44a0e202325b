"""The bench page and `ew`, through the virtual air."""

import subprocess

import pytest
from one_way import EW, overheard, repeat

LATEST = "return document.querySelector('#heard p')?.textContent"
BRIGHT_PIXELS = """
  const canvas = document.querySelector("canvas");
  const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
  return data.filter((red, i) => i % 4 == 0 && red > 128).length;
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
