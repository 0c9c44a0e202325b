"""Prints what the library costs on a Cortex-M4 beside its budgets, and fails if one is over.

`make firmware-budgets` runs it. BUDGETS=--all lists every scene; BUDGETS='small tap' runs those.
"""

import argparse
import os
import subprocess
import sys
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

import numpy as np

from simulator.noises import music, speech
from simulator.sound import at_level, to_samples
from tools import ROOT, run

PROGRAMS = ROOT / "build/firmware/cortex-m4"
QEMU = ROOT / "bindings/c/firmware/qemu.sh"
SCENES = ("tones", "silent-far", "noisy", "payment", "silent", "tap", "counter", "idle", "small")
UNITS = {"KB": 1024, "M": 1_000_000}


class Budget(NamedTuple):
    what: str
    unit: str
    limit: float | None


class Job(NamedTuple):
    """One run of costs.c."""

    words: list[str]
    microphone: bytes = b""


class Cost(NamedTuple):
    number: int
    kind: str
    scene: str


BUDGETS = {
    "modem flash": Budget("Flash, modem only", "KB", 56),
    "terminal flash": Budget("Flash, whole terminal", "KB", 112),
    "state": Budget("RAM, terminal's state", "KB", 48),
    "stack": Budget("RAM, stack", "KB", 4),
    "idle": Budget("Instructions a second, idle", "M", 10),
    "idle 44.1": Budget("The same at 44.1 kHz", "M", 15),
    "receiving": Budget("Instructions a second, receiving", "M", 50),
    "repairing": Budget("Instructions a second, past repair", "M", 50),
    "block": Budget("Instructions in the worst block", "M", 1.5),
    "terminal": Budget("Cryptography a payment, terminal", "M", 15),
    "wallet": Budget("Cryptography a payment, wallet", "M", 15),
    "payment": Budget("Instructions a second, payment", "M", None),
    "duplex": Budget("Sender and receiver at once", "M", None),
    "terminal ram": Budget("RAM, reference terminal", "KB", None),
    "small idle": Budget("Small terminal, idle", "M", 6),
    "small payment": Budget("Small terminal, payment", "M", 30),
    "small link": Budget("Small terminal, `ew_link_size`", "KB", 22),
    "small ram": Budget("Small terminal, all RAM", "KB", 36),
    "small flash": Budget("Small terminal, flash", "KB", 103),
}


def sections(program: str) -> dict[str, int]:
    lines = run("arm-none-eabi-size", "-A", PROGRAMS / program).splitlines()
    return {line.split()[0]: int(line.split()[1]) for line in lines if line.startswith(".")}


def sizes() -> Iterator[Cost]:
    programs = {"modem": "modem_only.elf", "terminal": "terminal.elf", "small": "small.elf"}
    for name, program in programs.items():
        text, data, *_ = run("arm-none-eabi-size", PROGRAMS / program).splitlines()[1].split()
        yield Cost(int(text) + int(data), f"{name} flash", program)
    terminal = sections("terminal.elf")
    yield Cost(terminal.get(".data", 0) + terminal[".bss"], "terminal ram", "with its ring")
    small = sections("small.elf")
    ram = small[".stack"] + small.get(".data", 0) + small[".bss"]
    yield Cost(ram, "small ram", "with its ring and stack")


def idle_jobs(rate: int) -> Iterator[Job]:
    rng = np.random.default_rng(1)
    sounds = {
        "faint-noise": rng.uniform(-0.001, 0.001, 3 * rate),
        "loud-noise": rng.uniform(-0.6, 0.6, 3 * rate),
        "speech": at_level(speech(rng, 10 * rate, rate), -24),
        "music": at_level(music(rng, 10 * rate, rate), -24),
    }
    for name, sound in sounds.items():
        floor = at_level(rng.standard_normal(len(sound)), -80)  # the microphone's own noise
        yield Job(["idle", str(rate), name], to_samples(sound + floor).tobytes())


def jobs_of(scene: str) -> list[Job]:
    if scene == "idle":
        return [*idle_jobs(48000), *idle_jobs(44100)]
    return [Job(["small-payment"]), *idle_jobs(16000)] if scene == "small" else [Job([scene])]


def emulate(job: Job) -> list[Cost]:
    done = subprocess.run(
        [str(QEMU), str(PROGRAMS / "costs.elf"), *job.words],
        env={**os.environ, "SHIFT": "0"},
        input=job.microphone,
        capture_output=True,
        timeout=600,
        check=False,
    )
    report = done.stderr.decode()
    if done.returncode != 0:
        sys.exit(f"budgets: the scene {' '.join(job.words)} failed:\n{report}")
    rows = (line.split("\t") for line in report.splitlines())
    return [Cost(int(number), kind, name) for kind, name, number in rows]


def measure(scenes: Iterable[str] = SCENES) -> list[Cost]:
    jobs = [job for scene in scenes for job in jobs_of(scene)]
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        return [*sizes(), *(cost for costs in pool.map(emulate, jobs) for cost in costs)]


def is_over(cost: Cost) -> bool:
    _, unit, limit = BUDGETS[cost.kind]
    return limit is not None and cost.number > limit * UNITS[unit]


def line(cost: Cost) -> str:
    what, unit, limit = BUDGETS[cost.kind]
    budget = f"{limit:g} {unit}" if limit else "-"
    figure = f"{cost.number / UNITS[unit]:.2f} {unit}"
    return f"{what:35}{figure:>10}{budget:>8}  {'OVER' if is_over(cost) else '':6}{cost.scene}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--all", action="store_true", help="list every scene, not just the worst")
    parser.add_argument("scenes", nargs="*", default=SCENES, help=", ".join(SCENES))
    options = parser.parse_args()
    costs = sorted(measure(options.scenes), reverse=True)
    print(f"{'Cortex-M4, in QEMU':35}{'measured':>10}{'budget':>8}{'':8}worst case")
    for kind in BUDGETS:
        for cost in [cost for cost in costs if cost.kind == kind][: None if options.all else 1]:
            print(line(cost))
    if any(map(is_over, costs)):
        sys.exit("budgets: over budget")


if __name__ == "__main__":
    main()
