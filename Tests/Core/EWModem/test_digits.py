"""Digit tones, against a generator and a checker that are written from the scheme alone."""

import zlib
from collections import Counter

import numpy as np
import pytest
from scipy.signal import resample_poly

import peers
from ewallet import InputError, digits
from keypad import sine
from simulator.echoes import with_echo
from simulator.noises import with_noise
from simulator.sound import from_samples, to_samples

RATE = 48000
SLOT = RATE // 5
FIRST = dict(zip("0123456789", [1000, 5600, *range(1800, 5000, 400)], strict=True))
TEXT = "4111111111111111,1250,,0987654321"
CUT, GARBLED, CHECKSUM = "cut_short", "garbled", "checksum"


def modbus(text):
    crc = 0xFFFF
    for byte in text.encode():
        crc ^= byte
        for _ in range(8):
            crc = crc >> 1 ^ (0xA001 if crc & 1 else 0)
    return crc


def frequencies(text, crc=True):
    seen, tones = Counter(), []
    for character in f"{text},{modbus(text):05}" if crc else text:
        tones.append(9400 if character == "," else FIRST[character] + 200 * (seen[character] % 2))
        seen[character] += 1
    return [9000, 9200, *tones, 9200, 9000]


def played(tones, rate=RATE, off=0, seconds=0.2):
    random = np.random.default_rng(0)
    parts = [sine(hertz + off, round(rate * seconds), rate, random) for hertz in tones]
    return 0.25 * np.concatenate(parts)


def measured(samples):
    return [5 * np.abs(np.fft.rfft(slot)).argmax() for slot in np.reshape(samples, (-1, SLOT))]


def events(sound, rate=RATE, crc=True):
    receiver = digits.Receiver(rate, crc=crc)
    return receiver.push(to_samples(sound)) + receiver.finish()


def texts(sound, rate=RATE, crc=True):
    """A damaged message has its trouble for a text."""
    heard = events(sound, rate, crc)
    return [each.text if isinstance(each, digits.Message) else each.trouble for each in heard]


@pytest.mark.parametrize(
    ("text", "tones"), [("121", [5600, 1800, 5800]), ("111", [5600, 5800, 5600])]
)
def test_the_examples_of_the_scheme(text, tones):
    whole = [9000, 9200, *tones, 9200, 9000]
    assert measured(digits.encode(text, crc=False)) == whole
    assert texts(played(whole), crc=False) == [text]


def test_the_crc_is_modbus_of_the_text_without_the_last_comma():
    assert modbus("123456789") == 0x4B37 == 19255
    assert texts(from_samples(digits.encode("123456789")), crc=False) == ["123456789,19255"]


def test_random_texts_both_ways():
    random = np.random.default_rng(1)
    for length in [1, 2, 3, 5, 8, 13, 21, 255]:
        text = "".join(random.choice(list("0123456789,"), length))
        assert measured(digits.encode(text)) == frequencies(text)
        assert texts(np.pad(played(frequencies(text)), (random.integers(SLOT), 0))) == [text]


@pytest.mark.parametrize("rate", [20000, 22050, 24000, 44100, 96000])
@pytest.mark.parametrize("off", [-25, 25])
def test_tones_25_hz_off(rate, off):
    assert texts(with_noise(played(frequencies(TEXT), rate, off), -20), rate) == [TEXT]


@pytest.mark.parametrize("seconds", [0.194, 0.206])
def test_a_sender_three_percent_fast_or_slow(seconds):
    assert texts(played(frequencies(TEXT), seconds=seconds)) == [TEXT]


@pytest.mark.parametrize("gain", [0.002, 20])
def test_quiet_and_clipped(gain):
    assert texts(played(frequencies(TEXT)) * gain) == [TEXT]


