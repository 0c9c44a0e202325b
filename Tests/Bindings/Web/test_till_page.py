"""`ew wallet` pays the till page, through Chromium's own microphone and speaker."""

import datetime
import json
import os
import shutil

import pytest
from selenium.webdriver import ActionChains, Keys

from chromium import SITE, serving
from page_kit import (
    CODE,
    HOLDER,
    MARKUP,
    NUMBER,
    Party,
    add_account,
    certificate,
    faultless,
    in_common,
    running,
    stored,
    wrapped,
)

# The owner's function, which each test answers by hand.
AUTHORIZE = """export const authorize = (payment) =>
  new Promise((resolve) => globalThis.asked = { payment, resolve });"""

NOTE_CONTEXT = """
  const { resume } = AudioContext.prototype;
  AudioContext.prototype.resume = function () { return resume.call(window.context = this); };"""
CHANGE_DAY = """
  const { postMessage } = Worker.prototype;
  Worker.prototype.postMessage = function (message, ports) {
    if (message.method === "start") message.args[0].day = window.day;
    postMessage.call(this, message, ports);
  };"""


@pytest.fixture
def page(phone):
    with faultless(phone, "till") as page:
        yield page


@pytest.fixture
def issuer(tmp_path):
    return Party("issuer", tmp_path)


@pytest.fixture
def wallet(issuer, tmp_path):
    wallet = Party("wallet", tmp_path)
    wallet.run("trust", issuer.run("key").stdout.strip(), "--yes")
    wallet.run("card", "add", stdin=f"{NUMBER}\n04/39\n{CODE}\n{HOLDER}\n")
    return wallet


@pytest.fixture
def with_gateway(phone, tmp_path, monkeypatch):
    shutil.copytree(SITE, tmp_path / "site")
    (tmp_path / "site/till/authorize.js").write_text(AUTHORIZE)
    with serving(tmp_path / "site") as address:
        monkeypatch.setattr(phone, "site", address)
        yield


def request(page):
    return page.phone.find("#request").get_property("value")


def install(page, line):
    page.phone.run("document.querySelector('[name=line]').value = args[0]", line)
    page.submit()


def open_for_business(page, issuer):
    ids = {"merchantId": "M-1", "terminalId": "T-1", "secretKey": wrapped(os.urandom(32))}
    page.start(stored(accounts=[{"name": "Stall", "currency": "EUR", **ids}]))
    page.tap("step")
    install(page, certificate(issuer, request(page)))
    page.on("keypad")


def press(page, keys):
    ActionChains(page.phone.driver).send_keys(keys).perform()


def paying(wallet, air):
    return running(wallet, air, "pay", "--limit", "100000 EUR")


def test_a_new_till_is_certified_and_paid_and_both_histories_agree(
    page, phone, air, issuer, wallet, tmp_path
):
    page.start(stored())
    phone.find("#trial", "No money moves until")
    page.tap("step")
    page.submit(name=MARKUP, currency="euro")
    page.says("That currency is not known")
    page.submit("certify", currency="eur")
    install(page, request(page))
    page.says("That is not a certificate")
    install(page, certificate(issuer, add_account(Party("merchant", tmp_path))))
    page.says("does not answer this account")
    install(page, certificate(issuer, request(page)))

    for key in "98761.23":
        phone.click(f"[data-key='{key}']")
    assert page.text("#charge") == "Charge €98,761.23"
    page.tap("charge", "offering")
    with paying(wallet, air) as program:
        page.on("confirming")
        assert page.text("#card") == "Visa •••• 1111"
        page.tap("confirm", "outcome")
        phone.find("#no-money", "No money moved")
        assert program.wait() == 0

    [paid], [sold] = wallet.json("history", "list"), page.rows("payments")
    assert in_common(sold).items() <= paid.items()
    assert (paid["status"], paid["amount"], paid["merchant"]) == ("approved", "98761.23", MARKUP)
    assert NUMBER not in json.dumps(sold)
    page.check_secrecy(NUMBER, HOLDER, "Café", "98761", "411111*")

    page.reload()
    page.unlock()
    page.tap("tab-history")
    assert "Trial only" in phone.find(".item", MARKUP).text


