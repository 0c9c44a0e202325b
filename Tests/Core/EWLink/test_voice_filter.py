"""Payments through WebRTC's noise suppression and gain control, on both sides' microphones."""

import pytest

import parties
from simulator.voice_filter import VoiceFilter
from stage import PlainEar, Stage


class FilteredEar(PlainEar):
    def __init__(self, own):
        super().__init__(own)
        self.voice_filter = VoiceFilter()

    def __call__(self, played):
        return self.voice_filter(super().__call__(played))


def shop(profiles, silent=False):
    """Once the filters have settled on the room's noise, a sale begins and the wallet hails."""
    till, wallet = parties.till(profiles=profiles), parties.wallet(profiles=profiles)
    stage = Stage(till, wallet, ears=[FilteredEar(0), FilteredEar(1)])
    stage.run(2)
    till.charge(parties.money("12.50", "EUR"), silent=silent)
    wallet.call("hail", silent)
    return stage, till, wallet


@pytest.mark.parametrize(
    ("profiles", "seconds"),
    [([], 3), (["counter"], 3), (["tap"], 3), (["noisy"], 10), (["tones"], 30)],
    ids=["any", "counter", "tap", "noisy", "tones"],
)
def test_an_audible_profile_pays(profiles, seconds):
    stage, till, wallet = shop(profiles)
    wallet.react = lambda event: event.kind == "OFFER" and wallet.approve(event)
    assert stage.run(seconds, lambda: wallet.all("OUTCOME"))
    assert wallet.events[-1].outcome.kind == parties.APPROVED
    assert len(till.all("AUTHORIZE")) == 1


def test_the_inaudible_band_is_removed():
    stage, till, wallet = shop([], silent=True)
    stage.run(5)
    assert stage.frames(till) and not wallet.events
