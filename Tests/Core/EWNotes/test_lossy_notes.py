"""Notes through the Python package, over a channel that loses, repeats, reorders and alters."""

import random
import textwrap
import unicodedata
from collections import Counter

import pytest

from documented_notes import LOOKAHEAD, MAX_SKIPPED, SEPTETS
from ewallet import NoteError
from ewallet.notes import Contact, Note, Pairing, find_sender


class Phone:
    """A contact, and what a store holds of it."""

    def __init__(self, contact):
        self.contact, self.stored, self.inbox = contact, contact.reveal(), []

    def store(self, state, *text):
        self.stored = state
        self.inbox += text

    def restart(self):
        self.contact = Contact(self.stored)

    def seal(self, text):
        return self.contact.seal(text, self.store)

    def open(self, note):
        """The text, or None for a refusal, which must change nothing."""
        before = self.stored, list(self.inbox)
        try:
            return self.contact.open(note, self.store)
        except NoteError as error:
            assert error.reason == "note_refused"
            assert (self.stored, self.inbox) == before
            return None
        finally:
            assert self.contact.reveal() == self.stored


def phones(seed=0):
    entropy = random.Random(seed).randbytes
    first, second = Pairing(entropy=entropy), Pairing(entropy=entropy)
    return Phone(first.finish(second.key)), Phone(second.finish(first.key))


def numbered(total):
    """A receiver, and notes for it whose texts are their numbers."""
    sender, receiver = phones()
    return receiver, [sender.seal(str(number)) for number in range(total)]


class Window:
    """The numbers of the notes that should open, with no keys involved."""

    def __init__(self):
        self.next, self.skipped = 0, []

    def take(self, number):
        if number in self.skipped:
            self.skipped.remove(number)
            return "late"
        if not self.next <= number < self.next + LOOKAHEAD:
            return None
        self.skipped = [*self.skipped, *range(self.next, number)][-MAX_SKIPPED:]
        self.next = number + 1
        return "ahead"


class Direction:
    """The notes that one phone sends another, and what becomes of them."""

    def __init__(self, sender, receiver, generator):
        self.sender, self.receiver, self.generator = sender, receiver, generator
        self.window, self.sent, self.in_flight, self.opened = Window(), [], [], []

    def send(self, lost=False):
        text = "".join(self.generator.choices(list(SEPTETS), k=self.generator.randrange(73)))
        if not lost:
            self.in_flight.append(len(self.sent))
        self.sent.append((text, self.sender.seal(text)))

    def deliver(self, number):
        (text, note), fate = self.sent[number], self.window.take(number)
        assert self.receiver.open(Note.parse(str(note))) == (text if fate else None)
        if fate:
            self.opened.append(number)
        return fate or ("replayed" if number in self.opened else "too late")

    def act(self, stranger):
        pick = self.generator
        [action] = pick.choices(
            ["send", "arrive", "restart", "outage", "repeat", "alter", "stranger", "reflect"],
            [44, 40, 8, 1, 3, 2, 1, 1],
        )
        if action == "send" or not self.in_flight:
            self.send(lost=pick.random() < 0.2)
            return "send"
        if action == "arrive":
            return self.deliver(self.in_flight.pop(pick.randrange(len(self.in_flight))))
        if action == "repeat":
            return self.deliver(pick.choice(self.opened or self.in_flight))
        note = self.sent[pick.choice(self.in_flight)][1]
        if action == "restart":
            self.receiver.restart()
        elif action == "outage":
            for _ in range(pick.randrange(100, 160)):
                self.send(lost=True)
        elif action == "alter":
            altered = int.from_bytes(note.data) ^ 1 << pick.randrange(1104)
            assert self.receiver.open(Note(altered.to_bytes(138))) is None
        elif action == "stranger":
            assert self.receiver.open(stranger.seal("hello")) is None
        else:
            assert self.sender.open(note) is None
        return action


