"""Programs that were built against the release, with its sizes compiled in, on today's library."""

import re
import sys

import pytest

from ewallet._library import ffi, lib
from release import PROGRAMS, RELEASE, released_library, run
from tools import ROOT

RELEASED = released_library.CONSTANTS
# Without these, Valgrind lets a wide read overlap a block's end, and watches only 16 bytes past it.
VALGRIND = ["valgrind", "-q", "--error-exitcode=99", "--partial-loads-ok=no", "--redzone-size=256"]
# `make test-c` looks for uses of undefined bytes.
VALGRIND += ["--undef-value-errors=no"]


@pytest.mark.parametrize("library", [ROOT, RELEASE], ids=["today's", "released"])
@pytest.mark.parametrize("program", ["build/example", "bindings/python/ewallet/_library.abi3.so"])
def test_a_program_gets_the_library_that_is_asked_for(program, library):
    assert f"=> {library}/build/libewallet.so" in run("ldd", RELEASE / program, library=library)


@pytest.mark.parametrize(
    ("example", "output"),
    [
        ("example", "hello\n"),
        ("streaming", ".* dB: quick, from close by\n.* dB: slow, from afar\n"),
        ("beacon", "room 12, beacon 1: genuine\n"),
    ],
    ids=["example", "streaming", "beacon"],
)
def test_a_c_example(example, output):
    assert re.fullmatch(output, run(PROGRAMS / example))


@pytest.mark.parametrize(
    ("till", "wallet"),
    [(ROOT, ROOT), (ROOT, RELEASE), (RELEASE, ROOT)],
    ids=["both on today's", "the till on today's", "the wallet on today's"],
)
def test_the_c_wallet_pays_the_c_terminal(till, wallet, tmp_path):
    script = """
        PATH=$1:$PATH
        keys issuer; keys terminal; keys certify Café M1 T1 20991231; keys wallet; mkfifo air
        LD_LIBRARY_PATH=$2/build terminal 9.40 EUR S1 < air | LD_LIBRARY_PATH=$3/build wallet > air
    """
    shell = ["bash", "-e", "-o", "pipefail", "-c", script, "shop"]
    talk = run(*shell, PROGRAMS, till, wallet, library=till, folder=tmp_path)
    assert "wallet: Café asks for 9.40 EUR." in talk
    assert (tmp_path / "sales.log").read_text() == "S1\tpending\nS1\tapproved\n"


@pytest.mark.parametrize(
    ("page", "output"),
    [
        ("bindings/python/README.md", "wallet: approved 9.40 EUR"),
        ("docs/python.md", "Corner Café asks for 12.50 EUR"),
    ],
)
def test_the_python_examples_of_a_page(page, output):
    examples = re.findall(r"```python\n(.*?)```", (RELEASE / page).read_text(), re.DOTALL)
    assert output in run(ROOT / "ci/virtual-audio.sh", sys.executable, "-c", "\n".join(examples))


def test_the_kiosk_passes_its_own_tests_of_sound(tmp_path):
    """But for its demo, which runs by the clock. Its other tests pass no sound."""
    tests = ["bindings/python/examples/kiosk/tests/test_sound.py", "-k", "not test_the_demo"]
    assert "5 passed" in run(sys.executable, "-m", "pytest", *tests, f"--basetemp={tmp_path}")


def needed(kind, *arguments):
    size = ffi.new("size_t *")
    result = getattr(lib, f"ew_{kind}_size")(*arguments, size)
    assert result >= 0 or result == RELEASED["ERROR_BAND"]
    return size[0]


@pytest.mark.parametrize(
    ("kind", "arguments"),
    [
        *((kind, lambda rate: (0, rate)) for kind in ["sender", "receiver", "digits_receiver"]),
        *((kind, lambda rate: (rate,)) for kind in ["dialer", "dtmf_receiver", "beacon"]),
        *((kind, lambda rate: ()) for kind in ["terminal", "wallet", "vault"]),
        ("link", lambda rate: (0, rate, 0)),
    ],
)
def test_an_object_fits_its_released_max_size(kind, arguments):
    rates = range(RELEASED["MIN_RATE"], RELEASED["MAX_RATE"] + 1, 25)
    largest = max(needed(kind, *arguments(rate)) for rate in rates)
    assert 0 < largest <= RELEASED[f"{kind.upper()}_MAX_SIZE"]


def test_no_call_touches_a_byte_past_a_released_struct():
    assert run(*VALGRIND, PROGRAMS / "structs") == ""


def test_valgrind_sees_a_struct_that_is_too_short():
    report = run(*VALGRIND, PROGRAMS / "structs", "--short", status=99)
    assert re.search(r"Invalid write.*\n(.*(at|by) 0x.*\n)*.*ew_profile_at", report)


def test_every_call_that_takes_a_sized_struct_is_made():
    header = re.sub(r"/\*.*?\*/", "", released_library.HEADER.read_text(), flags=re.DOTALL)
    sized = "|".join(re.findall(r"struct (\w+) \{\s*uint32_t size;", header))
    calls = set(re.findall(rf"(ew_\w+)\([^)]*\b(?:{sized}) \*", header))
    made = set(re.findall(r"(ew_\w+)\(", (ROOT / "Tests/Release/structs.c").read_text()))
    assert "ew_wallet_poll" in calls and calls - made == set()
