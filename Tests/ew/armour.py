"""The one-line files, as docs/wallet.md describes them."""

import zlib


def armour(kind, data):
    return f"ewallet-{kind}-1:{data.hex()}{zlib.crc32(data):08x}"


def unarmour(kind, line):
    data = bytes.fromhex(line.split(":")[1])[:-4]
    assert line.strip() == armour(kind, data)
    return data
