"""On a Cortex-M4, each function that wipes the stack wipes all that it can have used."""

import re
from collections import defaultdict
from functools import cache

from tools import llvm, run


def frames_and_calls():
    """A function whose address is taken counts as called."""
    frames, calls, name = defaultdict(int), defaultdict(set), None
    archive = "build/firmware/cortex-m4/libewallet.a"
    for line in run(llvm("llvm-objdump"), "-dr", "--no-show-raw-insn", archive).splitlines():
        if found := re.match(r"Disassembly of section \.text\.(.*):$", line):
            name = found[1]
        elif found := re.search(r"\tsubw?(?:\.w)?\tsp, (?:sp, )?#(\w+)", line):
            frames[name] += int(found[1], 0)
        elif found := re.search(r"\tpush(?:\.w)?\t\{(.*)\}", line):
            frames[name] += 4 * len(found[1].split(","))
        elif found := re.search(r"R_ARM_THM_(?:CALL|JUMP24|MOVW_ABS_NC)\s+(\S+)", line):
            calls[name].add(found[1].removeprefix(".text."))
    return frames, calls


def test_the_wipe_is_as_deep_as_any_call():
    frames, calls = frames_and_calls()
    (wipe,) = (name for name in frames if "wipeStack" in name)

    @cache
    def below(name):
        return max((frames[c] + below(c) for c in calls[name] - {name, wipe}), default=0)

    wiping = [name for name in list(calls) if name.startswith("ew_") and wipe in calls[name]]
    depths = {name: below(name) for name in wiping}
    assert depths["ew_terminal_poll"] > 2000  # an X25519 alone takes most of that
    assert {name: depth for name, depth in depths.items() if depth > frames[wipe] - 128} == {}
