"""Notes between fixed keys. `lost` notes go first; keys, texts and notes are in hexadecimal."""

from note_calls import FIRST, SECOND, contact, sized, written

CASES = [
    (FIRST, SECOND, 0, "Meet at noon.  "),
    (SECOND, FIRST, 0, "Meet at noon.  "),
    (FIRST, SECOND, 1, ""),
    (SECOND, FIRST, 2, "@£$¥èéùìòÇ\nØø\rÅåΔ_ΦΓΛΩΠΨΣΘΞÆæßÉ¤¡ÄÖÑÜ§¿äöñüà\f^{}\\[~]|€"),
    (FIRST, SECOND, 130, "9" * 142 + "€"),
]


def row(sender: bytes, receiver: bytes, lost: int, text: str) -> dict[str, str]:
    state, plain = contact(sender, receiver), text.encode()
    *_, note = (written("note_seal", *state, *sized(plain)) for _ in range(lost + 1))
    return {
        "sender": sender.hex(),
        "receiver": receiver.hex(),
        "fingerprint": written("contact_fingerprint", *state)[:-1].decode(),
        "lost": str(lost),
        "text": plain.hex(),
        "note": note.hex(),
        "characters": written("note_format", *sized(note))[:-1].hex(),
    }


def rows() -> list[dict[str, str]]:
    return [row(*case) for case in CASES]
