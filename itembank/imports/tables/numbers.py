"""Numbers with a decimal point or comma, and with or without thousands marks."""

import polars as pl
from django.utils.translation import gettext as _

from itembank.imports.tables.distinct import distinct
from itembank.imports.tables.table import Reading, Table, shorten

NOT_AVAILABLE = ["na", "n/a", "nan", "null", "none", "#n/a", "#nv", ".", "-", "–", "—"]
_TWO_WAYS = r"^[-+]?[1-9]\d{0,2}[.,]\d{3}$"
_OTHER = {".": ",", ",": "."}


def numbers(table: Table, column: str, *, whole: bool = False) -> Reading:
    """Floats, or integers if `whole`. Marks such as NA count as empty."""
    cells = table.frame[column]
    # The first rows tell whether trying the whole column is worth the time.
    if _as_integers(cells.head(100)) is not None and (plain := _as_integers(cells)) is not None:
        return Reading(plain if whole else plain.cast(pl.Float64), table.faults(column, "", {}))
    texts, indexes = distinct(cells)
    texts = texts.set(texts.str.to_lowercase().is_in(NOT_AVAILABLE), None)
    values, unclear = _parse(texts, whole, table.delimiter)
    message = _("“{value}” is not a whole number.") if whole else _("“{value}” is not a number.")
    if whole:
        values = values.set((values % 1 != 0).fill_null(False), None).cast(pl.Int64, strict=False)
    messages = {
        text: message.format(value=shorten(text))
        for text in texts.filter(values.is_null()).drop_nulls()
    }
    message = _("“{value}” may have a decimal or a thousands mark. Write it with neither or both.")
    messages |= {text: message.format(value=text) for text in texts.filter(unclear)}
    values = values.set(unclear, None).gather(indexes)
    return Reading(values, table.faults(column, "number", messages))


def _as_integers(cells: pl.Series) -> pl.Series | None:
    """None unless all are small and plain. A lazy cast uses every core."""
    values = cells.to_frame().lazy().cast(pl.Int32, strict=False).collect().to_series()
    return values if values.null_count() == cells.null_count() else None


def _parse(texts: pl.Series, whole: bool, delimiter: str) -> tuple[pl.Series, pl.Series]:
    """The values, and which of them the column does not settle, such as 1,234."""
    texts = (
        texts.str.normalize("NFKC")
        .str.replace("^[−–]", "-")
        .str.strip_prefix("'")
        .str.replace_all(r"[\s'’](\d{3})", "$1")
    )
    read = {mark: _with_decimal(texts, mark) for mark in _OTHER}
    two_ways = texts.str.contains(_TWO_WAYS)
    shown = [m for m in _OTHER if (read[m].is_not_null() & read[_OTHER[m]].is_null()).any()]
    unclear = two_ways & False
    if len(shown) == 1:
        return read[shown[0]], unclear
    has_integers = texts.str.contains(r"^[-+]?\d+$").any()
    as_thousands = whole and (has_integers or (two_ways & ~texts.str.ends_with("000")).any())
    if not whole and has_integers and delimiter in (",", ";"):
        unclear = two_ways & texts.str.contains("," if delimiter == "," else ".", literal=True)
    by_point = read["."].is_not_null() & ~(two_ways & (texts.str.contains(",") != as_thousands))
    return read["."].zip_with(by_point, read[","]), unclear


def _with_decimal(texts: pl.Series, mark: str) -> pl.Series:
    point, group = f"[{mark}]", f"[{_OTHER[mark]}]"
    digits = rf"(\d+|[1-9]\d{{0,2}}({group}\d{{3}})+)"
    fits = texts.str.contains(rf"^[-+]?({digits}({point}\d*)?|{point}\d+)([eE][-+]?\d{{1,2}})?$")
    plain = texts.str.replace_all(group, "").str.replace(point, ".")
    values = plain.cast(pl.Float64, strict=False)
    return values.set(~(fits & values.is_finite()), None)
