"""Telephone keys: the limits of ITU-T Q.24 (AT&T's column), uneven dialling, and other decoders."""

import io
import itertools
import zlib

import numpy as np
import pytest
import soundfile

import families
import peers
from ewallet import InputError, dtmf
from keypad import COLUMNS, KEYS, ROWS, keyed, keys_in, sine
from simulator.echoes import with_echo
from simulator.noises import with_noise
from simulator.sound import from_samples, to_samples

# Every key twice running, and at six alignments in all.
DIALLED = "".join(key * 2 for key in KEYS) * 3
every_rate = pytest.mark.parametrize("rate", [8000, 16000, 44100, 48000])


def dial(keys, rate, tone_ms, pause_ms):
    return from_samples(dtmf.encode(keys, rate, tone_ms=tone_ms, pause_ms=pause_ms))


@every_rate
def test_accepts_tones_off_by_one_and_a_half_percent(rate):
    for off in itertools.product([-1.5, 0, 1.5], repeat=2):
        assert keys_in(keyed(DIALLED, rate, off=off), rate) == DIALLED, off


@every_rate
@pytest.mark.parametrize("tone", [40, 100])
def test_rejects_a_tone_off_by_three_and_a_half_percent(rate, tone):
    for off in set(itertools.product([-3.5, 0, 3.5], repeat=2)) - {(0, 0)}:
        assert keys_in(keyed(DIALLED, rate, tone=tone, off=off), rate) == "", off


