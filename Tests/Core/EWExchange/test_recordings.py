"""A recording of a payment reveals no card, and playing it again charges nothing."""

import pytest

import documented
import parties
from documented import ANSWER, OFFER, PENDING, REPLY
from parties import APPROVED, CARD, RECEIPT, UNKNOWN, Card
from shop import PRICE, Loudspeaker, outcomes, pay, wait
from simulator.sound import to_samples
from stage import Stage


class Recorded:
    """An approved payment with every kind of message in it, and the sound of each."""

    def __init__(self):
        self.till, self.wallet, self.air = (
            parties.till(outcome=None),
            parties.wallet(),
            Loudspeaker(),
        )
        self.stage = stage = Stage(self.till, self.wallet, self.air)
        self.till.charge(PRICE)
        stage.run(0.6)
        self.record = self.wallet.approve(self.wallet.all("OFFER")[0])
        wait(stage, self.wallet, "PENDING")
        self.till.decide(RECEIPT)
        wait(stage, self.wallet, "OUTCOME")
        self.whole = to_samples(stage.sound(self.till) + stage.sound(self.wallet))
        self.frames = stage.frames(self.till, self.wallet)
        self.sounds = {each.payload[0]: self.whole[each.start : each.end] for each in self.frames}
        assert len(self.sounds) == 5

    def replay(self, stage, air, kinds=None):
        """Those messages, or else each of them and then the whole. They are seen to get through."""
        for kind in kinds or self.sounds:
            air.heard.clear()
            while not any(message[0] == kind for message in air.heard):
                assert stage.ms < 30_000
                air.play(self.sounds[kind])
                stage.run(0.6)
        if not kinds:
            air.play(self.whole)
            stage.run(len(self.whole) / air.rate + 0.3)


@pytest.fixture(scope="module")
def recorded():
    return Recorded()


def leaks(data, card):
    """The card's fields that are in `data`, in ASCII or as digits at either half of a byte."""
    pieces = [card.number[i : i + 8] for i in range(len(card.number) - 7)]
    digits = [*pieces, card.security_code + b"f"]
    texts = [*pieces, card.security_code, card.holder[:4], card.holder[-4:]]
    return [d for d in digits if d.decode() in data.hex()] + [t for t in texts if t in data]


def test_no_message_or_record_holds_the_card(recorded):
    assert leaks(b"".join(each.payload for each in recorded.frames) + recorded.record, CARD) == []
    in_clear = documented.card(CARD.number, 2031, 9, CARD.security_code, CARD.holder)
    assert len(leaks(in_clear, CARD)) == 12


def test_every_card_makes_an_equally_long_reply():
    lengths = set()
    for number, code, holder in [
        (b"4222222222222", b"", b""),
        (b"378282246310005", b"1234", b"A"),
        (b"4111111111111111110", b"123", b"N" * 46),
    ]:
        fields = {"number": number, "security_code": code, "holder": holder}
        till, wallet = parties.till(), parties.wallet()
        stage = Stage(till, wallet)
        pay(stage, till, wallet, Card(expiry_year=2031, expiry_month=1, **fields), think=0)
        lengths |= {f.length for f in stage.frames(wallet) if f.payload[0] == REPLY}
    assert lengths == {117}


def test_the_same_terminal_charges_nothing_more_now_or_for_its_next_sale():
    own = Recorded()
    own.replay(own.stage, own.air)
    own.till.charge(PRICE, b"S-2")
    wait(own.stage, own.wallet, "OFFER")
    own.replay(own.stage, own.air)
    assert len(own.till.all("AUTHORIZE")) == 1
    assert outcomes(own.till) == outcomes(own.wallet) == [APPROVED]
    assert [event.sale_id for event in own.wallet.all("OFFER")] == [b"S-1", b"S-2"]


@pytest.mark.parametrize(
    ("counter", "sale_id", "charges"),
    [(1, b"S-1", 0), (0, b"S-2", 0), (0, b"S-1", 1)],
    ids=["counter kept", "counter lost", "the very same offer, which shows that replays arrive"],
)
def test_a_restarted_terminal_with_a_stuck_random_source(recorded, counter, sale_id, charges):
    till, air = parties.till(counter=counter), Loudspeaker()
    stage = Stage(till, air)
    till.charge(PRICE, sale_id)
    recorded.replay(stage, air)
    # The envelope is not sealed, so anyone can address the old reply to the new offer.
    (reply,) = (each.payload for each in recorded.frames if each.payload[0] == REPLY)
    air.say(reply[:1] + till.events[0].offer_id.to_bytes(8, "little")[:2] + reply[3:])
    stage.run(0.6)
    assert len(till.all("AUTHORIZE")) == charges


def test_an_old_receipt_does_not_answer_a_new_reply_to_the_old_offer(recorded):
    wallet, air = parties.wallet(counter=1), Loudspeaker()
    stage = Stage(wallet, air)
    recorded.replay(stage, air, [OFFER])
    wallet.approve(wallet.all("OFFER")[0])
    recorded.replay(stage, air, [PENDING, ANSWER])
    recorded.replay(stage, air)
    wallet.call("stop")
    wait(stage, wallet, "OUTCOME")
    assert (outcomes(wallet), wallet.all("PENDING")) == ([UNKNOWN], [])


def test_a_restarted_wallet_does_not_show_an_offer_that_it_paid(recorded):
    wallet, air = parties.wallet(counter=1), Loudspeaker()
    wallet.send("remember", recorded.record, 0)
    recorded.replay(Stage(wallet, air), air)
    assert wallet.events == []
