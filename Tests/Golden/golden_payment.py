"""One payment with fixed keys and entropy, taken from the library's sound, as a C header."""

import textwrap

import parties
from parties import CARD, RECEIPT, secret
from stage import Stage

MESSAGES = {0x11: "offer", 0x12: "heard", 0x13: "reply", 0x15: "pending", 0x16: "answer"}
SALE_ID = b"S-1"


def values() -> dict[str, bytes | str | int]:
    till, wallet = parties.till(outcome=None), parties.wallet()
    stage, amount = Stage(till, wallet), parties.money("12.50", "EUR")
    till.charge(amount, SALE_ID)
    stage.run(1)
    offer = wallet.all("OFFER")[0]
    record = wallet.approve(offer)
    stage.run(5, lambda: wallet.all("PENDING"))
    till.decide(RECEIPT)
    stage.run(5, lambda: wallet.all("OUTCOME"))
    played = [frame.payload for frame in stage.frames(till, wallet) if frame.payload]
    return {
        "issuer_secret": parties.ISSUER_SECRET,
        "terminal_secret": parties.TERMINAL_SECRET,
        "terminal_device_secret": secret("till device"),
        "terminal_entropy": secret("till entropy"),
        "terminal_counter": till.counter,
        "wallet_device_secret": secret("wallet device"),
        "wallet_entropy": secret("wallet entropy"),
        "wallet_counter": wallet.counter,
        "today": parties.TODAY,
        "lifetime": 90,
        "sale_id": SALE_ID.decode(),
        **{
            f"{prefix}_{name}": value.decode() if isinstance(value, bytes) else value
            for prefix, struct in (
                ("identity", offer.identity),
                ("amount", amount),
                ("card", CARD),
                ("outcome", wallet.all("OUTCOME")[0].outcome),
            )
            for name, *_ in struct._fields_
            if name not in ("size", "key")
            for value in [getattr(struct, name)]
        },
        "check_code": offer.check_code,
        "certificate": parties.certificate(),
        **{MESSAGES[message[0]]: message for message in played},
        "record": record,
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
