"""bindings/c/terminal.c in QEMU: a Cortex-M4 at 62.5 M instructions a second, an M0 at 100 M."""

import contextlib
import json
import re
import shlex
import subprocess
from typing import NamedTuple

import numpy as np
import pytest
from scipy import signal

from armour import armour
from budgets import BUDGETS, PROGRAMS, QEMU
from till import Party
from tools import ROOT, run

HOST = ROOT / "build/firmware/host"
TERMINAL = f"{QEMU} {PROGRAMS}/terminal.elf"
REPORT = r"board: blocks heard (\d+), lost (\d+), most waiting (\d+); bytes of stack (\d+)\n"


class Board(NamedTuple):
    cpu: str
    program: str
    rate: int
    stack_kb: float = BUDGETS["stack"].limit

    @property
    def command(self):
        return ["env", f"CPU={self.cpu}", str(QEMU), str(PROGRAMS.parent / self.cpu / self.program)]


FULL = Board("cortex-m4", "terminal.elf", 48000)
SMALL = [Board("cortex-m4", "small.elf", 16000), Board("cortex-m0", "small.elf", 16000, stack_kb=5)]


def on(*boards):
    return pytest.mark.parametrize("board", boards, ids=lambda each: f"{each.cpu}-{each.program}")


def shell(script, status=0):
    command = ["bash", "-e", "-o", "pipefail", "-c", script]
    done = subprocess.run(command, capture_output=True, text=True, timeout=300, check=False)
    assert done.returncode == status, done.stderr
    return done.stderr


def report(talk):
    numbers = map(int, re.search(REPORT, talk).groups())
    return dict(zip(["heard", "lost", "waiting", "stack"], numbers, strict=True))


