"""bindings/gateway/gateway.py, between a till's request and an acquirer on this machine."""

import json
import socket

import pytest

from till import without_terminal
from web_acquirer import GATEWAY, PAYMENT
from web_acquirer import acquirer as acquirer


@pytest.mark.parametrize(
    ("code", "status"), [(200, "approved"), (402, "declined"), (500, "unknown")]
)
def test_the_acquirer_decides(acquirer, code, status):
    acquirer.code = code
    answer = acquirer.ask()
    assert answer["status"] == status and "approved_amount" not in answer
    assert [(each["amount"], each["expiry"]) for each in acquirer.posted] == [(1250, "2039-04")]


def test_each_attempt_at_a_sale_has_its_own_key(acquirer):
    acquirer.ask(idempotency_key="5a" * 16)
    released = {name: value for name, value in PAYMENT.items() if name != "idempotency_key"}
    for reference in "T1-1", "T1-2":
        acquirer.ask(released, merchant_id="M1", reference=reference)
    keys = [each["Idempotency-Key"] for each in acquirer.posted]
    assert keys == ["5a" * 16, "M1-T1-1", "M1-T1-2"]


@pytest.mark.parametrize(("end", "path"), [("/a?b=1&c=%20", "/a?b=1&c=%20"), ("?b", "/?b")])
def test_the_query_is_kept(acquirer, end, path):
    acquirer.url += end
    acquirer.ask()
    assert acquirer.posted[0]["path"] == path


def test_a_token_file_may_have_a_byte_order_mark(acquirer):
    acquirer.token_file.write_text("s3cret\r\n", encoding="utf-8-sig")
    acquirer.ask()
    assert acquirer.posted[0]["Authorization"] == "Bearer s3cret"


@pytest.mark.parametrize(
    ("amount", "currency", "units", "a_tenth"),
    [
        ("12.50", "EUR", 1250, "1.25"),
        ("1200", "JPY", 1200, "120"),
        ("1.250", "KWD", 1250, "0.125"),
        ("1200.00", "HUF", 1200, "120"),
    ],
)
def test_amounts_are_converted_both_ways(acquirer, amount, currency, units, a_tenth):
    acquirer.says["approved_amount"] = units // 10
    assert acquirer.ask(amount=amount, currency=currency)["approved_amount"] == a_tenth
    assert acquirer.posted[0]["amount"] == units


@pytest.mark.parametrize(
    ("token", "end", "changes", "cause"),
    [
        (None, "", {}, "token file"),
        (b"", "", {}, "token file"),
        (b"s3cret\nmore", "", {}, "token file"),
        ("s3cret".encode("utf-16"), "", {}, "token file"),
        ("s3cret€".encode(), "", {}, "token file"),
        (b"s3cret", "x", {}, "URL"),
        (b"s3cret", "/a b", {}, "URL"),
        (b"s3cret", "/é", {}, "URL"),
        (b"s3cret", "", {"amount": "1200.50", "currency": "HUF"}, "this amount"),
        (b"s3cret", "", {"card_expiry_month": None}, "this request"),
        (b"s3cret", "", {"version": 2}, "only plain sales"),
    ],
)
def test_a_failure_before_anything_is_sent_declines(acquirer, token, end, changes, cause):
    acquirer.token_file.unlink()
    if token is not None:
        acquirer.token_file.write_bytes(token)
    acquirer.url += end
    answer = acquirer.ask(**changes)
    assert answer["status"] == "declined" and cause in answer["text"]
    assert "s3cret" not in answer["text"] and not acquirer.posted


def test_an_acquirer_that_is_down_declines(acquirer):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        acquirer.url = f"http://127.0.0.1:{deaf.getsockname()[1]}"
        assert acquirer.ask() == {"status": "declined", "text": "The acquirer could not be reached"}


def test_it_declines_without_its_arguments():
    answer = json.loads(without_terminal(GATEWAY).stdout)
    assert answer["status"] == "declined" and "URL TOKEN_FILE" in answer["text"]


def test_a_failure_after_the_card_is_sent_is_no_decline(acquirer):
    acquirer.says = "garbled"
    command = [*GATEWAY, acquirer.url, acquirer.token_file]
    assert without_terminal(command, json.dumps(PAYMENT), status=1).stdout == ""
    assert len(acquirer.posted) == 1
