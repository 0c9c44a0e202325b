"""The wallet and till pages as a person uses them, and their IndexedDB as the docs describe it."""

import base64
import contextlib
import json
import os
import struct
import subprocess
import time

from cryptography.hazmat.primitives.ciphers.aead import AESGCM
from cryptography.hazmat.primitives.hashes import SHA256
from cryptography.hazmat.primitives.kdf.hkdf import HKDFExpand

import vaultfile
from till import PASSWORD, Party, add_account, certificate

__all__ = ["PASSWORD", "Party", "add_account", "certificate"]

NUMBER, HOLDER, CODE = "4111111111111111", "Test Holder", "737"
CARD = {"number": NUMBER, "expiryYear": 2059, "expiryMonth": 4, "holder": HOLDER}
TABLES = {
    "settings": 1,
    "cards": 2,
    "issuers": 3,
    "accounts": 4,
    "payments": 5,
    "tokens": 6,
    "revocations": 7,
}
MARKUP = "<img src=x onerror=alert(1)> & <b>Café"

OPEN = """
  const done = (request) => new Promise((resolve, reject) => {
    request.onsuccess = request.oncomplete = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
  const [role, data] = args, name = `ewallet-${role}`;
"""
DUMP = """
  const database = await done(indexedDB.open(name));
  const dump = { version: database.version };
  for (const name of database.objectStoreNames) {
    const store = database.transaction(name).objectStore(name);
    const [keys, values] = await Promise.all([done(store.getAllKeys()), done(store.getAll())]);
    dump[name] = store.keyPath ? values : Object.fromEntries(keys.map((k, i) => [k, values[i]]));
  }
  database.close();
  return JSON.stringify(dump, (_, each) =>
    each instanceof Uint8Array ? { base64: btoa(String.fromCharCode(...each)) } : each);
"""
RESTORE = """
  await done(indexedDB.deleteDatabase(name));
  localStorage.clear();
  const dump = JSON.parse(data, (_, each) =>
    each?.base64 ? Uint8Array.from(atob(each.base64), (c) => c.charCodeAt(0)) : each);
  if (!dump) return;
  const request = indexedDB.open(name, dump.version);
  request.onupgradeneeded = () => {
    const vault = request.result.createObjectStore("vault");
    const rows = request.result.createObjectStore("rows", { keyPath: ["table", "id"] });
    for (const [key, value] of Object.entries(dump.vault)) vault.put(value, key);
    for (const row of dump.rows) rows.put(row);
  };
  (await done(request)).close();
"""


def wrapped(data):
    return {"base64": base64.b64encode(data).decode()}


def unwrapped(value):
    return base64.b64decode(value["base64"])


def opened(dump, name, password=PASSWORD):
    """One table, opened with none of the library's code."""
    cipher, rows = _cipher(vaultfile.unwrap(unwrapped(dump["vault"]["keyBlock"]), password)), []
    for row in dump["rows"]:
        if row["table"] == TABLES[name]:
            sealed, place = (
                unwrapped(row["sealed"]),
                struct.pack("<BIQ", 1, row["table"], row["id"]),
            )
            plain = cipher.decrypt(sealed[1:13], sealed[13:], place)
            rows.append(json.loads(plain) | {"id": row["id"]})
    return rows


def _cipher(key):
    return AESGCM(HKDFExpand(SHA256(), 32, b"eWallet rows").derive(key))


def stored(**tables):
    """What a page would have stored, under so few rounds that unlocking is quick."""
    key, rows = os.urandom(32), []
    for name, values in {
        "settings": [{"secret": wrapped(key[::-1]), "counter": 0}],
        **tables,
    }.items():
        for value in values:
            table, number, nonce = TABLES[name], len(rows) + 1, os.urandom(12)
            place = struct.pack("<BIQ", 1, table, number)
            sealed = b"\1" + nonce + _cipher(key).encrypt(nonce, json.dumps(value).encode(), place)
            rows.append({"table": table, "id": number, "sealed": wrapped(sealed)})
    vault = {"keyBlock": wrapped(vaultfile.wrap(key, PASSWORD, 1000)), "lastId": len(rows)}
    return {"version": 1, "vault": vault, "rows": rows}


