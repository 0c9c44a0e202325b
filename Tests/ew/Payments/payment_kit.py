"""What the tests of payments through live ALSA share."""

import contextlib
import re
import shlex
import subprocess
import time
from pathlib import Path

from screen import PATIENCE
from till import PASSWORD, SHOP, Party, add_account, certificate

NUMBER, HOLDER, CODE = "4111111111111111", "Test Holder", "737"
AMOUNT = "98761.23"
AGREED = ("status", "amount", "currency", "merchant", "sale_id", "reference", "card")
APPROVAL = """echo '{"status": "approved"}'"""
ASKED = "Enter alone declines"


class Shop:
    """A certified till, and a wallet that trusts it."""

    def __init__(self, folder):
        issuer, self.till, self.wallet = (
            Party(role, folder) for role in ("issuer", "merchant", "wallet")
        )
        self.issuer = issuer
        self.till.run("account", "certify", certificate(issuer, add_account(self.till)))
        issuer.run("key", "-o", "issuer.pub")
        self.wallet.run("trust", "issuer.pub", "--yes")
        self.wallet.run("card", "add", stdin=f"{NUMBER}\n04/39\n{CODE}\n{HOLDER}\n")

    def charge(self, *options, **process):
        return self.till.screen("charge", AMOUNT, *options, **process)

    def pay(self, *options):
        return self.wallet.screen("pay", *options)

    def agreed_payment(self, status):
        """The one payment in the till's history, which is also the one in the wallet's."""
        [sold], [paid] = self.till.json("history", "list"), self.wallet.json("history", "list")
        assert [sold[name] for name in AGREED] == [paid[name] for name in AGREED]
        assert [sold[name] for name in AGREED[:4]] == [status, AMOUNT, "EUR", SHOP]
        assert sold["card"] == "411111******1111"
        return sold, paid

    def check_secrecy(self):
        secrets = (NUMBER, "411111*", HOLDER, "Corner", AMOUNT, AMOUNT.replace(".", ""))
        files = [*self.till.folder.iterdir(), *self.wallet.folder.iterdir()]
        assert len(files) >= 2
        for path in files:
            assert not [text for text in secrets if text.encode() in path.read_bytes()], path


def gateway(script):
    """The options for a gateway that is this shell script."""
    return "--authorize-with", shlex.join(["sh", "-c", script])


def check_code(screen):
    return screen.expect(r"Check code (\d{4})")


def approve(till, wallet):
    assert check_code(wallet) == check_code(till)
    wallet.answer(f"Password to pay {AMOUNT} EUR", PASSWORD)


def leave(till):
    """The till's exit status, once the cashier has skipped its wait for late wallets."""
    till.expect("late wallet")
    till.press("\x03")
    return till.status()


def wait_until(condition):
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


@contextlib.contextmanager
def charging(till, *words):
    command = till.script("charge", *words, "--yes")
    with subprocess.Popen(command, stdin=subprocess.DEVNULL, start_new_session=True) as process:
        try:
            yield
        finally:
            process.kill()


def history(person, *names):
    rows = person.vault.rows("payments").values()
    return [tuple(row[name].decode() for name in names) for row in rows]


def dump(screen):
    """All that the program can have written to."""
    process = Path(f"/proc/{screen.process.pid}")
    areas = re.findall(r"^(\w+)-(\w+) rw", (process / "maps").read_text(), re.M)
    with (process / "mem").open("rb", buffering=0) as memory:
        for start, end in areas:
            memory.seek(int(start, 16))
            yield memory.read(int(end, 16) - int(start, 16))


def traces(screen, number, code):
    """A freed block loses its first 16 bytes to the allocator, so a number's middle counts too."""
    memory = b"".join(dump(screen))
    found = [number] if number[4:13].encode() in memory else []
    return found + [code] * bool(code and re.search(rf"(?<!\d){code}(?!\d)".encode(), memory))
