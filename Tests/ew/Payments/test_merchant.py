"""The till's accounts, menu and refusals. None of it needs sound."""

import re

import pytest

import vaultfile
from screen import Screen
from till import EW, PASSWORD, SHOP, Party, add_account, certificate, without_terminal

# A charge that passes every other check ends here.
NO_DEVICE = ("--yes", "--device", "absent")


@pytest.fixture
def till(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("ALSA_CONFIG_PATH", "/dev/null")
    return Party("merchant", tmp_path)


@pytest.fixture
def issuer(tmp_path):
    return Party("issuer", tmp_path)


def test_accounts_are_added_chosen_and_removed(till):
    add_account(till)
    add_account(till, "喫茶店", "--merchant-id", "0042", "--terminal-id", "T1")
    first, second = till.json("account", "list")
    assert (first["name"], first["currency"], first["default"]) == (SHOP, "EUR", True)
    assert (second["merchant_id"], second["terminal_id"]) == ("0042", "T1")
    assert till.json("account", "show", "CORNER CAFE\u0301") == [first]
    till.run("account", "default", "t1")
    assert till.json("account", "show")[0]["name"] == "喫茶店"
    assert "--yes" in till.refusal("account", "remove", "2")
    till.run("account", "remove", "2", "--yes")
    assert till.json("account", "list") == [first]
    assert "no account '2'" in till.refusal("account", "show", "2")


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (("--name", "a\u202eb"), "direction character"),
        (("--name", "é" * 25), "50 bytes"),
        (("--name", " "), "empty"),
        (("--currency", "euro"), "no currency 'euro'"),
        (("--terminal-id", "123456789"), "1 to 8"),
        (("-o", "missing/request"), "cannot write"),
    ],
)
def test_a_bad_account_is_not_kept(till, options, cause):
    assert cause in till.refusal("account", "add", "--name", "A", "--currency", "usd", *options)
    assert till.json("account", "list") == []


def test_a_certificate_finds_its_account_and_is_renewed(till, issuer, tmp_path):
    add_account(till, "Other")
    add_account(till, SHOP, "-o", "request")
    assert "account request 2" in till.refusal("charge", "1", "--account", "2", *NO_DEVICE)
    short = certificate(issuer, "request", "--days", "10")
    [before] = till.json("account", "certify", short)
    renewal = certificate(issuer, till.run("account", "request", "2").stdout, "--days", "20")
    [after] = till.json("account", "certify", renewal)
    assert (after["id"], after["certified"]) == (2, True)
    assert after["last_day"] > before["last_day"]
    assert "lasts longer" in till.refusal("account", "certify", short)
    assert "is a request" in till.refusal("account", "certify", "request")
    assert [row["certified"] for row in till.json("account", "list")] == [False, True]
    till.run("account", "remove", "2", "--yes")
    assert "not for the key of any account" in till.refusal("account", "certify", renewal)


def test_an_expired_certificate_gets_advice(till, issuer, monkeypatch):
    # Two time zones that are two days apart.
    monkeypatch.setenv("TZ", "WEST+24")
    line = certificate(issuer, add_account(till), "--days", "1")
    till.run("account", "certify", line)
    monkeypatch.setenv("TZ", "EAST-24")
    cause, advice = till.refusal("charge", "1", *NO_DEVICE).splitlines()
    assert "expired after" in cause
    assert "account request 1" in advice
    assert "expired after" in till.refusal("account", "certify", line)


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["1500,000", "krw"], "ambiguous"),
        (["€5", "usd"], "sign of a currency other than USD"),
        (["1.234", "usd"], "ambiguous"),
        (["0.125", "usd"], "too precise for USD, which has 2 decimals"),
        (["12.5 jpy"], "too precise for JPY"),
        (["1.23456"], "too precise for any currency"),
        (["0"], "not an amount"),
        (["1e3"], "not an amount"),
        (["9" * 13, "jpy"], "not an amount"),
        (["12.50 euro"], "not an amount"),
        (["5", "xyz"], "no currency 'xyz'"),
        (["5", "--sale-id", "x" * 65], "1 to 64"),
        (["5", "--open", "--hold"], "cannot be used together"),
        (["5", "--tip-up-to", "10%"], "not an amount"),
        (["5", "--gateway-takes", "all"], "needs --authorize-with"),
        (["5", "--authorize-with", "cat", "--gateway-takes", "tokens,tips"], "Give all"),
        (["5", "--authorize-with", "./absent now"], "'./absent': there is no such program"),
        (["5", "--authorize-with", "cat | cat"], "write a script"),
        (["5", "--authorize-with", "cat", "--authorize-timeout", "31"], "up to 30"),
        (["5"], "--yes"),
    ],
)
def test_a_bad_charge_is_refused_before_the_password(till, words, cause):
    assert cause in without_terminal(till.command("charge", *words), status=2).stderr


