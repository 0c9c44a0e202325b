"""Single messages through the virtual air, which a busy computer's sound server may break up."""

import json
import subprocess
import time

from tools import ROOT

EW = ROOT / "build/ew"


def repeat(send, heard):
    """Sends until something is heard, as a person would, and returns that."""
    for _ in range(6):
        send()
        for _ in range(15):
            if found := heard():
                return found
            time.sleep(0.1)
    raise AssertionError("nothing was heard")


def overheard(air, send):
    """The profile and the text that `ew listen` hears."""
    command = [EW, "listen", "--count", "1", "--json"]
    with subprocess.Popen(command, env=air, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as ew:
        try:
            ew.stderr.readline()
            repeat(send, lambda: ew.poll() is not None)
        finally:
            ew.kill()
        message = json.loads(ew.stdout.read())
    return message["profile"], bytes.fromhex(message["hex"]).decode()
