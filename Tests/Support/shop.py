"""What the tests of the exchange share."""

import numpy as np

import parties
from libewallet import CONSTANTS, Receiver, encode
from parties import APPROVED, CARD
from stage import RATE

PRICE = parties.money("12.50", "EUR")


class Loudspeaker:
    """A device that plays what it is given, and keeps the messages that it hears."""

    rate = RATE

    def __init__(self):
        self.queue, self.receiver, self.heard = np.zeros(0, np.int16), Receiver(), []

    def play(self, samples):
        self.queue = np.concatenate([self.queue, samples])

    def say(self, message):
        self.play(encode(message, "counter"))

    def speak(self, count):
        block, self.queue = self.queue[:count], self.queue[count:]
        return np.pad(block, (0, count - len(block)))

    def listen(self, samples, ms):
        self.heard += [each.payload for each in self.receiver.push(samples) if each.payload]

    def hear(self, stage, kind):
        """The next message with this first byte."""
        self.heard.clear()
        assert stage.run(10, lambda: any(message[0] == kind for message in self.heard))
        return self.heard[-1]


def kiosk_and_phone(**settings):
    """A private application's service and client."""
    application = CONSTANTS["APPLICATION_PRIVATE"]
    kiosk = parties.Party("kiosk", **settings).serving("service", parties.certificate(application))
    return kiosk, parties.Party("phone", **settings).trusting("client", application)


def wait(stage, party, kind, seconds=10):
    """The party's next event of this kind."""
    before = len(party.all(kind))
    assert stage.run(seconds, lambda: len(party.all(kind)) > before), f"no {kind}"
    return party.all(kind)[before]


def outcomes(party):
    return [event.outcome.kind for event in party.all("OUTCOME")]


def pay(stage, till, wallet, card=CARD, think=0.5, seconds=10, **terms):
    """One approved payment. Returns the wallet's record."""
    till.charge(PRICE, **terms)
    offer = wait(stage, wallet, "OFFER", seconds)
    stage.run(think)
    record = wallet.approve(offer, card)
    assert wait(stage, wallet, "OUTCOME", seconds).outcome.kind == APPROVED
    (taken,) = till.all("AUTHORIZE")
    assert (bytes(taken.card), bytes(taken.amount)) == (bytes(card), bytes(PRICE))
    return record
