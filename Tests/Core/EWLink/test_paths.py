"""Payments and an application's own bytes over awkward paths and devices."""

import numpy as np
import pytest
from cryptography.hazmat.primitives.asymmetric.x25519 import X25519PrivateKey, X25519PublicKey

import parties
from documented import ANSWER, HAIL, HEARD, OFFER, REPLY
from parties import APPROVED, NOT_CHARGED, Card, Outcome
from shop import PRICE, kiosk_and_phone, outcomes, pay, wait
from stage import RATE, PlainEar, Stage


def counter_top(till_ear=None, wallet_ear=None, **settings):
    till, wallet = parties.till(**settings), parties.wallet(**settings)
    ears = [PlainEar(0, **till_ear or {}), PlainEar(1, **wallet_ear or {})]
    return Stage(till, wallet, ears=ears), till, wallet


def profiles(stage, party, kind):
    return [frame.profile for frame in stage.frames(party) if frame.payload[0] == kind]


def audible_db(sound):
    power = np.abs(np.fft.rfft(np.pad(sound, RATE // 10))) ** 2
    return 10 * np.log10(power[: len(power) * 17_000 // (RATE // 2)].sum() / power.sum())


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
    certified = parties.certificate(merchant_id=b"M" * 15, terminal_id=b"T" * 8, name=b"N" * 48)
    receipt = Outcome(kind=APPROVED, authorization_code=b"A" * 6, text=b"R" * 84)
    till = parties.till(certified=certified, outcome=receipt, profiles=[profile])
    stage = Stage(till, wallet := parties.wallet())
    card = Card(expiry_year=2031, expiry_month=1, number=b"4111111111111111110", holder=b"H" * 46)
    pay(stage, till, wallet, card, sale_id=b"S" * 20)
    frames = stage.frames(till, wallet)
    assert [(frame.payload[0], frame.length) for frame in frames] == [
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
    ear = {"latency_ms": latency_ms, "echo": echo}
    stage, till, wallet = counter_top(ear, ear)
    pay(stage, till, wallet, think=0)
    kinds = [frame.payload[0] for frame in stage.frames(till, wallet)]
    assert kinds == [OFFER, HEARD, REPLY, ANSWER]


def test_a_reply_that_crosses_an_offer_is_repeated():
    ear = {"latency_ms": 250}
    retries = 0
    for think in np.arange(4.1, 5.2, 0.2):  # the offer repeats 4.2 to 4.6 s after it was heard
        stage, till, wallet = counter_top(ear, ear, profiles=["counter"])
        pay(stage, till, wallet, think=think)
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
    till, wallet = parties.till(rate=till_rate), parties.wallet(rate=wallet_rate)
    pay(stage := Stage(till, wallet), till, wallet, silent=silent)
    assert profiles(stage, till, ANSWER) == [profile]


@pytest.mark.parametrize("deaf", ["till_ear", "wallet_ear"])
def test_a_narrow_path_steps_down_to_tap(deaf):
    stage, till, wallet = counter_top(**{deaf: {"band": (1000, 7600)}})
    pay(stage, till, wallet, think=0)
    assert profiles(stage, till, OFFER)[0] == "counter"
    assert profiles(stage, till, ANSWER) == ["tap"]


@pytest.mark.parametrize("silent", [False, True])
def test_a_hail_is_one_byte_and_its_offer_follows_at_once(silent):
    stage, till, wallet = counter_top()
    till.charge(PRICE, silent=silent, on_hail=True)
    stage.run(1)
    wallet.call("hail", silent)
    wait(stage, wallet, "OFFER")
    hail, offer = stage.frames(till, wallet)
    assert (hail.payload, offer.payload[0]) == (bytes([HAIL]), OFFER)
    assert (offer.start - hail.end) / RATE < 0.15
    assert not silent or max(audible_db(stage.sound(party)) for party in (till, wallet)) < -50


def test_a_din_steps_down_to_tones():
    stage, till, wallet = counter_top()
    stage.ears[0] = Din(0, 14)
    pay(stage, till, wallet, think=0, seconds=40)
    assert list(dict.fromkeys(profiles(stage, wallet, REPLY))) == [
        "counter",
        "tap",
        "noisy",
        "tones",
    ]
    assert profiles(stage, till, ANSWER) == ["tones"]


def test_an_inaudible_payment_stays_so_as_it_steps_down():
    stage, till, wallet = counter_top()
    stage.ears[:] = [Din(0, 12), Din(1, 12)]
    pay(stage, till, wallet, think=0, seconds=40, silent=True)
    assert set(profiles(stage, till, OFFER)) == {"silent", "silent-far"}
    assert profiles(stage, till, ANSWER) == ["silent-far"]
    assert max(audible_db(stage.sound(party)) for party in (till, wallet)) < -50


@pytest.mark.parametrize("profile", ["silent", "silent-far"])
@pytest.mark.parametrize("seconds", [0.05, 0.23])
def test_a_cancelled_inaudible_offer_ends_at_once_without_a_click(profile, seconds):
    stage = Stage(till := parties.till(profiles=[profile]))
    till.charge(PRICE, silent=True)
    assert stage.run(5, lambda: stage.played and stage.played[-1][0].any())
    stage.run(seconds)
    till.call("cancel")
    stage.run(0.1)
    sound = stage.sound(till)
    assert seconds <= len(np.trim_zeros(sound)) / RATE <= seconds + 0.03
    assert audible_db(sound) < -50


def test_of_two_wallets_that_approve_at_once_one_pays():
    till, wallets = parties.till(), [parties.wallet("one"), parties.wallet("two")]
    stage = Stage(till, *wallets)
    till.charge(PRICE)
    stage.run(1)
    for wallet in wallets:
        wallet.approve(wallet.all("OFFER")[0])
    assert stage.run(20, lambda: all(map(outcomes, wallets)))
    assert sorted(map(outcomes, wallets)) == [[APPROVED], [NOT_CHARGED]]
    assert len(till.all("AUTHORIZE")) == 1


def test_a_secure_element_holds_the_key():
    stage = Stage(till := parties.till(key=None), wallet := parties.wallet())
    till.charge(PRICE)
    wallet.approve(wait(stage, wallet, "OFFER"))
    wait(stage, till, "KEY_NEEDED")
    till.call("agree", None)  # it fails once, and the repeated reply asks again
    peer = X25519PublicKey.from_public_bytes(wait(stage, till, "KEY_NEEDED").peer_key)
    stage.run(0.3)
    assert till.all("AUTHORIZE") == []
    till.call("agree", X25519PrivateKey.from_private_bytes(parties.TERMINAL_SECRET).exchange(peer))
    assert wait(stage, wallet, "OUTCOME").outcome.kind == APPROVED


def test_an_application_sends_long_messages_in_rounds():
    service, client = kiosk_and_phone(max_bytes=3000)
    rng = np.random.default_rng(0)
    stage = Stage(service, client)
    service.offer(menu := rng.bytes(700))
    offer = wait(stage, client, "OFFER")
    assert offer.payload == menu
    for round, sizes in enumerate([(3000, 3000), (0, 235), (234, 0), (3000, 1)]):
        request, answer = map(rng.bytes, sizes)
        client.send("ask", request) if round else client.reply(offer, request)
        assert wait(stage, service, "REQUEST").payload == request
        service.answer(answer)
        assert wait(stage, client, "ANSWER").payload == answer
    assert len(service.all("REQUEST")) == len(client.all("ANSWER")) == 4
