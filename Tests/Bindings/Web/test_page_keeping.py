"""What the wallet and the till share, and needs no sound: storage, locking, language and looks."""

import json
import shutil
from pathlib import Path

import pytest

from chromium import INSECURE_HOST, SITE, serving
from page_kit import CARD, PASSWORD, faultless, payment, stored, unwrapped, wrapped

SAMPLES = Path(__file__).parent / "stored"


@pytest.fixture
def page(phone):
    with faultless(phone, "wallet") as page:
        yield page


def test_what_format_1_stored_still_opens(page, phone):
    page.start(json.loads((SAMPLES / "wallet-1.json").read_text()))
    phone.find(".plastic", "4444")
    page.tap("tab-settings")
    page.tap("issuers")
    phone.click(".item", "Town Market")
    phone.find("main", "The merchants of Town Market will be refused")
    page.tap("yes", "issuers")
    page.tap("tab-pay")
    phone.find("#trust")
    assert page.rows("issuers") == phone.driver.find_elements("id", "listen") == []
    page.tap("tab-history")
    phone.click(".item", "Corner Café")
    assert (page.text("#amount"), page.text("#card")) == ("€12.50", "Visa •••• 1111")

    page.role = "till"
    page.start(json.loads((SAMPLES / "till-1.json").read_text()))
    page.tap("tab-accounts")
    phone.click(".item", "Corner Café")
    assert page.text("#issuer") and page.text("#currency") == "EUR"
    page.tap("tab-history")
    phone.find(".item", "€8.40")


def test_a_newer_format_is_refused_and_left_as_it_is(page, phone):
    newer = stored(cards=[CARD]) | {"version": 3}
    page.start(newer, unlock=False)
    phone.find("main", "A newer version stored this data")
    assert page.dump() == newer


def test_a_damaged_row_is_reported_and_kept_and_the_others_open(page, phone):
    data = stored(cards=[CARD], payments=[payment()])
    data["rows"][-1]["sealed"] = wrapped(unwrapped(data["rows"][-1]["sealed"])[:-1])
    page.start(data)
    page.says("Damaged records, which cannot be shown: 1")
    phone.find(".plastic")
    assert page.dump()["rows"] == data["rows"]


def test_cards_are_checked_renewed_chosen_and_removed_and_no_id_comes_again(page, phone):
    page.start(stored(cards=[CARD]))
    page.tap("tab-cards")
    page.tap("add")
    for number, expiry, complaint in [
        ("5555 5555 5555 4445", "04/59", "has a mistake in it"),
        ("5555 5555 5555 4444", "13/59", "That is not a date"),
        ("5555 5555 5555 4444", "04/20", "The card has expired"),
    ]:
        page.submit(number=number, expiry=expiry)
        page.says(complaint)
    page.submit("cards", expiry="4/2059")
    page.tap("card-3")
    page.tap("choose", "cards")
    phone.find("#card-3", "In use")
    page.tap("card-3")
    page.tap("remove")
    page.tap("yes", "cards")

    page.reload()
    page.unlock()
    page.tap("tab-cards")
    for number in ("5555555555554444", CARD["number"]):
        page.tap("add")
        page.submit("cards", number=number, expiry="05/60")
    rows = [(row["id"], row["expiryYear"], row["holder"]) for row in page.rows("cards")]
    assert rows == [(2, 2060, CARD["holder"]), (4, 2060, "")]


def test_the_till_uses_the_chosen_account_until_that_is_removed(page, phone):
    ids = {"merchantId": "M", "terminalId": "T", "currency": "EUR", "secretKey": wrapped(b"k" * 32)}
    page.role = "till"
    page.start(stored(accounts=[{"name": name, **ids} for name in ("Bread", "Cheese")]))
    for steps, in_use in [(["choose"], "Cheese"), (["remove", "yes"], "Bread")]:
        for name in ["tab-accounts", "account-3", *steps, "tab-sell"]:
            page.tap(name)
        phone.find("#step", in_use)
    assert [row["name"] for row in page.rows("accounts")] == ["Bread"]


def test_an_unknown_payment_outlasts_clearing_until_it_is_settled(page, phone):
    page.start(stored(payments=[payment(), payment(status="pending")]))
    page.tap("give-up", "outcome")
    phone.find("#advice", "You may have been charged")
    page.tap("done")
    page.tap("reminder")
    page.tap("clear")
    page.tap("yes", "history")
    page.tap("payment-3")
    page.tap("settle")
    phone.click("option[value=declined]")
    page.submit("payment")
    assert [(row["id"], row["status"]) for row in page.rows("payments")] == [(3, "declined")]
    page.tap("delete")
    page.tap("yes", "history")
    assert page.rows("payments") == []


def test_the_lock_out_outlasts_a_reload_and_only_erasing_ends_it(page):
    page.start(stored(cards=[CARD]), unlock=False)
    for _ in range(3):
        page.submit(password="not the password")
        page.says("That is not the password")
    page.reload()
    page.submit(password=PASSWORD)
    page.says("Too many wrong passwords")
    page.tap("forgotten")
    page.tap("yes", "welcome")
    assert page.dump() == {"version": 2, "vault": {}, "rows": []}


@pytest.mark.parametrize("clock", ["Date", "performance"])
def test_it_locks_when_either_clock_has_gone_15_minutes_on(page, phone, clock):
    """Only the calendar goes on while a phone sleeps."""
    wait = f"const now = {clock}.now.bind({clock}); {clock}.now = () => now() + 60000 * args[0]"
    page.start(stored())
    for tab in ("cards", "history"):
        phone.run(wait, 14)
        page.tap(f"tab-{tab}", tab)
    phone.run(wait, 15)
    page.on("locked")


