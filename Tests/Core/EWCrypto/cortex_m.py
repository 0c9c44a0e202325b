"""Runs cryptography on an emulated Cortex-M4 or M0. As a program, it prints what that costs."""

import ctypes
import random
import struct
import tempfile
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

import unicorn
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
from unicorn import arm_const as arm
from unicorn.unicorn_py3.unicorn import uclib

from tools import llvm, run

FLASH, RAM, SIZE = 0x10000, 0x20000000, 0x40000
RETURN = FLASH + SIZE - 4
STACK_BASE, STACK_TOP = RAM + SIZE - 0x8000, RAM + SIZE - 0x4000
LAYOUT = f"""SECTIONS {{
  .text {FLASH} : {{
    */payment.o(.text*) */parties.o(.text*) */vault.o(.text*) cases_end = .;
    *(EXCLUDE_FILE(*divsi3.o) .text*) *(.rodata*) division = .; *(.text*)
  }}
  .data {RAM} : {{ *(.data* .bss*) }}
  /DISCARD/ : {{ *(.ARM.ex*) }}
}}"""
M4, M0 = "cortex-m4", "cortex-m0"
MODELS = {M4: arm.UC_CPU_ARM_CORTEX_M4, M0: arm.UC_CPU_ARM_CORTEX_M0}
COMPILE = [
    *("--target=arm-none-eabi", "-mfloat-abi=soft", "-Os", "-c"),
    *("-ffreestanding", "-IInclude", "-DNVALGRIND", "-idirafter", "/usr/include"),
]


@dataclass
class Program:
    cpu: str
    flash: bytes
    data: bytes
    symbols: dict


def build(cpu, archive, roots, sources=(), flags=()):
    """The program that holds those functions and all they need."""
    with tempfile.TemporaryDirectory() as name:
        folder, objects = Path(name), []
        flags = [*COMPILE, f"-mcpu={cpu}", *flags]
        for source in ["cortex_m_runtime", *sources]:
            objects.append(folder / f"{Path(source).name}.o")
            run(llvm("clang"), *flags, f"Tests/Core/EWCrypto/{source}.c", "-o", objects[-1])
        script, program, image = folder / "script", folder / "program", folder / "image"
        script.write_text(LAYOUT)
        options = ["--gc-sections", "-e0", "-T", script, *(f"-u{root}" for root in roots)]
        libgcc = run("arm-none-eabi-gcc", f"-mcpu={cpu}", "-print-libgcc-file-name").strip()
        run(llvm("ld.lld"), *options, archive, *objects, libgcc, "-o", program)

        def section(name):
            run(llvm("llvm-objcopy"), "-O", "binary", "-j", name, program, image)
            return image.read_bytes()

        lines = (line.split() for line in run(llvm("llvm-nm"), program).splitlines())
        symbols = {name: int(address, 16) for address, _, name in lines}
        return Program(cpu, section(".text"), section(".data"), symbols)


@cache
def link(cpu, *names):
    return build(cpu, f"build/tests/{cpu}/libprimitives.a", [f"ew_test_{name}" for name in names])


@cache
def shipped(cpu, *flags):
    sources = ["cortex_m_cases", "Secrecy/payment", "Secrecy/vault", "../../Support/C/parties"]
    archive = f"build/firmware/{cpu}/libewallet.a"
    return build(cpu, archive, ["run_payment", "run_token", "run_vault"], sources, flags)


@cache
def tracer():
    with tempfile.NamedTemporaryFile(suffix=".so") as library:
        run(
            "gcc",
            "-O2",
            "-shared",
            "-fPIC",
            "Tests/Core/EWCrypto/cortex_m_tracer.c",
            "-o",
            library.name,
        )
        return ctypes.CDLL(library.name)


class Tally(ctypes.Structure):
    _fields_ = (
        ("memory", ctypes.c_char_p),
        ("division", ctypes.c_uint64),
        *((name, ctypes.c_uint64) for name in ("path", "addresses", "count", "base", "lowest")),
    )


@dataclass
class Trace:
    """What one call did. `buffers` are its byte arguments as it left them."""

    name: str
    result: int
    path: int  # a digest of the blocks of code that it ran, in order
    addresses: int  # the same for the memory that it touched
    instructions: int
    stack: int
    buffers: list = field(default_factory=list)


