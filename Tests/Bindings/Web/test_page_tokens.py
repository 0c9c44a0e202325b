"""Tokens, passkeys, backups, trials and follow-ups, with an owner's authorize.js."""

import csv
import json
import os
import shutil
import subprocess

import pytest

from chromium import SITE, serving
from page_kit import CARD, PASSWORD, Page, faultless, opened, payment, stored, wrapped

# It notes each request, and gives the next of the test's answers or else approves.
AUTHORIZE = """
  export const takes = ["tokens", "partial", "follow-ups"], acquirer = "bank";
  Object.assign(globalThis, { asked: [], answers: [] });
  export async function authorize(request) {
    asked.push(request);
    return answers.shift() ?? { version: 2, status: "approved", acquirer_reference: "R-37" };
  }"""
RELEASED_AUTHORIZE = "export const authorize = (request) => globalThis.asked = request;"
# What a bank and a certificate issuer would hand out.
ISSUE = """
  const ew = await import(new URL("../ewallet.js", location));
  await ew.load();
  const secret = new Uint8Array(32).fill(1), key = ew.terminalPublicKey(Uint8Array.from(args[0]));
  const names = { name: "Stall", merchantId: "M-1", terminalId: "T-1", lastDay: 20991231 };
  const blank = { number: "4895370012003478", expiryYear: 2059, expiryMonth: 4 };
  return {
    issuer: [...ew.issuerPublicKey(secret)],
    certificate: [...ew.issueCertificate(secret, { ...names, key })],
    tokens: [0, 1].map((sequence) =>
      ew.sealToken(ew.issueToken(secret, { ...blank, sequence }), "one time only", 1000)),
    lists: [[], [key]].map((keys, i) => ew.issueRevocations(secret, { number: i + 1, keys })),
  };"""
# A till in the wallet's own window, whose bank notes what each cryptogram says.
OPEN_TILL = """
  const ew = await import(new URL("../ewallet.js", location));
  const [certificate, secretKey] = args.map((bytes) => Uint8Array.from(bytes));
  window.proofs = [];
  const till = await (await ew.openAudio()).till({ certificate, secretKey }, {
    takes: ["tokens"],
    recall: () => [],
    store() {},
    show() {},
    authorize(_, { number, emv }) {
      const proof = ew.verifyCryptogram(new Uint8Array(32).fill(1), number, emv);
      proofs.push([proof.verification, `${proof.units}`, proof.currencyNumber]);
      return { status: "approved" };
    },
  });
  const money = { amount: "12.50", currency: "975" }, terms = { kind: "tip", tipLimit: money };
  window.sell = () =>
    till.start({ money, ...terms, saleId: `${proofs.length}`, counter: Date.now(), onHail: true });
"""
AUTHENTICATOR = {"protocol": "ctap2", "ctap2Version": "ctap2_1", "transport": "internal"}
AUTHENTICATOR |= dict.fromkeys(
    ["hasResidentKey", "hasUserVerification", "isUserVerified", "hasPrf"], True
)
TILL_KEY = os.urandom(32)


def euros(amount):
    return {"amount": amount, "currency": "EUR"}


@pytest.fixture(scope="module")
def gateway_site(request, tmp_path_factory):
    """One for most tests, because the service worker copies each new site."""
    folder = shutil.copytree(SITE, tmp_path_factory.mktemp("gateway") / "site")
    (folder / "till/authorize.js").write_text(getattr(request, "param", AUTHORIZE))
    with serving(folder) as address:
        yield address.replace("127.0.0.1", "localhost")  # A passkey needs a host name.


@pytest.fixture
def till(gateway_site, phone, monkeypatch):
    monkeypatch.setattr(phone, "site", gateway_site)
    with faultless(phone, "till") as page:
        yield page


@pytest.fixture
def issued(till, phone):
    return phone.run(ISSUE, list(TILL_KEY))


def open_till(till, issued, payments=()):
    grant = {name: wrapped(bytes(issued[name])) for name in ("issuer", "certificate")}
    account = {"name": "Stall", "merchantId": "M-1", "terminalId": "T-1", "currency": "EUR"}
    account |= {"secretKey": wrapped(TILL_KEY), "grant": grant | {"lastDay": 20991231}}
    till.start(stored(accounts=[account], payments=payments))


def open_wallet(phone, issued):
    wallet = Page(phone, "wallet")
    wallet.start(stored(issuers=[{"key": wrapped(bytes(issued["issuer"])), "name": "Town"}]))
    return wallet


