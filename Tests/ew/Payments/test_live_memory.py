"""No card stays in the memory of a till or a wallet that has finished with it."""

import re

import pytest

from payment_kit import AMOUNT, approve, gateway, traces
from till import PASSWORD

# Swift keeps a string of up to 15 bytes on the stack, and a longer one on the heap. Four digits of
# code are rare enough not to be there by chance.
CARDS = [("378282246310005", "7391"), ("6011000990139424", "")]


@pytest.mark.parametrize("card", CARDS, ids=["short", "long"])
def test_after_a_sale_and_after_lock(shop, card):
    number, code = card
    shop.wallet.run("card", "remove", "1", "--yes")
    echo = """printf '{"status": "approved", "text": "%s"}' "$(tr -d '\\"\\n')" """
    with shop.till.screen(*gateway(echo)) as till, shop.wallet.screen() as wallet:
        wallet.answer("Add a card now", "y")
        for question, line in [("number", number), ("Expiry", "04/39"), ("code", code)]:
            wallet.answer(question, line)
        wallet.answer("Name on the card", "")
        wallet.expect("Choose:")
        assert not traces(wallet, *card)

        wallet.press("1\n")
        till.answer("Choose:", "1")
        till.answer("Amount", AMOUNT)
        wallet.expect("Listening")
        # The search does find a card that is in use.
        assert traces(wallet, *card) == [part for part in card if part]
        approve(till, wallet)
        till.answer("Charge .* to it", "y")
        till.expect("late wallet")
        wallet.expect("(?s)approved.*Choose:")
        assert not traces(till, *card)
        assert not traces(wallet, *card)

        wallet.press("3\n")
        wallet.answer("Choose:", "3")
        wallet.answer("Password", PASSWORD)
        wallet.answer(f"(?s){number}.*Choose:", "l")
        wallet.expect("Press Enter to unlock")
        assert not traces(wallet, *card)
    [sold] = shop.till.json("history", "list")
    assert "card_security_code" in sold["text"]
    assert not [part for part in card if part and re.search(rf"\b{part}\b", sold["text"])]
