import io
import os
import resource
from pathlib import Path

import numpy as np
import pytest
import soundfile

from program import MESSAGE, ew, refusal


def test_every_profile_carries_the_shortest_and_longest_frame():
    for profile in ew("profiles", "--names").stdout.split():
        for payload in (b"\0", bytes(range(255))):
            ew("encode", "--profile", profile, "-o", "a.wav", stdin=payload)
            done = ew("decode", "a.wav")
            assert (done.stdout, done.stderr) == (payload, b"")


@pytest.mark.parametrize(
    ("name", "kind", "encoding"),
    [
        ("a.wav", "WAV", "PCM_16"),
        ("a", "WAV", "PCM_16"),
        ("a.FLAC", "FLAC", "PCM_16"),
        ("a.ogg", "OGG", "VORBIS"),
        ("a.opus", "OGG", "OPUS"),
        ("a.mp3", "MP3", "MPEG_LAYER_III"),
        ("a.aiff", "AIFF", "PCM_16"),
        ("a.au", "AU", "PCM_16"),
        ("a.caf", "CAF", "PCM_16"),
    ],
)
def test_the_extension_picks_the_format(name, kind, encoding):
    ew("encode", "-o", name, stdin=MESSAGE)
    info = soundfile.info(name)
    assert (info.format, info.subtype, info.samplerate, info.channels) == (kind, encoding, 48000, 1)
    assert ew("decode", name).stdout == MESSAGE
    assert ew("decode", "-", stdin=Path(name).read_bytes()).stdout == MESSAGE


@pytest.mark.parametrize("name", ["-", "/dev/stdout"])
def test_a_pipe_gets_a_complete_wav(name, sound):
    wav = ew("encode", "-o", name, stdin=MESSAGE).stdout
    assert np.array_equal(soundfile.read(io.BytesIO(wav))[0], sound)


def test_text_and_paths_need_not_be_utf8():
    ew("encode", "-o", b"caf\xe9.wav", "--", b"-caf\xe9")
    assert os.listdir(b".") == [b"caf\xe9.wav"]
    assert ew("decode", b"caf\xe9.wav").stdout == b"-caf\xe9"


def test_volume_sets_the_peak():
    ew("encode", "-o", "a.wav", "--volume", "25%", "hi")
    assert 0.2 < np.abs(soundfile.read("a.wav")[0]).max() <= 0.251


def test_bad_payloads_leave_the_old_file():
    Path("a.wav").write_text("old")
    assert "empty" in refusal("encode", "-o", "a.wav")
    assert "empty" in refusal("encode", "-o", "a.wav", "", stdin=b"not this")
    assert "65535 bytes" in refusal("encode", "-o", "a.wav", stdin=bytes(65536))
    with open("/dev/zero", "rb") as endless:
        assert "too long" in refusal("encode", "-o", "a.wav", stdin=endless)
    assert Path("a.wav").read_text() == "old"


@pytest.mark.parametrize("name", ["old.wav", "new.flac"])
def test_a_failed_write_changes_nothing(name):
    def limit_file_size():
        resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))

    Path("old.wav").write_text("old")
    assert "too large" in refusal("encode", "-o", name, "hi", preexec_fn=limit_file_size)
    assert {path.name: path.read_text() for path in Path().iterdir()} == {"old.wav": "old"}


def test_failed_writes_name_their_cause():
    assert "No such file or directory" in refusal("encode", "-o", "nowhere/a.wav", "hi")
    assert "Is a directory" in refusal("encode", "-o", ".", "hi")
    ew("encode", "-o", "a.wav", "hi")
    reader, writer = os.pipe()
    os.close(reader)
    with open("/dev/full", "wb") as full, open(writer, "wb") as closed:
        for command in (("encode", "-o", "-", "hi"), ("decode", "a.wav")):
            assert "No space left" in refusal(*command, stdout=full)
            assert "Broken pipe" in refusal(*command, stdout=closed)


def test_replacing_keeps_links_and_permissions():
    target, link = Path("target.wav"), Path("link.wav")
    target.touch(0o640)
    link.symlink_to(target)
    ew("encode", "-o", link, "hi")
    assert link.is_symlink()
    assert target.stat().st_mode & 0o777 == 0o640
    assert ew("decode", target).stdout == b"hi"
