"""`noiseprotocol` plays each side against the library, through sound."""

import re

import pytest

import documented
import ewallet
import market
from documented import ANSWER, HEARD, NOT_USED, OFFER, PENDING, REPLY, REQUEST
from ewallet import Answer, Authorize, Ended, Offered, Outcome, Pending, Request
from market import ISSUER_SECRET, PRICE, TERMINAL_SECRET, secret
from stage import Loudspeaker, Stage, approve, wait
from tools import ROOT

ISSUER = market.ISSUER.public_key.data
HEDGE = (secret("other device"), 77, secret("other entropy"))
PRIVATE = 0x10203
CARD_BYTES = documented.card(b"4012888888881881", 2031, 9, b"739", b"TEST CARDHOLDER")


def service(application, payload):
    texts = (b"M-9", b"T-9", "Café Zoë".encode())
    certified = documented.certificate(
        ISSUER_SECRET, TERMINAL_SECRET, application, 20300615, *texts
    )
    return documented.Service(certified, TERMINAL_SECRET, payload, HEDGE)


def test_their_wallet_pays_our_terminal_and_a_second_is_not_used():
    till, air = market.terminal("till"), Loudspeaker()
    stage = Stage(till, air, outcome=None)
    till.charge(PRICE, "S-1")
    offer = air.hear(stage, OFFER)
    first, second = (documented.Client(1, ISSUER, offer) for _ in range(2))
    assert first.payload == documented.sale(1250, 978, 2, b"S-1")
    sale = stage.told[till][0].offer
    assert (first.offer_id, first.check_code) == (sale.id, int(sale.check_code))

    air.say(first.reply(documented.card(b"378282246310005", 2030, 6, b"1234", b"", True), HEDGE))
    assert first.open(PENDING, air.hear(stage, PENDING)) == b""
    card = stage.all(till, Authorize)[0].card
    assert (card.number, card.security_code, card.is_token) == ("378282246310005", "1234", True)
    assert (card._pointer().expiry_year, card.expiry, card.holder) == (2030, "06/30", "")

    till.decide(sale, Outcome.declined("x" * 37, "51"))
    answer = first.open(ANSWER, air.hear(stage, ANSWER))
    assert answer == documented.outcome(2, b"51", b"", b"x" * 37)
    air.say(second.reply(CARD_BYTES, HEDGE))
    assert second.open(NOT_USED, air.hear(stage, NOT_USED)) == b""
    assert len(stage.all(till, Authorize)) == 1


@pytest.mark.parametrize(
    ("card", "response"),
    [(CARD_BYTES + bytes(range(138)), b"00"), (b"\3" + CARD_BYTES[1:], b"14")],
    ids=["further fields", "another format"],
)
def test_our_terminal_meets_a_later_version_of_the_card(card, response):
    till, air = market.terminal("till"), Loudspeaker()
    stage = Stage(till, air)
    till.charge(PRICE, "S-1")
    client = documented.Client(1, ISSUER, air.hear(stage, OFFER))
    air.say(client.reply(card, HEDGE))
    assert client.open(ANSWER, air.hear(stage, ANSWER))[2:4] == response


@pytest.mark.parametrize(
    ("kind", "payload", "shown"),
    [
        (ANSWER, documented.outcome(1, b"00", b"Z9", b"Thanks"), "approved"),
        (ANSWER, documented.outcome(9, b"00", b"Z9", b"Thanks"), "unknown"),
        (NOT_USED, b"", "not-charged"),
    ],
    ids=["approved", "a later kind", "not used"],
)
def test_our_wallet_pays_their_terminal(kind, payload, shown):
    wallet, air = market.wallet("wallet"), Loudspeaker()
    stage, terminal = Stage(wallet, air), service(1, documented.sale(999_999_999_999, 414, 3, b"x"))
    air.say(terminal.offer)
    assert air.hear(stage, HEARD) == terminal.envelope(HEARD)
    [offer] = [event.offer for event in stage.told[wallet]]
    assert (offer.identity.name, int(offer.check_code)) == ("Café Zoë", terminal.check_code)
    assert str(offer.amount) == "999999999.999 KWD"
    approve(wallet, offer)
    assert terminal.take(air.hear(stage, REPLY)) == CARD_BYTES
    air.say(terminal.seal(PENDING))
    wait(stage, wallet, Pending)
    air.say(terminal.seal(kind, payload))
    wait(stage, wallet, Ended)
    assert stage.outcomes(wallet) == [shown]


