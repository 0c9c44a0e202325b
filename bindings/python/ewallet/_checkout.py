"""The till and the payer. The core applies the rules of a sale, and this converts its steps."""

import re
import time
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any, Unpack

from . import _values as values
from . import steps
from ._cards import Card, read_card
from ._certificates import Certificate, IssuerKey, Revocations
from ._codes import ACTIONS, KINDS, STATUSES, VERIFICATIONS, SaleKind, Verification, code_of
from ._errors import InputError, check, explain, reason_for
from ._history import Payment, Reason, write_past
from ._keys import SecretKey, key_pointer
from ._library import ffi, lib
from ._money import Money, optional_money, read_money, write_money
from ._objects import Object
from ._party import Options, Party, Refused
from ._payment import Outcome, read_record
from .steps import Step
from .tokens import Token

LONGEST_WAIT: float = lib.EW_MAX_ACQUIRER_MS / 1000
STEPS: dict[int, type[Step]] = {
    getattr(lib, "EW_STEP" + re.sub("(?=[A-Z])", "_", kind.__name__).upper()): kind
    for kind in Step.__subclasses__()
}
_CODES = {status: code for code, status in STATUSES.items()}


def _money(struct: Any) -> Money | None:
    return read_money(struct) if struct else None


def read_payment(step: Any) -> Payment:
    texts = ["sale_id", "idempotency_key", "reference", "text"]
    texts += ["response_code", "authorization_code", "acquirer_reference"]
    strings = {name: getattr(step, name) for name in texts}
    if till := step.identity:
        strings.update(
            merchant_name=till.name, merchant_id=till.merchant_id, terminal_id=till.terminal_id
        )
    if step.label:
        strings.update(card_brand=step.label.brand, card_masked=step.label.masked)
    return Payment(
        status=STATUSES[step.status],
        time=time.time(),
        action=ACTIONS[step.action],
        kind=KINDS[step.kind],
        amount=_money(step.amount),
        tip=_money(step.tip),
        approved=_money(step.approved),
        has_follow_ups=bool(step.has_follow_ups),
        reason=Reason(step.reason) if step.reason else None,
        record=read_record(step.record, step.record_length) if step.record else None,
        **{name: values.string(each) for name, each in strings.items() if each},
    )


def _milliseconds(name: str, seconds: float, most: int) -> int:
    if isinstance(seconds, bool) or not isinstance(seconds, int | float):
        raise values.wrong_type(name, "a number of seconds", seconds)
    if not 0.001 <= seconds <= most / 1000:
        raise InputError(f"{name} must be from 0.001 to {most // 1000} seconds")
    return round(seconds * 1000)


def acquirer_ms(timeout: float) -> int:
    return _milliseconds("acquirer_timeout", timeout, lib.EW_MAX_ACQUIRER_MS)


def payments_in(history: Iterable[Payment]) -> list[Payment]:
    return [values.instance("each payment", each, Payment) for each in history]


def _is_taken(result: int) -> bool:
    """Whether the core accepted a reply. A late reply is not an error, so it returns False."""
    if result in (lib.EW_ERROR_ORDER, lib.EW_ERROR_OFFER_GONE):
        return False
    check(result)
    return True


class Asker(Object):
    """Takes the replies to a till's, a payer's or a clerk's questions."""

    _takes_yes: tuple[type[Step], ...]
    _recalled: Mapping[int, Payment] = {}  # by their ids in the library

    def reply(self, step: Step, yes: bool) -> bool:
        """Replies to a question. Returns False, and does nothing, if it is no longer open."""
        number = values.instance("step", step, Step).number
        if values.instance("yes", yes, bool) and not isinstance(step, self._takes_yes):
            raise InputError(f"True is no reply to a {self._kind}'s {type(step).__name__}")
        with self._gate:
            return self._reply(number, yes)

    def _reply(self, number: int, yes: bool) -> bool:
        return _is_taken(getattr(lib, f"ew_{self._kind}_reply")(self._handle, number, yes))

    def _write_past(self, payment: Payment, number: int, now: float) -> tuple[Any, ...]:
        return write_past(payment, number, now)

    def _recall(self, step: steps.Recall, payments: dict[int, Payment]) -> list[Payment]:
        """Passes the payments to the core and replies. Returns those that it treats as unknown."""
        number, now = values.instance("step", step, steps.Recall).number, time.time()
        structs = [self._write_past(each, id, now) for id, each in payments.items()]
        recall = getattr(lib, f"ew_{self._kind}_recall")
        with self._gate:
            results = [recall(self._handle, number, past) for past, *_ in structs]
            if all(map(_is_taken, results)) and self._reply(number, True):
                self._recalled = payments
        pairs = zip(payments.values(), results, strict=True)
        return [payment for payment, result in pairs if result == lib.EW_OUTCOME_UNKNOWN]

    def _answer(self, step: Step, outcome: Outcome, amount: str, reference: str) -> bool:
        status = values.instance("outcome", outcome, Outcome).status
        names = "text", "response_code", "authorization_code"
        said = {name: getattr(outcome, name) for name in names}
        said |= {"approved_amount": amount, "acquirer_reference": reference}
        texts = {name: values.loose_text(name, each) for name, each in said.items()}
        answer = values.sized("ew_answer", status=_CODES.get(status, 0), **texts)
        give = getattr(lib, f"ew_{self._kind}_answer")
        with self._gate:
            return _is_taken(give(self._handle, step.number, answer))


