"""The header and the examples, as a C or C++ programmer meets them."""

import re

import pytest

from ewallet._library import ffi, lib
from tools import llvm, run

PROGRAM = """
#include "ewallet.h"
#include "ewallet.h"
static EW_MEMORY(memory, EW_SENDER_MAX_SIZE);
int main(void) {
  ew_sender *sender;
  return ew_version() != EW_VERSION ||
         ew_sender_init(memory, sizeof memory, EW_EVERY_PROFILE, 48000, &sender) != EW_OK;
}
"""
STRICT = ["-Wall", "-Wextra", "-pedantic", "-Werror", "-IInclude"]


@pytest.mark.parametrize(
    ("compiler", "language", "standard"),
    [("gcc", "c", "c99"), ("g++", "c++", "c++11"), ("g++", "c++", "c++20"), ("clang", "c", "c99")],
)
def test_header_compiles_cleanly_and_links(compiler, language, standard, tmp_path):
    compiler = llvm(compiler) if compiler == "clang" else compiler
    source = [f"-std={standard}", "-x", language, "-", "-x", "none"]
    run(compiler, *STRICT, *source, "build/libewallet.a", "-o", tmp_path / "a", stdin=PROGRAM)
    run(tmp_path / "a")


def test_each_profile_has_its_constant():
    info, bits = ffi.new("ew_profile_info *", [ffi.sizeof("ew_profile_info")]), {}
    for profile_at in lib.ew_profile_at, lib.ew_bulk_profile_at:
        while profile_at(len(bits), info) == lib.EW_OK:
            name = ffi.string(info.name).decode().upper().replace("-", "_")
            bits[f"EW_PROFILE_{name}"] = info.profile
    assert bits == {name: getattr(lib, name) for name in dir(lib) if name.startswith("EW_PROFILE_")}


@pytest.mark.parametrize(
    ("example", "output"),
    [
        ("example.c", r"hello\n"),
        ("streaming.c", r"0\.00 s, SNR \d+ dB: quick, from close by\n.*: slow, from afar\n"),
        ("beacon.c", r"room 12, beacon 1: genuine\n"),
    ],
)
def test_example_links_with_the_archive_alone(example, output, tmp_path):
    run("gcc", "-IInclude", f"bindings/c/{example}", "build/libewallet.a", "-o", tmp_path / "a")
    assert re.fullmatch(output, run(tmp_path / "a"))
