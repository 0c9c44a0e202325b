"""Seeded sales in which the tills, the wallets, the link and the bank fail at every step.

The tills, payers, clerks, gateway and test bank are the real ones, in one process and in simulated
time. The hosts are this file's, and keep their histories in memory.

Usage: mishaps.py [SALES]
"""

import heapq
import itertools
import sys
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from datetime import date
from decimal import Decimal
from functools import partial
from random import Random
from typing import Any
from unittest import mock

import ewallet
from ewallet import Money, Payment, Reason, steps
from ewallet.tokens import Token
from iso_gateway import Journal, carry_out, reference_of
from iso_link import Layout
from stage import Stage
from testbank_books import Books
from wire import Wire, request_for

SHIFT = 100  # sales, after which all is settled and audited
TODAY, LAYOUT = date(2040, 6, 1), Layout()
RATE, BLOCK = 16000, 800
SILENCE = bytes(2 * BLOCK)
PAID = "approved", "partial"


class Crash(BaseException):
    """A power cut, which no `except Exception` survives."""


def euros(cents: int) -> Money:
    return Money(Decimal(cents).scaleb(-2), "EUR")


class Host:
    """What a till and a wallet have in common: a history that outlasts a crash."""

    def __init__(self, shift: "Shift", name: str) -> None:
        self.shift, self.name, self.is_busy = shift, name, False
        self.history: dict[str, Payment] = {}

    def restart(self) -> None:
        raise NotImplementedError

    def carry_out(self, party: Any, step: steps.Step) -> None:
        raise NotImplementedError

    def store(self, step: steps.Store) -> None:
        self.history[step.payment.idempotency_key] = step.payment

    def take(self, party: Any, due: list[steps.Step]) -> None:
        fails, who = self.shift.fails, type(party).__name__.lower()
        try:
            for step in due:
                if fails(f"{who} crashes at {type(step).__name__}", 0.25):
                    raise Crash
                if isinstance(step, steps.Recall) and fails(f"{who} cannot read", 0.25):
                    party.reply(step, False)
                elif not isinstance(step, steps.Store):
                    self.carry_out(party, step)
                elif fails(f"{who} cannot write", 0.5):
                    party.reply(step, False)
                else:
                    self.store(step)
                    if fails(f"{who} crashes after writing", 0.5):
                        raise Crash
                    # A payer's host must never deny a write that it may yet recall.
                    weight = 0 if who == "payer" else 0.5
                    party.reply(step, not fails(f"{who} is told that a good write failed", weight))
        except Crash:
            self.restart()


class Shop(Host):
    def __init__(self, shift: "Shift", name: str) -> None:
        super().__init__(shift, name)
        self.key = ewallet.SecretKey.generate(shift.random.randbytes)
        request = ewallet.CertificateRequest.for_key(self.key, "Café", "M1", name)
        self.certificate = shift.issuer.certify(request, last_day=date(2041, 1, 1))
        self.journal = Journal(":memory:", shift.time)
        self.restart()

    def restart(self) -> None:
        for key, each in self.history.items():
            if (each.status, each.action) == ("pending", "attempt"):
                self.history[key] = replace(each, status="unknown", text=Reason.TILL_STOPPED.text)
        self.till = ewallet.Till(self.certificate, self.key, **self.shift.options)
        needs = {name: self.shift.options[name] for name in ("counter", "entropy", "clock")}
        self.clerk, self.is_busy, self.is_settled = ewallet.Clerk(**needs), False, False
        self.clerk.start()

    def carry_out(self, party: Any, step: steps.Step) -> None:
        match step:
            case steps.Recall():
                party.recall(step, self.history.values())
            case steps.Confirm():
                if not self.shift.fails("the cashier is away"):
                    party.reply(step, not self.shift.fails("the cashier declines"))
            case steps.Authorize() | steps.FollowUp():
                self.ask(party, step)
            case steps.Ended(payment) if party is self.till:
                self.is_busy = False
                if payment.status == "unknown":
                    self.clerk.start()
            case steps.Finished() if party is self.clerk:
                self.is_settled = True

    def ask(self, party: Any, step: steps.Authorize | steps.FollowUp) -> None:
        shift, request = self.shift, request_for(step, self.history.get(step.payment.original_key))

        def run_gateway() -> None:
            try:
                said = carry_out(request, self.journal, LAYOUT, shift.connect)
            except Crash:
                return
            names = "status", "text", "authorization_code", "response_code"
            outcome = ewallet.Outcome(*(said.get(name, "") for name in names))
            more = said.get("approved_amount", ""), said.get("acquirer_reference", "")
            shift.pass_on("gateway's answer", partial(party.answer, step, outcome, *more))

        if shift.fails("the gateway cannot be started"):
            party.reply(step, False)
            return
        shift.pass_on("till's request", run_gateway)
        if party is self.till and shift.fails("the cashier stops the till"):
            party.stop()
        if shift.fails("the till crashes while the gateway runs"):
            raise Crash

    def follow_up(self) -> None:
        random = self.shift.random
        paid = [each for each in self.history.values() if each.status in PAID]
        if not (attempts := [each for each in paid if each.action == "attempt"][-5:]):
            return
        attempt = random.choice(attempts)
        amount = random.choice([None, euros(random.randint(1, 800))])
        with suppress(ewallet.StateError):  # The clerk may be in the middle of something else.
            if attempt.kind != "hold" or random.random() < 0.3:
                self.clerk.refund(attempt, amount)
            elif random.random() < 0.7:
                self.clerk.complete(attempt, amount)
            else:
                self.clerk.release(attempt)
                self.shift.released.add(attempt.idempotency_key)


