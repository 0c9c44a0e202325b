"""The test bank's rules and its ledger. It is both the acquirer and the cards' bank."""

import hmac
import secrets
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import date
from decimal import Decimal

import ewallet
from ewallet import tokens
from iso_link import Message

SCHEMA = """
PRAGMA synchronous = EXTRA;
CREATE TABLE IF NOT EXISTS keys (id INTEGER PRIMARY KEY, block BLOB, sealed BLOB);
CREATE TABLE IF NOT EXISTS currencies (number INTEGER PRIMARY KEY, code TEXT);
CREATE TABLE IF NOT EXISTS merchants (id TEXT PRIMARY KEY, certificate_issuer BLOB);
-- A card is known by a keyed hash of its number. Only a token has a sequence.
CREATE TABLE IF NOT EXISTS cards (hash TEXT PRIMARY KEY, payer TEXT, expiry TEXT, sequence INTEGER);
CREATE TABLE IF NOT EXISTS counters (card TEXT, sequence INTEGER, counter INTEGER,
  PRIMARY KEY (card, sequence, counter));
-- Each request with its answer. A reversal that overtakes its attempt leaves a row with no hash.
CREATE TABLE IF NOT EXISTS requests (
  id INTEGER PRIMARY KEY, merchant TEXT, terminal TEXT, reference TEXT, hash TEXT,
  code TEXT, approved INTEGER DEFAULT 0,
  -- Of an approved attempt: what is set aside, and what the shop has, after any follow-ups.
  payer TEXT, currency INTEGER, order_id TEXT, held INTEGER DEFAULT 0, taken INTEGER DEFAULT 0,
  is_followed_up INTEGER DEFAULT 0,
  UNIQUE (merchant, terminal, reference), UNIQUE (merchant, order_id));
CREATE TABLE IF NOT EXISTS ledger (account TEXT, currency INTEGER, units INTEGER, request INTEGER);
CREATE INDEX IF NOT EXISTS balances ON ledger (account, currency, units);
"""
# A request that reuses a reference is a repeat only if these fields are the same too.
SUBSTANCE = "number", "expiry", "emv", "amount", "currency", "order", "original_reference"


class Declined(Exception):
    """Its argument is the response code."""


