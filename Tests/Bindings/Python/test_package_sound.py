"""The package's modem, keys and handling of samples."""

import contextlib
import ctypes
import io
import subprocess
import sys
import threading
import zlib
from array import array
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import numpy as np
import pytest
import soundfile

import ewallet
from embed import VECTORS, read_table
from ewallet._blocks import to_array
from ewallet._library import lib
from tools import ROOT

SOUND = np.array(ewallet.encode(b"hello"))


def payloads(events):
    return [event.payload for event in events if isinstance(event, ewallet.Message)]


@pytest.mark.parametrize("row", read_table("sounds.tsv"), ids=lambda row: row["crc32"])
def test_golden_sound(row):
    payload, rate = bytes.fromhex(row["payload"]), int(row["rate"])
    samples = ewallet.encode(payload, row["profile"], rate, volume=int(row["volume"]))
    assert (len(samples), f"{zlib.crc32(samples):08x}") == (int(row["count"]), row["crc32"])


@pytest.mark.parametrize("row", read_table("recordings.tsv"), ids=lambda row: row["file"])
@pytest.mark.parametrize("dtype", ["int16", "float64"])
def test_golden_recording(row, dtype):
    samples, rate = soundfile.read(VECTORS / row["file"], dtype=dtype)
    numbers = {name: int(row[name]) for name in ("start", "end", "level_db", "snr_db")}
    (heard,) = ewallet.decode(samples, rate, profiles=row["profile"])
    assert (heard.payload, heard.profile) == (bytes.fromhex(row["payload"]), row["profile"])
    assert {name: getattr(heard, name) for name in numbers} == numbers


