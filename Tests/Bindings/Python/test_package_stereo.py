"""Live audio on stereo devices, which are ALSA's own file plug-in in front of a sound server."""

import subprocess
import sys

import numpy as np
import pytest

import ewallet
from tools import ROOT

DEVICE = """
pcm.tape { type file slave.pcm "default" file "%s" infile "heard.raw" hint.description "Tape" }
"""
WITH_TAPE = 'cat "$ALSA_CONFIG_PATH" tape.conf > alsa.conf; ALSA_CONFIG_PATH=alsa.conf exec "$@"'


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PYTHONPATH", str(ROOT / "build/python"))

    def run(script, heard=(), tape="played.raw"):
        np.array(heard, np.int16).tofile("heard.raw")
        (tmp_path / "tape.conf").write_text(DEVICE % tape)
        python = [sys.executable, "-c", f"import ewallet, ewallet.live as live\n{script}"]
        command = [ROOT / "ci/virtual-audio.sh", "sh", "-c", WITH_TAPE, "sh", *python]
        return subprocess.check_output(command, text=True, timeout=120)

    return run


@pytest.mark.parametrize("gains", [(1, -1), (0, 1), (1, 0)])
def test_a_pair_with_a_channel_inverted_or_dead_is_heard(run, gains):
    sound = np.tile(np.pad(ewallet.encode("hello"), 4800), 30)
    heard = np.outer(sound, gains) + np.random.default_rng(1).normal(0, 30, (len(sound), 2))
    script = "print(next(live.listen(30, device='tape')).text)"
    assert run(script, heard, tape="/dev/null") == "hello\n"


@pytest.mark.parametrize(
    "script",
    [
        "live.play(ewallet.encode('hello'), device='tape')",
        """
sender = ewallet.Sender()
sender.send('hello')
with live.Stream(sender, device=(None, 'tape')) as stream:
    while sender.remaining:
        list(stream.events(0.5))
""",
    ],
    ids=["play", "Stream"],
)
def test_only_the_left_speaker_sounds(run, script):
    run(script)
    left, right = np.fromfile("played.raw", np.int16).reshape(-1, 2).T.copy()
    assert [message.text for message in ewallet.decode(left)] == ["hello"]
    assert not right.any()
