"""`ew note` dies, or the disk fills, at each change to a file in turn."""

import itertools
import os
import shutil
import signal

import pytest

from note_kit import couple as couple
from vault_kit import finish
from vault_kit import scratch as scratch

pytestmark = pytest.mark.parametrize("fault", ["kill", "full"])


def each_fault(shim, fault, person, words, text):
    """Yields the rows that each run leaves, having printed nothing. The last run succeeds."""
    shutil.copytree(person.folder, "start")
    for at in itertools.count(1):
        shutil.copytree("start", person.folder, dirs_exist_ok=True)
        settings = {"LD_PRELOAD": str(shim), "FAULT": fault, "FAULT_AT": str(at)}
        status, output, _ = finish(person.start(*words, env=os.environ | settings), text.encode())
        if status == 0:
            assert at > 5
            return
        assert (status, output) == (-signal.SIGKILL if fault == "kill" else 2, "")
        person.run("note", "list")  # so it is ew that recovers
        yield person.rows()


def test_no_note_is_shown_until_its_key_is_stored_as_used(couple, shim, fault):
    ann, _ = couple
    before = ann.rows()
    states = list(each_fault(shim, fault, ann, ["note", "seal", "Bob"], "hello"))
    after = ann.rows()
    assert after != before
    assert all(state in (before, after) for state in states)


def test_a_note_and_its_state_are_stored_together(couple, shim, fault):
    ann, bob = couple
    before = bob.rows()["contacts"]
    for state in each_fault(shim, fault, bob, ["note", "open"], ann.seal(bob, "hello")):
        assert (state["contacts"] != before) == bool(state["notes"])
    assert bob.texts() == ["hello"]
    assert bob.rows()["contacts"] != before
