"""A wallet's cards, its trusted issuers and its menu."""

import datetime
import json

import pytest

from armour import armour
from screen import Screen
from till import EW, PASSWORD, Party

VISA, MASTERCARD, AMEX = "4111111111111111", "5555555555554444", "378282246310005"
KEY = bytes(range(32))


@pytest.fixture
def wallet(tmp_path):
    return Party("wallet", tmp_path)


def add(wallet, *parts):
    return json.loads(wallet.run("card", "add", "--json", stdin="\n".join(parts)).stdout)


def revealed(wallet):
    [card] = wallet.json("card", "show", "1", "--reveal")
    return [card[part] for part in ("number", "expiry", "security_code", "holder")]


def default(wallet):
    return [card["id"] for card in wallet.json("card", "list") if card["default"]]


@pytest.mark.parametrize(
    "text",
    [
        "4111 1111 1111 1111\n04/89\n012\nZoë 李\n",
        "\ufeff4111-1111-1111-1111\r\n4/2089\r\n012\r\n Zoe\u0308 李 \r\n\r\n",
        "4111\u00a01111\u20111111\t1111\n0489\n012\nZoë 李",
        "\uff14" + "\uff11" * 15 + "\n2089-04\n\u0660\u0661\u0662\nZoë 李",
        json.dumps({"holder": "Zoë 李", "number": VISA, "expiry": "4/89", "security_code": "012"}),
    ],
)
def test_a_card_as_people_give_it(wallet, text):
    assert add(wallet, text)["number"] == "411111******1111"
    assert revealed(wallet) == [VISA, "04/89", "012", "Zoë 李"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "number is missing"),
        ("4111111111111112\n04/89", "has a mistake"),
        ("4111111111111111 04/89", "12 to 19 digits"),
        ("41111111111111113\n04/89", "wrong length"),
        (VISA, "expiry is not"),
        (f"{VISA}\n13/89", "expiry is not"),
        (f"{VISA}\n01/20", "expired at the end of 01/20"),
        (f"{AMEX}\n04/89\n12", "security code"),
        (f"{VISA}\n04/89\nZoë Example", "security code"),
        (f"{VISA}\n04/89\n\nZo\u202eë", "direction character"),
        (f"{VISA}\n04/89\n\n{'é' * 24}", "46 bytes"),
        (f"{VISA}\n04/89\n\nZoë\n{MASTERCARD}", "too many lines"),
        (f'{{"number": {VISA}, "expiry": "04/89"}}', "number must be in quotes"),
        (f'{{"number": "{VISA}", "expiry": "04/89", "cvv": "123"}}', "security_code"),
        (f'{{"number": "{VISA}"', "not well-formed"),
        (VISA * 300, "too long"),
    ],
    ids=lambda text: text[:40],
)
def test_a_bad_card_is_refused_and_not_repeated(wallet, text, cause):
    talk = wallet.run("card", "add", stdin=text, status=2).stderr
    assert cause in talk
    assert "11111" not in talk
    assert not wallet.vault.rows("cards")


def test_a_card_is_good_through_its_month(wallet):
    assert not add(wallet, VISA, f"{datetime.date.today():%m/%y}")["expired"]


def test_a_card_is_masked_unless_revealed(wallet):
    add(wallet, AMEX, "04/89", "7391")
    for words in (["list"], ["list", "--json"], ["show", "0005"], ["show", "1", "--json"]):
        output = wallet.run("card", *words).stdout
        assert "378282*****0005" in output
        assert "7391" not in output
    assert AMEX in wallet.run("card", "show", "1", "--reveal").stdout
    assert AMEX not in wallet.refusal("card", "show", AMEX)


def test_adding_a_card_again_renews_it(wallet):
    add(wallet, VISA, "04/89", "123", "Zoë")
    assert add(wallet, VISA, "04/89")["id"] == 1
    assert revealed(wallet) == [VISA, "04/89", "123", "Zoë"]
    add(wallet, VISA, "05/93")
    assert revealed(wallet) == [VISA, "05/93", "", "Zoë"]
    assert len(wallet.vault.rows("cards")) == 1


def test_the_default_passes_to_a_card_that_works(wallet):
    for number in (VISA, MASTERCARD, AMEX):
        add(wallet, number, "04/89")
    assert default(wallet) == [1]
    wallet.run("card", "default", "4444")
    assert default(wallet) == [2]
    wallet.vault.save("cards", {1: {**wallet.vault.rows("cards")[1], "year": 2020}})
    assert "expired" in wallet.refusal("card", "default", "1")
    assert "--yes" in wallet.refusal("card", "remove", "2")
    assert wallet.json("card", "remove", "2", "--yes") == [{"removed": 2, "default": 3}]
    assert default(wallet) == [3]


def test_last_digits_that_two_cards_share_choose_neither(wallet):
    add(wallet, VISA, "04/89")
    add(wallet, "4000000000061111", "04/89")
    assert "several cards" in wallet.refusal("card", "remove", "1111", "--yes")


def test_trust_and_distrust(wallet):
    line, fingerprint = armour("issuer", KEY), KEY[:16].hex(" ", 2)
    trusted = [{"id": 1, "name": "Town Market", "fingerprint": fingerprint, "key": line}]
    trusted[0]["revoked"] = 0
    assert wallet.json("trust", line, "--name", "Town Market") == trusted
    wallet.run("trust", "-", stdin=line + "\r\n")
    assert wallet.json("issuers") == trusted
    assert "no trusted certificate issuer" in wallet.refusal("distrust", "2")
    for name in ("1", "town market", fingerprint.upper()):
        wallet.run("distrust", name)
        assert wallet.json("issuers") == []
        wallet.run("trust", line, "--name", "Town Market")


def test_what_cannot_be_trusted(wallet):
    assert "is a certificate" in wallet.refusal("trust", armour("certificate", KEY * 4))
    assert "32 bytes" in wallet.refusal("trust", armour("issuer", KEY[1:]))
    assert "control" in wallet.refusal("trust", armour("issuer", KEY), "--name", "\x1b[2J")
    wallet.vault.add("issuers", [{"key": bytes([n] * 32), "name": ""} for n in range(32)])
    assert "at most 32" in wallet.refusal("trust", armour("issuer", KEY))


def test_the_menu_walks_a_newcomer_through(tmp_path):
    with Screen(EW, "wallet", "--data", tmp_path) as screen:
        screen.answer("New password", PASSWORD)
        screen.answer("again", PASSWORD)
        screen.answer("Add a card now", "y")
        screen.answer("Card number", MASTERCARD[:-1] + "5")
        screen.answer("Card number", MASTERCARD)
        screen.answer("Expiry", "1/20")
        screen.answer("Expiry", "0489")
        screen.answer("Security code", "987")
        screen.answer("Name on the card", "")
        screen.answer("Trust a certificate issuer now", "y")
        screen.answer("paste its line:", armour("issuer", KEY))
        screen.expect("fingerprint is 0001 0203")
        screen.answer("y/N", "y")
        screen.answer("Choose:", "3")
        screen.answer("Choose:", "3")
        screen.answer("Password, to show", "a wrong guess")
        screen.answer("Choose:", "3")
        for secret in (MASTERCARD[:-1], " 987", PASSWORD):
            assert secret not in screen.text
        screen.answer("Password, to show", PASSWORD)
        screen.expect(MASTERCARD)
        screen.answer("Choose:", "q")
        screen.answer("Choose:", "q")
        assert screen.status() == 0
