"""CSV and TSV."""

import csv
import gzip
import io
import re
import unicodedata
import zlib
from contextlib import suppress
from itertools import islice

import polars as pl
from clevercsv import Detector
from django.utils.translation import gettext as _

from itembank.errors import Refusal
from itembank.imports.tables import limits
from itembank.imports.tables.headers import trimmed
from itembank.imports.tables.table import Grid
from itembank.text import decode, encoding_of

DELIMITERS = ",;\t|"
SAMPLE_LINES = 40
SAMPLE_BYTES = 200_000
SNIFFED_CHARACTERS = 4000
ROWS_AT_ONCE = 10_000
_SPACES = b" \t\v\f"
csv.field_size_limit(limits.MAX_BYTES)


def unpack(data: bytes) -> bytes:
    try:
        data = gzip.GzipFile(fileobj=io.BytesIO(data)).read(limits.MAX_BYTES + 1)
    except (OSError, EOFError, zlib.error) as error:
        raise Refusal(_("The gzip file is damaged or incomplete.")) from error
    limits.check_bytes(len(data))
    return data


def read_delimited(data: bytes) -> Grid:
    """polars reads bytes, and a copy of a large file takes as long as parsing it."""
    if (encoding := encoding_of(data).lower()) != "ascii":
        data = unicodedata.normalize("NFC", decode(data, encoding)).encode()
    if b"\0" in data:
        line = data.count(b"\n", 0, data.index(b"\0")) + 1
        message = _("The file is damaged or not text: line {line} holds a NUL character.")
        raise Refusal(message.format(line=line))
    if b"\r" in data:
        data = data.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    # Excel obeys this line and does not show it, so it has no row number.
    declared = re.match(rb'"?sep=([,;\t|: ])"?[,;\t]*\n', data, re.IGNORECASE)
    data = data[declared.end() :] if declared else data
    lines = islice(io.BytesIO(data[:SAMPLE_BYTES]), SAMPLE_LINES)
    sample = b"".join(lines).decode(errors="ignore")  # it may end within a character
    delimiter = declared[1].decode() if declared else _sniff(sample)
    cells = _read_regular(data, sample, delimiter)
    if cells is None:
        cells = trimmed(_read_leniently(data.decode(), delimiter))
    elif encoding != "ascii" or any(space in data for space in _SPACES if chr(space) != delimiter):
        cells = trimmed(cells)
    elif b'"' in data:
        cells = cells.select(pl.all().replace("", None))
    return Grid(cells, delimiter=delimiter)


def _sniff(sample: str) -> str:
    commonest = max(DELIMITERS, key=sample.count)
    if len(occurring := [mark for mark in DELIMITERS if mark in sample]) < 2:
        return commonest
    dialect = Detector().detect(sample[:SNIFFED_CHARACTERS], delimiters=occurring)
    return (dialect and dialect.delimiter) or commonest


def _read_regular(data: bytes, sample: str, delimiter: str) -> pl.DataFrame | None:
    """None unless quotes and row lengths are as a program writes them, which polars needs."""
    ordinary = f'[^{delimiter}\n"]'
    stray_quote = f'{ordinary}"{ordinary}'
    if b'"' in data and pl.Series([data]).cast(pl.String).str.contains(stray_quote).item():
        return None
    width = max(map(len, csv.reader(io.StringIO(sample), delimiter=delimiter)), default=0)
    with suppress(pl.exceptions.PolarsError):
        lines = pl.scan_csv(data, has_header=False, quote_char=None, infer_schema=False)
        limits.check_shape(lines.select(pl.len()).collect().item(), width)
        return pl.read_csv(
            data,
            has_header=False,
            separator=delimiter,
            schema=_text_columns(width),
            missing_columns="insert",
            truncate_ragged_lines=False,
        )
    return None


def _read_leniently(text: str, delimiter: str) -> pl.DataFrame:
    """As a spreadsheet reads what a person typed: 5" nails, or spaces around quotes."""
    # The last line is swallowed by any quote that is left open.
    lines = io.StringIO(text.removesuffix("\n") + "\n\0")
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
    frames, count, width = [], 0, 1
    while rows := list(islice(reader, ROWS_AT_ONCE)):
        count, width, last = count + len(rows), max(width, *map(len, rows)), rows[-1]
        limits.check_shape(count - 1, width)
        padded = [row + [""] * (width - len(row)) for row in rows]
        frames.append(pl.DataFrame(padded, _text_columns(width), orient="row"))
    if last != ["\0"]:
        raise Refusal(_("Row {row} opens a quotation mark that is never closed.").format(row=count))
    return pl.concat(frames, how="diagonal")[:-1]


def _text_columns(width: int) -> pl.Schema:
    return pl.Schema(dict.fromkeys(map(str, range(width)), pl.String))
