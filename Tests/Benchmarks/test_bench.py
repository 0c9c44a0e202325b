"""The benchmark still runs, and its checks can fail. No peer is needed and nothing is timed."""

import re
import sys
from dataclasses import replace

import numpy as np
import pytest
import soundfile

import bench
import cpu
import false_messages
import floor
import modems
import payments
import snr
from listening import PROFILES
from report import Problem
from simulator import air, surroundings
from stage import Stage


def test_a_short_run_on_recordings(tmp_path, monkeypatch):
    rng = np.random.default_rng(0)
    response = rng.normal(0, 0.05, 4410) * np.geomspace(1, 1e-3, 4410)
    response[0] = 0.9
    device, noise = np.r_[0.9, response[1:] / 10], rng.normal(0, 0.1, 50000)
    for name, sound in {"rooms": response, "devices": device, "noise": noise}.items():
        (tmp_path / name).mkdir()
        soundfile.write(tmp_path / name / "a.WAV", np.outer(sound, [0, 1]), 44100)
    options = "bench --only goodput payments false-messages --trials 2 --minutes 1"
    options += " --scenes counter phone --shops phone"
    folders = ["--recordings", str(tmp_path), "--output", str(tmp_path)]
    monkeypatch.setattr(sys, "argv", [*options.split(), "--peers", "--jobs", "1", *folders])
    bench.run(bench.parse_options())
    goodput = (tmp_path / "goodput.md").read_text()
    assert re.findall(r"(\w+) +\| 128 +\| [\d,]+ \(.*2/2", goodput) == ["counter", "phone"]
    assert "devices (1)" in goodput
    assert re.search(r"phone +\| 2/2 +\| 0 +\| \d\.\d\d ", (tmp_path / "payments.md").read_text())
    assert re.search(r"\| 1 +\| 0 ", (tmp_path / "false-messages.md").read_text())


@pytest.mark.parametrize("own", [0, 1])
def test_a_shop_s_sound_has_its_latency_and_each_side_hears_itself_louder(own):
    rng, shop = np.random.default_rng(0), payments.SHOPS["phone"]
    [till], wallet = payments.parties(shop, 0)
    devices = [floor.Device(till, (0, 0), 0, rng), floor.Device(wallet, (0, 0.2), 0, rng)]
    for device in devices:
        device.is_on = False
    devices[own].said[floor.LEAD] = 0.3
    room = floor.Floor(devices, replace(shop.scene, noise_spl=0), surroundings.load(None), rng)
    Stage(till, wallet, path=room).run(0.2)
    heard = np.abs([device.heard[floor.LEAD : room.samples] for device in devices])
    assert heard.argmax(axis=1) == pytest.approx([devices[own].latency_out] * 2, abs=30)
    assert heard[own].max() > 2 * heard[1 - own].max()


def test_a_payer_who_is_shown_another_lane_waits_for_ever():
    """The payer's own till is out of earshot, and the next lane's is not."""
    shop = payments.Shop(air.PHONE, lanes=(1000, 0))
    visit = payments.visit(None, shop, 0)
    assert (visit.is_wrong_lane, visit.wait) == (True, np.inf)


def test_a_wrong_folder_is_refused(tmp_path):
    with pytest.raises(surroundings.BadRecordings, match="there is no folder"):
        surroundings.load(tmp_path)
    (tmp_path / "rooms").mkdir()
    with pytest.raises(surroundings.BadRecordings, match="has no file"):
        surroundings.load(tmp_path)
    (tmp_path / "rooms/a.wav").write_text("not sound")
    with pytest.raises(surroundings.BadRecordings, match="cannot be read"):
        surroundings.load(tmp_path)
    soundfile.write(tmp_path / "rooms/a.wav", np.zeros(8000), 8000)
    with pytest.raises(surroundings.BadRecordings, match="is silent"):
        surroundings.load(tmp_path)


def test_wrong_bytes_and_messages_are_noticed():
    tap = modems.find("ew", "tap")
    sound = tap.sound(b"sent")
    assert false_messages.events([sound]) == {"message": 1}
    with pytest.raises(Problem, match="wrong bytes"):
        replace(tap, decode=lambda _: b"sent twice").delivers(b"sent", sound, 0)


def test_a_faster_profile_needs_more_snr():
    tap, desk = (snr.threshold(snr.curve(range(2), name), 0.5) for name in ("tap", "desk"))
    assert tap < desk


def test_the_c_program_covers_every_profile():
    _, busy = cpu.native_tables(runs=1, seconds=1)
    assert re.findall(r"^\| `(\S+)`", busy, re.M) == list(PROFILES)
