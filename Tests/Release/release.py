"""The released commit as ci/make/release.mk builds it, and ways to run it beside today's."""

import importlib
import os
import re
import subprocess
import sys
from unittest import mock

import pytest

from tools import ROOT

[COMMIT] = re.findall(r"RELEASE_COMMIT := (\w+)", (ROOT / "ci/make/release.mk").read_text())
RELEASE = ROOT / "build/release" / COMMIT
PROGRAMS = RELEASE / "build"

if not (PROGRAMS / "libewallet.so").exists():
    pytest.skip("the release is not built: run 'make test-release'", allow_module_level=True)


def run(*command, library=ROOT, folder=RELEASE, status=0):
    """Runs released code on the library of the tree that is named, and gives all that it said."""
    packages = [RELEASE / "bindings/python", RELEASE / "bindings/python/examples"]
    paths = {"LD_LIBRARY_PATH": str(library / "build"), "PYTHONPATH": ":".join(map(str, packages))}
    done = subprocess.run(
        command,
        cwd=folder,
        env=os.environ | paths,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        timeout=240,
        check=False,
    )
    assert done.returncode == status, done.stdout
    return done.stdout


def _import_released(*names):
    """The release's own modules of Tests/Support. They load its library into this process."""
    todays = {name: sys.modules.pop(name) for name in names if name in sys.modules}
    try:
        with mock.patch.object(sys, "path", [str(RELEASE / "Tests/support"), *sys.path]):
            return [importlib.import_module(name) for name in names]
    finally:
        for name in names:
            sys.modules.pop(name, None)
        sys.modules.update(todays)


_, released_library, released_parties = _import_released("tools", "libewallet", "parties")
assert released_library.HEADER.is_relative_to(RELEASE)
