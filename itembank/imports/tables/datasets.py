"""SPSS and Parquet, whose columns have names and types. Their rows count from 1."""

import pickle
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import polars as pl
from django.utils.translation import gettext as _

from itembank.errors import Refusal
from itembank.imports.tables import limits
from itembank.imports.tables.headers import trimmed, unique_names, without_empty_rows
from itembank.imports.tables.table import Table

_SPSS_PROCESS = Path(__file__).with_name("spss_process.py")


def read_parquet(file: str, data: bytes) -> Table:
    try:
        scan = pl.scan_parquet(data)
        limits.check_shape(scan.select(pl.len()).collect().item(), len(scan.collect_schema()))
        return _table(file, scan.collect())
    except (pl.exceptions.PolarsError, pl.exceptions.PanicException, OSError) as error:
        raise Refusal(_("The Parquet file is damaged or incomplete.")) from error


def read_spss(file: str, data: bytes) -> Table:
    command = [sys.executable, "-P", str(_SPSS_PROCESS), str(limits.MAX_CELLS)]
    try:
        done = subprocess.run(
            command, input=data, capture_output=True, check=True, timeout=limits.MAX_SPSS_SECONDS
        )
    except subprocess.SubprocessError as error:
        raise Refusal(_("The SPSS file is damaged or incomplete.")) from error
    frame, rows, value_labels, spans = pickle.loads(done.stdout)
    limits.check_shape(rows, frame.width)
    labels = {
        name: dict(zip(_text(pl.Series(list(by_code))), by_code.values(), strict=True))
        for name, by_code in value_labels.items()
    }
    missing = {}
    for name, ranges in spans.items():
        used = frame[name].drop_nulls().unique()
        declared = [any(span["lo"] <= code <= span["hi"] for span in ranges) for code in used]
        missing[name] = frozenset(_text(used.filter(pl.Series(declared, dtype=pl.Boolean))))
    return replace(_table(file, frame), labels=labels, missing=missing)


def _table(file: str, frame: pl.DataFrame) -> Table:
    headers = tuple(name.strip() for name in frame.columns)
    cells = pl.DataFrame(dict(zip(unique_names(headers), map(_text, frame), strict=True)))
    cells, rows = without_empty_rows(trimmed(cells))
    return Table(file, cells, headers, rows)


def _text(column: pl.Series) -> pl.Series:
    if column.dtype.is_nested():
        raise Refusal(
            _("The column “{name}” holds lists or records. Save it as text.").format(
                name=column.name
            )
        )
    if column.dtype == pl.Duration:
        column = column.dt.total_milliseconds() / 1000
    if column.dtype.is_float():
        return column.fill_nan(None).cast(pl.String).str.strip_suffix(".0")
    return column.cast(pl.String)
