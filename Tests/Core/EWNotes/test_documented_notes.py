"""The core, through the Python package, against an implementation written from docs/notes.md."""

import random
import sys
import unicodedata

import pytest

import documented_notes as page
from ewallet import InputError, NoteError
from ewallet.notes import Note, Pairing, PairingKey, count

ALPHABET = "".join(page.SEPTETS)
PRIME = 2**255 - 19
SECRET = bytes(range(32))


def forget(*stored):
    pass


def pair(seed):
    """The core's contact, the page's for the same side, and the page's for the other side."""
    generator = random.Random(seed)
    ours, theirs = generator.randbytes(32), generator.randbytes(32)
    pairing, their_key = Pairing.resume(ours), page.public_key(theirs)
    peer = page.Contact(theirs, pairing.key.data)
    return pairing.finish(PairingKey(their_key)), page.Contact(ours, their_key), peer


def outcome(function, *arguments):
    """A result, or the name of the error, from either implementation."""
    try:
        return function(*arguments)
    except page.RefusedError as error:
        return error.args[0]
    except InputError as error:
        return error.reason


def agree(texts, seed=0):
    core, twin, peer = pair(seed)
    for text in texts:
        note, composed = core.seal(text, forget), unicodedata.normalize("NFC", text)
        assert count(text) == len(page.to_septets(text))
        assert note.data == twin.seal(text)
        assert peer.open(page.parse_note(str(note))) == composed
        assert core.open(Note.parse(page.format_note(peer.seal(text))), forget) == composed


def agree_on_counting(text):
    found = outcome(count, text)
    assert found == outcome(lambda: len(page.to_septets(text))), ascii(text)
    return found


def agree_on_reading(text):
    assert outcome(lambda: Note.parse(text).data) == outcome(page.parse_note, text), ascii(text)


@pytest.mark.parametrize("seed", range(12))
def test_pairing_and_seeded_texts(seed):
    core, twin, peer = pair(seed)
    assert core.fingerprint == twin.fingerprint == peer.fingerprint
    generator = random.Random(seed)
    texts = ["".join(generator.choices(ALPHABET, k=generator.randrange(140))) for _ in range(20)]
    agree([text for text in texts if len(page.to_septets(text)) <= 144], seed)


def test_the_forms_of_a_key_and_a_note():
    key, note = Pairing.resume(SECRET).key, Note(bytes(range(138)))
    assert key.data == page.public_key(SECRET)
    assert (str(key), key.payload) == (page.pairing_line(key.data), page.pairing_payload(key.data))
    assert (str(note), note.payload) == (page.format_note(note.data), page.note_payload(note.data))
    assert PairingKey.parse(str(key)) == PairingKey.from_payload(key.payload) == key
    assert Note.from_payload(note.payload) == note


OWN = int.from_bytes(page.public_key(SECRET), "little")
ORDER_8 = 325606250916557431795983626356110631294008115727848805560023387167927233504


@pytest.mark.parametrize(
    ("number", "reason"),
    [
        *((number, "own_key") for number in (OWN, OWN + 2**255, pow(OWN, -1, PRIME))),
        *((number, "pairing_key") for number in (0, 1, ORDER_8, PRIME - 1, PRIME, PRIME + 9)),
        *((number, "pairing_key") for number in (2**255 - 1, 2**255 + 9, 2**256 - 1)),
    ],
)
def test_keys_that_are_refused(number, reason):
    key = number.to_bytes(32, "little")
    assert outcome(page.Contact, SECRET, key) == reason
    assert outcome(Pairing.resume(SECRET).finish, PairingKey(key)) == reason


def test_the_largest_canonical_key():
    key = (PRIME - 2).to_bytes(32, "little")
    note = Pairing.resume(SECRET).finish(PairingKey(key)).seal("x", forget)
    assert note.data == page.Contact(SECRET, key).seal("x")


