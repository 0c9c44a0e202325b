"""People who exchange notes, each with a vault of their own."""

import json
from pathlib import Path

import pytest

from vault_kit import PASSWORD, finish, start
from vaultfile import NOTE_TABLES, Vault


class Person:
    def __init__(self, name):
        self.name, self.folder = name, Path(name)
        self.vault = Vault.create(self.folder, "note", PASSWORD)

    def start(self, command, *words, **options):
        return start(*words, role=command, data=self.folder, **options)

    def run(self, *words, stdin="", status=0, **options):
        """What it printed, and what it said."""
        data = stdin.encode() if isinstance(stdin, str) else stdin
        code, output, talk = finish(self.start(*words, **options), data)
        assert code == status, talk
        return output, talk

    def json(self, *words, **options):
        return [json.loads(line) for line in self.run(*words, "--json", **options)[0].splitlines()]

    def refusal(self, *words, status=2, **options):
        before = self.vault.path.read_bytes()
        output, talk = self.run(*words, status=status, **options)
        assert (output, self.vault.path.read_bytes()) == ("", before)
        return talk

    def code(self, verb, other):
        return self.run("contact", verb, other.name)[0].strip()

    def seal(self, other, text):
        return self.run("note", "seal", other.name, stdin=text)[0]

    def open(self, note, *words):
        return self.run("note", "open", *words, stdin=note)[0]

    def texts(self):
        return [row["text"] for row in self.json("note", "list")]

    def rows(self):
        return {table: self.vault.rows(table) for table in NOTE_TABLES}


def pair(one, other, verb="add"):
    """Their fingerprint."""
    codes = one.code(verb, other), other.code(verb, one)
    [first] = one.json("contact", "pair", other.name, codes[1])
    [second] = other.json("contact", "pair", one.name, codes[0])
    assert first["fingerprint"] == second["fingerprint"]
    return first["fingerprint"]


@pytest.fixture
def couple(scratch):
    ann, bob = Person("Ann"), Person("Bob")
    pair(ann, bob)
    return ann, bob
