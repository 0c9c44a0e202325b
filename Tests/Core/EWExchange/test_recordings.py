"""A recording of a payment reveals no card, and playing it again charges nothing."""

import pytest

import documented
import market
from documented import ANSWER, OFFER, PENDING, REPLY
from ewallet import Authorize, Card, Ended, Offered, Pending
from market import CARD, PRICE, RECEIPT
from simulator.sound import RATE, to_samples
from stage import Loudspeaker, Stage, approve, pay, wait

NUMBER, CODE, HOLDER = (each.encode() for each in (CARD.number, CARD.security_code, CARD.holder))


class Recorded:
    """An approved payment with every kind of message in it, and the sound of each."""

    def __init__(self):
        self.till, self.wallet = till, wallet = market.terminal("till"), market.wallet("wallet")
        self.air = Loudspeaker()
        self.stage = stage = Stage(till, wallet, self.air, outcome=None)
        till.charge(PRICE, "S-1")
        stage.run(0.6)
        sale = stage.all(wallet, Offered)[0].offer
        self.record = approve(wallet, sale)
        wait(stage, wallet, Pending)
        till.decide(sale, RECEIPT)
        wait(stage, wallet, Ended)
        self.whole = to_samples(stage.sound(self.till) + stage.sound(self.wallet))
        self.frames = stage.frames(self.till, self.wallet)
        self.sounds = {each.payload[0]: self.whole[each.start : each.end] for each in self.frames}
        assert len(self.sounds) == 5

    def replay(self, stage, air, kinds=None):
        """Those messages, or else each of them and then the whole. They are seen to get through."""
        for kind in kinds or self.sounds:
            before = len(stage.told[air])
            while not any(each.payload[0] == kind for each in stage.told[air][before:]):
                assert stage.ms < 30_000
                air.play(self.sounds[kind])
                stage.run(0.6)
        if not kinds:
            air.play(self.whole)
            stage.run(len(self.whole) / RATE + 0.3)


@pytest.fixture(scope="module")
def recorded():
    return Recorded()


def leaks(data):
    """The card's fields that are in `data`, in ASCII or as digits at either half of a byte."""
    pieces = [NUMBER[i : i + 8] for i in range(len(NUMBER) - 7)]
    digits, texts = [*pieces, CODE + b"f"], [*pieces, CODE, HOLDER[:4], HOLDER[-4:]]
    return [d for d in digits if d.decode() in data.hex()] + [t for t in texts if t in data]


def test_no_message_or_record_holds_the_card(recorded):
    assert leaks(b"".join(f.payload for f in recorded.frames) + recorded.record.reveal()) == []
    assert len(leaks(documented.card(NUMBER, 2031, 9, CODE, HOLDER))) == 12


def test_every_card_makes_an_equally_long_reply():
    lengths = set()
    for number, code, holder in [
        ("4222222222222", "", ""),
        ("378282246310005", "1234", "A"),
        ("4111111111111111110", "123", "N" * 46),
    ]:
        till, wallet = market.terminal("till"), market.wallet("wallet")
        stage = Stage(till, wallet)
        pay(stage, Card(number, "01/31", code, holder), think=0)
        lengths |= {len(f.payload) for f in stage.frames(wallet) if f.payload[0] == REPLY}
    assert lengths == {117}


def test_the_same_terminal_charges_nothing_more_now_or_for_its_next_sale():
    own = Recorded()
    stage, till, wallet = own.stage, own.till, own.wallet
    own.replay(stage, own.air)
    till.charge(PRICE, "S-2")
    wait(stage, wallet, Offered)
    own.replay(stage, own.air)
    assert len(stage.all(till, Authorize)) == 1
    assert stage.outcomes(till) == stage.outcomes(wallet) == ["approved"]
    assert [event.offer.sale_id for event in stage.all(wallet, Offered)] == ["S-1", "S-2"]


@pytest.mark.parametrize(
    ("counter", "sale_id", "charges"),
    [(2, "S-1", 0), (1, "S-2", 0), (1, "S-1", 1)],
    ids=["counter kept", "counter lost", "the very same offer, which shows that replays arrive"],
)
def test_a_restarted_terminal_with_a_stuck_random_source(recorded, counter, sale_id, charges):
    till, air = market.terminal("till", counter=lambda: counter), Loudspeaker()
    stage = Stage(till, air)
    till.charge(PRICE, sale_id)
    recorded.replay(stage, air)
    # The envelope is not sealed, so anyone can address the old reply to the new offer.
    (reply,) = (each.payload for each in recorded.frames if each.payload[0] == REPLY)
    air.say(reply[:1] + stage.told[till][0].offer.id.to_bytes(8, "little")[:2] + reply[3:])
    stage.run(0.6)
    assert len(stage.all(till, Authorize)) == charges


def test_an_old_receipt_does_not_answer_a_new_reply_to_the_old_offer(recorded):
    wallet, air = market.wallet("wallet", counter=lambda: 2), Loudspeaker()
    stage = Stage(wallet, air)
    recorded.replay(stage, air, [OFFER])
    approve(wallet, stage.all(wallet, Offered)[0].offer)
    recorded.replay(stage, air, [PENDING, ANSWER])
    recorded.replay(stage, air)
    wallet.stop()
    wait(stage, wallet, Ended)
    assert (stage.outcomes(wallet), stage.all(wallet, Pending)) == (["unknown"], [])


def test_a_restarted_wallet_does_not_show_an_offer_that_it_paid(recorded):
    wallet, air = market.wallet("wallet", counter=lambda: 2), Loudspeaker()
    wallet.remember(recorded.record)
    recorded.replay(stage := Stage(wallet, air), air)
    assert stage.told[wallet] == []
