"""From a file's bytes to its tables. The content decides the format, never the name."""

from dataclasses import replace

from django.utils.translation import gettext as _

from itembank.errors import Refusal, some
from itembank.imports.tables import limits
from itembank.imports.tables.datasets import read_parquet, read_spss
from itembank.imports.tables.delimited import read_delimited, unpack
from itembank.imports.tables.headers import Known, under_header
from itembank.imports.tables.table import Table

GZIP, ZIP, XLS, PARQUET = b"\x1f\x8b", b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"PAR1\x15"
SPSS = (b"$FL2", b"$FL3")


def read_tables(file: str, data: bytes, known: Known) -> list[Table]:
    """A table for each sheet that holds anything. `known` says if a text is a column's name."""
    try:
        if tables := _read(file, data, known):
            return tables
        raise Refusal(_("The file is empty."))
    except Refusal as refusal:
        problem = {"row": None, "column": None, "kind": "unreadable", "message": str(refusal)}
        raise Refusal(f"{file}: {refusal}", problems=[problem]) from refusal


def read_table(file: str, data: bytes, known: Known, sheet: str = "") -> Table:
    """The named sheet, or else the only one with known columns. Its notes name the others."""
    tables = read_tables(file, data, known)
    if sheet and tables[0].sheet:
        chosen = [table for table in tables if table.sheet.casefold() == sheet.strip().casefold()]
    else:
        likely = [t for t in tables if sum(bool(known(header)) for header in t.headers) >= 2]
        chosen = likely or tables
    names = [table.sheet for table in tables]
    if len(chosen) != 1:
        message = _("Choose one of the sheets (--sheet): {names}.").format(names=some(names, 30))
        problem = {"row": None, "column": None, "kind": "sheet", "message": message}
        raise Refusal(f"{file}: {message}", problems=[problem], sheets=names)
    note = _("The sheet “{name}” was not read.")
    notes = tuple(note.format(name=table.sheet) for table in tables if table is not chosen[0])
    return replace(chosen[0], notes=notes, sheets=tuple(names))


def _read(file: str, data: bytes, known: Known) -> list[Table]:
    limits.check_bytes(len(data))
    if data.startswith(GZIP):
        data = unpack(data)
    if data.startswith(PARQUET):
        return [read_parquet(file, data)]
    if data.startswith(SPSS):
        return [read_spss(file, data)]
    if data.startswith((ZIP, XLS)):
        from itembank.imports.tables.workbooks import read_workbook  # slow to load

        grids = read_workbook(data, zipped=data.startswith(ZIP))
    else:
        grids = [read_delimited(data)]
    return [table for grid in grids if (table := under_header(file, grid, known))]
