import re
import shlex
import subprocess
from pathlib import Path

import pytest
import soundfile

from program import EW, ROOT, ew, json_lines, refusal, terminal


def commands():
    listing = ew("--help").stdout.decode().split("Commands:\n")[1].split("\n\n")[0]
    return [line.split()[0] for line in listing.splitlines()]


def test_every_command_has_help_with_examples_that_parse():
    assert {"send", "listen", "encode", "decode", "profiles", "devices"} <= set(commands())
    for command in commands():
        page = ew(command, "--help").stdout
        assert page == ew("help", command).stdout == ew("-h", command).stdout
        examples = re.findall(rf"^  ew ({command}[^<>|#]*)", page.decode(), re.MULTILINE)
        assert examples
        for example in examples:
            assert f"Usage: ew {command} " in ew(*shlex.split(example), "--help").stdout.decode()


def test_the_manual_names_every_option():
    manual = (ROOT / "docs" / "command-line.md").read_text()
    for command in commands():
        assert f"ew {command}" in manual
        for option in re.findall(r"--[a-z-]+", ew(command, "--help").stdout.decode()):
            assert option in manual


@pytest.mark.parametrize(
    "command",
    [
        *("demo", "send", "listen", "doctor", "wallet", "wallet pay", "merchant"),
        *("merchant charge", "contact add", "contact pair", "note send", "note receive"),
        *("beacon play", "beacon listen"),
    ],
)
def test_every_live_command_takes_each_choice_of_device(command):
    page = ew(*command.split(), "--help").stdout
    assert all(option in page for option in (b"--device", b"--speaker", b"--microphone"))


def test_version():
    assert re.fullmatch(rb"ew \d+\.\d+\.\d+\n", ew("--version").stdout)


def test_needs_no_swift_libraries():
    libraries = subprocess.run(["ldd", EW], capture_output=True, check=True).stdout
    assert b"libasound" in libraries
    assert not re.search(rb"swift|Foundation|dispatch", libraries)


def test_profiles():
    names = ew("profiles", "--names").stdout.decode().splitlines()
    assert {"tap", "tones"} <= set(names)
    assert [row["name"] for row in json_lines(ew("profiles", "--json").stdout)] == names
    assert [row.split()[0] for row in ew("profiles").stdout.decode().splitlines()[1:]] == names


@pytest.mark.parametrize(
    "line",
    [
        "encode hi --rate=44.1k --volume=50% --output=b.wav --profile=TONES",
        "--profile tones encode -r44100Hz --volume 50 -ob.wav -- hi",
        "encode -p tap -p tones --rate '44.1 kHz' hi --volume '50 %' -o b.wav",
    ],
)
def test_spellings_mean_the_same(line):
    ew(*shlex.split("encode --profile tones --rate 44100 --volume 50 -o a.wav hi"))
    ew(*shlex.split(line))
    assert Path("a.wav").read_bytes() == Path("b.wav").read_bytes()
    assert soundfile.info("b.wav").samplerate == 44100


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("", "a command is needed"),
        ("encdoe", "Did you mean 'encode'?"),
        ("encode --profle tap", "Did you mean '--profile'?"),
        ("encode -o a.wav -p tone hi", "Did you mean 'tones'?"),
        ("--count 1 decode a.wav", "unknown option '--count'"),
        ("encode hi", "-o FILE is missing"),
        ("encode hi -o", "--output needs a value"),
        ("encode hi -o --rate 8000", "--output needs a value"),
        ("encode -o a.wav two words", "in quotes"),
        ("encode -o a.m4a hi", ".flac"),
        ("encode -o a.wav --rate 44.1 hi", "--rate cannot be '44.1'"),
        ("encode -o a.wav --rate 192k hi", "8000 to 96000"),
        ("encode -o a.wav --rate nan hi", "--rate cannot be"),
        ("encode -o a.wav --rate 8k hi", "too low for profile tap"),
        ("encode -o a.opus --rate 44100 hi", "--rate 48000"),
        ("encode -o a.wav --volume 0.5 hi", "1 to 100"),
        ("encode -o a.wav --volume 101 hi", "1 to 100"),
        ("decode", "FILE is missing"),
        ("decode --json=no a.wav", "takes no value"),
        ("listen --count 0", "1 or more"),
        ("listen --timeout -1", "above zero"),
        ("decode '\x1b[2J.wav'", r"'\x1b[2J.wav'"),
    ],
)
def test_bad_usage_names_its_cause(line, words):
    assert words in refusal(*shlex.split(line))
    assert not list(Path().iterdir())


@pytest.mark.parametrize("line", ["wallet card add", "wallet init", "note seal Bob"])
def test_a_secret_given_as_an_argument_is_not_repeated(line):
    said = refusal(*line.split(), "4111111111111111")
    assert "too many arguments" in said and "4111" not in said


def test_bytes_from_the_air_cannot_command_a_terminal():
    ew("encode", "-o", "a.wav", stdin="é中\t\x1b[2J\r\x9b\u202e\n".encode() + b"\xff\xe4x")
    with terminal() as (descriptor, shown):
        ew("decode", "a.wav", stdout=descriptor)
    assert shown.decode() == "é中\t\\x1b[2J\\x0d\\xc2\\x9b\\xe2\\x80\\xae\n\\xff\\xe4x\n"


def test_audio_is_not_written_to_a_terminal():
    with terminal() as (descriptor, shown):
        assert "is a terminal" in refusal("encode", "-o", "-", "hi", stdout=descriptor)
    assert not shown
