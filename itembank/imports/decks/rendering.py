"""Slides drawn by LibreOffice or, where that is not installed, by rpptx."""

import threading
from contextlib import suppress

import pypdfium2
from django.utils.translation import gettext as _
from PIL import Image

from itembank.imports.decks.geometry import Box
from itembank.imports.decks.processes import Conversion, libreoffice
from itembank.imports.parsed import Fault

_PDF = 'pdf:impress_pdf_Export:{"UseLosslessCompression":{"type":"boolean","value":"true"}}'
_RPPTX = (
    "import pathlib, rpptx;"
    "pathlib.Path('deck.pdf').write_bytes(rpptx.Presentation('deck.pptx').to_pdf())"
)
_PDFIUM = threading.Lock()  # the library is not safe in threads


class Rendering:
    def __init__(self, deck: bytes, count: int) -> None:
        self._count = count
        self._document: pypdfium2.PdfDocument | None = None
        script = "" if libreoffice() else _RPPTX
        self._conversion = Conversion("deck.pptx", deck, count, _PDF, python=script)

    def wait(self) -> None:
        pdf = self._conversion.result()
        with _PDFIUM:
            with suppress(pypdfium2.PdfiumError):
                self._document = pypdfium2.PdfDocument(pdf)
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
        self._conversion.close()
        if self._document is not None:
            with _PDFIUM:
                self._document.close()
