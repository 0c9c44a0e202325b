"""The package's own part in sealed notes: storing, errors and secrets."""

import pickle
from concurrent.futures import ThreadPoolExecutor

import pytest

import ewallet
from ewallet import InputError, NoteError, StateError
from ewallet._library import ffi
from ewallet.notes import Contact, Note, Pairing, PairingKey, count, find_sender
from market import ISSUER

NOTE = Note(bytes(range(138)))


@pytest.fixture
def contacts():
    first, second = Pairing(), Pairing()
    return first.finish(second.key), second.finish(first.key)


def keep(*stored):
    pass


def full_disk(*stored):
    raise OSError("no space")


async def later(*stored):
    pass


@pytest.mark.filterwarnings("ignore:coroutine 'later' was never awaited")
@pytest.mark.parametrize(
    ("store", "error"), [(full_disk, OSError), (None, TypeError), (later, TypeError)]
)
def test_nothing_comes_out_or_changes_unless_it_is_stored(contacts, store, error):
    sender, receiver = contacts
    note = sender.seal("first", keep)
    before = sender.reveal(), receiver.reveal()
    with pytest.raises(error):
        sender.seal("second", store)
    with pytest.raises(error):
        receiver.open(note, store)
    assert (sender.reveal(), receiver.reveal()) == before
    assert receiver.open(note, keep) == "first"


def test_a_store_cannot_read_the_old_state_by_mistake(contacts):
    with pytest.raises(StateError, match="middle of a call"):
        contacts[0].seal("x", lambda state: contacts[0].reveal())


def test_threads_use_each_key_once_and_store_in_order(contacts):
    (sender, receiver), stored = contacts, []
    with ThreadPoolExecutor(4) as pool:
        notes = list(pool.map(lambda _: sender.seal("same", stored.append), range(100)))
    assert [receiver.open(note, keep) for note in notes] == ["same"] * 100
    assert stored[-1] == sender.reveal()


def test_a_note_as_sound(contacts):
    [heard] = ewallet.decode(ewallet.encode(contacts[0].seal("5 €  ", keep).payload))
    assert contacts[1].open(Note.from_payload(heard.payload), keep) == "5 €  "


@pytest.mark.parametrize(
    ("function", "text", "words", "details"),
    [
        (count, "né ✓", "character 4, U+2713 CHECK MARK", ("✓", 4, 0)),
        (count, "a\x1b[2J", "character 2, U+001B:", ("\x1b", 2, 0)),
        (count, "a\0b", "character 2, U+0000:", ("\0", 2, 0)),
        (count, "a" * 150 + "✓", "character 151", ("✓", 151, 0)),
        (Note.parse, "12 *", "character 4, U+002A ASTERISK", ("*", 4, 0)),
        (Note.parse, b"12\xff", "character 3, U+FFFD", ("\ufffd", 3, 0)),
        (Note.parse, str(NOTE)[:-7] + "\n", "7 of 160 characters missing", (None, None, 7)),
        (Note.parse, "", "160 of 160 characters missing", (None, None, 160)),
        (Note.parse, str(NOTE) + " ok", "character 162", ("o", 162, 0)),
    ],
)
def test_an_error_says_what_to_mend(function, text, words, details):
    with pytest.raises(NoteError) as caught:
        function(text)
    error = pickle.loads(pickle.dumps(caught.value))
    assert words in str(error) and str(error).isprintable()
    assert (error.character, error.position, error.missing) == details


@pytest.mark.parametrize(
    ("function", "value", "reason"),
    [
        (count, "a" * 65536, "text_too_long"),
        (Note.parse, " " * 65536, "text_too_long"),
        (Note.from_payload, b"", "note_payload"),
        (Note.from_payload, NOTE.payload[:-1], "note_payload"),
        (Note.from_payload, b"\x0f\x02" + NOTE.data, "version"),
        (PairingKey.from_payload, NOTE.payload, "note_payload"),
        (PairingKey.parse, str(PairingKey(bytes(32))).replace(":0", ":1"), "line_damaged"),
        pytest.param(PairingKey.parse, str(ISSUER.public_key), None, id="an issuer's key"),
        (Contact, b"", "contact"),
        (Contact, bytes(4608), "contact"),
        (Note, bytes(137), None),
        (Pairing.resume, bytes(32), "key"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_values_that_are_refused(function, value, reason):
    with pytest.raises(InputError) as caught:
        function(value)
    assert caught.value.reason == reason


def test_wrong_types(contacts):
    for call in (
        lambda: contacts[0].seal(b"bytes", keep),
        lambda: contacts[0].open(str(NOTE), keep),
        lambda: find_sender(NOTE, contacts),
        lambda: Pairing().finish(bytes(32)),
    ):
        with pytest.raises(TypeError, match="must be"):
            call()


def test_a_pairing_outlasts_a_refusal_and_a_restart_but_finishes_once():
    ours, theirs = Pairing(), Pairing()
    with pytest.raises(InputError):
        ours.finish(ours.key)
    resumed = Pairing.resume(ours.reveal())
    assert resumed.finish(theirs.key).fingerprint == theirs.finish(ours.key).fingerprint
    assert not any(ffi.buffer(resumed._memory[0])[:])
    with pytest.raises(StateError, match="closed"):
        resumed.finish(theirs.key)


def test_secrets_stay_in_and_are_wiped(contacts):
    for secret, shown in (contacts[0], "<Contact>"), (Pairing(), "<Pairing>"):
        with secret, pytest.raises(TypeError, match="pickled"):
            pickle.dumps(secret)
        assert repr(secret) == shown
        assert not any(ffi.buffer(secret._memory[0])[:])
    with pytest.raises(StateError, match="closed"):
        contacts[0].seal("x", keep)
