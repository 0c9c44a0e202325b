"""Seeded cases and edge values, against the `cryptography` package and so against OpenSSL."""

import random

import pytest
from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
from cryptography.hazmat.primitives.asymmetric.x25519 import X25519PrivateKey, X25519PublicKey
from cryptography.hazmat.primitives.ciphers import Cipher, algorithms, modes
from cryptography.hazmat.primitives.ciphers.aead import AESGCM
from cryptography.hazmat.primitives.cmac import CMAC
from cryptography.hazmat.primitives.hmac import HMAC
from cryptography.hazmat.primitives.kdf.hkdf import HKDF
from cryptography.hazmat.primitives.kdf.pbkdf2 import PBKDF2HMAC

import primitives as ours
from primitives import P, encode, flipped, limb_pattern


@pytest.fixture
def dice():
    return random.Random(1)


def filling(dice, count):
    """Mostly random, but long runs of ones and zeros are where carries go wrong."""
    return dice.choice([bytes(count), b"\xff" * count, *[dice.randbytes(count)] * 6])


@pytest.mark.parametrize(
    ("hash_of", "algorithm"), [(ours.sha256, hashes.SHA256), (ours.sha512, hashes.SHA512)]
)
def test_hashes_at_every_length_split_anywhere(hash_of, algorithm, dice):
    for count in [*range(400)] * 5:
        message = filling(dice, count)
        theirs = hashes.Hash(algorithm())
        theirs.update(message)
        assert hash_of(message, dice.randint(0, count)) == theirs.finalize()


def test_hmac_with_keys_around_a_block(dice):
    for key_count in [*range(200)] * 5:
        key, message = filling(dice, key_count), filling(dice, dice.randrange(200))
        theirs = HMAC(key, hashes.SHA256())
        theirs.update(message)
        assert ours.hmac(key, message) == theirs.finalize()


def test_hkdf_up_to_its_longest_output(dice):
    for size in [*range(1, 200)] * 5 + [8159, 8160]:
        secret, salt, info = (filling(dice, dice.randrange(140)) for _ in range(3))
        theirs = HKDF(hashes.SHA256(), size, salt, info).derive(secret)
        assert ours.hkdf(secret, salt, info, size) == theirs


def test_pbkdf2(dice):
    for size in [*range(1, 100)] * 10:
        password, salt = (filling(dice, dice.randrange(140)) for _ in range(2))
        rounds = dice.randint(1, 20)
        theirs = PBKDF2HMAC(hashes.SHA256(), size, salt, rounds).derive(password)
        assert ours.pbkdf2(password, salt, rounds, size) == theirs
    assert ours.pbkdf2(b"a", b"b", 0, 32) == ours.pbkdf2(b"a", b"b", 1, 32)


@pytest.mark.parametrize("counter", [0, 0xFF, 0xFFFE, 0xFFFFFF, 2**32 - 3, 2**32 - 1])
def test_ctr_carries_and_wraps_in_its_last_word(counter, dice):
    for count in range(130):
        key, nonce, message = filling(dice, 32), filling(dice, 12), filling(dice, count)
        inputs = b"".join(nonce + ((counter + block) % 2**32).to_bytes(4) for block in range(9))
        stream = Cipher(algorithms.AES(key), modes.ECB()).encryptor().update(inputs)
        theirs = bytes(a ^ b for a, b in zip(message, stream, strict=False))
        assert ours.ctr(key, nonce, counter, message) == theirs


def test_cmac_at_every_length_and_ecb(dice):
    for count in [*range(100)] * 20:
        key, message, blocks = filling(dice, 32), filling(dice, count), filling(dice, 32)
        theirs = CMAC(algorithms.AES(key))
        theirs.update(message)
        assert ours.cmac(key, message) == theirs.finalize()
        cipher = Cipher(algorithms.AES(key), modes.ECB()).encryptor()
        assert ours.ecb(key, blocks) == cipher.update(blocks)


def test_gcm_at_every_pair_of_lengths(dice):
    lengths = [(count, other) for count in range(67) for other in range(35)]
    for count, associated_count in [*lengths, (4097, 0), (70_000, 9000)]:
        key, nonce = filling(dice, 32), filling(dice, 12)
        message, associated = filling(dice, count), filling(dice, associated_count)
        theirs = AESGCM(key).encrypt(nonce, message, associated)
        assert ours.seal(key, nonce, message, associated) == theirs
        assert ours.unseal(key, nonce, theirs[:-16], theirs[-16:], associated) == (True, message)


def test_gcm_refuses_any_changed_bit_and_decrypts_nothing(dice):
    key, nonce, associated = dice.randbytes(32), dice.randbytes(12), dice.randbytes(20)
    theirs = AESGCM(key).encrypt(nonce, dice.randbytes(40), associated)
    sealed, tag = theirs[:-16], theirs[-16:]
    arguments = [key, nonce, sealed, tag, associated]
    for place, argument in enumerate(arguments):
        for bit in range(8 * len(argument)):
            changed = [*arguments[:place], flipped(argument, bit), *arguments[place + 1 :]]
            assert ours.unseal(*changed) == (False, changed[2])
    for wrong_length in [b"", tag[:12], tag[:15], tag + b"\0"]:
        assert ours.unseal(key, nonce, sealed, wrong_length, associated) == (False, sealed)


def their_x25519(secret, peer):
    try:
        peer = X25519PublicKey.from_public_bytes(peer)
        return X25519PrivateKey.from_private_bytes(secret).exchange(peer)
    except ValueError:
        return None


def test_x25519(dice):
    for _ in range(1000):
        secret, peer = filling(dice, 32), dice.randbytes(32)
        key = X25519PrivateKey.from_private_bytes(secret).public_key()
        assert ours.x25519_public(secret) == key.public_bytes_raw()
        assert ours.x25519(secret, peer) == their_x25519(secret, peer)


def test_x25519_with_edge_values(dice):
    near = [(edge + step) % 2**256 for edge in (0, P, 2**255, 2 * P) for step in range(-20, 21)]
    for peer in map(encode, near + [limb_pattern(dice) for _ in range(800)]):
        secret = encode(limb_pattern(dice))
        assert ours.x25519(secret, peer) == their_x25519(secret, peer)


@pytest.mark.parametrize("top_bit", [0, 2**255])
def test_x25519_refuses_peers_of_small_order(top_bit, dice):
    order_eight = [
        325606250916557431795983626356110631294008115727848805560023387167927233504,
        39382357235489614581723060781553021112529911719440698176882885853963445705823,
    ]
    for peer in [0, 1, P - 1, P, P + 1, *order_eight]:
        assert ours.x25519(dice.randbytes(32), encode(peer | top_bit)) is None


def test_ed25519(dice):
    for count in [*range(250)] * 4:
        seed, message = filling(dice, 32), filling(dice, count)
        theirs = Ed25519PrivateKey.from_private_bytes(seed)
        key, signature = theirs.public_key().public_bytes_raw(), theirs.sign(message)
        assert ours.ed25519_public(seed) == key
        assert ours.sign(seed, message) == signature
        assert ours.verify(key, signature, message)
