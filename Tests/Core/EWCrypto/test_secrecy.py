"""Runs the cases of Secrecy/, and shows that each check there, and the self-test, can fail."""

import ctypes
import subprocess

import pytest

from tools import ROOT, run

VALGRIND = [
    "valgrind",
    "--quiet",
    "--error-exitcode=1",
    "--suppressions=Tests/Support/C/valgrind.supp",
]
FLOW = [*VALGRIND, "build/tests/secrecy", "flow"]
STACK = ["build/tests/secrecy", "stack"]


@pytest.mark.parametrize("check", [FLOW, STACK], ids=["flow", "stack"])
def test_secrets_stay_secret(check):
    passed = set(run(*check).splitlines())
    assert {"self-test: ok", "payment: ok", "notes: ok", "beacon-verify: ok"} <= passed
    assert {"cmac: ok", "token-payment: ok"} <= passed


@pytest.mark.parametrize(
    ("command", "words"),
    [
        ([*FLOW, "leak-by-branch"], "Conditional jump or move depends on uninitialised"),
        ([*FLOW, "leak-by-index"], "Use of uninitialised value"),
        ([*FLOW, "leak-by-verdict"], "published 3 secret bytes, not 2"),
        ([*STACK, "leak-by-stack"], "a secret is left on the stack"),
    ],
    ids=["branch", "index", "verdict", "stack"],
)
def test_planted_leak_is_caught(command, words):
    done = subprocess.run(command, capture_output=True, text=True, cwd=ROOT, timeout=120)
    assert done.returncode == 1
    assert words in done.stdout + done.stderr


@pytest.mark.parametrize(
    "constant",
    [bytes.fromhex(each) for each in ("982f8a4291443771", "22ae28d7982f8a42", "a3785913ca4deb75")],
    ids=["sha256", "sha512", "ed25519"],
)
def test_self_test_finds_a_damaged_constant(constant, tmp_path):
    library = (ROOT / "build/libewallet.so").read_bytes()
    assert constant in library
    damaged = tmp_path / "damaged.so"
    damaged.write_bytes(library.replace(constant, bytes([constant[0] ^ 2]) + constant[1:]))
    assert ctypes.CDLL(str(damaged)).ew_self_test() == -30


def test_a_program_that_only_uses_the_modem_links_no_cryptography(tmp_path):
    program = tmp_path / "example"
    sources = ["bindings/c/example.c", "build/libewallet.a"]
    run("gcc", "-IInclude", *sources, "-Wl,--gc-sections", "-o", program)
    assert "EWCrypto" in run("nm", "build/libewallet.a")
    assert "ewcrypto" not in run("nm", program).lower()
