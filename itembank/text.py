import re
import sys
import unicodedata

import chardet
from django.utils.translation import gettext as _

from itembank.errors import Refusal

ENCODINGS = ["ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"]
_ACCENTS = re.compile("[\u0300-\u036f\u00ad]")  # and the soft hyphen
_PLAIN = str.maketrans("øłđı’", "oldi'")  # what Unicode does not take apart


def encoding_of(data: bytes) -> str:
    """Of a file as editors and spreadsheets save it."""
    found = chardet.detect(data, max_bytes=sys.maxsize, include_encodings=ENCODINGS)
    return found["encoding"] or "utf-8"


def decode(data: bytes, encoding: str = "") -> str:
    try:
        return data.decode(encoding or encoding_of(data))
    except UnicodeDecodeError as error:
        raise Refusal(_("The file is not text in UTF-8, UTF-16 or Windows-1252.")) from error


def searchable(text: str) -> str:
    """Without case, accents and runs of spaces, so that "Équation" and "equation" are equal."""
    if not text.isascii():
        text = _ACCENTS.sub("", unicodedata.normalize("NFKD", text).casefold()).translate(_PLAIN)
    return " ".join(text.lower().split())
