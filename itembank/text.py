import sys

import chardet
from django.utils.translation import gettext as _

from itembank.errors import Refusal

ENCODINGS = ["ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"]


def decode(data: bytes) -> str:
    """The text of a file as editors and spreadsheets save it."""
    return _decoded(data, _encoding(data))


def as_utf8(data: bytes) -> bytes:
    """Likewise, for parsers that read bytes."""
    encoding = _encoding(data)
    return data if encoding in ("ascii", "utf-8") else _decoded(data, encoding).encode()


def _encoding(data: bytes) -> str | None:
    return chardet.detect(data, max_bytes=sys.maxsize, include_encodings=ENCODINGS)["encoding"]


def _decoded(data: bytes, encoding: str | None) -> str:
    try:
        return data.decode(encoding or "utf-8")
    except UnicodeDecodeError as error:
        raise Refusal(_("The file is not text in UTF-8, UTF-16 or Windows-1252.")) from error
