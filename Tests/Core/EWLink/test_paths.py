"""Payments and an application's own bytes over awkward paths and devices."""

import numpy as np
import pytest
from cryptography.hazmat.primitives.asymmetric.x25519 import X25519PrivateKey, X25519PublicKey

import ewallet
import market
from documented import ANSWER, HAIL, HEARD, OFFER, REPLY
from ewallet import Answer, Authorize, Card, Ended, Offered, Outcome, Request
from ewallet._keys import key_pointer
from ewallet._library import ffi, lib
from market import PRICE, TERMINAL_SECRET
from simulator.sound import RATE, audible_share
from stage import Ears, PlainEar, Stage, approve, pay, wait


def counter_top(till_ear=None, wallet_ear=None, **settings):
    till, wallet = market.terminal("till", **settings), market.wallet("wallet", **settings)
    path = Ears(till_ear or PlainEar(0), wallet_ear or PlainEar(1))
    return Stage(till, wallet, path=path), till, wallet


def profiles(stage, party, kind):
    return [frame.profile for frame in stage.frames(party) if frame.payload[0] == kind]


class Din(PlainEar):
    """White noise this far above a device's sound, which only the slowest profiles get through."""

    def __init__(self, own, decibels):
        super().__init__(own, echo=0)
        self.level = 0.06 * 10 ** (decibels / 20)

    def __call__(self, played):
        heard = super().__call__(played)
        return (heard + self.rng.normal(0, self.level, len(heard))) / 4


@pytest.mark.parametrize(("profile", "most_seconds"), [("counter", 0.6), ("tap", 1.2)])
def test_the_longest_names_and_ids_take_little_sound(profile, most_seconds):
    certified = market.certificate(merchant_id="M" * 15, terminal_id="T" * 8, name="N" * 48)
    till = ewallet.Terminal(certified, market.KEY, profiles=[profile], **market.fixed("till"))
    wallet = market.wallet("wallet")
    stage = Stage(till, wallet, outcome=Outcome.approved("A" * 6, "R" * 84))
    pay(stage, Card("4111111111111111110", "01/31", holder="H" * 46), sale_id="S" * 20)
    frames = stage.frames(till, wallet)
    assert [(frame.payload[0], len(frame.payload)) for frame in frames] == [
        (OFFER, 255),
        (HEARD, 5),
        (REPLY, 117),
        (ANSWER, 117),
    ]
    assert sum(frame.end - frame.start for frame in frames) / RATE <= most_seconds


@pytest.mark.parametrize("echo", [0, 1, 4], ids=["no echo", "echo", "clipped echo"])
@pytest.mark.parametrize("latency_ms", [0, 250, 500])
def test_latency_and_echo_cause_no_retry(latency_ms, echo):
    """500 ms is 250 to the speaker and 250 from the microphone."""
    stage, till, wallet = counter_top(*(PlainEar(own, latency_ms, echo) for own in (0, 1)))
    pay(stage, think=0)
    kinds = [frame.payload[0] for frame in stage.frames(till, wallet)]
    assert kinds == [OFFER, HEARD, REPLY, ANSWER]


def test_a_reply_that_crosses_an_offer_is_repeated():
    retries = 0
    for think in np.arange(4.1, 5.2, 0.2):  # the offer repeats 4.2 to 4.6 s after it was heard
        stage, _, wallet = counter_top(PlainEar(0, 250), PlainEar(1, 250), profiles=["counter"])
        pay(stage, think=think)
        retries += len(profiles(stage, wallet, REPLY)) - 1
    assert retries > 0


@pytest.mark.parametrize(
    ("till_rate", "wallet_rate", "silent", "profile"),
    [
        (16000, 44100, False, "tap"),
        (48000, 16000, False, "tap"),
        (44100, 48000, False, "counter"),
        (44100, 44100, True, "silent"),
    ],
)
def test_devices_of_other_rates(till_rate, wallet_rate, silent, profile):
    till = market.terminal("till", sample_rate=till_rate)
    wallet = market.wallet("wallet", sample_rate=wallet_rate)
    pay(stage := Stage(till, wallet), silent=silent)
    assert profiles(stage, till, ANSWER) == [profile]


@pytest.mark.parametrize("deaf", ["till_ear", "wallet_ear"])
def test_a_narrow_path_steps_down_to_tap(deaf):
    stage, till, _ = counter_top(**{deaf: PlainEar(int(deaf == "wallet_ear"), band=(1000, 7600))})
    pay(stage, think=0)
    assert profiles(stage, till, OFFER)[0] == "counter"
    assert profiles(stage, till, ANSWER) == ["tap"]


