"""The ISO 8583 gateway against the test bank: as programs over a socket, and then in memory."""

import datetime
import io
import ipaddress
import json
import socket
import subprocess
import sys
from contextlib import contextmanager
from functools import partial

import pytest
from cryptography import x509
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import ed25519

import ewallet
from ewallet import Money
from ewallet.tokens import Token
from iso_gateway import Journal, as_version_2, carry_out
from iso_link import DEFAULT_LAYOUT, Layout
from market import ISSUER, KEY, TAKES_ALL, euros
from stage import Counter
from testbank_books import Books
from tools import ROOT
from wire import Wire, request_for

PASSWORD = "the bank's password"
CERTIFICATE = ISSUER.certify(ewallet.CertificateRequest.for_key(KEY, "Café", "M1", "T1"))
VERSION_1 = json.loads((ROOT / "docs/merchant.md").read_text().split("```json")[1].split("```")[0])


def pay(card, amount="12.50", order="ORDER-1", welcomes_partial=False, **terms):
    """The request that a till makes of its gateway, once a payer has paid it."""
    counter = Counter(ewallet.Till(CERTIFICATE, KEY)).start(
        euros(amount), order, **TAKES_ALL | terms
    )
    return request_for(counter.tender(card, welcomes_partial=welcomes_partial))


def with_units(request, units):
    return request | {"money": request["money"] | {"minor_units": units}}


def follow_up(attempt, action, units=1250, key=None):
    original = attempt | {"authorization_code": None}
    changes = {"action": action, "original": original, "card": None}
    return (
        with_units(attempt, units)
        | changes
        | {"idempotency_key": key or attempt["idempotency_key"]}
    )


class Desk:
    """A gateway and a bank, where Alice has 20 EUR and a token."""

    def __init__(self):
        self.books, self.journal, self.layout = Books(":memory:"), Journal(":memory:"), Layout()
        self.books.unlock(KEY)
        self.token, self.sent = self.books.issue_token("Alice", Money(20, "EUR")), []
        for merchant in "M1", "M2":
            self.books.enrol(merchant, ISSUER.public_key)

    def deliver(self, data):
        self.sent.append(data)
        return Wire.to_bank(data, self.books, self.layout)

    def ask(self, request, deliver=None):
        return carry_out(request, self.journal, self.layout, lambda: Wire(deliver or self.deliver))

    def code(self, request):
        answer = self.ask(request)
        assert (answer["status"] == "approved") == (answer["response_code"] in ("00", "10"))
        return answer["response_code"]

    def has(self, account):
        assert sum(self.books.balances().values()) == 0
        return str(self.books.balances().get((account, "EUR"), "0.00"))


@pytest.fixture
def desk():
    return Desk()


def test_what_a_till_keeps_of_a_payment_cannot_pay_again(desk):
    sale, other = pay(desk.token), {"sale_id": "ORDER-2"}
    assert desk.code(with_units(sale, 100) | {"idempotency_key": "less"}) == "63"
    assert desk.code(sale | {"idempotency_key": "theirs", "merchant_id": "M2"}) == "63"
    assert desk.code(sale | {"idempotency_key": "nobody's", "merchant_id": "M3"}) == "03"
    assert desk.code(sale | {"idempotency_key": "held", "action": "hold"}) == "63"
    assert (
        desk.code(sale | {"idempotency_key": "bare", "card": sale["card"] | {"emv": None}}) == "63"
    )
    assert desk.code(sale) == "00"
    assert desk.code(sale | other | {"idempotency_key": "again"}) == "94"
    assert desk.code(sale | other) == "94"
    assert (desk.has("payer Alice"), desk.has("shop M1")) == ("7.50", "12.50")


def test_counters_come_in_any_order_and_a_new_token_ends_the_old(desk):
    first, second, third = (pay(desk.token, "1", order) for order in "ABC")
    assert [desk.code(second), desk.code(first)] == ["00", "00"]
    newer = desk.books.issue_token("Alice", Money(1, "EUR"))
    assert (newer.number, newer.sequence) == (desk.token.number, 1)
    assert [desk.code(third), desk.code(pay(newer, "1", "C"))] == ["14", "00"]


def test_an_order_has_one_approval_across_tills_until_that_is_reversed(desk):
    first, second, third = (pay(desk.token, "1", "O" * 64) | {"terminal_id": id} for id in "ABC")
    assert [desk.code(first), desk.code(second)] == ["00", "94"]
    assert [desk.code(each) for each in (follow_up(first, "reversal"), third, first)] == [
        *("00", "00", "12")
    ]
    assert desk.has("shop M1") == "1.00"


def test_a_part_is_approved_only_if_the_payer_welcomes_it(desk):
    assert desk.code(pay(desk.token, "30") | {"allows_partial": True}) == "51"
    assert (
        desk.code(pay(desk.token, "30", welcomes_partial=True) | {"allows_partial": False}) == "51"
    )
    answer = desk.ask(pay(desk.token, "30", welcomes_partial=True))
    assert (answer["response_code"], answer["approved_amount"]) == ("10", "20.00")