def test_their_client_asks_our_service_in_rounds():
    certified = market.certificate(PRIVATE)
    ours = ewallet.Service(certified, market.KEY, max_bytes=20, **market.fixed("kiosk"))
    stage = Stage(ours, air := Loudspeaker())
    ours.offer(b"menu")
    client = documented.Client(PRIVATE, ISSUER, air.hear(stage, OFFER))
    assert client.payload == b"menu"
    for round, request in enumerate([b"first", b"", b"third"]):
        air.say(client.seal(REQUEST, request, round) if round else client.reply(request, HEDGE))
        asked = wait(stage, ours, Request)
        ours.answer(asked, asked.payload[::-1])
        assert client.open(ANSWER, air.hear(stage, ANSWER), round) == request[::-1]


def test_our_client_asks_their_service_in_rounds():
    ours = ewallet.Client(PRIVATE, market.TRUSTED, max_bytes=20, **market.fixed("phone"))
    stage, theirs = Stage(ours, air := Loudspeaker()), service(PRIVATE, b"menu")
    air.say(theirs.offer)
    ours.reply(wait(stage, ours, Offered).offer, b"first")
    assert theirs.take(air.hear(stage, REPLY)) == b"first"
    for round in range(3):
        air.say(theirs.seal(PENDING, round=round))
        wait(stage, ours, Pending)
        air.say(theirs.seal(ANSWER, b"answer %d" % round, round))
        assert wait(stage, ours, Answer).payload == b"answer %d" % round
        ours.ask(b"more")
        assert theirs.open(REQUEST, air.hear(stage, REQUEST), round + 1) == b"more"


def test_the_golden_payment_follows_from_the_document():
    header = (ROOT / "Tests/Golden/vectors/payment.h").read_text()
    golden = {
        name: bytes.fromhex(re.sub("0x|,", "", numbers))
        for name, numbers in re.findall(r"golden_(\w+)\[\d+\] = \{(.*?)\}", header, re.S)
    }
    for name, digits, words in re.findall(r'GOLDEN_(\w+) (?:(\d+)u|"(.*)")', header):
        golden[name.lower()] = int(digits) if digits else words.encode()

    def fields(prefix, names):
        return [golden[f"{prefix}_{name}"] for name in names.split()]

    key, hedge = golden["terminal_secret"], "device_secret counter entropy"
    identity = fields("identity", "application last_day merchant_id terminal_id name")
    certified = documented.certificate(golden["issuer_secret"], key, *identity)
    sale = documented.sale(*fields("amount", "units currency exponent"), golden["sale_id"])
    till = documented.Service(certified, key, sale, fields("terminal", hedge), golden["lifetime"])
    wallet = documented.Client(1, ISSUER, till.offer)
    card = fields("card", "number expiry_year expiry_month security_code holder is_token")
    reply = wallet.reply(documented.card(*card), fields("wallet", hedge))
    till.take(reply)
    outcome = documented.outcome(*fields("outcome", "kind response_code authorization_code text"))
    made = {
        "certificate": certified,
        "offer": till.offer,
        "check_code": till.check_code,
        "heard": wallet.envelope(HEARD),
        "reply": reply,
        "pending": till.seal(PENDING),
        "answer": till.seal(ANSWER, outcome),
        "record": documented.record(0, wallet.answer_key, till.offer, reply),
    }
    assert made == {name: golden[name] for name in made}