@pytest.mark.parametrize("silent", [False, True])
def test_a_hail_is_one_byte_and_its_offer_follows_at_once(silent):
    stage, till, wallet = counter_top()
    till.charge(PRICE, "S-1", silent=silent, on_hail=True)
    stage.run(1)
    wallet.hail(silent=silent)
    wait(stage, wallet, Offered)
    hail, offer = stage.frames(till, wallet)
    assert (hail.payload, offer.payload[0]) == (bytes([HAIL]), OFFER)
    assert (offer.start - hail.end) / RATE < 0.15
    assert not silent or max(audible_share(stage.sound(party)) for party in (till, wallet)) < -50


def test_a_din_steps_down_to_tones():
    stage, till, wallet = counter_top(Din(0, 14))
    pay(stage, think=0, seconds=40)
    assert list(dict.fromkeys(profiles(stage, wallet, REPLY))) == [
        "counter",
        "tap",
        "noisy",
        "tones",
    ]
    assert profiles(stage, till, ANSWER) == ["tones"]


def test_an_inaudible_payment_stays_so_as_it_steps_down():
    stage, till, wallet = counter_top(Din(0, 12), Din(1, 12))
    pay(stage, think=0, seconds=40, silent=True)
    assert set(profiles(stage, till, OFFER)) == {"silent", "silent-far"}
    assert profiles(stage, till, ANSWER) == ["silent-far"]
    assert max(audible_share(stage.sound(party)) for party in (till, wallet)) < -50


@pytest.mark.parametrize("profile", ["silent", "silent-far"])
@pytest.mark.parametrize("seconds", [0.05, 0.23])
def test_a_cancelled_inaudible_offer_ends_at_once_without_a_click(profile, seconds):
    stage = Stage(till := market.terminal("till", profiles=[profile]))
    till.charge(PRICE, "S-1", silent=True)
    assert stage.run(5, lambda: np.any(stage.played[till][-1:]))
    stage.run(seconds)
    till.cancel()
    stage.run(0.1)
    sound = stage.sound(till)
    assert seconds <= len(np.trim_zeros(sound)) / RATE <= seconds + 0.03
    assert audible_share(sound) < -50


def test_of_two_wallets_that_approve_at_once_one_pays():
    till, wallets = market.terminal("till"), [market.wallet("one"), market.wallet("two")]
    stage = Stage(till, *wallets)
    till.charge(PRICE, "S-1")
    stage.run(1)
    for wallet in wallets:
        approve(wallet, stage.all(wallet, Offered)[0].offer)
    assert stage.run(20, lambda: all(map(stage.outcomes, wallets)))
    assert sorted(map(stage.outcomes, wallets)) == [["approved"], ["not-charged"]]
    assert len(stage.all(till, Authorize)) == 1


class KeylessTerminal(ewallet.Terminal):
    """The package has no secure element, so this hands on the library's question for one."""

    def _describe(self, kind):
        if kind == lib.EW_EVENT_KEY_NEEDED:
            return X25519PublicKey.from_public_bytes(bytes(self._event.peer_key.bytes))
        return super()._describe(kind)


def test_a_secure_element_holds_the_key(monkeypatch):
    def all_but_the_key(name, key):
        return ffi.NULL if key is market.KEY else key_pointer(name, key)

    monkeypatch.setattr("ewallet._party.key_pointer", all_but_the_key)
    till = KeylessTerminal(market.certificate(), market.KEY, **market.fixed("till"))
    stage = Stage(till, wallet := market.wallet("wallet"))
    till.charge(PRICE, "S-1")
    approve(wallet, wait(stage, wallet, Offered).offer)
    wait(stage, till, X25519PublicKey)
    till._call("agree", ffi.NULL)  # it fails once, and the repeated reply asks again
    peer = wait(stage, till, X25519PublicKey)
    stage.run(0.3)
    assert stage.all(till, Authorize) == []
    shared = X25519PrivateKey.from_private_bytes(TERMINAL_SECRET).exchange(peer)
    till._call("agree", ffi.new("ew_key *", [shared]))
    assert wait(stage, wallet, Ended).outcome.status == "approved"


def test_an_application_sends_long_messages_in_rounds():
    service = market.service("kiosk", max_bytes=3000)
    client = market.client("phone", max_bytes=3000)
    rng = np.random.default_rng(0)
    stage = Stage(service, client)
    service.offer(menu := rng.bytes(700))
    offer = wait(stage, client, Offered).offer
    assert offer.payload == menu
    for round, sizes in enumerate([(3000, 3000), (0, 235), (234, 0), (3000, 1)]):
        request, answer = map(rng.bytes, sizes)
        client.ask(request) if round else client.reply(offer, request)
        asked = wait(stage, service, Request)
        assert asked.payload == request
        service.answer(asked, answer)
        assert wait(stage, client, Answer).payload == answer
    assert len(stage.all(service, Request)) == len(stage.all(client, Answer)) == 4