class _Checkout(Party[Step], Asker):
    _event_type = "ew_step"

    def stop(self) -> None:
        """Ends the payment as soon as it can. Go on taking steps until `Ended`."""
        self._call("stop")

    def _describe(self, kind: int) -> Step:
        step = self._event
        card = [read_card(step.card, values.read(step.emv, step.emv_length))] if step.card else []
        return STEPS[kind](
            read_payment(step),
            *card,
            number=step.number,
            wait=step.wait_ms / 1000,
            past=self._recalled.get(step.past_id),
            check_code=f"{step.check_code:04}" if step.identity else "",
            certificate_days=step.certificate_days,
            refusal=Refused(reason_for(step.error), explain(step.error)) if step.error else None,
            store_failed=bool(step.store_failed),
            tip_limit=_money(step.tip_limit),
            remainder=_money(step.remainder),
            allows_partial=bool(step.allows_partial),
            token_counter=step.token_counter,
        )


class Till(_Checkout):
    """The merchant's side of a payment. `push` returns the steps that your program must carry out.

    It copies `key`, which you may then close. `Party` lists the keywords.
    """

    _kind = "till"
    _takes_yes = steps.Store, steps.Confirm

    def __init__(
        self, certificate: Certificate, key: SecretKey, **options: Unpack[Options]
    ) -> None:
        self._open_link(0, options)
        self._open_certified((lib.EW_MAX_TEXT,), certificate, key, options, sizing_last=True)

    def start(
        self,
        amount: Money,
        sale_id: str,
        *,
        kind: SaleKind = "plain",
        tip_limit: Money | None = None,
        tokens: bool = False,
        partial: bool = False,
        follow_ups: bool = False,
        asks_cashier: bool = False,
        trial: bool = False,
        acquirer_timeout: float = LONGEST_WAIT,
        lifetime: int = 90,
        silent: bool = False,
        on_hail: bool = False,
    ) -> None:
        """Starts a sale, replacing any sale that has not yet received a card.

        `sale_id` identifies the order, which is paid at most once. `kind` is "plain", "tip" (the
        payer may add up to `tip_limit`), "open" (the payer chooses up to `amount`) or "hold".

        `tokens`, `partial` and `follow_ups` say whether the acquirer takes tokens, partial
        approvals, and reversals, completions and refunds. `acquirer_timeout` is in seconds, up to
        the default of 30. `asks_cashier` adds a `Confirm` step for each card. `trial` approves
        every card without an `Authorize` step, so no money moves.

        The offer plays for `lifetime` seconds. `silent` keeps the sound above 17 kHz, and `on_hail`
        plays nothing until a wallet hails.
        """
        if (kind == "tip") != (tip_limit is not None):
            raise InputError('a sale of the kind "tip" needs a tip_limit, and no other takes one')
        if kind == "hold" and not (follow_ups or trial):
            raise InputError("a hold needs follow_ups, or it could never be completed")
        takes = {
            lib.EW_TAKES_TOKENS: tokens,
            lib.EW_TAKES_PARTIAL: partial,
            lib.EW_TAKES_FOLLOW_UPS: follow_ups,
        }
        limit = optional_money(tip_limit)
        name = ffi.new("char[]", values.text("sale_id", sale_id))
        sale = values.sized(
            "ew_sale",
            amount=write_money(amount)[0],
            id=name,
            asks_cashier=bool(asks_cashier),
            is_trial=bool(trial),
            acquirer_ms=acquirer_ms(acquirer_timeout),
            kind=code_of("kind", kind, KINDS),
            tip_limit=limit,
            takes=sum(bit for bit, is_set in takes.items() if is_set),
        )
        terms = self._terms(lifetime, silent, on_hail)
        with self._fresh() as fresh:
            result = lib.ew_till_start(self._handle, sale, terms, fresh)
        check(result, "sale_id" if result in values.TEXT_ERRORS else "")

    def recall(self, step: steps.Recall, history: Iterable[Payment]) -> None:
        """Replies with the stored payments. Only those with the step's sale id count."""
        sale_id = values.instance("step", step, steps.Recall).payment.sale_id
        same = [each for each in payments_in(history) if each.sale_id == sale_id]
        self._recall(step, dict(enumerate(same, 1)))

    def answer(
        self,
        step: steps.Authorize,
        outcome: Outcome,
        approved_amount: str = "",
        acquirer_reference: str = "",
    ) -> bool:
        """Passes on the acquirer's answer. Returns False if it is too late: the sale is unknown.

        If `approved_amount` is less than was asked and the step `allows_partial`, the approval is
        partial. Any other difference in the amount makes the sale unknown.
        """
        values.instance("step", step, steps.Authorize)
        return self._answer(step, outcome, approved_amount, acquirer_reference)


