"""Runs the primitives on an emulated Cortex-M4. As a program, it prints what each costs there."""

import random
import struct
import tempfile
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

import unicorn
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
from unicorn import arm_const as arm

from tools import llvm, run

FLASH, RAM, SIZE = 0x10000, 0x20000000, 0x10000
RETURN = FLASH + SIZE - 4
STACK_TOP = RAM + SIZE // 2
PAINT = b"\xa5"


@cache
def link(*names):
    """The flash image that holds those functions and all they need, and its symbols."""
    with tempfile.TemporaryDirectory() as folder:
        runtime, program, image = (Path(folder) / name for name in ("runtime", "program", "image"))
        target = ["--target=armv7em-none-none-eabi", "-mcpu=cortex-m4", "-mfloat-abi=soft"]
        options = ["-Os", "-ffreestanding", "-c", "Tests/Crypto/cortex_m4_runtime.c"]
        run(llvm("clang"), *target, *options, "-o", runtime)
        script = Path(folder) / "script"
        script.write_text(
            f"SECTIONS {{ .text {FLASH} : {{ *(.text* .rodata*) }} /DISCARD/ : {{ *(.ARM.ex*) }} }}"
        )
        roots = [f"--undefined=ew_test_{name}" for name in names]
        inputs = ["build/tests/cortex-m4/libprimitives.a", runtime]
        run(llvm("ld.lld"), "--gc-sections", "-e0", "-T", script, *roots, *inputs, "-o", program)
        run(llvm("llvm-objcopy"), "-O", "binary", program, image)
        lines = (line.split() for line in run(llvm("llvm-nm"), program).splitlines())
        return image.read_bytes(), {name: int(address, 16) for address, _, name in lines}


@dataclass
class Trace:
    """What one call did. `buffers` are its byte arguments as it left them."""

    blocks: list = field(default_factory=list)
    addresses: list = field(default_factory=list)
    buffers: list = field(default_factory=list)
    result: int = 0
    stack: int = 0
    instructions: int = 0


def trace(name, *arguments):
    image, symbols = link(name)
    cpu = unicorn.Uc(unicorn.UC_ARCH_ARM, unicorn.UC_MODE_THUMB | unicorn.UC_MODE_MCLASS)
    cpu.ctl_set_cpu_model(arm.UC_CPU_ARM_CORTEX_M4)
    for start, content in [(FLASH, image), (RAM, PAINT * SIZE)]:
        cpu.mem_map(start, SIZE)
        cpu.mem_write(start, content)

    words, buffers = list(arguments), []
    for index, argument in enumerate(arguments):
        if isinstance(argument, bytes):
            words[index] = STACK_TOP + 1024 * (index + 1) + 1  # odd, as a byte's address may be
            cpu.mem_write(words[index], argument)
            buffers.append((words[index], len(argument)))
    for index, word in enumerate(words[:4]):
        cpu.reg_write(arm.UC_ARM_REG_R0 + index, word)
    cpu.mem_write(STACK_TOP, b"".join(struct.pack("<I", word) for word in words[4:]))
    cpu.reg_write(arm.UC_ARM_REG_SP, STACK_TOP)
    cpu.reg_write(arm.UC_ARM_REG_LR, RETURN | 1)

    seen = Trace()
    accesses = unicorn.UC_HOOK_MEM_READ | unicorn.UC_HOOK_MEM_WRITE
    cpu.hook_add(unicorn.UC_HOOK_BLOCK, lambda _, at, size, __: seen.blocks.append((at, size)))
    cpu.hook_add(accesses, lambda _, kind, at, *__: seen.addresses.append(at))
    cpu.emu_start(symbols[f"ew_test_{name}"] | 1, RETURN)

    @cache
    def instructions(at, size):
        count, end = 0, at + size
        while at < end:
            at += 4 if image[at - FLASH + 1] >= 0xE8 else 2
            count += 1
        return count

    seen.instructions = sum(instructions(*block) for block in seen.blocks)
    seen.stack = STACK_TOP - min(at for at in [*seen.addresses, STACK_TOP] if at >= RAM)
    seen.buffers = [bytes(cpu.mem_read(*buffer)) for buffer in buffers]
    seen.result = cpu.reg_read(arm.UC_ARM_REG_R0)
    return seen


def secret_calls(seed):
    """The arguments for each primitive that takes secrets. Messages have 64 bytes."""
    dice = random.Random(seed)
    key, other, nonce, message = (dice.randbytes(count) for count in (32, 32, 12, 64))
    return {
        "sha256": (bytes(32), message, 64, 0),
        "sha512": (bytes(64), message, 64, 0),
        "hmac": (bytes(32), key, 32, message, 64),
        "hkdf": (bytes(64), 64, key, 32, other, 32, b"", 0),
        "pbkdf2": (bytes(32), 32, key, 32, nonce, 12, 10),
        "seal": (message, 64, bytes(16), key, nonce, other, 32),
        "open": (message, 64, key, 16, key, nonce, other, 32),
        "x25519": (bytes(32), key, other),
        "sign": (bytes(64), key, message, 64),
    }


def verification():
    signer, message = Ed25519PrivateKey.from_private_bytes(bytes(32)), bytes(64)
    return signer.sign(message), 64, signer.public_key().public_bytes_raw(), message, 64


def main():
    calls = {**secret_calls(1), "verify": verification()}
    print(f"\n{'Cortex-M4':10} {'instructions':>12} {'stack':>6} {'flash':>7}")
    for name, arguments in calls.items():
        seen = trace(name, *arguments)
        print(f"{name:10} {seen.instructions:12,} {seen.stack:6,} {len(link(name)[0]):7,}")
    print(f"{'all':30} {len(link(*calls)[0]):7,}")


if __name__ == "__main__":
    main()
