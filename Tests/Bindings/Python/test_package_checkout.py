"""The package's till and payer, joined in memory. The rules themselves are tested in the core."""

import time
from dataclasses import replace
from datetime import date, timedelta

import pytest

import ewallet
import market
from ewallet import InputError, Money, Outcome, Payer, Payment, Reason, steps
from ewallet._library import lib
from market import PRICE, RECEIPT
from stage import Counter


def test_both_sides_store_and_show_the_same_payment():
    counter = Counter().start()
    paid = counter.paid()
    [sale], [stored] = counter.sales.values(), counter.payments.values()
    assert sale == Payment(
        status="approved",
        time=pytest.approx(time.time(), abs=600),
        amount=PRICE,
        approved=PRICE,
        sale_id="S-1",
        idempotency_key=sale.idempotency_key,
        reference=paid.reference,
        merchant_name="Corner Café",
        merchant_id="M-1",
        terminal_id="T-1",
        card_brand="Visa",
        card_masked="401288******1881",
        text="Thank you",
        response_code="00",
        authorization_code="A1B2C3",
    )
    assert replace(paid, time=sale.time) == replace(stored, time=sale.time, record=None) == sale
    assert stored.record.reveal() and sale.reference.startswith("T-1-")
    assert counter.asked == [(sale.idempotency_key, market.NUMBER, market.CODE)]
    first, second = (
        s.check_code for each in counter.devices for s in counter.all(each, steps.Offer)
    )
    assert first == second and len(first) == 4
    counter.until(counter.till, steps.Quiet)
    counter.until(counter.till, steps.Finished)
    assert market.NUMBER not in repr([*counter.told.values()])


def test_a_declined_sale_is_paid_under_a_new_key_and_then_no_more():
    counter = Counter()
    counter.answer = (Outcome.declined("No funds", "116"),)
    assert counter.start().paid().status == "declined"
    counter.answer = (RECEIPT,)
    assert counter.start().paid().status == "approved"
    declined, approved = counter.sales.values()
    assert declined.response_code == "116" and len({key for key, *_ in counter.asked}) == 2
    ended = counter.start().until(counter.till, steps.Ended)
    assert (ended.payment.reason, ended.past) == (Reason.ALREADY_PAID, approved)
    counter.till.start(PRICE, "S-2")
    assert counter.paid().status == "approved"


@pytest.mark.parametrize(
    ("answer", "status", "reason", "text"),
    [
        ((RECEIPT, "12.50"), "approved", None, "Thank you"),
        ((RECEIPT, "2.50"), "unknown", Reason.OTHER_AMOUNT, "another amount: 2.50"),
        ((RECEIPT, "12.50\0 off"), "unknown", Reason.OTHER_AMOUNT, "12.50"),
        ((Outcome("fine"),), "unknown", Reason.UNCLEAR, "no clear answer"),
        ((Outcome.declined(f"\0\ud800{market.NUMBER}"),), "declined", None, "**1881"),
        ((Outcome.declined("é" * 400),), "declined", None, "é" * 400),
    ],
    ids=["same amount", "less", "a zero", "no status", "an echo", "a long text"],
)
def test_an_answer_is_given_as_it_came(answer, status, reason, text):
    counter = Counter()
    counter.answer = answer
    ended = counter.start().until(counter.till, steps.Ended).payment
    assert (ended.status, ended.reason, Reason.of(ended.text)) == (status, reason, reason)
    assert text in ended.text


@pytest.mark.parametrize(
    ("question", "reason"),
    [
        (steps.Recall, Reason.HISTORY_UNREAD),
        (steps.Confirm, Reason.CASHIER_DECLINED),
        (steps.Store, Reason.TILL_UNRECORDED),
        (steps.Authorize, Reason.NOT_SENT),
    ],
)
def test_a_till_can_be_told_no(question, reason):
    counter = Counter().start(asks_cashier=question is steps.Confirm)
    assert counter.till.reply(counter.until(counter.till, question), False)
    assert counter.until(counter.till, steps.Ended).payment.reason is reason


def test_a_reply_that_comes_too_late_does_nothing():
    counter = Counter().start(acquirer_timeout=0.5)
    asked = counter.until(counter.till, steps.Authorize)
    with pytest.raises(InputError, match="True is no reply to a till's Authorize"):
        counter.till.reply(asked, True)
    store = counter.until(counter.till, steps.Store)
    assert asked.wait == 0.5
    assert not counter.till.answer(asked, RECEIPT) and not counter.till.reply(asked, False)
    counter.till.recall(counter.all(counter.till, steps.Recall)[0], [])
    counter.till.reply(store, False)
    ended = counter.until(counter.till, steps.Ended)
    assert (ended.payment.reason, ended.store_failed) == (Reason.ACQUIRER_LATE, True)


