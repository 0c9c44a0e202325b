"""The clerk. The core decides what follows a sale, and this module converts its steps."""

import os
import time
from collections.abc import Callable, Iterable
from dataclasses import replace

from . import _values as values
from . import steps
from ._blocks import Gate
from ._cards import read_card
from ._checkout import LONGEST_WAIT, STEPS, Asker, acquirer_ms, payments_in, read_payment
from ._counters import clock_counter
from ._errors import check
from ._history import Payment, id_of
from ._library import ffi, lib
from ._money import Money, optional_money
from ._party import freshness
from ._payment import Outcome
from ._values import Entropy
from .steps import Step

# The fields that a follow-up copies from its original attempt.
_SHARED = (
    *("sale_id", "reference", "card_brand", "card_masked"),
    *("merchant_name", "merchant_id", "terminal_id"),
)


class Clerk(Asker):
    """Reverses unknown attempts, completes holds and refunds, from a till's history.

    Only one clerk at a time may use a history, but a till may run beside it.
    """

    _kind = "clerk"
    _takes_yes = (steps.Store,)

    def __init__(
        self,
        *,
        acquirer_timeout: float = LONGEST_WAIT,
        counter: Callable[[], int] = clock_counter,
        entropy: Entropy = os.urandom,
        clock: Callable[[], float] = time.monotonic,
    ) -> None:
        self._acquirer_ms = acquirer_ms(acquirer_timeout)
        self._counter, self._entropy, self._clock = counter, entropy, clock
        self._handle = self._create("clerk", (lib.EW_MAX_TEXT,), lib.EW_MAX_TEXT)
        self._gate, self._step = Gate(), values.sized("ew_step")
        self._asked: dict[int, Payment] = {}

    def start(self) -> None:
        """Starts to reverse unknown attempts, and to repeat follow-ups that had no clear answer.

        Call it after a restart, and whenever a sale ends as unknown.
        """
        self._call("start", ffi.NULL, ffi.NULL, self._acquirer_ms)

    def complete(self, hold: Payment, amount: Money | None = None) -> None:
        """Starts to charge a hold for `amount`, or by default in full.

        Like `release` and `refund`, it needs a clerk that is new, pausing or finished. The clerk
        then goes on as after `start`.
        """
        self._follow_up(lib.EW_ACTION_COMPLETION, hold, amount)

    def release(self, hold: Payment) -> None:
        """Starts to release a hold without charging it."""
        self._follow_up(lib.EW_ACTION_REVERSAL, hold, None)

    def refund(self, attempt: Payment, amount: Money | None = None) -> None:
        """Starts to refund a sale or a completed hold: `amount`, or else all that is left."""
        self._follow_up(lib.EW_ACTION_REFUND, attempt, amount)

    def _follow_up(self, action: int, original: Payment, amount: Money | None) -> None:
        number = id_of(values.instance("the payment", original, Payment).idempotency_key)
        money = optional_money(amount)
        wish = values.sized("ew_follow_up", action=action, original_id=number, amount=money)
        with self._gate, freshness(self._counter, self._entropy) as fresh:
            check(lib.ew_clerk_start(self._handle, wish, fresh, self._acquirer_ms))
            self._asked = {number: original}

    def recall(self, step: steps.Recall, history: Iterable[Payment]) -> None:
        """Replies to a `Recall` with the stored payments.

        You may pass the whole history. If the step's payment has an `original_key`, only that
        attempt and its follow-ups are read. Otherwise only pending and unknown payments are.

        The clerk leaves a pending attempt alone for ten minutes, because a till may be working on
        it. If you know that the till has stopped, pass the attempt as unknown.
        """
        key = values.instance("step", step, steps.Recall).payment.original_key
        wanted = [
            each
            for each in payments_in(history)
            if (key in (each.idempotency_key, each.original_key) if key else each.has_follow_ups)
            and (key or each.status in ("pending", "unknown"))
        ]
        self._recall(step, {id_of(each.idempotency_key): each for each in wanted})

    def answer(
        self,
        step: steps.FollowUp,
        outcome: Outcome,
        approved_amount: str = "",
        acquirer_reference: str = "",
    ) -> bool:
        """Passes on the acquirer's answer, as `Till.answer` does.

        Approve a reversal only if the attempt has been undone, or will be declined if it reaches
        the acquirer later.
        """
        values.instance("step", step, steps.FollowUp)
        return self._answer(step, outcome, approved_amount, acquirer_reference)

    def poll(self) -> list[Step]:
        """Returns the steps that are due. Call it after each reply, and a few times a second."""
        now, due = round(self._clock() * 1000) & values.MAX_32, []
        with self._gate:
            while kind := lib.ew_clerk_poll(self._handle, now, self._step):
                check(kind)
                due.append(self._describe(kind))
        return due

    def _describe(self, kind: int) -> Step:
        step, known = self._step, {**self._asked, **self._recalled}
        payment, past = read_payment(step), known.get(step.past_id)
        if source := known.get(step.original_id) or past:
            is_original = step.original_id in known
            key = source.idempotency_key if is_original else source.original_key
            shared = {name: getattr(source, name) for name in _SHARED}
            payment = replace(payment, original_key=key, **shared)
        if past and kind == lib.EW_STEP_STORE and payment.action == "reversal":
            news = "status", "reason", "text", "record"
            payment = replace(past, **{name: getattr(payment, name) for name in news})
        fields = [read_card(step.card) if step.card else None] * (kind == lib.EW_STEP_FOLLOW_UP)
        return STEPS[kind](
            payment,
            *fields,
            number=step.number,
            wait=step.wait_ms / 1000,
            past=past,
            store_failed=bool(step.store_failed),
        )
