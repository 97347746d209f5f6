import re
import unicodedata

_ACCENTS = re.compile("[\u0300-\u036f\u00ad]")  # and the soft hyphen
_PLAIN = str.maketrans("øłđı’", "oldi'")  # what Unicode does not take apart


def searchable(text: str) -> str:
    """Without case, accents and runs of spaces, so that "Équation" and "equation" are equal."""
    if not text.isascii():
        text = _ACCENTS.sub("", unicodedata.normalize("NFKD", text).casefold()).translate(_PLAIN)
    return " ".join(text.lower().split())
