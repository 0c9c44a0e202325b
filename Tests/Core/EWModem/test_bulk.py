"""The bulk profiles: their format, what they survive, and what they cost other programs."""

from dataclasses import replace

import numpy as np
import pytest

import documented_sender as document
from ewallet import MAX_PAYLOAD, Damaged, Message, Progress, encode
from ewallet._library import ffi, lib
from listening import BULK_PROFILES, PROFILES, payloads, plain_receiver, receive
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
    return [type(event) for event in events(sound) if not isinstance(event, Progress)]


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
    assert payloads(events(0.5 * np.concatenate(frames))) == [b"known"]


@pytest.mark.parametrize("byte", [0, -7, -6, -1])
def test_the_check_covers_the_whole_block(byte):
    assert kinds(0.5 * document.send_bulk(b"pay 5.00", "bulk", spoil=byte)) == [Damaged]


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
    payload = payload_of(MAX_PAYLOAD)
    sound = frame(payload, profile)
    heard = events(np.pad(sound, (9000, 0)))
    assert [(type(event), event.parts) for event in heard[:-1]] == [
        (Progress, parts) for parts in range(1, 267)
    ]
    assert (heard[-1].payload, heard[-1].profile) == (payload, profile)
    for event in heard:
        assert (event.start, event.end) == pytest.approx((9000, 9000 + len(sound)), abs=300)
    speed = 16384 * RATE // len(encode(payload[:16384], profile))
    assert speed == BULK_PROFILES[profile].bytes_per_second


@BOTH
@pytest.mark.parametrize("ppm", [-300, 100])
def test_it_follows_a_clock_for_several_seconds(profile, ppm):
    payload = payload_of(24000)
    heard = events(replace(DESK, clock_ppm=ppm).record(frame(payload, profile), RATE, 1))
    assert {type(event) for event in heard} == {Progress, Message}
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
        assert set(kinds(sound + noise * 10 ** (-snr_db / 20))) == {Damaged}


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
    assert kinds(clapped) == [Damaged, Message]
    assert kinds(np.delete(sound, slice(at, at + 480))) == [Damaged, Damaged, Message]


@BOTH
def test_a_frame_may_turn_into_any_sound(profile):
    rng, count = np.random.default_rng(1), 12 * SYMBOL
    beginning = frame(payload_of(16384), profile)[: 2 * SYMBOL]
    full_scale = [rng.choice([-1, 1], count), np.resize([1, -1, -1], count), np.ones(count)]
    for rest in *full_scale, np.zeros(count), speech(rng, count, RATE), music(rng, count, RATE):
        for gain in 1, 1 / 1000:
            assert set(kinds(np.append(gain * beginning, rest))) == {Damaged}


def test_a_sending_that_is_cut_short_is_completed_on_any_profile():
    payload = payload_of(5000)
    cut = frame(payload, "bulk")[: 9 * SYMBOL + 1000]
    for profile in "bulk-dense", "desk":
        heard = receive(
            to_samples(np.append(cut, frame(payload, profile))), RATE, ["bulk", profile]
        )
        parts = [event.parts for event in heard if isinstance(event, Progress)]
        assert parts == sorted(parts)
        assert list(filter(None, payloads(heard))) == [payload]


def test_the_events_do_not_depend_on_the_blocks():
    sounds = [frame(payload_of(1500), "bulk", 44100), frame(b"between", "tap", 44100)] * 2
    samples, names = to_samples(hiss(np.concatenate(sounds))), [*PROFILES, *BULK_PROFILES]
    whole = receive(samples, 44100, names)
    assert [event.profile for event in whole if isinstance(event, Message)] == ["bulk", "tap"] * 2
    receiver = plain_receiver(44100, names)
    blocks = np.split(samples, range(37, len(samples), 37))
    assert [
        event for block in blocks for event in receiver.push(block)
    ] + receiver.finish() == whole


def test_a_receiver_hears_only_what_it_was_asked_for():
    samples = np.concatenate([encode(payload_of(3000), profile) for profile in BULK_PROFILES])
    assert receive(samples) == []
    # ew_decode() listens for EW_EVERY_PROFILE.
    memory = ffi.new("uint64_t[]", lib.EW_RECEIVER_MAX_SIZE // 8)
    sound = ffi.from_buffer("int16_t[]", samples), len(samples)
    output = ffi.new("char[3000]"), 3000, ffi.new("size_t *")
    assert lib.ew_decode(memory, ffi.sizeof(memory), RATE, *sound, *output) == lib.EW_ERROR_NO_FRAME
    assert {event.profile for event in receive(samples, RATE, ["bulk"])} == {"bulk"}
    assert events(from_samples(np.concatenate([encode(b"other", p) for p in PROFILES]))) == []


@pytest.mark.parametrize("kind", ["sender", "receiver"])
def test_only_the_bulk_functions_take_them(kind):
    plain, bulk = (getattr(lib, f"ew_{prefix}{kind}_size") for prefix in ("", "bulk_"))
    bit, sizes = lib.EW_PROFILE_BULK, ffi.new("size_t[2]")
    assert plain(bit, RATE, sizes) == lib.EW_ERROR_PROFILE
    assert bulk(bit | 0x1000, RATE, sizes) == lib.EW_ERROR_PROFILE
    assert bulk(bit, 42899, sizes) == lib.EW_ERROR_BAND
    assert plain(lib.EW_EVERY_PROFILE, RATE, sizes) == lib.EW_OK
    assert bulk(lib.EW_EVERY_PROFILE, RATE, sizes + 1) == lib.EW_OK
    assert sizes[0] == sizes[1]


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