def test_follow_ups_never_add_up_to_more_and_are_safe_to_repeat(desk):
    hold = pay(desk.token, kind="hold")
    assert (desk.code(hold), desk.has("held Alice")) == ("00", "12.50")
    for action, units, key, code in [
        ("refund", 100, "early", "13"),
        ("completion", 1251, "more", "13"),
        ("completion", 1000, "first", "00"),
        ("completion", 1000, "first", "00"),
        ("completion", 100, "second", "13"),
        ("refund", 600, "back", "00"),
        ("refund", 600, "back", "00"),
        ("refund", 600, "back again", "13"),
    ]:
        assert desk.code(follow_up(hold, action, units, key)) == code
    assert [*map(desk.has, ("payer Alice", "held Alice", "shop M1"))] == ["16.00", "0.00", "4.00"]


@pytest.mark.parametrize(
    ("code", "first", "repeat"),
    [
        *[(code, "declined", "unknown") for code in ("94", "90", "92", "19", "06", "Z9")],
        ("91", "unknown", "unknown"),
        ("51", "declined", "declined"),
    ],
)
def test_a_code_that_says_nothing_of_the_first_try_leaves_it_unknown(desk, code, first, repeat):
    def refuse(data):
        said = desk.layout.read(io.BytesIO(desk.deliver(data)))
        return desk.layout.encode(said | {"response_code": code})

    sale = pay(desk.token, "5")
    assert [desk.ask(sale, refuse)["status"] for _ in range(2)] == [first, repeat]
    for action in "refund", "completion":
        request = follow_up(sale, action, 100, action)
        assert desk.ask(request, lambda data: desk.deliver(data)[:0])["status"] == "unknown"
        assert desk.ask(request, refuse)["status"] == repeat
        desk.journal = Journal(":memory:")
        assert desk.ask(request, refuse)["status"] == repeat


@pytest.mark.parametrize(
    ("kind", "action", "units", "left"),
    [
        ("hold", "completion", 1250, "12.50"),
        ("hold", "completion", 1000, "10.00"),
        ("plain", "refund", 250, "10.00"),
    ],
)
def test_what_has_been_followed_up_cannot_be_reversed(desk, kind, action, units, left):
    attempt = pay(desk.token, kind=kind)
    assert [desk.code(attempt), desk.code(follow_up(attempt, action, units, "later"))] == ["00"] * 2
    answer = desk.ask(follow_up(attempt, "reversal"))
    assert (answer["status"], answer["response_code"]) == ("unknown", "21")
    assert desk.has("shop M1") == left


def test_the_shop_is_not_ready_just_because_its_folder_is_there(tmp_path):
    (tmp_path / "other").touch()
    for task, words in ("set-up", "is no shop"), ("balances", "no shop yet"):
        command = ["env", f"EW_SHOP={tmp_path}", ROOT / "ci/shop.sh", task]
        done = subprocess.run(command, capture_output=True, text=True)
        assert done.returncode == 2 and words in done.stderr
    assert [each.name for each in tmp_path.iterdir()] == ["other"]


def test_a_reversal_that_overtakes_its_request_stops_it(desk):
    at_gateway, at_bank, late = pay(desk.token), pay(desk.token), []
    assert desk.code(follow_up(at_gateway, "reversal")) == "00"
    assert desk.ask(at_gateway)["status"] == "declined" and len(desk.sent) == 1
    assert desk.ask(at_bank, lambda data: late.append(data) or b"")["status"] == "unknown"
    assert desk.code(follow_up(at_bank, "reversal")) == "00"
    desk.deliver(*late)
    assert desk.code(at_bank | {"idempotency_key": "again"}) == "94"
    assert desk.has("payer Alice") == "20.00"


def test_an_attempt_is_reversed_though_the_journal_is_lost(desk):
    assert desk.code(sale := pay(desk.token)) == "00"
    desk.journal = Journal(":memory:")
    assert (desk.code(follow_up(sale, "reversal")), desk.has("payer Alice")) == ("00", "20.00")


def test_a_repeat_after_a_restart_is_the_same_message(desk, tmp_path):
    sale, answers = pay(desk.token), []
    for time, request in enumerate([sale, sale, follow_up(sale, "refund", key="back")]):
        desk.journal = Journal(tmp_path / "journal", clock=lambda time=time: time)
        answers.append(desk.ask(request))
    assert desk.sent[0] == desk.sent[1] and answers[0] == answers[1]
    # Put together by hand: the length, the type, the bitmap, and fields 2, 3, 4, 7 and 11.
    start = b"0200" + bytes.fromhex("7224048008C08204") + f"16{desk.token.number}".encode()
    assert desk.sent[0][2:].startswith(start + b"0000000000000012500101000000000001")
    assert int.from_bytes(desk.sent[0][:2]) == len(desk.sent[0]) - 2
    assert b"0101000002000002" in desk.sent[2]
    assert desk.sent[2].endswith(b"02000000010101000000" + b"0" * 22)
    assert desk.token.number.encode() not in (tmp_path / "journal").read_bytes()


