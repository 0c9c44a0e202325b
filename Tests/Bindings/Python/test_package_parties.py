"""The package's terminal, wallet, service and client, joined in memory."""

import re
import time
from array import array
from concurrent.futures import ThreadPoolExecutor
from datetime import date

import numpy as np
import pytest

import ewallet
import market
from ewallet import Air, Authorize, Ended, Offered, StateError
from market import PRICE, RECEIPT, TICKETS, TRUSTED
from stage import approve, wait
from tools import ROOT


def offered(channel=None, silent=False, **options):
    terminal, wallet = market.terminal(**options), market.wallet(**options)
    terminal.charge(PRICE, "S-1", silent=silent)
    air = Air(terminal, wallet, channel=channel)
    return air, terminal, wallet, wait(air, wallet, Offered).offer


def test_the_golden_payment_is_exact():
    text = (ROOT / "Tests/Golden/vectors/payment.h").read_text()
    arrays = re.findall(r"golden_(\w+)\[\d+\] = \{(.*?)\}", text, re.DOTALL)
    golden = {name: bytes.fromhex(re.sub("0x|,", "", body)) for name, body in arrays}

    hearing = {"any_clock": True, "add_repeats": True}  # the package's defaults
    terminal, wallet = market.terminal("till", **hearing), market.wallet("wallet", **hearing)
    tapes = {terminal: array("h"), wallet: array("h")}
    air = Air(terminal, wallet, channel=lambda party, block: tapes[party].extend(block) or block)

    terminal.charge(PRICE, "S-1")
    sale = wait(air, wallet, Offered).offer
    record = approve(wallet, sale)
    wait(air, wallet, ewallet.Pending)
    terminal.decide(sale, RECEIPT)
    assert wait(air, wallet, Ended).outcome == ewallet.Outcome(
        "approved", "Thank you", "A1B2C3", "00"
    )
    assert (sale.check_code, record.reveal()) == ("1309", golden["record"])
    played = {message.payload for tape in tapes.values() for message in ewallet.decode(tape)}
    assert played >= {golden[name] for name in ("offer", "reply", "pending", "answer")}


@pytest.mark.parametrize(
    ("outcome", "settings"),
    [
        (RECEIPT, {"silent": True}),
        (ewallet.Outcome.declined("No funds", "51"), {"sample_rate": 22050}),
        (ewallet.Outcome.unknown("Timed out"), {"profiles": ["tap"]}),
    ],
)
def test_both_sides_agree_through_noise(outcome, settings):
    noise = np.random.default_rng(1)

    def channel(_, block):
        return np.array(block) / 1e5 + noise.normal(0, 0.005, len(block))

    air, terminal, wallet, sale = offered(channel, **settings)
    assert (sale.amount, sale.sale_id, sale.identity.name) == (PRICE, "S-1", "Corner Café")
    approve(wallet, sale, market.card())
    asked = wait(air, terminal, Authorize)
    card = asked.card
    fields = card.number, card.expiry, card.security_code, card.holder, card.is_token
    assert fields == (market.NUMBER, "09/49", market.CODE, market.HOLDER, False)
    assert market.NUMBER not in repr(asked) and market.HOLDER not in repr(asked)
    terminal.decide(asked.sale, outcome)
    ended = wait(air, terminal, Ended)
    assert ended == wait(air, wallet, Ended)
    assert (ended.sale, ended.outcome.status, ended.outcome.text) == (
        sale,
        outcome.status,
        outcome.text,
    )
    with pytest.raises(StateError, match="does not fit"):
        terminal.decide(sale, RECEIPT)


def test_a_stored_record_resumes_after_a_restart():
    _, terminal, wallet, sale = offered()
    stored = wallet.approve(sale, market.card()).reveal()
    wallet = market.wallet()
    wallet.pay(ewallet.Record(stored))
    air = Air(terminal, wallet)
    terminal.decide(wait(air, terminal, Authorize).sale, RECEIPT)
    ended = wait(air, wallet, Ended)
    assert (ended.sale, ended.outcome.status) == (sale, "approved")

    wallet = market.wallet()
    wallet.remember(ewallet.Record(stored), unresolved=True)
    terminal.charge(PRICE, "S-2")
    assert wait(Air(terminal, wallet), wallet, Offered).offer.unresolved
    for damaged in (b"", stored[:-1]):
        with pytest.raises(ewallet.InputError, match="record"):
            wallet.pay(ewallet.Record(damaged))