FORMS = {
    "bytes": lambda x: x.tobytes(),
    "bytearray": lambda x: bytearray(x.tobytes()),
    "unaligned": lambda x: memoryview(b"." + x.tobytes())[1:],
    "array": lambda x: array("h", x.tobytes()),
    "float array": lambda x: array("f", x / 32768),
    "ctypes": lambda x: (ctypes.c_int16 * len(x))(*x),
    "big-endian": lambda x: x.astype(">i2"),
    "column": lambda x: x.reshape(-1, 1),
    "channel": lambda x: np.stack([0 * x, x], axis=1)[:, 1],
    "reversed": lambda x: x[::-1].copy()[::-1],
    "float32": lambda x: (x / 32768).astype("f4"),
    "float64": lambda x: x / 32768,
    "big-endian strided floats": lambda x: np.repeat(x / 32768, 3).astype(">f8")[::3],
    "strided float32": lambda x: np.repeat(x / 32768, 2).astype("f4")[::2],
    "unaligned floats": lambda x: np.frombuffer(b"." + (x / 32768).tobytes(), "f8", offset=1),
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_keeps_every_sample(form):
    every = np.arange(-32768, 32768).astype(np.int16)
    assert to_array(FORMS[form](every)).tolist() == every.tolist()
    assert payloads(ewallet.decode(FORMS[form](SOUND))) == [b"hello"]
    assert ewallet.decode(FORMS[form](SOUND[:0])) == []


def test_floats_round_and_clip():
    floats = np.array([0.4 / 32768, 0.6 / 32768, -0.6 / 32768, 1, -1, 1.5, -1.5, 32, -32])
    assert to_array(floats).tolist() == [0, 1, -1, *[32767, -32768] * 3]


@pytest.mark.parametrize("bad", [np.nan, -np.nan, np.inf, -np.inf, 32.1, -32.1, -768, 1e30])
@pytest.mark.parametrize("dtype", ["f4", "f8"])
def test_a_bad_float_is_refused_before_any_is_heard(bad, dtype):
    receiver = ewallet.Receiver()
    with pytest.raises(ewallet.InputError, match="from -1 to 1"):
        receiver.push(np.append(SOUND / 32768, bad).astype(dtype))
    assert (receiver.push(SOUND) + receiver.finish())[0].start == 0


@pytest.mark.parametrize(
    ("samples", "kind", "cause"),
    [
        ([1, 2], TypeError, "not list"),
        ("a.wav", TypeError, "not str"),
        (None, TypeError, "not NoneType"),
        (array("B", [1, 2]), TypeError, "typecode B"),
        *((np.zeros(4, t), TypeError, t) for t in ("uint8", "int32", "float16", "complex64")),
        (np.zeros((9, 2), "i2"), ValueError, r"mono.*\(9, 2\).*\[:, 0\]"),
        (np.zeros((2, 9)), ValueError, r"mono.*\[0\]"),
        (np.zeros((2, 1, 1)), ValueError, "one dimension, not 3"),
        (np.float32(0), ValueError, "one dimension, not 0"),
        (b"abc", ValueError, "3 bytes"),
    ],
)
def test_other_samples_are_refused_by_name(samples, kind, cause):
    with pytest.raises(kind, match=cause):
        ewallet.decode(samples)


@pytest.mark.parametrize(
    ("arguments", "kind", "cause"),
    [
        ({"payload": 5}, TypeError, "payload must be bytes, not int"),
        ({"payload": SOUND}, TypeError, "payload"),
        ({"payload": b""}, ValueError, "empty"),
        ({"payload": "\ud800"}, ValueError, "surrogate"),
        ({"payload": bytes(65536)}, ValueError, "at most 65535"),
        ({"profile": "tapp"}, ValueError, "choose from tap, "),
        ({"profile": 1}, TypeError, "profile"),
        ({"profile": "silent", "sample_rate": 8000}, ValueError, r"silent needs \d+ Hz"),
        ({"sample_rate": 2**32 + 48000}, ValueError, "sample_rate must be from 8000"),
        ({"sample_rate": 44.1}, TypeError, "sample_rate"),
        ({"volume": 0}, ValueError, "volume"),
        ({"redundancy": 51}, ValueError, "redundancy"),
    ],
)
def test_bad_arguments_are_refused_by_name(arguments, kind, cause):
    with pytest.raises(kind, match=cause):
        ewallet.encode(**{"payload": b"x"} | arguments)


@pytest.mark.parametrize("size", [1, 480, 7001])
def test_blocks_of_any_size_give_the_same(size):
    sender, receiver, events = ewallet.Sender(), ewallet.Receiver(), []
    sender.send("hello")
    with pytest.raises(ewallet.StateError, match="still being sent"):
        sender.send("again")
    while sender.remaining:
        events += receiver.push(sender.pull(size))
    assert events + receiver.finish() == ewallet.decode(SOUND)
    assert sender.pull(3).tolist() == [0, 0, 0]
    with pytest.raises(ewallet.InputError, match="negative"):
        sender.pull(-1)


def test_a_long_message_outlives_its_payload_and_a_lost_frame():
    payload = np.random.default_rng(1).bytes(4000)
    sender, changing = ewallet.Sender("desk", redundancy=30), bytearray(payload)
    sender.send(changing)
    changing[:] = bytes(4000)
    samples = np.array(sender.pull(sender.remaining))
    samples[20000:24000] = 0
    events = ewallet.Receiver("desk").push(samples)
    assert payloads(events) == [payload]
    assert (events[0].parts, events[0].length) == (1, 4000)
    assert ewallet.Receiver("desk", max_bytes=3999).push(samples)[0].length == 4000


def test_a_recording_of_many_messages_gives_them_all():
    samples = np.concatenate([SOUND, np.zeros(1 << 20, "i2"), SOUND, SOUND])
    assert payloads(ewallet.decode(samples, profiles=["tap", "TAP"])) == [b"hello"] * 3


def test_status_and_events_say_why_nothing_came():
    receiver = ewallet.Receiver()
    receiver.push(bytes(9600))
    assert receiver.status.trouble == "silence"
    long = np.array(ewallet.encode(bytes(200)))
    receiver.push(long[:6000])
    assert receiver.status.receiving == ("tap",)
    noise = np.random.default_rng(1).normal(0, 0.2, 48000)
    assert [type(event) for event in receiver.push(noise)] == [ewallet.Damaged]


def test_telephone_keys():
    samples = ewallet.dtmf.encode("1-d#", 8000, tone_ms=50, pause_ms=70)
    assert (len(samples), ewallet.dtmf.decode(samples, 8000)) == (3 * 960, "1D#")
    pressed, released = ewallet.dtmf.Receiver(8000).push(samples[:960])
    assert (type(pressed), pressed.key, released.key) == (ewallet.dtmf.Pressed, "1", "1")
    assert released.end == pytest.approx(400, abs=80)
    with pytest.raises(ewallet.InputError, match="not a telephone key"):
        ewallet.dtmf.encode("1x")


@pytest.mark.parametrize("crc", [True, False])
def test_digit_tones(crc):
    samples = ewallet.digits.encode("12,34", crc=crc)
    assert ewallet.digits.decode(samples, crc=crc) == ["12,34"]
    receiver = ewallet.digits.Receiver(crc=crc)
    [damaged] = receiver.push(samples[: len(samples) // 2]) + receiver.finish()
    assert damaged.trouble == "cut_short"


def test_threads_that_share_a_receiver_take_turns():
    receiver, block = ewallet.Receiver(), np.pad(SOUND, 2000)
    with ThreadPoolExecutor(4) as pool:
        heard = [event for events in pool.map(receiver.push, [block] * 100) for event in events]
    assert payloads(heard) == [b"hello"] * 100
    receiver.close()
    with pytest.raises(ewallet.StateError, match="closed"):
        receiver.push(block)


def test_a_long_call_lets_other_threads_run():
    """With no switching by time, this thread can only run if the other lets go of the GIL."""
    receiver, silence, steps = ewallet.Receiver(), bytes(10_000_000), []
    thread = threading.Thread(target=lambda: (receiver.push(silence), steps.append("pushed")))
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1000)
    try:
        thread.start()
        steps.append("meanwhile")
        thread.join()
    finally:
        sys.setswitchinterval(interval)
    assert steps == ["meanwhile", "pushed"]


def test_a_wav_file_is_not_taken_for_its_samples():
    file = io.BytesIO()
    soundfile.write(file, ewallet.encode("hello", sample_rate=44100), 44100, format="WAV")
    with pytest.raises(ewallet.InputError, match="WAV file"):
        ewallet.decode(file.getvalue())


def test_a_rate_may_be_a_float_if_it_is_whole():
    assert payloads(ewallet.decode(SOUND, 48000.0)) == [b"hello"]
    with pytest.raises(TypeError, match="sample_rate must be an integer"):
        ewallet.decode(SOUND, 44.1)


def test_one_long_pull_is_the_same_as_many_short_ones():
    whole, sender = ewallet.encode(bytes(600), "tones"), ewallet.Sender("tones")
    sender.send(bytes(600))
    assert len(whole) > 1 << 20
    pieces = b"".join(sender.pull(9999).tobytes() for _ in range(0, len(whole), 9999))
    assert pieces[: 2 * len(whole)] == whole.tobytes()


def test_ctrl_c_ends_a_long_call_and_leaves_the_object_usable():
    """The signal comes from C, in the same step as the call, so it waits until that looks."""
    script = """if True:
        import ctypes, functools, operator, signal, ewallet, market
        signal.signal(signal.SIGINT, signal.default_int_handler)
        def interrupt(*call):
            try:
                list(map(operator.call, *zip((ctypes.CDLL(None)["raise"], 2), call)))
            except KeyboardInterrupt:
                return
        sender = ewallet.Sender("tones")
        sender.send(bytes(1000))
        interrupt(sender._gate.pull, sender.remaining)
        assert sender.remaining
        till = market.terminal()
        till.charge(market.PRICE, "1", lifetime=40)
        till.push(b"")
        push = functools.partial(till._gate.converse, bytes(2 * 48000 * 50), bool, None)
        interrupt(push, None)
        assert ewallet.Expired() in till.push(bytes(2 * 48000 * 20))"""
    folders = f"{ROOT}/build/python:{ROOT}/Tests/Support"
    subprocess.run([sys.executable, "-c", script], env={"PYTHONPATH": folders}, check=True)


def test_a_sender_keeps_its_payload_if_ctrl_c_comes_as_it_starts(monkeypatch):
    def start(*arguments):
        lib.ew_sender_start(*arguments)
        raise KeyboardInterrupt

    sender, payload = ewallet.Sender(), bytes(1000)
    references = sys.getrefcount(payload)
    with monkeypatch.context() as patch, contextlib.suppress(KeyboardInterrupt):
        patch.setattr("ewallet._modem.lib", SimpleNamespace(ew_sender_start=start))
        sender.send(payload)
    with pytest.raises(ewallet.StateError):
        sender.send(b"too soon")
    assert sys.getrefcount(payload) == references + 1


def test_it_needs_neither_numpy_nor_sounddevice():
    script = """if True:
        import sys
        sys.modules["numpy"] = sys.modules["sounddevice"] = None
        import ewallet
        print(ewallet.decode(ewallet.encode("é"))[0].payload)
        import ewallet.live"""
    done = subprocess.run(
        [sys.executable, "-c", script], cwd=ROOT / "build/python", capture_output=True, text=True
    )
    assert done.stdout == "b'\\xc3\\xa9'\n"
    assert 'pip install "ewallet[live]"' in done.stderr


@pytest.mark.parametrize("profile", ["bulk", "bulk-dense"])
def test_the_bulk_profiles_are_heard_unasked(profile):
    payload = bytes(range(250)) * 12
    (message,) = ewallet.decode(ewallet.encode(payload, profile))
    assert (message.profile, message.payload) == (profile, payload)