class Books:
    def __init__(self, path: str, today: Callable[[], date] = date.today) -> None:
        self.db = sqlite3.connect(path, timeout=10, isolation_level=None, check_same_thread=False)
        self.db.row_factory, self._today = sqlite3.Row, today
        self.db.executescript(SCHEMA)

    @contextmanager
    def transaction(self) -> Iterator[None]:
        with self.db:
            self.db.execute("BEGIN IMMEDIATE")
            yield

    def _row(self, query: str, *values: object) -> sqlite3.Row | None:
        row: sqlite3.Row | None = self.db.execute(query, values).fetchone()
        return row

    def unlock(self, password: str | ewallet.SecretKey) -> None:
        """The first call makes the master key and the key for hashes, and seals them."""
        with self.transaction():
            if not (row := self._row("SELECT block, sealed FROM keys")):
                with ewallet.Vault.create(password) as vault:
                    keys = secrets.token_bytes(64)
                    sealed = vault.block, vault.seal(1, 1, keys)
                self.db.execute("INSERT INTO keys VALUES (1, ?, ?)", sealed)
        if row:
            with ewallet.Vault(row["block"], password) as vault:
                keys = vault.open(1, 1, row["sealed"])
        self._tokens, self._hash_key = tokens.Bank(ewallet.SecretKey(keys[:32])), keys[32:]

    def _hash(self, *parts: object) -> str:
        return hmac.digest(self._hash_key, repr(parts).encode(), "sha256").hex()

    def _digits(self, count: int, *parts: object) -> str:
        return str(int(self._hash(*parts), 16))[-count:]

    def _move(self, units: int, currency: int, source: str, target: str, request: int) -> None:
        """Nothing else writes the ledger, so it always adds up to 0."""
        entries = [(source, currency, -units, request), (target, currency, units, request)]
        self.db.executemany("INSERT INTO ledger VALUES (?, ?, ?, ?)", entries if units else [])

    def balances(self) -> dict[tuple[str, str], Decimal]:
        """Returns the balance of each account in each currency."""
        rows = self.db.execute("""SELECT account, code, sum(units) FROM ledger
            JOIN currencies ON number = currency GROUP BY account, code""")
        return {
            (account, code): units * Decimal("0.1") ** (len(str(ewallet.Money(1, code).units)) - 1)
            for account, code, units in rows
        }

    def enrol(self, merchant_id: str, issuer: ewallet.IssuerKey) -> None:
        self.db.execute("INSERT OR IGNORE INTO merchants VALUES (?, ?)", (merchant_id, issuer.data))
        query = "SELECT 1 FROM merchants WHERE id = ? AND certificate_issuer = ?"
        if not self._row(query, merchant_id, issuer.data):
            raise ValueError("another certificate issuer's merchant has this id already")

    def _open(self, payer: str, money: ewallet.Money, is_token: bool) -> tuple[str, str, int]:
        """Pays money in, and gives the number, expiry and sequence of the payer's card or token."""
        currency = money.currency_number
        self.db.execute("REPLACE INTO currencies VALUES (?, ?)", (currency, money.currency))
        self._move(money.units, currency, "bank", f"payer {payer}", 0)
        # No card network has the numbers that begin with 9999.
        number = "9999" + self._digits(11, "number", payer, is_token)
        # Append the Luhn check digit.
        doubled = (int(digit) * (2 - place % 2) for place, digit in enumerate(number))
        number += str(-sum(each // 10 + each % 10 for each in doubled) % 10)
        earlier = self._row("SELECT sequence FROM cards WHERE hash = ?", self._hash(number))
        sequence = earlier[0] + 1 if earlier and is_token else 0
        year = (self._today().year + 3) % 100
        card = self._hash(number), payer, f"{year:02}12", sequence if is_token else None
        self.db.execute("REPLACE INTO cards VALUES (?, ?, ?, ?)", card)
        return number, f"12/{year:02}", sequence

    def issue_token(self, payer: str, money: ewallet.Money) -> tokens.Token:
        """Pays money in, and issues a token that replaces the payer's earlier one."""
        return self._tokens.issue(*self._open(payer, money, is_token=True))

    def issue_card(self, payer: str, money: ewallet.Money) -> ewallet.Card:
        number, expiry, _ = self._open(payer, money, is_token=False)
        return ewallet.Card(number, expiry, self._digits(3, "code", number))

    def decide(self, action: str, message: Message) -> Message:
        """Carries out a request, commits its changes to disk, and returns the answer's fields."""
        with self.transaction():
            request = self._find(message, message["reference"])
            if action == "reversal":
                return {"response_code": self._reverse(message)}
            substance = self._hash(action, *map(message.get, SUBSTANCE))
            if request and request["hash"] not in (None, substance):
                return {"response_code": "94"}
            if not request or not request["hash"]:
                request = self._enter(message, message["reference"])
                self._update(request["id"], hash=substance)
                try:
                    carry_out = self._attempt if action in ("sale", "hold") else self._follow_up
                    carry_out(action, message, request)
                except Declined as declined:
                    self._update(request["id"], code=request["code"] or str(declined))
                request = self._enter(message, message["reference"])
        if request["code"] not in ("00", "10"):
            return {"response_code": request["code"]}
        return {
            "response_code": request["code"],
            "amount": f"{request['approved']:012}",
            "authorization_code": f"{request['id'] % 10**6:06}",
        }

    def _find(self, message: Message, reference: str) -> sqlite3.Row | None:
        query = "SELECT * FROM requests WHERE merchant = ? AND terminal = ? AND reference = ?"
        return self._row(query, message["merchant"].rstrip(), message["terminal"], reference)

    def _enter(self, message: Message, reference: str) -> sqlite3.Row:
        """The request's row, which is made if there is none."""
        if request := self._find(message, reference):
            return request
        insert = "INSERT INTO requests (merchant, terminal, reference) VALUES (?, ?, ?)"
        self.db.execute(insert, (message["merchant"].rstrip(), message["terminal"], reference))
        return self._enter(message, reference)

    def _update(self, id: int, **columns: object) -> None:
        settings = ", ".join(f"{name} = ?" for name in columns)
        self.db.execute(f"UPDATE requests SET {settings} WHERE id = ?", (*columns.values(), id))

    def _authenticate(self, action: str, message: Message) -> tuple[str, bool]:
        """Gives the payer, and whether they welcome a partial approval."""
        merchant_id, number = message["merchant"].rstrip(), message["number"]
        if not (merchant := self._row("SELECT * FROM merchants WHERE id = ?", merchant_id)):
            raise Declined("03")
        card = self._row("SELECT * FROM cards WHERE hash = ?", self._hash(number))
        if not card or card["expiry"] != message["expiry"]:
            raise Declined("14")
        if card["expiry"] < f"{self._today():%y%m}":
            raise Declined("54")
        if card["sequence"] is None:
            code = message.get("security_code", "")
            if not hmac.compare_digest(code.encode(), self._digits(3, "code", number).encode()):
                raise Declined("63")
            return card["payer"], True
        claim = tokens.Claim(
            units=int(message["amount"]),
            currency_number=int(message["currency"]),
            merchant_id=merchant_id,
            certificate_issuer=ewallet.IssuerKey(merchant["certificate_issuer"]),
            is_hold=action == "hold",
            today=self._today(),
        )
        try:
            proof = self._tokens.verify(number, bytes.fromhex(message.get("emv", "")), claim)
        except ewallet.InputError:
            raise Declined("63") from None
        if proof.sequence != card["sequence"]:
            raise Declined("14")
        # The counter is spent even if the attempt is then declined.
        seen = card["hash"], proof.sequence, proof.counter
        if not self.db.execute("INSERT OR IGNORE INTO counters VALUES (?, ?, ?)", seen).rowcount:
            raise Declined("94")
        return card["payer"], proof.welcomes_partial

    def _attempt(self, action: str, message: Message, request: sqlite3.Row) -> None:
        payer, welcomes_partial = self._authenticate(action, message)
        if request["code"]:
            raise Declined(request["code"])  # Its reversal arrived before it.
        order = request["merchant"], message.get("order")
        if self._row("SELECT 1 FROM requests WHERE merchant = ? AND order_id = ?", *order):
            raise Declined("94")
        asked, currency = int(message["amount"]), int(message["currency"])
        query = "SELECT coalesce(sum(units), 0) FROM ledger WHERE account = ? AND currency = ?"
        units = min(asked, self.db.execute(query, (f"payer {payer}", currency)).fetchone()[0])
        if asked <= 0:
            raise Declined("13")
        if units < asked and not (units and welcomes_partial and message.get("allows_partial")):
            raise Declined("51")
        is_hold = action == "hold"
        target = f"held {payer}" if is_hold else f"shop {request['merchant']}"
        self._move(units, currency, f"payer {payer}", target, request["id"])
        self._update(request["id"], code="00" if units == asked else "10", approved=units)
        self._update(request["id"], payer=payer, currency=currency, order_id=order[1])
        self._update(request["id"], **{"held" if is_hold else "taken": units})

    def _follow_up(self, action: str, message: Message, request: sqlite3.Row) -> None:
        original, units = self._find(message, message["original_reference"]), int(message["amount"])
        if not original or not original["payer"] or request["code"]:
            raise Declined("25")
        most = original["held" if action == "completion" else "taken"]
        if not 0 < units <= most or int(message["currency"]) != original["currency"]:
            raise Declined("13")
        self._settle(original, units if action == "completion" else most - units, request["id"])
        self._update(original["id"], is_followed_up=True)
        self._update(request["id"], code="00", approved=units)

    def _settle(self, attempt: sqlite3.Row, taken: int, request: int) -> None:
        """Leaves the shop `taken` units of an attempt, and gives the payer back the rest."""
        payer, currency = f"payer {attempt['payer']}", attempt["currency"]
        self._move(attempt["held"], currency, f"held {attempt['payer']}", payer, request)
        self._move(
            taken - attempt["taken"], currency, payer, f"shop {attempt['merchant']}", request
        )
        self._update(attempt["id"], held=0, taken=taken)

    def _reverse(self, message: Message) -> str:
        attempt = self._enter(message, message["original_reference"])
        if attempt["approved"] and not attempt["payer"]:
            return "12"  # It is a completion or a refund.
        if attempt["is_followed_up"]:
            return "21"
        self._settle(attempt, 0, attempt["id"])
        self._update(attempt["id"], code="12", order_id=None)
        return "00"
