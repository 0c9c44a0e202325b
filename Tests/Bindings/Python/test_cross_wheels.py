"""The wheels of `make wheels`: run under QEMU and wine, or for macOS only inspected."""

import os
import re
import subprocess
import zipfile

import pytest

from tools import ROOT, llvm, run

VERSION = run("ci/install/version.sh").strip()
CROSS = ROOT / "build/cross-wheels"
LINUX, WINDOWS = "manylinux_2_17_aarch64", "win_amd64"
PYTHONS = {
    LINUX: ["qemu-aarch64", "-L", "/usr/aarch64-linux-gnu", CROSS / LINUX / "python/bin/python3"],
    WINDOWS: ["wine", CROSS / WINDOWS / "python/python.exe"],
}
# The stored number is ahead of the clock, so only the file keeps two processes apart.
COUNT = "import ewallet; print(*(ewallet.FileCounter('counter')() for _ in range(50)))"


def wheel(tag):
    return ROOT / f"build/wheel/ewallet-{VERSION}-cp311-abi3-{tag}.whl"


@pytest.fixture(scope="module", params=PYTHONS)
def start(request, tmp_path_factory):
    """Starts a program in that system's Python, in a folder where pip has put the wheel."""
    tag, folder = request.param, tmp_path_factory.mktemp("my shop")
    system = ["--platform", tag, "--python-version", "3.11", "--only-binary", ":all:"]
    run(CROSS / "venv/bin/pip", "install", "--no-compile", *system, "--target", folder, wheel(tag))
    wine = {"WINEPREFIX": str(CROSS / "wine"), "WINEDEBUG": "-all"}
    return lambda program: subprocess.Popen(
        [*PYTHONS[tag], "-E", "-c", program],
        cwd=folder,
        env=os.environ | wine,
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
    )


def output(process):
    printed, errors = process.communicate(timeout=900)
    assert process.returncode == 0, errors
    return printed


def test_it_pays(start):
    readme = (ROOT / "bindings/python/README.md").read_text()
    examples = "\n".join(re.findall(r"```python\n(.*?)```", readme, re.S))
    assert output(start(examples)).splitlines() == [
        "b'hello'",
        "till: 411111******1111",
        "wallet: approved 9.40 EUR",
    ]


def test_processes_that_share_a_counter_never_get_the_same_number(start):
    first = 10**15
    output(start(f"open('counter', 'wb').write(b'ewallet-counter-1:%020d\\n' % {first - 1})"))
    processes = [start(COUNT) for _ in range(3)]
    numbers = [int(word) for process in processes for word in output(process).split()]
    assert sorted(numbers) == list(range(first, first + 150))


def test_a_new_counter_is_stored_as_on_any_other_system(start):
    program = "import ewallet; print(ewallet.FileCounter('new')(), open('new', 'rb').read())"
    number, stored = output(start(program)).split()
    assert stored == repr(b"ewallet-counter-1:%020d\n" % int(number))


def test_the_linux_wheel_needs_no_newer_glibc_than_its_tag_says():
    report = run(ROOT / "build/wheel-venv/bin/auditwheel", "show", wheel(LINUX))
    assert f'platform tag: "{LINUX}"' in " ".join(report.split())


@pytest.mark.parametrize("processor", ["arm64", "x86_64"])
@pytest.mark.parametrize("module", ["_library", "_blocks"])
def test_a_macos_extension_needs_only_the_system_and_python(processor, module, tmp_path):
    with zipfile.ZipFile(wheel(f"macosx_12_0_{processor}")) as packed:
        path = packed.extract(f"ewallet/{module}.abi3.so", tmp_path)
    headers = run(llvm("llvm-objdump"), "--macho", "--private-headers", path)
    assert re.search(rf"MH_MAGIC_64 +{processor.upper()} ", headers)
    assert re.search(r"platform macos\n.*\n +minos 12.0", headers)
    assert re.findall(r"LC_LOAD_DYLIB\n.*\n +name (\S+)", headers) == ["/usr/lib/libSystem.B.dylib"]
    assert f"_PyInit_{module}" in run(llvm("llvm-nm"), "--defined-only", "-j", path).split()
    bindings = run(llvm("llvm-objdump"), "--macho", "--bind", "--lazy-bind", path)
    late = re.findall(r"flat-namespace +(\S+)", bindings)
    assert late
    assert [name for name in late if not re.match("__?Py", name)] == []
