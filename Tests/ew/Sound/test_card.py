"""Live audio on card.c, a device that has the limits of real hardware."""

import signal
import subprocess

import numpy as np
import pytest

from program import (
    EW,
    MESSAGE,
    RATE,
    TAPE,
    await_sound,
    ew,
    freeze,
    listening,
    outcome,
    refusal,
    running,
    saved,
    silence,
)

pytestmark = pytest.mark.usefixtures("card")


def load(samples):
    (samples * 32767).astype(np.int16).tofile(TAPE)


def played():
    return np.fromfile(TAPE, np.int16) / 32768


def audible_share(samples, rate):
    """Of the energy, that below 16 kHz."""
    power = abs(np.fft.rfft(samples)) ** 2
    return power[: len(samples) * 16000 // rate].sum() / power.sum()


@pytest.mark.parametrize("device", ["default", "plugged"])
def test_playback_is_drained_to_its_last_sample(sound, device):
    ew("send", "--device", device, stdin=MESSAGE)
    assert np.array_equal(played(), np.r_[silence(0.2), sound, silence(0.1)])


@pytest.mark.parametrize(
    ("sample", "rate", "channels", "device"),
    [
        ("S16_LE", 44100, 2, "plugged"),
        ("S32_LE", 44100, 2, "default"),
        ("S32_LE", 44100, 2, "plugged"),
        ("S32_LE", 48000, 4, "default"),
        ("S16_LE", 192000, 2, "default"),
    ],
)
def test_other_formats_stay_inaudible_and_on_one_speaker(card, sample, rate, channels, device):
    card(sample, rate, channels)
    ew("send", "--profile", "silent", "--speaker", device, stdin=MESSAGE)
    samples = np.fromfile(TAPE, np.int16 if sample == "S16_LE" else np.int32).reshape(-1, channels)
    assert audible_share(samples[:, 0], rate) < 1e-5
    assert not samples[:, 1:].any()
    assert ew("decode", saved(samples, rate=rate)).stdout == MESSAGE
    assert ew("listen", "--microphone", device, "-n", "1", "-t", "10").stdout == MESSAGE


@pytest.mark.parametrize("rate", [44100, 192000])
def test_a_silent_payment_stays_inaudible_on_cards_of_two_rates(card, rate):
    card("S32_LE", rate)
    with running("demo", "--live", "--silent", "--microphone", "ear") as demo:
        assert any(b"plays it again" in line for line in demo.stdout)
    # A busy machine may break a frame off, which clicks.
    assert audible_share(np.fromfile(TAPE, np.int32), rate) < 1e-3


def test_microphones_in_opposite_phase(card, sound):
    card(channels=2)
    load(np.outer(np.r_[silence(0.1), sound, silence(0.2)], [1, -1]))
    assert ew("listen", "--count", "1", "--timeout", "10").stdout == MESSAGE


def test_an_underrun_sends_the_message_again():
    text = "A long message, so that there is time to interrupt it."
    with running("send", "--profile", "tones", text) as sender:
        await_sound(sender, TAPE)
        freeze(sender, 0.8)
        status, _, talk = outcome(sender)
    assert status == 0
    assert "underrun" in talk
    assert ew("decode", saved(played())).stdout == text.encode()


def test_listening_goes_on_after_an_overrun(sound):
    with listening("--count", "1") as listener:
        freeze(listener, 0.8)
        assert b"overrun" in listener.stderr.readline()
        load(np.r_[silence(0.1), sound, silence(0.2)])
        assert outcome(listener)[:2] == (0, MESSAGE)


def test_ctrl_c_stops_sending():
    with running("send", "--profile", "tones", "x" * 255) as sender:
        await_sound(sender, TAPE)
        sender.send_signal(signal.SIGINT)
        assert outcome(sender) == (-signal.SIGINT, b"", "")
    assert len(played()) < 2 * RATE


def test_a_busy_card():
    with listening():
        assert "it is busy" in refusal("send", "hi")


def test_clipping_gets_a_hint():
    load(np.random.default_rng(1).choice([-1.0, 1.0], RATE))
    with listening() as listener:
        assert b"clips" in listener.stderr.readline()


def test_a_payment_plays_on_after_an_underrun_on_cards_of_two_rates(card):
    card("S16_LE", 44100, 2)
    with running("demo", "--live", "--device", "ear", "--speaker", "default") as demo:
        assert any(b"plays the amount" in line for line in demo.stdout)
        freeze(demo, 0.8)
        repeats = (line for line in demo.stdout if b"plays it again" in line)
        # A busy machine may break one off.
        for _ in zip(range(5), repeats, strict=False):
            heard = saved(played().reshape(-1, 2), rate=44100)
            decoded = subprocess.run([EW, "decode", heard], capture_output=True, check=False).stdout
            if "Corner Café".encode() in decoded:
                return
    pytest.fail("no whole offer was played")
