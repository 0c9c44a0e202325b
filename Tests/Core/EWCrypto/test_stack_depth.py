"""On each target, each function that wipes the stack wipes all that it can have used."""

from functools import cache

import pytest

from stack_frames import MARGIN, frames_and_calls
from tools import ROOT, run

MICROCONTROLLERS = ["cortex-m4", "cortex-m4f", "cortex-m0", "riscv32", "riscv32f"]
OTHERS = ["armhf-linux", "aarch64-linux", "wasm32"]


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
