"""Tokens, kinds of sale and the clerk, through the package. The core's own tests have the rules."""

from dataclasses import replace
from datetime import date, timedelta
from decimal import Decimal

import pytest
from cryptography.hazmat.primitives.ciphers import Cipher, algorithms, modes

import ewallet
import market
from ewallet import Air, Card, Clerk, InputError, Outcome, Reason, TokenError, steps
from ewallet.tokens import Bank, Claim, Proof, Token
from market import BANK, PRICE, RECEIPT, euros
from market import TOKEN_NUMBER as NUMBER
from stage import Counter, approve, wait


def test_a_token_goes_sealed_to_a_wallet_and_pays_for_one_sale():
    line = BANK.issue(NUMBER, "04/49", 7).seal("once and no more", rounds=1000)
    with pytest.raises(ewallet.PasswordError):
        Token.open(line, "some other words")
    token = Token.open(line, "once and no more")
    till, wallet = market.terminal(tokens=True), ewallet.Wallet(market.TRUSTED)
    air = Air(till, wallet)
    till.charge(PRICE, "S-1")
    approve(wallet, wait(air, wallet, ewallet.Offered).offer, token)
    card = wait(air, till, ewallet.Authorize).card
    assert (token.counter, token.expiry, repr(token)) == (1, "04/49", f"<Token {card}>")
    claim = Claim(
        units=1250, currency_number=978, merchant_id="M-1", certificate_issuer=market.TRUSTED[0]
    )
    assert BANK.verify(card.number, card.emv) == BANK.verify(card.number, card.emv, claim)
    for change in (
        {"units": 1251},
        {"currency_number": 840},
        {"merchant_id": "M-2"},
        {"certificate_issuer": ewallet.IssuerKey(b"1" * 32)},
        {"is_hold": True},
        {"today": date.today() + timedelta(5)},
    ):
        with pytest.raises(TokenError):
            BANK.verify(card.number, card.emv, replace(claim, **change))
    for missing in None, b"":
        with pytest.raises(TokenError):
            BANK.verify(card.number, missing)
    with pytest.raises(TokenError, match="cryptogram"):
        Bank(ewallet.SecretKey.generate()).verify(card.number, card.emv)


def test_a_key_store_pays_a_tip_and_a_part_is_approved():
    key = BANK.issue(NUMBER, "04/49", 3).key.reveal()
    token = Token(NUMBER, "04/49", None, sequence=3, counter=8)
    session = Cipher(algorithms.AES(key), modes.ECB()).encryptor().update(token.session_blocks())
    counter = Counter().start(kind="tip", tip_limit=euros(5), tokens=True, partial=True)
    wishes = {"chosen": euros(2), "welcomes_partial": True, "verification": "biometric"}
    step = counter.tender(token, session_key=ewallet.SecretKey(session), **wishes)
    assert BANK.verify(NUMBER, step.card.emv) == Proof(
        units=1450,
        currency_number=PRICE.currency_number,
        day=date.today(),
        sequence=3,
        counter=9,
        kind="tip",
        verification="biometric",
        welcomes_partial=True,
    )
    seen = counter.told[counter.till] + counter.told[counter.payer]
    assert [each.token_counter for each in seen if each.token_counter] == [token.counter]
    assert (step.allows_partial, step.tip_limit, token.key) == (True, euros(5), None)
    counter.till.answer(step, RECEIPT, "13.00", "REF1")
    paid = counter.paid()
    assert (paid.status, paid.approved, paid.acquirer_reference) == ("partial", euros(13), "REF1")
    [sale] = counter.sales.values()
    assert (sale.tip, sale.takings, sale.tip_taken) == (euros(2), 13, Decimal("0.50"))


@pytest.mark.parametrize(
    ("kind", "chosen", "approved", "owed"),
    [
        ("plain", None, "10", euros("2.50")),
        ("plain", None, "12.50", None),
        ("tip", euros(2), "10", euros("2.50")),
        ("tip", euros(2), "12.50", None),
        ("tip", euros(2), "13", None),
        ("open", euros(12), "10", None),
        ("hold", None, "10", None),
    ],
)
def test_only_the_goods_are_owed_after_a_partial_approval(kind, chosen, approved, owed):
    limit = euros(5) if kind == "tip" else None
    counter = Counter().start(kind=kind, tip_limit=limit, partial=True, follow_ups=True)
    step = counter.tender(Card(NUMBER, "04/49"), chosen=chosen, welcomes_partial=True)
    counter.till.answer(step, RECEIPT, approved)
    for party in counter.till, counter.payer:
        ended = counter.until(party, steps.Ended)
        assert (ended.payment.approved, ended.remainder) == (euros(approved), owed)