class Phone(Host):
    def __init__(self, shift: "Shift", name: str, has_token: bool) -> None:
        super().__init__(shift, name)
        self.has_token = has_token
        self.shown: list[Payment] = []
        self.top_up()
        self.restart()

    def top_up(self) -> None:
        books = self.shift.books
        issue = books.issue_token if self.has_token else books.issue_card
        self.card, self.counter = issue(self.name, euros(2500)), 0

    def restart(self) -> None:
        if isinstance(old := self.card, Token):
            parts = old.number, old.expiry, old.key
            self.card = Token(*parts, sequence=old.sequence, counter=self.counter)
        self.payer = ewallet.Payer([self.shift.issuer.public_key], **self.shift.options)
        if self.is_busy:
            self.payer.start(patience=10)

    def store(self, step: steps.Store) -> None:
        super().store(step)
        self.counter = step.token_counter or self.counter

    def carry_out(self, party: Any, step: steps.Step) -> None:
        random = self.shift.random
        match step:
            case steps.Recall():
                for stale in party.recall(step, self.history.values()):
                    self.history[stale.idempotency_key] = stale
            case steps.Confirm(payment):
                # To approve an offer afresh ends what was shown of it, if that was true until now.
                key, charged = payment.idempotency_key, self.shift.charged(payment)
                self.shown = [each for each in self.shown if each.idempotency_key != key or charged]
                chosen = euros(random.randint(1, 300)) if payment.kind in ("tip", "open") else None
                party.approve(
                    step, self.card, chosen=chosen, welcomes_partial=random.random() < 0.7
                )
            case steps.Sending() | steps.Waiting() if self.shift.fails("the payer gives up"):
                party.stop()
            case steps.Ended(payment):
                self.shown.append(payment)
                self.shift.counts[f"wallet showed: {payment.status}"] += 1
                self.is_busy = payment.status not in PAID and random.random() < 0.3  # to try again
                if self.is_busy:
                    party.start(patience=10)


class Losses:
    """A path on which either side may be deaf for a while."""

    def __init__(self, shift: "Shift") -> None:
        self.shift, self.deaf_until, self.quiet = shift, [0.0, 0.0], 0

    def __call__(self, stage: Stage) -> int:
        shift, (shop, phone) = self.shift, stage.devices
        sounds = [bytes(phone.payer.pull(BLOCK)), bytes(shop.till.pull(BLOCK))]
        self.quiet = self.quiet + 1 if sounds == [SILENCE] * 2 else 0
        for side, (host, party) in enumerate([(shop, shop.till), (phone, phone.payer)]):
            weight = 0.1 if shop.is_busy else 0.6  # for each block, and most in the outcome
            if sounds[side] != SILENCE and shift.fails("sound is lost for a while", weight):
                self.deaf_until[side] = shift.now + shift.random.choice([0.1, 3, 100])
            is_deaf = shift.now < self.deaf_until[side]
            host.take(party, party.push(SILENCE if is_deaf else sounds[side]))
        # Once both have been silent for longer than any reply takes, only a timer can act.
        ms = 1000 * BLOCK // RATE if self.quiet < 6 else 2000
        shift.advance(ms / 1000)
        return ms


