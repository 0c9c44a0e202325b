"""The released library and today's in one room, in simulated time."""

import numpy as np
import pytest

import ewallet
import market
from ewallet import Authorize, Ended, Offered, Outcome, Pending, Refused, encode, steps
from listening import BULK_PROFILES, payloads, receive
from market import ACQUIRER_REFERENCE, CARD, PRICE, RECEIPT, TAKES_ALL, card_struct, euros
from release import Released, released_library
from stage import Counter, Ears, PlainEar, Stage, approve, wait

PAIRS = {"a released wallet": (market, Released), "a released till": (Released, market)}
each_pair = pytest.mark.parametrize(("tills", "wallets"), PAIRS.values(), ids=PAIRS)
each_band = pytest.mark.parametrize("silent", [False, True], ids=["audible", "silent"])


def walk_up(tills, wallets, silent=False, band=None, outcome=RECEIPT):
    """A wallet comes to a till that has been waiting, hails if it can, and is shown the sale."""
    till, wallet = tills.terminal("till"), wallets.wallet("wallet")
    till.charge(PRICE, "S-1", silent=silent)
    (alone := Stage(till)).run(3)
    path = Ears(PlainEar(0, band=band), PlainEar(1, band=band))
    stage = Stage(till, wallet, path=path, outcome=outcome)
    if wallets is market:
        wallet.hail(silent=silent)
    offer = wait(stage, wallet, Offered, 30).offer
    assert (offer.amount, offer.check_code) == (PRICE, alone.all(till, Offered)[0].offer.check_code)
    return stage, till, wallet, offer


@each_pair
@each_band
@pytest.mark.parametrize("think", [0, 20])
def test_a_payment(tills, wallets, silent, think):
    """A released wallet forgets an offer that it has not heard for 5 s."""
    stage, till, wallet, offer = walk_up(tills, wallets, silent)
    stage.run(think)
    approve(wallet, offer)
    assert wait(stage, wallet, Ended).outcome.text == "Thank you"
    assert [type(event) for event in stage.told[wallet]] == [Offered, Ended]
    assert [card_struct(each.card) for each in stage.all(till, Authorize)] == [card_struct(CARD)]


@each_pair
def test_a_payment_on_a_path_too_narrow_for_the_first_profile(tills, wallets):
    stage, _, wallet, offer = walk_up(tills, wallets, band=(1000, 7600))
    approve(wallet, offer)
    assert wait(stage, wallet, Ended).outcome.status == "approved"


@each_pair
def test_a_slow_acquirer_that_declines(tills, wallets):
    stage, till, wallet, offer = walk_up(tills, wallets, outcome=None)
    approve(wallet, offer)
    wait(stage, wallet, Pending)
    stage.run(10)
    till.decide(offer, Outcome.declined())
    assert wait(stage, wallet, Ended).outcome.status == "declined"


@each_pair
def test_a_card_after_a_cancel_is_not_charged(tills, wallets):
    stage, till, wallet, offer = walk_up(tills, wallets)
    till.cancel()
    approve(wallet, offer)
    assert wait(stage, wallet, Ended).outcome.status == "not-charged"
    assert not stage.all(till, Authorize)


def test_a_released_wallet_pays_a_plain_sale_of_a_till_that_takes_tokens():
    stage = Counter(till := market.till("till"), wallet := Released.wallet("wallet"))
    till.start(PRICE, "0f8fad5b-d9cb-469f-a165-70867728950e", **TAKES_ALL)
    approve(wallet, wait(stage, wallet, Offered).offer)
    till.answer(wait(stage, till, steps.Authorize), RECEIPT, "", ACQUIRER_REFERENCE)
    outcome = wait(stage, wallet, Ended).outcome  # the acquirer's reference follows its text
    assert (outcome.status, outcome.text) == ("approved", "Thank you")


@pytest.mark.parametrize(("kind", "tip_limit"), [("tip", euros(5)), ("open", None), ("hold", None)])
def test_a_released_wallet_refuses_the_other_kinds_of_sale(kind, tip_limit):
    stage = Counter(till := market.till("till"), wallet := Released.wallet("wallet"))
    till.start(PRICE, "S-1", kind=kind, tip_limit=tip_limit, **TAKES_ALL)
    assert wait(stage, wallet, Refused).reason == "offer"
    stage.run(5)
    assert not stage.all(wallet, Offered) and not stage.frames(wallet)


def test_a_released_till_declines_a_token():
    stage = Counter(till := Released.terminal("till"), payer := market.payer("wallet"))
    till.charge(PRICE, "S-1")
    payer.start()
    payer.approve(wait(stage, payer, steps.Confirm), market.token())
    ended = wait(stage, payer, steps.Ended).payment
    assert (ended.status, ended.response_code) == ("declined", "14")
    assert not stage.all(till, Authorize)


@each_band
@pytest.mark.parametrize("tills", [market, Released], ids=["today's", "released"])
def test_a_payment_that_the_release_stored_is_finished_after_an_upgrade(tills, silent):
    _, till, wallet, offer = walk_up(tills, Released, silent)
    record = approve(wallet, offer)
    stage = Stage(till, upgraded := market.wallet("wallet"))
    upgraded.remember(record, unresolved=True)
    upgraded.pay(record)
    assert wait(stage, upgraded, Ended).outcome.status == "approved"
    bands = {ewallet.PROFILES[frame.profile].low_hz >= 17000 for frame in stage.frames(upgraded)}
    assert bands == {silent}


@pytest.mark.parametrize("profile", BULK_PROFILES)
def test_a_released_receiver_ignores_the_bulk_profiles(profile):
    sound = np.array(encode(np.random.default_rng(1).bytes(16384), profile) + encode(b"after"))
    assert [each.payload for each in released_library.receive(sound)] == [b"after"]


@pytest.mark.parametrize("profile", released_library.PROFILES)
@pytest.mark.parametrize("length", [1, 300], ids=["short", "long"])
def test_a_message_goes_both_ways(profile, length):
    payload = np.random.default_rng(length).bytes(length)
    heard = released_library.receive(np.array(encode(payload, profile)), profiles=[profile])
    assert [each.payload for each in heard if each.payload] == [payload]
    heard = receive(released_library.encode(payload, profile), profiles=[profile])
    assert list(filter(None, payloads(heard))) == [payload]
