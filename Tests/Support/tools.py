"""Runs the programs that build and inspect the library."""

import json
import subprocess
from functools import cache
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]


def run(*command: str | Path, stdin: str = "") -> str:
    """The output of a command that must succeed without a word on its standard error."""
    done = subprocess.run(
        command, input=stdin, capture_output=True, text=True, cwd=ROOT, timeout=120, check=False
    )
    assert (done.returncode, done.stderr) == (0, ""), f"{command}: {done.stderr}{done.stdout}"
    return done.stdout


@cache
def llvm(tool: str) -> Path:
    """One of Swift's own LLVM tools, which read the objects of every target."""
    paths = json.loads(run("swiftc", "-print-target-info"))["paths"]
    return Path(paths["runtimeResourcePath"]).parents[1] / "bin" / tool
