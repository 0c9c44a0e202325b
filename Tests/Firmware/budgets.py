"""Prints what the library costs on a Cortex-M4 beside its budgets, and fails if one is over.

`make firmware-budgets` runs it. BUDGETS=--all lists every scene, and BUDGETS='idle tap' runs those.
"""

import argparse
import os
import subprocess
import sys
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

from tools import ROOT, run

PROGRAMS = ROOT / "build/firmware/cortex-m4"
QEMU = ROOT / "bindings/c/firmware/qemu.sh"
SCENES = ("tones", "silent-far", "noisy", "payment", "silent", "tap", "counter", "idle")
UNITS = {"KB": 1024, "M": 1_000_000}


class Budget(NamedTuple):
    what: str
    unit: str
    limit: float | None


class Cost(NamedTuple):
    number: int
    kind: str
    scene: str


BUDGETS = {
    "modem flash": Budget("Flash, modem only", "KB", 48),
    "terminal flash": Budget("Flash, whole terminal", "KB", 112),
    "state": Budget("RAM, terminal's state", "KB", 48),
    "stack": Budget("RAM, stack", "KB", 4),
    "idle": Budget("Instructions a second, idle", "M", 20),
    "receiving": Budget("Instructions a second, receiving", "M", 50),
    # Over the 50 M for receiving. It is held where it stands, so that it cannot grow unseen.
    "repairing": Budget("Instructions a second, past repair", "M", 62),
    "block": Budget("Instructions in the worst block", "M", 1.5),
    "terminal": Budget("Cryptography a payment, terminal", "M", 15),
    "wallet": Budget("Cryptography a payment, wallet", "M", 15),
    "duplex": Budget("Instructions a second, both ways", "M", None),
    "terminal ram": Budget("RAM, reference terminal", "KB", None),
}


def sections(program: str) -> dict[str, int]:
    lines = run("arm-none-eabi-size", "-A", PROGRAMS / program).splitlines()
    return {line.split()[0]: int(line.split()[1]) for line in lines if line.startswith(".")}


def sizes() -> Iterator[Cost]:
    for name, program in [("modem", "modem_only.elf"), ("terminal", "terminal.elf")]:
        text, data, *_ = run("arm-none-eabi-size", PROGRAMS / program).splitlines()[1].split()
        yield Cost(int(text) + int(data), f"{name} flash", program)
    terminal = sections("terminal.elf")
    yield Cost(terminal.get(".data", 0) + terminal[".bss"], "terminal ram", "with its ring")


def emulate(scene: str) -> list[Cost]:
    command = [str(QEMU), str(PROGRAMS / "costs.elf"), scene]
    done = subprocess.run(
        command,
        env={**os.environ, "SHIFT": "0"},
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        timeout=600,
        check=False,
    )
    if done.returncode != 0:
        sys.exit(f"budgets: the scene {scene} failed:\n{done.stderr}")
    rows = (line.split("\t") for line in done.stderr.splitlines())
    return [Cost(int(number), kind, name) for kind, name, number in rows]


def measure(scenes: Iterable[str] = SCENES) -> list[Cost]:
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        return [*sizes(), *(cost for costs in pool.map(emulate, scenes) for cost in costs)]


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
