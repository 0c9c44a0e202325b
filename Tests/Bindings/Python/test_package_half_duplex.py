"""A link's sender and receiver share memory, so playing must end every frame that is being read."""

import numpy as np
import pytest

import ewallet
import market

BLOCK = 6000  # longer than a hail


@pytest.mark.parametrize("hail_at", [4, 6, 8])
def test_a_whole_message_in_one_pull_drops_the_frame_that_was_arriving(hail_at):
    wallet = market.wallet(profiles=["silent", "silent-far"])
    # A wallet plays over a frame that may be a beacon.
    beacon = np.array(ewallet.encode(bytes(30), profile="silent-far"), np.int16)
    for block, start in enumerate(range(0, len(beacon), BLOCK)):
        wallet.push(beacon[start : start + BLOCK])
        if block == hail_at:
            wallet.hail(silent=True)
        if any(wallet.pull(BLOCK)):
            assert not wallet.status.receiving
            return
    pytest.fail("the wallet did not hail")
