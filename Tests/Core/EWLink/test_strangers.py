"""Messages on the air that are no part of an exchange."""

import numpy as np
import pytest

import market
from ewallet import Offered, Refused, encode
from simulator.sound import RATE
from stage import Loudspeaker, Stage, wait


def events_for(message):
    stage = Stage(wallet := market.wallet("wallet"), speaker := Loudspeaker())
    speaker.say(message)
    stage.run(0.5)
    return stage.told[wallet]


@pytest.mark.parametrize("text", ["A", "a table for two", "1 café\n" * 30, "Aは日本語です" * 10])
def test_text_is_not_taken_for_an_offer(text):
    assert events_for(text.encode()) == []


def test_another_versions_offer_is_refused_unless_it_is_too_short_for_keys():
    offer = b"A" + np.random.default_rng(0).bytes(64)
    assert [(type(each), each.reason) for each in events_for(offer)] == [(Refused, "version")]
    assert events_for(offer[:-1]) == []


@pytest.mark.parametrize("is_cut", [True, False])
def test_a_long_message_is_waited_for_while_it_lasts(is_cut):
    """Half of its frames are spares, of which a receiver tells nothing."""
    kiosk, phone = market.service("kiosk", max_bytes=4000), market.client("phone", max_bytes=4000)
    stage = Stage(kiosk, phone, speaker := Loudspeaker())
    sound = encode(bytes(4000), "counter", redundancy=50)
    speaker.play(sound := sound[:RATE] if is_cut else sound)
    stage.run(0.5)
    kiosk.offer(b"")
    wait(stage, phone, Offered)
    late = stage.seconds - len(sound) / RATE
    assert 0.5 < late < (2.5 if is_cut else 1.5)
