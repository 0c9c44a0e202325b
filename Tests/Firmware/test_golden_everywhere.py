"""Tests/Golden/runner.c on every processor that QEMU has."""

import re
import struct
import subprocess
from functools import cache

import pytest

from budgets import QEMU
from embed import VECTORS, read_table
from tools import ROOT, run

# Each Cortex-M faults on an unaligned access, as does the M0 on a later processor's instruction.
EMULATORS = {
    "cortex-m4": f"env CPU=cortex-m4 {QEMU}",
    "cortex-m4f": f"env CPU=cortex-m4 {QEMU}",
    "cortex-m7": f"env CPU=cortex-m7 {QEMU}",
    "cortex-m33": f"env CPU=cortex-m33 {QEMU}",
    "cortex-m0": f"env CPU=cortex-m0 {QEMU}",
    "riscv32": "qemu-riscv32 -cpu sifive-e31",
    "riscv32f": "qemu-riscv32 -cpu sifive-e34",
    "aarch64-linux": "qemu-aarch64 -cpu cortex-a53",
    "armhf-linux": "qemu-arm -cpu cortex-a8",
}
SOUNDS, RECORDINGS = read_table("sounds.tsv"), read_table("recordings.tsv")


def runner(target):
    folder = "cortex-m4f" if target == "cortex-m7" else target  # their memory is in the same place
    return ROOT / "build/firmware" / folder / "golden.elf"


@cache
def outcome(target, program=None):
    command = [*EMULATORS.get(target, "").split(), program or runner(target)]
    done = subprocess.run(
        command, stdin=subprocess.DEVNULL, capture_output=True, text=True, timeout=600, check=False
    )
    return done.returncode, done.stderr


def test_the_host_passes_every_vector():
    status, report = outcome("host")
    assert status == 0, report
    assert report.endswith(
        f"recordings: {len(RECORDINGS)} rows\nsounds: {len(SOUNDS)} rows\n0 failures\n"
    )


@pytest.mark.parametrize("target", EMULATORS)
def test_a_target_gives_the_same_bits(target):
    assert outcome(target) == outcome("host")


@pytest.mark.parametrize("target", ["cortex-m4", "cortex-m7"])
def test_an_unaligned_word_would_fault_there(target, tmp_path):
    source, program, board = tmp_path / "read.c", tmp_path / "read.elf", QEMU.parent
    source.write_text("int *volatile odd = (int *)0x20000001; int main() { return *odd; }")
    flags = "-mcpu=cortex-m4 -DSTRICT_ALIGNMENT -nostartfiles --specs=nano.specs"
    run(
        "arm-none-eabi-gcc",
        *flags.split(),
        "-T",
        board / "mps2.ld",
        board / "mps2.c",
        source,
        "-o",
        program,
    )
    assert outcome(target, program) == (3, "the processor faulted\n")


def payment_bytes(name):
    text = re.search(
        rf"golden_{name}\[\d+\] = {{(.*?)}}", (VECTORS / "payment.h").read_text(), re.S
    )
    return bytes(int(byte, 16) for byte in re.findall(r"0x(..)", text[1]))


def with_wrong_bits(target, vectors, folder):
    """The runner, with the last bit of each of those vectors turned over."""
    image = runner(target).read_bytes()
    for vector in vectors:
        assert vector in image
        image = image.replace(vector, vector[:-1] + bytes([vector[-1] ^ 1]))
    program = folder / "wrong.elf"
    program.write_bytes(image)
    program.chmod(0o700)
    return program


@pytest.mark.parametrize("target", ["host", "riscv32"])
def test_one_wrong_bit_in_any_kind_of_vector_is_caught(target, tmp_path):
    vectors = [
        payment_bytes("answer"),
        struct.pack("<2i", int(RECORDINGS[1]["start"]), int(RECORDINGS[1]["end"])),
        struct.pack("<I", int(SOUNDS[2]["crc32"], 16)),
        bytes.fromhex(read_table("beacons.tsv")[1]["code"]),
        bytes.fromhex(read_table("sales.tsv")[3]["reply"]),
        bytes.fromhex(read_table("revocations.tsv")[0]["list"]),
    ]
    status, report = outcome(target, with_wrong_bits(target, vectors, tmp_path))
    assert status == 1
    caught = set(re.findall(r"^(.*): not true", report, re.M))
    rows = {"payment": 1, "recordings": 2, "sounds": 3, "beacons": 2, "sales": 4, "revocations": 1}
    assert caught == {f"{table}, row {number}" for table, number in rows.items()}