def paste(page, line, then=None, **fields):
    page.phone.run("document.querySelector('[name=line]').value = args[0]", line)
    page.submit(then, **fields)


def taken(key, **changes):
    """A payment through this test's gateway."""
    usual = {"idempotencyKey": key * 32, "terminalId": "T-1", "money": euros("50.00")}
    usual |= {"hasGateway": True, "hasFollowUps": True, "acquirer": "bank"}
    return payment(**usual | changes)


def test_a_token_pays_in_part_the_rest_is_reversed_and_then_the_till_is_revoked(
    till, phone, issued
):
    open_till(till, issued)
    answer = {"version": 2, "status": "approved", "approved_amount": "6.00"}
    phone.run("answers.push(args[0])", answer | {"acquirer_reference": "R-1"})
    phone.click("option[value=tip]")
    phone.click("[data-key='9']")
    till.tap("charge", "offering")
    at_till = phone.driver.current_window_handle
    phone.driver.switch_to.new_window("window")
    at_wallet = phone.driver.current_window_handle

    wallet = open_wallet(phone, issued)
    wallet.tap("add-token")
    paste(wallet, issued["tokens"][0], "home", code="one time only")
    wallet.tap("listen", "offer")
    wallet.submit(chosen="9,01", password=PASSWORD)
    wallet.says("more than this sale allows")
    phone.type("[name=chosen]", "1,5")
    phone.click("[name=partial]")
    assert wallet.text("#submit") == "Pay €10.50"
    wallet.submit("waiting")

    phone.driver.switch_to.window(at_till)
    phone.find("#tip", "€1.50")
    till.tap("confirm", "outcome")
    [asked], [sold] = phone.run("return asked"), till.rows("payments")
    assert asked.pop("card")["emv"].startswith("9f0206000000001050")
    assert asked == {
        "version": 2,
        "action": "sale",
        "idempotency_key": sold["idempotencyKey"],
        "sale_id": sold["saleId"],
        "reference": sold["reference"],
        "merchant": "Stall",
        "merchant_id": "M-1",
        "terminal_id": "T-1",
        "money": euros("10.50") | {"minor_units": 1050, "currency_number": 978},
        "tip": "1.50",
        "allows_partial": True,
        "original": None,
    }
    assert "record" not in sold
    phone.find("#rest", "€3.00")
    phone.run("answers.push({ version: 2, status: 'unknown' })")

    phone.driver.switch_to.window(at_wallet)
    phone.find("[data-status=partial]", "€6.00")
    assert (wallet.text("#asked"), wallet.text("#acquirer-reference")) == ("€10.50", "R-1")
    wallet.tap("done")
    wallet.tap("listen")

    phone.driver.switch_to.window(at_till)
    till.tap("rest", "offering")
    phone.driver.switch_to.window(at_wallet)
    wallet.on("offer")
    wallet.submit("waiting", password=PASSWORD)
    phone.driver.switch_to.window(at_till)
    till.tap("confirm")
    phone.find("#text", "Reversed")
    _, rest, reversal = phone.run("return asked")
    assert (reversal["action"], reversal["money"]["amount"]) == ("reversal", "3.00")
    assert reversal["idempotency_key"] == rest["idempotency_key"]
    assert reversal["card"] == rest["card"] | {"emv": None}

    phone.driver.switch_to.window(at_wallet)
    assert [row["counter"] for row in wallet.rows("tokens")] == [2]
    for name in ("done", "tab-settings", "issuers", "add-list"):
        wallet.tap(name)
    paste(wallet, issued["lists"][1], "issuers")
    wallet.tap("add-list")
    paste(wallet, issued["lists"][0])
    wallet.says("or a newer one")
    wallet.tap("tab-pay")
    wallet.tap("listen")
    phone.driver.switch_to.window(at_till)
    till.tap("done")
    phone.click("[data-key='9']")
    till.tap("charge", "offering")
    phone.driver.switch_to.window(at_wallet)
    wallet.says("This till has been revoked")
    phone.driver.close()
    phone.driver.switch_to.window(at_till)


