"""A second sender, in floating point, that follows docs/wire-format.md and reads its tables."""

import itertools
import math
import re
import zlib
from types import SimpleNamespace

import numpy as np

from tools import ROOT


def _cell(text):
    return int(text, 0) if re.fullmatch(r"\d+|0x[0-9A-F]+", text) else text


def table(title):
    """The table whose first column has this title, as {first cell: row}."""
    page = (ROOT / "docs/wire-format.md").read_text()
    (text,) = re.findall(rf"\n\n(\| {title} \|.*?)\n\n", page, re.S)
    heads, _, *rows = ([c.strip() for c in line.split("|")[1:-1]] for line in text.splitlines())
    heads = [head.replace(" ", "_") for head in heads[1:]]
    return {
        _cell(name): SimpleNamespace(**dict(zip(heads, map(_cell, cells), strict=True)))
        for name, *cells in rows
    }


PROFILES, OFDM, FSK, CHORDS = map(table, ["profile", "ofdm", "fsk", "chords"])
POINTS, FIELDS, CRCS = map(table, ["points", "field", "crc"])
BULK_GRID, BULK_PROFILES = table("bulk grid")["both"], table("bulk profile")
DITHER = {name: list(vars(row).values()) for name, row in table("dither").items()}
CONSTANT = {name: row.value for name, row in table("constant").items()}


