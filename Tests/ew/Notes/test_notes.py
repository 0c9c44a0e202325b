import unicodedata
from pathlib import Path

from note_kit import Person, pair
from note_kit import couple as couple
from screen import Screen
from vault_kit import EW, finish
from vault_kit import scratch as scratch


def screen(person, *words):
    return Screen(EW, "note", *words, "--data", person.folder, "--password-file", "password")


def test_text_comes_back_exactly(couple):
    ann, bob = couple
    for given, text, count in [
        ("Pay 5 € at Zoé's  \n", "Pay 5 € at Zoé's  ", 19),
        (" two\r\nlines\n\r\n", " two\r\nlines\n", 12),
        ("x" * 144 + "\n", "x" * 144, 144),
        ("\ufeffe\u0301", "é", 1),
        ("Ω ü\r\n".encode("utf-16"), "Ω ü", 3),
    ]:
        note, talk = ann.run("note", "seal", "Bob", stdin=given)
        assert (len(note), talk) == (160, f"{count}/144\n")
        assert bob.open(note) == text


def test_a_text_that_does_not_fit_uses_no_key(couple):
    ann, _ = couple
    for text, cause in [
        ("crêpe", "character 3, 'ê' (U+00EA), is not in"),
        ("a\x1b[2J", r"character 2, '\x1b' (U+001B)"),
        ("x" * 143 + "€", "145/144: character 144, '€'"),
        ("x" * 20000, "too long"),
        ("\n", "empty"),
        ("café".encode("cp1252"), "Save it as UTF-8"),
    ]:
        assert cause in ann.refusal("note", "seal", "Bob", stdin=text)
    assert "too many arguments" in ann.refusal("note", "seal", "Bob", "hello")


def test_a_note_opens_however_it_was_saved(couple):
    ann, bob = couple
    for encoding in ["utf-8", "utf-16-le", "utf-16-be"]:
        note = ann.seal(bob, encoding)
        lines = unicodedata.normalize("NFD", f"\ufeff{note[:70]}\r\n {note[70:]}\r\n")
        Path("sms.txt").write_bytes(lines.encode(encoding))
        assert bob.open("", "sms.txt") == encoding


def test_the_sender_is_found_and_a_refused_note_changes_nothing(couple):
    ann, bob = couple
    cat = Person("Cat")
    pair(bob, cat)
    first, second = cat.seal(bob, "first"), cat.seal(bob, "second")
    assert "not from Ann" in bob.refusal("note", "open", "--from", "Ann", stdin=first, status=1)
    [row] = bob.json("note", "open", stdin=second)
    assert (row["name"], row["text"]) == ("Cat", "second")
    altered = first[:99] + ("a" if first[99] != "a" else "b") + first[100:]
    for note in [second, altered, bob.seal(ann, "own"), "à" * 160]:
        assert "refused" in bob.refusal("note", "open", stdin=note, status=1)
    for note, cause in [
        (first[:-7], "7 characters are missing"),
        (first[:-1], "1 character is missing"),
        (first + "ok", "2 characters too many"),
        (first[:4] + "*" + first[5:], "character 5, '*'"),
        (first.encode("utf-16")[:-1], "Save it as UTF-8"),
    ]:
        assert cause in bob.refusal("note", "open", stdin=note)
    # The space keeps a note that starts with a hyphen from being taken for an option.
    assert "paste it when asked" in bob.refusal("note", "open", f" {first}")
    assert bob.open(first, "--from", "cat") == "first"


def test_notes_are_listed_shown_and_deleted(couple):
    ann, bob = couple
    for text in ["meet at noon", "two\nlines"]:
        bob.open(ann.seal(bob, text))
    assert bob.texts() == ["two\nlines", "meet at noon"]
    assert len(bob.run("note", "list", "--from", "Ann")[0].splitlines()) == 2
    assert bob.run("note", "show", 1)[0] == "meet at noon"
    assert not [path for path in bob.folder.iterdir() if b"at noon" in path.read_bytes()]
    assert "--yes" in bob.refusal("note", "delete", 1)
    bob.run("note", "delete", 1, "--yes")
    assert "no note '1'" in bob.refusal("note", "show", 1)
    assert bob.texts() == ["two\nlines"]


def test_at_a_terminal(couple):
    ann, bob = couple
    with screen(ann, "seal", "Bob") as typing:
        typing.answer("Note:", "crêpe")
        typing.answer("(?s)alphabet.*Note:", "pancake ")
        note = typing.expect(r"8/144\r\n(\S+)\r\n")
        assert typing.status() == 0
    for keys, said, status in [
        (note[:150] + "\x04", "10 characters are missing", 2),
        (note[:150] + "\n\n", "10 characters are missing", 2),
        (note[:80] + "\n" + note[80:], "(?s)from Ann.*\npancake \r\n", 0),
        (ann.seal(bob, "paid\runpaid\f"), r"paid\\x0dunpaid\\x0c", 0),
    ]:
        with screen(bob, "open") as pasting:
            pasting.expect("Paste the note")
            pasting.press(keys)
            pasting.expect(said)
            assert pasting.status() == status


def test_every_line_that_is_pasted_is_sealed(couple):
    ann, bob = couple
    for end in ["", "\n"]:
        with screen(ann, "seal", "Bob") as pasting:
            pasting.answer("Note:", "crêpe\nand no part of it")
            pasting.expect("(?s)alphabet.*Note:")
            pasting.press("gate 4\n\ncode 1234 " + end)
            note = pasting.expect(r"\n18/144\r\n(\S+)\r\n")
            assert pasting.status() == 0
        assert bob.open(note) == "gate 4\n\ncode 1234 "


def test_programs_at_once_never_share_a_key(couple):
    ann, bob = couple

    def at_once(person, words, inputs):
        programs = [person.start("note", *words) for _ in inputs]
        for program, text in zip(programs, inputs, strict=True):
            program.stdin.write(text.encode())
        for program in programs:
            program.stdin.close()
            program.stdin = None
        return [finish(program, None) for program in programs]

    notes = [note for _, note, _ in at_once(ann, ["seal", "Bob"], ["same"] * 6)]
    assert len(set(notes)) == 6
    assert sorted(status for status, _, _ in at_once(bob, ["open"], notes * 2)) == [0] * 6 + [1] * 6
    assert bob.texts() == ["same"] * 6
