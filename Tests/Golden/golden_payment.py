"""One payment with fixed keys and entropy, taken from the library's sound, as a C header."""

import textwrap

import market
from ewallet import Ended, Offered, Pending
from ewallet._library import lib
from market import CARD, PRICE, RECEIPT, secret
from stage import Stage, approve, wait

MESSAGES = {0x11: "offer", 0x12: "heard", 0x13: "reply", 0x15: "pending", 0x16: "answer"}


def values() -> dict[str, bytes | str | int]:
    till, wallet = market.terminal("till"), market.wallet("wallet")
    stage = Stage(till, wallet, outcome=None)
    till.charge(PRICE, "S-1", lifetime=90)
    sale = wait(stage, wallet, Offered).offer
    stage.run(0.5)
    record = approve(wallet, sale)
    wait(stage, wallet, Pending)
    till.decide(sale, RECEIPT)
    outcome = wait(stage, wallet, Ended).outcome
    return {
        "issuer_secret": market.ISSUER_SECRET,
        "terminal_secret": market.TERMINAL_SECRET,
        "terminal_device_secret": secret("till device"),
        "terminal_entropy": secret("till entropy"),
        "terminal_counter": sale.counter,
        "wallet_device_secret": secret("wallet device"),
        "wallet_entropy": secret("wallet entropy"),
        "wallet_counter": 1,
        "today": int(f"{market.TODAY:%Y%m%d}"),
        "lifetime": 90,
        "sale_id": sale.sale_id,
        "identity_application": sale.identity.application,
        "identity_last_day": int(f"{sale.identity.last_day:%Y%m%d}"),
        "identity_merchant_id": sale.identity.merchant_id,
        "identity_terminal_id": sale.identity.terminal_id,
        "identity_name": sale.identity.name,
        "amount_units": sale.amount.units,
        "amount_currency": sale.amount.currency_number,
        "amount_exponent": -int(sale.amount.amount.as_tuple().exponent),
        "card_is_token": int(CARD.is_token),
        "card_expiry_year": 2000 + int(CARD.expiry[3:]),
        "card_expiry_month": int(CARD.expiry[:2]),
        "card_number": CARD.number,
        "card_security_code": CARD.security_code,
        "card_holder": CARD.holder,
        "outcome_kind": getattr(lib, f"EW_OUTCOME_{outcome.status.upper()}"),
        "outcome_response_code": outcome.response_code,
        "outcome_authorization_code": outcome.authorization_code,
        "outcome_text": outcome.text,
        "check_code": int(sale.check_code),
        "certificate": market.certificate().data,
        **{MESSAGES[frame.payload[0]]: frame.payload for frame in stage.frames(till, wallet)},
        "record": record.reveal(),
    }


def definition(name: str, value: bytes | str | int) -> str:
    if isinstance(value, int):
        return f"#define GOLDEN_{name.upper()} {value}u"
    if isinstance(value, str):
        return f'#define GOLDEN_{name.upper()} "{value}"'
    numbers = textwrap.fill(" ".join(f"0x{byte:02x}," for byte in value), 96)
    lines = textwrap.indent(numbers, "  ")
    return f"static const uint8_t golden_{name}[{len(value)}] = {{\n{lines}\n}};"


def header() -> str:
    about = "/* One payment, as docs/exchange-format.md describes it. `make golden` writes this. */"
    definitions = (definition(*each) for each in values().items())
    return "\n".join([about, "#include <stdint.h>", "", *definitions, ""])