def test_an_offer_that_has_gone_is_not_approved():
    counter = Counter().start()
    shown = counter.until(counter.payer, steps.Confirm)
    with pytest.raises(ewallet.CardError, match="expired"):
        counter.payer.approve(shown, ewallet.Card(market.NUMBER, "01/20"))
    counter.payer.stop()
    assert not counter.payer.approve(shown, market.card())
    [ended] = counter.payer.push(b"")
    assert (ended.payment.status, ended.payment.reason) == ("not-charged", Reason.CANCELLED)


@pytest.mark.parametrize(("age", "status"), [(60, "approved"), (180, "unknown")])
def test_a_payer_that_restarts_finishes_its_payment_while_it_can(age, status):
    counter = Counter().start()
    counter.payments["older"] = Payment(status="declined")
    counter.take(counter.till, counter.until(counter.till, steps.Authorize))
    counter.payer = counter.devices[1] = market.payer()
    _, (key, pending) = counter.payments.items()
    record = ewallet.Record(pending.record.reveal())
    counter.payments[key] = replace(pending, time=pending.time - age, record=record)
    counter.payer.start(patience=5)
    counter.paid()
    _, stored = counter.payments.values()
    assert (stored.status, stored.card_masked) == (status, pending.card_masked)
    assert len(counter.asked) == 1


def test_an_unknown_payment_warns_a_person_and_stops_a_script():
    unknown = Payment(status="unknown", merchant_id="M-1", merchant_name="Corner Café")
    for kind, wishes in (steps.Offer, {}), (steps.Ended, {"limit": PRICE, "unattended": True}):
        counter = Counter().start(wishes=wishes)
        counter.payments["earlier"] = unknown
        step = counter.until(counter.payer, kind)
        assert (step.past, step.payment.amount) == (unknown, PRICE)


@pytest.mark.parametrize(
    ("limit", "exact", "reason"),
    [("12", False, "OUT_OF_BOUNDS"), ("13", True, "OUT_OF_BOUNDS"), ("13", False, "TRIAL")],
)
def test_a_payer_keeps_to_its_limit(limit, exact, reason):
    wishes = {"limit": Money(limit, "EUR"), "exact": exact, "patience": 2}
    assert Counter().start(wishes=wishes, trial=True).paid().reason is Reason[reason]


def test_a_refusal_and_a_certificate_that_runs_out_are_told():
    certificate = market.ISSUER.certify(market.REQUEST, last_day=date(2040, 1, 10))
    till = ewallet.Till(certificate, market.KEY, today=lambda: date(2040, 1, 10) - timedelta(2))
    counter = Counter(till, Payer([])).start(wishes={"patience": 2})
    assert counter.until(till, steps.Offer).certificate_days == 3
    assert counter.until(counter.payer, steps.Ended).refusal.reason == "untrusted"


def test_bad_arguments_are_named_and_leave_the_question_open():
    counter = Counter().start()
    till, step = counter.till, counter.until(counter.till, steps.Recall)
    for cause, call in {
        "sale_id: .*too many": lambda: till.start(PRICE, "S" * 65),
        "acquirer_timeout .* 30 s": lambda: till.start(PRICE, "S", acquirer_timeout=31),
        "patience must": lambda: Payer([]).start(patience=float("nan")),
        "needs a limit": lambda: Payer([]).start(unattended=True),
        "status must": lambda: till.recall(step, [Payment(status="paid", sale_id="S-1")]),
        "each payment must": lambda: till.recall(step, {"key": Payment(status="approved")}),
        "yes must": lambda: till.reply(step, "no"),
    }.items():
        with pytest.raises((InputError, TypeError), match=cause):
            call()
    counter.take(till, step)
    assert counter.paid().status == "approved"


def test_every_reason_and_step_of_the_header_has_its_name():
    def named(prefix):
        return {each.removeprefix(prefix) for each in dir(lib) if each.startswith(prefix)}

    assert named("EW_REASON_") == set(Reason.__members__)
    assert all(Reason.of(reason.text) is reason for reason in Reason)
    in_header = {each.title().replace("_", "") for each in named("EW_STEP_")}
    assert in_header - {"None", "Agree"} == set(steps.__all__) - {"Step"}
