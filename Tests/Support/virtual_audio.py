"""The sound device of ci/virtual-audio.sh, for programs that a test starts."""

import contextlib
import subprocess
from collections.abc import Iterator
from pathlib import Path

from tools import ROOT


@contextlib.contextmanager
def virtual_audio(*options: str) -> Iterator[dict[str, str]]:
    """The environment variables that lead to a device which lasts as long as the block."""
    names = ["ALSA_CONFIG_PATH", "PULSE_SERVER", "PULSE_COOKIE"]
    script = f"printenv {' '.join(names)}; cat"
    command = [str(ROOT / "ci/virtual-audio.sh"), *options, "sh", "-c", script]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as air:
        assert air.stdout
        settings = {name: air.stdout.readline().strip() for name in names}
        config = Path(settings["ALSA_CONFIG_PATH"])
        assert all(settings.values()) and config.is_file(), "the virtual device did not start"
        yield settings
    assert not config.parent.exists()
