"""ew dtmf and ew digits."""

import re
import shlex
import signal
import subprocess
from pathlib import Path

import numpy as np
import pytest
import soundfile

from program import EW, ROOT, ew, json_lines, refusal, saved, silence


def encoded(command, *arguments):
    ew(command, "encode", "-o", "made.wav", *arguments)
    return soundfile.read("made.wav")[0]


@pytest.mark.parametrize(("name", "rate"), [("a.wav", "8k"), ("a.mp3", "44.1k"), ("a.opus", "48k")])
def test_keys_as_typed_come_back(name, rate):
    ew("dtmf", "encode", "(555) 0.10-99,,*#abcd", "-o", name, "--rate", rate)
    assert ew("dtmf", "decode", name).stdout == b"55501099*#ABCD\n"


@pytest.mark.parametrize("command", ["dtmf", "digits"])
def test_through_pipes(command):
    sound = ew(command, "encode", "-", "-o", "-", stdin=b"1200\r\n").stdout
    assert ew(command, "decode", "-", stdin=sound).stdout == b"1200\n"


@pytest.mark.parametrize("channels", [1, 2])
@pytest.mark.parametrize(
    ("command", "at_once", "at_the_end"), [("dtmf", b"1200", b"\n"), ("digits", b"1200\n", b"")]
)
def test_an_open_pipe_is_decoded_as_it_arrives(command, at_once, at_the_end, channels):
    sound = np.r_[encoded(command, "1200"), silence(0.3 if command == "digits" else 0)]
    wav = saved(np.outer(sound, [1] * channels)).read_bytes()
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen(["timeout", "30", EW, command, "decode", "-"], **pipes) as process:
        process.stdin.write(wav)
        process.stdin.flush()
        assert process.stdout.read(len(at_once)) == at_once
        process.send_signal(signal.SIGINT)
        assert process.stdout.read() == at_the_end


def test_a_whole_message_on_one_channel_makes_up_for_the_other():
    sound = encoded("digits", "1100")
    cut = np.where(np.arange(len(sound)) < 48000, sound, 0)
    done = ew("digits", "decode", saved(np.c_[cut, sound]))
    assert (done.stdout, done.stderr) == (b"1100\n", b"")
    assert refusal("digits", "decode", saved(np.c_[cut, cut]), status=1).count("damaged") == 1


def test_json_gives_each_key_its_time():
    sound = encoded("dtmf", "--tone", "0.25s", "--pause", "50", "--volume", "10", "77")
    assert sound.max() == pytest.approx(0.1, abs=0.002)
    assert json_lines(ew("dtmf", "decode", "--json", "made.wav").stdout) == [
        {"key": "7", "time": pytest.approx(time, abs=0.007), "duration": pytest.approx(0.25, 0.04)}
        for time in (0, 0.3)
    ]


@pytest.mark.parametrize("command", ["dtmf", "digits"])
@pytest.mark.parametrize("gains", [(1, 1), (1, -1), (0, 1), (1e-5, 0)])
def test_channels_count_once(command, gains):
    path = saved(np.outer(encoded(command, "1100"), gains), subtype="FLOAT")
    assert ew(command, "decode", path).stdout == b"1100\n"


def test_digits_with_and_without_a_crc():
    encoded("digits", "123456789")
    assert ew("digits", "decode", "--no-crc", "made.wav").stdout == b"123456789,19255\n"
    assert len(encoded("digits", "--no-crc", "121")) == len(silence(1.4))
    assert ew("digits", "decode", "--no-crc", "made.wav").stdout == b"121\n"
    assert "use --no-crc" in refusal("digits", "decode", "made.wav", status=1)


def test_a_cut_message_among_whole_ones():
    first, second = encoded("digits", "12,3"), encoded("digits", "4")
    assert "cut short" in refusal("digits", "decode", saved(first[:60000]), status=1)
    path = saved(np.concatenate([first, first[:48000], silence(1), second]))
    done = ew("digits", "decode", "--json", path)
    assert [line["digits"] for line in json_lines(done.stdout)] == ["12,3", "4"]
    assert b"at 2.8 s is damaged" in done.stderr


@pytest.mark.parametrize("command", ["dtmf", "digits"])
@pytest.mark.parametrize("seconds", [0, 1])
def test_nothing_heard(command, seconds):
    assert "ew: no " in refusal(command, "decode", saved(silence(seconds)), status=1)


def test_a_recording_too_narrow_for_digit_tones():
    assert "too low" in refusal("digits", "decode", saved(silence(1), rate=16000))


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("dtmf encode +44", "'+' is not a telephone key"),
        ("dtmf encode 1é2", "'é' is not a telephone key"),
        ("dtmf encode '1\x1b'", r"'\x1b' is not"),
        ("dtmf encode '( )'", "nothing to dial"),
        ("dtmf encode 1 --tone 39", "40 to 10000"),
        ("dtmf encode " + "1" * 256, "at most 255"),
        ("digits encode 12.50", "'.' is not a digit"),
        ("digits encode 1 --rate 16k", "20000 Hz or more"),
        ("digits encode", "DIGITS is missing"),
    ],
    ids=lambda text: text[:30],
)
def test_refusals_name_their_cause(line, words):
    assert words in refusal(*shlex.split(line), "-o", "a.wav")
    assert not list(Path().iterdir())


@pytest.mark.parametrize(
    "command", ["dtmf encode", "dtmf decode", "digits encode", "digits decode"]
)
def test_the_manual_names_every_option(command):
    manual = (ROOT / "docs" / "messages.md").read_text()
    for option in re.findall(r"--[a-z-]+", ew(*command.split(), "--help").stdout.decode()):
        assert option in manual
