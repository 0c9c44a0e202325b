"""The Cortex-M4 code, which another back end compiled and which Valgrind cannot run."""

import pytest

import primitives
from cortex_m4 import link, secret_calls, trace, verification

MOST_STACK = 2200
# A wallet has 15 million instructions for three agreements, a verification and some hashing.
MOST_INSTRUCTIONS = 3_300_000


@pytest.mark.parametrize("name", secret_calls(0))
def test_same_results_as_the_host_by_one_path_whatever_the_secrets(name):
    arguments = secret_calls(1)[name]
    first, second = trace(name, *arguments), trace(name, *secret_calls(2)[name])
    # Comparing outside the assertion spares pytest a listing of a million differences.
    same_path, same_addresses = first.blocks == second.blocks, first.addresses == second.addresses
    assert same_path
    assert same_addresses
    assert first.stack <= MOST_STACK
    assert name == "sign" or first.instructions <= MOST_INSTRUCTIONS

    hosted = [primitives.buffer(each) if isinstance(each, bytes) else each for each in arguments]
    primitives.call(name, *hosted)
    assert first.buffers == [each.raw for each in hosted if not isinstance(each, int)]


def test_verification():
    seen = trace("verify", *verification())
    assert seen.result == 1
    assert seen.stack <= MOST_STACK
    assert seen.instructions <= MOST_INSTRUCTIONS


def test_planted_leaks_show_in_the_traces():
    secrets = [bytes([number]) * 32 for number in range(8)]
    branches = [trace("leak_by_branch", bytes(32), secret) for secret in secrets]
    lookups = [trace("leak_by_index", b"\0", secret, bytes(256)) for secret in secrets]
    assert len({tuple(seen.blocks) for seen in branches}) == 2
    assert len({tuple(seen.addresses) for seen in lookups}) == len(secrets)


def test_wiping_the_stack_goes_deeper_than_any_primitive():
    assert MOST_STACK < trace("wipe_stack").stack <= 3328 + 32


def test_flash():
    assert len(link(*secret_calls(0), "verify")[0]) <= 24_000
    assert any("Edwards" in name for name in link("verify")[1])
    assert not any("Edwards" in name or "SHA512" in name for name in link("x25519", "seal")[1])