@pytest.mark.parametrize(("decay", "direct", "least"), [(0.3, 6, 20), (0.6, 0, 17), (1.0, -6, 12)])
def test_rooms_with_echo(decay, direct, least):
    sound, heard = played(frequencies(TEXT), 24000), []
    for seed in range(20):
        heard += texts(with_noise(with_echo(sound, 24000, decay, direct, seed), -35, seed), 24000)
    assert heard.count(TEXT) >= least
    assert set(heard) <= {TEXT, CUT, GARBLED, CHECKSUM}


def test_noise_8_db_louder_than_the_tones():
    sound = played(frequencies(TEXT), 24000) / 8
    for seed in range(5):
        assert texts(with_noise(sound, -22, seed), 24000) == [TEXT], seed


@pytest.mark.parametrize("gap", [0, 777, RATE])
def test_several_messages_with_their_positions(gap):
    sounds = [np.pad(played(frequencies(text)), (gap, 0)) for text in ("12", "12", "3,4")]
    heard = events(np.concatenate(sounds))
    assert [message.text for message in heard] == ["12", "12", "3,4"]
    for message, sound, end in zip(heard, sounds, np.cumsum([*map(len, sounds)]), strict=True):
        expected = end - len(sound) + gap, end
        assert (message.start, message.end) == pytest.approx(expected, abs=RATE * 0.02)


@pytest.mark.parametrize("text", ["123456789,19256", "123456780,19255", "121", ",65535"])
def test_a_wrong_or_missing_crc(text):
    assert texts(played(frequencies(text, crc=False))) == [CHECKSUM]


@pytest.mark.parametrize("crc", [True, False])
def test_a_cut_message_is_an_error_and_the_next_is_heard(crc):
    whole = played(frequencies("1203,55", crc), 24000)
    for cut in range(9600, len(whole) - 9600, 1700):
        assert texts(whole[:cut], 24000, crc) == [CUT], cut
        assert texts(whole[-cut:], 24000, crc) == [CUT], cut
        first, *rest = texts(np.concatenate([whole[:cut], whole]), 24000, crc)
        assert first in (CUT, GARBLED), cut
        assert rest == ["1203,55"], cut


def test_without_a_crc_a_silenced_doubled_or_mistimed_tone_is_still_an_error():
    tones = frequencies("120,345", crc=False)
    for slot in range(2, len(tones) - 2):
        sound = played(tones)
        sound[slot * SLOT : (slot + 1) * SLOT] = 0
        assert texts(with_noise(sound, -40, slot), crc=False) in ([CUT], [GARBLED])
    rival = played([0, 0, 0, 4600, 0, 0, 0, 0, 0, 0, 0])
    assert texts(played(tones) + rival, crc=False) == [GARBLED]
    assert texts(played([9000, 9200, 5800, 9200, 9000]), crc=False) == [GARBLED]


def test_an_overlong_message_is_an_error():
    sound = played(frequencies("7" * 256), 24000)
    assert texts(sound, 24000) == ["too_long"]


def test_speech_is_no_message_and_does_not_hide_one():
    voice = resample_poly(peers.speech("en+f2")[0], RATE, 22050) / 2
    assert texts(with_noise(voice, -50)) == []
    sound = played(frequencies(TEXT))
    assert texts(sound + voice[: len(sound)]) == [TEXT]


def test_digits_as_people_type_them():
    assert digits.encode("(12) 3-4, 5\n") == digits.encode("1234,5")
    assert digits.encode("\u200f\u0661\uff12\u20093") == digits.encode("123")
    for stranger in "+.a*#/:":
        with pytest.raises(InputError) as refusal:
            digits.encode(f"1{stranger}")
        assert refusal.value.reason == "not_a_digit"


@pytest.mark.parametrize(("rate", "crc"), [(22050, 0x08299FFA), (48000, 0x1948FA0D)])
def test_golden_sound(rate, crc):
    assert zlib.crc32(np.asarray(digits.encode(TEXT, rate), "<i2").tobytes()) == crc
