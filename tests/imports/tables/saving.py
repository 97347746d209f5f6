"""The same rows in each format that the table reader takes."""

import csv
import gzip
import io
import tempfile
import zipfile
from pathlib import Path
from xml.sax.saxutils import escape

import polars as pl
import pyreadstat
import xlsxwriter


def as_csv(rows, delimiter=",", **dialect):
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter, **dialect).writerows(rows)
    return text.getvalue().encode()


def as_gzip(rows):
    return gzip.compress(as_csv(rows, "\t"), mtime=0)


def as_xlsx(rows=None, **sheets):
    buffer = io.BytesIO()
    with xlsxwriter.Workbook(buffer, {"default_date_format": "dd.mm.yy"}) as book:
        for name, cells in (sheets or {"Sheet": rows}).items():
            sheet = book.add_worksheet(name)
            for number, row in enumerate(cells):
                sheet.write_row(number, 0, row)
    return buffer.getvalue()


def as_ods(rows, row_attributes="", cell_attributes=""):
    cell = '<table:table-cell {} office:value-type="string"><text:p>{}</text:p></table:table-cell>'
    body = "".join(
        f"<table:table-row {row_attributes}>"
        + "".join(cell.format(cell_attributes, escape(str(text or ""))) for text in row)
        + "</table:table-row>"
        for row in rows
    )
    spaces = " ".join(
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
        for name in ("office", "table", "text")
    )
    return zipped(
        {
            "mimetype": "application/vnd.oasis.opendocument.spreadsheet",
            "META-INF/manifest.xml": "<manifest/>",
            "content.xml": f"<office:document-content {spaces}><office:body><office:spreadsheet>"
            f'<table:table table:name="Sheet">{body}</table:table>'
            "</office:spreadsheet></office:body></office:document-content>",
        }
    )


def zipped(parts):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def as_parquet(rows):
    buffer = io.BytesIO()
    pl.DataFrame(rows[1:], rows[0], orient="row").write_parquet(buffer)
    return buffer.getvalue()


def as_spss(rows, **about):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "file.sav")
        pyreadstat.write_sav(pl.DataFrame(rows[1:], rows[0], orient="row"), path, **about)
        return path.read_bytes()


FORMATS = [as_csv, as_gzip, as_xlsx, as_ods, as_parquet, as_spss]
