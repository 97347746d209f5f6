"""Files of responses, checked against the bank and made ready to store."""

from itembank.imports.responses.preview import Preview, preview_responses
from itembank.imports.responses.reader import Read, read_responses

__all__ = ["Preview", "Read", "preview_responses", "read_responses"]
