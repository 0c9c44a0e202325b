"""A kiosk with the sample tables, driven through its two command lines, on a clock of its own.

Requests go straight to the kiosk here. test_sound.py sends them through sound.
"""

import csv
import io
import shlex
import sqlite3
import sys
from datetime import datetime
from pathlib import Path

import pytest

import ewallet
from ewallet import beacons
from kiosk import admin, keys, server, visitor
from kiosk.messages import NotNow, NotSent, language
from kiosk.services import login
from kiosk.sound import Link

SAMPLE = Path(__file__).parents[1] / "sample"
ADMIN, PASSWORD = "administrator's own", "mot de passé"
LESSON = datetime(2027, 1, 25, 9, 15).timestamp()  # p100 and p200 are due in the Studio


class Site:
    def __init__(self, folder, capsys, monkeypatch):
        self.folder, self.capsys, self.monkeypatch = folder, capsys, monkeypatch
        self.time, self.is_open, self.open_stream = LESSON, True, None
        self.beacons, self.beacon_age = [(1, 1), (1, 2)], 0
        self.requests, self.answers_to_lose = [], 0
        self.admin("init Kiosk", ADMIN)
        for name in "people", "rooms", "timetable", "projects", "products":
            self.admin(f"load {name} {SAMPLE / name}.csv")
        for person in "p100", "p200":
            self.admin(f"password {person}", PASSWORD)
        self.database = server.open_database(folder)
        self.keys = keys.unlock(self.database, ADMIN)
        self.kiosk = server.Kiosk(self.database, self.keys, lambda: self.time)
        for device in "phone", "tablet":
            self.visit(f"trust {self.keys.issuer.public_key}", device=device)

    def _run(self, main, words, typed, fails, *more):
        data = typed.encode(errors="surrogateescape")
        self.monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(data), "utf-8"))
        status, printed = main(words, *more), self.capsys.readouterr()
        language.set("en")
        assert status == fails, printed
        return printed.out + printed.err

    def admin(self, command, typed="", fails=False):
        words = ["--data", str(self.folder), *shlex.split(command)]
        return self._run(admin.main, words, typed, fails)

    def visit(self, command, typed="", fails=False, device="phone"):
        words = ["--data", str(self.folder / device), *shlex.split(command)]
        return self._run(visitor.main, words, typed, fails, self.open_stream, lambda: self.time)

    def log_in(self, person="p100", password=PASSWORD, **options):
        return self.visit(f"login {person}", password, **options)

    def load(self, table, content, options="", **expected):
        path = self.folder / "table.csv"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return self.admin(f"load {table} {path} {options}", **expected)

    def records(self, name, *columns):
        rows = csv.DictReader(io.StringIO(self.admin(f"export {name}").removeprefix("\ufeff")))
        return [tuple(row[column] for column in columns) for row in rows]

    def dump(self):
        tables = self.database.all("SELECT name FROM sqlite_schema WHERE type = 'table'")
        return {t: [*map(tuple, self.database.all(f"SELECT * FROM {t}"))] for (t,) in tables}

    def ask(self, request, patience):
        if not self.is_open:
            raise NotSent("No kiosk was heard.")
        self.requests.append(request)
        answer = self.kiosk.handle(request)
        if self.answers_to_lose:
            self.answers_to_lose -= 1
            raise NotNow("The kiosk did not answer. Try again: nothing is done twice.")
        return answer

    def sightings(self):
        for numbers in self.beacons:
            address, key = keys.beacon_address(*numbers), self.keys.beacon(*numbers)
            code = beacons.code(address, key, self.time - self.beacon_age)
            yield beacons.Sighting(address, code, "near", -60)


def connect_hastily(*arguments, connect=sqlite3.connect, **options):
    connection = connect(*arguments, **options)
    connection.execute("PRAGMA synchronous = OFF")
    return connection


@pytest.fixture
def unlinked_site(tmp_path, capsys, monkeypatch):
    monkeypatch.setattr(sqlite3, "connect", connect_hastily)
    create = ewallet.Vault.create
    monkeypatch.setattr(ewallet.Vault, "create", lambda password: create(password, rounds=1000))
    monkeypatch.setattr(login, "SCRYPT_COST", 16)
    monkeypatch.setenv("KIOSK_DEVICE_KEY", "5a" * 32)
    monkeypatch.setenv("LC_ALL", "C.UTF-8")
    site = Site(tmp_path, capsys, monkeypatch)
    yield site
    site.database.close()


@pytest.fixture
def site(unlinked_site, monkeypatch):
    monkeypatch.setattr(Link, "ask", staticmethod(unlinked_site.ask))
    monkeypatch.setattr(Link, "sightings", staticmethod(unlinked_site.sightings))
    return unlinked_site