def test_the_data_of_a_networks_sdk_is_carried_unchanged():
    counter = Counter().start(kind="open", tokens=True)
    shown = counter.until(counter.payer, steps.Confirm)
    sale = counter.payer.sale_data(shown, euros(3))
    made = bytes.fromhex(f"9A03{date.today():%y%m%d} 9F36020001 9F26080102030405060708")
    with pytest.raises(TokenError):
        counter.payer.approve(shown, Card(NUMBER, "04/49", emv=made[:-1]), chosen=euros(3))
    counter.payer.approve(shown, Card(NUMBER, "04/49", is_token=True, emv=made), chosen=euros(3))
    assert counter.until(counter.till, steps.Authorize).card.emv == sale + made
    assert sale.startswith(bytes.fromhex("9F0206000000000300"))


def settle(clerk, history, outcome=RECEIPT):
    """Takes the clerk's steps until it rests. Gives what it sent, and how each try ended."""
    sent, endings = [], []
    while due := clerk.poll():
        for step in due:
            match step:
                case steps.Recall():
                    clerk.recall(step, history.values())
                case steps.Store(payment):
                    history[payment.idempotency_key] = payment
                    clerk.reply(step, True)
                case steps.FollowUp(payment, card):
                    sent.append((payment.action, payment.original_key, card and card.number))
                    clerk.answer(step, outcome)
                case steps.Ended(payment):
                    endings.append(payment.reason or payment.status)
    return sent, endings


def test_a_hold_is_completed_and_refunded_across_a_restart():
    counter, clerk = Counter().start(kind="hold", follow_ups=True), Clerk()
    counter.paid()
    history = counter.sales
    [(key, hold)] = history.items()
    clerk.complete(hold, euros(10))
    assert settle(clerk, history) == ([("completion", key, None)], ["approved"])
    clerk.refund(hold, euros(11))
    assert settle(clerk, history) == ([], [Reason.TOO_MUCH])
    clerk.release(hold)
    assert settle(clerk, history) == ([], [Reason.NO_OPEN_HOLD])
    clerk.refund(hold, euros(4))
    assert settle(clerk, history, Outcome.unknown())[1] == ["unknown"]
    (clerk := Clerk()).start()
    assert settle(clerk, history) == ([("refund", key, None)], ["approved"])
    assert [(each.sale_id, each.takings) for each in history.values()] == [
        ("S-1", takings) for takings in (0, 10, -4)
    ]


def test_an_unknown_sale_is_reversed_after_a_pause():
    counter, now = Counter().start(follow_ups=True), [0]
    counter.answer = (Outcome.unknown(),)
    counter.paid()
    [(key, sale)] = counter.sales.items()
    (clerk := Clerk(clock=lambda: now[0])).start()
    reversal = [("reversal", key, market.NUMBER)]
    assert settle(clerk, counter.sales, Outcome.unknown()) == (reversal, [Reason.REVERSING])
    now[0] += 1
    assert settle(clerk, counter.sales) == (reversal, [Reason.REVERSED])
    news = {"reason": Reason.REVERSED, "text": Reason.REVERSED.text, "record": None}
    assert counter.sales == {key: replace(sale, status="not-charged", **news)}


def test_bad_arguments_are_named():
    till, spent = market.till(), Token(NUMBER, "04/49", None, counter=65535)
    for cause, call in {
        "kind must be one of plain": lambda: till.start(PRICE, "S", kind="gift"),
        "needs a tip_limit": lambda: till.start(PRICE, "S", kind="tip"),
        "needs follow_ups": lambda: till.start(PRICE, "S", kind="hold"),
        "sequence must": lambda: BANK.issue(NUMBER, "04/49", 100),
        "not a token": lambda: Token.open(str(market.TRUSTED[0]), "some other words"),
        "used up|65,535": spent.session_blocks,
    }.items():
        with pytest.raises(InputError, match=cause):
            call()
