"""Playing and hearing beacons, through files and through ALSA."""

import os
import re
import signal
import subprocess
import time
from pathlib import Path

import numpy as np
import pytest
import soundfile

import tools
from beacon_kit import DOOR, KEY, NOON, UUID, code, objects, packed, refusal, run, start, with_door
from vault_kit import EW, finish
from vault_kit import scratch as scratch

RATE = 48000


@pytest.fixture(autouse=True)
def door(scratch):
    with_door()


def played(*words, name="door.wav", seconds=4, at=NOON):
    run("play", "door", "-o", name, "--seconds", seconds, "--at", at, *words)
    return soundfile.read(name)[0]


def saved(samples, rate=RATE, subtype=None):
    soundfile.write("in.wav", samples, rate, subtype)
    return "in.wav"


def frame(payload):
    line = [EW, "encode", "--profile", "silent-far", "-o", "frame.wav"]
    subprocess.run(line, input=payload, check=True)
    return np.pad(soundfile.read("frame.wav")[0], RATE // 4)


def announcement(address, code, version=1):
    return frame(bytes([0x0B, version]) + packed(address) + bytes.fromhex(code))


@pytest.mark.parametrize(("name", "rate"), [("door.wav", 48000), ("door.flac", 44100)])
def test_a_file_has_the_codes_of_its_time(name, rate):
    begin = NOON + 24
    samples = played("--rate", rate, name=name, seconds=14, at=begin)
    assert 14 <= len(samples) / rate < 16 and not samples[-1]
    heard = objects("listen", name)
    assert {line["code"] for line in heard} == {code(NOON), code(NOON + 30)}
    for line in heard:
        assert line["code"] == code(begin + line["time"] + 0.01)
        assert line["address"] == f"{line['uuid']}:{line['major']}:{line['minor']}" == DOOR


def test_the_shortest_file_holds_a_whole_frame_of_now():
    before = time.time()
    run("play", "door", "-o", "door.wav", "--seconds", "1ms")
    line = run("listen", "door.wav")[0].splitlines()[0]
    address, heard = re.fullmatch(r"(\S+) (\S+) immediate -\d+ dB", line).groups()
    assert heard in {code(before), code(time.time() + 5)}
    assert run("verify", address, heard)[0] == "valid Door\n"
    assert run("listen", "door.wav", "--verify", "-n", 1)[0] == line + " valid Door\n"


def test_proximity_follows_level_and_calibration():
    samples = played(seconds=1)
    [loud] = objects("listen", "door.wav")
    [faint] = objects("listen", saved(samples / 10_000, subtype="FLOAT"))
    assert abs(loud["level_db"] - 80 - faint["level_db"]) <= 1
    assert (loud["proximity"], faint["proximity"]) == ("immediate", "far")
    [line] = objects("listen", "in.wav", "--level-at-1m", f"{faint['level_db']} dB")
    assert line["proximity"] == "near"
    played("--volume", 7, seconds=1)
    assert abs(loud["level_db"] - 20 - objects("listen", "door.wav")[0]["level_db"]) <= 1


def test_count_and_timeout():
    samples = played(seconds=12)
    heard = objects("listen", "door.wav")
    assert len(heard) >= 3
    assert objects("listen", saved(np.stack([samples, -samples], axis=1))) == heard
    assert objects("listen", "-", "-n", 2, stdin=Path("door.wav").read_bytes()) == heard[:2]
    assert objects("listen", "door.wav", "--timeout", heard[1]["time"]) == heard[:1]
    assert f"only {len(heard)} of 99" in run("listen", "door.wav", "-n", 99, status=1)[1]


def test_only_valid_codes_count():
    stranger = f"{UUID}:1:1"
    unknown = announcement(stranger, code(NOON, stranger))
    forged = announcement(DOOR, code(NOON, key=KEY[::-1]))
    # At the end of the recording its own code is valid, and that of its beginning is stale.
    late = [np.zeros(4 * RATE), *(announcement(DOOR, code(NOON + s)) for s in (60, 0))]
    verify = ["listen", "in.wav", "--verify", "--at", NOON + 57]

    saved(np.concatenate([unknown, forged, frame(b"no beacon"), *late]))
    assert [(line["result"], line["name"]) for line in objects(*verify)] == [
        ("unknown-address", None),
        ("wrong-or-stale", "Door"),
        ("valid", "Door"),
        ("wrong-or-stale", "Door"),
    ]
    assert objects(*verify, "--count", 1)[-1]["result"] == "valid"
    assert "only 1 of 2 valid" in run(*verify, "--count", 2, status=1)[1]
    saved(unknown)
    assert "address is unknown" in run(*verify, status=1)[1]
    saved(np.concatenate([forged, unknown]))
    assert "wrong or stale" in run(*verify, status=1)[1]


def test_why_nothing_was_heard():
    noise = np.random.default_rng(1).normal(0, 0.01, RATE)
    for samples, rate, words in [
        (np.zeros(RATE), RATE, "is silent"),
        (noise, RATE, "sound, but of no beacon"),
        (frame(b"no beacon"), RATE, "sound, but of no beacon"),
        (announcement(DOOR, code(NOON))[:RATE], RATE, "damaged"),
        (announcement(DOOR, code(NOON), version=2), RATE, "newer"),
        (noise, 32000, "32000 Hz, too low for beacons, which sound from 17 to 20 kHz"),
    ]:
        assert words in refusal("listen", saved(samples, rate), status=1)


def hear_door():
    before = time.time()
    [line] = objects("listen", "--verify", "--count", 1, "--timeout", 50)
    assert (line["address"], line["result"]) == (DOOR, "valid")
    assert line["code"] in {code(before - 1), code(time.time()), code(time.time() - 30)}


def hear_door_ahead(seconds):
    """A frame from before the clock was set may still be on its way."""
    for _ in range(2):
        before = time.time()
        [line] = objects("listen", "--count", 1, "--timeout", 50)
        meanwhile = range(int(before) - 1, int(time.time()) + 2)
        if line["code"] in {code(moment + seconds) for moment in meanwhile}:
            return
    pytest.fail("the beacon does not follow the clock")


def test_a_live_beacon_follows_the_clock_outlasts_a_stall_and_ends_at_ctrl_c(air):
    clock = Path("clock.so").resolve()
    tools.run("gcc", "-shared", "-fPIC", "-o", clock, "Tests/ew/shifted_clock.c")
    assert "16000 Hz, too low for beacons" in refusal("listen", "--rate", "16k", status=1)
    beacon = start("play", "door", env=os.environ | {"LD_PRELOAD": str(clock)})
    try:
        assert beacon.stderr.readline().startswith(f"Playing Door, {DOOR}".encode())
        hear_door()
        run("backup", "copy")
        run("restore", "copy", "--yes")  # refused if the vault were still unlocked
        Path("ahead").write_bytes(bytes(3600))
        hear_door_ahead(3600)
        beacon.send_signal(signal.SIGSTOP)
        time.sleep(0.8)
        beacon.send_signal(signal.SIGCONT)
        hear_door_ahead(3600)
        beacon.send_signal(signal.SIGINT)
        status, output, talk = finish(beacon)
        assert (status, output) == (0, "") and "still playing" in talk
    finally:
        beacon.kill()
