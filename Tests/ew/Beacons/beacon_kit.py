"""What the tests of `ew beacon` share. Codes come from docs/beacons.md, not from the library."""

import hmac
import json
import struct
import uuid

import vault_kit
from vault_kit import DATA, PASSWORD
from vaultfile import Vault

UUID = "7d1e6c52-0b7a-4c58-9f43-5a1c2e8b6d90"
DOOR = f"{UUID}:513:65535"
KEY = bytes(range(100, 132))
NOON = 1_872_244_800  # 2029-04-30 12:00:00 UTC, at which a step begins


def packed(address):
    text, major, minor = address.split(":")
    return uuid.UUID(text).bytes + struct.pack("<HH", int(major), int(minor))


def code(seconds, address=DOOR, key=KEY):
    message = b"eWallet beacon 1" + packed(address) + struct.pack("<Q", int(seconds // 30))
    return hmac.digest(key, message, "sha256")[:8].hex()


def with_door(folder=DATA, key=KEY):
    vault = Vault.create(folder, "beacon", PASSWORD)
    row = {"name": "Door", "uuid": uuid.UUID(UUID).bytes, "major": 513, "minor": 65535, "key": key}
    vault.add("beacons", [row])
    return vault


def start(*words, **options):
    if words[0] == "listen" and "--verify" not in words:
        options = {"data": None, "password": None} | options
    return vault_kit.start(*words, role="beacon", **options)


def run(*words, status=0, stdin=b"", **options):
    """What it wrote, and what it said."""
    ending, output, talk = vault_kit.finish(start(*words, **options), stdin)
    assert ending == status, talk
    return output, talk


def objects(*words, **options):
    return [json.loads(line) for line in run(*words, "--json", **options)[0].splitlines()]


def refusal(*words, status=2, **options):
    output, talk = run(*words, status=status, **options)
    assert not output
    return talk
