"""Remedies in messages, written so that they can be pasted into a command."""

import shlex

from django.utils.translation import gettext as _

from itembank.imports.tables.table import shorten


def flag(name: str, key: str, value: str) -> str:
    # After a space, a leading minus would be taken for another option.
    return name + ("=" if key.startswith("-") else " ") + shlex.quote(f"{shorten(key)}={value}")


def if_missing(text: str) -> str:
    return _(
        "If it marks a missing answer, say what it means ({flag}, or not_reached, not_presented)."
    ).format(flag=flag("--missing", text, "omitted"))
