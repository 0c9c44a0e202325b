"""The released library and today's in one room, in simulated time."""

import numpy as np
import pytest

import checkout
import libewallet
import parties
from parties import APPROVED, DECLINED, NOT_CHARGED
from release import released_library, released_parties
from stage import PlainEar, Stage

PAIRS = {
    "a released wallet": (parties, released_parties),
    "a released till": (released_parties, parties),
}
each_pair = pytest.mark.parametrize(("tills", "wallets"), PAIRS.values(), ids=PAIRS)
each_band = pytest.mark.parametrize("silent", [False, True], ids=["audible", "silent"])


def wait(stage, party, kind, seconds=10):
    assert stage.run(seconds, lambda: party.all(kind)), f"no {kind}"
    return party.all(kind)[0]


def walk_up(tills, wallets, silent=False, band=None, **till_settings):
    """A wallet comes to a till that has been waiting, hails if it can, and is shown the sale."""
    till, wallet = tills.till(**till_settings), wallets.wallet()
    till.charge(tills.money("12.50", "EUR"), silent=silent)
    stage = Stage(till)
    stage.run(3)
    arrival, stage = stage.ms, Stage(till, wallet, ears=[PlainEar(i, band=band) for i in (0, 1)])
    stage.ms = arrival
    if wallets is parties:
        wallet.call("hail", silent)
    offer = wait(stage, wallet, "OFFER", 30)
    assert (offer.amount.units, offer.check_code) == (1250, till.all("OFFER")[0].check_code)
    return stage, till, wallet, offer


@each_pair
@each_band
@pytest.mark.parametrize("think", [0, 20])
def test_a_payment(tills, wallets, silent, think):
    """A released wallet forgets an offer that it has not heard for 5 s."""
    stage, till, wallet, offer = walk_up(tills, wallets, silent)
    stage.run(think)
    wallet.approve(offer)
    assert bytes(wait(stage, wallet, "OUTCOME").outcome.text) == b"Thank you"
    assert [event.kind for event in wallet.events] == ["OFFER", "OUTCOME"]
    assert [bytes(event.card) for event in till.all("AUTHORIZE")] == [bytes(wallets.CARD)]


@each_pair
def test_a_payment_on_a_path_too_narrow_for_the_first_profile(tills, wallets):
    stage, _, wallet, offer = walk_up(tills, wallets, band=(1000, 7600))
    wallet.approve(offer)
    assert wait(stage, wallet, "OUTCOME").outcome.kind == APPROVED


@each_pair
def test_a_slow_acquirer_that_declines(tills, wallets):
    stage, till, wallet, offer = walk_up(tills, wallets, outcome=None)
    wallet.approve(offer)
    wait(stage, wallet, "PENDING")
    stage.run(10)
    till.decide(tills.Outcome(kind=DECLINED))
    assert wait(stage, wallet, "OUTCOME").outcome.kind == DECLINED


@each_pair
def test_a_card_after_a_cancel_is_not_charged(tills, wallets):
    stage, till, wallet, offer = walk_up(tills, wallets)
    till.call("cancel")
    wallet.approve(offer)
    assert wait(stage, wallet, "OUTCOME").outcome.kind == NOT_CHARGED
    assert not till.all("AUTHORIZE")


def test_a_released_wallet_pays_a_plain_sale_of_a_till_that_takes_tokens():
    stage = Stage(till := checkout.Till(), wallet := released_parties.wallet())
    till.start("plain", sale_id=b"0f8fad5b-d9cb-469f-a165-70867728950e")
    wallet.approve(wait(stage, wallet, "OFFER"))
    till.authorize(checkout.wait(stage, till, "AUTHORIZE"))
    outcome = wait(stage, wallet, "OUTCOME").outcome  # the acquirer's reference follows its text
    assert (outcome.kind, outcome.text) == (APPROVED, b"Thank you")


@pytest.mark.parametrize(("kind", "tip_limit"), [("tip", 500), ("open", 0), ("hold", 0)])
def test_a_released_wallet_refuses_the_other_kinds_of_sale(kind, tip_limit):
    stage = Stage(till := checkout.Till(), wallet := released_parties.wallet())
    till.start(kind, tip_limit)
    assert wait(stage, wallet, "REFUSED").reason == libewallet.CONSTANTS["ERROR_OFFER"]
    stage.run(5)
    assert not wallet.all("OFFER") and not stage.frames(wallet)


def test_a_released_till_declines_a_token():
    stage = Stage(till := released_parties.till(), payer := checkout.Payer())
    till.charge(released_parties.money("12.50", "EUR"))
    payer.pay(checkout.wait(stage, payer, "CONFIRM"), checkout.issue())
    ended = checkout.wait(stage, payer, "ENDED")
    assert (ended.status, ended.response_code) == (DECLINED, b"14")
    assert not till.all("AUTHORIZE")


@each_band
@pytest.mark.parametrize("tills", [parties, released_parties], ids=["today's", "released"])
def test_a_payment_that_the_release_stored_is_finished_after_an_upgrade(tills, silent):
    old, till, wallet, offer = walk_up(tills, released_parties, silent)
    record = wallet.approve(offer)
    stage = Stage(till, upgraded := parties.wallet())
    stage.ms = old.ms
    upgraded.send("remember", record, 1)
    upgraded.send("pay", record)
    assert wait(stage, upgraded, "OUTCOME").outcome.kind == APPROVED
    bands = {libewallet.PROFILES[frame.profile].low_hz >= 17000 for frame in stage.frames(upgraded)}
    assert bands == {silent}


@pytest.mark.parametrize("profile", libewallet.BULK_PROFILES)
def test_a_released_receiver_ignores_the_bulk_profiles(profile):
    payload = np.random.default_rng(1).bytes(16384)
    sounds = [libewallet.encode(payload, profile), libewallet.encode(b"after", "tap")]
    assert [each.payload for each in released_library.receive(np.concatenate(sounds))] == [b"after"]


@pytest.mark.parametrize("profile", released_library.PROFILES)
@pytest.mark.parametrize("length", [1, 300], ids=["short", "long"])
def test_a_message_goes_both_ways(profile, length):
    payload = np.random.default_rng(length).bytes(length)
    for sender, receiver in [(libewallet, released_library), (released_library, libewallet)]:
        heard = receiver.receive(sender.encode(payload, profile), profiles=[profile])
        assert [each.payload for each in heard if each.payload] == [payload]
