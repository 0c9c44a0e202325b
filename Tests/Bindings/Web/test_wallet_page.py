"""The wallet page pays `ew merchant`, through Chromium's own microphone and speaker."""

import json
import sys
import unicodedata

import pytest
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from page_kit import (
    CARD,
    CODE,
    HOLDER,
    MARKUP,
    NUMBER,
    PASSWORD,
    Party,
    add_account,
    certificate,
    faultless,
    in_common,
    payment,
    running,
    stored,
    wrapped,
)

# It approves once the test makes the file that it is given.
SLOW_GATEWAY = """
import os, sys, time
while not os.path.exists(sys.argv[1]):
    time.sleep(0.05)
print('{"status": "approved", "authorization_code": "A1B2C3"}')
"""
# A second tap, on whatever has come in the first one's place. It gives that button's id.
TAP_TWICE = """
  const stop = document.querySelector("#stop");
  const { x, y, width, height } = stop.getBoundingClientRect();
  stop.click();
  await new Promise((go) => new MutationObserver(() => stop.isConnected || go())
    .observe(document.querySelector("main"), { childList: true }));
  const next = document.elementFromPoint(x + width / 2, y + height / 2);
  next.click();
  return next.id;
"""

# Another till in the page's own browser, which outlasts a sale and so can be charged again.
OPEN_TILL = """
  const [secret, name, volume] = args, ew = await import(new URL("../ewallet.js", location));
  const secretKey = ew.randomKey(), key = ew.terminalPublicKey(secretKey);
  const identity = { key, name, merchantId: "M", terminalId: "T", lastDay: 20991231 };
  const certificate = ew.issueCertificate(Uint8Array.from(secret), identity);
  window[name] = await (await ew.openAudio()).terminal({ certificate, secretKey, volume });
"""
CHARGE = """
  const [name, amount, terms] = args, money = { amount, currency: "EUR" };
  await window[name].charge({ money, saleId: amount, counter: Date.now(), ...terms });
"""
# The profiles of what is played from now on.
OVERHEAR = """
  const ew = await import(new URL("../ewallet.js", location));
  window.heard = [];
  await (await ew.openAudio()).modem({ onEvent: ({ profile }) => heard.push(profile) });
"""
# For each button that is enabled from now on: its screen, and the time since now or the last tap.
TIME_SCREENS = """
  window.screens = [];
  const main = document.querySelector("main");
  let since = performance.now();
  addEventListener("click", () => since = performance.now(), true);
  const note = () => screens.push([document.body.dataset.screen, performance.now() - since]);
  new MutationObserver(note).observe(main, { subtree: true, attributeFilter: ["disabled"] });
"""
# Headless Chromium has no screen to keep on.
NOTE_WAKE_LOCKS = """
  window.locks = [];
  navigator.wakeLock.request = async () => {
    locks.push({ during: event?.type, released: false, release() { this.released = true; } });
    return locks.at(-1);
  };"""
ISSUER_SECRET = bytes(range(32))


@pytest.fixture
def page(phone):
    with faultless(phone, "wallet") as page:
        yield page


@pytest.fixture
def issuer(tmp_path):
    return Party("issuer", tmp_path)


@pytest.fixture
def till(issuer, tmp_path):
    till = Party("merchant", tmp_path)
    request = add_account(till, MARKUP, "--merchant-id", "M-1")
    till.run("account", "certify", certificate(issuer, request))
    return till


def ready(issuer, **tables):
    key = bytes.fromhex(issuer.run("key").stdout.split(":")[1])[:32]
    return stored(cards=[CARD], issuers=[{"key": wrapped(key), "name": ""}], **tables)


def open_tills(page, **volumes):
    """Starts the wallet beside tills that it trusts."""
    key = Ed25519PrivateKey.from_private_bytes(ISSUER_SECRET).public_key().public_bytes_raw()
    page.start(stored(cards=[CARD], issuers=[{"key": wrapped(key), "name": ""}]))
    for name, volume in volumes.items():
        page.phone.run(OPEN_TILL, list(ISSUER_SECRET), name, volume)


