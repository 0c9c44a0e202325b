"""What the libraries ask of a vendor's linker, and what they give it."""

import re

import pytest

from tools import ROOT, llvm, run

HOST = "build/libewallet.a"
FIRMWARE = "build/firmware/{}/libewallet.a".format
WASM, IOS = FIRMWARE("wasm32"), FIRMWARE("ios-arm64")
SHARED = "build/libewallet.so"

HEADER = ROOT / "Include/ewallet.h"
DECLARED = set(re.findall(r"^\w[\w *]*\b(ew_\w+)\(", HEADER.read_text(), re.M))
MEMORY_FUNCTIONS = r"mem(set|cpy|move|cmp)"
# Only helpers for memory and integers are named, so any floating point fails the test.
ARM_HELPERS = r"__aeabi_(mem(set|clr|cpy|move)[48]?|u?ldivmod)"
ARM_DIVISION = r"__aeabi_u?idiv(mod)?"
HELPERS = {
    HOST: [],
    FIRMWARE("cortex-m4"): [ARM_HELPERS],
    FIRMWARE("cortex-m4f"): [ARM_HELPERS],
    FIRMWARE("cortex-m0"): [ARM_HELPERS, ARM_DIVISION, "__aeabi_l(lsl|lsr|asr)|__clzsi2"],
    FIRMWARE("riscv32"): ["__u?(div|mod)di3"],
    FIRMWARE("riscv32f"): ["__u?(div|mod)di3"],
    FIRMWARE("aarch64-linux"): [],
    FIRMWARE("armhf-linux"): [ARM_HELPERS, ARM_DIVISION],
}


def symbols(path, *flags):
    lines = run(llvm("llvm-nm"), "--format=just-symbols", *flags, path).splitlines()
    return {line for line in lines if line and not line.endswith(":")}


@pytest.mark.parametrize("archive", HELPERS)
def test_archive_needs_no_runtime_heap_or_floating_point(archive):
    allowed = "|".join([MEMORY_FUNCTIONS, *HELPERS[archive]])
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
    ("library", "table"), [*((archive, []) for archive in HELPERS), (SHARED, ["--dynamic"])]
)
def test_exports_are_the_functions_of_the_header(library, table):
    assert "ew_encode" in DECLARED
    assert symbols(library, "--defined-only", "--extern-only", *table) == DECLARED


@pytest.mark.parametrize("archive", HELPERS)
def test_archive_has_no_writable_data(archive):
    table = run("readelf", "--section-headers", "--wide", archive)
    sections = re.findall(r"\] (\S+) +\S+ +\w+ \w+ (\w+) \w\w +([A-Za-z]*) +\d", table)
    assert any("X" in flags for _, _, flags in sections)
    writable = [name for name, size, flags in sections if "W" in flags and int(size, 16)]
    # The loader fills in .data.rel.ro, tables of constant pointers, and then protects it.
    assert [name for name in writable if not name.startswith(".data.rel.ro")] == []


@pytest.mark.parametrize("target", ["cortex-m4", "cortex-m4f", "cortex-m0", "riscv32", "riscv32f"])
def test_a_microcontroller_s_archive_is_built_for_strict_alignment(target):
    """The golden vectors also run where an unaligned access faults, but not through every call."""
    attributes = run("readelf", "--arch-specific", FIRMWARE(target))
    assert re.search("Tag_(CPU|RISCV)_arch:", attributes)
    assert not re.search("unaligned_access: (v6|Unaligned)", attributes)


def test_the_ios_archive_is_mach_o_and_needs_the_memory_functions_alone():
    headers = run(llvm("llvm-objdump"), "--macho", "--private-headers", IOS)
    assert re.search(r"MH_MAGIC_64 +ARM64 +ALL .* OBJECT", headers)
    assert re.search(r"platform ios\n.*\n +minos 15.0", headers)
    assert symbols(IOS, "--defined-only", "--extern-only") == {f"_{name}" for name in DECLARED}
    needed = symbols(IOS, "--undefined-only")
    assert needed <= {"_bzero", "_memcpy", "_memmove", "_memset"}


def test_ew_runs_without_swift():
    libraries = run("ldd", "build/ew")
    assert "libc.so" in libraries
    assert not re.search("swift|Foundation|dispatch|BlocksRuntime|not found", libraries)


def linked(module, functions, archive, folder):
    """That module's symbols in a program that calls those functions."""
    roots = [f"--undefined={name}" for name in functions]
    run(llvm("ld.lld"), "-r", "--gc-sections", *roots, archive, "-o", folder / "kept.o")
    return {name for name in symbols(folder / "kept.o") if module in name}


@pytest.mark.parametrize("archive", [HOST, FIRMWARE("cortex-m4")])
@pytest.mark.parametrize(
    ("module", "prefixes"), [("EWNotes", ("ew_note_", "ew_contact_")), ("EWBeacon", "ew_beacon_")]
)
def test_a_program_that_calls_everything_else_links_none_of(module, prefixes, archive, tmp_path):
    others = {name for name in DECLARED if not name.startswith(prefixes)}
    assert linked(module, DECLARED, archive, tmp_path)
    assert linked(module, others, archive, tmp_path) == set()


@pytest.mark.parametrize("archive", [HOST, FIRMWARE("cortex-m4")])
def test_listening_for_beacons_and_pulling_their_sound_link_no_cryptography(archive, tmp_path):
    assert linked("EWCrypto", ["ew_beacon_poll"], archive, tmp_path)
    assert linked("EWCrypto", ["ew_beacon_read", "ew_beacon_pull"], archive, tmp_path) == set()
