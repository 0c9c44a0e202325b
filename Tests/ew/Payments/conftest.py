from pathlib import Path

import pytest

from payment_kit import Shop
from till import Party


@pytest.fixture
def shop(air, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    tape = f"""pcm.tape {{
      type asym
      playback.pcm {{ type file slave.pcm "speaker" file "{tmp_path}/played.raw" }}
      capture.pcm "microphone"
    }}"""
    Path("alsa.conf").write_text(air.read_text() + tape)
    monkeypatch.setenv("ALSA_CONFIG_PATH", str(tmp_path / "alsa.conf"))
    shop = Shop(tmp_path)
    yield shop
    shop.check_secrecy()


@pytest.fixture
def till(air, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    issuer, till = Party("issuer", tmp_path), Party("merchant", tmp_path)
    names = ["--name", "Corner Cafe", "--merchant-id", "M1", "--currency", "eur"]
    till.run("account", "add", *names, "-o", "cafe.request")
    issuer.run("key", "-o", "issuer.pub")
    issuer.run("certify", "cafe.request", "--yes", "-o", "cafe.cert")
    till.run("account", "certify", "cafe.cert")
    return till


@pytest.fixture
def wallet(till, tmp_path):
    """It trusts `till`, and has two cards."""
    wallet = Party("wallet", tmp_path)
    wallet.run("trust", "issuer.pub")
    for number in ("4111111111111111", "5555555555554444"):
        wallet.run("card", "add", stdin=f"{number}\n04/89")
    return wallet
