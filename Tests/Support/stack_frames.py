"""Reads each function's stack frame and calls from an archive's machine code."""

import re
from collections import defaultdict

from tools import llvm, run

# For what the machine code does not show: the C library's frames, x86-64's red zone, realignment,
# and the frames between a closure's maker and its caller.
MARGIN = 192
NUMBER = r"(0x[0-9a-f]+|\d+)"
GROWTH = [
    rf"\tsubw?(?:\.w)?\tsp, (?:sp, )?#{NUMBER}(, lsl #12)?",  # ARM
    rf"\[sp, #-{NUMBER}\]!()",
    rf"\taddi\tsp, sp, -{NUMBER}()",  # RISC-V
    rf"\tsubq\t\${NUMBER}, %rsp()",
    rf"__stack_pointer.*\n.*i32\.const\s+{NUMBER}\n.*i32\.sub()",  # WebAssembly
]


def frame(code):
    """The bytes of stack that a function takes."""
    size = 8 * len(re.findall(r"\tpushq\t", code)) + 8 * ("%rsp" in code)
    for pattern in GROWTH:
        size += sum(int(n, 0) << 12 * bool(shifted) for n, shifted in re.findall(pattern, code))
    for vector, registers in re.findall(r"\t(v?)push(?:\.w)?\t\{(.*)\}", code):
        size += (8 if vector else 4) * len(registers.split(","))
    # A Cortex-M0 loads the size of a large frame, as a negative number.
    for place in re.findall(r"\tldr\t(?:r\d), .*@ 0x(\w+) .*\n.*\tadd\tsp, r\d", code):
        word = int(re.search(rf" {place}:.*\.word\t(\w+)", code)[1], 0)
        size += 2**32 - word if word >= 2**31 else 0
    return size


def frames_and_calls(archive):
    """A function whose address is taken counts as called."""
    listing = run(llvm("llvm-objdump"), "-dr", "--no-show-raw-insn", archive)
    _, *parts = re.split(r"^\w+ <([^.].*)>:$", listing, flags=re.MULTILINE)
    frames, calls = defaultdict(int), defaultdict(set)
    functions = dict(zip(parts[::2], parts[1::2], strict=True))
    for name, own in functions.items():
        if name.startswith("OUTLINED"):
            continue
        # What the compiler has outlined runs in its caller's frame.
        code = own + "".join(functions[each] for each in set(re.findall(r"OUTLINED_\w+", own)))
        frames[name] = frame(code)
        calls[name] = set(re.findall(r"\sR_\w+\s+(?:\.text\.)?([^\s+-]+)", code))
        calls[name] &= functions.keys() - {name}
    return frames, calls
