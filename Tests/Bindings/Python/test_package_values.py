"""The package's money, cards, certificates, vault and secrets."""

import copy
import pickle
import zlib
from datetime import date
from decimal import Decimal, localcontext

import pytest

import ewallet
import market
import vaultfile
from ewallet import Card, CertificateError, InputError, Money, Vault
from ewallet._library import ffi
from ewallet._money import read_money
from market import ISSUER, KEY, NUMBER, REQUEST, TRUSTED
from tools import ROOT


@pytest.mark.parametrize(
    ("amount", "currency", "text", "units"),
    [
        ("12,5", "eur", "12.50 EUR", 1250),
        ("1,234.50", "USD", "1234.50 USD", 123450),
        (100, "JPY", "100 JPY", 100),
        (Decimal("1.230"), "EUR", "1.23 EUR", 123),
        (Decimal("1E+3"), "EUR", "1000.00 EUR", 100000),
        (Decimal("1.234"), "KWD", "1.234 KWD", 1234),
        (Decimal("9999999999.99000000"), "EUR", "9999999999.99 EUR", 999999999999),
    ],
)
def test_money_is_exact_in_any_decimal_context(amount, currency, text, units):
    with localcontext(prec=2):
        money = Money(amount, currency)
        assert (str(money), money.units, money.amount) == (text, units, Decimal(text.split()[0]))


@pytest.mark.parametrize(
    ("amount", "reason"),
    [
        ("1,234", "ambiguous"),
        (Decimal("1.234"), "too_precise"),
        *((Decimal(text), "amount") for text in ("0", "-1", "NaN", "Inf", "1e999999999", "1e10")),
    ],
)
def test_other_amounts_are_refused(amount, reason):
    with pytest.raises(InputError) as refusal:
        Money(amount, "EUR")
    assert refusal.value.reason == reason


@pytest.mark.parametrize("amount", [12.5, True, None])
def test_money_is_never_a_float(amount):
    with pytest.raises(TypeError, match="Decimal"):
        Money(amount, "EUR")


def test_an_offer_in_a_currency_that_is_not_known_can_be_shown():
    money = read_money(ffi.new("ew_money *", [1250, 1, 2]))
    assert (str(money), money.units) == ("12.50 001", 1250)


def test_a_card_as_people_type_it():
    card = Card(" 4012-8888\u00a08888 1881\n", "2031-09\n", "739\r\n", "Zoë\n", is_token=True)
    assert (card.security_code, card.holder) == ("739", "Zoë")
    assert (card.number, card.expiry, card.is_token) == (NUMBER, "09/31", True)
    assert repr(card) == "<Card Visa 401288******1881>"
    card.check(date(2031, 9, 30))
    with pytest.raises(ewallet.CardError, match="expired"):
        card.check(date(2031, 10, 1))


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ((NUMBER[:-1] + "2", "09/31"), "has a mistake"),
        ((NUMBER * 3, "09/31"), "wrong length"),
        ((NUMBER, "13/31"), "expiry: .*no such date"),
        ((NUMBER, "09/31", "12"), "security code"),
        ((NUMBER, "09/31", "", "é" * 24), "holder: .*too many bytes"),
        ((NUMBER, "09/31", "", "a\x1b[2J"), "holder: .*not allowed"),
    ],
)
def test_a_bad_card_is_refused_without_its_number(fields, cause):
    with pytest.raises(ewallet.CardError, match=cause) as refusal:
        Card(*fields)
    assert NUMBER[6:12] not in repr(refusal.value)


def test_lines_are_as_documented_and_read_as_saved():
    certificate = ISSUER.certify(REQUEST, last_day=date(2040, 1, 2))
    for kind, value, data in (
        ("issuer", ISSUER.public_key, ISSUER.public_key.data),
        ("request", REQUEST, REQUEST.public_key + "Corner Café\0M-1\0T-1".encode()),
        ("certificate", certificate, ISSUER.public_key.data + certificate.data),
    ):
        line = f"ewallet-{kind}-1:{data.hex()}{zlib.crc32(data):08x}"
        assert str(value) == line
        assert type(value).parse(f"{line.upper()}\r\n".encode("utf-16")) == value
        with pytest.raises(InputError, match="damaged"):
            type(value).parse(line[:-2])
    with pytest.raises(InputError, match="is a certificate, not a certificate issuer's key"):
        ewallet.IssuerKey.parse(str(certificate))


