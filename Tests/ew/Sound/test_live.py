"""Real processes talking through libasound, on the device of ci/virtual-audio.sh."""

import contextlib
import signal
from pathlib import Path

import pytest
import soundfile

from program import (
    MESSAGE,
    await_sound,
    ew,
    freeze,
    json_lines,
    listening,
    outcome,
    refusal,
    running,
    terminal,
)
from virtual_audio import virtual_audio

EXTRA_DEVICES = """
pcm.unplugged { type pulse server "unix:%(folder)s/no-socket" }
pcm.slow { type plug slave { pcm "speaker" rate 44100 } }
pcm.tape { type file slave.pcm "default" file "%(folder)s/played.raw" }
"""


@pytest.fixture(autouse=True)
def devices(air, tmp_path, monkeypatch):
    config = tmp_path / "alsa.conf"
    config.write_text(air.read_text() + EXTRA_DEVICES % {"folder": tmp_path})
    monkeypatch.setenv("ALSA_CONFIG_PATH", str(config))
    monkeypatch.setenv("TERM", "xterm")


def test_messages_cross_between_two_processes():
    with listening("--count", "3", "--json") as listener:
        for profile in ("tap", "tap", "tones"):
            assert ew("send", "--profile", profile, stdin=MESSAGE).stderr == b""
        status, output, _ = outcome(listener)
    assert status == 0
    assert [(line["profile"], bytes.fromhex(line["hex"])) for line in json_lines(output)] == [
        ("tap", MESSAGE),
        ("tap", MESSAGE),
        ("tones", MESSAGE),
    ]


def test_a_long_message_crosses_with_progress():
    payload = bytes(range(256)) * 8
    with terminal() as (descriptor, shown), listening("--count", "1") as listener:
        ew("send", "--profile", "desk", stdin=payload, stderr=descriptor)
        assert outcome(listener) == (0, payload, "")
    assert b"Sending 2048 bytes on desk [#" in shown


def test_an_underrun_sends_the_message_again():
    text = "A long message, so that there is time to interrupt it."
    with (
        listening("--count", "1") as listener,
        running("send", "-p", "tones", "-d", "tape", text) as sender,
    ):
        await_sound(sender, Path("played.raw"))
        freeze(sender, 0.8)
        assert outcome(sender) == (0, b"", "ew: the sound broke off (underrun); sending it again\n")
        assert outcome(listener)[:2] == (0, text.encode())


def test_listening_goes_on_after_a_pause():
    with listening("--count", "1") as listener:
        freeze(listener, 0.8)
        ew("send", stdin=MESSAGE)
        assert outcome(listener)[:2] == (0, MESSAGE)


def test_ctrl_c_ends_listening_cleanly():
    with listening() as listener:
        ew("send", stdin=MESSAGE)
        assert listener.stdout.read(len(MESSAGE)) == MESSAGE
        listener.send_signal(signal.SIGINT)
        assert outcome(listener)[:2] == (0, b"")


def test_fewer_messages_than_asked_for():
    with listening("--count", "2") as listener:
        ew("send", "hi")
        assert listener.stdout.read(2) == b"hi"
        listener.terminate()
        status, _, talk = outcome(listener)
    assert status == 1
    assert "only 1 of 2" in talk


def test_a_terminal_gets_a_meter_and_the_cause_of_a_timeout():
    with terminal() as (descriptor, shown):
        ew("listen", "--timeout", "1.5", status=1, stderr=descriptor)
    assert b"[........................] -" in shown
    assert b"\r\x1b[Kew: no message: the input is silent" in shown


def test_a_device_that_vanishes_is_an_error(monkeypatch):
    with contextlib.ExitStack() as stack:
        with virtual_audio() as settings:
            monkeypatch.setenv("ALSA_CONFIG_PATH", settings["ALSA_CONFIG_PATH"])
            listener = stack.enter_context(listening())
        status, _, talk = outcome(listener)
    assert status == 2
    assert "stopped working" in talk


@pytest.mark.parametrize("command", [("send", "hi"), ("listen",), ("demo", "--live")])
def test_missing_devices_get_an_error_without_alsas_chatter(command):
    for device, cause in ("absent", "no such device"), ("unplugged", "refused"):
        first, second = refusal(*command, "--device", device).splitlines()
        assert f"'{device}'" in first
        assert cause in first
        assert "ew devices" in second


def test_devices():
    [default] = [
        row for row in json_lines(ew("devices", "--json").stdout) if row["name"] == "default"
    ]
    assert default["plays"] and default["records"]
    assert default["description"] in ew("devices").stdout.decode()


def test_a_payment_completes_live_between_devices_of_two_rates():
    devices = "--speaker", "slow", "--microphone", "microphone"
    [result] = json_lines(ew("demo", "--live", *devices, "--json", "--record", "pay.wav").stdout)
    assert soundfile.info("pay.wav").samplerate == 44100
    assert result["outcome"] == "approved"
    assert "Corner Café".encode() in ew("decode", "pay.wav").stdout


def test_a_live_payment_survives_a_stall():
    with running("demo", "--live") as demo:
        assert any(b"checks the certificate" in line for line in demo.stdout)
        freeze(demo, 0.8)
        status, story, _ = outcome(demo)
    assert status == 0
    assert b"shows: approved" in story