def test_an_approval_of_part_of_the_amount_leaves_both_sides_unknown(
    with_gateway, page, phone, air, issuer, wallet
):
    open_for_business(page, issuer)
    assert not phone.driver.find_elements("id", "trial")
    press(page, "12,5" + Keys.ENTER)
    with paying(wallet, air) as program:
        page.tap("confirm", "authorizing")
        asked = phone.until(lambda: phone.run("return globalThis.asked?.payment"))
        [pending] = page.rows("payments")
        assert (pending["status"], pending["saleId"]) == ("pending", asked["sale_id"])
        assert asked["idempotency_key"] == pending["idempotencyKey"] != asked["sale_id"]
        card = [asked[f"card_{name}"] for name in ("number", "holder", "security_code")]
        assert (asked["amount"], asked["minor_units"], card) == (
            "12.50",
            1250,
            [NUMBER, HOLDER, CODE],
        )
        phone.run("asked.resolve({ status: 'APPROVED', approved_amount: '10.00' })")
        phone.find("#advice", "The card may have been charged")
        assert program.wait() == 1
    [paid], [sold] = wallet.json("history", "list"), page.rows("payments")
    assert in_common(sold).items() <= paid.items()
    assert sold["status"] == "unknown"
    page.tap("language")
    assert page.text("#text") == "L’acquéreur a accepté un autre montant : 10.00"  # noqa: RUF001
    page.tap("done")
    phone.find("#reminder")


def test_a_sale_ends_while_the_sound_is_paused_and_a_failed_write_is_told(
    page, phone, air, issuer, wallet
):
    open_for_business(page, issuer)
    page.fail_writes("payments")
    phone.run(NOTE_CONTEXT)
    press(page, "3" + Keys.ENTER)
    with paying(wallet, air):
        page.on("confirming")
        phone.run("await context.suspend()")
        page.tap("decline", "outcome")
    assert page.text("#text") == "Declined by the cashier"
    page.says("Write it down")


def test_the_till_names_an_unset_clock_and_its_certificates_last_days(page, phone, issuer):
    open_for_business(page, issuer)
    [account] = page.rows("accounts")
    last = datetime.datetime.strptime(f"{account['grant']['lastDay']} 12", "%Y%m%d %H")
    # The worker has a clock of its own, so the day is changed on its way there.
    phone.run(CHANGE_DAY)
    phone.run("window.day = 19700101")
    press(page, "3" + Keys.ENTER)
    page.says("clock is not set")
    phone.run("window.day = +args[0]", f"{last - datetime.timedelta(days=13):%Y%m%d}")
    page.tap("charge", "offering")
    phone.find("#running-out", "with today: 14")
    page.tap("cancel", "keypad")


@pytest.mark.parametrize(
    ("currency", "keys", "shown", "complaint"),
    [
        ("EUR", "00.059", "€0.05", "EUR has 2 decimals"),
        ("EUR", "1,234.50", "€1.23", "EUR has 2 decimals"),
        ("JPY", "1200.00", "JP¥1,200", "JPY has 0 decimals"),
        ("KWD", "9" * 10, "KWD 999,999,999.000", "at most 12 digits"),
    ],
)
def test_the_keypad_is_exact_and_says_why_it_refuses_a_key(page, currency, keys, shown, complaint):
    account = {"name": "Stall", "currency": currency, "grant": {"lastDay": 20991231}}
    page.start(stored(accounts=[account]))
    press(page, keys)
    page.says(complaint)
    charge = page.phone.driver.find_element("id", "charge")
    assert not charge.is_enabled()
    press(page, Keys.BACKSPACE)
    assert charge.is_enabled()
    assert charge.text == f"Charge {shown}"
