"""What the Python package adds to the C library: `make bench-python`.

Usage: overhead.py PROGRAM, where that is overhead.c, which does the same jobs.
"""

import os
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import numpy as np

import ewallet

BLOCK, BLOCKS, RUNS = 480, 200, 60
PAYLOAD = bytes(range(128))
FORMS = ("bytes", "int16", "float32", "float64")
JOBS = {
    "`encode`": FORMS[:1],
    "`decode`": FORMS,
    "`Sender.pull`, 10 ms": FORMS[:1],
    "`Receiver.push`, 10 ms, all profiles": FORMS,
    "`Receiver.push`, 10 ms, `tap` alone": FORMS,
    "`Wallet.pull` and `push`, 10 ms": FORMS,
}


def recording() -> Any:
    """Two seconds of faint noise, with one message."""
    sound = np.random.default_rng(1).normal(0, 100, BLOCK * BLOCKS)
    message = np.asarray(ewallet.encode(PAYLOAD))
    sound[24000 : 24000 + len(message)] += message / 4
    return sound.astype(np.int16)


def in_form(samples: Any, form: str) -> Any:
    if form == "bytes":
        return samples.tobytes()
    return samples if form == "int16" else (samples / 32768).astype(form)


def jobs(form: str) -> Iterator[Callable[[], object]]:
    """In the order of JOBS."""
    sound = in_form(recording(), form)
    blocks = [in_form(block, form) for block in np.split(recording(), BLOCKS)]
    sender, wallet = ewallet.Sender(), ewallet.Wallet([])
    sender.send(PAYLOAD)
    pulls = sender.remaining // BLOCK
    every, tap = ewallet.Receiver(), ewallet.Receiver("tap")

    def send() -> None:
        for _ in range(pulls):
            sender.pull(BLOCK)

    def stream(receiver: ewallet.Receiver) -> None:
        for block in blocks:
            receiver.push(block)

    def listen_for_offers() -> None:
        for block in blocks:
            wallet.pull(BLOCK)
            wallet.push(block)

    yield lambda: ewallet.encode(PAYLOAD)
    yield lambda: ewallet.decode(sound)
    yield send
    yield lambda: stream(every)
    yield lambda: stream(tap)
    yield listen_for_offers


def in_python() -> list[int]:
    """The nanoseconds of each job in each form. Callgrind counts between the calls to getppid."""
    times = []
    for form in FORMS:
        for job in jobs(form):
            os.getppid()
            start = time.thread_time_ns()
            job()
            times.append(time.thread_time_ns() - start)
            os.getppid()
    return times


def in_c(program: str) -> Any:
    done = subprocess.run(program, input=recording().tobytes(), capture_output=True, check=True)
    return np.diff([int(mark) for mark in done.stdout.split()])[::2]


def instructions(*command: str) -> list[int]:
    """Of the second of two rounds of the jobs."""
    with tempfile.TemporaryDirectory() as folder:
        options = ["--quiet", "--dump-before=getppid", f"--callgrind-out-file={folder}/out"]
        valgrind = ["valgrind", "--tool=callgrind", *options, *command]
        subprocess.run(valgrind, input=recording().tobytes(), stdout=subprocess.DEVNULL, check=True)
        dumps = sorted(Path(folder).glob("out.*"), key=lambda path: int(path.suffix[1:]))
        counts = [int(re.findall(r"totals: (\d+)", dump.read_text())[0]) for dump in dumps[1::2]]
    return counts[len(counts) // 2 :]


def table(unit: str, c: Any, python: Any) -> None:
    print(f"\n| Job | {unit} in C | {' | '.join(FORMS)} |\n|---|--:|{'--:|' * len(FORMS)}")
    for index, (name, forms) in enumerate(JOBS.items()):
        added = [f"{figure / c[index] - 1:+.1%}" for figure in python[index :: len(JOBS)]]
        cells = added[: len(forms)] + [""] * (len(FORMS) - len(forms))
        print(f"| {name} | {c[index] / 1e6:.2f} | {' | '.join(cells)} |")


def main(program: str) -> None:
    counted = instructions(program), instructions(sys.executable, __file__, "--count")
    table("Million instructions", *counted)
    runs = [(in_c(program), in_python()) for _ in range(RUNS)]
    table("CPU ms", *(np.min(side, axis=0) for side in zip(*runs, strict=True)))


if __name__ == "__main__":
    if sys.argv[1] == "--count":
        in_python()
        in_python()
    else:
        main(sys.argv[1])
