"""Slides drawn by LibreOffice or, where that is not installed, by rpptx."""

import os
import shutil
import signal
import subprocess
import sys
import threading
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import pypdfium2
from django.utils.translation import gettext as _
from PIL import Image

from itembank.imports.decks.geometry import Box
from itembank.imports.parsed import Fault

SECONDS = 60
SECONDS_PER_SLIDE = 2
_PDF = 'pdf:impress_pdf_Export:{"UseLosslessCompression":{"type":"boolean","value":"true"}}'
_RPPTX = (
    "import pathlib, rpptx;"
    "pathlib.Path('deck.pdf').write_bytes(rpptx.Presentation('deck.pptx').to_pdf())"
)
_PDFIUM = threading.Lock()  # the library is not safe in threads


def libreoffice() -> str | None:
    return shutil.which("soffice")


class Rendering:
    """The renderer runs as a process of its own, from now until a page is first asked for."""

    def __init__(self, deck: bytes, count: int) -> None:
        self._count = count
        self._limit = SECONDS + SECONDS_PER_SLIDE * count
        self._deadline = time.monotonic() + self._limit
        self._document: pypdfium2.PdfDocument | None = None
        self._folder = TemporaryDirectory(prefix="itembank-", ignore_cleanup_errors=True)
        folder = Path(self._folder.name)
        (folder / "deck.pptx").write_bytes(deck)
        command = [sys.executable, "-c", _RPPTX]
        if program := libreoffice():
            profile = f"-env:UserInstallation={(folder / 'profile').as_uri()}"
            command = [program, profile, "--headless", "--convert-to", _PDF, "deck.pptx"]
        self._process = subprocess.Popen(
            command,
            cwd=folder,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
        )

    def wait(self) -> None:
        try:
            self._process.wait(max(self._deadline - time.monotonic(), 0))
        except subprocess.TimeoutExpired:
            message = _("Drawing the slides took more than {seconds} seconds. Split the deck.")
            raise Fault("not_drawn", message.format(seconds=self._limit)) from None
        with _PDFIUM:
            # LibreOffice reports success even when it could not load the file.
            try:
                self._document = pypdfium2.PdfDocument(Path(self._folder.name, "deck.pdf"))
            except (OSError, pypdfium2.PdfiumError):
                self._document = None
            if self._document is None or len(self._document) != self._count:
                message = _("The slides could not be drawn. Save the deck again in PowerPoint.")
                raise Fault("not_drawn", message)

    def picture(self, index: int, page: Box, cut: Box, width: int) -> Image.Image:
        """The part `cut` of a page, so many pixels wide."""
        assert self._document is not None
        with _PDFIUM:
            sheet = self._document[index]
            unit = sheet.get_width() / page.width
            margins = (cut.left, page.bottom - cut.bottom, page.right - cut.right, cut.top)
            bitmap = sheet.render(
                scale=(width - 0.01) / (cut.width * unit),
                crop=tuple(margin * unit for margin in margins),
                rev_byteorder=True,
            )
            image = bitmap.to_pil()  # a copy, since the bitmap has three channels
            bitmap.close()
            sheet.close()
        return image

    def close(self) -> None:
        if self._process.poll() is None:
            if sys.platform == "win32":
                self._process.kill()
            else:  # soffice is a script that starts the real program
                os.killpg(self._process.pid, signal.SIGKILL)
            self._process.wait()
        if self._document is not None:
            with _PDFIUM:
                self._document.close()
        self._folder.cleanup()
