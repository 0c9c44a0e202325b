"""docs/exchange-format.md and docs/tokens.md on outside packages, with nothing of the library's."""

from hashlib import sha256

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey, Ed25519PublicKey
from cryptography.hazmat.primitives.asymmetric.x25519 import X25519PrivateKey
from cryptography.hazmat.primitives.ciphers import Cipher, modes
from cryptography.hazmat.primitives.ciphers.algorithms import AES256
from cryptography.hazmat.primitives.cmac import CMAC
from cryptography.hazmat.primitives.hashes import SHA256
from cryptography.hazmat.primitives.kdf.hkdf import HKDF
from noise.connection import Keypair, NoiseConnection
from pyemv import tlv

OFFER, HEARD, REPLY, REQUEST, PENDING, ANSWER, NOT_USED, HAIL = range(0x11, 0x19)
CONTEXT = b"eWallet certificate"
PLAIN, TIP, OPEN, HOLD = range(4)
UNDER_MAC = ["9F02", "9F03", "9F1A", "95", "5F2A", "9A", "9C", "9F37", "82", "9F36", "9F10"]


def number(value, width):
    return value.to_bytes(width, "little")


def text(value):
    return bytes([len(value)]) + value


def public(secret):
    return X25519PrivateKey.from_private_bytes(secret).public_key().public_bytes_raw()


def certificate(issuer_secret, secret, application, last_day, *texts):
    issuer = Ed25519PrivateKey.from_private_bytes(issuer_secret)
    fields = b"\1" + public(secret) + sha256(issuer.public_key().public_bytes_raw()).digest()[:4]
    fields += number(application, 4) + number(last_day, 4) + b"".join(map(text, texts))
    return fields + issuer.sign(CONTEXT + fields)


def revocations(issuer_secret, list_number, keys):
    issuer = Ed25519PrivateKey.from_private_bytes(issuer_secret)
    fields = b"eWallet revocations\1" + issuer.public_key().public_bytes_raw()
    fields += number(list_number, 4) + keys
    return fields + issuer.sign(fields)


def sale(units, currency, exponent, sale_id, kind=PLAIN, tip_limit=0):
    if len(sale_id) > 20:
        sale_id = sha256(sale_id).digest()[-8:].hex().encode()
    fields = number(units, 5) + number(currency, 2) + number(exponent, 1) + text(sale_id)
    return fields + {PLAIN: b"", TIP: b"\1" + number(tip_limit, 5), OPEN: b"\2", HOLD: b"\3"}[kind]


def head(first, flags, digits, year, month):
    fields = bytes([first, flags]) + bytes.fromhex(digits.decode().ljust(20, "f"))
    return fields + number(year, 2) + number(month, 1)


def card(digits, year, month, code, holder, flags=0, units=0):
    fields = head(1, flags, digits, year, month) + bytes.fromhex(code.decode().ljust(4, "f"))
    return (fields + text(holder)).ljust(64, b"\0") + (number(units, 5) if units else b"")


def token(digits, year, month, flags, units, objects):
    return head(2, flags, digits, year, month) + number(units, 5) + objects.ljust(104, b"\0")


def outcome(kind, response, authorization, words, reference=b"", units=0):
    after = (text(reference) if reference or units else b"") + (number(units, 5) if units else b"")
    fields = bytes([kind]) + text(response) + text(authorization) + text(words) + after
    return fields.ljust(48 if len(words + after) <= 36 else 96, b"\0")


def decimal(value, width):
    return bytes.fromhex(str(value).zfill(2 * width))


def ecb(key, blocks):
    return Cipher(AES256(key), modes.ECB()).encryptor().update(blocks)


def token_key(master, digits, sequence):
    y = decimal(f"{digits.decode()}{sequence:02}", 16)
    return ecb(master, y + bytes(byte ^ 0xFF for byte in y))


def terminal_objects(units, currency, offer_hash):
    amounts = {"9F02": decimal(units, 6), "9F03": bytes(6), "5F2A": decimal(currency, 2)}
    return amounts | {"9C": b"\0", "9F37": offer_hash[12:16]}