def test_a_certificate_holds_only_with_its_issuer_its_key_and_its_days():
    certificate = ISSUER.certify(REQUEST, last_day=date(2040, 1, 2))
    assert certificate.check(TRUSTED, date(2040, 1, 2)) == ewallet.Identity(
        "Corner Café", "M-1", "T-1", 1, date(2040, 1, 2), REQUEST.public_key
    )
    with pytest.raises(CertificateError, match="expired"):
        certificate.check(TRUSTED, date(2040, 1, 3))
    with pytest.raises(CertificateError, match="not a trusted one"):
        certificate.check([])
    with pytest.raises(InputError, match="not the certificate's"):
        ewallet.Terminal(certificate, ewallet.SecretKey.generate())
    with pytest.raises(CertificateError, match="another application"):
        ewallet.Terminal(ISSUER.certify(REQUEST, application=market.TICKETS), KEY)
    with pytest.raises(InputError, match="too many bytes"):
        ewallet.CertificateRequest.for_key(KEY, "n" * 49, "M", "T")


def test_a_key_can_guard_a_vault():
    vault = Vault.create(KEY)
    key = vaultfile.unwrap(vault.block, KEY.reveal().hex())
    with pytest.raises(ewallet.PasswordError):
        Vault(vault.block, ewallet.SecretKey.generate())
    vault.change_password(KEY, "correct horse", rounds=1000)
    assert vaultfile.unwrap(vault.block, "correct horse") == key


def test_a_vault_opens_however_an_accent_is_typed():
    vault = Vault.create("cafe\u0301 au lait", rounds=1000)
    key = vaultfile.unwrap(vault.block, "caf\u00e9 au lait")
    rows = {row: vault.seal(1, 2**64 - 1, row) for row in (b"", bytes(range(256)) * 4096)}
    vault.change_password("caf\u00e9 au lait", "correct horse", rounds=1000)
    assert vaultfile.unwrap(vault.block, "correct horse") == key
    vault = Vault(vault.block, "correct horse")
    assert all(vault.open(1, 2**64 - 1, sealed) == row for row, sealed in rows.items())
    with pytest.raises(InputError, match="damaged"):
        vault.open(2, 2**64 - 1, rows[b""])
    with pytest.raises(InputError, match="too long"):
        vault.seal(1, 1, bytes(2**20 + 1))
    with pytest.raises(ewallet.PasswordError, match="fewer than 8"):
        Vault.create("e\u0301" * 7)


def test_wrong_passwords_are_stored_first_and_lock_out():
    block, stored, now = Vault.create("correct horse", rounds=1000).block, [(0, 0)], [1000]

    def attempt(password):
        with ewallet.Lockout(lambda *both: stored.append(both), *stored[-1], clock=lambda: now[0]):
            assert stored[-1][0] > 0
            Vault(block, password)

    for _ in range(3):
        with pytest.raises(ewallet.PasswordError, match="wrong"):
            attempt("wrong horse")
    now[0] += 10
    with pytest.raises(ewallet.LockedOutError) as refusal:
        attempt("correct horse")
    assert refusal.value.wait == 20
    now[0] += 20
    attempt("correct horse")
    assert stored[-1] == (0, 0)


SECRETS = {
    "key": (ewallet.SecretKey.generate, lambda key: key.reveal()),
    "card": (market.card, lambda card: card.number),
    "record": (lambda: ewallet.Record(b"record"), lambda record: record.reveal()),
    "vault": (lambda: Vault.create("password", rounds=1000), lambda vault: vault.seal(1, 1, b"")),
    "terminal": (market.terminal, lambda terminal: terminal.pull(1)),
    "till": (market.till, lambda till: till.stop()),
    "payer": (lambda: ewallet.Payer(TRUSTED), lambda payer: payer.stop()),
    "wallet": (lambda: ewallet.Wallet(TRUSTED), lambda wallet: wallet.stop()),
}


@pytest.mark.parametrize(("make", "use"), SECRETS.values(), ids=SECRETS)
def test_secrets_are_wiped_when_closed_or_dropped(make, use):
    def is_wiped(memory):
        return not any(any(bytes(ffi.buffer(block))) for block in memory)

    with make() as secret:
        use(secret)
        assert not is_wiped(secret._memory)
        for duplicate in (copy.copy, pickle.dumps):
            with pytest.raises(TypeError, match="cannot be copied"):
                duplicate(secret)
    assert is_wiped(secret._memory)
    with pytest.raises(ewallet.StateError, match="closed"):
        use(secret)
    secret.close()
    dropped = make()._memory
    assert is_wiped(dropped)


def test_a_key_stays_out_of_repr():
    assert (repr(KEY), str(KEY)) == ("<SecretKey>", "<SecretKey>")


def test_only_the_interface_is_public_or_pickled():
    modules = {path.stem for path in (ROOT / "bindings/python/ewallet").glob("*.py")}
    assert {name for name in modules if name[0] != "_"} == {
        "beacons",
        "digits",
        "dtmf",
        "live",
        "notes",
        "steps",
        "tokens",
    }
    assert {name for name in dir(ewallet) if name[0] != "_"} - {"live"} == set(ewallet.__all__)
    plain = market.PRICE, ISSUER.certify(REQUEST), ewallet.decode(ewallet.encode("x")), InputError
    assert b"ewallet._" not in pickle.dumps(plain)
    assert pickle.loads(pickle.dumps(plain)) == plain
