"""The budgets hold, and docs/firmware.md tells the truth about them."""

import re
from functools import cache

import pytest

from budgets import BUDGETS, PROGRAMS, UNITS, Cost, is_over, line, measure
from stack_frames import MARGIN, frames_and_calls
from tools import ROOT, run

PAGE = (ROOT / "docs/firmware.md").read_text()


def test_no_budget_is_exceeded_and_the_page_is_within_a_tenth():
    worst = {cost.kind: cost for cost in sorted(measure())}
    assert set(worst) == set(BUDGETS)
    for kind, (what, unit, limit) in BUDGETS.items():
        stated, budget = re.search(rf"\| {what} \| ([\d.]+) {unit} \|(.*?)\|", PAGE).groups()
        assert budget.strip() == (f"{limit:g} {unit}" if limit else "")
        assert float(stated) == pytest.approx(worst[kind].number / UNITS[unit], rel=0.1), what
    assert [line(cost) for cost in worst.values() if is_over(cost)] == []


def test_one_more_than_a_budget_is_over():
    assert not is_over(Cost(4096, "stack", ""))
    assert is_over(Cost(4097, "stack", ""))
    assert "OVER" in line(Cost(1_500_001, "block", ""))


def test_no_chain_of_calls_can_outgrow_the_stack():
    """The paint sees only the paths that the scenes take. This adds up the frames along all."""
    frames, calls = frames_and_calls(PROGRAMS / "libewallet.a")

    @cache
    def depth(name):
        return frames[name] + max(map(depth, calls[name]), default=0)

    assert depth("ew_link_push") > 1024
    deepest = max(depth(name) for name in list(frames) if name.startswith("ew_"))
    assert not is_over(Cost(deepest + MARGIN, "stack", ""))


def test_the_modem_is_weighed_with_every_function_of_the_sender_and_receiver():
    def functions(file):
        names = run("arm-none-eabi-nm", PROGRAMS / file)
        return set(re.findall(r" T (ew_(?:sender_\w+|receiver_\w+|encode|decode))$", names, re.M))

    assert functions("modem_only.elf") == functions("libewallet.a") != set()
