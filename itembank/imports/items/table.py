"""An item table: one row for each item."""

import re
from collections.abc import Mapping

import polars as pl
from django.utils.translation import gettext as _

from itembank.errors import Refusal, some
from itembank.imports.item_options import ItemOptions
from itembank.imports.items.columns import map_columns, meaning
from itembank.imports.items.rows import NAMING, RowReader
from itembank.imports.parsed import Parsed, Place, Problem, Skipped
from itembank.imports.tables import Table, dates, fold, numbers, read_table
from itembank.imports.tables.table import shorten

MAX_ROWS = 500_000
_NUMERIC = re.compile(r"(se_)?([abc]|step\d+)|D|n|tolerance|max_score|slide|expected_seconds")
_WHOLE = {"n", "max_score", "slide", "expected_seconds"}


def read_item_table(name: str, data: bytes, options: ItemOptions) -> Parsed:
    return items_in(open_item_table(name, data, options), options)


def open_item_table(name: str, data: bytes, options: ItemOptions) -> Table:
    return read_table(
        name, data, lambda text: text in options.columns or meaning(text), options.sheet
    )


def items_in(table: Table, options: ItemOptions, *, is_key_file: bool = False) -> Parsed:
    name = table.file
    if len(table.frame) > MAX_ROWS:
        message = _("{file} has more than {limit:,} rows. Split it.")
        raise Refusal(message.format(file=name, limit=MAX_ROWS))
    columns = map_columns(table, options.columns)
    if not is_key_file:
        columns.pop("slide", None)
    _check_header(table, columns)
    parsed = Parsed(skipped=[Skipped(Place(name, row=row), why) for row, why in table.skipped])
    parsed.notes += table.notes
    if unread := [f"“{c}”" for c in table.frame.columns if c not in columns.values()]:
        message = _("{file}: these columns were not read: {names}.")
        parsed.notes.append(message.format(file=name, names=", ".join(unread)))
    frame, faults = _typed(table, columns)
    faults = _with_unread_options(table, columns, options.columns) | faults
    reader = RowReader(frame, options.scaling)
    for number, cells in zip(table.rows, frame.iter_rows(named=True), strict=True):
        row = {name: value for name, value in cells.items() if value is not None}
        place = Place(name, row=number)
        id = str(row.get("id", "").upper() or row.get("source_id") or row.get("slide", "")) or None
        if number in faults:
            parsed.problems.append(Problem(place, *faults[number], id))
        elif row.keys() in ({"id"}, {"source_id"}) and frame.width > 2:  # such as a footnote
            reason = _("holds nothing but “{text}”").format(text=shorten(id or ""))
            parsed.skipped.append(Skipped(place, reason))
        else:
            with parsed.noting_faults(place, id):
                parsed.items.append(reader.item(row, place))
    if reader.starred:
        message = _("{file}: a star or tick at one option may give the key away, in rows {rows}.")
        parsed.notes.append(message.format(file=name, rows=some(reader.starred)))
    return parsed


def _check_header(table: Table, columns: Mapping[str, str]) -> None:
    if not NAMING & set(columns):
        raise Refusal(
            _(
                "{file} is no item table: it has none of the columns id, source_id and question. "
                "Its columns are {names}."
            ).format(file=table.name, names=some([text[:40] for text in table.frame.columns]))
        )


def _with_unread_options(
    table: Table, columns: Mapping[str, str], chosen: Mapping[str, str]
) -> dict[int, tuple[str, str]]:
    """Rows that would pass for short answers, since columns such as "Alt 1" were not understood."""
    unread = {fold(c): c for c in table.frame.columns if c not in (*columns.values(), *chosen)}
    pairs = [
        (column, unread[following])
        for name, column in unread.items()
        if (following := name[:-1] + {"1": "2", "a": "b"}.get(name[-1:], " ")) in unread
    ]
    is_settled = any(name.startswith(("option", "format", "distractor")) for name in columns)
    if not pairs or is_settled or not {"question", "key"} <= columns.keys():
        return {}
    message = _(
        "“{first}” and “{second}” look like options, but were not read. Say what these columns "
        "hold (--column), or add a column format."
    ).format(first=pairs[0][0], second=pairs[0][1])
    filled = table.frame[pairs[0][1]].is_not_null()
    return dict.fromkeys(table.rows.filter(filled), ("too_few_options", message))


def _typed(
    table: Table, columns: Mapping[str, str]
) -> tuple[pl.DataFrame, dict[int, tuple[str, str]]]:
    """The columns under their plain names, and the kind and message of each row at fault."""
    values, faults = {}, {}
    for name, column in columns.items():
        if name == "rights_until":
            values[name], found = dates(table, column)
        elif _NUMERIC.fullmatch(name):
            values[name], found = numbers(table, column, whole=name in _WHOLE)
        else:
            values[name] = table.frame[column].str.replace_all("\0", "")
            continue
        for row, _column, kind, message in found.iter_rows():
            faults[row] = kind, _("Column “{name}”: {cause}").format(name=column, cause=message)
    return pl.DataFrame(values), faults
