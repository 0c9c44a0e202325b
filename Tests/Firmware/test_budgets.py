"""The budgets hold, and docs/firmware.md tells the truth about them."""

import re

import pytest
from budgets import BUDGETS, UNITS, Cost, is_over, line, measure

from tools import ROOT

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
