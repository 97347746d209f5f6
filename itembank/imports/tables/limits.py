from django.utils.translation import gettext as _

from itembank.errors import Refusal

MAX_BYTES = 2**30  # also once unpacked
MAX_ROWS = 20_000_000
MAX_COLUMNS = 20_000
MAX_CELLS = 200_000_000
MAX_SHEET_CELLS = 30_000_000  # a spreadsheet's cells pass through Python one by one
MAX_SPSS_SECONDS = 600


def check_bytes(count: int) -> None:
    if count > MAX_BYTES:
        raise Refusal(
            _("The table is larger than {limit} MB. Split it.").format(limit=MAX_BYTES // 2**20)
        )


def check_shape(rows: int, columns: int, cells: int = MAX_CELLS) -> None:
    if rows > MAX_ROWS or columns > MAX_COLUMNS or rows * columns > cells:
        raise Refusal(
            _(
                "The table spans {rows:,} rows and {columns:,} columns. The limits are "
                "{max_rows:,} rows, {max_columns:,} columns and {cells:,} cells. Split it, or "
                "delete stray cells far outside it."
            ).format(
                rows=rows, columns=columns, max_rows=MAX_ROWS, max_columns=MAX_COLUMNS, cells=cells
            )
        )