class Machine:
    def __init__(self, program, *, follows_memory):
        self.symbols = program.symbols
        self.cpu = unicorn.Uc(unicorn.UC_ARCH_ARM, unicorn.UC_MODE_THUMB | unicorn.UC_MODE_MCLASS)
        self.cpu.ctl_set_cpu_model(MODELS[program.cpu])
        for start, content in [(FLASH, program.flash), (RAM, program.data)]:
            self.cpu.mem_map(start, SIZE)
            self.cpu.mem_write(start, content)
        memory = bytes(FLASH) + program.flash.ljust(SIZE)
        self.tally = Tally(memory, self.symbols["division"], base=STACK_BASE)
        accesses = unicorn.UC_HOOK_MEM_READ | unicorn.UC_HOOK_MEM_WRITE
        everywhere = ctypes.c_uint64(1), ctypes.c_uint64(0)
        hooks = {unicorn.UC_HOOK_BLOCK: tracer().on_block}
        if follows_memory:
            hooks[accesses] = tracer().on_access
        for kind, hook in hooks.items():
            handle, tally = ctypes.byref(ctypes.c_size_t()), ctypes.byref(self.tally)
            assert uclib.uc_hook_add(self.cpu._uch, handle, kind, hook, tally, *everywhere) == 0

    def begin_trace(self):
        self.tally.path = self.tally.addresses = self.tally.count = 0
        self.top = self.tally.lowest = self.cpu.reg_read(arm.UC_ARM_REG_SP)

    def end_trace(self, name):
        tally, result = self.tally, self.cpu.reg_read(arm.UC_ARM_REG_R0)
        return Trace(
            name, result, tally.path, tally.addresses, tally.count, self.top - tally.lowest
        )

    def call(self, name, *arguments):
        words, buffers = list(arguments), []
        for index, argument in enumerate(arguments):
            if isinstance(argument, bytes):
                words[index] = STACK_TOP + 1024 * (index + 1) + 1  # odd, as a byte's address may be
                self.cpu.mem_write(words[index], argument)
                buffers.append((words[index], len(argument)))
        for index, word in enumerate(words[:4]):
            self.cpu.reg_write(arm.UC_ARM_REG_R0 + index, word)
        self.cpu.mem_write(STACK_TOP, b"".join(struct.pack("<I", word) for word in words[4:]))
        self.cpu.reg_write(arm.UC_ARM_REG_SP, STACK_TOP)
        self.cpu.reg_write(arm.UC_ARM_REG_LR, RETURN | 1)
        self.begin_trace()
        self.cpu.emu_start(self.symbols[name] | 1, RETURN)
        seen = self.end_trace(name)
        seen.buffers = [bytes(self.cpu.mem_read(*buffer)) for buffer in buffers]
        return seen


def trace(cpu, name, *arguments):
    """One call of a primitive."""
    return Machine(link(cpu, name), follows_memory=True).call(f"ew_test_{name}", *arguments)


def trace_case(program, case, seed, limit=None):
    """Each call that a case of Secrecy/ makes to the library, but for the link's.

    Memory is not followed: with that hook, Unicorn stops at a false invalid instruction.
    """
    machine, calls, entered = Machine(program, follows_memory=False), [], []

    def enter(_cpu, _address, _size, name):
        entered.append(name)
        machine.begin_trace()

    def leave(cpu, *_):
        if entered:
            calls.append(machine.end_trace(entered.pop()))
        if len(calls) == limit:
            cpu.emu_stop()

    for name, address in program.symbols.items():
        if name.startswith("ew_") and not name.startswith("ew_link"):
            machine.cpu.hook_add(unicorn.UC_HOOK_BLOCK, enter, name, address, address)
    machine.cpu.hook_add(
        unicorn.UC_HOOK_BLOCK, leave, None, FLASH, program.symbols["cases_end"] - 1
    )
    result = machine.call(f"run_{case}", seed).result
    assert limit or result == 0
    return calls


def cost(calls, side):
    """The instructions of one side of a payment, once it is set up."""
    mine = (call for call in calls if call.name.startswith(f"ew_{side}"))
    return sum(call.instructions for call in mine if not call.name.endswith("init"))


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
        "ecb": (bytes(32), key, other),
        "cmac": (bytes(16), key, message, 64),
        "seal": (message, 64, bytes(16), key, nonce, other, 32),
        "open": (message, 64, key, 16, key, nonce, other, 32),
        "x25519": (bytes(32), key, other),
        "sign": (bytes(64), key, message, 64),
    }


def verification():
    signer, message = Ed25519PrivateKey.from_private_bytes(bytes(32)), bytes(64)
    return signer.sign(message), 64, signer.public_key().public_bytes_raw(), message, 64


def print_costs(cpu):
    calls = {**secret_calls(1), "verify": verification()}
    print(f"\n{cpu:10} {'instructions':>12} {'stack':>6} {'flash':>7}")
    for name, arguments in calls.items():
        seen, flash = trace(cpu, name, *arguments), len(link(cpu, name).flash)
        print(f"{name:10} {seen.instructions:12,} {seen.stack:6,} {flash:7,}")
    print(f"{'all':30} {len(link(cpu, *calls).flash):7,}")
    payment = trace_case(shipped(cpu), "payment", 1)
    for side in ("terminal", "wallet"):
        print(f"{side:10} {cost(payment, side):12,}")


if __name__ == "__main__":
    for each in MODELS:
        print_costs(each)
