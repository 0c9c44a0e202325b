"""Tokens, kinds of sale and reversals, between the real till and wallet through ALSA."""

import json
import re
import subprocess
import sys
from pathlib import Path

from follow_up_kit import (
    APPROVED,
    BANK,
    GATEWAY,
    TOKEN_NUMBER,
    UNKNOWN,
    add_token,
    asked,
    will_answer,
)
from payment_kit import AMOUNT, NUMBER, dump, leave, traces, wait_until
from till import PASSWORD, without_terminal
from tools import ROOT
from web_acquirer import acquirer as acquirer

ORDER = "3f2b8c1e-7a40-4d6b-9c55-0e1f2a3b4c5d"
ANY = ("pay", "--yes", "--limit", "100000 EUR")


def test_a_token_pays_a_part_of_a_sale_with_a_tip(shop):
    add_token(shop.wallet)
    key = shop.wallet.vault.rows("cards")[2]["key"]
    will_answer(APPROVED | {"approved_amount": "13.00", "acquirer_reference": "RRN000000042"})
    sale = ("charge", "12.50", "--tip-up-to", "5", "--sale-id", ORDER, *GATEWAY)
    with shop.till.screen(*sale) as till, shop.wallet.screen("--partial") as wallet:
        wallet.answer("Choose:", "1")
        wallet.answer("Tip, up to 5.00 EUR", "5.01")
        wallet.answer("(?s)Type an amount.*Tip, up to", "1")
        wallet.answer(r"(?s)type 2 for Visa \S+ \(token\).*Password to pay", "2")
        wallet.expect("13.50 EUR in all")
        assert key in b"".join(dump(wallet))
        wallet.press(PASSWORD + "\n")
        till.answer("Charge 13.50 EUR, with a tip of 1.00 EUR", "y")
        wallet.answer("(?s)13.00 of 13.50 EUR.*RRN000000042.*Choose:", "l")
        wallet.expect("Press Enter to unlock")
        assert key not in b"".join(dump(wallet)) and not traces(wallet, TOKEN_NUMBER, "")
        assert leave(till) == 1
    assert "Charge the other" not in till.text  # the goods are paid
    for side in shop.till, shop.wallet:
        receipt = side.run("history", "show", "1").stdout
        assert re.search(r"(?s)Of which tip +0.50 EUR.*Card +Visa \S+ \(token\)", receipt)
    [sold], [paid] = (side.json("history", "list") for side in (shop.till, shop.wallet))
    for row in sold, paid:
        assert (row["status"], row["tip"], row["approved"]) == ("partial", "1.00", "13.00")
    assert (sold["sale_id"], sold["takings"]) == (ORDER, "13.00")

    [request] = asked()
    proof = BANK.verify(TOKEN_NUMBER, bytes.fromhex(request["card"]["emv"]))
    assert proof.counter == shop.wallet.json("token", "list")[0]["counter"] == 1
    manual = json.loads((ROOT / "docs/merchant.md").read_text().split("```json")[3].split("```")[0])
    manual["card"]["emv"] = request["card"]["emv"]
    generated = ("idempotency_key", "reference", "merchant_id", "terminal_id")
    assert request == manual | {name: request[name] for name in generated}


def test_an_unknown_sale_is_reversed_in_the_same_run_and_after_a_kill(shop):
    will_answer()
    with shop.charge("--hold", "--yes", "--sale-id", "A", *GATEWAY) as till, shop.pay() as wallet:
        wallet.answer(f"Password to pay up to {AMOUNT} EUR", PASSWORD)
        wait_until(Path("asked").read_text)
        till.process.kill()
    [attempt] = asked()
    assert "record" in shop.till.vault.rows("payments")[1]
    shop.wallet.run("history", "settle", "1", "not-charged")

    will_answer(APPROVED, UNKNOWN, APPROVED)
    with shop.till.screen(*GATEWAY) as till, shop.pay() as wallet:
        till.answer("(?s)Payment 1, .* is not charged.*Choose:", "6")
        till.answer("Choose:", "2")
        till.answer("Largest amount", "20")
        wallet.answer("Amount, up to 20.00 EUR", "7,5")
        wallet.answer("Password to pay 7.50 EUR", PASSWORD)
        till.answer("Charge 7.50 EUR", "y")
        assert wallet.status() == 1
        till.expect("late wallet")
        till.press("\x03")
        till.expect("(?s)Payment 2, 7.50 EUR, is not charged.*was not paid.*Choose:")
        assert not traces(till, NUMBER, "")
    first, sale, second = asked()
    for request, reversal in (attempt, first), (sale, second):
        assert reversal["action"] == "reversal"
        assert reversal["original"]["action"] == request["action"]
        assert all(reversal[name] == request[name] for name in ("idempotency_key", "money"))
        assert reversal["card"] == request["card"] | {"holder": None, "security_code": None}
    assert (attempt["action"], sale["action"]) == ("hold", "sale")
    rows = shop.till.vault.rows("payments").values()
    assert [(row["status"], "record" in row) for row in rows] == [(b"not-charged", False)] * 2


def test_the_released_gateway_is_asked_for_nothing_but_sales_by_card(shop, acquirer):
    [commit] = re.findall(r"RELEASE_COMMIT := (\w+)", (ROOT / "ci/make/release.mk").read_text())
    source = ["git", "-C", ROOT, "show", f"{commit}:bindings/gateway/gateway.py"]
    Path("released.py").write_bytes(subprocess.check_output(source))
    Path("logged").write_text(f'tee -a asked | {sys.executable} released.py "$@"')
    gateway = ("--yes", "--authorize-with", f"sh logged {acquirer.url} {acquirer.token_file}")
    add_token(shop.wallet)

    def sell(card, status, *options):
        with shop.charge(*gateway, *options) as till:
            shop.wallet.run(*ANY, "--card", card, "--tip", "1", status=status)
            assert leave(till) == status

    sell("2", 1)
    sell("1", 0, "--tip-up-to", "5")
    assert "a hold needs" in shop.till.refusal("charge", "1", "--hold", *gateway)
    assert "only sales" in shop.till.refusal("refund", "2", *gateway, "--gateway-takes", "all")
    assert [(each["version"], each["card_number"]) for each in asked()] == [(1, NUMBER)]
    # Even a merchant who says that it takes more gets nothing through it.
    sell("2", 1, "--gateway-takes", "all")
    assert [each.get("action") for each in asked()] == [None, "sale", "reversal"]
    assert [each["amount"] for each in acquirer.posted] == [9876223]
    statuses = [row["status"] for row in shop.till.json("history", "list")]
    assert statuses == ["unknown", "approved", "declined"]


def test_a_revoked_till_is_refused_before_its_amount_is_shown(shop):
    shop.issuer.run("revoke", "1", "--yes", "-o", "list")
    shop.wallet.run("revocations", "list")
    with shop.charge(), shop.pay() as wallet:
        wallet.expect("An offer was refused: .*revoked")
    assert AMOUNT not in wallet.text


def test_the_demo_moves_money_at_the_test_bank():
    story = without_terminal([ROOT / "ci/demo.sh"]).stdout
    assert re.search("(?s)Demo: 100.00 EUR.*Demo: 87.50 EUR.*CAFE: 12.50 EUR", story)