def test_stopping_and_cancelling():
    air, terminal, wallet, sale = offered()
    wallet.approve(sale, market.card())
    wallet.stop()
    assert wait(air, wallet, Ended).outcome.status == "not-charged"
    with pytest.raises(StateError) as refusal:
        wallet.approve(sale, market.card())
    assert refusal.value.reason == "offer_gone"
    terminal.cancel()
    with pytest.raises(StateError):
        terminal.cancel()


@pytest.mark.parametrize(
    ("wallet", "reason"),
    [
        (ewallet.Wallet([]), "untrusted"),
        (market.wallet(today=lambda: date(2099, 1, 1)), "certificate_expired"),
    ],
)
def test_a_refusal_has_its_reason(wallet, reason):
    terminal = market.terminal()
    terminal.charge(PRICE, "S-1")
    assert wait(Air(terminal, wallet), wallet, ewallet.Refused).reason == reason


def test_a_clock_that_is_not_set_is_named():
    epoch = date(1970, 1, 1)
    for call in (
        lambda: market.card().check(epoch),
        lambda: market.ISSUER.certify(market.REQUEST).check(TRUSTED, epoch),
        lambda: market.terminal(today=lambda: epoch).charge(PRICE, "S-1"),
        lambda: market.wallet(today=lambda: epoch).push(b""),
    ):
        with pytest.raises(ewallet.InputError, match="clock is not set") as refusal:
            call()
        assert (type(refusal.value), refusal.value.reason) == (ewallet.ClockError, "clock")


def test_time_is_told_by_the_sound_or_by_a_clock():
    terminal = market.terminal()
    terminal.charge(PRICE, "S-1", lifetime=2)
    air = Air(terminal)
    wait(air, terminal, ewallet.Expired)
    assert air.seconds == pytest.approx(2, abs=0.5)

    now = [2**32 / 1000 - 1]
    terminal = market.terminal(clock=lambda: now[0])
    terminal.charge(PRICE, "S-1", lifetime=2)
    air = Air(terminal)
    assert [type(event) for _, event in air.events(5)] == [Offered]
    now[0] += 10
    assert [type(event) for _, event in air.events(1)] == [ewallet.Expired]


def test_one_long_push_loses_no_offer():
    terminal, wallet = market.terminal(), market.wallet()
    terminal.charge(PRICE, "S-1")
    terminal.push(b"")
    sound = terminal.pull(48000) + ewallet.encode(b"\x00") * 3
    assert [event.offer.amount for event in wallet.push(sound + array("h", bytes(9600)))] == [PRICE]


def test_requests_and_answers_short_and_long():
    service, client = market.service(), market.client()
    air = Air(service, client, ewallet.Client(TICKETS + 1, TRUSTED))
    service.offer("menu")
    made, heard = wait(air, service, Offered), wait(air, client, Offered)
    assert (made, heard.offer.payload) == (heard, b"menu")
    client.reply(heard.offer, b"")
    for asked, answer in ((b"", bytes(range(256)) * 4), (b"secret", b"")):
        if asked:
            client.ask(asked)
        request = wait(air, service, ewallet.Request)
        assert request.payload == asked and "secret" not in repr(request)
        with pytest.raises(ewallet.InputError, match="max_bytes is 1024"):
            service.answer(request, bytes(1025))
        service.answer(request, answer)
        assert wait(air, client, ewallet.Answer).payload == answer
    wait(air, service, ewallet.Finished, 40)


@pytest.mark.parametrize("ending", [ewallet.NoAnswer, ewallet.NotUsed])
def test_a_request_that_is_not_answered(ending):
    service, client = market.service(), market.client()
    air = Air(service, client)
    service.offer()
    offer = wait(air, client, Offered).offer
    service.cancel()
    client.reply(offer, "x")
    assert wait(air if ending is ewallet.NotUsed else Air(client), client, ending, 120)


