"""Days, however they are spelt. A time of day is dropped."""

import re
from contextlib import suppress
from datetime import date, timedelta

import polars as pl
from django.utils.translation import gettext as _

from itembank.imports.tables.distinct import distinct
from itembank.imports.tables.numbers import NOT_AVAILABLE
from itembank.imports.tables.table import Reading, Table, shorten

_MONTHS = (
    "jan|jän", "feb", "mar|mär|mrz|maer", "apr", "may|mai", "jun",
    "jul", "aug", "sep", "oct|okt", "nov", "dec|dez",
)  # fmt: skip
_TIME = r"(t|,? +(at |um )?)\d{1,2}:.*$"
_WEEKDAY = r"^(mo|tu|we|th|fr|sa|su|di|mi|do|so)[a-z]*\.?,? "
_SPREADSHEET_EPOCH = date(1899, 12, 30)


def dates(table: Table, column: str, *, day_first: bool | None = None) -> Reading:
    """01/02/2024 is read as the column's other dates demand, unless `day_first` says how."""
    cells = table.frame[column]
    texts, indexes = distinct(_up_to_the_hour(cells))
    texts = texts.set(texts.str.to_lowercase().is_in(NOT_AVAILABLE), None)
    days = _without_time(texts)
    both = {day: (_parse(day, True), _parse(day, False)) for day in days.drop_nulls().unique()}
    if day_first is None:
        shown = {
            first is not None for first, second in both.values() if bool(first) != bool(second)
        }
        day_first = shown.pop() if len(shown) == 1 else None
    read, unclear = {}, set()
    for day, (first, second) in both.items():
        if day_first is None and first and second and first != second:
            unclear.add(day)
        elif found := (first or second) if day_first is None else first if day_first else second:
            read[day] = found
    values = days.replace_strict(read, default=None, return_dtype=pl.Date)
    two_ways = _(
        "“{value}” can be read two ways. Say whether the day comes first "
        "(--day-first or --month-first)."
    )
    no_date = _("“{value}” is not a date such as 2024-12-31.")
    messages = {}
    if (unread := values.is_null() & texts.is_not_null()).any():
        rows = unread.gather(indexes)
        messages = {
            text: (two_ways if day in unclear else no_date).format(value=shorten(text))
            for text, day in zip(cells.filter(rows), days.gather(indexes.filter(rows)), strict=True)
        }
    return Reading(values.gather(indexes), table.faults(column, "date", messages))


def _up_to_the_hour(cells: pl.Series) -> pl.Series:
    """Timestamps are nearly all different, and their hours are not."""
    if not cells.head(100).str.contains(":").any():
        return cells
    text = pl.first()
    hour = text.str.head(text.str.find(":", literal=True) + 1)
    return cells.to_frame().select(pl.coalesce(hour, text)).to_series()


def _without_time(texts: pl.Series) -> pl.Series:
    text = pl.first().str.to_lowercase().str.replace_all(r"\s+", " ").str.replace(_TIME, "")
    unix = text.str.extract(r"^(\d{9,10})(\d{3}|[.,]\d+)?$").cast(pl.Int64, strict=False)
    day = pl.coalesce(
        (unix // 86400).cast(pl.Date).cast(pl.String), text.str.replace(r"^(\d{5})[.,]\d+$", "$1")
    )
    return texts.to_frame().select(day.str.replace(_WEEKDAY, "")).to_series()


def _parse(text: str, day_first: bool) -> date | None:
    if re.fullmatch(r"[2-7]\d{4}", text):
        return _SPREADSHEET_EPOCH + timedelta(int(text))
    if not (parts := _year_month_day(text, day_first)):
        return None
    year, month, day = map(int, parts)
    if year < 100:
        year += 2000 if year < 70 else 1900
    with suppress(ValueError):
        return date(year, month, day) if year >= 1900 else None
    return None


def _year_month_day(text: str, day_first: bool) -> tuple[str, ...] | None:
    text = re.sub(r"(?<=\d)(st|nd|rd|th)\b( of)?", "", text)
    if match := re.fullmatch(r"(\d{4})[-/. ]+(\d\d?)[-/. ]+(\d\d?)\.?", text) or re.fullmatch(
        r"(\d{4})(\d\d)(\d\d)", text
    ):
        return match.groups()
    if match := re.fullmatch(r"(\d\d?)([-/.]) ?(\d\d?)\2 ?(\d{4}|\d\d)", text):
        first, mark, second, year = match.groups()
        return (year, second, first) if day_first or mark == "." else (year, first, second)
    words, figures = re.findall(r"[^\W\d]+", text), re.findall(r"\d+", text)
    if len(words) != 1 or len(figures) != 2 or len(text) > 30:
        return None
    year, day = figures if len(figures[0]) == 4 else figures[::-1]
    months = [str(n) for n, start in enumerate(_MONTHS, 1) if re.match(start, words[0])]
    return (year, months[0], day) if months and len(day) <= 2 and len(year) in (2, 4) else None
