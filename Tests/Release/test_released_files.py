"""What the release stored or recorded, opened by today's library and today's `ew`."""

import csv
import shutil
import sys

import pytest
import soundfile

from ewallet import Message
from listening import receive
from release import RELEASE, run
from tools import ROOT

VECTORS = RELEASE / "Tests/Golden/vectors"
RECORDINGS = {
    row["file"]: row
    for table in ("sounds.tsv", "recordings.tsv")
    for row in csv.DictReader((VECTORS / table).read_text().splitlines(), delimiter="\t")
    if row["file"] != "-"
}

STORE = """
import pathlib, ewallet
from ewallet import notes
ours, theirs = notes.Pairing(), notes.Pairing()
bob, alice = ours.finish(theirs.key), theirs.finish(ours.key)
note = bob.seal("Pay 5 €", store=lambda state: None)
vault = ewallet.Vault.create("correct horse", rounds=1000)
for name, data in [("block", vault.block), ("row", vault.seal(7, 1, alice.reveal()))]:
    pathlib.Path(name).write_bytes(data)
pathlib.Path("note").write_text(str(note))
"""
OPEN = """
from pathlib import Path
import ewallet
from ewallet import notes
vault = ewallet.Vault(Path("block").read_bytes(), "correct horse")
alice = notes.Contact(vault.open(7, 1, Path("row").read_bytes()))
print(alice.open(notes.Note.parse(Path("note").read_text()), store=lambda state, text: None))
"""


@pytest.mark.parametrize("name", RECORDINGS)
@pytest.mark.parametrize("options", [False, True], ids=["as released", "as ew listens"])
def test_a_recording(name, options):
    """Each noisy one is in the loudest noise that the released receiver survived."""
    row = RECORDINGS[name]
    samples, rate = soundfile.read(VECTORS / name, dtype="int16")
    heard = receive(samples, rate, any_clock=options, add_repeats=options)
    assert [(each.profile, each.payload.hex()) for each in heard if isinstance(each, Message)] == [
        (row["profile"], row["payload"])
    ]


def test_a_contact_in_a_vault_of_the_library_opens_its_note(tmp_path):
    run(sys.executable, "-c", STORE, library=RELEASE, folder=tmp_path)
    assert run(sys.executable, "-c", OPEN, folder=tmp_path) == "Pay 5 €\n"


@pytest.mark.parametrize(
    ("task", "shown"),
    [
        ("wallet card list", "411111******1111"),
        ("wallet history list", "12.50"),
        ("merchant account list", "Corner Café"),
        ("merchant history list", "12.50"),
        ("issuer list", "Corner Café"),
    ],
)
def test_a_vault_of_ew(task, shown, tmp_path):
    data = shutil.copytree(RELEASE / "Tests/Wallet/vaults/format-1", tmp_path / "data")
    (password := tmp_path / "password").write_text("correct horse")
    options = ["--data", data, "--password-file", password]
    assert shown in run(ROOT / "build/ew", *task.split(), *options)
