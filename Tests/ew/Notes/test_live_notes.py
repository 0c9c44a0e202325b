"""Pairing and notes through ALSA, where each program also hears itself."""

import contextlib
import json
import signal
import subprocess
import time

import pytest

from note_kit import Person
from vault_kit import finish
from vault_kit import scratch as scratch

pytestmark = pytest.mark.usefixtures("air")


def test_an_echo_is_not_a_contact():
    talk = Person("Ann").refusal("contact", "add", "Bob", "--sound", "--timeout", 2, status=1)
    assert "the other side was not heard" in talk


def test_pairing_and_a_note():
    ann, bob = Person("Ann"), Person("Bob")
    sides = [
        one.start("contact", "add", other.name, "--sound", "--timeout", 55, "--json")
        for one, other in [(ann, bob), (bob, ann)]
    ]
    for side in sides:  # a stall breaks off what it plays, and loses what it would have heard
        assert side.stderr.readline().startswith(b"Listening")
        side.send_signal(signal.SIGSTOP)
        time.sleep(1)
        side.send_signal(signal.SIGCONT)
    ends = [finish(side) for side in sides]
    assert [status for status, _, _ in ends] == [0, 0], ends
    [fingerprint] = {json.loads(output)["fingerprint"] for _, output, _ in ends}
    assert fingerprint

    with bob.start("note", "receive", "--timeout", 55) as receiver:
        assert receiver.stderr.readline().startswith(b"Listening")
        while receiver.poll() is None:  # a busy machine may lose a frame
            finish(ann.start("note", "send", "Bob"), "5 € at noon \n".encode())
            with contextlib.suppress(subprocess.TimeoutExpired):
                receiver.wait(2)
        assert finish(receiver)[:2] == (0, "5 € at noon ")
    assert bob.texts() == ["5 € at noon "]
