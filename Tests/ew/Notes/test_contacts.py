import re
from pathlib import Path

from note_kit import Person, pair
from note_kit import couple as couple
from tools import ROOT
from vault_kit import DATA, PASSWORD, ew, mode, refusal
from vault_kit import scratch as scratch
from vaultfile import NOTE_TABLES, Vault


def test_the_first_contact_makes_a_vault():
    assert "ew note init" in refusal("list", role="contact")
    assert re.fullmatch(r"ewallet-pairing-1:[0-9a-f]{72}\n", ew("add", "Bob", role="contact"))
    assert mode(DATA / "note.db") == 0o600
    assert Vault(DATA / "note.db", PASSWORD).rows("contacts")[1]["name"] == b"Bob"


def test_contacts_are_edited_and_removed(couple):
    ann, bob = couple
    ann.open(bob.seal(ann, "kept"))
    [before] = ann.json("contact", "list")
    assert re.fullmatch(r"([0-9a-f]{4} ){15}[0-9a-f]{4}", before["fingerprint"])
    assert before["fingerprint"] in ann.run("contact", "show", "bOB")[0]
    ann.run("contact", "edit", "1", "--name", "Zoe\u0308", "--phone", "\u202a+44\xa07700\u202c")
    assert ann.json("contact", "show", "zoë") == [before | {"name": "Zoë", "phone": "+44 7700"}]
    assert ann.run("contact", "list")[0].split() == ["1", "Zoë", "+44", "7700", "paired"]
    assert ann.json("note", "list")[0]["name"] == "Zoë"
    assert ann.json("contact", "edit", "1", "--phone", "none")[0]["phone"] == ""
    assert "--yes" in ann.refusal("contact", "remove", "1")
    ann.run("contact", "remove", "1", "--yes")
    assert (ann.json("contact", "list"), ann.texts()) == ([], ["kept"])


def test_mistakes_are_named_and_change_nothing(couple):
    ann, bob = couple
    cat = Person("Cat")
    own, theirs = ann.code("add", cat), cat.code("add", ann)
    [bobs], [for_bob] = bob.json("contact", "list"), ann.json("contact", "show", "Bob")
    slip = theirs[:30] + ("1" if theirs[30] == "0" else "0") + theirs[31:]
    for words, cause in [
        (["pair", "Cat", own], "your own code"),
        (["pair", "Cat", for_bob["code"]], "your own code"),
        (["pair", "Cat", bobs["code"]], "already used to pair with Bob"),
        (["pair", "Cat", slip], "damaged or cut short"),
        (["pair", "Cat", theirs[:-2]], "damaged or cut short"),
        (["pair", "Cat", theirs, "--sound"], "takes no code"),
        (["pair", "Bob", theirs], "no pairing with Bob has been begun"),
        (["add", "BOB"], "already a contact"),
        (["add", "7"], "only a number"),
        (["add", "a\x1b[2J"], "control"),
        (["add", "Dan", "--phone", "soon"], "not a phone number"),
        (["add", "Dan", "--volume", "50"], "needs --sound"),
        (["edit", "Cat", "--name", "bob"], "already a contact"),
        (["edit", "Cat"], "nothing to change"),
        (["show", "Bop"], "Did you mean"),
    ]:
        assert cause in ann.refusal("contact", *words)
    assert "not yet paired" in ann.refusal("note", "seal", "Cat", stdin="hello")
    Path("code").write_text("\ufeff" + theirs + "\r\n")
    assert ann.json("contact", "pair", "Cat", "code") == ann.json("contact", "pair", "Cat", theirs)


def test_the_old_pairing_lasts_until_the_new_one_is_finished(couple):
    ann, bob = couple
    [old] = ann.json("contact", "list")
    assert ann.code("pair", bob) == ann.json("contact", "show", "Bob")[0]["code"] != old["code"]
    assert bob.open(ann.seal(bob, "still")) == "still"
    late = ann.seal(bob, "late")
    assert pair(ann, bob, "pair") != old["fingerprint"]
    assert "pending" not in ann.vault.rows("contacts")[1]
    bob.refusal("note", "open", stdin=late, status=1)
    assert bob.open(ann.seal(bob, "anew")) == "anew"


def test_a_pairing_that_only_one_side_finished_can_be_begun_again():
    ann, bob = Person("Ann"), Person("Bob")
    used = ann.code("add", bob)
    bob.code("add", ann)
    bob.run("contact", "pair", "Ann", used)
    code, talk = ann.run("contact", "pair", "Bob")
    assert code.strip() != used and "replaces your last" in talk
    pair(ann, bob, "pair")
    assert bob.open(ann.seal(bob, "in step")) == "in step"


def test_after_a_restore_it_says_to_pair_again(couple):
    ann, bob = couple
    ann.run("note", "backup", "copy")
    note, talk = ann.run("note", "seal", "Bob", stdin="one")
    assert (bob.open(note), talk) == ("one", "3/144\n")
    ann.run("note", "restore", "copy", "--yes")
    note, talk = ann.run("note", "seal", "Bob", stdin="two")
    assert "Pair again" in talk
    bob.refusal("note", "open", stdin=note, status=1)
    pair(ann, bob, "pair")
    note, talk = ann.run("note", "seal", "Bob", stdin="two")
    assert (bob.open(note), talk) == ("two", "3/144\n")


def test_both_commands_share_one_lock_out(couple):
    ann, _ = couple
    Path("wrong").write_text("not the password")
    for command in ["note", "contact", "note"]:
        assert "wrong" in ann.refusal(command, "list", password="wrong")
    assert "locked" in ann.refusal("contact", "list")


def test_the_document_describes_every_row(couple):
    ann, bob = couple
    ann.open(bob.seal(ann, "hello"))
    ann.code("pair", bob)
    lines = (ROOT / "docs/vault.md").read_text().splitlines()
    for table, rows in ann.rows().items():
        [line] = [
            line for line in lines if line.startswith(f"| `{table}` | {NOTE_TABLES[table]} |")
        ]
        assert [name for name in rows[1] if f"`{name}`" not in line] == []
