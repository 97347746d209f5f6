"""Whether an item may be used, and for what."""

from itembank.items.rights.terms import Terms, rights_with, set_rights
from itembank.items.rights.usability import (
    credit,
    obstacle,
    restricted_media,
    with_ending_rights,
    with_unclear_rights,
)

__all__ = [
    "Terms",
    "credit",
    "obstacle",
    "restricted_media",
    "rights_with",
    "set_rights",
    "with_ending_rights",
    "with_unclear_rights",
]
