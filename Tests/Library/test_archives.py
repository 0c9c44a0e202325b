"""What the libraries ask of a vendor's linker, and what they give it."""

import re

import pytest

from libewallet import HEADER
from tools import llvm, run

HOST = "build/libewallet.a"
CORTEX_M4 = "build/firmware/cortex-m4/libewallet.a"
WASM = "build/firmware/wasm32/libewallet.a"
SHARED = "build/libewallet.so"

DECLARED = set(re.findall(r"^\w[\w *]*\b(ew_\w+)\(", HEADER.read_text(), re.M))
MEMORY_FUNCTIONS = r"mem(set|cpy|move|cmp)"
# Only helpers for memory and integers are named, so any floating point fails the test.
ARM_HELPERS = r"__aeabi_(mem(set|clr|cpy|move)[48]?|u?ldivmod)"


def symbols(path, *flags):
    lines = run(llvm("llvm-nm"), "--format=just-symbols", *flags, path).splitlines()
    return {line for line in lines if line and not line.endswith(":")}


@pytest.mark.parametrize(
    ("archive", "allowed"),
    [(HOST, MEMORY_FUNCTIONS), (CORTEX_M4, f"{MEMORY_FUNCTIONS}|{ARM_HELPERS}")],
    ids=["host", "cortex-m4"],
)
def test_archive_needs_no_runtime_heap_or_floating_point(archive, allowed):
    needed = symbols(archive, "--undefined-only")
    assert {name for name in needed if not re.fullmatch(allowed, name)} == set()


def test_webassembly_needs_no_runtime_or_heap(tmp_path):
    module = tmp_path / "ewallet.wasm"
    exports = [f"--export={name}" for name in DECLARED]
    # The link fails on any other undefined name. This one checks 64-bit products for overflow.
    (tmp_path / "helpers").write_text("__multi3\n")
    allowed = f"--allow-undefined-file={tmp_path / 'helpers'}"
    run(llvm("wasm-ld"), "--no-entry", allowed, *exports, WASM, "-o", module)
    assert symbols(module, "--defined-only") >= DECLARED


@pytest.mark.parametrize(
    ("library", "table"), [(HOST, []), (CORTEX_M4, []), (SHARED, ["--dynamic"])]
)
def test_exports_are_the_functions_of_the_header(library, table):
    assert "ew_encode" in DECLARED
    assert symbols(library, "--defined-only", "--extern-only", *table) == DECLARED


@pytest.mark.parametrize("archive", [HOST, CORTEX_M4])
def test_archive_has_no_writable_data(archive):
    table = run("readelf", "--section-headers", "--wide", archive)
    sections = re.findall(r"\] (\S+) +\S+ +\w+ \w+ (\w+) \w\w +([A-Za-z]*) +\d", table)
    assert any("X" in flags for _, _, flags in sections)
    writable = [name for name, size, flags in sections if "W" in flags and int(size, 16)]
    # The loader fills in .data.rel.ro, tables of constant pointers, and then protects it.
    assert [name for name in writable if not name.startswith(".data.rel.ro")] == []


def test_ew_runs_without_swift():
    libraries = run("ldd", "build/ew")
    assert "libc.so" in libraries
    assert not re.search("swift|Foundation|dispatch|BlocksRuntime|not found", libraries)
