"""Each kind of sale by card and by token, between golden_payment.py's parties, and revocations."""

import market
from ewallet import Money
from ewallet._library import lib
from golden_payment import MESSAGES
from market import ACQUIRER_REFERENCE, CARD, MASTER_KEY, RECEIPT, TAKES_ALL
from stage import Counter

Row = dict[str, str | int]
# The kind, the largest tip, what the payer chooses, and what is approved if that is only a part.
ORDERS = [("plain", 0, 0, ""), ("tip", 500, 150, "13.00"), ("open", 0, 999, ""), ("hold", 0, 0, "")]


def cents(units: int) -> Money | None:
    return Money(f"{units // 100}.{units % 100:02}", "EUR") if units else None


def sale(kind: str, tip_limit: int, chosen: int, part: str, by_token: bool) -> Row:
    counter = Counter(till := market.till("till"), payer := market.payer("wallet"))
    counter.start(kind=kind, tip_limit=cents(tip_limit), **TAKES_ALL)
    card = market.token(counter=0x1233) if by_token else CARD
    said = {"welcomes_partial": bool(part), "verification": "password", "country": 276}
    asked = counter.tender(card, chosen=cents(chosen), **said)
    till.answer(asked, RECEIPT, part, ACQUIRER_REFERENCE)
    counter.paid()
    messages = {MESSAGES.get(f.payload[0]): f.payload for f in counter.frames(till, payer)}
    return {
        "kind": getattr(lib, f"EW_SALE_{kind.upper()}"),
        "tip_limit": tip_limit,
        "chosen": chosen,
        "part": part,
        "master_key": MASTER_KEY.hex() if by_token else "",
        "emv": asked.card.emv.hex(),
        **{name: messages[name].hex() for name in ("offer", "reply", "answer")},
    }


def sales() -> list[Row]:
    return [sale(*order, by_token) for order in ORDERS for by_token in (False, True)]


def revocations() -> list[Row]:
    two, revoke = [market.secret("stolen"), market.REQUEST.public_key], market.ISSUER.revoke
    return [
        {"number": n, "keys": b"".join(keys).hex(), "list": revoke(keys, number=n).data.hex()}
        for n, keys in [(1, two[:0]), (0x01020304, two)]
    ]
