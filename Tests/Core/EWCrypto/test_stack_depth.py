"""On each target, each function that wipes the stack wipes all that it can have used."""

import re
from collections import defaultdict
from functools import cache

import pytest

from tools import ROOT, llvm, run

MICROCONTROLLERS = ["cortex-m4", "cortex-m4f", "cortex-m0", "riscv32", "riscv32f"]
OTHERS = ["armhf-linux", "aarch64-linux", "wasm32"]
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


@pytest.mark.parametrize("target", ["host", *MICROCONTROLLERS, *OTHERS])
def test_the_wipe_is_as_deep_as_any_call(target):
    folder = "build" if target == "host" else f"build/firmware/{target}"
    frames, calls = frames_and_calls(f"{folder}/libewallet.a")
    (wipe,) = (name for name in frames if "wipeStack" in name)
    assert frames[wipe] >= 3328

    @cache
    def below(name):
        return max((frames[callee] + below(callee) for callee in calls[name] - {wipe}), default=0)

    depths = {name: below(name) for name in list(calls) if wipe in calls[name]}
    assert len(depths) > 20
    assert max(depths.values()) > 2000  # an X25519 alone takes half of that
    assert {name: depth for name, depth in depths.items() if depth > frames[wipe] - MARGIN} == {}


def test_the_wipe_is_as_deep_as_a_payment_in_the_swiftpm_build(tmp_path):
    objects = ROOT.glob(".build/static/release/EW*.build/*.o")
    sources = [
        "Tests/Core/EWCrypto/swiftpm_depth.c",
        "Tests/Endurance/sales.c",
        "Tests/Endurance/run.c",
        "Tests/Support/C/parties.c",
    ]
    run("gcc", "-O1", "-r", "-IInclude", *sources, "-o", tmp_path / "depth.o")
    run("swiftc", tmp_path / "depth.o", *objects, "-o", tmp_path / "depth")
    wipe, payment = map(int, run(tmp_path / "depth").split())
    shop_frames = 1760
    assert wipe < payment < wipe + shop_frames
