"""The Cortex-M4 and M0 code, which another back end compiled and which Valgrind cannot run."""

import itertools
import re

import pytest

import primitives
from cortex_m import M0, M4, cost, link, secret_calls, shipped, trace, trace_case, verification
from tools import llvm, run

EVENT_AUTHORIZE, EVENT_OUTCOME = 20, 22
MOST_STACK = 1800
# A wallet has 15 million instructions for three agreements, a verification and some hashing.
MOST_INSTRUCTIONS = 3_300_000
# An M0 makes each product of two words from four of their halves.
SLOWER = {M4: 1, M0: 4.5}

pytestmark = pytest.mark.parametrize("cpu", [M4, M0])


@pytest.mark.parametrize("name", secret_calls(0))
def test_same_results_as_the_host_by_one_path_whatever_the_secrets(cpu, name):
    arguments = secret_calls(1)[name]
    first, second = trace(cpu, name, *arguments), trace(cpu, name, *secret_calls(2)[name])
    assert (first.path, first.addresses) == (second.path, second.addresses)
    assert first.stack <= MOST_STACK
    assert name == "sign" or first.instructions <= MOST_INSTRUCTIONS * SLOWER[cpu]

    hosted = [primitives.buffer(each) if isinstance(each, bytes) else each for each in arguments]
    primitives.call(name, *hosted)
    assert first.buffers == [each.raw for each in hosted if not isinstance(each, int)]


def test_the_field_s_carries_are_the_host_s_and_take_one_path(cpu):
    paths = set()
    for a, b in itertools.islice(itertools.product(primitives.EDGES, repeat=2), 0, None, 29):
        operands = primitives.encode(a), primitives.encode(b)
        seen = trace(cpu, "field", bytes(6 * 32), *operands)
        assert seen.buffers[0] == primitives.output("field", 6 * 32, *operands)
        paths.add(seen.path)
    assert len(paths) == 1


def test_no_primitive_divides(cpu):
    def divides(archive):
        listing = run(llvm("llvm-objdump"), "-dr", archive)
        return bool(re.search(r"\t[su]div|__aeabi_u?[il]div", listing))

    assert divides(f"build/firmware/{cpu}/libewallet.a")
    assert not divides(f"build/tests/{cpu}/libprimitives.a")


def test_verification(cpu):
    seen = trace(cpu, "verify", *verification())
    assert seen.result == 1
    assert seen.stack <= MOST_STACK
    assert seen.instructions <= MOST_INSTRUCTIONS * SLOWER[cpu]


def test_planted_leaks_show_in_the_traces(cpu):
    secrets = [bytes([number]) * 32 for number in range(8)]
    branches = [trace(cpu, "leak_by_branch", bytes(32), secret) for secret in secrets]
    lookups = [trace(cpu, "leak_by_index", b"\0", secret, bytes(256)) for secret in secrets]
    assert len({seen.path for seen in branches}) == 2
    assert len({seen.addresses for seen in lookups}) == len(secrets)


def with_secrets(payment):
    """Other polls use no key. They verify a certificate, or encode a frame, in variable time."""
    opening = {("ew_terminal_poll", EVENT_AUTHORIZE), ("ew_wallet_poll", EVENT_OUTCOME)}
    return [
        each for each in payment if "poll" not in each.name or (each.name, each.result) in opening
    ]


def test_a_payment_takes_one_path_whatever_the_keys(cpu):
    first, second = (trace_case(shipped(cpu), "payment", seed) for seed in (1, 2))
    assert with_secrets(first) == with_secrets(second)
    assert [each.name for each in with_secrets(first)][3:] == [
        *("ew_terminal_init", "ew_wallet_init", "ew_terminal_charge", "ew_wallet_approve"),
        *("ew_wallet_pay", "ew_terminal_poll", "ew_terminal_decide", "ew_wallet_poll"),
    ]
    assert max(cost(first, "terminal"), cost(first, "wallet")) <= 15_000_000 * SLOWER[cpu]


def test_a_token_takes_one_path_whatever_the_keys(cpu):
    names = ["ew_token_issue", "ew_payer_approve", "ew_token_verify"]
    first, second = (
        [each for each in trace_case(shipped(cpu), "token", seed) if each.name in names]
        for seed in (1, 2)
    )
    assert [each.name for each in first] == names
    assert first == second


def test_a_vault_takes_one_path_whatever_the_passwords(cpu):
    first, second = (trace_case(shipped(cpu), "vault", seed, 3) for seed in (1, 2))
    assert [each.name for each in first] == ["ew_vault_init", "ew_vault_create", "ew_vault_seal"]
    assert first == second


def test_a_leak_planted_under_the_shipped_archive_shows(cpu):
    first, second = (
        trace_case(shipped(cpu, "-DPLANT_LEAK"), "payment", seed, 1) for seed in (1, 2)
    )
    assert first[0].path != second[0].path


def test_wiping_the_stack_goes_deeper_than_any_primitive(cpu):
    assert MOST_STACK < trace(cpu, "wipe_stack").stack <= 3328 + 48


def test_flash(cpu):
    assert len(link(cpu, *secret_calls(0), "verify").flash) <= {M4: 18_000, M0: 19_000}[cpu]
    assert any("Edwards" in name for name in link(cpu, "verify").symbols)
    assert not any(
        "Edwards" in name or "SHA512" in name for name in link(cpu, "x25519", "seal").symbols
    )
