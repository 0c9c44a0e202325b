"""The bulk profiles: their format, what they survive, and what they cost other programs."""

import ctypes
from dataclasses import replace

import numpy as np
import pytest

import documented_sender as document
from libewallet import (
    BULK_PROFILES,
    CONSTANTS,
    PROFILES,
    Error,
    Receiver,
    Sender,
    call,
    encode,
    receive,
    size,
)
from modem import RATE, frame, hiss, messages, payload_of
from simulator.noises import music, speech
from simulator.room import Room
from simulator.sound import from_samples, to_samples
from tools import run

BOTH = pytest.mark.parametrize("profile", BULK_PROFILES)
SYMBOL = document.BULK_GRID.size + document.BULK_GRID.gap
DESK = Room(speaker_hz=(500, 23000), metres=0.04, snr_db=30)


def events(sound, rate=RATE):
    return receive(to_samples(sound), rate, BULK_PROFILES)


def kinds(sound):
    return [event.kind for event in events(sound) if event.kind != "PROGRESS"]


def delivered(sound, rate=RATE):
    return messages(sound, rate, BULK_PROFILES)


def test_the_document_has_both_profiles():
    assert list(document.BULK_PROFILES) == list(BULK_PROFILES)


@pytest.mark.parametrize(
    ("profile", "length"),
    [("bulk", 1), ("bulk", 256), ("bulk", 20000), ("bulk-dense", 255), ("bulk-dense", 3000)],
)
def test_both_senders_make_the_same_sound(profile, length):
    payload = payload_of(length)
    ours, theirs = encode(payload, profile, redundancy=0), document.send_bulk(payload, profile)
    assert delivered(-0.5 * theirs) == [payload]
    assert len(ours) == len(theirs)
    pairs = zip(*(np.array_split(s, len(ours) // SYMBOL) for s in (ours, theirs)), strict=True)
    assert min(np.corrcoef(a, b)[0, 1] for a, b in pairs) > 0.995


@pytest.mark.parametrize(
    "field",
    [{"version": 2}, {"content": 2}, {"variant": 2}, {"length": 0}, {"content": 1, "length": 41}],
    ids=str,
)
def test_a_frame_from_the_future_is_ignored(field):
    frames = [document.send_bulk(b"unknown", "bulk", **field), document.send_bulk(b"known", "bulk")]
    assert [event.payload for event in events(0.5 * np.concatenate(frames))] == [b"known"]


@pytest.mark.parametrize("byte", [0, -7, -6, -1])
def test_the_check_covers_the_whole_block(byte):
    assert kinds(0.5 * document.send_bulk(b"pay 5.00", "bulk", spoil=byte)) == ["DAMAGED"]


@pytest.mark.parametrize("fields", ["0000 003000", "ff00 003000", "e803 055000", "e803 004000"])
def test_parts_that_contradict_themselves_are_ignored(fields):
    part = bytes(4) + bytes.fromhex(fields) + bytes(200)
    assert events(0.5 * document.send_bulk(bytes(1000), "bulk", parts=[part] * 3)) == []


@BOTH
@pytest.mark.parametrize("rate", [42900, 44100, 96000])
def test_it_works_at_any_rate_that_holds_the_band(profile, rate):
    payload = payload_of(3000)
    assert delivered(frame(payload, profile, rate), rate) == [payload]


@BOTH
def test_the_longest_message_spans_its_sending_and_has_the_stated_speed(profile):
    payload = payload_of(CONSTANTS["MAX_PAYLOAD"])
    sound = frame(payload, profile)
    heard = events(np.pad(sound, (9000, 0)))
    assert [(event.kind, event.parts) for event in heard[:-1]] == [
        ("PROGRESS", parts) for parts in range(1, 267)
    ]
    assert (heard[-1].payload, heard[-1].profile) == (payload, profile)
    for event in heard:
        assert (event.start, event.end) == pytest.approx((9000, 9000 + len(sound)), abs=300)
    speed = 16384 * RATE // Sender(payload[:16384], profile).remaining()
    assert speed == BULK_PROFILES[profile].bytes_per_second


@BOTH
@pytest.mark.parametrize("ppm", [-300, 100])
def test_it_follows_a_clock_for_several_seconds(profile, ppm):
    payload = payload_of(24000)
    heard = events(replace(DESK, clock_ppm=ppm).record(frame(payload, profile), RATE, 1))
    assert {event.kind for event in heard} == {"PROGRESS", "MESSAGE"}
    assert heard[-1].payload == payload
    assert heard[-1].rate_error_ppm == pytest.approx(ppm, abs=10)


@pytest.mark.parametrize(("profile", "enough_db"), [("bulk", 11), ("bulk-dense", 19)])
def test_it_reports_noise_and_fails_cleanly_in_too_much(profile, enough_db):
    payload = payload_of(4000)
    sound = frame(payload, profile) / 4
    share = (BULK_PROFILES[profile].high_hz - BULK_PROFILES[profile].low_hz) / (RATE / 2)
    noise = np.random.default_rng(1).normal(0, sound.std() / share**0.5, len(sound))
    last = events(sound + noise * 10 ** (-enough_db / 20))[-1]
    assert last.payload == payload
    assert last.snr_db == pytest.approx(enough_db - 1, abs=1)
    assert last.level_db == pytest.approx(20 * np.log10(sound.std() * 2**0.5), abs=1)
    for snr_db in range(enough_db - 4, -4, -3):
        assert set(kinds(sound + noise * 10 ** (-snr_db / 20))) == {"DAMAGED"}


@BOTH
@pytest.mark.parametrize("gain", [1 / 100, 1.4])
def test_the_level_does_not_matter(profile, gain):
    payload = payload_of(2000)
    assert delivered(frame(payload, profile) * gain) == [payload]


def test_bulk_does_without_the_top_of_its_band():
    payload = payload_of(4000)
    spectrum = np.fft.rfft(np.pad(frame(payload, "bulk"), 5000))
    spectrum[len(spectrum) * 12000 // 24000 :] = 0
    sound = replace(DESK, clock_ppm=100).record(np.fft.irfft(spectrum), RATE, 1)
    assert delivered(sound) == [payload]


@BOTH
def test_spares_make_up_for_a_clap_or_a_lost_buffer(profile):
    payload = payload_of(16384)
    sound, at = hiss(frame(payload, profile) / 2), 8 * SYMBOL + 2000
    clapped = sound.copy()
    clapped[at : at + 2000] = np.random.default_rng(1).normal(0, 0.5, 2000)
    assert kinds(clapped) == ["DAMAGED", "MESSAGE"]
    assert kinds(np.delete(sound, slice(at, at + 480))) == ["DAMAGED", "DAMAGED", "MESSAGE"]


@BOTH
def test_a_frame_may_turn_into_any_sound(profile):
    rng, count = np.random.default_rng(1), 12 * SYMBOL
    beginning = frame(payload_of(16384), profile)[: 2 * SYMBOL]
    full_scale = [rng.choice([-1, 1], count), np.resize([1, -1, -1], count), np.ones(count)]
    for rest in *full_scale, np.zeros(count), speech(rng, count, RATE), music(rng, count, RATE):
        for gain in 1, 1 / 1000:
            assert set(kinds(np.append(gain * beginning, rest))) == {"DAMAGED"}


def test_a_sending_that_is_cut_short_is_completed_on_any_profile():
    payload = payload_of(5000)
    cut = frame(payload, "bulk")[: 9 * SYMBOL + 1000]
    for profile in "bulk-dense", "desk":
        heard = receive(
            to_samples(np.append(cut, frame(payload, profile))), RATE, ["bulk", profile]
        )
        parts = [event.parts for event in heard if event.parts]
        assert parts == sorted(parts)
        assert [event.payload for event in heard if event.payload] == [payload]


def test_the_events_do_not_depend_on_the_blocks():
    sounds = [frame(payload_of(1500), "bulk", 44100), frame(b"between", "tap", 44100)] * 2
    samples, names = to_samples(hiss(np.concatenate(sounds))), [*PROFILES, *BULK_PROFILES]
    whole = receive(samples, 44100, names)
    assert [event.profile for event in whole if event.payload] == ["bulk", "tap"] * 2
    receiver = Receiver(44100, names)
    blocks = np.split(samples, range(37, len(samples), 37))
    assert [
        event for block in blocks for event in receiver.push(block)
    ] + receiver.finish() == whole


def test_a_receiver_hears_only_what_it_was_asked_for():
    samples = np.concatenate([encode(payload_of(3000), profile) for profile in BULK_PROFILES])
    assert receive(samples) == []
    assert {event.profile for event in receive(samples, RATE, ["bulk"])} == {"bulk"}
    assert events(from_samples(np.concatenate([encode(b"other", p) for p in PROFILES]))) == []


@pytest.mark.parametrize("kind", ["sender", "receiver"])
def test_only_the_bulk_functions_take_them(kind):
    def refusal(function, bits, rate):
        with pytest.raises(Error) as error:
            call(function, bits, rate, ctypes.byref(ctypes.c_size_t()))
        return error.value.code

    bit = BULK_PROFILES["bulk"].bit
    assert refusal(f"{kind}_size", bit, RATE) == CONSTANTS["ERROR_PROFILE"]
    assert refusal(f"bulk_{kind}_size", bit | 0x1000, RATE) == CONSTANTS["ERROR_PROFILE"]
    assert refusal(f"bulk_{kind}_size", bit, 42899) == CONSTANTS["ERROR_BAND"]
    needed = ctypes.c_size_t()
    call(f"bulk_{kind}_size", CONSTANTS["EVERY_PROFILE"], RATE, ctypes.byref(needed))
    assert needed.value == size(kind, [], RATE)


def test_a_program_that_does_not_ask_links_none_of_it(tmp_path):
    def parts_linked(function):
        source = f'#include "ewallet.h"\nint main(void) {{ return {function}(0, 0, 0, 0, 0); }}'
        inputs = ["-x", "c", "-", "-x", "none", "build/libewallet.a"]
        run("gcc", "-IInclude", "-Wl,--gc-sections", "-o", tmp_path / "a", *inputs, stdin=source)
        program = (tmp_path / "a").read_bytes()
        return [name for name in (b"BulkPlayer", b"BulkReceiver") if name in program]

    assert parts_linked("ew_sender_init") == parts_linked("ew_receiver_init") == []
    assert parts_linked("ew_bulk_sender_init") == [b"BulkPlayer"]
    assert parts_linked("ew_bulk_receiver_init") == [b"BulkReceiver"]
