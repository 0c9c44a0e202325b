"""Hails, lanes and a till that moves on, through sound."""

from array import array

import numpy as np
import pytest
from scipy import signal

import ewallet
import market
from ewallet import Air, Authorize, Ended, Offered
from market import PRICE
from stage import approve, wait

RATE = 48000
HAIL = b"\x18"


def lane(terminal_id, **options):
    key = ewallet.SecretKey.generate()
    request = ewallet.CertificateRequest.for_key(key, "Corner Café", "M-1", terminal_id)
    return ewallet.Terminal(market.ISSUER.certify(request), key, **options)


def amounts(air, wallet, seconds):
    """What the wallet is shown in that time."""
    events = [event for party, event in air.events(seconds) if party is wallet]
    return [event.offer.amount for event in events if isinstance(event, Offered)]


def faster(sound, ppm):
    return signal.resample(np.array(sound) / 32768, round(len(sound) / (1 + ppm / 1e6)))


def sounding(till, heard):
    """The share of the time for which the till plays, while it hears that."""
    blocks = np.reshape(heard[: len(heard) // 480 * 480], (-1, 480))
    return np.mean([(till.push(block), any(till.pull(480)))[1] for block in blocks])


def test_the_louder_till_takes_the_screen_and_keeps_it():
    far, near, wallet = lane("T-1", volume=4), lane("T-2", volume=80), market.wallet()
    air = Air(far, near, wallet)
    far.charge(ewallet.Money("83.10", "EUR"), "S-1")
    wallet.hail()
    faint = wait(air, wallet, Offered, 3).offer
    assert amounts(air, wallet, 3 - air.seconds) == []
    near.charge(PRICE, "S-1")
    loud = wait(air, wallet, Offered, 2).offer
    assert (faint.amount, loud.amount) == (ewallet.Money("83.10", "EUR"), PRICE)
    assert loud.level_db - faint.level_db == pytest.approx(20 * np.log10(80 / 4), abs=3)
    assert amounts(air, wallet, 12) == []
    with pytest.raises(ewallet.StateError) as refusal:
        wallet.approve(faint, market.card())
    assert refusal.value.reason == "offer_gone"

    wallet.stop()
    assert amounts(air, wallet, 5) == [faint.amount]


@pytest.mark.parametrize("silent", [False, True])
@pytest.mark.parametrize("lead", [0, 0.05])
def test_a_till_that_offers_afresh_as_the_payer_approves_says_not_charged(lead, silent):
    """With a lead, the new offer cuts across the reply."""
    till, wallet = market.terminal(), market.wallet()
    air = Air(till, wallet)
    till.charge(PRICE, "S-1", silent=silent)
    wallet.hail(silent=silent)
    sale = wait(air, wallet, Offered).offer
    list(air.events(ewallet.APPROVAL_GUARD))
    approve(wallet, sale, market.card())
    events = [event for _, event in air.events(lead)]
    till.charge(PRICE, "S-2", silent=silent)
    events += [event for _, event in air.events(3 - lead)]
    assert [each.outcome.status for each in events if isinstance(each, Ended)] == ["not-charged"]
    assert not any(isinstance(each, Authorize) for each in events)


@pytest.mark.parametrize("silent", [False, True])
def test_a_till_can_wait_in_silence_for_a_hail(silent):
    till, wallet = market.terminal(), market.wallet()
    tape = array("h")
    air = Air(till, wallet, channel=lambda _, block: tape.extend(block) or block)
    till.charge(PRICE, "S-1", silent=silent, on_hail=True)
    assert amounts(air, wallet, 6) == [] and not any(tape)
    wallet.hail(silent=silent)
    assert amounts(air, wallet, 1.2 if silent else 0.5) == [PRICE]


@pytest.mark.parametrize("ppm", [-9000, 6000])
def test_a_wallet_follows_the_clock_of_a_till_that_has_no_crystal(ppm):
    till = market.terminal(profiles=["tap"], any_clock=False, add_repeats=False)
    wallet = market.wallet()
    till.charge(PRICE, "S-1")
    till.push(b"")
    [offered] = wallet.push(faster(till.pull(RATE), ppm))
    assert offered.offer.rate_error_ppm == pytest.approx(ppm, abs=200)
    wallet.pull(RATE)
    approve(wallet, offered.offer, market.card())
    wallet.push(b"")
    reply = wallet.pull(RATE)
    assert ewallet.decode(reply)[0].rate_error_ppm == pytest.approx(ppm, abs=200)
    assert any(isinstance(event, Authorize) for event in till.push(faster(reply, -ppm)))


def test_an_audible_hail_does_not_play_over_an_inaudible_answer():
    till, wallet = market.terminal(), market.wallet()
    till.charge(PRICE, "S-1", silent=True, on_hail=True)
    wallet.hail()
    assert amounts(Air(till, wallet), wallet, 1.2) == [PRICE]


def test_a_service_can_wait_for_a_hail_too():
    service, client = market.service(), market.client()
    air = Air(service, client)
    service.offer("menu", on_hail=True)
    assert [party for party, _ in air.events(3)] == [service]
    client.hail()
    assert wait(air, client, Offered, 0.5).offer.payload == b"menu"


@pytest.mark.parametrize("silent", [False, True])
def test_a_waiting_till_is_mostly_quiet(silent):
    till = market.terminal()
    till.charge(PRICE, "S-1", silent=silent)
    assert 0.05 < sounding(till, np.zeros(20 * RATE, np.int16)) < 0.15


def test_endless_hails_do_not_keep_a_till_talking():
    till = market.terminal()
    till.charge(PRICE, "S-1", on_hail=True)
    hail = np.pad(np.array(ewallet.encode(HAIL), np.int16), (0, RATE))[:RATE]
    assert sounding(till, np.tile(hail, 20)) > 0.25
    assert 0.05 < sounding(till, np.tile(hail, 40)) < 0.15
