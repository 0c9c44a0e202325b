"""Runs a kiosk, two beacons and a visitor as programs of their own, and shows what is typed."""

import os
import secrets
import shlex
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date, timedelta
from pathlib import Path

_SAMPLE = Path(__file__).parent / "sample"


def _show(command: str, ending: str = "") -> list[str]:
    print(f"$ python -m kiosk.{command}{ending}", flush=True)
    program, *words = shlex.split(command)
    return [sys.executable, "-m", f"{__package__}.{program}", *words]


def _run(command: str, password: str = "", *, to: str = "") -> None:
    with open(to, "wb") if to else open(os.dup(1), "wb") as output:
        words = _show(command, to and f" > {to}")
        done = subprocess.run(words, input=password.encode(), stdout=output, stderr=1)
    if done.returncode:
        sys.exit("The demo failed.")


@contextmanager
def _running(command: str, password: str) -> Iterator[None]:
    pipe = subprocess.PIPE
    with subprocess.Popen(_show(command, " &"), stdin=pipe, stderr=pipe, text=True) as process:
        assert process.stdin and process.stderr
        try:
            print(password, file=process.stdin, flush=True)
            print(process.stderr.readline(), end="", flush=True)  # it is ready, or has failed
            yield
        finally:
            process.terminate()


def _heading(text: str) -> None:
    print(f"\n## {text}\n", flush=True)


def _set_up(password: str) -> None:
    _heading("The administrator sets the kiosk up")
    _run("admin init 'Main building'", password, to="kiosk.pub")
    for name in "people", "rooms", "projects", "products":
        _run(f"admin load {name} sample/{name}.csv")
    # As a French spreadsheet saves it. Tomorrow is there in case midnight comes.
    days = [f"{date.today() + timedelta(days):%d.%m.%Y}" for days in (0, 1)]
    rows = [f"P100;Studio;{day};0:00;24:00;Journée d'étude" for day in days]
    text = "\r\n".join(["Emploi du temps", "Person;Room;Date;Start;End;Title", *rows])
    Path("today.csv").write_bytes(text.encode("cp1252"))
    _run("admin load timetable today.csv")


def _visit(password: str) -> None:
    _heading("A visitor logs in, and uses the room")
    _run("visitor trust kiosk.pub")
    _run("visitor login p100", password)
    _run("visitor attend")
    _run("visitor room")
    _run(f"visitor book 14:00 15:30 --date {date.today() + timedelta(3)}")
    _heading("Products, in English and in French")
    _run("visitor product coffee")
    _run("visitor --language fr compare 2000000000015")


def _play() -> None:
    administrator, visitor = secrets.token_hex(), secrets.token_hex()
    _set_up(administrator)
    _run("admin password p100", visitor)
    with (
        _running("admin beacon Studio 1", administrator),
        _running("admin beacon Studio 2", administrator),
        _running("admin serve", administrator),
    ):
        _visit(visitor)

    _heading("With the kiosk stopped, what the visitor writes waits")
    _run("visitor report --customer 'Town Library' --price-type hourly --time-type normal "
         "--worked 7:30 --comment '=1+1'")  # fmt: skip
    _run("visitor --language fr bought 2000000000015 carbone goût")
    _heading("The kiosk is back")
    with _running("admin serve", administrator):
        _run("visitor sync")
        _run("visitor report --like last --date yesterday --worked 4 --chargeable 3,5")
        _run("visitor hours")
        _run("visitor logout")
    _heading("The administrator exports the records")
    for records in "attendance", "bookings", "hours", "purchases":
        _run(f"admin export {records}")


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        os.environ["PYTHONPATH"] = os.pathsep.join(map(os.path.abspath, sys.path))
        os.environ |= {"KIOSK_DATA": folder, "KIOSK_DEVICE_KEY": secrets.token_hex(32)}
        os.environ["LC_ALL"] = "C.UTF-8"
        Path(folder, "sample").symlink_to(_SAMPLE.resolve())
        os.chdir(folder)
        _play()


if __name__ == "__main__":
    main()
