"""`ew wallet pay` when things change under it, against the real till through live ALSA."""

import signal
import subprocess
import time
from pathlib import Path

from payment_kit import ASKED, charging, history
from till import PASSWORD
from vaultfile import payment


def test_pay_says_what_it_lacks(wallet):
    assert "--amount or --limit" in wallet.refusal("pay", "--yes")
    assert "no terminal" in wallet.refusal("pay")
    assert "currency" in wallet.refusal("pay", "--yes", "--limit", "20")
    assert "thousands" in wallet.refusal("pay", "--yes", "--limit", "1,234 eur")
    script = ["pay", "--yes", "--limit", "EUR 20", "--timeout", "0.2"]
    assert "no till was heard" in wallet.run(*script, status=1).stderr
    wallet.vault.save("cards", {1: {**wallet.vault.rows("cards")[1], "year": 2020}})
    assert "1111 has expired" in wallet.refusal(*script)
    wallet.run("distrust", "1")
    assert "trusts no certificate issuer" in wallet.refusal(*script, "--card", "4444")


def test_a_script_pays_only_what_it_expects(wallet, till):
    with charging(till, "12.50", "--silent"):
        for bound in (["--limit", "12.49eur"], ["--amount", "12,51 EUR"]):
            with wallet.screen("pay", "--yes", "--silent", *bound) as screen:
                screen.expect("asked for 12.50 EUR, not ")
        assert not history(wallet)
        [paid] = wallet.json("pay", "--yes", "--amount", "12,50 eur", "--card", "4444")
    assert (paid["status"], paid["card"]) == ("approved", "555555******4444")
    assert history(wallet, "status", "counter") == history(till, "status", "counter")


def test_an_untrusted_till_shows_no_amount(wallet, till):
    wallet.vault.save("issuers", {1: {"key": bytes(range(32)), "name": ""}})
    with charging(till, "12.50"), wallet.screen("pay") as screen:
        screen.expect("not a trusted one")
    assert "12.50" not in screen.text


def test_a_password_never_approves_the_offer_that_came_after(wallet, till):
    with wallet.screen("pay") as screen:
        with charging(till, "1.00"):
            screen.expect("Password to pay 1.00 EUR")
            screen.press(PASSWORD[:7])
        with charging(till, "900.00"):
            screen.answer("This is a new offer", PASSWORD[7:])
            screen.answer("This is a new offer", PASSWORD)
            screen.answer("This is a new offer", "y")
            assert not history(wallet)
            screen.answer(ASKED, "2")
            screen.answer(ASKED, PASSWORD)
            assert screen.status() == 0
    assert history(wallet, "units", "card") == [("90000", "555555******4444")]
    assert "horse" not in screen.text


def test_an_offer_that_runs_out_takes_no_password(wallet, till):
    with wallet.screen("pay") as screen:
        screen.expect("Listening")
        with charging(till, "1.00", "--lifetime", "2"):
            screen.expect(ASKED)
            screen.answer("ran out", PASSWORD)
        assert "another ew is paying" in wallet.refusal("pay", "--yes", "--limit", "1 eur")
        screen.press("\x03")
        assert screen.status() == -signal.SIGINT
    assert not history(wallet)
    assert "horse" not in screen.text


def test_wrong_passwords_lock_the_vault(wallet, till):
    with charging(till, "1.00"), wallet.screen("pay") as screen:
        for guess in ("first guess", "second guess", "third guess", PASSWORD):
            screen.answer(ASKED, guess)
        screen.expect("locked after 3 wrong passwords")
        assert screen.status() == 1
    assert not history(wallet)


def test_ctrl_c_after_the_card_is_unknown_and_is_warned_of(wallet, till):
    script = ["pay", "--yes", "--limit", "5 eur"]
    with charging(till, "5", "--authorize-with", "sleep 2"), wallet.screen(*script) as screen:
        screen.expect("The till has the card")
        screen.press("\x03")
        assert screen.status() == 1
    [(status, terminal, counter)] = history(wallet, "status", "terminal id", "counter")
    assert status == "unknown"
    assert f"reference {terminal}-{counter}" in screen.text
    with charging(till, "5"):
        assert "history settle 1" in wallet.run(*script, status=1).stderr
        with wallet.screen("pay", "--timeout", "3") as screen:
            screen.expect("you may have paid already")
            screen.answer(ASKED, "")
            assert screen.status() == 1
    assert len(history(wallet)) == 1


def test_a_recording_of_a_paid_offer_is_not_shown_again(wallet, till, air, monkeypatch):
    tape = 'pcm.tape { type asym capture.pcm "default" playback.pcm { type file file "till.raw" '
    Path("alsa.conf").write_text(air.read_text() + tape + 'slave.pcm "default" } }')
    monkeypatch.setenv("ALSA_CONFIG_PATH", "alsa.conf")
    with charging(till, "5", "--device", "tape"):
        wallet.run("pay", "--yes", "--limit", "5 eur")

    server = f"--server=unix:{air.parent}/socket"
    play = ["pacat", server, "--rate=48000", "--channels=2", "--latency-msec=200", "till.raw"]
    with wallet.screen("pay") as screen:
        screen.expect("Listening")
        subprocess.run(play, check=True)
    assert "5.00" not in screen.text
    wallet.run("history", "delete", "1", "--yes")
    with wallet.screen("pay") as screen:
        screen.expect("Listening")
        subprocess.run(play, check=True)
        screen.expect("5.00")


def test_an_old_pending_payment_becomes_unknown(wallet):
    old = payment(status="pending", time=int(time.time() - 121) * 1000)
    wallet.vault.add("payments", [old])
    talk = wallet.run("pay", "--yes", "--limit", "20 eur", "--timeout", "0.1", status=1).stderr
    assert "was cut short" in talk
    assert history(wallet, "status") == [("unknown",)]
