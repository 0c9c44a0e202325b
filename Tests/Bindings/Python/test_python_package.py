"""What `make wheel` writes, and each way to install the Python package."""

import os
import platform
import re
import shutil
import subprocess
import sys
import tarfile
import zipfile

import pytest

from tools import ROOT, run

VERSION = run("ci/install/version.sh").strip()
MACHINE = platform.machine()
TAG = f"cp311-abi3-manylinux2014_{MACHINE}.manylinux_2_17_{MACHINE}"
WHEEL = ROOT / f"build/wheel/ewallet-{VERSION}-{TAG}.whl"
SDIST = ROOT / f"build/wheel/ewallet-{VERSION}.tar.gz"
PACKAGE = ROOT / "bindings/python"
PIP = [ROOT / "build/wheel-venv/bin/python", "-m", "pip"]


class User:
    """Works in a folder outside the checkout, whose name has a space."""

    def __init__(self, folder):
        self.folder = folder
        self.programs = folder / "programs"
        self.programs.mkdir(parents=True)
        self.python = folder / "venv/bin/python"
        self.environment = {
            name: value
            for name, value in os.environ.items()
            if not name.startswith(("PYTHON", "MAKE"))
        }

    def hide_programs(self):
        self.environment["PATH"] = str(self.programs)

    def run(self, *command, fails=False):
        done = subprocess.run(
            command,
            cwd=self.folder,
            env=self.environment,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            timeout=900,
            check=False,
        )
        assert bool(done.returncode) == fails, f"{command}: {done.stdout}"
        return done.stdout

    def install(self, source):
        # Giving each environment a pip of its own would take as long as the wheel's whole test.
        self.run(sys.executable, "-m", "venv", "--without-pip", "venv")
        self.run(*PIP, "--python", self.python, "install", source)

    def follow(self, readme):
        """Runs its examples, with no other program at hand."""
        self.hide_programs()
        examples = re.findall(r"```python\n(.*?)```", readme, re.S)
        assert self.run(self.python, "-c", "\n".join(examples)).splitlines() == [
            "b'hello'",
            "till: 411111******1111",
            "wallet: approved 9.40 EUR",
        ]

    def refusal(self, source):
        """Of a build with the tools of `make wheel`, which saves fetching them."""
        return self.run(*PIP, "wheel", "--no-build-isolation", "--no-deps", source, fails=True)


@pytest.fixture
def user(tmp_path):
    return User(tmp_path / "my shop")


def test_the_wheel_pays_with_no_swift_or_compiler(user):
    user.hide_programs()
    user.install(WHEEL)
    user.follow((PACKAGE / "README.md").read_text())
    assert (
        user.run(user.python, "-c", "import ewallet; print(ewallet.__version__)") == f"{VERSION}\n"
    )


def test_the_source_distribution_pays(user):
    user.install(shutil.copy(SDIST, user.folder))
    user.follow((PACKAGE / "README.md").read_text())


@pytest.mark.skipif(not (ROOT / ".git").exists(), reason="this is not a git checkout")
def test_what_is_committed_pays(user):
    user.install(f"git+{ROOT.as_uri()}#subdirectory=bindings/python")
    user.follow(run("git", "show", "HEAD:bindings/python/README.md"))


def test_the_wheel_holds_the_package_and_the_licence():
    sources = {f"ewallet/{path.name}" for path in PACKAGE.glob("ewallet/*.py*")}
    built = {"ewallet/py.typed", "ewallet/_library.abi3.so", "ewallet/_blocks.abi3.so"}
    with zipfile.ZipFile(WHEEL) as wheel:
        names = {name for name in wheel.namelist() if not re.search(r"/$|\.dist-info/", name)}
        licence = wheel.read(f"ewallet-{VERSION}.dist-info/licenses/LICENSE")
    assert names == sources | built
    assert licence == (ROOT / "LICENSE").read_bytes()


@pytest.mark.parametrize("module", ["_library", "_blocks"])
def test_an_extension_stands_alone(module, tmp_path):
    with zipfile.ZipFile(WHEEL) as wheel:
        path = wheel.extract(f"ewallet/{module}.abi3.so", tmp_path)
    needs = re.findall(r"\((?:NEEDED|RPATH|RUNPATH)\).*\[(.*)\]", run("readelf", "-d", path))
    assert needs == ["libc.so.6"]
    assert run("nm", "--dynamic", "--defined-only", "-j", path).split() == [f"PyInit_{module}"]


def test_the_source_distribution_holds_no_link_and_nothing_built():
    with tarfile.open(SDIST) as tar:
        assert all(member.isfile() or member.isdir() for member in tar)
        assert [name for name in tar.getnames() if re.search(r"/build/|\.(so|a|pyc)$", name)] == []
        licence = tar.extractfile(f"ewallet-{VERSION}/LICENSE").read()
    assert licence == (ROOT / "LICENSE").read_bytes()


@pytest.mark.parametrize(
    ("swiftc", "cause", "advice"),
    [
        (None, "needs Swift to build", "install a wheel"),
        ("echo 'Swift version 5.10.1'", "Swift version 5.10 is too old", "Swift 6.3 or later"),
        ("echo 'libtinfo is missing' >&2; exit 1", "libtinfo is missing", "Swift 6.3 or later"),
        ("echo 'Swift version 6.10'", "to build, and there is none", "apt-get install gcc"),
    ],
)
def test_a_missing_tool_is_named(user, swiftc, cause, advice):
    user.hide_programs()
    if swiftc:
        (user.programs / "swiftc").write_text(f"#!/bin/sh\n{swiftc}\n")
        (user.programs / "swiftc").chmod(0o755)
    talk = user.refusal(SDIST)
    assert cause in talk
    assert advice in talk
    assert "Traceback" not in talk


def test_the_folder_alone_says_what_it_lacks(user):
    assert "whole checkout" in user.refusal(shutil.copytree(PACKAGE, user.folder / "python"))