def test_the_gateway_declines_only_what_it_has_never_sent(desk):
    def refuse():
        raise ConnectionRefusedError

    def status(request):
        return carry_out(request, desk.journal, desk.layout, refuse)["status"]

    sent, unsent = pay(desk.token), pay(desk.token, "1", "ORDER-2")
    assert desk.code(sent) == "00"
    assert [status(sent), status(follow_up(sent, "refund", key="back"))] == ["unknown"] * 2
    assert [status(unsent), desk.ask(unsent)["status"]] == ["declined"] * 2
    unfit = desk.ask(sent | {"idempotency_key": "unfit", "sale_id": "O" * 65})
    assert (unfit["status"], len(desk.sent)) == ("declined", 1) and "layout" in unfit["text"]
    stale = desk.deliver(desk.sent[0])
    assert desk.ask(pay(desk.token), lambda data: stale)["status"] == "unknown"


def test_a_vendor_changes_the_layout_and_a_card_pays_by_version_1(desk, tmp_path):
    text = DEFAULT_LAYOUT.read_text().replace('card = "012"', 'card = "812"')
    text = text.replace('field = "62"', 'field = "104", data_enc = "cp500"')
    (tmp_path / "layout").write_text(text)
    desk.layout, card = Layout(tmp_path / "layout"), desk.books.issue_card("Bob", Money(20, "EUR"))
    sale = VERSION_1 | {"merchant_id": "M1", "card_number": card.number, "card_expiry_month": 12}
    sale |= {"card_expiry_year": int(card.expiry[3:]), "card_security_code": card.security_code}
    wrong = sale | {"idempotency_key": None, "card_security_code": "0000"}
    assert [desk.code(as_version_2(each)) for each in (wrong, sale)] == ["63", "00"]
    assert desk.sent[1].endswith("ORDER-17".encode("cp500"))
    assert f"{card.expiry[3:]}12812".encode() in desk.sent[1]


def program(name, *arguments):
    return [sys.executable, ROOT / "bindings/gateway" / name, *arguments]


def run(*command, input=PASSWORD):
    return subprocess.run(program(*command), input=input, capture_output=True, text=True)


@contextmanager
def serving(*options):
    command = program("testbank.py", "bank", "serve", "--port", "0", *options)
    with subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
    ) as bank:
        try:
            print(PASSWORD, file=bank.stdin, flush=True)
            yield bank.stdout.readline().split()[-1]
        finally:
            bank.terminate()


def write_certificate(path):
    key, now = ed25519.Ed25519PrivateKey.generate(), datetime.datetime.now(datetime.UTC)
    name, day = x509.Name.from_rfc4514_string("CN=Test bank"), datetime.timedelta(1)
    host = x509.SubjectAlternativeName([x509.IPAddress(ipaddress.ip_address("127.0.0.1"))])
    builder = x509.CertificateBuilder(name, name, key.public_key(), 1, now - day, now + day)
    pem, locked = (
        serialization.Encoding.PEM,
        serialization.BestAvailableEncryption(PASSWORD.encode()),
    )
    certificate = builder.add_extension(host, False).sign(key, None).public_bytes(pem)
    path.write_bytes(
        certificate + key.private_bytes(pem, serialization.PrivateFormat.PKCS8, locked)
    )


def test_the_programs_take_a_token_over_tls_and_refund_it_over_tcp(tmp_path, monkeypatch):
    def status(request, address, *options):
        said = run("iso_gateway.py", address, "journal", *options, input=json.dumps(request))
        answer = json.loads(said.stdout)
        assert answer["version"] == 2
        return answer["status"]

    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PYTHONPATH", str(ROOT / "build/python"))
    write_certificate(tmp_path / "pem")
    bank = partial(run, "testbank.py", "bank")
    assert bank("enrol", "-", input=str(CERTIFICATE)).returncode == 0
    password = bank("token", "Alice", "20", "EUR", "token").stdout.strip()
    token = Token.open((tmp_path / "token").read_text(), password)
    assert "password" in bank("card", "Bob", "1", "EUR", input="not the password").stderr
    with serving("--tls", "pem") as address:
        assert status(pay(token), address) == "declined"  # nobody vouches for the certificate
        assert status(sale := pay(token), address, "--ca", "pem") == "approved"
    with serving() as address:
        with socket.create_connection(("127.0.0.1", int(address.split(":")[2]))) as link:
            link.sendall(b"\0\4junk")
            assert link.recv(1) == b""
        assert status(follow_up(sale, "refund", 250, "back"), address) == "approved"
        assert status(pay(token), address, "--layout", "token") == "declined"
        assert status(sale | {"version": 3}, address) == "unknown"
    assert bank("balances").stdout == (
        "bank: -20.00 EUR\npayer Alice: 10.00 EUR\nshop M1: 10.00 EUR\n"
    )
    for secret in token.number.encode(), token.key.reveal(), password.encode():
        assert not any(secret in each.read_bytes() for each in tmp_path.iterdir())
