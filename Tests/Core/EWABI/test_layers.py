"""`ew` stands on the typed Swift API alone, and that on the C interface alone."""

import re

from tools import ROOT

API = list(ROOT.glob("Sources/EWallet/**/*.swift"))
HOST = [*ROOT.glob("Sources/Host*/**/*.swift"), *ROOT.glob("Sources/ew/**/*.swift")]


def found(pattern, files):
    """What matches outside comments."""
    assert files
    code = (re.sub(r"(?m)^\s*//.*", "", file.read_text()) for file in files)
    return {match for text in code for match in re.findall(pattern, text)}


def imports(files):
    return found(r"(?m)^ *(?:@\w+ |\w+ )*import (?:\w+ (?=\w+\.))?(\w+)", files)


def test_the_api_imports_only_the_c_interface():
    assert imports(API) == {"EWABI", "EWTypes", "CEWallet"}


def test_the_api_uses_no_type_that_needs_the_newest_systems():
    assert not found(r"\b(?:\w*Span|InlineArray|U?Int128)\b|\(validating:", API)


def test_the_host_uses_nothing_beneath_the_api():
    assert {name for name in imports(HOST) if name.startswith("EW")} == {"EWallet"}
    assert not found(r"\b(?:ew|EW)_\w+", HOST)