def test_a_backup_is_restored_whole_but_for_its_tokens_which_cannot_come_back(
    till, phone, issued, tmp_path
):
    wallet = Page(phone, "wallet")
    wallet.start(
        stored(cards=[CARD], payments=[taken("a", status="unknown", record=wrapped(b"r"))])
    )
    wallet.tap("tab-cards")
    wallet.tap("add-token")
    paste(wallet, issued["tokens"][0], code="another time")
    wallet.says("That is not the password")
    wallet.submit("cards", code="one time only")
    phone.devtools("Browser.setDownloadBehavior", behavior="allow", downloadPath=str(tmp_path))
    wallet.tap("tab-settings")
    wallet.tap("backup")
    wallet.submit("settings", password=PASSWORD)
    [file] = phone.until(lambda: list(tmp_path.glob("wallet-*.ewallet")))
    backup = json.loads(file.read_text())
    [token] = opened({"vault": backup, "rows": backup["rows"]}, "tokens")
    assert "key" not in token and CARD["number"] not in file.read_text()

    def restore(page, content, password=PASSWORD):
        file.write_text(json.dumps(content))
        phone.driver.find_element("id", "file").send_keys(str(file))
        page.submit(password=password)

    till.start()
    till.tap("restore")
    restore(till, backup)
    till.says("That is a wallet")

    iphone = "navigator.standalone = false"
    script = phone.devtools("Page.addScriptToEvaluateOnNewDocument", source=iphone)
    wallet.start()
    phone.devtools("Page.removeScriptToEvaluateOnNewDocument", **script)
    phone.find("main:not(:has(form)) h1", "Install it first")
    wallet.tap("anyway")
    wallet.tap("restore")
    for content, password, complaint in [
        (backup | {"rows": backup["rows"][:-1]}, PASSWORD, "damaged or altered"),
        ([], PASSWORD, "not a backup"),
        (
            backup | {"rows": [backup["rows"][0] | {"id": 9}, *backup["rows"][1:]]},
            PASSWORD,
            "damaged",
        ),
        (backup, "not the password", "That is not the password"),
    ]:
        restore(wallet, content, password)
        wallet.says(complaint)
    assert wallet.dump()["rows"] == []
    restore(wallet, backup)
    phone.find(".plastic", "1111")
    [unknown] = wallet.rows("payments")
    assert (unknown["status"], unknown["hasFollowUps"], "record" in unknown) == (
        "unknown",
        False,
        False,
    )

    wallet.tap("tab-cards")
    wallet.tap("add-token")
    paste(wallet, issued["tokens"][0], code="one time only")
    wallet.says("has had that token")
    paste(wallet, issued["tokens"][1], "cards")
    phone.find("#card-4", "(token)")
    for name in ("card-4", "remove", "yes"):
        wallet.tap(name)
    wallet.on("cards")
    assert [(row["sequence"], "key" in row) for row in wallet.rows("tokens")] == [(1, False)]


def test_a_passkey_unlocks_and_pays_in_a_currency_that_has_no_letters(phone, issued):
    phone.devtools("WebAuthn.enable")
    device = phone.devtools("WebAuthn.addVirtualAuthenticator", options=AUTHENTICATOR)
    wallet = open_wallet(phone, issued)
    wallet.tap("add-token")
    paste(wallet, issued["tokens"][0], "home", code="one time only")
    wallet.tap("tab-settings")
    wallet.tap("passkey", "passkey")
    wallet.submit("passkey-offer", password=PASSWORD)
    wallet.tap("add", "settings")
    wallet.tap("lock", "locked")
    assert not phone.driver.find_elements("name", "password")
    wallet.submit("home")

    phone.run(OPEN_TILL, issued["certificate"], list(TILL_KEY))
    phone.run("await sell()")
    wallet.tap("listen", "offer")
    wallet.submit(chosen="0,5")
    phone.find("[data-status=approved]", "13.00 (currency 975)")
    wallet.tap("done")

    phone.run("await sell()")
    wallet.tap("listen", "offer")
    phone.devtools("WebAuthn.setUserVerified", **device, isUserVerified=False)
    wallet.submit()
    wallet.says("The passkey was not confirmed")
    assert len(wallet.rows("payments")) == 1
    wallet.tap("use-password")
    wallet.submit("outcome", password=PASSWORD)
    assert phone.run("return proofs") == [["biometric", "1300", 975], ["password", "1250", 975]]

    for name in ("done", "tab-settings", "change"):
        wallet.tap(name)
    wallet.submit(password=PASSWORD, fresh="short", again="short")
    wallet.says("at least 8 characters")
    wallet.submit(fresh="another one", again="another one")
    wallet.says("Add the passkey again")
    assert "passkey" not in wallet.dump()["vault"]
    assert [row["counter"] for row in wallet.rows("tokens", "another one")] == [2]
    phone.devtools("WebAuthn.disable")


