"""Notes between fixed keys. `lost` notes go first; keys, texts and notes are in hexadecimal."""

from ewallet.notes import Pairing

FIRST, SECOND = bytes(range(32)), bytes(range(32, 64))
CASES = [
    (FIRST, SECOND, 0, "Meet at noon.  "),
    (SECOND, FIRST, 0, "Meet at noon.  "),
    (FIRST, SECOND, 1, ""),
    (SECOND, FIRST, 2, "@£$¥èéùìòÇ\nØø\rÅåΔ_ΦΓΛΩΠΨΣΘΞÆæßÉ¤¡ÄÖÑÜ§¿äöñüà\f^{}\\[~]|€"),
    (FIRST, SECOND, 130, "9" * 142 + "€"),
]


def row(sender: bytes, receiver: bytes, lost: int, text: str) -> dict[str, str]:
    contact = Pairing.resume(sender).finish(Pairing.resume(receiver).key)
    *_, note = (contact.seal(text, lambda state: None) for _ in range(lost + 1))
    return {
        "sender": sender.hex(),
        "receiver": receiver.hex(),
        "fingerprint": contact.fingerprint,
        "lost": str(lost),
        "text": text.encode().hex(),
        "note": note.data.hex(),
        "characters": str(note).encode().hex(),
    }


def rows() -> list[dict[str, str]]:
    return [row(*case) for case in CASES]
