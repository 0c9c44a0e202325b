"""A gateway of version 2 that says what a test tells it to, and tokens to pay with."""

import json
import os
import sys
from pathlib import Path

import ewallet
from ewallet.tokens import Bank
from vaultfile import payment

TOKEN_NUMBER = "4895370012003478"
BANK = Bank(ewallet.SecretKey.generate())
WORDS = [sys.executable, "gateway.py"]
GATEWAY = ("--authorize-with", " ".join(WORDS), "--gateway-takes", "all")
APPROVED = {"version": 2, "status": "approved"}
UNKNOWN = {"version": 2, "status": "unknown"}
# Once it has no answer left, it waits until the till has gone.
SCRIPT = """
import json, os, sys, time
till, count = os.getppid(), len(open("asked").readlines())
with open("asked", "a") as log:
    log.write(sys.stdin.read())
answers = json.load(open("answers"))
while count >= len(answers) and os.getppid() == till:
    time.sleep(0.01)
print(json.dumps(answers[count]))
"""


def will_answer(*answers):
    Path("gateway.py").write_text(SCRIPT)
    Path("answers").write_text(json.dumps(answers))
    Path("asked").write_text("")


def asked():
    return [json.loads(line) for line in Path("asked").read_text().splitlines()]


def taken(**changes):
    """A till's row of a payment that went through that gateway."""
    route = "\0".join([os.getcwd(), *WORDS])
    return payment(**{"gateway": 1, "route": route, "key": os.urandom(16).hex(), **changes})


def add_token(wallet, sequence=0, password="one time only", status=0):
    token = BANK.issue(TOKEN_NUMBER, "04/49", sequence=sequence)
    line = str(token.seal("one time only", rounds=1000))
    done = wallet.run(
        "token", "add", line, "--token-password-fd", "0", stdin=password, status=status
    )
    return done.stderr if status else token