def crc(width, data):
    register = CRCS[width].start
    for byte in data:
        register ^= byte
        for _ in range(8):
            register = register >> 1 ^ (register & 1) * CRCS[width].polynomial
    return (register ^ CRCS[width].final).to_bytes(width // 8, "little")


def word(seed, j):
    x = 65536 * seed + j + 1
    for shift in (15, 13, 16):
        x = x * CONSTANT["mixer"] % 2**32
        x ^= x >> shift
    return x


def scrambler(seed, count):
    return np.array([word(seed, p // 32) >> p % 32 & 1 for p in range(count)])


def shuffle(x, sent):
    width = (sent - 1).bit_length()
    while True:
        for _ in range(3):
            x = (x * CONSTANT["multiplier"] + CONSTANT["increment"]) % 2**width
            x ^= x >> (width + 1) // 2
        if x < sent:
            return x


def turbo(block):
    data = np.unpackbits(np.frombuffer(block, np.uint8)).tolist()
    k = len(data)

    def coprime(start):
        return next(x for x in itertools.count(start) if math.gcd(x, k) == 1)

    def dither(name, x):
        return x - x % 8 + DITHER[name][x % 8]

    p, q = coprime(math.isqrt(2 * k)), coprime(618 * k // 1000)
    permuted = [data[dither("after", dither("before", t) * p % k)] for t in range(k)]
    tails, parities = [], [0] * (2 * k)
    for encoder, inputs in enumerate([data, permuted]):
        r1 = r2 = r3 = 0
        for t in range(k + 3):
            u = inputs[t] if t < k else r2 ^ r3
            a = u ^ r2 ^ r3
            if t < k:
                parities[2 * (t * q % k) + encoder] = a ^ r1 ^ r3
            else:
                tails += [u, a ^ r1 ^ r3]
            r1, r2, r3 = a, r1, r2
    return data + tails + parities


def sent_bits(block, seed, symbols, groups, bits):
    """Indexed by symbol, then by carrier or lane, then by bit."""
    codeword, sent = turbo(block), symbols * groups * bits
    dealt = [codeword[shuffle(p, sent) % len(codeword)] for p in range(sent)]
    return (dealt ^ scrambler(seed, sent)).reshape(symbols, groups, bits)


def points(name, bits):
    b = np.moveaxis(bits, -1, 0)
    sign = 1 - 2 * b
    if name == "bpsk":
        return sign[0]
    if name == "qpsk":
        return (sign[0] + 1j * sign[1]) / math.sqrt(2)
    return (sign[0] * (1 + 2 * b[2]) + 1j * sign[1] * (1 + 2 * b[3])) / math.sqrt(10)


def sines(grid, length, ramp, bins, values):
    """A symbol, and `ramp` samples of how it would go on."""
    spectrum = np.zeros(grid.size, complex)
    spectrum[bins] = values / math.sqrt(len(bins))
    period = np.fft.ifft(spectrum, norm="forward").real
    return period[(np.arange(length + ramp) - grid.gap) % grid.size]


def ofdm_symbols(family, constellation, header, payload):
    pairs = scrambler(4 * family.id, 2 * family.pilots * family.carriers).reshape(-1, 2)
    pilots = 1j ** (pairs @ [1, 2]).reshape(family.pilots, -1)
    bins = family.first + np.arange(family.carriers)
    return [
        sines(family, family.size + family.gap, family.ramp, bins, values)
        for values in [*pilots, *points("bpsk", header), *points(constellation, payload)]
    ]


def fsk_symbols(family, chords, header, payload, turns):
    symbols = []

    def sound(grid, length, bins):
        indices = [32 * len(symbols) + lane for lane in range(len(bins))]
        phases = np.array([turns(4 * family.id, j) for j in indices])
        symbols.append(sines(grid, length, family.ramp, bins, np.exp(2j * np.pi * phases)))

    count = chords.count
    for m in range(count):
        powers = [pow(chords.root, (m + 2 * n) % count, count + 1) for n in range(chords.lanes)]
        cells = np.arange(chords.lanes) * count + powers - 1
        sound(chords, 2 * (chords.size + chords.gap), chords.first + chords.spacing * cells)
    for m, bits in enumerate([*header, *payload]):
        cells = np.arange(family.lanes) * 2**family.bits + bits @ 2 ** np.arange(family.bits)
        bins = family.first + family.sets * cells + m % family.sets
        sound(family, family.size + family.gap, bins)
    return symbols


def cross_fade(symbols, ramp):
    fading = (1 + np.cos(np.pi * (np.arange(ramp) + 0.5) / ramp)) / 2
    parts, tail = [], np.zeros(ramp)
    for symbol in symbols:
        parts += [fading * tail + (1 - fading) * symbol[:ramp], symbol[ramp:-ramp]]
        tail = symbol[-ramp:]
    return np.concatenate([*parts, fading * tail])


def header_fields(variant, length, changed):
    values = {"version": FIELDS["version"].Value, "content": 0, "variant": variant}
    values |= {"length": length} | changed
    return sum(values[n] << field.lowest_bit for n, field in FIELDS.items()).to_bytes(2, "little")


def checked_block(fields, payload, spoil):
    block = bytearray(payload + crc(16, fields + payload) + crc(32, fields + payload))
    if spoil is not None:
        block[spoil] ^= 0xFF
    return block


def send(payload, name, *, turns=lambda seed, j: word(seed, j) / 2**32, spoil=None, **changed):
    """A frame at 48 kHz with a peak of 1. `changed` replaces fields of the header, and `spoil` is
    a byte of the payload's block to invert before it is coded."""
    profile = PROFILES[name]
    fields = header_fields(profile.variant, len(payload), changed)
    block = checked_block(fields, payload, spoil)

    is_ofdm = profile.family in OFDM
    family = (OFDM | FSK)[profile.family]
    groups = family.carriers if is_ofdm else family.lanes
    header_bits, bits = (1, POINTS[profile.points].bits) if is_ofdm else (family.bits,) * 2
    count = math.ceil(100 * (8 * len(block) + 12) / (profile.rate * groups * bits))
    blocks = (
        sent_bits(fields + crc(16, fields), 4 * family.id + 1, family.header, groups, header_bits),
        sent_bits(block, 4 * family.id + 2, count, groups, bits),
    )
    if is_ofdm:
        symbols = ofdm_symbols(family, profile.points, *blocks)
    else:
        symbols = fsk_symbols(family, CHORDS[profile.family], *blocks, turns)
    sound = cross_fade(symbols, family.ramp)
    return sound / np.abs(sound).max()


def data_parts(message):
    """A long message with no spares, as docs/wire-format.md cuts it: each part and its header."""
    count = math.ceil(len(message) / 246)
    size = 2 * math.ceil(len(message) / (2 * count))
    name = zlib.crc32(message[::-1]).to_bytes(4, "little") + len(message).to_bytes(2, "little")
    return [
        name
        + (i | count << 12).to_bytes(3, "little")
        + message[i * size :][:size].ljust(size, b"\0")
        for i in range(count)
    ]


def bulk_room(profile, m):
    return profile.parts if m else profile.parts // 2


def bulk_frames(parts, profile):
    """For each frame, the payloads of its symbols."""
    while parts:
        payloads = []
        while parts and len(payloads) < BULK_GRID.most:
            room = bulk_room(profile, len(payloads))
            payloads.append(parts[0][:9] + b"".join(part[9:] for part in parts[:room]))
            parts = parts[room:]
        yield payloads


def bulk_preamble(fields):
    grid = BULK_GRID
    header = sent_bits(fields + crc(16, fields), 4 * grid.id + 1, 1, grid.carriers // 4 - 1, 1)
    signs = (-1) ** np.cumsum([0, *header.ravel()])
    pilots = 1j ** (scrambler(4 * grid.id, grid.carriers).reshape(-1, 2) @ [1, 2])
    values = np.zeros(grid.carriers, complex)
    values[::2] = math.sqrt(2) * pilots * np.repeat(signs, 2)
    return values


def bulk_points(bits):
    def part(s):
        if len(s) == 3:
            return s[0] * (4 - s[1] * (2 - s[2])) / math.sqrt(42)
        return s[0] * (8 - s[1] * (4 - s[2] * (2 - s[3]))) / math.sqrt(170)

    signs = 1 - 2 * bits.T
    return part(signs[::2]) + 1j * part(signs[1::2])


def send_bulk(message, name, *, parts=None, spoil=None, **changed):
    """As `send`, for a message of any length. `parts` replaces those of a long one."""
    grid, profile, spectra = BULK_GRID, BULK_PROFILES[name], []
    is_long = len(message) > 255
    for payloads in bulk_frames(parts or data_parts(message), profile) if is_long else [[message]]:
        length = len(payloads) if is_long else len(message)
        fields = header_fields(profile.variant, length, {"content": int(is_long)} | changed)
        spectra.append(bulk_preamble(fields))
        for m, payload in enumerate(payloads):
            padded = payload.ljust(9 + 246 * bulk_room(profile, m), b"\0")
            block = checked_block(fields, padded, spoil)
            (bits,) = sent_bits(block, grid.seed + m, 1, grid.carriers, profile.bits)
            spectra.append(bulk_points(bits))
    bins = grid.first + np.arange(grid.carriers)
    symbols = [sines(grid, grid.size + grid.gap, grid.ramp, bins, values) for values in spectra]
    sound = cross_fade(symbols, grid.ramp)
    return sound / np.abs(sound).max()
