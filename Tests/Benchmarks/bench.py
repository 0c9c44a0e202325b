"""Measures eWallet and its peers. Prints Markdown, and saves it with a plot."""

import argparse
import os
import platform
import re
import sys
import textwrap
import time
from collections.abc import Callable
from concurrent.futures import Executor, ProcessPoolExecutor
from pathlib import Path

import cpu
import false_messages
import goodput
import modems
import payments
import snr
from report import Problem, Report, Settings
from simulator import air, surroundings
from tools import ROOT

PARTS: dict[str, tuple[str, Callable[[Settings, Executor], Report]]] = {
    "goodput": ("Goodput", goodput.measure),
    "payments": ("The payer's wait", payments.measure),
    "snr": ("Delivery against SNR", snr.measure),
    "cpu": ("CPU and memory", cpu.measure),
    "false-messages": ("False messages", false_messages.measure),
}
PEER_TRIALS = 20


def number(lowest: int, highest: int) -> Callable[[str], int]:
    def parse(text: str) -> int:
        if not (text.isdecimal() and lowest <= int(text) <= highest):
            raise argparse.ArgumentTypeError(f"{text!r} is not a number from {lowest} to {highest}")
        return int(text)

    return parse


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser("bench", "make bench BENCH='OPTION...'", __doc__)
    add = parser.add_argument

    def names(flag: str, choices: list[str], what: str, nargs: str = "+") -> None:
        text = f"{what}: {', '.join(choices)} (default: all)"
        add(flag, nargs=nargs, choices=choices, default=choices, metavar="NAME", help=text)

    def count(flag: str, default: int | None, text: str, lowest: int = 1, top: int = 1000) -> None:
        text += "" if default is None else f" (default: {default})"
        add(flag, type=number(lowest, top), default=default, metavar="N", help=text)

    names("--only", list(PARTS), "the parts to run")
    names("--scenes", list(air.SCENES), "the scenes for goodput")
    names("--shops", list(payments.SHOPS), "the shops for payments")
    names("--peers", list(modems.PEERS), "the peers, or none if no name follows", nargs="*")
    count("--trials", 40, "messages or payments for each of eWallet's figures")
    count("--peer-trials", None, f"the same for a peer (default: --trials, up to {PEER_TRIALS})")
    count("--first-seed", 0, "another one gives other trials", lowest=0, top=10**9)
    count("--minutes", 60, "of sound in which to look for false messages", top=100_000)
    count("--jobs", min(len(os.sched_getaffinity(0)), 8), "processes at work")
    add(
        "--recordings", metavar="DIR", help="with rooms/ and noise/, and maybe devices/ and places/"
    )
    add("--output", metavar="DIR", default=ROOT / "build/bench", help="(default: build/bench)")
    return parser.parse_args()


def processor() -> str:
    model = re.search(r"^model name\s*: (.+)", Path("/proc/cpuinfo").read_text(), re.M)
    return f"{model[1] if model else 'unnamed processor'}, {platform.machine()}"


def markdown(title: str, blocks: list[str]) -> str:
    wrapped = (
        block if block.startswith("|") else textwrap.fill(block, 100, break_on_hyphens=False)
        for block in blocks
    )
    return "\n\n".join([f"## {title}", *wrapped]) + "\n"


def run(options: argparse.Namespace) -> None:
    settings = Settings(
        trials=options.trials,
        peer_trials=options.peer_trials or min(options.trials, PEER_TRIALS),
        first_seed=options.first_seed,
        recordings=None if options.recordings is None else Path(options.recordings).expanduser(),
        scenes=list(dict.fromkeys(options.scenes)),
        shops=list(dict.fromkeys(options.shops)),
        peers=list(dict.fromkeys(options.peers)),
        minutes=options.minutes,
        output=Path(options.output).expanduser(),
    )
    # What is missing is refused now, and not minutes into the run.
    surroundings.load(settings.recordings)
    for peer in settings.peers:
        modems.with_version(peer)
    settings.output.mkdir(parents=True, exist_ok=True)

    caveat = f"All sound is simulated: none has met a real speaker. Machine: {processor()}."
    workers = ProcessPoolExecutor(options.jobs)
    try:
        for name in dict.fromkeys(options.only):
            title, measure = PARTS[name]
            print(f"bench: measuring {name}", file=sys.stderr)
            start, file = time.monotonic(), settings.output / f"{name}.md"
            report = measure(settings, workers)
            text = markdown(title, [*report.blocks, caveat])
            print(f"\n{text}", flush=True)
            file.write_text(text)
            print(f"bench: saved {file} after {time.monotonic() - start:.0f} s", file=sys.stderr)
            if report.failure:
                raise Problem(report.failure)
    finally:
        workers.shutdown(cancel_futures=True)


if __name__ == "__main__":
    try:
        run(parse_options())
    except (Problem, surroundings.BadRecordings, OSError) as problem:
        sys.exit(f"bench: {problem}")
