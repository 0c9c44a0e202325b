"""Firmware that keeps the rules of a sale to itself pays nothing for the library's."""

import re

import pytest

from budgets import PROGRAMS
from tools import run


def names(path):
    return run("arm-none-eabi-nm", path)


@pytest.mark.parametrize(
    ("objects", "is_linked"),
    [("sender|receiver", False), ("link|terminal|wallet", False), ("till", True), ("payer", True)],
)
def test_only_a_till_or_a_payer_links_the_checkout(tmp_path, objects, is_linked):
    archive, program = PROGRAMS / "libewallet.a", tmp_path / "program.elf"
    calls = re.findall(rf" T (ew_(?:{objects})_\w+)$", names(archive), re.M)
    flags = ["-mthumb", "-mcpu=cortex-m4", "-nostartfiles", f"-Wl,--gc-sections,--entry={calls[0]}"]
    run("arm-none-eabi-gcc", *flags, *(f"-u{call}" for call in calls), archive, "-o", program)
    assert ("EWCheckout" in names(program)) == is_linked
