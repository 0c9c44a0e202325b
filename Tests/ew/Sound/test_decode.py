import resource
import signal
import struct
import subprocess
import time
from pathlib import Path

import numpy as np
import pytest
import soundfile
from scipy.signal import resample_poly

from program import EW, MESSAGE, RATE, ew, json_lines, refusal, saved, silence, terminal


def heard(path):
    """What a file holds, which must be the same by name and through a pipe."""
    by_name = ew("decode", path).stdout
    assert ew("decode", "-", stdin=path.read_bytes()).stdout == by_name
    return by_name


def noise(count, level):
    return np.random.default_rng(1).normal(0, level, count)


@pytest.mark.parametrize(
    ("name", "subtype"),
    [("a.wav", kind) for kind in ("PCM_U8", "PCM_24", "PCM_32", "FLOAT", "DOUBLE", "ULAW", "ALAW")]
    + [("a.wav", "IMA_ADPCM"), ("a.wavex", "PCM_24"), ("a.rf64", None), ("a.flac", "PCM_24")],
)
def test_sample_formats(sound, name, subtype):
    assert heard(saved(sound, name, subtype)) == MESSAGE


@pytest.mark.parametrize("rate", [22050, 44100, 96000, 176400, 192000, 384000])
def test_rates(sound, rate):
    path = saved(resample_poly(np.r_[silence(0.5), sound], rate, RATE), rate=rate)
    [message] = json_lines(ew("decode", "--json", path).stdout)
    assert message["hex"] == MESSAGE.hex()
    assert message["time"] == pytest.approx(0.5, abs=0.01)


@pytest.mark.parametrize(
    ("subtype", "gain"), [("FLOAT", 3), ("FLOAT", 32768), ("FLOAT", 1e-7), ("PCM_24", 2e-5)]
)
def test_levels_that_16_bits_cannot_hold(sound, subtype, gain):
    [usual] = json_lines(ew("decode", "--json", saved(sound)).stdout)
    samples = np.r_[silence(0.3), sound, silence(0.3)]
    path = saved((samples + noise(len(samples), 1e-3)) * gain, subtype=subtype)
    [message] = json_lines(ew("decode", "--json", path).stdout)
    assert message["hex"] == MESSAGE.hex()
    assert message["level_db"] == pytest.approx(usual["level_db"] + 20 * np.log10(gain), abs=2)


def test_a_faint_message_after_a_loud_one(sound):
    assert heard(saved(np.r_[sound, silence(1), sound * 1e-6], subtype="FLOAT")) == MESSAGE * 2


@pytest.mark.parametrize("rate", [RATE, 192000])
def test_wild_floats(sound, rate):
    samples = resample_poly(np.r_[silence(1), sound], rate, RATE)
    samples[[10, -3000, -2000, -1000]] = 1e30, np.nan, np.inf, -np.inf
    assert heard(saved(samples, subtype="FLOAT", rate=rate)) == MESSAGE


@pytest.mark.parametrize("length", [0, 100, 0x7FFFF000, 0xFFFFFFFF])
def test_a_wav_whose_length_was_never_filled_in(sound, length):
    path = saved(sound)
    wav = bytearray(path.read_bytes())
    struct.pack_into("<I", wav, 4, min(length + 36, 0xFFFFFFFF))
    struct.pack_into("<I", wav, 40, length)
    path.write_bytes(wav)
    assert heard(path) == MESSAGE


def test_chunks_around_the_samples_are_not_sound():
    path = saved(silence(1))
    wav, chunk = path.read_bytes(), b"JUNK" + struct.pack("<I", 9999) + b"\x01\x7f\x80\x80" * 2500
    body = wav[8:36] + chunk + wav[36:] + chunk
    path.write_bytes(b"RIFF" + struct.pack("<I", len(body)) + body)
    assert "silent" in refusal("decode", path, status=1)


