import resource
import struct
import zlib
from pathlib import Path

import numpy as np
import pytest
from scipy import ndimage

from program import MESSAGE, RATE, ew, refusal, saved, silence

PLOT = np.s_[36:420, 48:924]
SCALE = np.s_[36:420, 944]
GOOD, BAD = (94, 240, 200), (255, 255, 255)
OUT = Path("out.png")


def picture():
    """The red, green and blue of a PNG that has a palette and unfiltered rows."""
    data, chunks = OUT.read_bytes(), {}
    assert data.startswith(b"\x89PNG\r\n\x1a\n")
    data = data[8:]
    while data:
        length, kind = struct.unpack_from(">I4s", data)
        assert zlib.crc32(data[4 : 8 + length]).to_bytes(4) == data[8 + length : 12 + length]
        chunks[kind] = chunks.get(kind, b"") + data[8 : 8 + length]
        data = data[12 + length :]
    assert struct.unpack_from(">IIBB", chunks[b"IHDR"]) == (1000, 470, 8, 3)
    rows = np.frombuffer(zlib.decompress(chunks[b"IDAT"]), np.uint8).reshape(470, 1001)
    assert not rows[:, 0].any()
    return np.frombuffer(chunks[b"PLTE"], np.uint8).reshape(-1, 3)[rows[:, 1:]]


def lightness(colours):
    return colours @ [0.2126, 0.7152, 0.0722]


def boxes(ink, seconds):
    """Each as its first and last second, and its lowest and highest kHz."""
    inked = (picture()[PLOT] == ink).all(axis=2)
    found = ndimage.find_objects(ndimage.label(inked)[0])
    return [
        (x.start * seconds / 876, x.stop * seconds / 876, 24 - y.stop / 16, 24 - y.start / 16)
        for y, x in found
        if y.stop - y.start > 20
    ]


def test_a_frame_is_boxed_over_its_time_and_band(sound):
    recording = saved(np.r_[silence(1), sound, silence(3)][: 3 * RATE])
    assert ew("decode", "--spectrogram", OUT, recording).stdout == MESSAGE
    [box] = boxes(GOOD, seconds=3)
    assert box[:2] == pytest.approx((1, 1 + len(sound) / RATE), abs=0.02)
    assert box[2:] == pytest.approx((1.5, 7.5), abs=0.3)
    assert not (picture() == BAD).all(axis=2).any()


def test_a_damaged_frame_looks_different(sound):
    recording = saved(np.r_[silence(0.2), sound[: len(sound) * 6 // 10], silence(0.5)])
    assert "damaged" in refusal("decode", "--spectrogram", OUT, recording, status=1)
    assert (picture() == BAD).all(axis=2).sum() > 100
    assert not (picture() == GOOD).all(axis=2).any()


@pytest.mark.parametrize("rate", [8000, 44100, 96000])
def test_a_tone_is_drawn_at_its_place_though_there_is_no_message(rate):
    tone = np.sin(2 * np.pi * 3000 * np.arange(rate) / rate) * np.hanning(rate) / 2
    opposed = np.outer(np.r_[tone, np.zeros(rate)], [1, -1])
    refusal("decode", "--spectrogram", OUT, saved(opposed, rate=rate), status=1)
    light = lightness(picture()[PLOT])
    row, column = np.argwhere(light == light.max()).mean(axis=0)
    assert (1 - row / 384, column / 876) == pytest.approx((6000 / rate, 0.25), abs=0.01)


@pytest.mark.parametrize("samples", [[], [0.5], [0.0] * 999, [np.nan, np.inf, 3e38, -3e38] * 999])
def test_odd_recordings_are_drawn(samples):
    refusal("decode", "--spectrogram", OUT, saved(np.array(samples), subtype="FLOAT"), status=1)
    scale = lightness(picture()[SCALE])
    assert (np.diff(scale) <= 0).all()
    assert scale[0] - scale[-1] > 200


def test_a_long_pipe_is_drawn_in_bounded_memory(sound):
    def limit():
        resource.setrlimit(resource.RLIMIT_DATA, (48 << 20, 48 << 20))

    recording = saved(np.r_[silence(150), sound, silence(50)]).read_bytes()
    done = ew("decode", "-p", "tap", "--spectrogram", OUT, "-", stdin=recording, preexec_fn=limit)
    assert done.stdout == MESSAGE
    [box] = boxes(GOOD, seconds=200)
    assert box[:2] == pytest.approx((150, 150), abs=1)


@pytest.mark.parametrize(
    ("path", "cause"),
    [
        ("nowhere/out.png", "No such file"),
        (".", "Is a directory"),
        ("-", "standard output"),
        ("/dev/stdout", "standard output"),
        ("./in.wav", "that is the recording"),
        ("other.wav", "is a PNG"),
    ],
)
def test_a_bad_path_is_refused_before_decoding(sound, path, cause):
    before = saved(sound).read_bytes()
    assert cause in refusal("decode", "--spectrogram", path, "in.wav")
    assert {file.name: file.read_bytes() for file in Path().iterdir()} == {"in.wav": before}


def test_a_failure_keeps_the_old_picture(sound):
    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))

    OUT.write_bytes(b"old")
    refusal("decode", "--spectrogram", OUT, "missing.wav")
    ew("decode", "--spectrogram", OUT, saved(sound), status=2, preexec_fn=limit)
    assert OUT.read_bytes() == b"old"
    assert sorted(file.name for file in Path().iterdir()) == ["in.wav", "out.png"]
