"""Whole payments at the rates of PDM microphones, and with a speaker at a rate of its own."""

from itertools import groupby

import pytest

import ewallet
import market
from market import PRICE, RECEIPT
from stage import Ears, PlainEar, Stage, approve, wait


def pay(terminal, wallet):
    """The wallet's view of the offer, and how many requests it played."""
    ears = (PlainEar(own, latency_ms=0, echo=0, hiss=0.009) for own in (0, 1))
    stage = Stage(terminal, wallet, path=Ears(*ears))
    terminal.charge(PRICE, "S-1")
    offer = wait(stage, wallet, ewallet.Offered, 30).offer
    approve(wallet, offer, market.card())
    assert wait(stage, wallet, ewallet.Ended, 30 - stage.seconds).outcome.text == RECEIPT.text
    return offer, sum(is_playing for is_playing, _ in groupby(map(any, stage.played[wallet])))


@pytest.mark.parametrize(
    ("microphone", "speaker", "profiles"),
    [
        (15625, 15625, "tap"),
        (15625, 15625, "tones"),
        (16125, 16125, "tap"),
        (16125, 16125, "tones"),
        (15625, 48000, None),
        (16125, 15625, None),
        (48000, 16000, None),
        (44100, 32000, None),
    ],
)
def test_a_terminal_is_paid_at_the_first_try(microphone, speaker, profiles):
    terminal = market.terminal(sample_rate=microphone, speaker_rate=speaker, profiles=profiles)
    offer, requests = pay(terminal, market.wallet(profiles=profiles))
    assert requests == 1
    assert abs(offer.rate_error_ppm) < 200


def test_a_wallet_may_have_such_rates_too():
    wallet = market.wallet(sample_rate=15625, speaker_rate=44100)
    assert pay(market.terminal(sample_rate=16125), wallet)[1] == 1


@pytest.mark.parametrize(
    "options",
    [
        {"sample_rate": 15624},
        {"speaker_rate": 15624, "profiles": "tap"},
        {"speaker_rate": 16000, "profiles": "counter"},
    ],
)
def test_the_profiles_must_fit_both_rates(options):
    with pytest.raises(ewallet.Error, match="too low"):
        market.terminal(**options)


def test_air_refuses_a_party_with_two_rates():
    with pytest.raises(ewallet.InputError, match="one rate"):
        ewallet.Air(market.terminal(speaker_rate=44100))