def test_a_new_wallet_pays_the_till_and_both_histories_agree(page, phone, air, issuer, till):
    password = "mot de passé"
    page.start()
    page.submit(fresh=password, again="mot de passe")
    page.says("The two passwords differ")
    page.submit("home", again=unicodedata.normalize("NFD", password))

    page.tap("add-card")
    page.submit("home", number="4111 1111 1111 1111", expiry="0459", code=CODE, holder=HOLDER)
    page.tap("trust")
    [key] = issuer.json("key")
    file = issuer.folder / "issuer.pub"
    file.write_text(key["key"] + "\r\n", encoding="utf-16")
    phone.driver.find_element("id", "file").send_keys(str(file))
    phone.until(lambda: phone.find("[name=line]").get_property("value"))
    page.submit()
    assert page.text("#fingerprint") == key["fingerprint"]
    page.submit("home")

    page.tap("listen", "listening")
    phone.find("main", "silent switch")
    assert not phone.driver.find_elements("id", "processing")
    with running(till, air, "charge", "98761.23") as charging:
        page.on("offer")
        assert (page.text("#merchant"), page.text("#amount")) == (MARKUP, "€98,761.23")
        assert not phone.driver.find_elements("css selector", "main img, #merchant *")
        page.submit(password=password)
        phone.find("[data-status=approved]", "Approved")
        assert json.loads(charging.stdout.readline())["status"] == "approved"

    [sold], [paid] = till.json("history", "list"), page.rows("payments", password)
    assert in_common(paid).items() <= sold.items()
    assert (sold["amount"], sold["card"]) == ("98761.23", "411111******1111")
    page.check_secrecy(NUMBER, HOLDER, "Café", "98761", "411111*", password, sold["sale_id"])

    page.reload()
    page.unlock(password)
    phone.find(".plastic", "1111")
    page.tap("tab-history")
    phone.click(".item", MARKUP)
    assert page.text("#reference") == sold["reference"]


def test_only_the_offer_on_screen_is_paid_and_a_reload_cannot_pay_it_twice(
    page, phone, air, issuer, till, tmp_path
):
    page.start(ready(issuer, payments=[payment(time=1, status="pending", merchant=MARKUP)]))
    page.tap("ask-again", "outcome")
    page.says("too late to ask the till")
    page.tap("done")
    phone.find("#reminder", "unknown")
    page.tap("listen")
    with running(till, air, "charge", "5"):
        page.on("offer")
        phone.find("#warning", "T-1-7")
        page.submit(password="not the password")
        page.says("That is not the password")
        phone.type("[name=password]", PASSWORD)

    (tmp_path / "gateway.py").write_text(SLOW_GATEWAY)
    gateway = f"{sys.executable} {tmp_path}/gateway.py {tmp_path}/answer"
    with running(till, air, "charge", "500", "--authorize-with", gateway):
        page.on("new-offer")
        assert page.text("#amount") == "€500.00"
        assert not phone.driver.find_elements("css selector", "form")
        page.tap("go-on")
        assert phone.find("[name=password]").get_property("value") == ""
        page.submit("waiting", password=PASSWORD)
        rows = page.rows("payments")
        assert [row["status"] for row in rows] == ["unknown", "pending"]

        # The page is loaded again, on the rows as version 0.1 would have stored them.
        older = [{name: row[name] for name in row.keys() & {*payment(), "record"}} for row in rows]
        page.start(ready(issuer, payments=older))
        page.tap("ask-again", "waiting")
        (tmp_path / "answer").touch()
        phone.find("[data-status=approved]")

    [sold], [_, paid] = till.json("history", "list"), page.rows("payments")
    assert in_common(paid).items() <= sold.items()
    assert (sold["amount"], sold["authorization_code"]) == ("500.00", "A1B2C3")