@pytest.mark.parametrize("seed", range(2))
def test_a_conversation_against_a_model(seed):
    generator, (alice, bob), (stranger, _) = random.Random(seed), phones(seed), phones(99)
    directions = Direction(alice, bob, generator), Direction(bob, alice, generator)
    seen = Counter(generator.choice(directions).act(stranger) for _ in range(700))
    assert seen.keys() == {
        *("send", "restart", "outage", "alter", "stranger", "reflect"),
        *("ahead", "late", "replayed", "too late"),
    }
    for each in directions:
        assert len(set(each.opened)) == len(each.opened) > 50
        assert each.receiver.inbox == [each.sent[number][0] for number in each.opened]


def test_the_edge_of_the_look_ahead():
    receiver, notes = numbered(2001)
    assert receiver.open(notes[1000]) is None
    assert receiver.open(notes[999]) == "999"
    assert receiver.open(notes[2000]) is None
    assert receiver.open(notes[1000]) == "1000"
    assert receiver.open(notes[2000]) == "2000"


@pytest.mark.parametrize("first", [127, 128, 129, 300])
def test_the_edge_of_the_skipped_keys(first):
    receiver, notes = numbered(first + 1)
    kept = list(range(first))[-128:]
    random.Random(first).shuffle(kept)
    assert receiver.open(notes[first]) == str(first)
    receiver.restart()
    if first > 128:
        assert receiver.open(notes[first - 129]) is None
    assert [receiver.open(notes[number]) for number in kept] == [str(number) for number in kept]
    assert receiver.open(notes[kept[0]]) is None


def test_a_skipped_key_that_is_used_makes_room():
    receiver, notes = numbered(133)
    order = [128, 64, 130, 0, 132, 1]  # 129 takes the room of 64, and 131 that of 0
    assert [receiver.open(notes[number]) for number in order] == [str(each) for each in order]


def test_a_skipped_key_outlasts_any_number_of_notes_in_order():
    receiver, notes = numbered(1200)
    assert all(receiver.open(note) for note in notes[1:])
    assert receiver.open(notes[0]) == "0"


def test_a_restored_state_shows_only_whether_texts_are_equal():
    sender, receiver = phones()
    backup, notes = sender.stored, []
    for text in ["a" * 144, "a" * 144, "a" * 143 + "b", "b" + "a" * 143]:
        sender.stored = backup
        sender.restart()
        notes.append(sender.seal(text))
    assert notes[0] == notes[1]
    for other in notes[2:]:
        # With a key stream used twice, all but a few bits would be the same.
        differing = (int.from_bytes(notes[0].data) ^ int.from_bytes(other.data)).bit_count()
        assert 470 < differing < 634  # half of 1,104, give or take five standard deviations
    assert receiver.open(notes[2]) == "a" * 143 + "b"
    assert receiver.open(notes[3]) is None
    assert receiver.open(sender.seal("in step again")) == "in step again"


def test_the_sender_is_found_and_no_contact_changes():
    pairs = {name: phones(seed) for seed, name in enumerate(["Ann", "Ben", "Cy"])}
    contacts = {name: ours.contact for name, (_, ours) in pairs.items()}
    for name, (theirs, ours) in pairs.items():
        note = theirs.seal(name)
        assert find_sender(note, contacts) == name
        assert all(each.contact.reveal() == each.stored for _, each in pairs.values())
        assert ours.open(note) == name
    for nobody in (contacts, {}):
        with pytest.raises(NoteError) as refusal:
            find_sender(note, nobody)
        assert refusal.value.reason == "note_refused"


@pytest.mark.parametrize(
    "paste",
    [
        lambda text: "\r\n".join(textwrap.wrap(text, 37)) + "\r\n",
        lambda text: "\t " + " ".join(text) + "\xa0",
        lambda text: text.encode("utf-8-sig"),
        lambda text: unicodedata.normalize("NFD", text),
        lambda text: "\ufeff" + "\n".join(unicodedata.normalize("NFD", text)),
        lambda text: "\u2068" + "\u200b".join(text) + "\u2069",
    ],
)
def test_pasted_forms(paste):
    receiver, notes = numbered(8)
    assert [receiver.open(Note.parse(paste(str(note)))) for note in notes] == list("01234567")
