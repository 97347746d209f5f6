"""xlsx, xls and ods."""

import io
import unicodedata
from datetime import datetime, time
from typing import Any

import polars as pl
from django.utils.translation import gettext as _
from python_calamine import CalamineError, CalamineWorkbook, PasswordError, SheetTypeEnum
from xlsxwriter.utility import xl_cell_to_rowcol

from itembank.errors import Refusal
from itembank.imports.archives import Archive
from itembank.imports.tables import limits
from itembank.imports.tables.headers import trimmed
from itembank.imports.tables.padded import padded_as_text
from itembank.imports.tables.table import Grid

# A cell that is only formatted closes at once, and takes no room.
_REFERENCE = r"""\sr=["'][A-Z]{1,3}\d+["'][^>/]*>"""


def check_zipped(archive: Archive) -> None:
    """The parser makes room for a sheet's whole span at once, so the span is measured first."""
    if "content.xml" not in archive and "xl/workbook.xml" not in archive:
        raise Refusal(_("The file is a zip, but no workbook in xlsx or ods."))
    for name in archive.names:
        part = archive.read(name)
        if b"sheetData" not in part:
            continue
        found = pl.Series([part.decode("latin-1")]).str.extract_all(_REFERENCE)[0]
        rows = found.str.extract(r"(\d+)").cast(pl.Int64, strict=False).max()
        letters = found.str.extract("([A-Z]+)").drop_nulls().unique()
        columns = max((xl_cell_to_rowcol(f"{text}1")[1] + 1 for text in letters), default=1)
        limits.check_shape(rows or 0, columns, limits.MAX_SHEET_CELLS)


def read_workbook(data: bytes, *, zipped: bool) -> list[Grid]:
    if zipped:
        check_zipped(archive := Archive(_("The workbook"), data))
        data = padded_as_text(archive, data)
    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        names = [one.name for one in book.sheets_metadata if one.typ == SheetTypeEnum.WorkSheet]
        return [_grid(book, name) for name in names]
    except PasswordError as error:
        raise Refusal(_("The workbook has a password. Save a copy without it.")) from error
    except CalamineError as error:
        raise Refusal(
            _("The file is damaged, or no workbook in xlsx, xls or ods ({cause}).").format(
                cause=error
            )
        ) from error


def _grid(book: CalamineWorkbook, name: str) -> Grid:
    sheet = book.get_sheet_by_name(name, load_merged_cells=False)
    last_row, last_column = sheet.end or (0, 0)
    limits.check_shape(last_row + 1, last_column + 1, limits.MAX_SHEET_CELLS)
    rows = sheet.to_python(skip_empty_area=False, preserve_errors=True)
    columns = enumerate(zip(*rows, strict=True))
    cells = [pl.Series(str(index), map(_text, column), pl.String) for index, column in columns]
    return Grid(trimmed(pl.DataFrame(cells)), name)


def _text(value: Any) -> str:
    if isinstance(value, float):
        # Spreadsheets show 15 digits, and what follows is rounding noise.
        return str(int(value)) if value.is_integer() else f"{value:.15g}"
    if isinstance(value, datetime) and value.time() == time():
        return str(value.date())
    return unicodedata.normalize("NFC", str(value))
