"""The library's till and payer on a stage. cffi reads their structs from the header."""

import re
from dataclasses import dataclass
from typing import Any

import cffi

import parties
from libewallet import CONSTANTS, HEADER, Error, Samples
from parties import CARD, TODAY, secret
from tools import ROOT

_ffi = cffi.FFI()
_ffi.cdef(
    re.sub(r"(?ms)/\*.*?\*/|^#ifdef __cplusplus.*?#endif|^#.*?[^\\]$", "", HEADER.read_text())
)
_library = _ffi.dlopen(str(ROOT / "build/libewallet.so"))

KINDS = {name: CONSTANTS[f"SALE_{name.upper()}"] for name in ("plain", "tip", "open", "hold")}
MASTER_KEY, TOKEN_NUMBER = secret("bank"), b"4895370012003478"
_STEPS = {code: name[5:] for name, code in CONSTANTS.items() if name.startswith("STEP_")}


def call(name: str, *arguments: Any) -> int:
    result: int = getattr(_library, f"ew_{name}")(*arguments)
    if result < 0:
        raise Error(result)
    return result


def new(name: str, **fields: Any) -> Any:
    """A struct with its size set. The caller keeps alive whatever it points to."""
    return _ffi.new(f"ew_{name} *", {"size": _ffi.sizeof(f"ew_{name}"), **fields})


def key(value: bytes) -> Any:
    return _ffi.new("ew_key *", [list(value)])


def string(value: bytes) -> Any:
    return _ffi.new("char[]", value)


def _cents(units: int) -> Any:
    return _ffi.new("ew_money *", [units, 978, 2]) if units else _ffi.NULL


def issue(
    master: bytes = MASTER_KEY, number: bytes = TOKEN_NUMBER, sequence: int = 7, counter: int = 0
) -> Any:
    token = new("token", number=number, sequence=sequence, expiry_year=2031, expiry_month=9)
    call("token_issue", key(master), token)
    token.counter = counter
    return token


def revocation_list(number: int, keys: bytes) -> bytes:
    """From ISSUER_SECRET."""
    issuer = [list(parties.public_key("issuer", parties.ISSUER_SECRET))]
    revoked = _ffi.from_buffer("ew_key[]", keys)
    given = new("revocations", number=number, issuer=issuer, keys=revoked, count=len(revoked))
    buffer, length = _ffi.new("uint8_t[]", 100 + len(keys)), _ffi.new("size_t *")
    call("revocations_prepare", given, buffer, len(buffer), length)
    signature = _ffi.new("ew_signature *")
    call("issuer_sign", key(parties.ISSUER_SECRET), buffer, length[0], signature)
    return bytes(buffer[0 : length[0]]) + bytes(signature.bytes)


@dataclass
class Step:
    """A copy of an ew_step, with its amounts in minor units."""

    kind: str
    number: int
    status: int
    response_code: bytes
    acquirer_reference: bytes
    amount: int
    approved: int
    emv: bytes


class _Side(parties.Party):
    """Its history is empty, and every write succeeds."""

    def begin(self, kind: str, *sizing: int) -> tuple[Any, ...]:
        """The first arguments of its init function."""
        size = _ffi.new("size_t *")
        call(f"{kind}_size", *sizing, size)
        self.kind, self.step, self.object = kind, new("step"), _ffi.new(f"ew_{kind} **")
        self.steps: list[Step] = []
        self.memory.append(_ffi.new("uint64_t[]", size[0] // 8 + 1))
        return self.memory[-1], size[0], _ffi.cast("ew_link *", self.link.value)

    def call(self, verb: str, *arguments: Any) -> int:
        return call(f"{self.kind}_{verb}", self.object[0], *arguments)

    def _fresh(self) -> Any:
        self.counter += 1
        return _ffi.new("ew_fresh *", [self.counter, list(secret(f"{self.name} entropy"))])

    def latest(self, kind: str) -> Step | None:
        """The latest step with this EW_STEP_ name."""
        return next((step for step in reversed(self.steps) if step.kind == kind), None)

    def listen(self, samples: Samples, ms: int) -> None:
        link, step = _ffi.cast("ew_link *", self.link.value), self.step
        call("link_push", link, _ffi.from_buffer("int16_t[]", samples), len(samples))
        while kind := self.call("poll", ms, *[TODAY] * (self.kind == "payer"), step):
            texts = (_ffi.string(each) for each in (step.response_code, step.acquirer_reference))
            units = (each.units if each else 0 for each in (step.amount, step.approved))
            emv = bytes(step.emv[0 : step.emv_length]) if step.emv else b""
            fields: list[Any] = [step.number, step.status, *texts, *units, emv]
            self.steps.append(Step(_STEPS[kind], *fields))
            if _STEPS[kind] in ("RECALL", "STORE"):
                self.call("reply", step.number, 1)


class Till(_Side):
    """It takes all that an acquirer can."""

    def __init__(self, certified: bytes = b"", **settings: Any) -> None:
        super().__init__("till", **settings)
        held = {
            "certificate": string(certified := certified or parties.certificate()),
            "secret_key": key(parties.TERMINAL_SECRET),
            "device_secret": key(secret("till device")),
        }
        credentials = new("credentials", certificate_length=len(certified), **held)
        call("till_init", *self.begin("till", 0), credentials, 0, self.object)

    def start(self, kind: str, tip_limit: int = 0, sale_id: bytes = b"S-1", **terms: int) -> None:
        """A sale of 12.50 EUR."""
        takes = sum(bit for name, bit in CONSTANTS.items() if name.startswith("TAKES_"))
        held = {"id": string(sale_id), "tip_limit": _cents(tip_limit)}
        sale = new("sale", amount=[1250, 978, 2], kind=KINDS[kind], takes=takes, **held)
        self.call("start", sale, new("terms", today=TODAY, **terms), self._fresh())

    def authorize(self, step: Step, amount: str = "") -> None:
        texts = {
            "authorization_code": string(b"A1B2C3"),
            "text": string(b"Thank you"),
            "acquirer_reference": string(b"016612000042"),
            "approved_amount": string(amount.encode()),
        }
        self.call("answer", step.number, new("answer", status=parties.APPROVED, **texts))


class Payer(_Side):
    def __init__(self, silent: bool = False, **settings: Any) -> None:
        super().__init__("wallet", **settings)
        issuer = key(parties.public_key("issuer", parties.ISSUER_SECRET))
        device = key(secret("wallet device"))
        call("payer_init", *self.begin("payer"), issuer, 1, device, self.object)
        self.call("start", new("wishes", silent=silent))

    def pay(self, step: Step, token: Any = None, chosen: int = 0, **approval: int) -> None:
        """With CARD, unless there is a token."""
        card = _ffi.from_buffer("ew_card *", CARD)
        held = {"chosen": _cents(chosen), **({"token": token} if token else {"card": card})}
        self.call("approve", step.number, new("approval", **held, **approval), self._fresh())


def wait(stage: Any, side: _Side, kind: str, seconds: float = 10) -> Step:
    stage.run(seconds, lambda: side.latest(kind))
    step = side.latest(kind)
    assert step, f"no {kind}"
    return step
