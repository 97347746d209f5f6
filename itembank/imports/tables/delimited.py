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
from django.utils.translation import gettext as _

from itembank.errors import Refusal
from itembank.imports.tables import limits
from itembank.imports.tables.headers import trimmed
from itembank.imports.tables.survey import survey
from itembank.imports.tables.table import Grid
from itembank.text import as_utf8, decode

DELIMITERS = ",;\t|"
SAMPLE_LINES = 40
SAMPLE_BYTES = 200_000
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
    """Stays with bytes, since a copy of a large file takes as long as parsing it."""
    data = as_utf8(data)
    # Excel obeys this line and does not show it, so it has no row number.
    declared = re.match(rb'"?sep=([,;\t|: ])"?[,;\t]*(\r\n?|\n)', data, re.IGNORECASE)
    data = data[declared.end() :] if declared else data
    head = data[:SAMPLE_BYTES].decode(errors="ignore")  # it may end within a character
    sample = "".join(islice(io.StringIO(head, newline=None), SAMPLE_LINES))
    delimiter = declared[1].decode() if declared else _sniff(sample)
    found = survey(data, delimiter)
    if found.nul:
        line = len(data[: data.index(0) + 1].splitlines())
        message = _("The file is damaged or not text: line {line} holds a NUL character.")
        raise Refusal(message.format(line=line))
    if found.decomposed:
        data = unicodedata.normalize("NFC", decode(data)).encode()
    if found.irregular or (cells := _read_regular(data, found.lines, sample, delimiter)) is None:
        cells = trimmed(_read_leniently(decode(data), delimiter))
    elif len(cells) < found.lines:  # a cell spans lines
        cells = trimmed(cells.select(pl.all().str.replace_all("\r\n", "\n", literal=True)))
    elif found.untrimmed:
        cells = trimmed(cells)
    return Grid(cells, delimiter=delimiter)


def _sniff(sample: str) -> str:
    commonest = max(DELIMITERS, key=sample.count)
    if len(occurring := [mark for mark in DELIMITERS if mark in sample]) < 2:
        return commonest
    from clevercsv import Detector  # takes longer to load than most files to read

    dialect = Detector().detect(sample[:SNIFFED_CHARACTERS], delimiters=occurring)
    return (dialect and dialect.delimiter) or commonest


def _read_regular(data: bytes, lines: int, sample: str, delimiter: str) -> pl.DataFrame | None:
    """None unless quotes and row lengths are as a program writes them, which polars needs."""
    width = max(map(len, csv.reader(io.StringIO(sample), delimiter=delimiter)), default=0)
    limits.check_shape(lines, width)
    with suppress(pl.exceptions.PolarsError):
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
    lines = io.StringIO(text.removesuffix("\n") + "\n\0", newline=None)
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
