"""Keeping beacons, handing over their keys, and verifying a code that is reported."""

import shlex
import subprocess
import time
import uuid
from pathlib import Path

import pytest

from beacon_kit import DOOR, KEY, NOON, UUID, code, objects, refusal, run, with_door
from screen import Screen
from tools import ROOT
from vault_kit import DATA, EW, PASSWORD
from vault_kit import scratch as scratch
from vaultfile import BEACON_TABLES, Vault

VAULT = ["--data", DATA, "--password-file", "password"]


def empty(folder=DATA):
    return Vault.create(folder, "beacon", PASSWORD)


def test_add_list_and_remove():
    first = run("add", "101", "--new-key")[0].strip()  # this makes the vault
    vault = Vault(DATA / "beacon.db", PASSWORD)
    [second] = objects("add", " Café ", "--major", 7, "--minor", 65535, "--new-key")
    assert first.endswith(":0:0") and uuid.UUID(first[:36]).version == 4
    assert second["address"] == f"{second['uuid']}:7:65535" and second["uuid"] != first[:36]
    assert (second["name"], second["major"], second["minor"]) == ("Café", 7, 65535)
    assert run("list")[0] == f"101   {first}\nCafé  {second['address']}\n"

    rows = list(vault.rows("beacons").values())
    assert len({row["key"] for row in rows}) == 2
    stored = b"".join(path.read_bytes() for path in DATA.iterdir())
    assert not any(row[field] in stored for row in rows for field in ("key", "uuid"))
    manual = (ROOT / "docs/vault.md").read_text()
    line = manual.split(f"| `beacons` | {BEACON_TABLES['beacons']} |")[1].splitlines()[0]
    assert all(f"`{field}`" in line for field in rows[0])

    vault = with_door("other")
    assert "--yes" in refusal("remove", "door", data="other")
    assert objects("remove", "DOOR", "--yes", data="other") == [{"removed": "Door"}]
    assert vault.rows("beacons") == {}
    assert "no beacons" in run("list", data="other")[1]


@pytest.mark.parametrize(
    "pasted", [UUID.upper(), f"{{{UUID}}}", UUID.replace("-", ""), f"URN:uuid:{UUID}", f" {UUID}\n"]
)
def test_uuids_as_people_paste_them(pasted):
    empty()
    assert run("add", "a", "--uuid", pasted, "--minor", 2, "--new-key")[0] == f"{UUID}:0:2\n"
    assert run("add", "b", f"{pasted.rstrip()}:1:2", "--new-key")[0] == f"{UUID}:1:2\n"


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("add door --new-key", "already a beacon 'Door'"),
        (f"add b {DOOR} --new-key", "'Door' already has that address"),
        ("add ' '", "cannot be empty"),
        ("add '\x1b[2J'", "none is a control"),
        (f"add b --uuid {UUID[:-2]}", "not a UUID"),
        (f"add b --uuid {UUID[:-1]}g", "not a UUID"),
        ("add b --major 65536", "0 to 65535"),
        ("add b --minor -1", "0 to 65535"),
        (f"add b {UUID}", "UUID:MAJOR:MINOR"),
        (f"add b {UUID}:1:65536", "UUID:MAJOR:MINOR"),
        (f"add b {UUID}:1:2 --minor 3", "cannot be used together"),
        (f"add b {KEY.hex()}", "not a beacon's address"),
        ("add b --read-key --new-key", "cannot be used together"),
        ("key dor", "Did you mean 'door'?"),
        (f"verify {DOOR} 0011", "16 hexadecimal digits"),
        (f"verify {DOOR} {KEY.hex()}", "16 hexadecimal digits"),
        ("play door -o a.wav", "needs --seconds"),
        ("play door -o a.wav --seconds 7h", "6 hours at most"),
        ("play door -o a.wav --seconds 1 --rate 32k", "too low for beacons"),
        ("play door -o a.wav --seconds 1 -d hw:0", "cannot be used together"),
        ("play door -o data/beacon.db --seconds 1", "'.db'"),
        ("play door -o data/../data/link --seconds 1", "a vault's own files"),
        (f"play door --at {NOON}", "--at needs --output"),
        (f"listen a.wav --at {NOON}", "needs --verify"),
        (f"listen --verify --at {NOON}", "needs a FILE"),
        ("listen a.wav --device hw:0", "cannot be used with a FILE"),
        ("listen --level-at-1m 3", "-120 to 0"),
    ],
)
def test_bad_usage_names_its_cause_and_changes_nothing(line, words):
    vault = with_door()
    (DATA / "link").symlink_to("beacon.db")
    before = vault.rows("beacons")
    talk = refusal(*shlex.split(line))
    assert words in talk and KEY.hex() not in talk
    assert vault.rows("beacons") == before and not Path("a.wav").exists()


def test_a_key_goes_from_vault_to_vault_through_a_pipe():
    with_door()
    other = empty("other")
    line = f"""'{EW}' beacon key door --data data --password-file password |
        '{EW}' beacon add hall {DOOR} --read-key --data other --password-file password"""
    subprocess.run(line, shell=True, check=True, capture_output=True, timeout=60)
    assert other.rows("beacons")[1]["key"] == KEY
    assert run("verify", DOOR, code(time.time()), data="other")[0] == "valid hall\n"
    assert objects("key", "hall", data="other") == [{"key": KEY.hex()}]