@pytest.mark.parametrize("was_answered", [False, True])
def test_a_client_whose_service_moves_on_soon_has_its_answer_or_the_next_offer(was_answered):
    service, client, deaf = market.service(), market.client(), []
    air = Air(service, client, channel=lambda to, block: bytes(960) if to in deaf else block)
    service.offer()
    client.reply(wait(air, client, Offered).offer, "x")
    if was_answered:
        service.answer(wait(air, service, ewallet.Request), "y")
        deaf.append(client)
    else:
        list(Air(client).events(0.5))
    service.offer("next")
    list(air.events(0.3))
    deaf.clear()
    wait(air, client, ewallet.Answer if was_answered else ewallet.NotUsed, 6)
    client.stop()
    assert wait(air, client, Offered, 3).offer.payload == b"next"


def test_a_wallet_whose_terminal_restarts_goes_on_asking():
    terminal, wallet = market.terminal(), market.wallet()
    terminal.charge(PRICE, "S-1")
    approve(wallet, wait(Air(terminal, wallet), wallet, Offered).offer, market.card())
    list(Air(wallet).events(0.5))
    terminal = market.terminal()
    terminal.charge(PRICE, "S-2")
    air = Air(terminal, wallet)
    assert wait(air, wallet, Ended, 120).outcome.status == "unknown" and air.seconds > 70


@pytest.mark.parametrize(
    ("misuse", "kind", "cause"),
    [
        (lambda: market.terminal().charge(12.5, "S"), TypeError, "amount must be of type Money"),
        (lambda: market.terminal().charge(PRICE, "S" * 21), ValueError, "sale_id: .*too many"),
        (lambda: market.terminal().charge(PRICE, "S\0X"), ValueError, "sale_id: .*not allowed"),
        (lambda: market.terminal().charge(PRICE, "S", lifetime=0), ValueError, "lifetime"),
        (lambda: market.terminal(rate=8000), TypeError, "unexpected keyword argument 'rate'"),
        (lambda: market.terminal(counter=7), TypeError, "counter must be a function"),
        (lambda: market.terminal(profiles="desk"), ValueError, "profile"),
        (lambda: market.service(entropy=lambda _: b"").offer(), ValueError, "entropy.*32 bytes"),
        (lambda: market.service(clock=lambda: 1 / 0).push(b""), ZeroDivisionError, "zero"),
        (lambda: ewallet.Wallet(TRUSTED[0]), TypeError, "a list of IssuerKey"),
        (lambda: ewallet.Wallet(TRUSTED * 33), ValueError, "issuers must be from 0 to 32"),
        (lambda: Air(market.terminal(sample_rate=44100), market.terminal()), ValueError, "rate"),
    ],
)
def test_misuse_is_refused_by_name(misuse, kind, cause):
    with pytest.raises(kind, match=cause):
        misuse()


def test_a_call_from_within_a_call_is_refused_and_not_stuck():
    service = market.service(counter=lambda: service.cancel())
    with pytest.raises(StateError, match="same thread"):
        service.offer()
    assert service.push(b"") == []


def test_a_counter_that_repeats_is_refused_and_the_usual_one_never_does():
    service = market.service(counter=lambda: 5)
    service.offer()
    with pytest.raises(StateError, match="counter"):
        service.offer()
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(market.service().offer, [b""] * 100))


def test_a_file_counter_goes_on_from_its_file_whatever_the_clock(tmp_path):
    path = tmp_path / "counter"
    assert ewallet.FileCounter(path)() == pytest.approx(time.time() * 1000, rel=1e-3)
    path.write_text(f"ewallet-counter-1:{10**15:020}\n")
    with ThreadPoolExecutor(4) as pool:
        numbers = pool.map(lambda _: ewallet.FileCounter(path)(), range(8))
    assert sorted(numbers) == [10**15 + step for step in range(1, 9)]
    path.write_text("my notes")
    with pytest.raises(StateError, match="not a counter's file"):
        market.service(counter=ewallet.FileCounter(path)).offer()
    assert path.read_text() == "my notes"
