"""A program pays only for the parts that it calls."""

import struct

from tools import run

DIALS = """
#include "ewallet.h"
int main(void) { return ew_dtmf_receiver_init(0, 0, 0, 0) + ew_dialer_start_digits(0, 0, 0, 0); }
"""
TABLES = [struct.pack("<4h", 697, 770, 852, 941), struct.pack("<4h", 1000, 1200, 5600, 5800)]


def linked(path, *source, stdin=""):
    flags = ["-IInclude", "-Wl,--gc-sections", "-o", path]
    run("gcc", *flags, "-x", "c", *source, "-x", "none", "build/libewallet.a", stdin=stdin)
    return path.read_bytes()


def test_a_program_that_uses_only_the_modem_links_no_keys(tmp_path):
    traces = [*TABLES, b"Dialer", b"KeyReader", b"ew_dtmf"]
    dialling = linked(tmp_path / "dials", "-", stdin=DIALS)
    modem = linked(tmp_path / "modem", "bindings/c/streaming.c")
    assert [trace for trace in traces if trace in dialling] == traces
    assert [trace for trace in [*traces, b"DigitReader"] if trace in modem] == []
