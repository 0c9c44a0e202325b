"""CPU time: the library's own, which cpu.c measures, and beside the peers'."""

import resource
import subprocess
import time
from collections.abc import Callable
from concurrent.futures import Executor
from functools import partial

import numpy as np

import modems
from modems import Modem
from report import PAYLOAD_BYTES, Problem, Report, Settings, table
from simulator.sound import Sound
from tools import ROOT

RUNS = 5
SECONDS = 20
# One profile of each product, for use close by.
COMPARED = {"ew": "tap", "ggwave": "fastest", "amodem": "1k", "minimodem": "1200@4800"}


def native_tables(runs: int, seconds: int) -> list[str]:
    command = [str(ROOT / "build/bench/cpu"), str(runs), str(seconds)]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    if done.returncode:
        raise Problem(f"cpu.c ended with status {done.returncode}: {done.stderr.strip()}")
    blocks = [[line.split("\t") for line in b.splitlines()] for b in done.stdout.split("\n\n")]
    return [table(rows[0], rows[1:]) for rows in blocks]


def children_time() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def cost(modem: Modem, work: Callable[[], object]) -> float:
    """Seconds of CPU. A program is not charged for the Python that feeds it."""
    clock = children_time if modem.product == "minimodem" else time.thread_time
    costs = []
    for _ in range(RUNS):
        start = clock()
        work()
        costs.append(clock() - start)
    return min(costs)


def compared(modem: Modem) -> tuple[str, ...]:
    def decoding(sound: Sound) -> float:
        return cost(modem, partial(modem.decode, sound))

    rng, payload = np.random.default_rng(0), modem.payload(PAYLOAD_BYTES, 0)
    margin = modem.rate  # a second on each side
    sound = np.pad(modem.encode(payload) / 2, margin)
    sound += rng.normal(0, 0.001, len(sound))
    if payload not in modem.decode(sound):
        raise Problem(f"{modem.product} did not decode its own clean sound")
    noise = rng.normal(0, 0.001, 2 * margin + SECONDS * modem.rate)
    overhead = decoding(noise[: 2 * margin])
    return (
        "eWallet" if modem.product == "ew" else modems.with_version(modem.product),
        f"`{modem.profile}`",
        f"{1000 * cost(modem, partial(modem.encode, payload)):.1f}",
        f"{1000 * (decoding(sound) - overhead):.1f}",
        f"{SECONDS / (decoding(noise) - overhead):,.0f}",
    )


def measure(settings: Settings, _: Executor) -> Report:
    """Leaves the workers idle, since they would disturb the timing."""
    idle, busy = native_tables(RUNS, SECONDS)
    rows = [compared(modems.find("ew", COMPARED["ew"], options=False))]
    rows += [compared(modems.find(peer, COMPARED[peer])) for peer in settings.peers]
    return Report(
        [
            f"Thread CPU time of a C program linked with `libewallet.a`, the best of {RUNS} runs."
            ' "x" is times real time on one core. Receivers are given 10 ms at a time.',
            idle,
            f"Idle is {SECONDS} s of white noise at -50 dB of a full-scale sine. The set of every"
            " profile holds those that fit the rate. The options are `EW_LISTEN_ANY_CLOCK` and"
            " `EW_LISTEN_ADD_REPEATS`; the other rows and tables have neither.",
            busy,
            f"Messages of {PAYLOAD_BYTES} bytes at 48 kHz, in that same noise; ones that need much"
            " repair cost more. `ew_decode` is given just the frame. Its time includes setting up"
            " and listening for every profile. Receiving is frames back to back, and the sizes are"
            " for that profile alone.",
            table(["Product", "Profile", "Encode, ms", "Decode, ms", "Idle, x"], rows),
            "Here all are driven from Python, each at its own sample rate: eWallet and ggwave"
            " through their bindings, amodem, which is Python, by its functions, and minimodem as"
            f" a process whose CPU time alone counts. The best of {RUNS} runs is taken. Decode is"
            f" one clean {PAYLOAD_BYTES}-byte message between two seconds of faint noise, and idle"
            f" is {SECONDS} s more of that noise. The cost of those two seconds alone is taken off"
            " both, which removes start-up. Encode includes start-up. eWallet and ggwave listen"
            " for all their profiles, and the others for one.",
        ]
    )