class Payer(_Checkout):
    """The wallet's side of a payment. `push` returns the steps that your program must carry out.

    It pays only tills that one of `issuers` has certified. `Party` lists the keywords.
    """

    _kind = "payer"
    _takes_yes = (steps.Store,)

    def __init__(self, issuers: Iterable[IssuerKey], **options: Unpack[Options]) -> None:
        self._open_link(0, options)
        self._open_trusting((), issuers, options)

    def start(
        self,
        *,
        limit: Money | None = None,
        exact: bool = False,
        unattended: bool = False,
        patience: float | None = None,
        silent: bool = False,
    ) -> None:
        """Starts a payment, or resumes one that a restart interrupted.

        Offers above `limit` are skipped, and with `exact` so are those below it. Set `unattended`
        if a program approves and not a person: the payer then stops if an earlier payment to the
        merchant is unknown. It gives up after `patience` seconds without an offer, 120 by default.
        `silent` hails above 17 kHz.
        """
        if limit is None and (exact or unattended):
            raise InputError("a payment that is exact or unattended needs a limit")
        money = optional_money(limit)
        wishes = values.sized(
            "ew_wishes",
            limit=money,
            is_exact=bool(exact),
            is_unattended=bool(unattended),
            silent=bool(silent),
        )
        if patience is not None:
            wishes.patience_ms = _milliseconds("patience", patience, values.MAX_32)
        self._call("start", wishes)

    def recall(self, step: steps.Recall, history: Iterable[Payment]) -> list[Payment]:
        """Replies to a `Recall` with the stored payments, oldest first.

        Pass at least the latest 16, and all that are pending or unknown. It returns the pending
        ones that are too old to resume, marked as unknown. Store those.
        """
        reason = Reason.WALLET_STOPPED
        stale = self._recall(step, dict(enumerate(payments_in(history)[::-1], 1)))
        return [replace(each, status="unknown", reason=reason, text=reason.text) for each in stale]

    def _write_past(self, payment: Payment, number: int, now: float) -> tuple[Any, ...]:
        try:
            return write_past(payment, number, now)
        except InputError:  # A till may have asked in a currency that is newer than this library.
            return write_past(replace(payment, amount=None, tip=None, approved=None), number, now)

    def revoke(self, revocations: Revocations) -> None:
        """Refuses the listed tills from now on. An older list cannot replace a newer one."""
        self._revoke(revocations)

    def sale_data(self, step: steps.Offer | steps.Confirm, chosen: Money | None = None) -> bytes:
        """The EMV data objects from which a card network's SDK makes its cryptogram.

        Then call `approve` with the same `chosen`, and with `Card(number, expiry, is_token=True,
        emv=the_sdk_s_result)`.
        """
        offer = values.instance("step", step, Step).number, optional_money(chosen)
        with self._gate:
            return values.filled(lib.ew_payer_sale_data, lib.EW_EMV_MAX_SIZE, self._handle, *offer)

    def approve(
        self,
        step: steps.Confirm,
        card: Card | Token,
        *,
        chosen: Money | None = None,
        welcomes_partial: bool = False,
        verification: Verification = "none",
        country: int = 0,
        session_key: SecretKey | None = None,
    ) -> bool:
        """Pays the step's offer with a card or a token. Returns False if the offer has gone.

        `chosen` is the tip or the open amount. `welcomes_partial` lets the bank approve less.

        The other keywords are for tokens. `verification` says how the owner was authenticated, and
        `country` is the ISO 3166 number of where the wallet is. If the token's key is in a key
        store, `session_key` is that store's encryption of `token.session_blocks()`.
        """
        number = values.instance("step", step, steps.Confirm).number
        money = optional_money(chosen)
        approval = values.sized(
            "ew_approval",
            chosen=money,
            welcomes_partial=bool(welcomes_partial),
            verification=code_of("verification", verification, VERIFICATIONS),
            country=values.integer("country", country, 0, 999),
        )
        if session_key is not None:
            approval.session_key = key_pointer("session_key", session_key)
        if isinstance(card, Token):
            approval.token = card._pointer()
        else:
            approval.card = values.instance("card", card, Card)._pointer()
            if emv := card.emv and ffi.from_buffer("uint8_t[]", card.emv):
                approval.emv, approval.emv_length = emv, len(emv)
        with self._fresh() as fresh:
            is_sealed = _is_taken(lib.ew_payer_approve(self._handle, number, approval, fresh))
            if is_sealed and approval.token:
                approval.token.counter += 1
        return is_sealed

    def _describe(self, kind: int) -> Step:
        step = super()._describe(kind)
        is_warning = isinstance(step, steps.Offer | steps.Confirm)
        if not step.past or is_warning or step.payment.reason is Reason.UNRESOLVED:
            return step
        # The core knows only a resumed payment's record, so other fields come from the history.
        news: tuple[str, ...]
        news = "status", "time", "reason", "text", "response_code", "authorization_code", "record"
        news += "approved", "acquirer_reference"
        payment = replace(step.past, **{name: getattr(step.payment, name) for name in news})
        return replace(step, payment=payment)
