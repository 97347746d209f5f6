"""A program at work on one deck, in a folder of its own and with a time limit."""

import os
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from django.utils.translation import gettext as _

from itembank.imports.parsed import Fault

SECONDS = 60
SECONDS_PER_SLIDE = 2


def libreoffice() -> str | None:
    return shutil.which("soffice")


class Conversion:
    """It runs from now until its result is asked for."""

    def __init__(
        self, name: str, deck: bytes, slides: int, target: str, *, python: str = ""
    ) -> None:
        """`target` is a format as LibreOffice names it. `python` is a script to run instead."""
        self._limit = SECONDS + SECONDS_PER_SLIDE * slides
        self._deadline = time.monotonic() + self._limit
        self._folder = TemporaryDirectory(prefix="itembank-", ignore_cleanup_errors=True)
        folder = Path(self._folder.name)
        (folder / name).write_bytes(deck)
        self._result = (folder / name).with_suffix(f".{target.partition(':')[0]}")
        profile = f"-env:UserInstallation={(folder / 'profile').as_uri()}"
        self._process = subprocess.Popen(
            [sys.executable, "-c", python]
            if python
            else ["soffice", profile, "--headless", "--convert-to", target, name],
            cwd=folder,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
        )

    def result(self) -> bytes:
        """Empty if the file could not be loaded, which LibreOffice reports as a success."""
        try:
            self._process.wait(max(self._deadline - time.monotonic(), 0))
        except subprocess.TimeoutExpired:
            message = _("Drawing the slides took more than {seconds} seconds. Split the deck.")
            raise Fault("not_drawn", message.format(seconds=self._limit)) from None
        return self._result.read_bytes() if self._result.exists() else b""

    def close(self) -> None:
        if self._process.poll() is None:
            if sys.platform == "win32":
                self._process.kill()
            else:  # soffice is a script that starts the real program
                os.killpg(self._process.pid, signal.SIGKILL)
            self._process.wait()
        self._folder.cleanup()