@pytest.fixture
def shop(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shell(f"for owner in issuer terminal wallet; do {HOST}/keys $owner; done")
    shell(f"{HOST}/keys certify 'Corner Café' M1 T1 20991231")
    return tmp_path


class Converter:
    """A codec's filter, which keeps its state from block to block. The wallet runs at 48 kHz."""

    def __init__(self, rate):
        self.step = 48000 // rate
        self.taps = signal.firwin(145, 0.48 * rate, fs=48000) if self.step > 1 else [1.0, 0.0]
        self.state = np.zeros(len(self.taps) - 1)

    def filtered(self, sound):
        sound, self.state = signal.lfilter(self.taps, 1, sound, zi=self.state)
        return sound

    def up(self, block):
        return self.filtered(np.kron(block, np.eye(self.step)[0] * self.step))

    def down(self, air):
        return self.filtered(air)[:: self.step]


def pay(board=FULL, sale="SALE-1", late=0, spoken=None, means=()):
    """What the two showed. They go in lock step, and each hears noise and both speakers. The wallet
    comes `late` by that many blocks. `spoken` gets a 1 for each block in which it plays, else 0."""
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    noise = np.random.default_rng(1)
    speaker, microphone = Converter(board.rate), Converter(board.rate)
    with (
        subprocess.Popen([*board.command, "9.40", "EUR", sale], **pipes) as terminal,
        subprocess.Popen([HOST / "wallet", *means], **pipes) as wallet,
    ):
        for block_number in range(late + 1000):
            is_there = block_number >= late
            blocks = [terminal.stdout.read(board.rate // 50)]
            blocks.append(wallet.stdout.read(960) if is_there else bytes(960))
            if not all(blocks):
                break
            till, phone = (np.frombuffer(block, "<i2") / 4 for block in blocks)
            if spoken is not None:
                spoken.append(str(int(phone.any())))
            air = speaker.up(till) + phone + noise.normal(0, 30, len(phone))
            for side, sound in [(terminal, microphone.down(air)), (wallet, air)][: 1 + is_there]:
                with contextlib.suppress(BrokenPipeError):
                    side.stdin.raw.write(sound.astype("<i2").tobytes())
        return "".join(side.communicate(timeout=60)[1].decode() for side in (terminal, wallet))


def test_it_takes_payments_and_loses_no_sound(shop):
    for sale in "SALE-1", "SALE-2":
        talk = pay(sale=sale)
        assert "terminal: Visa 411111******1111\n" in talk
        assert "wallet: approved. No money moved\n" in talk
        first, second = re.findall(r"Check code (\d{4})", talk)
        assert first == second
        board = report(talk)
        assert board["lost"] == 0
        assert board["waiting"] > 2, "the loop fell behind, and the ring made up for it"
    assert (shop / "terminal.counter").stat().st_size == 2
    first, second = (
        rf"SALE-{n}\tpending(\t[0-9a-f]{{32}}\tT1-{n}\n)SALE-{n}\tapproved\{n}" for n in (1, 2)
    )
    assert re.fullmatch(first + second, (shop / "sales.log").read_text())
    assert "paid already" in shell(f"{TERMINAL} 1 EUR SALE-1 < /dev/zero > sound", 1)


def test_it_loses_no_sound_while_the_payer_takes_ten_seconds(shop):
    talk = pay(late=1000)
    assert "wallet: approved." in talk
    assert report(talk)["lost"] == 0


@on(*SMALL)
def test_the_small_terminal_is_paid_at_the_first_try(shop, board):
    spoken = []
    talk = pay(board, spoken=spoken, means=["token"])
    assert "terminal: Visa 489537******3478, a token\n" in talk
    assert "terminal: approved." in talk and "wallet: approved." in talk
    assert report(talk)["lost"] == 0
    # A hail lasts about 0.1 s, and a request over 0.2 s.
    assert len([run for run in re.findall("1+", "".join(spoken)) if len(run) > 20]) == 1


@on(FULL, *SMALL)
def test_its_stack_has_room_for_an_interrupt_at_the_deepest_point(shop, board):
    # The paint shows an interrupt only if it happened to come there.
    interrupt = 256  # the processor stacks up to 108 bytes, and the handler has its frames
    assert 1024 < report(pay(board, means=["token"]))["stack"] <= board.stack_kb * 1024 - interrupt


def test_nothing_is_approved_that_the_journal_could_not_hold(shop):
    (shop / "sales.log").symlink_to("/dev/full")
    talk = pay()
    assert "wallet: declined. The till could not record the payment" in talk
    assert "approved" not in talk


def test_no_sound_is_offered_before_the_counter_is_stored(shop):
    (shop / "terminal.counter").symlink_to("/dev/full")
    assert "please pay" not in shell(f"{TERMINAL} 1 EUR A < /dev/zero > sound", 2)
    assert not any((shop / "sound").read_bytes())


def test_a_ring_that_is_too_short_loses_sound(shop):
    assert report(pay(FULL._replace(program="short_ring.elf")))["lost"] > 0


@pytest.mark.parametrize(("blocks", "status"), [(22, 0), (23, 1)])
def test_a_ring_that_delays_the_speaker_too_much_does_not_compile(blocks, status):
    flags = f"-fsyntax-only -I{ROOT}/Include -DRING_BLOCKS={blocks}"
    talk = shell(f"arm-none-eabi-gcc {flags} {QEMU.parent}/board.c", status)
    assert ("the ring is too long" in talk) == bool(status)


def test_it_has_no_heap():
    names = run("arm-none-eabi-nm", PROGRAMS / "terminal.elf")
    assert "ew_till_poll" in names
    assert not re.search("malloc|sbrk|printf", names)


def test_the_demo_ends_in_a_payment():
    talk = shell(f"{QEMU.parent}/demo.sh {PROGRAMS}/terminal.elf {HOST}")
    assert "terminal: approved." in talk and "wallet: approved." in talk


@on(FULL, *SMALL)
def test_ew_wallet_pays_it_through_a_sound_server(shop, board):
    wallet = Party("wallet", shop)
    wallet.run("trust", armour("issuer", (shop / "issuer.public").read_bytes()), "--yes")
    wallet.run("card", "add", stdin="4111111111111111\n04/39\n737\nTest Holder\n")
    pay = shlex.join(map(str, wallet.script("pay", "--yes", "--amount", "9.40 EUR", "--json")))
    (shop / "counter.sh").write_text(f"""
        export PULSE_SERVER=unix:$(dirname "$ALSA_CONFIG_PATH")/socket
        pcm='--raw --format=s16le --channels=1 --rate={board.rate}'
        mkfifo microphone
        {shlex.join(board.command)} 9.40 EUR SALE-1 < microphone | pacat $pcm --latency-msec=100 &
        parec $pcm --latency-msec=10 --device=air.monitor > microphone &
        {pay} --timeout 60 > paid.json
        kill $!
        wait""")
    talk = shell(f"{ROOT}/ci/virtual-audio.sh bash counter.sh")
    assert "terminal: approved." in talk
    paid = json.loads((shop / "paid.json").read_text())
    assert (paid["status"], paid["amount"], paid["sale_id"]) == ("approved", "9.40", "SALE-1")


@pytest.mark.parametrize(
    ("before", "words", "cause"),
    [
        ("", "", "usage: terminal"),
        ("", "1.234 EUR A", "key it in as 9.40"),
        ("", "1 EUR " + "A" * 200, "usage: terminal"),
        ("rm terminal.secret;", "1 EUR A", "terminal.secret: cannot open it"),
        ("echo >> terminal.secret;", "1 EUR A", "terminal.secret: the file has the wrong size"),
        ("ln -s /dev/full terminal.counter;", "1 EUR A", "terminal.counter: cannot write it"),
    ],
    ids=["no sale", "amount", "long line", "no key", "long key", "full flash"],
)
def test_bad_input_is_refused_with_its_cause(shop, before, words, cause):
    assert cause in shell(f"{before} {TERMINAL} {words} < /dev/zero > sound", 2)