def test_amounts_as_people_type_them_get_as_far_as_the_sound(till, issuer):
    till.run("account", "certify", certificate(issuer, add_account(till)))
    for words in ["12,50"], ["1,234.50", "usd"], ["1 234,50"], ["usd 5"], ["1.234kwd"]:
        assert "'absent'" in till.refusal("charge", *words, *NO_DEVICE)
    assert "too precise for EUR" in till.refusal("charge", "0.125", *NO_DEVICE)


@pytest.fixture
def null_device(till, tmp_path, monkeypatch):
    (tmp_path / "alsa.conf").write_text("pcm.default { type null }")
    monkeypatch.setenv("ALSA_CONFIG_PATH", str(tmp_path / "alsa.conf"))


def offering(till, *options):
    """What the till shows until its offer plays."""
    with till.screen("charge", "1", *options) as screen:
        screen.expect("Check code")
    return screen.text


@pytest.mark.usefixtures("null_device")
def test_a_sale_that_may_be_paid_is_not_offered_again(till, issuer):
    till.run("account", "certify", certificate(issuer, add_account(till)))
    causes = {
        "approved": "has been paid already, as payment 1",
        "unknown": "history settle 2",
        "pending": "history settle 3",
    }
    till.vault.add("payments", [vaultfile.payment(sale=status, status=status) for status in causes])
    for sale, cause in causes.items():
        assert cause in till.refusal("charge", "1", "--sale-id", sale, "--yes")
    till.run("history", "settle", "2", "not-charged")
    assert "Asking 1.00 EUR" in offering(till, "--sale-id", "unknown")


@pytest.mark.usefixtures("null_device")
def test_a_sale_reads_only_its_own_payments(till, issuer):
    till.run("account", "certify", certificate(issuer, add_account(till)))
    till.vault.add("payments", [vaultfile.payment(sale="OLD", status="declined")] * 2)
    till.vault.sql("UPDATE payments SET sealed = x'01' || zeroblob(284) WHERE id = 1")
    assert "Asking 1.00 EUR" in offering(till, "--sale-id", "NEW")
    assert "damaged" in till.refusal("charge", "1", "--sale-id", "OLD", "--yes")


@pytest.mark.usefixtures("null_device")
def test_a_till_warns_two_weeks_before_its_certificate_runs_out(till, issuer):
    request = add_account(till)
    till.run("account", "certify", certificate(issuer, request, "--days", "13"))
    assert re.search(r"Warning: .* has 1[34] days left", offering(till))
    till.run("account", "certify", certificate(issuer, request, "--days", "16"))
    assert "Warning" not in offering(till)


def test_the_menu_leads_a_newcomer_to_a_certified_account(issuer, tmp_path):
    with Screen(EW, "merchant", "--data", tmp_path / "new", "--device", "absent") as screen:
        screen.answer("New password", PASSWORD)
        screen.answer("again", PASSWORD)
        screen.answer("name", SHOP)
        screen.answer("currency", "euros")
        screen.answer("(?s)no currency.*usual currency", "eur")
        request = screen.expect(r"ew issuer certify (\S+)\s")
        screen.answer("Paste", request)
        screen.answer("(?s)is a request.*Paste", certificate(issuer, request))
        screen.answer("(?s)certified until.*no money moves.*Choose:", "1")
        screen.answer("Amount for .* in EUR", "1,234")
        screen.answer("(?s)ambiguous.*Amount", "12,34")
        screen.answer("(?s)'absent'.*Choose:", "q")
        assert screen.status() == 0
    assert PASSWORD not in screen.text
