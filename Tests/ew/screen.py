"""A program on a pseudo-terminal, and the person at it."""

import contextlib
import os
import pty
import re
import subprocess
import termios
import threading

PATIENCE = 60  # seconds, which only a failing test waits


class Screen:
    def __init__(self, *command, **options):
        self.keyboard, line = pty.openpty()
        self.process = subprocess.Popen(
            ["setsid", "--ctty", *command],
            stdin=line,
            stdout=line,
            stderr=line,
            env={**os.environ, "TERM": "xterm"},
            **options,
        )
        os.close(line)
        self.shown = b""
        self.position = 0
        self.is_over = False
        self.change = threading.Condition()
        # A screen that nobody reads would hold up the program, and with it the sound.
        self.reader = threading.Thread(target=self._read, daemon=True)
        self.reader.start()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.wait()
        self.reader.join(PATIENCE)
        os.close(self.keyboard)

    @property
    def text(self):
        return self.shown.decode(errors="replace")

    def expect(self, pattern):
        """Waits for the pattern's next match, and returns its last group or else all of it."""
        regex = re.compile(pattern.encode())
        with self.change:
            self.change.wait_for(
                lambda: self.is_over or regex.search(self.shown, self.position), PATIENCE
            )
            match = regex.search(self.shown, self.position)
        assert match, f"no {pattern!r} in:\n{self.text}"
        self.position = match.end()
        return match[match.lastindex or 0].decode()

    def press(self, keys):
        os.write(self.keyboard, keys.encode())

    def answer(self, question, line):
        self.expect(question)
        self.press(line + "\n")

    def status(self):
        """The exit status of a program that leaves the terminal as it found it."""
        status = self.process.wait(PATIENCE)
        self.reader.join(PATIENCE)
        usual = termios.ECHO | termios.ICANON
        assert termios.tcgetattr(self.keyboard)[3] & usual == usual
        return status

    def _read(self):
        # The end of a pseudo-terminal reads as EIO. A read that overlaps the program's exit can
        # report it ahead of the last output, so only the second one counts.
        for _ in range(2):
            with contextlib.suppress(OSError):
                while chunk := os.read(self.keyboard, 4096):
                    with self.change:
                        self.shown += chunk
                        self.change.notify()
        with self.change:
            self.is_over = True
            self.change.notify()
