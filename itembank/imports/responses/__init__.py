"""Files of responses, checked against the bank and made ready to store."""

from itembank.imports.responses.preview import Preview, preview_of
from itembank.imports.responses.reader import Read, ResponseFile

__all__ = ["Preview", "Read", "ResponseFile", "preview_of"]
