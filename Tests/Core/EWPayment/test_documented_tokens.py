"""Tokens, kinds of sale and revocation lists, against the second implementation."""

import csv
import random
import zlib
from datetime import date, timedelta
from hashlib import pbkdf2_hmac

import pytest
from cryptography.hazmat.primitives.ciphers.aead import AESGCM
from cryptography.hazmat.primitives.hashes import SHA256
from cryptography.hazmat.primitives.kdf.hkdf import HKDFExpand
from pyemv import tlv

import documented
import ewallet
import market
from documented import ANSWER, OFFER, OPEN, PLAIN, TIP, encoded
from ewallet import SecretKey, steps
from ewallet.tokens import Bank, Claim, Proof, Token
from market import (
    ACQUIRER_REFERENCE,
    CARD,
    ISSUER_SECRET,
    MASTER_KEY,
    PRICE,
    RECEIPT,
    TAKES_ALL,
    TERMINAL_SECRET,
    euros,
    secret,
)
from stage import Counter, Loudspeaker, wait
from tools import ROOT

ISSUER, TOKEN_NUMBER = market.ISSUER.public_key.data, market.TOKEN_NUMBER.encode()


def golden(table):
    with (ROOT / "Tests/Golden/vectors" / table).open() as file:
        return list(csv.DictReader(file, delimiter="\t"))


def hedge(name):
    return secret(f"{name} device"), 1, secret(f"{name} entropy")


def objects_for(offer_hash, units, said=(PLAIN, 0, 0)):
    """The terminal's and the wallet's, from the golden token."""
    key = documented.token_key(MASTER_KEY, TOKEN_NUMBER, 7)
    own = documented.terminal_objects(units, 978, offer_hash)
    fixed = {"day": 20300615, "country": 276, "sequence": 7, "counter": 0x1234}
    return own, documented.wallet_objects(
        key, own, said=said, merchant=(ISSUER, b"M-1042"), **fixed
    )


@pytest.mark.parametrize("row", golden("sales.tsv"), ids=lambda row: row["kind"] + row["emv"][:4])
def test_a_golden_sale_follows_from_the_documents(row):
    kind, tip_limit, chosen = (int(row[name]) for name in ("kind", "tip_limit", "chosen"))
    units, part = chosen + 1250 * (kind != OPEN), int(row["part"].replace(".", "") or 0)
    sale = documented.sale(1250, 978, 2, b"S-1", kind, tip_limit)
    till = documented.Service(market.certificate().data, TERMINAL_SECRET, sale, hedge("till"))
    wallet, flags, field55 = documented.Client(1, ISSUER, till.offer), 2 * bool(part), {}
    if row["master_key"]:
        own, objects = objects_for(wallet.hash, units, (kind, 1, bool(part)))
        tender = documented.token(TOKEN_NUMBER, 2031, 9, flags | 1, units, encoded(objects))
        field55 = own | objects
    else:
        fields = (b"4012888888881881", 2031, 9, b"739", b"TEST CARDHOLDER", flags)
        tender = documented.card(*fields, units if kind in (TIP, OPEN) else 0)
    till.take(reply := wallet.reply(tender, hedge("wallet")))
    ending = (6, b"10") if part else (1, b"00")
    outcome = documented.outcome(*ending, b"A1B2C3", b"Thank you", b"016612000042", part)
    made = {"offer": till.offer, "reply": reply, "answer": till.seal(ANSWER, outcome)}
    assert made == {name: bytes.fromhex(row[name]) for name in made}
    assert list(tlv.decode(bytes.fromhex(row["emv"])).items()) == list(field55.items())


def test_the_golden_revocation_lists_follow_from_the_document():
    for row in golden("revocations.tsv"):
        made = documented.revocations(ISSUER_SECRET, int(row["number"]), bytes.fromhex(row["keys"]))
        assert made.hex() == row["list"]


def card_number(dice):
    """Of no known scheme, so that it may have any length."""
    digits = [9, *(dice.randrange(10) for _ in range(dice.randint(10, 17)))]
    luhn = sum(sum(divmod(digit * (2 - i % 2), 10)) for i, digit in enumerate(reversed(digits)))
    return "".join(map(str, [*digits, -luhn % 10]))


def test_seeded_keys_and_cryptograms_agree_and_no_covered_bit_can_change():
    dice = random.Random(1)
    for _ in range(1000):
        master, number, sequence = dice.randbytes(32), card_number(dice), dice.randrange(100)
        key, bank = documented.token_key(master, number.encode(), sequence), Bank(SecretKey(master))
        assert bank.issue(number, "09/31", sequence).key.reveal() == key

        day = date(2000, 1, 1) + timedelta(dice.randrange(36525))
        sale = {"units": dice.randrange(1, 10 ** dice.randint(1, 12)), "currency_number": 978}
        said = (dice.randrange(4), dice.randrange(3), dice.randrange(2))
        merchant = (dice.randbytes(32), b"M%d" % dice.randrange(10**14))
        stated = {"sequence": sequence, "counter": dice.randrange(1, 1 << 16)}
        objects = documented.terminal_objects(*sale.values(), dice.randbytes(32))
        place = {"day": int(f"{day:%Y%m%d}"), "country": dice.randrange(1000), "merchant": merchant}
        objects |= documented.wallet_objects(key, objects, said=said, **place, **stated)
        issuer, merchant_id = ewallet.IssuerKey(merchant[0]), merchant[1].decode()
        shop = {"certificate_issuer": issuer, "merchant_id": merchant_id}
        claim = Claim(today=day, is_hold=said[0] == 3, **sale, **shop)
        emv = encoded(objects | {"9F35": b"\x22"})  # an acquirer adds the type of its terminal
        assert bank.verify(number, emv, claim) == Proof(
            day=day,
            kind=["plain", "tip", "open", "hold"][said[0]],
            verification=["none", "password", "biometric"][said[1]],
            welcomes_partial=bool(said[2]),
            **sale | stated,
        )

        tag = dice.choice([*documented.UNDER_MAC, "9F26"])
        value = bytearray(objects[tag])
        value[dice.randrange(len(value))] ^= 1 << dice.randrange(8)
        with pytest.raises(ewallet.TokenError) as raised:
            bank.verify(number, encoded(objects | {tag: value}), claim)
        assert raised.value.reason == "cryptogram"


