from pathlib import Path

import pytest

from tools import run
from virtual_audio import virtual_audio


@pytest.fixture(scope="module")
def sound_device():
    with virtual_audio() as settings:
        yield settings


@pytest.fixture
def air(sound_device, monkeypatch):
    """Lets every `ew` that the test starts hear the others. It is ALSA's configuration file."""
    for name in "ALSA_CONFIG_PATH", "PULSE_COOKIE":
        monkeypatch.setenv(name, sound_device[name])
    return Path(sound_device["ALSA_CONFIG_PATH"])


@pytest.fixture(scope="session")
def shim(tmp_path_factory):
    """For LD_PRELOAD: it fails or stops `ew` at the change to a file that FAULT_AT counts."""
    library = tmp_path_factory.mktemp("faults") / "faults.so"
    run("gcc", "-shared", "-fPIC", "-o", library, "Tests/ew/Vault/vault_faults.c")
    return library
