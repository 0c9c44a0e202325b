"""The notes' alphabet against Perl's Encode::GSM0338, and its accents against Python's NFC."""

import unicodedata

import pytest

from ewallet import NoteError
from ewallet.notes import Note, Pairing, count
from tools import run

LIST_ALPHABET = r"""
for my $code (map(chr, grep { $_ != 27 } 0 .. 127), map { "\e" . chr } 0 .. 127) {
  my $text = eval { decode("gsm0338", "$code", Encode::FB_CROAK) };
  printf "%s %d\n", unpack("H*", $code), ord $text if length $text == 1;
}
"""


@pytest.fixture(scope="module")
def alphabet():
    rows = map(str.split, run("perl", "-MEncode", "-e", LIST_ALPHABET).splitlines())
    codes = {chr(int(point)): bytes.fromhex(code) for code, point in rows}
    assert len(codes) == 137
    return codes


def septets(text):
    """None if the text is refused."""
    try:
        return count(text)
    except NoteError:
        return None


def test_a_text_is_taken_if_its_composed_form_is_in_the_alphabet(alphabet):
    singles = [chr(point) for point in range(0x10100) if not 0xD800 <= point < 0xE000]
    pairs = [letter + chr(accent) for letter in alphabet for accent in range(0x300, 0x370)]
    ours, theirs = Pairing(), Pairing()
    sender, reader = ours.finish(theirs.key), theirs.finish(ours.key)
    for text in singles + pairs:
        composed = unicodedata.normalize("NFC", text).removeprefix("\ufeff")
        if not set(composed) <= alphabet.keys():
            assert septets(text) is None, ascii(text)
            continue
        assert septets(text) == sum(len(alphabet[each]) for each in composed), ascii(text)
        note = sender.seal(text, lambda state: None)
        assert reader.open(note, lambda state, text: None) == composed


def test_the_digits_are_the_basic_alphabet_in_its_order(alphabet):
    digits = [each for each, code in alphabet.items() if len(code) == 1]
    digits = [each for each in digits if each not in "@Ç\n\r_ *"]
    assert len(digits) == 120

    def spelled(value):
        return "".join(digits[value // 120**place % 120] for place in reversed(range(160)))

    for value in (sum(digit * 120**digit for digit in range(120)), 2**1104 - 1):
        note = Note(value.to_bytes(138, "big"))
        assert str(note) == spelled(value)
        assert Note.parse(spelled(value)) == note
    with pytest.raises(NoteError) as refusal:
        Note.parse(spelled(2**1104))
    assert refusal.value.reason == "note_range"
