"""`ew doctor` on paths with known faults. They run by the clock, so all are examined at once."""

import os
import signal
import subprocess
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

import numpy as np
import pytest
from scipy import signal as filters

from program import EW, RATE, ROOT, TAPE, await_sound, ew, json_lines, outcome, refusal, running
from simulator.room import Room
from simulator.sound import to_samples
from simulator.voice_filter import FRAME, VoiceFilter

pytestmark = pytest.mark.usefixtures("card")

FEW = ("--profile", "desk,tap,noisy,silent")
# Seconds for which a busy machine may hold up the air without tearing a sound apart.
STALL = 0.8


class Microphone:
    """Its tape is the air itself."""

    def __init__(self, tape):
        self.air = tape

    def record(self, until):
        pass


class FilteredMicrophone:
    def __init__(self, tape):
        self.air, self.tape, self.done, self.voice_filter = np.array(tape), tape, 0, VoiceFilter()
        self.record(until=STALL)

    def record(self, until):
        """Filters the air onto the tape up to that second, before which nothing more is added."""
        end = max(self.done, int(until * RATE) // FRAME * FRAME)
        sound = self.voice_filter(self.air[self.done : end, 0] / 32768)
        self.tape[self.done : end, 0], self.done = to_samples(sound), end


@dataclass(frozen=True)
class Air:
    """What lies between two cards: one plays into a file, and the other records from another."""

    effect: Callable = lambda sound: sound / 4
    cutoff_hz: int | None = None
    noise: float = 1e-3  # RMS
    delay: float = 1  # seconds; more than STALL
    rate: int = RATE  # the microphone's
    channels: tuple = (1,)  # the gain of each
    options: tuple = FEW
    has_voice_filter: bool = False  # after the microphone, so it works on the noise too

    def examine(self, folder, library):
        played, heard = folder / "played.raw", folder / "heard.raw"
        (folder / "alsa.conf").write_text(f"""
            pcm_type.card.lib "{library}"
            pcm.out {{ type card file "{played}" format S16_LE rate "{RATE}" channels "1" }}
            pcm.in {{
              type card file "{heard}" format S16_LE
              rate "{self.rate}" channels "{len(self.channels)}"
            }}
        """)
        played.touch()
        tape = np.memmap(heard, np.int16, "w+", shape=(40 * self.rate, len(self.channels)))
        tape[:] = to_samples(np.random.default_rng(1).normal(0, self.noise, tape.shape))
        microphone = FilteredMicrophone(tape) if self.has_voice_filter else Microphone(tape)
        command = [EW, "doctor", "--json", "--speaker", "out", "--microphone", "in", *self.options]
        environment = os.environ | {"ALSA_CONFIG_PATH": str(folder / "alsa.conf")}
        with subprocess.Popen(command, stdout=subprocess.PIPE, env=environment) as doctor:
            try:
                self.carry(played, microphone, doctor)
                return Report(doctor.wait(timeout=1), json_lines(doctor.stdout.read()))
            finally:
                doctor.kill()

    def carry(self, played, microphone, doctor):
        """Adds what is played to the tape, ahead of where the microphone is reading."""
        step, start, taken, place = RATE // self.rate, time.monotonic(), 0, 0
        low_pass = filters.ellip(12, 0.1, 80, self.cutoff_hz or 23000, fs=RATE, output="sos")
        state = np.zeros((len(low_pass), 2))
        while doctor.poll() is None and (now := time.monotonic() - start) < 30:
            fresh = np.fromfile(played, np.int16)[taken:] / 32768
            if count := len(fresh) // step * step:
                sound, state = filters.sosfilt(low_pass, fresh[:count], zi=state)
                sound = np.outer(self.effect(sound[::step]), self.channels)
                if place < (now + self.delay - STALL) * self.rate:
                    place = int((now + self.delay) * self.rate)
                stretch = microphone.air[place : place + len(sound)]
                stretch[:] = to_samples(stretch / 32768 + sound)
                taken, place = taken + count, place + len(sound)
            microphone.record(until=now + self.delay - STALL)
            time.sleep(0.05)


@dataclass
class Report:
    status: int
    lines: list

    def all(self, kind, field):
        return [line[field] for line in self.lines if line["type"] == kind]

    def by(self, kind, key, field):
        return dict(zip(self.all(kind, key), self.all(kind, field), strict=True))

    @property
    def verdict(self):
        return self.status, self.all("finding", "code"), self.all("recommended", "profile")


def suppressed(sound):
    """A crude noise suppressor: of each 10 ms, it keeps only the strongest frequencies."""
    blocks = np.fft.rfft(np.pad(sound, (0, -len(sound) % 480)).reshape(-1, 480))
    blocks[abs(blocks) < np.sort(abs(blocks))[:, [-12]]] = 0
    return np.fft.irfft(blocks).ravel()[: len(sound)] / 4


class Echo:
    def __init__(self, room):
        self.response = room.response(np.random.default_rng(1), RATE) / 16
        self.tail = np.zeros(0)

    def __call__(self, sound):
        heard = filters.fftconvolve(sound, self.response)
        heard[: len(self.tail)] += self.tail
        self.tail = heard[len(sound) :]
        return heard[: len(sound)]


class FastClock:
    """A speaker that plays 1,001 samples in the time of 1,000. Only the last few are held back."""

    def __init__(self):
        self.played, self.given = np.zeros(0), 0

    def __call__(self, sound):
        self.played = np.concatenate([self.played, sound])
        start = max(self.given // 1000 - 1, 0)
        heard = filters.resample_poly(self.played[1001 * start :], 1000, 1001)
        heard = heard[self.given - 1000 * start : -20]
        self.given += len(heard)
        return heard / 4


PATHS = {
    "late": Air(delay=2.5, channels=(0, -1)),
    "muted": Air(effect=np.zeros_like, noise=0),
    "unplugged": Air(effect=np.zeros_like),
    "clipping": Air(effect=lambda sound: sound * 30),
    "turned down": Air(effect=lambda sound: sound * 30, options=(*FEW, "--volume", "2")),
    "rattling": Air(effect=lambda sound: np.clip(sound, -0.05, 0.05)),
    "no ultrasound": Air(cutoff_hz=16000),
    "muffled": Air(cutoff_hz=3400, options=("--profile", "desk,landline")),
    "16 kHz": Air(cutoff_hz=7600, rate=16000, options=()),
    "far": Air(effect=Echo(Room(metres=2)), options=("--profile", "desk,tap,tones")),
    "garbled": Air(effect=suppressed, options=("--profile", "desk,tap")),
    "WebRTC": Air(has_voice_filter=True, delay=2 * STALL, options=("--profile", "tap,silent")),
    "fast clock": Air(effect=FastClock(), options=("--profile", "tap,silent")),
    "noisy": Air(effect=lambda sound: sound / 8, noise=0.06),
    "din": Air(effect=lambda sound: sound / 60, noise=0.15),
}


def examine_virtual_device():
    command = [ROOT / "ci" / "virtual-audio.sh", EW, "doctor"]
    return subprocess.run(command, stdout=subprocess.PIPE, text=True, timeout=60, check=True).stdout


@pytest.fixture(scope="module")
def reports(plug_in, tmp_path_factory):
    with ThreadPoolExecutor(len(PATHS) + 1) as pool:
        jobs = {"virtual": pool.submit(examine_virtual_device)}
        for name, air in PATHS.items():
            jobs[name] = pool.submit(air.examine, tmp_path_factory.mktemp("air"), plug_in)
            time.sleep(0.4)  # so that they do not all want the processor at once
    return lambda name: jobs[name].result()


def test_every_profile_crosses_the_virtual_device(reports):
    bands, trials, advice = reports("virtual").split("\n\n")
    assert [row.split()[-1] for row in bands.splitlines()[1:]] == ["good"] * 11
    results = {row.split()[0]: row.split()[-1] for row in trials.splitlines()[1:]}
    assert results == dict.fromkeys(ew("profiles", "--names").stdout.decode().split(), "good")
    assert advice.startswith("Use '--profile desk': the fastest")
    assert "use 'silent': the fastest" in advice
    assert "For long messages, use 'bulk-dense': the fastest" in advice


def test_a_long_delay_and_a_dead_channel_do_no_harm(reports):
    assert reports("late").verdict == (0, [], ["desk"])
    assert reports("late").all("inaudible", "profile") == ["silent"]


def test_levels_are_those_of_the_path(reports):
    for band in (line for line in reports("late").lines if line["type"] == "band"):
        share = (band["high_hz"] - band["low_hz"]) / (RATE / 2)
        assert band["level_db"] == pytest.approx(20 * np.log10(0.7 / 4), abs=1)
        assert band["noise_db"] == pytest.approx(10 * np.log10(2 * 1e-6 * share), abs=1.5)


def test_a_muted_microphone(reports):
    assert reports("muted").verdict == (1, ["silent-microphone"], [])


def test_a_speaker_that_is_not_heard(reports):
    assert reports("unplugged").verdict == (1, ["speaker-not-heard"], [])
    assert set(reports("unplugged").all("trial", "result")) == {"unheard"}


def test_clipping_is_cured_by_a_lower_volume(reports):
    assert reports("clipping").all("finding", "code") == ["clipping"]
    assert min(reports("clipping").all("band", "clipped")) > 0.5
    assert reports("turned down").verdict == (0, [], ["desk"])


def test_clipping_below_full_scale(reports):
    assert reports("rattling").all("finding", "code") == ["clipping"]
    assert max(reports("rattling").all("band", "clipped")) == 0


def test_no_ultrasound(reports):
    assert reports("no ultrasound").verdict == (0, ["no-ultrasound"], ["desk"])
    assert reports("no ultrasound").all("inaudible", "profile") == []


def test_a_dead_band(reports):
    assert reports("muffled").verdict == (0, ["dead-band"], ["landline"])
    states = reports("muffled").by("band", "low_hz", "state")
    assert (states[2000], states[5500], states[18500]) == ("good", "dead", "dead")


def test_a_microphone_at_16_khz(reports):
    assert reports("16 kHz").verdict == (0, ["low-rate"], ["landline"])
    assert max(reports("16 kHz").all("band", "high_hz")) == 7500


def test_noise_calls_for_a_slower_profile(reports):
    assert reports("noisy").verdict == (0, ["noise"], ["noisy"])


def test_too_much_noise_for_any_profile(reports):
    assert reports("din").verdict == (1, ["noise"], [])


def test_a_noise_suppressor(reports):
    assert reports("garbled").verdict == (1, ["garbled"], [])


def test_webrtc_noise_suppression_is_named(reports):
    status, findings, recommended = reports("WebRTC").verdict
    assert (status, findings[0], recommended) == (0, "noise-suppression", ["tap"])
    assert reports("WebRTC").by("trial", "profile", "rate_error_ppm")["silent"] is None


def test_the_rate_error_is_measured(reports):
    for path, ppm in ("fast clock", [1000] * 2), ("late", [0] * 4):
        assert reports(path).all("trial", "rate_error_ppm") == pytest.approx(ppm, abs=100)


def test_echo_calls_for_tones(reports):
    assert reports("far").verdict == (0, [], ["tones"])


def test_device_errors():
    assert "cannot play on device 'nowhere'" in refusal("doctor", "--device", "nowhere")
    assert "cannot record from device 'nowhere'" in refusal("doctor", "--microphone", "nowhere")
    assert "it is busy" in refusal("doctor")


def test_ctrl_c_stops_it(tmp_path):
    with (tmp_path / "alsa.conf").open("a") as config:
        config.write('pcm.in { type card file "in.raw" format S16_LE rate "48000" channels "1" }')
    with running("doctor", "--microphone", "in") as doctor:
        await_sound(doctor, TAPE)
        doctor.send_signal(signal.SIGINT)
        assert outcome(doctor)[:2] == (-signal.SIGINT, b"")
