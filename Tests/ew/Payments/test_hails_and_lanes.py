"""`ew wallet pay` hails, follows the loudest till, and soon learns that a till has moved on."""

import signal
import subprocess
from pathlib import Path

import numpy as np
import pytest

import ewallet
from payment_kit import ASKED, charging, check_code, history, wait_until
from till import PASSWORD, Party, add_account, certificate

RATE = 48000


class Tape:
    """All that is in the air. Timing by it leaves out how long a program takes to start."""

    path = Path("air.raw")

    @property
    def seconds(self):
        return self.path.stat().st_size / 2 / RATE

    def samples(self):
        return np.fromfile(self.path, np.int16) / 32768

    def since_loud_offer(self):
        """The seconds since the first offer at volume 80 began. One that a busy machine tore apart
        does not count."""
        seconds = self.seconds
        frames = ewallet.decode(np.fromfile(self.path, np.int16))
        starts = [f.start for f in frames if len(f.payload) > 100 and f.level_db > -20]
        return seconds - starts[0] / RATE

    def run_to(self, seconds):
        wait_until(lambda: self.seconds >= seconds)


@pytest.fixture
def tape(air, till):
    server = f"--server=unix:{air.parent}/socket"
    record = ["parec", server, "-d", "air.monitor", f"--rate={RATE}", "--channels=1"]
    with (
        Tape.path.open("wb") as file,
        subprocess.Popen([*record, "--format=s16le", "--latency-msec=20"], stdout=file) as recorder,
    ):
        try:
            yield Tape()
        finally:
            recorder.kill()


@pytest.fixture
def next_lane(wallet, tmp_path):
    """Another merchant, since a later offer of the same terminal replaces one at any level."""
    (folder := tmp_path / "lane").mkdir()
    issuer, lane = Party("issuer", folder), Party("merchant", folder)
    lane.run("account", "certify", certificate(issuer, add_account(lane, "Next Lane")))
    wallet.run("trust", issuer.run("key").stdout.strip())
    return lane


def test_a_louder_till_replaces_a_faint_one(wallet, till, next_lane, tape):
    with wallet.screen("pay") as screen, charging(next_lane, "83.10", "--volume", "4"):
        screen.expect("Password to pay 83.10 EUR")
        tape.run_to(tape.seconds + 3)
        with charging(till, "12.50", "--volume", "80"):
            screen.expect("asks for 12.50 EUR")
            assert tape.since_loud_offer() < 2
            screen.answer("This is a new offer", "y")
            screen.answer("Password to pay 12.50 EUR", PASSWORD)
            assert screen.status() == 0
    assert history(wallet, "units") == history(till, "units") == [("1250",)]


def test_a_fainter_till_does_not_replace_the_one_shown(wallet, till, next_lane, tape):
    with wallet.screen("pay") as screen, charging(till, "12.50", "--volume", "80"):
        screen.expect(ASKED)
        with next_lane.screen("charge", "83.10", "--volume", "4") as faint:
            check_code(faint)
            tape.run_to(tape.seconds + 3)
    assert "83.10" not in screen.text


def test_no_key_counts_just_after_the_offer_has_changed(wallet, till, next_lane, tape):
    with wallet.screen("pay") as screen, charging(next_lane, "83.10", "--volume", "4"):
        screen.expect(ASKED)
        with charging(till, "12.50", "--volume", "80"):
            screen.expect("asks for 12.50 EUR")
            screen.press(f"y\n{PASSWORD}\n")
            screen.expect("This is a new offer")
            # The tape may be a little behind. With no guard, this would be about 0.2 s.
            assert tape.since_loud_offer() > 0.7 * ewallet.APPROVAL_GUARD
            tape.run_to(tape.seconds + 1)
    assert "Password to pay 12.50" not in screen.text
    assert "horse" not in screen.text
    assert not history(wallet)


def test_a_card_for_an_offer_that_was_just_made_afresh_is_not_charged(wallet, till, tape):
    with till.screen("charge", "12.50") as cashier, wallet.screen("pay") as screen:
        assert check_code(screen) == check_code(cashier)
        # Held still, so that its key and the card are sure to cross.
        cashier.process.send_signal(signal.SIGSTOP)
        screen.answer(ASKED, PASSWORD)
        screen.expect("Sending the card")
        approved = tape.seconds
        cashier.press("r")
        cashier.process.send_signal(signal.SIGCONT)
        screen.expect("was not charged")
        assert tape.seconds - approved < 3
        assert screen.status() == 1
    assert history(wallet, "status") == [("not-charged",)]
    assert not history(till)


def test_after_declining_one_till_the_payer_pays_another(wallet, till, next_lane):
    with charging(next_lane, "83.10"), wallet.screen("pay") as screen:
        screen.answer("Password to pay 83.10 EUR", "")
        screen.expect("You declined, and no card was sent. Still listening")
        with charging(till, "12.50", "--volume", "20"):
            screen.answer("Password to pay 12.50 EUR", PASSWORD)
            assert screen.status() == 0
    assert screen.text.count("asks for 83.10") == 1
    assert history(wallet, "units") == history(till, "units") == [("1250",)]


@pytest.mark.parametrize("band", [[], ["--silent"]], ids=["audible", "silent"])
def test_a_till_waits_in_silence_for_a_hail(wallet, till, tape, band):
    with till.screen("charge", "12.50", "--yes", "--on-hail", *band) as cashier:
        check_code(cashier)
        tape.run_to(tape.seconds + 1)
        assert not tape.samples().any()
        [paid] = wallet.json("pay", "--yes", "--amount", "12.50 EUR", *band)
    assert paid["status"] == "approved"
    power = np.abs(np.fft.rfft(tape.samples())) ** 2
    assert (power[: len(power) * 16 // 24].sum() < 1e-3 * power.sum()) == bool(band)


def test_the_next_payer_does_not_keep_a_till_from_ending(wallet, till, tape):
    with till.screen("charge", "12.50", "--yes") as cashier:
        wallet.run("pay", "--yes", "--amount", "12.50 EUR")
        paid = tape.seconds
        with wallet.screen("pay"):
            assert cashier.status() == 0
            # It waits for 4 s of quiet, and the hails go on for longer than this.
            assert tape.seconds - paid < 9