class Shift:
    """Two tills of one merchant, each with a history of its own, and six wallets."""

    def __init__(self, seed: int, counts: Counter[str]) -> None:
        self.random, self.counts, self.risk = Random(seed), counts, 0.0
        self.now, self.down_until, self.last_answer = 2.2e9, 0.0, b""
        self.queue: list[tuple[float, float, Callable[[], object]]] = []
        self.released: set[str] = set()
        self.options: Any = {
            "sample_rate": RATE,
            "profiles": ["tap"],
            "any_clock": False,
            "counter": itertools.count(1).__next__,
            "entropy": self.random.randbytes,
            "clock": self.time,
            "today": lambda: TODAY,
        }
        self.issuer = ewallet.Issuer(ewallet.SecretKey.generate(self.random.randbytes))
        self.books = Books(":memory:", lambda: TODAY)
        with mock.patch("secrets.token_bytes", self.random.randbytes):
            self.books.unlock(ewallet.SecretKey.generate())
        self.books.enrol("M1", self.issuer.public_key)
        self.shops = [Shop(self, name) for name in ("T1", "T2")]
        self.phones = [Phone(self, f"P{each}", has_token=each < 4) for each in range(6)]

    def time(self) -> float:
        return self.now

    def fails(self, mishap: str, weight: float = 1) -> bool:
        if happens := self.random.random() < self.risk * weight:
            self.counts[f"mishap: {mishap}"] += 1
        return happens

    def later(self, call: Callable[[], object]) -> None:
        delay = self.random.choice([2, 40, 400]) * self.random.random()
        heapq.heappush(self.queue, (self.now + delay, self.random.random(), call))

    def pass_on(self, what: str, call: Callable[[], object]) -> None:
        if self.fails(f"the {what} is doubled"):
            self.later(call)
        if self.fails(f"the {what} is late", 2):
            self.later(call)
        elif not self.fails(f"the {what} is lost"):
            call()

    def connect(self) -> Wire:
        if self.fails("the bank is down for a while", 0.5):
            self.down_until = self.now + 30 * self.random.random()
        if self.now < self.down_until:
            raise ConnectionRefusedError
        return Wire(self.exchange)

    def exchange(self, data: bytes) -> bytes:
        if self.fails("the gateway crashes before sending"):
            raise Crash
        answers: list[bytes] = []
        self.pass_on("gateway's message", lambda: answers.append(self.at_bank(data)))
        if self.fails("the gateway crashes after sending"):
            raise Crash
        stale, answer = self.last_answer, b"".join(answers)
        self.last_answer = answer or stale
        if self.fails("an earlier answer of the bank's comes again"):
            return stale + answer
        if self.fails("the bank's answer is lost"):
            raise TimeoutError
        return answer[:-1] if self.fails("the bank's answer is cut short") else answer

    def at_bank(self, data: bytes) -> bytes:
        if self.fails("the bank's database fails part of the way"):
            left = itertools.count(self.random.randrange(400), -1)
            self.books.db.set_progress_handler(lambda: next(left) == 0, 1)
        answer = Wire.to_bank(data, self.books, LAYOUT)
        self.books.db.set_progress_handler(None, 0)
        return answer

    def advance(self, seconds: float) -> None:
        self.now += seconds
        while self.queue and self.queue[0][0] <= self.now:
            heapq.heappop(self.queue)[2]()
        for shop in self.shops:
            shop.take(shop.clerk, shop.clerk.poll())

    def sell(self, order: str) -> None:
        random = self.random
        shop, phone = random.choice(self.shops), random.choice(self.phones)
        if random.random() < 0.15:
            phone.top_up()
        kind: Any = random.choice(["plain", "tip", "open", "hold"])
        terms: Any = {"tip_limit": euros(300) if kind == "tip" else None, "on_hail": True}
        terms |= {"asks_cashier": random.random() < 0.2, "partial": random.random() < 0.8}
        amount = euros(random.randint(300, 2000))
        shop.till.start(amount, order, kind=kind, tokens=True, follow_ups=True, **terms)
        phone.payer.start(patience=10)
        shop.is_busy = phone.is_busy = True
        stage = Stage(shop, phone, path=Losses(self))
        assert stage.run(3600, lambda: not (shop.is_busy or phone.is_busy)), "the sale never ends"

    def run(self, sales: int) -> None:
        order = 0
        for _ in range(sales):
            self.risk = self.random.choice([0, 0.03, 0.1])
            order += self.random.random() < 0.8  # or the last order is tried again, at either till
            self.sell(f"{order:036}")
            if self.random.random() < 0.7:
                self.random.choice(self.shops).follow_up()
            for _ in range(8):
                self.advance(0.5)
        self.risk, start = 0, self.now
        for shop in self.shops:
            shop.restart()
        while self.queue or not all(shop.is_settled for shop in self.shops):
            self.advance(2)
            assert self.now < start + 3600, "the clerks never finish"

    def charged(self, payment: Payment) -> int:
        """What the bank's ledger has taken from a payer for an attempt, before any follow-up."""
        query = """SELECT -coalesce(sum(units), 0) FROM ledger JOIN requests ON request = id
            WHERE reference = ? AND account LIKE 'payer %'"""
        return int(
            self.books.db.execute(query, [reference_of(payment.idempotency_key)]).fetchone()[0]
        )

    def audit(self) -> None:
        rows = [each for shop in self.shops for each in shop.history.values()]
        balances, paid = self.books.balances(), [each for each in rows if each.status in PAID]
        assert not any(each.status in ("pending", "unknown") for each in rows), "some are unknown"
        assert not any(each.record for each in rows), "a card's number is still kept"
        assert sum(balances.values()) == 0, "the ledger does not add up"
        takings = sum(each.takings for each in rows)
        assert balances["shop M1", "EUR"] == takings, "the ledger differs from the takings"
        attempts = [each for each in paid if each.action == "attempt"]
        assert len({each.sale_id for each in attempts}) == len(attempts), "an order is paid twice"
        completed = {each.original_key for each in paid if each.action == "completion"}
        holds = [each for each in attempts if each.kind == "hold"]
        held = [each.approved for each in holds if each.idempotency_key not in completed]
        assert sum(each.amount for each in held if each) == sum(
            amount for (account, _), amount in balances.items() if account.startswith("held")
        ), "the ledger differs from the open holds"
        for phone in self.phones:
            for each in [*phone.shown, *phone.history.values()]:
                if each.status in ("pending", "unknown") or not each.idempotency_key:
                    continue
                units = [each.approved.units if each.approved else 0]
                units += [0] * (each.idempotency_key in self.released)
                assert self.charged(each) in units, "a wallet contradicts the bank"
        for each in rows:
            name = each.kind if each.action == "attempt" else each.action
            status = "reversed" if each.reason is Reason.REVERSED else each.status
            self.counts[f"till has: {name}, {status}"] += 1
        self.counts["takings in cents"] += int(takings * 100)


def simulate(sales: int) -> Counter[str]:
    counts: Counter[str] = Counter()
    for seed, done in enumerate(range(0, sales, SHIFT)):
        shift = Shift(seed, counts)
        try:
            with mock.patch("ewallet._checkout.time", shift):  # by which stored payments age
                shift.run(min(SHIFT, sales - done))
            shift.audit()
        except AssertionError as error:
            error.add_note(f"The seed is {seed}.")
            raise
    return counts


if __name__ == "__main__":
    for name, count in sorted(simulate(int(sys.argv[1]) if sys.argv[1:] else 10_000).items()):
        print(f"{count:9,}  {name}")