@pytest.mark.parametrize("name", ["a.wav", "a.flac", "a.ogg", "a.mp3", "a.aiff"])
def test_a_recording_cut_short(sound, name):
    path = saved(np.r_[sound, noise(3 * RATE, 0.05)], name)
    path.write_bytes(path.read_bytes()[: path.stat().st_size * 3 // 4 | 1])
    assert heard(path) == MESSAGE
    assert all(line.startswith(b"ew: ") for line in ew("decode", path).stderr.splitlines())


@pytest.mark.parametrize("name", ["a.wav", "a.ogg", "a.opus", "a.mp3"])
def test_files_joined_end_to_end(name):
    parts = []
    for text in ("one", "two", "three"):
        ew("encode", "-o", name, text)
        parts.append(Path(name).read_bytes())
    Path(name).write_bytes(b"".join(parts))
    assert heard(Path(name)) == b"onetwothree"


@pytest.mark.parametrize("tag", [b"", b"ID3\3\0\0\0\x10\0\0" + bytes(1 << 18)], ids=["bare", "tag"])
def test_a_variable_rate_mp3_that_does_not_state_its_length(sound, tag):
    path = Path("a.mp3")
    samples = np.r_[noise(RATE, 0.2), silence(20), sound, silence(0.1)]
    soundfile.write(path, samples, RATE, bitrate_mode="VARIABLE", compression_level=0)
    mp3 = path.read_bytes()
    second_frame = mp3.index(mp3[:2], mp3.index(b"Xing"))
    path.write_bytes(tag + mp3[second_frame:] + b"TAG" + bytes(125))
    assert heard(path) == MESSAGE


@pytest.mark.parametrize("gains", [(1, 1), (1, -1), (0, 1), (1, 0), (0, 0, 0, 0, -1, 0.1)])
@pytest.mark.parametrize("subtype", ["PCM_16", "FLOAT"])
def test_each_transmission_counts_once_on_any_channels(sound, gains, subtype):
    assert heard(saved(np.outer(np.r_[sound, sound], gains), subtype=subtype)) == MESSAGE * 2


def test_channels_with_different_messages_and_delays(sound):
    ew("encode", "-o", "other.wav", "other")
    other = soundfile.read("other.wav")[0]
    samples = np.zeros((3 * RATE, 3))
    for channel, start, part in (0, 0, sound), (2, 500, sound), (1, RATE, other), (0, 96000, sound):
        samples[start : start + len(part), channel] = part
    assert heard(saved(samples)) == MESSAGE + b"other" + MESSAGE


def test_json_and_the_profile_filter(sound):
    ew("encode", "-p", "tones", "-o", "tones.wav", "slow")
    path = saved(np.r_[silence(1), sound, soundfile.read("tones.wav")[0]])
    first, second = json_lines(ew("decode", "--json", path).stdout)
    assert list(first) == ["profile", "hex", "time", "snr_db", "level_db", "rate_error_ppm"]
    assert (first["profile"], second["profile"], second["hex"]) == ("tap", "tones", b"slow".hex())
    assert second["time"] == pytest.approx(1 + len(sound) / RATE, abs=0.01)
    assert ew("decode", "--profile", "tones", path).stdout == b"slow"
    assert ew("decode", "--profile", "tones,tap", path).stdout == MESSAGE + b"slow"


@pytest.mark.parametrize("ppm", [-9000, 0, 2000])
def test_json_gives_the_rate_error(sound, ppm):
    path = saved(resample_poly(np.r_[silence(0.1), sound, silence(0.1)], 1000, 1000 + ppm // 1000))
    [message] = json_lines(ew("decode", "--json", path).stdout)
    assert message["rate_error_ppm"] == pytest.approx(ppm, abs=200)


def test_no_message_names_its_cause():
    ew("encode", "-o", "long.wav", stdin=bytes(range(255)))
    broken = soundfile.read("long.wav")[0]
    broken[len(broken) // 3 :] = noise(len(broken) - len(broken) // 3, 0.1)
    causes = {
        "no samples": silence(0),
        "silent": silence(1),
        "no frame": noise(RATE, 0.05),
        "clips": noise(RATE, 3).clip(-1, 1),
        "was damaged": broken,
    }
    for cause, samples in causes.items():
        for subtype in ("PCM_16", "PCM_24"):
            assert cause in refusal("decode", saved(samples, subtype=subtype), status=1)


@pytest.mark.parametrize("profile", ["tap", "tones"])
def test_the_profile_that_failed_is_not_advised(profile):
    ew("encode", "-p", profile, "-o", "made.wav", stdin=bytes(range(100)))
    broken = soundfile.read("made.wav")[0]
    broken[len(broken) // 3 :] = noise(len(broken) - len(broken) // 3, 0.1)
    said = refusal("decode", saved(broken), status=1)
    assert "was damaged" in said
    assert ("--profile tones" in said) == (profile != "tones")
    assert "--profile" not in refusal("decode", saved(broken[len(broken) // 2 :]), status=1)


def test_an_encoding_that_libsndfile_lacks_is_sent_to_ffmpeg(sound):
    Path("aac.caf").write_bytes(saved(sound, "a.caf").read_bytes().replace(b"lpcm", b"aac ", 1))
    assert "ffmpeg -i FILE" in refusal("decode", "aac.caf")


def test_a_header_that_claims_too_much_sound_is_refused():
    path = saved(np.zeros((1, 1024)), subtype="PCM_U8", rate=10_000_000)
    assert "claims 1024 channels at 10000000 Hz" in refusal("decode", path)


def test_files_that_are_not_audio(sound):
    Path("text.wav").write_text("Dear diary, " * 100)
    Path("empty.wav").touch()
    Path("stub.wav").write_bytes(saved(sound).read_bytes()[:30])
    assert "not audio" in refusal("decode", "text.wav")
    assert "empty" in refusal("decode", "empty.wav")
    assert "cut short" in refusal("decode", "stub.wav")
    assert "No such file" in refusal("decode", "missing.wav")
    assert "Is a directory" in refusal("decode", ".")
    assert "not audio" in refusal("decode", "/dev/zero")
    assert "rate of 1 Hz" in refusal("decode", saved(sound, rate=1))


def test_a_long_recording_needs_little_memory(sound):
    def limit_memory():
        resource.setrlimit(resource.RLIMIT_DATA, (16 << 20, 16 << 20))

    wav = saved(np.r_[silence(300), sound]).read_bytes()
    assert len(wav) > 24 << 20
    done = ew("decode", "-", stdin=wav, preexec_fn=limit_memory)
    assert (done.stdout, done.stderr) == (MESSAGE, b"")


def test_a_pipe_is_decoded_as_it_arrives_until_ctrl_c(sound):
    wav = saved(np.r_[sound, silence(0.5)]).read_bytes()
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "bufsize": 0}
    with (
        terminal() as (descriptor, shown),
        subprocess.Popen([EW, "decode", "-"], stderr=descriptor, env={}, **pipes) as process,
    ):
        for samples in (wav, wav[44:], wav[44:]):
            process.stdin.write(samples)
            assert process.stdout.read(len(MESSAGE)) == MESSAGE
            time.sleep(0.15)
        process.send_signal(signal.SIGINT)
        assert process.wait(10) == -signal.SIGINT
    assert b"Decoding 0:0" in shown
    assert shown.endswith(b"\r\x1b[K")
