"""The steps that a `Till`, a `Payer` or a `Clerk` asks your program to carry out.

`Recall`, `Store`, `Confirm`, `Authorize` and `FollowUp` are questions: the payment waits for your
reply, unless a later step cancels the question. Ignore steps that you do not know.
"""

from dataclasses import KW_ONLY, dataclass

from ._cards import Card
from ._history import Payment
from ._money import Money
from ._party import Refused

__all__ = [
    "Authorize",
    "Confirm",
    "Ended",
    "Finished",
    "FollowUp",
    "Listening",
    "Offer",
    "Pausing",
    "Quiet",
    "Recall",
    "Resumed",
    "Sending",
    "Step",
    "Store",
    "Waiting",
]


@dataclass(frozen=True)
class Step:
    """Every step has the `payment` in its current state. Unused fields are empty, 0 or None."""

    payment: Payment
    _: KW_ONLY
    number: int  # ties a reply to its question
    wait: float  # the seconds for which a till or a clerk waits for the reply
    past: Payment | None  # the earlier payment that the step is about
    check_code: str = ""  # four digits that both sides show, to tell two tills apart
    certificate_days: int = 0  # days left on a till's certificate, in its last two weeks
    refusal: Refused | None = None  # why an offer cannot be trusted
    store_failed: bool  # the outcome could not be stored, so ask a person to note it
    tip_limit: Money | None = None
    remainder: Money | None = None  # still owed for the goods, after a partial approval
    allows_partial: bool = False  # the acquirer may approve less than is asked
    token_counter: int = 0  # the paying token's new counter: store it with the payment


class Recall(Step):
    """Give `recall` the stored payments, or `reply` False if they cannot be read."""


class Store(Step):
    """Store the payment, replacing any with its idempotency key. `reply` True once it is on disk.

    Reply False to a payer only if you are sure that the payment was not stored. A stored record
    would be resumed later, and would pay.
    """


class Confirm(Step):
    """At a till, ask the cashier and `reply`. At a payer, call `approve`, or `reply` False."""


@dataclass(frozen=True)
class Authorize(Step):
    """Ask the acquirer, close the card, and `answer`. `reply` False only if nothing was sent."""

    card: Card


@dataclass(frozen=True)
class FollowUp(Step):
    """Send the payment's `action` to the acquirer that took the original payment.

    Then `answer` or `reply` as for `Authorize`. Only a reversal has a `card`, and only if the
    original's record was stored.
    """

    card: Card | None


class Offer(Step):
    """Show the check code. A payer also shows the merchant and amount, replacing any other offer.

    If a payer's step has a `past` payment, warn that paying may pay twice.
    """


class Listening(Step):
    """The payer has no offer to show. The payment's reason says why one was passed over."""


class Sending(Step):
    """The card is being played. With a `past` payment, that one is being resumed."""


class Waiting(Step):
    """The till has the card, and is asking its acquirer."""


class Resumed(Step):
    """A resumed payment has ended. It did not match `start`'s limit, so the payer listens on."""


class Ended(Step):
    """Show the payment's status and text. You may now start the next payment."""


class Quiet(Step):
    """No wallet is asking the till any more, so a program may exit."""


class Pausing(Step):
    """The clerk will try again after `wait`. It is safe to stop: the history holds what is open."""


class Finished(Step):
    """A clerk has nothing left to do. A till has wiped its keys, 30 s after the sale."""