@every_rate
def test_accepts_40_ms_tones_and_pauses_at_every_alignment(rate):
    sound = keyed(DIALLED[:32], rate, scatter=0)
    for lead in range(0, rate // 200, rate // 2000):
        assert keys_in(np.pad(sound, (lead, 0)), rate) == DIALLED[:32], lead


@every_rate
def test_rejects_23_ms_tones(rate):
    for level, twist in itertools.product([-12, -38], [-8, 0, 4]):
        assert keys_in(keyed(DIALLED, rate, tone=23, level=level, twist=twist), rate) == ""


@every_rate
@pytest.mark.parametrize("twist", [-8, 0, 4])
def test_accepts_twist_noise_level_and_tuning_at_their_limits_all_at_once(rate, twist):
    corners = itertools.product([-10, -36], itertools.product([-1.5, 1.5], repeat=2))
    for seed, (level, off) in enumerate(corners):
        sound = keyed(DIALLED, rate, level=level, twist=twist, off=off, seed=seed)
        # All of the noise lies below 4 kHz, whatever the rate.
        noise = level + 10 * np.log10((1 + 10 ** (twist / 10)) * rate / 8000) - 15
        assert keys_in(narrowed(with_noise(sound / 2, noise - 6, seed), rate), rate) == DIALLED


def narrowed(sound, rate):
    spectrum = np.fft.rfft(sound, 1 << len(sound).bit_length())
    spectrum[len(spectrum) * 8000 // rate :] = 0
    return np.fft.irfft(spectrum)[: len(sound)]


@every_rate
def test_neighbouring_keys_may_differ_by_26_db(rate):
    parts = [keyed(key, rate, level=-10 - 26 * (i % 2), seed=i) for i, key in enumerate(KEYS * 2)]
    assert keys_in(np.concatenate(parts), rate) == KEYS * 2


@every_rate
@pytest.mark.parametrize("half", [25, 45, 200])
def test_a_10_ms_drop_out_does_not_split_a_key(rate, half):
    parts = [
        np.pad(keyed(key * 2, rate, tone=half, pause=10, scatter=0, seed=i), (0, rate // 25 + i))
        for i, key in enumerate(DIALLED)
    ]
    assert keys_in(np.concatenate(parts), rate) == DIALLED


def test_a_very_long_wavering_press_counts_once():
    sound = keyed("5", 8000, tone=60_000)
    wavering = 1 + 0.4 * np.sin(np.arange(len(sound)) / 500)
    assert keys_in(with_noise(sound * wavering, -30), 8000) == "5"


def test_keys_without_a_pause_between_them():
    assert keys_in(keyed(KEYS, 8000, tone=60, pause=0), 8000) == KEYS


@pytest.mark.parametrize("delay", [10, 20, 60, 150])
def test_a_line_echo_is_not_a_key(delay):
    sound = keyed(DIALLED, 8000, tone=70, pause=250)
    assert keys_in(sound + np.roll(sound, 8 * delay) * 10 ** (-12 / 20), 8000) == DIALLED


@pytest.mark.parametrize("seed", range(5))
def test_keys_in_a_room(seed):
    sound = with_echo(
        keyed(DIALLED, 16000, tone=100, pause=100), 16000, 0.4, direct_db=6, seed=seed
    )
    assert keys_in(sound, 16000) == DIALLED


@pytest.mark.parametrize("hum", [(350, 440), (425,), (50, 0), (60,)])
def test_dial_tone_or_hum_as_loud_as_the_keys(hum):
    sound = np.pad(keyed(DIALLED, 8000, level=-20), (4000, 0))
    random = np.random.default_rng(0)
    beneath = sum(0.1 * sine(hertz, len(sound), 8000, random) for hertz in hum)
    assert keys_in(sound + beneath, 8000) == DIALLED


@pytest.mark.parametrize("level", [-8, -50])
def test_mu_law(level):
    file = io.BytesIO()
    soundfile.write(file, keyed(DIALLED, 8000, level=level), 8000, "ULAW", format="WAV")
    assert keys_in(soundfile.read(io.BytesIO(file.getvalue()))[0], 8000) == DIALLED


@pytest.mark.parametrize("rate", [8000, 8001, 11025, 22050, 48000, 96000])
@pytest.mark.parametrize("level", [-66, -6, 0])
def test_quiet_loud_and_clipped_recordings(rate, level):
    assert keys_in(keyed(KEYS, rate, level=level), rate) == KEYS


def test_one_tone_or_three_are_no_key():
    random = np.random.default_rng(0)
    for tones in [*zip(ROWS + COLUMNS), (697, 852, 1336), (770, 1209, 1477)]:
        assert keys_in(sum(0.2 * sine(hertz, 2000, 8000, random) for hertz in tones), 8000) == ""


@every_rate
def test_positions_are_good_to_7_ms(rate):
    receiver = dtmf.Receiver(rate)
    events = receiver.push(np.pad(dial(KEYS, rate, 73, 58), (rate // 2, 0))) + receiver.finish()
    heard = [event for event in events if isinstance(event, dtmf.Released)]
    times = np.array([(press.start, press.end) for press in heard]) * 1000 / rate
    assert np.abs(times - [(500 + 131 * i, 573 + 131 * i) for i in range(16)]).max() <= 7


def test_each_key_has_its_two_frequencies():
    for key, (row, column) in zip(KEYS, itertools.product(ROWS, COLUMNS), strict=True):
        power = np.abs(np.fft.rfft(dial(key, 44100, 1000, 40)[:44100])) ** 2
        assert power[[row, column]] / power.sum() == pytest.approx([0.5, 0.5], abs=0.002)


@pytest.mark.parametrize("off", [-2, 1.8, 2.2])
def test_a_clock_that_is_two_percent_off_in_noise(off):
    sound = with_noise(keyed(DIALLED, 8000, 100, 100, level=-15, off=(off, off)), -24)
    assert keys_in(sound, 8000) == DIALLED


def test_keys_as_people_type_them():
    typed = dial(" (555) 0.1-[a]b\tcd*#\r\n", 8000, 40, 40)
    assert np.array_equal(typed, dial("55501ABCD*#", 8000, 40, 40))
    pasted = "\u202a\uff10\u0663\u0660/1\xa02\u20113\uff03\u202c"
    assert np.array_equal(dial(pasted, 8000, 40, 40), dial("030123#", 8000, 40, 40))
    for stranger in "+;eE\0é\u202e":
        with pytest.raises(InputError) as refusal:
            dial(f"1{stranger}", 8000, 40, 40)
        assert refusal.value.reason == "not_a_key"


@pytest.mark.parametrize("rate", [8000, 44100])
def test_a_comma_is_two_seconds_of_silence(rate):
    key, wait = dial("5", rate, 40, 60), np.zeros(2 * rate)
    assert np.array_equal(dial(",5,,5,", rate, 40, 60), np.r_[wait, key, wait, wait, key, wait])
    for text, reason in {",.": "empty", "1" + "," * 255: "too_long"}.items():
        with pytest.raises(InputError) as refusal:
            dial(text, rate, 40, 40)
        assert refusal.value.reason == reason


@pytest.mark.parametrize(("rate", "crc"), [(8000, 0xDAC7B27B), (44100, 0xAC240733)])
def test_golden_sound(rate, crc):
    assert zlib.crc32(to_samples(dial(KEYS, rate, 100, 100)).astype("<i2").tobytes()) == crc


def test_other_decoders_hear_our_keys():
    assert peers.spandsp_hears(dial(DIALLED, 8000, 100, 100)) == DIALLED
    assert peers.spandsp_hears(dial(DIALLED, 8000, 40, 60)) == DIALLED
    assert peers.multimon_hears(dial(DIALLED, 22050, 100, 100)) == DIALLED


def test_we_hear_the_keys_of_spandsp():
    assert keys_in(peers.spandsp_dials(DIALLED), 8000) == DIALLED


def test_speech_gives_no_false_keys():
    ours, *theirs = sum(peers.false_keys(*peers.speech(voice)) for voice in peers.VOICES)
    assert ours == 0, theirs


@pytest.mark.parametrize(
    ("rate", "seconds", "pitches", "gains"),
    [
        (8000, 1, (410, 460), {2: 0.3, 3: 0.3}),
        (48000, 3, (650, 1550), {1: 0.3, 2: 0.2}),
        (48000, 1, (755, 755), {n: 0.3 / n for n in range(1, 31)}),
    ],
    ids=["cry", "siren", "horn"],
)
def test_two_overtones_of_one_pitch_are_no_key(rate, seconds, pitches, gains):
    phase = 2 * np.pi * np.cumsum(np.linspace(*pitches, rate * seconds)) / rate
    assert keys_in(sum(gain * np.sin(n * phase) for n, gain in gains.items()), rate) == ""


def test_voices_sirens_and_horns_give_no_more_false_keys_than_in_spandsp():
    sounds = [families.keyless(kind, seed) for kind in families.KEYLESS for seed in range(200)]
    ours = sum(len(keys_in(sound, 8000)) for sound in sounds)
    assert ours <= sum(len(peers.spandsp_hears(sound)) for sound in sounds)


def test_hand_dialled_keys_through_rooms_and_codecs():
    dialled = [families.hand_dialled(seed) for seed in range(48)]
    assert sum(families.count_right(keys, keys_in(sound, 8000)) for keys, sound in dialled) >= 475


def test_music_gives_no_more_false_keys_than_in_other_decoders():
    ours, *theirs = peers.false_keys(*peers.music(60))
    assert ours <= min(theirs)
