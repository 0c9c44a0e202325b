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

import checkout
import documented
import parties
from checkout import MASTER_KEY, TOKEN_NUMBER, wait
from documented import ANSWER, OFFER, OPEN, PLAIN, TIP, encoded
from libewallet import CONSTANTS, Error
from parties import CARD, ISSUER_SECRET, TERMINAL_SECRET, TODAY, secret
from shop import Loudspeaker
from stage import Stage
from tools import ROOT

ISSUER = parties.public_key("issuer", ISSUER_SECRET)


def golden(table):
    with (ROOT / "Tests/Golden/vectors" / table).open() as file:
        return list(csv.DictReader(file, delimiter="\t"))


def hedge(name):
    return secret(f"{name} device"), 1, secret(f"{name} entropy")


def objects_for(offer_hash, units, said=(PLAIN, 0, 0)):
    """The terminal's and the wallet's, from the golden token."""
    key = documented.token_key(MASTER_KEY, TOKEN_NUMBER, 7)
    own = documented.terminal_objects(units, 978, offer_hash)
    fixed = {"day": TODAY, "country": 276, "sequence": 7, "counter": 0x1234}
    return own, documented.wallet_objects(
        key, own, said=said, merchant=(ISSUER, b"M-1042"), **fixed
    )


@pytest.mark.parametrize("row", golden("sales.tsv"), ids=lambda row: row["kind"] + row["emv"][:4])
def test_a_golden_sale_follows_from_the_documents(row):
    kind, tip_limit, chosen = (int(row[name]) for name in ("kind", "tip_limit", "chosen"))
    units, part = chosen + 1250 * (kind != OPEN), int(row["part"].replace(".", "") or 0)
    sale = documented.sale(1250, 978, 2, b"S-1", kind, tip_limit)
    till = documented.Service(parties.certificate(), TERMINAL_SECRET, sale, hedge("till"))
    wallet, flags, field55 = documented.Client(1, ISSUER, till.offer), 2 * bool(part), {}
    if row["master_key"]:
        own, objects = objects_for(wallet.hash, units, (kind, 1, bool(part)))
        tender = documented.token(TOKEN_NUMBER, 2031, 9, flags | 1, units, encoded(objects))
        field55 = own | objects
    else:
        fields = (CARD.number, 2031, 9, CARD.security_code, CARD.holder, flags)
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
    return "".join(map(str, [*digits, -luhn % 10])).encode()


def test_seeded_keys_and_cryptograms_agree_and_no_covered_bit_can_change():
    dice, proof = random.Random(1), checkout.new("proof")
    for _ in range(1000):
        master, number, sequence = dice.randbytes(32), card_number(dice), dice.randrange(100)
        key = documented.token_key(master, number, sequence)
        token = checkout.issue(master, number, sequence)
        assert bytes(token.key.bytes) == key

        day = int(f"{date(2000, 1, 1) + timedelta(dice.randrange(36525)):%Y%m%d}")
        sale = {"units": dice.randrange(1, 10 ** dice.randint(1, 12)), "currency": 978}
        said = (dice.randrange(4), dice.randrange(3), dice.randrange(2))
        merchant = (dice.randbytes(32), b"M%d" % dice.randrange(10**14))
        stated = {"day": day, "sequence": sequence, "counter": dice.randrange(1, 1 << 16)}
        objects = documented.terminal_objects(*sale.values(), dice.randbytes(32))
        objects |= documented.wallet_objects(
            key, objects, country=dice.randrange(1000), said=said, merchant=merchant, **stated
        )
        held = {
            "certificate_issuer": checkout.key(merchant[0]),
            "merchant_id": checkout.string(merchant[1]),
        }
        claim = checkout.new("claim", today=day, is_hold=said[0] == 3, **sale, **held)
        emv = encoded(objects | {"9F35": b"\x22"})  # an acquirer adds the type of its terminal
        checkout.call("token_verify", checkout.key(master), number, emv, len(emv), claim, proof)
        assert {name: getattr(proof, name) for name in sale | stated} == sale | stated
        assert (proof.kind, proof.verification, proof.welcomes_partial) == said

        tag = dice.choice([*documented.UNDER_MAC, "9F26"])
        value = bytearray(objects[tag])
        value[dice.randrange(len(value))] ^= 1 << dice.randrange(8)
        emv = encoded(objects | {tag: value})
        with pytest.raises(Error) as raised:
            checkout.call("token_verify", checkout.key(master), number, emv, len(emv), claim, proof)
        assert raised.value.code == CONSTANTS["ERROR_CRYPTOGRAM"]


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
    stage = Stage(till := checkout.Till(), air := Loudspeaker())
    till.start("tip", 500, sale_id := b"0f8fad5b-d9cb-469f-a165-70867728950e")
    client = documented.Client(1, ISSUER, air.hear(stage, OFFER))
    assert client.payload == documented.sale(1250, 978, 2, sale_id, TIP, 500)
    own, made = objects_for(client.hash, units)
    tender = documented.token(TOKEN_NUMBER, 2031, 9, 1, units, change(own, made))
    air.say(client.reply(tender, hedge("wallet")))
    if response:
        assert client.open(ANSWER, air.hear(stage, ANSWER))[:4] == b"\2\2" + response
        assert not till.latest("AUTHORIZE")
    else:
        assert wait(stage, till, "AUTHORIZE").emv == encoded(own | made | {"9F10": b"x"})


@pytest.mark.parametrize(("kind", "tip_limit", "room"), [("tip", 1, 85), ("open", 0, 90)])
@pytest.mark.parametrize("name", [b"N" * 48, b"N" * 47])
def test_the_longest_offer_fills_its_frame_and_one_byte_more_is_refused(
    kind, tip_limit, room, name
):
    till = checkout.Till(
        parties.certificate(merchant_id=b"M" * 15, terminal_id=b"T" * 8, name=name)
    )
    longest = b"S" * (room - 15 - 8 - len(name))
    if len(longest) < 20:
        with pytest.raises(Error) as raised:
            till.start(kind, tip_limit, longest + b"S")
        assert raised.value.code == CONSTANTS["ERROR_OFFER_TOO_LONG"]
    till.start(kind, tip_limit, longest)
    stage = Stage(till, payer := checkout.Payer())
    payer.pay(wait(stage, payer, "CONFIRM"), checkout.issue(), chosen=1)
    till.authorize(wait(stage, till, "AUTHORIZE"))
    assert wait(stage, payer, "ENDED").status == parties.APPROVED
    assert len(stage.frames(till)[0].payload) == 255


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
    line, read = f"ewallet-token-1:{sealed.hex()}{zlib.crc32(sealed):08x}", checkout.new("token")
    checkout.call("token_parse", line.encode(), len(line), password, len(password), read)
    assert (read.sequence, read.counter, read.expiry_year, read.expiry_month) == (
        7,
        0x1234,
        2031,
        9,
    )
    assert (b"".join(read.number[0:16]), bytes(read.key.bytes)) == (TOKEN_NUMBER, secret("token"))


def test_a_token_takes_at_most_50_ms_more_sound_than_a_card():
    def seconds(token):
        stage = Stage(till := checkout.Till(), payer := checkout.Payer())
        till.start("plain")
        payer.pay(wait(stage, payer, "CONFIRM"), token)
        till.authorize(wait(stage, till, "AUTHORIZE"))
        wait(stage, payer, "ENDED")
        return sum(frame.end - frame.start for frame in stage.frames(till, payer)) / till.rate

    assert 0 < seconds(checkout.issue()) - seconds(None) <= 0.05
