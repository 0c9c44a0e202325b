"""The module's live audio in Chromium, on a real sound server."""

import json
import subprocess

import pytest
from chromium import INSECURE_HOST, Phone, virtual_air

from tools import ROOT

EW = ROOT / "build/ew"
OPEN = """
  window.ew = await import("/ewallet.js");
  window.events = [], window.problems = [];
  window.codeOf = (promise) => promise.then(() => "fine", (error) => error.code ?? error.name);
  window.texts = () => events.filter((event) => event.type === "message")
    .map((event) => new TextDecoder().decode(event.payload));
  window.onEvent = (event) => events.push(event);
  document.body.innerHTML = "<button>Open</button>";
  document.querySelector("button").onclick = () => window.opened = codeOf(
    ew.openAudio({ ...args[0], onProblem: ({ code }) => problems.push(code) })
      .then((audio) => window.audio = audio));
"""
STALL = "for (const end = performance.now() + args[0]; performance.now() < end;);"


def open_audio(phone, before="", **options):
    """Returns "fine", or the error's code."""
    phone.open("src/")  # Any page will do.
    phone.run(before + OPEN, options)
    phone.click("button")
    return phone.run("return opened")


def texts(phone):
    return phone.until(lambda: phone.run("return texts()"), "a message")


def test_the_microphone_is_opened_with_no_processing(phone):
    assert open_audio(phone) == "fine"
    assert phone.run("return [audio.processing, audio.profiles.length]") == [[], 10]


def test_processing_that_stays_on_is_reported(phone):
    stubborn = """
      const real = navigator.mediaDevices.getUserMedia.bind(navigator.mediaDevices);
      navigator.mediaDevices.getUserMedia = ({ audio }) =>
        real({ audio: { ...audio, noiseSuppression: true } });
    """
    assert open_audio(phone, stubborn) == "fine"
    assert phone.run("return audio.processing") == ["noiseSuppression"]


def test_a_stalled_page_loses_nothing_of_what_it_hears(phone, air):
    open_audio(phone)
    phone.run("await audio.modem({ onEvent })")
    with subprocess.Popen([EW, "send", "--profile", "room", "heard " * 20], env=air) as sender:
        while sender.poll() is None:
            phone.run(STALL, 700)
    assert texts(phone) == ["heard " * 20]


def test_a_stalled_page_plays_without_a_gap(phone, air):
    open_audio(phone, microphone=False)
    command = [EW, "listen", "--count", "1", "--timeout", "60", "--json"]
    with subprocess.Popen(command, env=air, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as ew:
        ew.stderr.readline()
        send = 'const sent = (await audio.modem()).send("said ".repeat(20), { profile: "room" });'
        phone.run(f"{send} await new Promise((go) => setTimeout(go, 200)); {STALL} await sent", 700)
        assert bytes.fromhex(json.loads(ew.stdout.readline())["hex"]) == b"said " * 20


def test_errors_cross_from_the_worker_and_a_job_ends_with_the_next(phone):
    open_audio(phone)
    codes = phone.run("""
      const modem = await audio.modem();
      const codes = [await codeOf(modem.send("")), await codeOf(modem.send(5))];
      const sending = codeOf(modem.send("slow", { profile: "tones" }));
      codes.push(await codeOf(modem.send("too soon")));
      const wallet = await audio.wallet({ issuers: [], deviceSecret: ew.randomKey() });
      codes.push(await sending, await codeOf(modem.status()), await codeOf(modem.close()));
      codes.push(await codeOf(wallet.pay(new Uint8Array([1, 2]))));
      await audio.close();
      return [...codes, await codeOf(wallet.stop()), await codeOf(audio.close()), problems];
    """)
    assert codes == [
        *("empty", "TypeError", "busy"),
        *("closed", "closed", "fine", "record"),
        *("closed", "fine", []),
    ]


def test_a_denied_microphone_leaves_the_speaker(phone):
    phone.allow_microphone(False)
    try:
        assert open_audio(phone) == "denied"
        assert open_audio(phone, microphone=False) == "fine"
    finally:
        phone.allow_microphone(True)


def test_a_page_without_https_is_told_so(phone, monkeypatch):
    monkeypatch.setattr(phone, "site", phone.site.replace("127.0.0.1", INSECURE_HOST))
    assert open_audio(phone) == "insecure-context"


def test_paused_sound_is_reported_and_can_be_resumed(phone):
    open_audio(phone)
    phone.run("window.modem = await audio.modem({ onEvent }); audio.analyser.context.suspend()")
    assert phone.until(lambda: phone.run("return problems")) == ["interrupted"]
    phone.run('await audio.resume(); await modem.send("again")')
    assert texts(phone) == ["again"]


@pytest.mark.parametrize(("device", "core"), [(16000, 16000), (44100, 44100), (192000, 48000)])
def test_other_devices_hear_themselves(site, device, core):
    with virtual_air(device) as air, Phone(site, air) as phone:
        assert open_audio(phone) == "fine"
        assert phone.run("return audio.sampleRate") == core
        phone.run('window.modem = await audio.modem({ onEvent }); await modem.send("echo")')
        assert texts(phone) == ["echo"]
        inaudible = phone.run('return codeOf(modem.send("hush", { profile: "silent" }))')
        assert inaudible == ("rate-too-low" if device == 16000 else "fine")