def test_the_wallet_hails_inaudibly_if_set_so(page, phone):
    open_tills(page, stall=70)
    page.tap("tab-settings")
    page.tap("silent")
    phone.find("#silent", "On")
    assert page.rows("settings")[0]["silent"]
    page.tap("tab-pay")
    phone.run(OVERHEAR)
    phone.run(CHARGE, "stall", "12.50", {"onHail": True, "silent": True})
    page.tap("listen", "offer")
    assert {name.startswith("silent") for name in phone.run("return heard")} == {True}


def test_a_louder_offer_takes_the_screen_and_declining_it_goes_on_listening(page, phone):
    open_tills(page, far=4, near=80)
    phone.run(CHARGE, "far", "83.10", {"onHail": True})
    page.tap("listen")
    phone.find("#submit:enabled", "83.10")
    phone.type("[name=password]", PASSWORD)
    phone.run(TIME_SCREENS)
    phone.run(CHARGE, "near", "12.50", {})
    page.on("new-offer")
    assert (page.text("#merchant"), page.text("#amount")) == ("near", "€12.50")
    page.tap("go-on", "offer")
    phone.find("#submit:enabled", "12.50")
    assert phone.find("[name=password]").get_property("value") == ""
    names, waits = zip(*phone.run("return screens"), strict=True)
    assert names == ("new-offer", "new-offer", "offer")
    assert round(min(waits)) >= 1000

    # Or it would answer the next hails too, and might drown the far till each time.
    phone.run("await window.near.cancel()")
    page.tap("decline")
    phone.find("[data-screen=new-offer] #amount", "83.10")
    assert page.rows("payments") == []


def test_stopping_leaves_it_unknown_and_a_second_tap_does_not_hide_that(
    page, phone, air, issuer, till, tmp_path
):
    (tmp_path / "gateway.py").write_text(SLOW_GATEWAY)
    gateway = f"{sys.executable} {tmp_path}/gateway.py {tmp_path}/answer"
    page.start(ready(issuer))
    page.tap("listen")
    with running(till, air, "charge", "5", "--authorize-with", gateway) as charging:
        page.on("offer")
        page.submit("waiting", password=PASSWORD)
        phone.find("#stop:enabled")
        under_the_finger = phone.run(TAP_TWICE)
        (tmp_path / "answer").touch()
        assert json.loads(charging.stdout.readline())["status"] == "approved"
    assert under_the_finger == "done"
    phone.find("#advice", "You may have been charged")
    assert [row["status"] for row in page.rows("payments")] == ["unknown"]


def test_no_card_is_played_if_the_payment_cannot_be_stored(page, air, issuer, till):
    page.start(ready(issuer))
    page.fail_writes("payments")
    page.tap("listen")
    with running(till, air, "charge", "5"):
        page.on("offer")
        page.submit("home", password=PASSWORD)
        page.says("No card was sent. The device’s storage is full")  # noqa: RUF001
    assert till.json("history", "list") == page.rows("payments") == []


def test_an_untrusted_till_shows_no_amount_and_the_microphones_troubles_are_explained(
    page, phone, air, till
):
    page.start(stored(cards=[CARD], issuers=[{"key": wrapped(bytes(range(32))), "name": ""}]))
    phone.run(NOTE_WAKE_LOCKS)
    page.tap("listen")
    phone.find("#muted", "seems to be muted")  # The virtual air has no noise.
    with running(till, air, "charge", "5"):
        page.says("a certificate issuer that you do not trust")
        phone.until(lambda: not phone.driver.find_element("id", "muted").text)
    phone.run("locks[0].release(); document.dispatchEvent(new Event('visibilitychange'))")
    page.tap("cancel", "home")
    assert phone.run("return locks.map((lock) => [lock.during, lock.released])") == [
        ["click", True],
        ["visibilitychange", True],
    ]

    phone.allow_microphone(False)
    page.tap("listen")
    page.says("The microphone is blocked")
    phone.allow_microphone(True)

    phone.run("MediaStreamTrack.prototype.getSettings = () => ({ noiseSuppression: true })")
    page.tap("listen")
    phone.find("#processing", "would not turn off: noise suppression.")
