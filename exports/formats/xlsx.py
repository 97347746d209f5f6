"""A spreadsheet for people, under the column names of an item table."""

import io
import re
import zipfile
from datetime import datetime, time
from string import ascii_lowercase
from typing import Any

from xlsxwriter import Workbook

from exports.files import README, Export, one_file, zipped
from exports.notes import Holds, note
from exports.snapshot import Estimate, Item, Snapshot
from itembank.items import markup
from itembank.items.formats import MAX_POINTS
from itembank.spreadsheets import write_cell

WIDE = {"title", "subdomain", "stimulus", "question", "instruction", "rights"}
HOW_TO_READ = """
    The sheet Items has a row for each item, with its key. Keep this file from candidates.
    Content is plain text. Formulas are LaTeX, a picture or recording is its description in
    brackets, and tables lose their layout. A text too long for a cell is cut, and ends in [cut].
    To keep everything, export the bundle.
"""
_FORMULA = re.compile(
    r'<math\b(?:(?!</math>).)*?<annotation encoding="application/x-tex">(.*?)</annotation>'
    r".*?</math>",
    re.DOTALL,
)
_PICTURE = re.compile(r'<img\b(?:[^<>]*? alt="([^"]+)")?[^<>]*>')
_RECORDING = re.compile(r'<(audio|video)\b(?:[^<>]*? title="([^"]+)")?[^<>]*>')


def export(snapshot: Snapshot) -> Export:
    rows = [_row(item) for item in snapshot.items]
    filled = {name for row in rows for name, value in row.items() if value not in (None, "")}
    header = [name for name in _columns() if name in filled]
    buffer = io.BytesIO()
    with Workbook(buffer, {"in_memory": True}) as book:
        book.set_properties({"created": datetime.combine(snapshot.released_on, time())})
        sheet = book.add_worksheet("Items")
        sheet.write_row(0, 0, header, book.add_format({"bold": True}))
        sheet.freeze_panes(1, 1)
        sheet.autofilter(0, 0, len(rows), len(header) - 1)
        for column, name in enumerate(header):
            sheet.set_column(column, column, 40 if name in WIDE else 14)
            for number, row in enumerate(rows, 1):
                write_cell(sheet, number, column, row.get(name))
        about = book.add_worksheet("About")
        text = note(snapshot, HOW_TO_READ, Holds.CONTENT | Holds.ENEMIES)
        for number, line in enumerate(text.splitlines()):
            write_cell(about, number, 0, line)
    with zipfile.ZipFile(buffer) as archive:
        parts = {name: archive.read(name) for name in sorted(archive.namelist())}
    return one_file(snapshot, "xlsx", "xlsx", zipped(parts), {README: text.encode()})


def _columns() -> list[str]:
    counted = range(1, MAX_POINTS + 1)
    return [
        *("id", "source_id", "title", "subdomain", "demand", "format"),
        *("stimulus", "question", "instruction"),
        *(f"row{k}" for k in counted),
        *(f"option_{letter}" for letter in ascii_lowercase),
        *("options", "key", "tolerance", "case_sensitive", "unit", "max_score"),
        *("model", "D", "a", "b", "c"),
        *(f"step{k}" for k in counted),
        *("se_a", "se_b", "se_c", "n", "admission", "rare", "enemies", "rights"),
    ]


def _row(item: Item) -> dict[str, Any]:
    content, response = item.content, item.content.response
    options = zip(ascii_lowercase, content.options, strict=False)
    return {
        "id": item.id,
        "source_id": item.source_id,
        "title": item.title,
        "subdomain": item.subdomain,
        "demand": item.demand,
        "format": content.format,
        "stimulus": "\n\n".join(filter(None, map(_text, item.pages))),
        "question": _text(content.question),
        "instruction": _text(content.instruction),
        **{f"row{k}": _text(html) for k, html in enumerate(content.rows, 1)},
        **{f"option_{letter}": _text(html) for letter, html in options},
        "options": None if any(content.options) else len(content.options) or None,
        "key": response.key_text if response else None,
        "tolerance": getattr(response, "tolerance", None),
        "case_sensitive": "yes" if getattr(response, "case_sensitive", False) else None,
        "unit": getattr(response, "unit", None),
        "max_score": content.max_score,
        **(_parameters(item.estimate) if item.estimate else {}),
        "admission": item.admission,
        "rare": "yes" if item.rare else None,
        "enemies": ", ".join(item.enemies),
        "rights": item.rights,
    }


def _parameters(estimate: Estimate) -> dict[str, Any]:
    curve, errors = estimate.curve, estimate.errors
    steps = curve.steps if curve.max_score > 1 else ()
    return {
        **{"model": curve.model, "D": 1, "a": curve.a, "b": curve.b, "c": curve.c},
        **{f"step{k}": step for k, step in enumerate(steps, 1)},
        **{"se_a": errors.a, "se_b": errors.b, "se_c": errors.c, "n": estimate.n},
    }


def _text(html: str) -> str:
    html = _FORMULA.sub(lambda match: rf"\({match[1]}\)", html)
    html = _RECORDING.sub(lambda match: f" [{': '.join(filter(None, match.groups()))}] ", html)
    return markup.legible(_PICTURE.sub(lambda match: f" [{match[1] or 'picture'}] ", html))
