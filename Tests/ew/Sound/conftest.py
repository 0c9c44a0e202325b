import pytest
import soundfile

from program import MESSAGE, ew


@pytest.fixture(autouse=True)
def scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="session")
def sound(tmp_path_factory):
    """MESSAGE on the default profile, as floats at 48 kHz."""
    path = tmp_path_factory.mktemp("sound") / "message.wav"
    ew("encode", "-o", path, stdin=MESSAGE)
    return soundfile.read(path)[0]