def test_no_new_key_is_made_where_one_may_have_been_meant():
    vault = empty()
    Path("key").write_text(KEY.hex())
    add = f"'{EW}' beacon add a {shlex.join(map(str, VAULT))}"
    for line, words in [
        (f"cat key | {add}", "standard input may hold a key"),
        (f"{add} --uuid {UUID} < key", "standard input may hold a key"),
        (f"{add} {DOOR} < /dev/null", "may have a key already"),
    ]:
        done = subprocess.run(line, shell=True, capture_output=True, text=True, timeout=60)
        assert done.returncode == 2 and words in done.stderr and "--read-key" in done.stderr
    assert vault.rows("beacons") == {}
    subprocess.run(f"{add} < /dev/null", shell=True, check=True, capture_output=True, timeout=60)
    with Screen(EW, "beacon", "add", "b", *VAULT) as screen:
        assert screen.status() == 0
    assert len(vault.rows("beacons")) == 2


def test_both_ends_of_a_pipe_ask_for_their_passwords_in_turn():
    with_door()
    other = empty("other")
    line = f"""'{EW}' beacon key door --data data |
        '{EW}' beacon add hall {DOOR} --read-key --data other"""
    with Screen("sh", "-c", line) as screen:
        screen.answer("Password", PASSWORD)
        screen.answer("Password", PASSWORD)
        assert screen.status() == 0
        assert PASSWORD not in screen.text and KEY.hex()[:20] not in screen.text
    assert other.rows("beacons")[1]["key"] == KEY


def test_a_key_reaches_no_file_or_screen():
    with_door()
    with open("key", "wb") as file:
        done = subprocess.run([EW, "beacon", "key", "door", *VAULT], stdout=file, check=False)
    assert (done.returncode, Path("key").read_bytes()) == (2, b"")
    with Screen(EW, "beacon", "key", "door", *VAULT) as screen:
        assert screen.status() == 2
        assert "only to a pipe" in screen.text and KEY.hex() not in screen.text


def test_keys_as_people_save_them():
    vault = empty()
    texts = [KEY.hex().upper().encode(), f"{KEY.hex()}\r\n".encode("utf-16"), KEY.hex(":").encode()]
    for number, text in enumerate(texts):
        run("add", number, "--read-key", stdin=text)
    run("add", "last", "--read-key", password="-", stdin=f"{PASSWORD}\n{KEY.hex()}\n".encode())
    assert [row["key"] for row in vault.rows("beacons").values()] == [KEY] * 4


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("", "no key"),
        (KEY.hex()[2:], "not a key"),
        (KEY.hex() * 2, "not a key"),
        ("0" * 64, "zeros"),
    ],
)
def test_a_bad_key_is_not_repeated_and_makes_no_vault(text, words):
    talk = refusal("add", "a", "--read-key", stdin=text.encode())
    assert words in talk and KEY.hex()[2:20] not in talk
    assert not DATA.exists()


def test_a_typed_key_is_hidden_and_may_be_tried_again():
    vault = empty()
    with Screen(EW, "beacon", "add", "a", "--read-key", *VAULT) as screen:
        screen.answer("Key", KEY.hex()[:-1])
        screen.expect("not a key")
        screen.answer("Key", KEY.hex())
        assert screen.status() == 0
        assert KEY.hex()[:20] not in screen.text
    assert vault.rows("beacons")[1]["key"] == KEY


def test_a_backup_keeps_the_keys():
    with_door()
    run("backup", "copy")
    run("restore", "copy", data="other")
    assert run("key", "door", data="other")[0] == KEY.hex() + "\n"


def test_a_code_is_valid_one_step_early_or_late_and_no_more():
    with_door()
    for seconds in (-30, 0, 59.999):
        assert run("verify", DOOR, code(NOON), "--at", NOON + seconds)[0] == "valid Door\n"
    for seconds in (-30.001, 60):
        output, talk = run("verify", DOOR, code(NOON), "--at", NOON + seconds, status=1)
        assert output == "wrong-or-stale Door\n" and "wrong or stale" in talk


def test_an_unknown_address_is_told_from_a_wrong_code():
    with_door()
    stranger = f"{UUID}:513:0"
    output, talk = run("verify", stranger, code(time.time(), stranger), status=1)
    assert output == "unknown-address\n" and "address is unknown" in talk
    forged = code(time.time(), key=KEY[::-1])
    assert objects("verify", DOOR.upper(), forged.upper(), status=1) == [
        {"address": DOOR, "uuid": UUID, "major": 513, "minor": 65535, "code": forged}
        | {"result": "wrong-or-stale", "name": "Door"}
    ]


def test_times_as_people_write_them(monkeypatch):
    with_door()
    monkeypatch.setenv("TZ", "CET-1CEST,M3.5.0,M10.5.0/3")
    for text in [
        *["2029-04-30 14:00", "2029-4-30t14:00:00.25", "2029-04-30T12:00:00Z", f"@{NOON}"],
        *["2029-04-30 12:00:00 UTC", "2029-04-30T08:30:00-03:30", "2029-04-30 17:00:00 +0500"],
        "2029-05-01 00:00+12",
    ]:
        talk = run("verify", DOOR, "0" * 16, "--at", text, status=1)[1]
        assert "at 2029-04-30T14:00:00+02:00" in talk, text
    for text in [
        *["2029-04-30", "14:00", "20290430", "30/04/2029 14:00", f"{NOON}000", "1969-12-31 12:00"],
        *["2029-02-29 12:00", "2029-03-25 02:30", "2029-04-30 14:00 PM", "2029-04-30 14:00+2400"],
    ]:
        assert "--at cannot be" in refusal("verify", DOOR, "0" * 16, "--at", text)
