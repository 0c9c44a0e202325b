"""Whole payments at the rates of PDM microphones, and with a speaker at a rate of its own."""

from fractions import Fraction

import numpy as np
import pytest
from numpy.lib.stride_tricks import sliding_window_view

import ewallet
import market
from market import PRICE, RECEIPT, TRUSTED


class Wire:
    """Turns one side's speaker into the other's microphone, through a sinc of 4 ms."""

    def __init__(self, speaker_rate, microphone_rate):
        self.step, self.phases = Fraction(speaker_rate, microphone_rate).as_integer_ratio()
        reach = speaker_rate // 500
        apart = np.arange(-reach, reach) + 1 - np.arange(self.phases)[:, None] / self.phases
        # As in a codec, the filter is 6 dB down just short of half the lower rate.
        width = 0.97 * min(1, microphone_rate / speaker_rate)
        self.filters = width * np.sinc(width * apart) * np.cos(np.pi / 2 * apart / reach) ** 2
        self.kept, self.played, self.heard = np.zeros(2 * reach), 0, 0

    def carry(self, block):
        sound, start, taps = np.append(self.kept, block), self.played, len(self.kept)
        self.kept, self.played = sound[-taps:], start + len(block)
        first, self.heard = self.heard, -(-self.played * self.phases // self.step)
        places, phases = np.divmod(np.arange(first, self.heard) * self.step, self.phases)
        windows = sliding_window_view(sound, taps)[places - start]
        return np.einsum("ij,ij->i", windows, self.filters[phases])


def pay(terminal, wallet):
    """The wallet's view of the offer, and how many requests it played."""
    noise = np.random.default_rng(1)
    routes = [
        (speaker, hearer, Wire(speaker.speaker_rate, hearer.sample_rate))
        for speaker, hearer in [(terminal, wallet), (wallet, terminal)]
    ]
    terminal.charge(PRICE, "S-1")
    offer, requests, was_playing = None, 0, False
    for tick in range(1, 3000):
        for speaker, hearer, wire in routes:
            block = speaker.pull(tick * speaker.speaker_rate // 100 - wire.played)
            if speaker is wallet:
                requests += any(block) and not was_playing
                was_playing = any(block)
            sound = wire.carry(block) / 4
            for event in hearer.push((sound + noise.normal(0, 200, len(sound))).astype(np.int16)):
                if hearer is terminal and isinstance(event, ewallet.Authorize):
                    terminal.decide(event.sale, RECEIPT)
                elif hearer is wallet and isinstance(event, ewallet.Offered):
                    offer = event.offer
                    wallet.pay(wallet.approve(offer, market.card()))
                elif hearer is wallet and isinstance(event, ewallet.Ended):
                    assert event.outcome.text == RECEIPT.text
                    return offer, requests
    pytest.fail("no outcome in 30 s")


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
    offer, requests = pay(terminal, ewallet.Wallet(TRUSTED, profiles=profiles))
    assert requests == 1
    assert abs(offer.rate_error_ppm) < 200


def test_a_wallet_may_have_such_rates_too():
    wallet = ewallet.Wallet(TRUSTED, sample_rate=15625, speaker_rate=44100)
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