def payment(**changes):
    return {
        "time": round(1000 * time.time()),
        "status": "approved",
        "money": {"amount": "1234.50", "currency": "EUR"},
        "saleId": "S-1",
        "merchant": "Corner Café",
        "merchantId": "M-1",
        "reference": "T-1-7",
        "card": {"brand": "Visa", "masked": "411111******1111"},
    } | changes


def in_common(row):
    """A page's payment, in the words of `ew history list --json`."""
    same = {name: row[name] for name in ("status", "merchant", "reference")}
    codes = {"authorization_code": row["authorizationCode"], "response_code": row["responseCode"]}
    return same | codes | row["money"] | {"sale_id": row["saleId"], "card": row["card"]["masked"]}


@contextlib.contextmanager
def running(party, air, *words):
    """`ew`, on the phone's air, until the block ends."""
    pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen(party.script(*words, "--yes", "--json"), env=air, **pipes) as program:
        try:
            yield program
        finally:
            program.kill()


class Page:
    def __init__(self, phone, role):
        self.phone, self.role = phone, role

    def start(self, dump=None, unlock=True):
        """Opens the page on this data, or on none."""
        self.phone.open("files.js")  # Of the same origin, and with no hold on the database.
        self.phone.run(OPEN + RESTORE, self.role, json.dumps(dump))
        self.reload()
        if dump and unlock:
            self.unlock()

    def reload(self):
        self.phone.open(f"{self.role}/")

    def on(self, screen):
        """Waits for a screen."""
        self.phone.find(f"[data-screen={screen}] main:not([aria-busy])")

    def tap(self, name, then=None):
        self.phone.click(f"body:has(main:not([aria-busy])) #{name}:enabled")
        if then:
            self.on(then)

    def submit(self, then=None, **fields):
        for name, text in fields.items():
            self.phone.type(f"[name={name}]", text)
        self.tap("submit", then)

    def says(self, text):
        self.phone.find("main:not([aria-busy]) [role=alert]", text)

    def text(self, selector):
        return self.phone.find(selector).text

    def unlock(self, password=PASSWORD):
        self.on("locked")
        self.submit(password=password)
        self.phone.find("#lock")

    def dump(self):
        return json.loads(self.phone.run(OPEN + DUMP, self.role))

    def rows(self, name, password=PASSWORD):
        return opened(self.dump(), name, password)

    def check_secrecy(self, *secrets):
        dump = self.dump()
        assert set(dump) == {"version", "vault", "rows"}
        assert set(dump["vault"]) <= {"keyBlock", "passkey", "lastId", "attempts"}
        assert {tuple(row) for row in dump["rows"]} == {("table", "id", "sealed")}
        blobs = [unwrapped(row["sealed"]) for row in dump["rows"]]
        assert {len(blob) % 256 for blob in blobs} == {29}
        other = self.phone.run(
            "return JSON.stringify([localStorage, sessionStorage, document.cookie])"
        )
        everything = b"".join([*blobs, unwrapped(dump["vault"]["keyBlock"]), other.encode()])
        assert not [text for text in secrets if text.encode() in everything]

    def fail_writes(self, table):
        """As a full disk would, until the page is loaded again."""
        script = """
          const put = IDBObjectStore.prototype.put;
          IDBObjectStore.prototype.put = function (...given) {
            if (given[0].table === args[0]) throw new DOMException("", "QuotaExceededError");
            return put.apply(this, given);
          };"""
        self.phone.run(script, TABLES[table])


@contextlib.contextmanager
def faultless(phone, role):
    """A page that must log no error, which a breach of its security policy would be too."""
    phone.open("files.js")
    phone.console()
    # Without a GPU, animation takes the time that the sound needs.
    still = [{"name": "prefers-reduced-motion", "value": "reduce"}]
    phone.devtools("Emulation.setEmulatedMedia", features=still)
    yield Page(phone, role)
    errors = [line for line in phone.console("SEVERE") if "/favicon.ico" not in line]
    assert not errors, errors  # pytest shows no values from this file by itself.
