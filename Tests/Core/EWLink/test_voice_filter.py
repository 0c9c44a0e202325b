"""Payments through WebRTC's noise suppression and gain control, on both sides' microphones."""

import pytest

import market
from ewallet import Authorize, Ended, Offered
from market import PRICE
from simulator.voice_filter import VoiceFilter
from stage import Ears, PlainEar, Stage, approve, wait


class FilteredEar(PlainEar):
    def __init__(self, own):
        super().__init__(own)
        self.voice_filter = VoiceFilter()

    def __call__(self, played):
        return self.voice_filter(super().__call__(played))


def shop(profiles, silent=False):
    """Once the filters have settled on the room's noise, a sale begins and the wallet hails."""
    till = market.terminal("till", profiles=profiles)
    wallet = market.wallet("wallet", profiles=profiles)
    stage = Stage(till, wallet, path=Ears(FilteredEar(0), FilteredEar(1)))
    stage.run(2)
    till.charge(PRICE, "S-1", silent=silent)
    wallet.hail(silent=silent)
    return stage, till, wallet


@pytest.mark.parametrize(
    ("profiles", "seconds"),
    [(None, 3), (["counter"], 3), (["tap"], 3), (["noisy"], 10), (["tones"], 30)],
    ids=["any", "counter", "tap", "noisy", "tones"],
)
def test_an_audible_profile_pays(profiles, seconds):
    stage, till, wallet = shop(profiles)
    deadline = stage.seconds + seconds
    approve(wallet, wait(stage, wallet, Offered, seconds).offer)
    assert wait(stage, wallet, Ended, deadline - stage.seconds).outcome.status == "approved"
    assert len(stage.all(till, Authorize)) == 1


def test_the_inaudible_band_is_removed():
    stage, till, wallet = shop(None, silent=True)
    stage.run(5)
    assert stage.frames(till) and not stage.told[wallet]
