"""A command's result as text for people."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from datetime import datetime
from typing import Any

from django.utils import timezone
from django.utils.translation import gettext as _

from itembank.items.markup import one_line

NARROWEST_WRAPPED = 30
_GAP = "  "
_MOMENT = re.compile(r"2\d{3}-\d\d-\d\dT[\d:.]{8,15}(Z|[-+]\d\d:\d\d)")


def table_lines(
    rows: Sequence[Mapping[str, Any]], columns: Sequence[str], room: int | None
) -> Iterator[str]:
    """Columns that are empty throughout are left out. The widest one wraps to fit the `room`."""
    import wcwidth

    texts = {name: [cell(row.get(name)) for row in rows] for name in columns}
    if not (texts := {name: cells for name, cells in texts.items() if any(cells)}):
        return
    widths = {name: max(len(name) + 2, *map(wcwidth.width, set(texts[name]))) for name in texts}
    excess = sum(widths.values()) + len(_GAP) * (len(widths) - 1) - room if room else 0
    if excess > 0 and widths[widest := max(widths, key=widths.__getitem__)] > NARROWEST_WRAPPED:
        limit = max(widths[widest] - excess, NARROWEST_WRAPPED)
        wrapped = [wcwidth.wrap(t, limit, break_long_words=False) or [""] for t in texts[widest]]
        texts = {
            name: [
                line
                for text, lines in zip(cells, wrapped, strict=True)
                for line in (lines if name == widest else [text, *[""] * (len(lines) - 1)])
            ]
            for name, cells in texts.items()
        }
        widths[widest] = max(map(wcwidth.width, texts[widest]))
    padded = []
    for name, cells in texts.items():
        is_numeric = any(isinstance(row.get(name), int | float) for row in rows)
        pad, width = wcwidth.rjust if is_numeric else wcwidth.ljust, widths[name]
        padded.append([pad(text, width) for text in (name, "-" * width, *cells)])
    yield from (_GAP.join(line).rstrip() for line in zip(*padded, strict=True))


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
