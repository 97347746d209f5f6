"""Pools, releases and designs are known by a name, which also serves in addresses and files."""

import re
from typing import TypeVar

from django.db.models import Model, QuerySet
from django.utils.translation import gettext as _

from itembank.errors import NotFound, Refusal, some

Named = TypeVar("Named", bound=Model)


def check_name(name: str, purpose: str) -> None:
    if not re.fullmatch(r"\w([-\w .]{0,98}\w)?", name):
        raise Refusal(_("A name has up to 100 letters, digits, spaces, . - and _."))
    if len(purpose) > 100:
        raise Refusal(_("A purpose can have 100 characters at most."))


def find_named(rows: QuerySet[Named], name: str, missing: str) -> Named:
    """`missing` is the message, with places for the `name` and those that are `known`."""
    if row := rows.filter(name=name).first():
        return row
    known = some(list(rows.values_list("name", flat=True))) or "–"
    raise NotFound(missing.format(name=name, known=known))
