"""Ways to run the real build/ew."""

import contextlib
import json
import os
import pty
import signal
import subprocess
import time
import tty
from pathlib import Path

import numpy as np
import soundfile

ROOT = Path(__file__).resolve().parents[3]
EW = ROOT / "build" / "ew"
RATE = 48000
TAPE = Path("tape.raw")  # what the `card` fixture plays into and records from
MESSAGE = b"\x00\xffTwo coffees\r\n\x1b"


def ew(*arguments, stdin=b"", status=0, **options):
    """Runs ew to its end. `stdin` is bytes to pipe in, or an open file."""
    options["input" if isinstance(stdin, bytes) else "stdin"] = stdin
    options.setdefault("stdout", subprocess.PIPE)
    options.setdefault("stderr", subprocess.PIPE)
    done = subprocess.run([EW, *arguments], timeout=60, check=False, **options)
    assert done.returncode == status, done.stderr
    return done


def refusal(*arguments, status=2, **options):
    """What ew says when it fails, having written no data."""
    done = ew(*arguments, status=status, **options)
    assert not done.stdout
    assert done.stderr.startswith(b"ew: ")
    return done.stderr.decode()


def json_lines(output):
    return [json.loads(line) for line in output.splitlines()]


def saved(samples, name="in.wav", subtype=None, rate=RATE):
    soundfile.write(name, samples, rate, subtype)
    return Path(name)


def silence(seconds):
    return np.zeros(round(seconds * RATE))


@contextlib.contextmanager
def terminal():
    """A pseudo-terminal's descriptor, and the bytes it showed, filled in once the block ends."""
    screen, descriptor = pty.openpty()
    tty.setraw(descriptor)
    shown = bytearray()
    try:
        yield descriptor, shown
    finally:
        os.close(descriptor)
        with contextlib.suppress(OSError):  # the end of a pseudo-terminal reads as EIO
            while chunk := os.read(screen, 4096):
                shown += chunk
        os.close(screen)


@contextlib.contextmanager
def running(*arguments):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "bufsize": 0}
    with subprocess.Popen([EW, *arguments], **pipes) as process:
        try:
            yield process
        finally:
            process.kill()


@contextlib.contextmanager
def listening(*arguments):
    with running("listen", "--timeout", "30", *arguments) as process:
        assert process.stderr.readline().startswith(b"Listening on ")
        yield process


def outcome(process):
    output, talk = process.communicate(timeout=40)
    return process.returncode, output, talk.decode()


def freeze(process, seconds):
    process.send_signal(signal.SIGSTOP)
    time.sleep(seconds)
    process.send_signal(signal.SIGCONT)


def await_sound(sender, path):
    """Waits until the sender has written more than its lead of silence to the file."""
    while sender.poll() is None and not (path.exists() and any(path.read_bytes())):
        time.sleep(0.01)