def test_every_character_alone_decomposed_and_filling_a_note():
    assert (len(ALPHABET), len(page.DIGITS)) == (137, 120)
    full = [each * (144 // len(septets)) for each, septets in page.SEPTETS.items()]
    agree(["", *ALPHABET, *full, *(unicodedata.normalize("NFD", text) for text in full)])


def test_no_other_character_is_taken():
    others = (chr(code) for code in range(0x3100, sys.maxunicode + 1, 257))
    note = page.format_note(bytes(138))
    for each in [*map(chr, range(0x3100)), *others, "\ufeff", "\ufffd"]:
        if unicodedata.category(each) != "Cs":
            agree_on_counting("1" + each)
            reason = outcome(page.parse_note, each)
            assert outcome(Note.parse, each) == reason, ascii(each)
            if reason != "note_character":
                agree_on_reading(note[1:] + each)


def test_every_accent_on_every_character():
    marks = "\u0300\u0301\u0302\u0303\u0308\u030a\u0327\u0338\u0340\u0341\u0344"
    note = page.format_note(bytes(138))
    for base in ALPHABET + "\u212a\u212b\u2126":
        for text in (base + mark for mark in marks):
            if agree_on_counting(text) != "alphabet":
                agree([text])
                agree_on_reading(note[1:] + text)
                agree_on_reading(note[1:] + "\n".join(text))


def test_a_byte_order_mark_is_dropped_only_at_the_start():
    core, twin, _ = pair(0)
    assert core.seal("\ufeff" + "a" * 144, forget).data == twin.seal("a" * 144)
    assert outcome(count, "\ufeff\ufeff") == outcome(page.to_septets, "\ufeff\ufeff") == "alphabet"


def test_the_longest_texts():
    agree(["a" * 142 + "€", "€" + " " * 142, "a" * 141 + "€ ", "a" * 143 + "@", "a" * 143 + "\r"])


@pytest.mark.parametrize(
    ("text", "septets", "position"),
    [
        ("a" * 145, 145, 145),
        ("a" * 143 + "€", 145, 144),
        ("€" * 72 + " ", 145, 73),
        ("€" * 99, 198, 73),
    ],
)
def test_texts_that_are_too_long(text, septets, position):
    core, twin, _ = pair(0)
    with pytest.raises(NoteError) as refusal:
        core.seal(text, forget)
    assert refusal.value.reason == outcome(twin.seal, text) == "note_too_long"
    assert (refusal.value.position, refusal.value.character) == (position, text[position - 1])
    assert count(text) == septets


def test_an_escape_before_every_septet():
    core, _, peer = pair(0)
    for septets in (bytes([page.ESC, code, 0x41]) for code in range(128)):
        note, before = Note(peer.seal_septets(septets)), core.reveal()
        expected = outcome(page.to_text, page.pack(septets))
        assert outcome(core.open, note, forget) == expected
        assert (core.reveal() == before) == (expected == "alphabet")


def test_values_up_to_the_limit():
    powers = [
        base**power + step for base, power in ((120, 1), (120, 159), (256, 137)) for step in (-1, 0)
    ]
    for number in [0, *range(2**1104 - 121, 2**1104), *powers]:
        note = Note(number.to_bytes(138, "big"))
        assert str(note) == page.to_digits(number)
        assert Note.parse(str(note)) == note


@pytest.mark.parametrize("number", [2**1104, 2**1104 + 1, 2**1105 - 1, 2**1105, 120**160 - 1])
def test_values_beyond_it(number):
    text = page.to_digits(number)
    assert outcome(Note.parse, text) == outcome(page.parse_note, text) == "note_range"


@pytest.mark.parametrize(
    "text", ["", "à" * 159, "à" * 161, "à" * 9 + "*", "à" * 170 + "_", "\u0301"]
)
def test_the_order_of_faults(text):
    agree_on_reading(text)


def test_both_keep_the_same_skipped_keys():
    core, twin, peer = pair(1)
    notes = [peer.seal(str(number)) for number in range(1300)]
    order = [
        1000,
        999,
        870,
        871,
        998,
        1001,
        1003,
        872,
        1005,
        1007,
        873,
        874,
        1002,
        1299,
        1170,
        1171,
    ]
    found = [outcome(core.open, Note(notes[number]), forget) for number in order]
    assert found == [outcome(twin.open, notes[number]) for number in order]
    assert [number for number in order if str(number) not in found] == [1000, 870, 873, 1170]
