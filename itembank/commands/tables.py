"""A command's result as text for people."""

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from datetime import datetime
from typing import Any

from django.utils import timezone
from django.utils.translation import gettext as _

from itembank.items.markup import one_line

NARROWEST_WRAPPED = 30
_MOMENT = re.compile(r"2\d{3}-\d\d-\d\dT[\d:.]{8,15}(Z|[-+]\d\d:\d\d)")


def as_table(rows: Sequence[Mapping[str, Any]], columns: Sequence[str], room: int | None) -> str:
    """Columns that are empty throughout are left out. The widest one wraps to fit the `room`."""
    from tabulate import tabulate

    texts = {name: [cell(row.get(name)) for row in rows] for name in columns}
    if not (texts := {name: cells for name, cells in texts.items() if any(cells)}):
        return ""
    numeric = [any(isinstance(row.get(name), int | float) for row in rows) for name in texts]
    return tabulate(
        texts,
        "keys",
        disable_numparse=True,
        colalign=["right" if is_numeric else "left" for is_numeric in numeric],
        maxcolwidths=_fitting(texts, room) if room else None,
        break_long_words=False,
    )


def _fitting(texts: Mapping[str, list[str]], room: int) -> list[int | None]:
    widths = [max(len(name) + 2, *map(len, cells)) for name, cells in texts.items()]
    limits: list[int | None] = [None] * len(widths)
    if (excess := sum(widths) + 2 * (len(widths) - 1) - room) > 0:
        limits[widths.index(max(widths))] = max(max(widths) - excess, NARROWEST_WRAPPED)
    return limits


def cell(value: Any) -> str:
    if value is None:
        return ""
    if isinstance(value, str):
        if _MOMENT.fullmatch(value):
            with suppress(ValueError):
                return f"{timezone.localtime(datetime.fromisoformat(value)):%Y-%m-%d %H:%M}"
        return one_line(value)
    if isinstance(value, list | tuple):
        return ", ".join(map(cell, value))
    if isinstance(value, dict):
        return "; ".join(f"{name}: {cell(inner)}" for name, inner in value.items())
    if isinstance(value, bool):
        return _("yes") if value else _("no")
    return f"{value:z.3f}" if isinstance(value, float) else one_line(str(value))
