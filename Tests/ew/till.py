"""An issuer, a till and a wallet, each with a data folder of its own."""

import json
import subprocess

import vaultfile
from screen import PATIENCE, Screen
from tools import ROOT

EW = ROOT / "build" / "ew"
PASSWORD = "correct horse"
SHOP = "Corner Café"


class Party:
    def __init__(self, role, folder):
        self.role = role
        self.folder = folder / role
        self.password_file = folder / "password"
        self.password_file.write_text(PASSWORD)
        self.vault = vaultfile.Vault.create(self.folder, role, PASSWORD)

    def command(self, *words):
        return [EW, self.role, *words, "--data", self.folder]

    def script(self, *words):
        return self.command(*words, "--password-file", self.password_file)

    def run(self, *words, stdin="", status=0):
        """As a script would, with no terminal."""
        return without_terminal(self.script(*words), stdin, status)

    def json(self, *words):
        return [json.loads(line) for line in self.run(*words, "--json").stdout.splitlines()]

    def refusal(self, *words):
        return self.run(*words, status=2).stderr

    def screen(self, *words, **options):
        """As a person would, who has just typed the password."""
        screen = Screen(*self.command(*words), **options)
        screen.answer("Password:", PASSWORD)
        return screen


def without_terminal(command, stdin="", status=0):
    done = subprocess.run(
        command,
        input=stdin,
        capture_output=True,
        text=True,
        start_new_session=True,
        timeout=PATIENCE,
        check=False,
    )
    assert done.returncode == status, done.stderr
    return done


def add_account(till, name=SHOP, *options):
    """Its request."""
    return till.run("account", "add", "--name", name, "--currency", "eur", *options).stdout.strip()


def certificate(issuer, request, *options):
    return issuer.run("certify", request, "--yes", *options).stdout.strip()
