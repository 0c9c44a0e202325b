"""Writes the core's lookup tables as Swift literals, which land in read-only memory."""

import math
import textwrap
from pathlib import Path

SOURCES = Path(__file__).resolve().parent.parent / "Sources"
SINC_TAPS = 32
SINC_PHASES = 32
KAISER_BETA = 6.2  # 65 dB down from 0.56 of the sample rate


def bessel_i0(x: float) -> float:
    return sum(((x / 2) ** k / math.factorial(k)) ** 2 for k in range(30))


def windowed_sinc(x: float) -> float:
    inside = max(0.0, 1 - (2 * x / SINC_TAPS) ** 2)
    window = bessel_i0(KAISER_BETA * math.sqrt(inside)) / bessel_i0(KAISER_BETA)
    return window * (math.sin(math.pi * x) / (math.pi * x) if x else 1.0)


def sinc_rows() -> list[int]:
    return [
        round(16384 * windowed_sinc(tap - (SINC_TAPS // 2 - 1) - phase / SINC_PHASES))
        for phase in range(SINC_PHASES + 1)
        for tap in range(SINC_TAPS)
    ]


def crc_table(reflected_polynomial: int) -> list[int]:
    table = list(range(256))
    for _ in range(8):
        table = [entry >> 1 ^ (reflected_polynomial if entry & 1 else 0) for entry in table]
    return table


def literal(
    name: str, about: str, element: str, values: list[int], *, inlined: bool = False
) -> str:
    """`inlined` makes the table visible to code that other modules inline."""
    digits = ", ".join(f"{value:_}" if abs(value) > 99_999 else str(value) for value in values)
    rows = textwrap.fill(digits + ",", 100, initial_indent="  ", subsequent_indent="  ")
    attribute = "@usableFromInline\n" if inlined else ""
    declaration = f"let {name}: InlineArray<{len(values)}, {element}>"
    return f"\n/// {about}\n{attribute}{declaration} = [\n{rows}\n]\n"


def write(module: str, *tables: str) -> None:
    heading = "// Written by ci/generate_tables.py. Change that, not this.\n"
    (SOURCES / module / "Tables.swift").write_text(heading + "".join(tables))


def main() -> None:
    sines = [round(32768 * math.sin(math.pi * step / 1024)) for step in range(513)]
    mirrored = [int(f"{number:05b}"[::-1], 2) for number in range(32)]
    write(
        "EWSignal",
        literal("quarterSine", "Q15, at each 2048th of a turn.", "UInt16", sines, inlined=True),
        literal("reversedFiveBits", "Each index with its bits mirrored.", "UInt8", mirrored),
        literal(
            "sincRows",
            "Q14: 32 taps of a Kaiser-windowed sinc, at each delay from 0 to 32 32nds of a sample.",
            "Int16",
            sinc_rows(),
        ),
    )
    write(
        "EWCoding",
        literal("crc16Table", "The remainder of each byte.", "UInt16", crc_table(0xA001)),
        literal("crc32Table", "The remainder of each byte.", "UInt32", crc_table(0xEDB88320)),
    )


if __name__ == "__main__":
    main()
