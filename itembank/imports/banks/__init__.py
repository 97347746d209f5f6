"""Other systems' banks: QTI 1.2, 2 and 3, Moodle XML, GIFT and Aiken."""

import re
import unicodedata
from pathlib import PurePath

from django.utils.translation import gettext as _

from itembank.banks.ids import IdPattern
from itembank.errors import Refusal
from itembank.imports.archives import Archive
from itembank.imports.banks import aiken, gift
from itembank.imports.banks.collector import Collector
from itembank.imports.banks.package import read_document, read_package
from itembank.imports.item_options import ItemOptions
from itembank.imports.parsed import Parsed
from itembank.text import decode

MAX_TEXT = 2**27
_XML_START = re.compile(rb"(\xef\xbb\xbf|\xff\xfe|\xfe\xff)?[\s\0]*<\0?[?!A-Za-z]")


def read_bank(name: str, data: bytes, ids: IdPattern, options: ItemOptions) -> Parsed | None:
    """None for a file in none of these formats."""
    collector = Collector(name, ids, options)
    suffix = PurePath(name).suffix.lower()
    if suffix in (".zip", ".imscc", ".qti") and data.startswith(b"PK"):
        read_package(collector, Archive(name, data))
    elif suffix in (".xml", ".qti") or _XML_START.match(data):
        read_document(collector, data)
    elif suffix in (".txt", ".gift", ".aiken", ""):
        text = _text(name, data)
        if suffix == ".aiken" or (suffix != ".gift" and aiken.SIGN.search(text)):
            aiken.read(collector, text)
        elif suffix == ".gift" or gift.SIGN.search(text):
            gift.read(collector, text)
        else:
            return None
    else:
        return None
    return collector.finish()


def _text(name: str, data: bytes) -> str:
    try:
        if len(data) > MAX_TEXT:
            raise Refusal(_("It is larger than {limit} MB. Split it.").format(limit=MAX_TEXT >> 20))
        return re.sub(r"\r\n?", "\n", unicodedata.normalize("NFC", decode(data))).replace("\0", "")
    except Refusal as refusal:
        raise Refusal(f"{name}: {refusal}") from refusal
