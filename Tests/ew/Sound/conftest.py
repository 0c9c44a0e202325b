import subprocess
from pathlib import Path

import pytest
import soundfile

from program import MESSAGE, RATE, TAPE, ew


@pytest.fixture(autouse=True)
def scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="session")
def sound(tmp_path_factory):
    """MESSAGE on the default profile, as floats at 48 kHz."""
    path = tmp_path_factory.mktemp("sound") / "message.wav"
    ew("encode", "-o", path, stdin=MESSAGE)
    return soundfile.read(path)[0]


@pytest.fixture(scope="session")
def plug_in(tmp_path_factory):
    library = tmp_path_factory.mktemp("card") / "card.so"
    source = Path(__file__).with_name("card.c")
    flags = ["-std=c99", "-Wall", "-Wextra", "-Wshadow", "-Wconversion", "-Werror"]
    subprocess.run(
        ["gcc", *flags, "-shared", "-fPIC", "-o", library, source, "-lasound"], check=True
    )
    return library


@pytest.fixture
def card(plug_in, tmp_path, monkeypatch):
    """Makes the card the default device. Call it to change the card's one format."""
    config = tmp_path / "alsa.conf"
    monkeypatch.setenv("ALSA_CONFIG_PATH", str(config))

    def fit(sample="S16_LE", rate=RATE, channels=1):
        config.write_text(f"""
            pcm_type.card.lib "{plug_in}"
            defaults.pcm.rate_converter "linear"
            pcm.default {{
              type card file "{TAPE}" format "{sample}" rate "{rate}" channels "{channels}"
            }}
            pcm.plugged {{ type plug slave.pcm default }}
            pcm.ear {{ type card file "room.raw" format "S16_LE" rate "48000" channels "2" }}
            pcm.plug {{ @args [ SLAVE ] @args.SLAVE.type string type plug slave.pcm $SLAVE }}
        """)

    fit()
    return fit
