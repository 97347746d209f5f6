"""Reading many of a bank's pictures and recordings."""

from collections.abc import Callable
from functools import cache

from itembank import files
from itembank.banks.models import Bank


def media_reader(bank: Bank) -> Callable[[str], bytes]:
    """Gives a file by its name, with one query for all of them."""
    stored = cache(lambda: dict(bank.media.values_list("name", "file")))
    return cache(lambda name: files.read(stored()[name]))