def wallet_objects(key, terminals, *, day, country, sequence, counter, said, merchant):
    """`said` is the kind of sale, the verification and the flags. `merchant` is a key and an id."""
    objects = {
        "9F1A": decimal(country, 2),
        "95": b"\x80" + bytes(4),
        "9A": decimal(day, 4)[1:],
        "82": bytes(2),
        "84": b"\xf0eWallet",
        "5F34": decimal(sequence, 1),
        "9F27": b"\x80",
        "9F34": bytes.fromhex("010002" if said[1] else "3f0000"),
        "9F36": counter.to_bytes(2, "big"),
        "9F10": bytes([1, *said]) + sha256(b"eWallet merchant" + b"".join(merchant)).digest()[:16],
    }
    blocks = b"".join(objects["9F36"] + half + bytes(13) for half in (b"\xf0", b"\x0f"))
    mac = CMAC(AES256(ecb(key, blocks)))
    for tag in UNDER_MAC:
        mac.update((terminals | objects)[tag])
    return objects | {"9F26": mac.finalize()[:8]}


def encoded(objects):
    return bytes(tlv.encode(objects))


def record(rung, key, offer, reply):
    fields = bytes([1, rung]) + key + number(len(offer), 2) + offer + number(len(reply), 2) + reply
    return fields + sha256(fields).digest()[:4]


def hedged(kind, device_secret, counter, entropy, context):
    key = bytes([kind]) + number(counter, 8) + entropy + context
    return HKDF(SHA256(), 32, device_secret, b"eWallet ephemeral key").derive(key)


class Side:
    def __init__(self, application):
        self.noise = NoiseConnection.from_name(b"Noise_IN_25519_AESGCM_SHA256")
        self.noise.set_prologue(b"eWallet\1" + number(application, 4))

    def use_ephemeral(self, secret):
        protocol = self.noise.noise_protocol
        protocol.handshake_state.e = protocol.dh_fn.klass.from_private_bytes(secret)

    def note_offer(self):
        self.hash = self.noise.noise_protocol.symmetric_state.h
        self.offer_id = int.from_bytes(self.hash[:8], "little")
        self.check_code = int.from_bytes(self.hash[8:12], "little") % 10000

    def envelope(self, kind, round=0):
        return bytes([kind]) + self.hash[:2] + number(round, 2)

    @staticmethod
    def nonce(kind, round):
        return round - 1 if kind == REQUEST else 3 * round + kind - PENDING

    def seal(self, kind, payload=b"", round=0):
        self.noise.noise_protocol.cipher_state_encrypt.n = self.nonce(kind, round)
        return self.envelope(kind, round) + self.noise.encrypt(payload)

    def open(self, kind, message, round=0):
        assert message[:5] == self.envelope(kind, round)
        self.noise.noise_protocol.cipher_state_decrypt.n = self.nonce(kind, round)
        return self.noise.decrypt(message[5:])


class Service(Side):
    """`hedge` is a device's secret, its counter and entropy."""

    def __init__(self, certified, secret, payload, hedge, lifetime=90):
        super().__init__(int.from_bytes(certified[37:41], "little"))
        body = certified[:1] + certified[33:] + number(hedge[1], 8) + number(lifetime, 2) + payload
        context = sha256(bytes([OFFER]) + bytes(32) + public(secret) + body).digest()
        self.noise.set_as_initiator()
        self.noise.set_keypair_from_private_bytes(Keypair.STATIC, secret)
        self.noise.start_handshake()
        self.use_ephemeral(hedged(OFFER, *hedge, context))
        self.offer = bytes([OFFER]) + self.noise.write_message(body)
        self.note_offer()

    def take(self, reply):
        assert reply[:5] == self.envelope(REPLY)
        return bytes(self.noise.read_message(reply[5:]))


class Client(Side):
    def __init__(self, application, issuer, offer):
        super().__init__(application)
        self.noise.set_as_responder()
        self.noise.start_handshake()
        assert offer[0] == OFFER
        body, end = bytes(self.noise.read_message(offer[1:])), 13
        self.note_offer()
        for _ in range(3):
            end += 1 + body[end]
        signed = CONTEXT + body[:1] + offer[33:65] + body[1:end]
        Ed25519PublicKey.from_public_bytes(issuer).verify(body[end : end + 64], signed)
        self.payload = body[end + 74 :]

    def reply(self, request, hedge):
        self.use_ephemeral(hedged(REPLY, *hedge, self.hash + request))
        reply = self.envelope(REPLY) + self.noise.write_message(request)
        self.answer_key = self.noise.noise_protocol.cipher_state_decrypt.k
        return reply