def test_a_second_tab_locks_the_first_unless_that_is_paying(page, phone):
    page.start(stored(cards=[CARD], issuers=[{"key": wrapped(bytes(range(32))), "name": ""}]))
    page.tap("listen", "listening")
    first = phone.driver.current_window_handle
    phone.driver.switch_to.new_window("tab")
    second = phone.driver.current_window_handle
    page.reload()
    page.submit(password=PASSWORD)
    page.says("in use in another tab")
    phone.driver.switch_to.window(first)
    page.tap("cancel", "home")
    phone.driver.switch_to.window(second)
    page.unlock()
    phone.driver.close()
    phone.driver.switch_to.window(first)
    page.on("locked")
    page.unlock()
    page.tap("lock", "locked")


def test_french_follows_the_device_and_the_switch_is_remembered(page, phone):
    agent = phone.run("return navigator.userAgent")
    phone.devtools("Emulation.setUserAgentOverride", userAgent=agent, acceptLanguage="de,fr-FR")
    try:
        page.start(stored(payments=[payment(text="Declined by the cashier")]), unlock=False)
        page.submit(password="pas le bon")
        page.says("Ce mot de passe est incorrect")
        page.unlock()
        page.tap("tab-history")
        page.tap("payment-2")
        assert page.text("#amount").split() == ["1", "234,50", "€"]
        assert page.text("#text") == "Refusé en caisse"
        page.tap("language")
        assert (page.text("#amount"), page.text("#tab-cards")) == ("€1,234.50", "Cards")
        page.reload()
        phone.find("html[lang=en] h1", "Your wallet is locked")
    finally:
        phone.devtools("Emulation.setUserAgentOverride", userAgent=agent, acceptLanguage="en-GB")


def test_each_text_and_reason_has_both_languages_with_the_same_blanks(page, phone):
    page.start()
    script = """
      const all = [(await import("./texts.js")).TEXTS, (await import("../till/texts.js")).TEXTS];
      const blanks = (text) => `${text.match(/{\\w+}/g)?.sort()}`;
      return all.flatMap(Object.entries)
        .filter(([, [en, fr, more]]) => !en || !fr || more || blanks(en) !== blanks(fr));"""
    assert phone.run(script) == []
    script = """
      const { FRENCH } = await import("../shared/reasons.js");
      return Object.values((await import("../src/abi.js")).REASONS).map((name) => FRENCH[name]);"""
    french = phone.run(script)
    assert all(french) and len(set(french)) == len(french) >= 30


def test_a_wallet_whose_clock_is_not_set_shows_its_card_and_names_the_clock(page, phone):
    page.start(stored(cards=[CARD]), unlock=False)
    phone.run("Date.prototype.getFullYear = () => 1970")
    page.unlock()
    phone.find(".plastic", "1111")
    page.tap("tab-cards")
    page.tap("add")
    page.submit(number="5555555555554444", expiry="04/59")
    page.says("clock is not set")


def luminance(colour):
    parts = [int(part) / 255 for part in colour[4:-1].split(",")]
    red, green, blue = (c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in parts)
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue


@pytest.mark.parametrize("scheme", ["dark", "light"])
def test_every_background_keeps_wcag_contrast_and_is_remembered(page, phone, scheme):
    inks = ("text", "muted", "accent", "good", "bad", "warn")
    pairs = [(ink, paper) for ink in inks for paper in ("page", "surface")]
    pairs += [("on-accent", "accent")] + [(tone, f"{tone}-back") for tone in inks[3:]]
    script = """
      const probe = document.body.appendChild(document.createElement("i"));
      return args[0].map((pair) => pair.map((name) => {
        probe.style.color = `var(--${name})`;
        return getComputedStyle(probe).color;
      }));"""
    phone.prefer(scheme)
    page.start(stored())
    page.tap("tab-settings", "settings")
    backgrounds = []
    for swatch in phone.driver.find_elements("name", "colour"):
        swatch.click()
        for pair, colours in zip(pairs, phone.run(script, pairs), strict=True):
            dark, light = sorted(map(luminance, colours))
            assert (light + 0.05) / (dark + 0.05) >= 4.5, (swatch.accessible_name, pair)
        backgrounds.append(phone.run(script, [["page"]])[0][0])
    assert len(set(backgrounds)) == 6
    assert {luminance(each) > 0.5 for each in backgrounds} == {scheme == "light"}
    page.reload()
    page.on("locked")
    assert phone.run(script, [["page"]]) == [backgrounds[-1:]]


def test_without_https_it_says_so(page, phone):
    phone.driver.get(phone.site.replace("127.0.0.1", INSECURE_HOST) + "wallet/")
    phone.find("main", "This page needs HTTPS")


def test_it_updates_when_the_files_change_and_then_works_offline(
    page, phone, tmp_path, monkeypatch
):
    site = shutil.copytree(SITE, tmp_path / "site")
    with serving(site) as address:
        monkeypatch.setattr(phone, "site", address)
        page.start(stored(cards=[CARD], issuers=[{"key": wrapped(bytes(range(32))), "name": ""}]))
        phone.until(lambda: phone.run("return !!navigator.serviceWorker.controller"))
        for name, old, new in [
            ("shared/texts.js", "is locked", "is shut"),
            ("files.js", '"hash": "', '"hash": "2'),
        ]:
            (site / name).write_text((site / name).read_text().replace(old, new))
        page.reload()
        phone.find("h1", "Your wallet is shut")
        assert len(phone.run("return caches.keys()")) == 1

    phone.devtools("Network.clearBrowserCache")
    phone.open("")
    phone.click("a", "Wallet")
    page.unlock()
    phone.find(".plastic", "1111")
    page.tap("listen", "listening")