@pytest.mark.parametrize(
    ("units", "change", "response"),
    [
        (1750, lambda own, made: encoded({"9F02": own["9F02"], **made, "9F10": b"x"}), None),
        (1751, lambda own, made: encoded(made), b"14"),
        (1249, lambda own, made: encoded(made), b"14"),
        (1250, lambda own, made: encoded(made | {"9F37": bytes(4)}), b"14"),
        (1250, lambda own, made: encoded(made | {"9F35": b"\x22"}), b"14"),
        (1250, lambda own, made: encoded(made | {"9F36": b"\1"}), b"14"),
        (1250, lambda own, made: encoded(made) + encoded({"82": made["82"]}), b"14"),
        (1250, lambda own, made: encoded(made)[:-11], b"14"),
        (1250, lambda own, made: encoded(made | {"9A": b"\x30\x06\x17"}), b"12"),
    ],
    ids=["good", "over", "under", "other sale", "tag", "length", "twice", "no cryptogram", "date"],
)
def test_their_token_meets_our_till(units, change, response):
    stage = Counter(till := market.till("till"), air := Loudspeaker())
    sale_id = "0f8fad5b-d9cb-469f-a165-70867728950e"
    till.start(PRICE, sale_id, kind="tip", tip_limit=euros(5), **TAKES_ALL)
    client = documented.Client(1, ISSUER, air.hear(stage, OFFER))
    assert client.payload == documented.sale(1250, 978, 2, sale_id.encode(), TIP, 500)
    own, made = objects_for(client.hash, units)
    tender = documented.token(TOKEN_NUMBER, 2031, 9, 1, units, change(own, made))
    air.say(client.reply(tender, hedge("wallet")))
    if response:
        assert client.open(ANSWER, air.hear(stage, ANSWER))[:4] == b"\2\2" + response
        assert not stage.all(till, steps.Authorize)
    else:
        assert wait(stage, till, steps.Authorize).card.emv == encoded(own | made | {"9F10": b"x"})


@pytest.mark.parametrize(("kind", "tip_limit", "room"), [("tip", 1, 85), ("open", 0, 90)])
@pytest.mark.parametrize("name", ["N" * 48, "N" * 47])
def test_the_longest_offer_fills_its_frame_and_one_byte_more_is_refused(
    kind, tip_limit, room, name
):
    certified = market.certificate(merchant_id="M" * 15, terminal_id="T" * 8, name=name)
    till = ewallet.Till(certified, market.KEY, **market.fixed("till"))
    terms = {"kind": kind, "tip_limit": euros("0.01") if tip_limit else None, **TAKES_ALL}
    longest = "S" * (room - 15 - 8 - len(name))
    if len(longest) < 20:
        with pytest.raises(ewallet.InputError) as raised:
            till.start(PRICE, longest + "S", **terms)
        assert raised.value.reason == "offer_too_long"
    counter = Counter(till, market.payer("wallet")).start(PRICE, longest, **terms)
    asked = counter.tender(market.token(), chosen=euros("0.01"))
    till.answer(asked, RECEIPT, "", ACQUIRER_REFERENCE)
    assert counter.paid().status == "approved"
    assert len(counter.frames(till)[0].payload) == 255


def test_a_token_is_read_from_a_line_that_follows_the_documents():
    password, vault_key, salt, nonce = b"one time", secret("vault"), bytes(16), bytes(range(12))
    block = b"\1" + documented.number(1000, 4) + salt
    block += AESGCM(pbkdf2_hmac("sha256", password, salt, 1000)).encrypt(
        bytes(12), vault_key, block
    )
    block += documented.sha256(block).digest()[:4]
    token = documented.head(1, 1, TOKEN_NUMBER, 2031, 9) + b"\7\x34\x12" + secret("token")
    row_key = HKDFExpand(SHA256(), 32, b"eWallet rows").derive(vault_key)
    sealed = block + b"\1" + nonce + AESGCM(row_key).encrypt(nonce, token, b"\1" + bytes(12))
    read = Token.open(f"ewallet-token-1:{sealed.hex()}{zlib.crc32(sealed):08x}", password.decode())
    assert (read.sequence, read.counter, read.expiry) == (7, 0x1234, "09/31")
    assert read._pointer().expiry_year == 2031
    assert (read.number, read.key.reveal()) == (market.TOKEN_NUMBER, secret("token"))


def test_a_token_takes_at_most_50_ms_more_sound_than_a_card():
    def seconds(card):
        counter = Counter(till := market.till("till"), payer := market.payer("wallet"))
        till.answer(counter.start(**TAKES_ALL).tender(card), RECEIPT, "", ACQUIRER_REFERENCE)
        counter.paid()
        return sum(each.end - each.start for each in counter.frames(till, payer)) / till.sample_rate

    assert 0 < seconds(market.token()) - seconds(CARD) <= 0.05
