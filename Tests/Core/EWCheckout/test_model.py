"""Spin searches every state of sale.pml, as it is and with each planted fault."""

import re
import subprocess

import pytest

from tools import ROOT

MODEL = ROOT / "Tests/Core/EWCheckout/sale.pml"
FAULTS = {
    "SCREENS_ONCE": "at_most_one_charge",
    "TELLS_BEFORE_STORING": "no_false_approved",
    "REVERSES_A_LIVE_SALE": "no_false_approved",
    "ASKS_UNSTORED": "no_false_not_charged",
    "FORGETS_ITS_REPLY": "no_false_not_charged",
    "NEEDS_NO_ACKNOWLEDGEMENT": "no_false_not_charged",
    "FORGETS_AN_EARLY_REVERSAL": "no_false_not_charged",
    "TAKES_SILENCE_FOR_NO": "no_false_not_charged",
    "RECALLS_AN_UNSTORED_RECORD": "no_false_not_charged",
}


def search(folder, *flags):
    """A planted fault is found so soon that to optimise its search would take longer."""
    build = ["gcc", "-O0" if flags else "-O1", "-DSAFETY", "-DNOREDUCE", "-o", "pan", "pan.c"]
    for command in [["spin", *flags, "-a", MODEL], build, ["./pan", "-w21"]]:
        done = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=True)
    return done.stdout


def test_no_state_breaks_a_promise_and_every_step_is_reached(tmp_path):
    report = search(tmp_path)
    assert "errors: 0" in report
    assert "not completed" not in report and "too small" not in report
    assert set(re.findall(r'state \d+, "(.*)"', report)) == {"-end-"}


@pytest.mark.parametrize(("fault", "promise"), FAULTS.items())
def test_a_planted_fault_is_found(tmp_path, fault, promise):
    assert f"assertion violated {promise}" in search(tmp_path, f"-D{fault}")
