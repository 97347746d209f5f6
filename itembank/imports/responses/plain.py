"""The long and the wide layout, and the Item Response Warehouse's form of the long one."""

import re

from django.utils.translation import gettext as _

from itembank.imports.responses import names
from itembank.imports.responses.items import ItemNames
from itembank.imports.responses.layout import ROLES, Layout, Mapped, Source
from itembank.imports.tables import Table

_ABOUT_ITEMS = re.compile(r"itemcov_|qmatrix|item_family$")
_NO_PERSON = (
    "(?i)^(key|answer key|lösung|schlüssel|total|sum|summe|gesamt|mean|average|mittelwert|"
    "durchschnitt):?$"
)


def arrange_plain(table: Table, mapped: Mapped, items: ItemNames) -> Layout:
    said = {mapped(name) or names.plain_name(name) for name in table.frame.columns}
    if "item" in said and said & {"score", "answer", "response"}:
        return _long(Layout("long", table, mapped))
    return _wide(Layout("wide", table, mapped), items)


def _long(layout: Layout) -> Layout:
    headers = {name.lower(): name for name in layout.table.frame.columns}
    if headers.keys() >= {"id", "item", "resp"}:
        layout.kind = "irw"
        headers = {key: name for key, name in headers.items() if not layout.mapped(name)}
        layout.roles |= {headers[name]: "ignore" for name in headers if _ABOUT_ITEMS.match(name)}
    layout.assign_roles()
    if layout.kind == "irw" and (parts := [headers[n] for n in ("wave", "rater") if n in headers]):
        layout.person_parts += parts
        layout.roles |= {name: "person" for name in parts if name.lower() == "rater"}
        layout.notes.append(
            _("Each combination of {columns} counts as one person.").format(
                columns=", ".join(layout.person_parts)
            )
        )
    item, score, answer, either = map(layout.column, ("item", "score", "answer", "response"))
    if answer and either:
        layout.roles[either] = "ignore"
    if item and (score or answer or either):
        unsettled = not score and not answer
        layout.add_source(Source("", item, score, answer or either, unsettled))
    if item and (no_item := layout.table.frame[item].is_null()).any():
        totals = layout.table.frame.to_series().str.contains(_NO_PERSON)
        layout.skip(no_item & totals, _("a key or a total"))
    if not layout.person_parts:
        message = _("No column names the person. Say which does (--column HEADER=person).")
        layout.object(None, "column", message)
    _check_row_numbers(layout)
    return layout


def _check_row_numbers(layout: Layout) -> None:
    """A database's export calls its running number “id”, too."""
    column, frame = layout.column("person"), layout.table.frame
    if not column or column.lower() != "id" or layout.mapped(column):
        return
    if len(frame) > (1 if layout.having("private") else 20) and frame[column].is_unique().all():
        message = _(
            "Every row has another value, so this may number the rows. Say which column names "
            "the person (--column HEADER=person)."
        )
        layout.object(column, "column", message)


def _wide(layout: Layout, items: ItemNames) -> Layout:
    table = layout.table
    for column, header in zip(table.frame.columns, table.headers, strict=True):
        said = layout.mapped(column)
        if said in ROLES or (not said and header.lower() in names.SPELLINGS):
            continue
        if said or header in items:
            layout.add_source(Source(column if said else header, answer=column, may_be_scores=True))
        elif not names.is_private(header) and items.looks_like_one(header):
            layout.roles[column] = "unknown"
            layout.object(column, "unknown_item", items.unknown(header))
    layout.assign_roles()
    # Beside a person's whole row these are totals.
    for role in ("item", "score", "answer", "response", "position", "seconds"):
        layout.roles |= dict.fromkeys(layout.having(role), "ignore")
    if not layout.sources:
        message = _(
            "No column is headed by an item of this bank, and there are no columns “item” and "
            "“score” or “answer”. Import the items first, or say what the columns hold "
            "(--column HEADER=NAME)."
        )
        layout.object(None, "layout", message)
    if layout.person_parts:
        totals = table.frame[layout.person_parts[0]].str.contains(_NO_PERSON)
        layout.skip(totals, _("a key or a total"))
    return layout