def test_a_trial_pays_by_its_qr_code_and_reaches_neither_the_cards_nor_the_gateway(
    till, phone, tmp_path
):
    wallet = Page(phone, "wallet")
    wallet.start(stored(cards=[CARD | {"number": "5555555555554444"}]), unlock=False)
    wallet.on("locked")
    before = wallet.dump()
    till.start()
    till.tap("try", "invite")
    fingerprint = till.text("#fingerprint")
    phone.screenshot(tmp_path / "till.png")
    scan = ["zbarimg", "--quiet", "--raw", "--nodbus", tmp_path / "till.png"]
    link = subprocess.run(scan, check=True, capture_output=True, text=True).stdout.strip()
    till.tap("go-on")
    phone.click("[data-key='9']")
    till.tap("charge", "offering")
    at_till = phone.driver.current_window_handle

    phone.driver.switch_to.new_window("window")
    phone.driver.get(link[:-1])
    phone.find("main", "damaged or cut short")
    phone.driver.get(link)
    assert wallet.text("#fingerprint") == fingerprint
    wallet.tap("yes")
    assert not phone.driver.find_elements("css selector", "#tab-cards, #tab-settings, #add-card")
    wallet.tap("listen", "offer")
    phone.find("#banner", "A trial")
    wallet.submit("waiting")
    at_wallet = phone.driver.current_window_handle

    phone.driver.switch_to.window(at_till)
    phone.find("#card", "1111")
    till.tap("confirm", "outcome")
    phone.find("#banner", "A trial")
    assert phone.run("return asked") == till.dump()["rows"] == []
    phone.driver.switch_to.window(at_wallet)
    phone.find("[data-status=approved]", "€9.00")
    wallet.tap("end-trial", "locked")
    assert wallet.dump() == before
    phone.driver.close()
    phone.driver.switch_to.window(at_till)


def test_the_till_reverses_completes_releases_and_refunds_and_its_takings_add_up(
    till, phone, issued, tmp_path
):
    rows = [
        taken("a", status="pending"),
        taken("b", kind="hold", acquirerReference="R-2", authorizationCode="-"),
        taken("c", kind="hold"),
        taken("d", kind="tip", tip=euros("5.00"), status="partial", approved=euros("47.00")),
        taken("e", status="unknown", acquirer="another bank"),
        payment(status="unknown", hasGateway=True, text="=1+1"),
        payment(hasGateway=False),
    ]
    open_till(till, issued, rows)
    phone.find("#reminder", "2 payments")
    for name in ("tab-history", "payment-4", "completion"):
        till.tap(name)
    till.submit(amount="50.01")
    till.says("more than is left")
    till.submit("outcome", amount="20")
    for name in ("done", "payment-5", "reversal", "submit", "done", "payment-4", "refund"):
        till.tap(name)
    # An answer of version 1 is unclear, so the refund is asked for again.
    phone.run("answers.push({ status: 'approved' })")
    till.submit(amount="0.25", password=PASSWORD)
    phone.find("[data-status=approved]", "Refunded")

    asked = phone.run("return asked")
    assert [(a["action"], a["original"]["idempotency_key"][0]) for a in asked] == [
        *[("reversal", "a"), ("completion", "b"), ("reversal", "c")],
        *[("refund", "b")] * 2,
    ]
    assert asked[1]["original"]["authorization_code"] is None
    assert asked[3] == asked[4] and asked[3]["money"]["minor_units"] == 25
    assert (asked[1]["original"]["action"], asked[1]["original"]["acquirer_reference"]) == (
        "hold",
        "R-2",
    )

    till.tap("done")
    till.tap("takings")
    assert till.text(".end").splitlines() == ["€66.75", "with €2.00 of tips"]
    phone.devtools("Browser.setDownloadBehavior", behavior="allow", downloadPath=str(tmp_path))
    till.tap("export")
    phone.until((tmp_path / "till.csv").exists)
    lines = list(csv.DictReader((tmp_path / "till.csv").read_text("utf-8-sig").splitlines()))
    assert [line["takings"] for line in lines if line["takings"] != "0.00"] == [
        *("47.00", "20.00", "-0.25")
    ]
    assert lines[5]["text"] == "'=1+1"


@pytest.mark.parametrize("gateway_site", [RELEASED_AUTHORIZE], indirect=True, ids=["released"])
def test_a_released_authorize_is_handed_nothing_but_sales_by_card(till, phone, issued):
    open_till(till, issued, [taken("a", status="unknown", acquirer=""), taken("b", acquirer="")])
    assert not phone.driver.find_elements("css selector", "option[value=hold]")
    assert phone.run("return (await import('./gateway.js')).takes") == []
    till.tap("tab-history")
    till.tap("payment-4", "payment")
    assert not phone.driver.find_elements("id", "refund")
    assert phone.run("return globalThis.asked") is None
