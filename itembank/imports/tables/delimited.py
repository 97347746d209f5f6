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
from itembank.text import decode

DELIMITERS = ",;\t|"
SAMPLE_LINES = 40
SAMPLE_CHARACTERS = 200_000
SNIFFED_CHARACTERS = 4000
ROWS_AT_ONCE = 10_000
csv.field_size_limit(limits.MAX_BYTES)


def unpack(data: bytes) -> bytes:
    try:
        data = gzip.GzipFile(fileobj=io.BytesIO(data)).read(limits.MAX_BYTES + 1)
    except (OSError, EOFError, zlib.error) as error:
        raise Refusal(_("The gzip file is damaged or incomplete.")) from error
    limits.check_bytes(len(data))
    return data


def read_delimited(data: bytes) -> Grid:
    text = unicodedata.normalize("NFC", decode(data))
    if "\0" in text:
        line = text.count("\n", 0, text.index("\0")) + 1
        message = _("The file is damaged or not text: line {line} holds a NUL character.")
        raise Refusal(message.format(line=line))
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    # Excel obeys this line and does not show it, so it has no row number.
    declared = re.match(r'"?sep=([,;\t|: ])"?[,;\t]*\n', text, re.IGNORECASE)
    text = text[declared.end() :] if declared else text
    sample = "".join(islice(io.StringIO(text[:SAMPLE_CHARACTERS]), SAMPLE_LINES))
    delimiter = declared[1] if declared else _sniff(sample)
    cells = _read_regular(text, sample, delimiter)
    if cells is None:
        cells = trimmed(_read_leniently(text, delimiter))
    elif not text.isascii() or any(mark in text for mark in set(' \t\v\f"') - {delimiter}):
        cells = trimmed(cells)
    return Grid(cells, delimiter=delimiter)


def _sniff(sample: str) -> str:
    dialect = Detector().detect(sample[:SNIFFED_CHARACTERS], delimiters=list(DELIMITERS))
    return (dialect and dialect.delimiter) or max(DELIMITERS, key=sample.count)


def _read_regular(text: str, sample: str, delimiter: str) -> pl.DataFrame | None:
    """None unless quotes and row lengths are as a program writes them, which polars needs."""
    ordinary = f'[^{delimiter}\n"]'
    if '"' in text and pl.Series([text]).str.contains(f'{ordinary}"{ordinary}').item():
        return None
    width = max(map(len, csv.reader(io.StringIO(sample), delimiter=delimiter)), default=0)
    limits.check_shape(text.count("\n"), width)
    with suppress(pl.exceptions.PolarsError):
        return pl.read_csv(
            text.encode(),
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
