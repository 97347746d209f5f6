"""A file laid out and interpreted, with all its faults. Reading and previewing both start here."""

from collections.abc import Callable
from dataclasses import dataclass

import polars as pl
from django.utils.translation import gettext as _

from itembank.banks.models import Bank
from itembank.errors import some
from itembank.imports.options import ResponseOptions
from itembank.imports.responses import names
from itembank.imports.responses.canvas import arrange_canvas
from itembank.imports.responses.cells import Cells, gather_cells
from itembank.imports.responses.covariates import choose_covariates
from itembank.imports.responses.items import ItemNames
from itembank.imports.responses.layout import Layout, Mapped
from itembank.imports.responses.moodle import arrange_moodle, is_moodle_header
from itembank.imports.responses.plain import arrange_plain
from itembank.imports.responses.values import Fault, Interpreter, Value
from itembank.imports.tables import read_table
from itembank.imports.tables.distinct import distinct
from itembank.imports.tables.table import FAULT, fault


@dataclass(frozen=True)
class Examined:
    layout: Layout
    cells: Cells
    values: list[Value | Fault]  # one for each of the cells' entries
    identifiers: pl.Series  # of the different persons
    persons: pl.Series  # for each row, an index into them
    covariates: dict[str, pl.Series]


def examine(
    bank: Bank, file: str, data: bytes, options: ResponseOptions, report: Callable[[float], None]
) -> Examined:
    items, mapped = ItemNames(bank, options.release), Mapped(options.columns)

    def known(text: str) -> bool:
        named = names.plain_name(text) or names.personal(text) or mapped(text)
        return bool(named) or text in items or is_moodle_header(text)

    table = read_table(file, data, known, options.sheet)
    if table.frame.is_empty():
        table.refuse([fault(None, None, "empty", _("There are no rows below the header."))])
    report(0.4)
    layout = (
        arrange_canvas(table, mapped)
        or arrange_moodle(table, mapped, options.day_first)
        or arrange_plain(table, mapped, items)
    )
    layout.notes[:0] = table.notes
    for reason in dict.fromkeys(reason for _row, reason in table.skipped):
        layout.note_rows(pl.Series([row for row, why in table.skipped if why == reason]), reason)
    cells = gather_cells(layout, items, keep_empty="" in options.missing_codes)
    interpret = Interpreter(layout, cells.entries, options)
    values = [interpret(entry) for entry in cells.entries]
    layout.faults.append(_faults(layout, cells, values))
    report(0.6)
    identifiers, persons = _persons(layout)
    # An analysis over several batches finds a covariate by its name.
    earlier = bank.batches.values_list("covariates", flat=True)
    spelt = {name.casefold(): name for listed in earlier for name in listed}
    covariates: dict[str, pl.Series] = {}
    for name, column in choose_covariates(layout, persons).items():
        covariates[spelt.pop(name.casefold(), name)] = column
    _note_columns(layout)
    _note_values(layout, interpret)
    return Examined(layout, cells, values, identifiers, persons, covariates)


def _persons(layout: Layout) -> tuple[pl.Series, pl.Series]:
    frame, parts = layout.table.frame, layout.person_parts
    if not parts:
        return distinct("row " + pl.int_range(len(frame), eager=True).cast(pl.String))
    if len(parts) == 1:
        return distinct(frame[parts[0]])
    joined = pl.concat_str(pl.col(parts).fill_null(""), separator="\x1f")
    return distinct(frame.select(pl.when(pl.col(parts[0]).is_not_null()).then(joined)).to_series())


def _faults(layout: Layout, cells: Cells, values: list[Value | Fault]) -> pl.DataFrame:
    faults = {index: value for index, value in enumerate(values) if isinstance(value, Fault)}
    if not faults:
        return pl.DataFrame(schema=FAULT)
    causes = pl.DataFrame(
        [(index, one.column, one.kind, one.message) for index, one in faults.items()],
        {"entry": pl.UInt32, "column": pl.String, "kind": pl.String, "message": pl.String},
        orient="row",
    )
    places = pl.DataFrame({"entry": cells.entry, "row": layout.table.rows.gather(cells.index)})
    found = places.join(causes, "entry", maintain_order="left").select(*FAULT)
    # What is wrong with an item or with the whole file is said once, at its first cell.
    once = pl.col("kind").is_in(["unknown_item", "version", "values", "needs_score"])
    return found.filter(~once | pl.col("message").is_first_distinct())


def _note_columns(layout: Layout) -> None:
    notes = {
        "private": _("Not stored, as they may tell who a person is: {columns}."),
        "ignore": _("Columns not used: {columns}."),
        "covariate": _("Kept as covariates: {columns}."),
    }
    for role, note in notes.items():
        if columns := layout.having(role):
            layout.notes.append(note.format(columns=some(columns, 30)))
    if not layout.person_parts:
        layout.notes.append(_("No column names the person, so each row counts as one."))
    elif any(map(names.is_private, layout.person_parts)):
        note = _("Persons are told apart by {columns}, of which only a keyed hash is stored.")
        layout.notes.append(note.format(columns=", ".join(layout.person_parts)))


def _note_values(layout: Layout, interpret: Interpreter) -> None:
    if interpret.read_option_numbers:
        layout.notes.append(_("Digits were read as option numbers: 1 is A."))
    for text, label, meaning in sorted(interpret.missing.labelled):
        note = _("The code {code} (“{label}”) was read as {meaning}.")
        layout.notes.append(note.format(code=text, label=label, meaning=meaning))
