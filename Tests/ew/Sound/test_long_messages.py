import os
import random
import re
import resource

import numpy as np
import pytest
import soundfile

from program import ew, json_lines, refusal, saved, silence, terminal

PAYLOAD = random.Random(1).randbytes(4096)


def frames(*options, payload=PAYLOAD, count=19):
    ew("encode", "-p", "desk", "-o", "sent.wav", *options, stdin=payload)
    return soundfile.read("sent.wav")[0].reshape(count, -1)


def spoiled(sending, indices, fraction=0.5):
    """With noise in place of those frames, from `fraction` of their length on."""
    sending, start = sending.copy(), round(fraction * sending.shape[1])
    for index in indices:
        sending[index, start:] = np.random.default_rng(index).normal(
            0, 0.1, len(sending[0]) - start
        )
    return sending.ravel()


def test_the_longest_message_comes_back_through_pipes():
    payload = random.Random(2).randbytes(65535)
    sound = ew("encode", "-p", "desk", "-o", "-", stdin=payload).stdout
    done = ew("decode", "-", stdin=sound)
    assert (done.stdout, done.stderr) == (payload, b"")


@pytest.mark.parametrize("lost", [(0, 1), (5, 16), (17, 18)])
@pytest.mark.parametrize("fraction", [0.1, 0.5])
def test_damage_that_spares_cover_is_not_mentioned(lost, fraction):
    done = ew("decode", saved(np.r_[spoiled(frames(), lost, fraction), silence(3)]))
    assert (done.stdout, done.stderr) == (PAYLOAD, b"")


def test_an_incomplete_message_is_counted_and_a_repeat_fills_it():
    sending = frames()
    first = spoiled(sending, range(2, 7))
    talk = refusal("decode", saved(first), status=1)
    assert "heard 14 of 17 parts of a 4096-byte message" in talk
    done = ew("decode", saved(np.r_[first, silence(2), spoiled(sending, range(9, 19))]))
    assert (done.stdout, done.stderr) == (PAYLOAD, b"")


def test_a_lost_message_beside_a_whole_one_is_mentioned():
    cut, whole = frames()[:5].ravel(), frames(payload=PAYLOAD[::-1]).ravel()
    for sound in (np.r_[cut, whole], np.r_[whole, cut]):
        done = ew("decode", saved(np.c_[sound, sound]))
        assert done.stdout == PAYLOAD[::-1]
        assert re.fullmatch(
            rb"ew: lost a long message at .*: heard 5 of 17 parts .*\n", done.stderr
        )


def test_channels_deliver_each_sending_once():
    sending = frames("--redundancy", "50%", count=34)
    channels = np.c_[sending.ravel(), spoiled(sending, range(17)), spoiled(sending, range(9, 34))]
    done = ew("decode", "--json", saved(np.r_[channels, channels]))
    lines = json_lines(done.stdout)
    assert ([line["hex"] for line in lines], done.stderr) == ([PAYLOAD.hex()] * 2, b"")
    assert lines[1]["time"] == pytest.approx(sending.size / 48000, abs=0.01)


def test_redundancy_sets_the_number_of_frames():
    assert frames("--redundancy", "0", count=17).shape[1] == frames().shape[1]
    for wrong in ("51", "2.5", "lots"):
        assert "0 to 50" in refusal("encode", "-o", "a.wav", "--redundancy", wrong, "hi")


def test_encoding_shows_progress_and_keeps_no_sound_in_memory():
    limit = 40 << 20

    def limit_memory():
        resource.setrlimit(resource.RLIMIT_DATA, (limit, limit))

    with terminal() as (descriptor, shown):
        options = {"stderr": descriptor, "preexec_fn": limit_memory, "env": {"TERM": "xterm"}}
        ew("encode", "-p", "tones", "-o", "a.wav", stdin=bytes(10000), **options)
    assert os.path.getsize("a.wav") > limit
    assert re.search(rb"Encoding 10000 bytes on tones \[[#.]+\] \d+:\d\d of \d+:\d\d", shown)
