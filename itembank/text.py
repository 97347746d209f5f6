from charset_normalizer import from_bytes
from django.utils.translation import gettext as _

from itembank.errors import Refusal


def decode(data: bytes) -> str:
    """The text of a file as editors and spreadsheets save it."""
    best = from_bytes(data, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=1).best()
    if best is None:
        raise Refusal(_("The file is not text in UTF-8, UTF-16 or Windows-1252."))
    return str(best)
