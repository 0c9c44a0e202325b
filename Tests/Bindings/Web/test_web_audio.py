"""The module's live audio in Chromium, on a real sound server."""

import subprocess

import numpy as np
import pytest

from chromium import INSECURE_HOST, Phone, virtual_air
from one_way import EW, overheard, repeat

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


def hears_itself(phone):
    def send():
        phone.run('await modem.send("echo")')

    return repeat(send, lambda: phone.run("return texts()[0]")) == "echo"


def test_processing_that_stays_on_is_reported(phone):
    stubborn = """
      const real = navigator.mediaDevices.getUserMedia.bind(navigator.mediaDevices);
      navigator.mediaDevices.getUserMedia = ({ audio }) =>
        real({ audio: { ...audio, noiseSuppression: true } });
    """
    assert open_audio(phone, stubborn) == "fine"
    assert phone.run("return audio.processing") == ["noiseSuppression"]


def test_a_stalled_page_loses_nothing_of_what_it_hears(phone, air):
    def send():
        with subprocess.Popen([EW, "send", "--profile", "room", "heard " * 20], env=air) as sender:
            while sender.poll() is None:
                phone.run(STALL, 700)

    assert open_audio(phone) == "fine"
    assert phone.run("return [audio.processing, audio.profiles.length]") == [[], 12]
    phone.run("await audio.modem({ onEvent })")
    assert repeat(send, lambda: phone.run("return texts()[0]")) == "heard " * 20


def test_a_stalled_page_plays_without_a_gap(phone, air):
    open_audio(phone, microphone=False)
    send = f"""
      const sent = (await audio.modem()).send("said ".repeat(40), {{ profile: "room" }});
      await new Promise((go) => setTimeout(go, 200));
      {STALL}
      await sent;
    """
    assert overheard(air, lambda: phone.run(send, 700)) == ("room", "said " * 40)


def test_a_wallet_pays_a_till_in_the_same_air(phone):
    open_audio(phone)
    phone.run("""
      const [issuer, secretKey, deviceSecret] = [ew.randomKey(), ew.randomKey(), ew.randomKey()];
      const names = { name: "Stall", merchantId: "M", terminalId: "T", lastDay: 20991231 };
      const key = ew.terminalPublicKey(secretKey);
      const card = { number: "4111111111111111", expiryYear: 2099, expiryMonth: 4 };
      const record = (side, { offer, outcome }) =>
        outcome && events.push([side, offer.money.amount, outcome.kind, outcome.text]);
      const wallet = await audio.wallet({
        issuers: [ew.issuerPublicKey(issuer)],
        deviceSecret,
        onEvent: async (event) => event.type === "offer"
          ? wallet.pay(await wallet.approve(event.offer.id, card, { counter: 1 }))
          : record("wallet", event),
      });
      const till = await (await ew.openAudio()).terminal({
        certificate: ew.issueCertificate(issuer, { ...names, key }),
        secretKey,
        onEvent: (event) => event.type === "authorize"
          ? till.decide(event.offer.id, { kind: "declined", text: event.label.masked })
          : record("till", event),
      });
      await till.charge({ money: ew.parseMoney("4,2", "EUR"), saleId: "1", counter: 1 });
    """)
    assert phone.until(lambda: phone.run("return events.length == 2 && events")) == [
        [side, "4.20", "declined", "411111******1111"] for side in ("till", "wallet")
    ]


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
    phone.run("await audio.resume()")
    assert hears_itself(phone)


@pytest.mark.parametrize(("device", "core"), [(16000, 16000), (192000, 48000)])
def test_other_devices_hear_themselves(site, device, core):
    with virtual_air(device) as air, Phone(site, air) as phone:
        assert open_audio(phone) == "fine"
        assert phone.run("return audio.sampleRate") == core
        phone.run("window.modem = await audio.modem({ onEvent })")
        assert hears_itself(phone)
        inaudible = phone.run('return codeOf(modem.send("hush", { profile: "silent" }))')
        assert inaudible == ("rate-too-low" if device == 16000 else "fine")


def test_a_stereo_device_plays_on_one_side_and_is_heard_with_a_side_dead_or_inverted(
    site, tmp_path
):
    with virtual_air(44100) as air:
        for words in [
            "load-module module-null-sink sink_name=pair rate=44100 channels=2 norewinds=1",
            "load-module module-remap-source source_name=pair-in master=pair.monitor",
            "set-default-sink pair",
            "set-default-source pair-in",
        ]:
            subprocess.run(["pactl", *words.split()], env=air, check=True, capture_output=True)
        raw = ["--raw", "--format=s16le", "--rate=44100", "--channels=2", "--latency-msec=100"]

        def is_heard(text, gains):
            mono = phone.run("return [...ew.encode(args[0], { sampleRate: 44100 })]", text)
            pair = np.outer(np.pad(mono, 8000), gains).astype("<i2").tobytes()
            return repeat(
                lambda: subprocess.run(["pacat", *raw], input=pair, env=air, check=True),
                lambda: text in phone.run("return texts()"),
            )

        with Phone(site, air) as phone:
            assert open_audio(phone) == "fine"
            assert phone.run("return audio.sampleRate") == 44100
            phone.run("window.modem = await audio.modem({ onEvent })")
            assert is_heard("inverted", [1, -1]) and is_heard("dead", [0, 1])
            with subprocess.Popen(["parec", *raw, tmp_path / "played"], env=air) as recorder:
                try:
                    phone.run("events.length = 0")
                    assert hears_itself(phone)
                finally:
                    recorder.terminate()
    played = np.fromfile(tmp_path / "played", "<i2")
    assert played[0::2].max() > 10000 and not played[1::2].any()


def test_a_missing_microphone_is_reported(phone, air):
    """This comes last, because it takes the microphone away."""
    phone.open("src/")
    subprocess.run(["pactl", "unload-module", "module-remap-source"], env=air, check=True)
    phone.until(lambda: open_audio(phone) == "no-microphone")
