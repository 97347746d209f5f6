"""The workbook into which paper answers are typed. It is a long response file."""

import io
from collections.abc import Mapping, Sequence
from itertools import groupby
from string import ascii_uppercase

from django.utils.translation import gettext as _
from xlsxwriter import Workbook
from xlsxwriter.utility import xl_range, xl_rowcol_to_cell

from itembank.errors import Refusal
from itembank.items.formats import Matrix, MultipleChoice, ShortAnswer, SingleChoice
from itembank.items.models import ItemVersion

MAX_ROWS = 300_000
# The response import knows these in English whoever types, and keeps no remark.
COLUMNS = {"person": 24, "booklet": 9, "position": 9, "item": 13, "answer": 22, "score": 10}
COLUMNS["remark"] = 46
ANSWER, SCORE, REMARK = 4, 5, 6


def entry_sheet(name: str, booklets: Mapping[int, Sequence[ItemVersion]], copies: int) -> bytes:
    if copies < 1 or copies * sum(map(len, booklets.values())) > MAX_ROWS:
        message = _("A sheet takes from one copy up to {limit} answers. Choose fewer booklets.")
        raise Refusal(message.format(limit=MAX_ROWS))
    buffer = io.BytesIO()
    plain = {"strings_to_formulas": False, "strings_to_urls": False}
    with Workbook(buffer, {"in_memory": True, **plain}) as book:
        sheet = book.add_worksheet("Answers")
        # Typed as text, so that 1/2 does not become a date.
        typed = book.add_format({"num_format": "@", "bg_color": "#FFF9E5", "border": 4})
        bold, first = book.add_format({"bold": True}), book.add_format({"top": 1})
        for at, width in enumerate(COLUMNS.values()):
            sheet.set_column(at, at, width)
        sheet.write_string(0, 0, _advice(), bold)
        sheet.write_row(1, 0, COLUMNS, bold)
        sheet.freeze_panes(2, 0)
        row = 2
        known: dict[int, tuple[int, str]] = {}
        for number, versions in booklets.items():
            hints = [known.get(v.pk) or known.setdefault(v.pk, _hint(v)) for v in versions]
            for copy in range(1, copies + 1):
                begun = _count_of_typed([column for column, _text in hints], row)
                for at, (version, (column, text)) in enumerate(zip(versions, hints, strict=True)):
                    cells = (f"{name} {number}-{copy}", number, at + 1, version.structured_id)
                    sheet.write_row(row, 0, cells, None if at else first)
                    sheet.write_blank(row, column, None, typed)
                    # To the import an empty cell is not presented, which suits only unused copies.
                    skipped = (
                        f'=IF(AND({xl_rowcol_to_cell(row, column)}="",{begun}>0),"omitted","")'
                    )
                    sheet.write_formula(row, ANSWER + SCORE - column, skipped, None, "")
                    sheet.write_string(row, REMARK, text)
                    row += 1
    return buffer.getvalue()


def _advice() -> str:
    return _("Fill in the yellow cells. Leave skipped items and unused copies empty.")


def _count_of_typed(columns: Sequence[int], row: int) -> str:
    """A formula over one person's yellow cells, which begin in `row`."""
    ranges = []
    for column, run in groupby(columns):
        end = row + len(list(run))
        ranges.append(xl_range(row, column, end - 1, column))
        row = end
    return f"COUNTA({','.join(ranges)})"


def _hint(version: ItemVersion) -> tuple[int, str]:
    """The column to type into, and what."""
    response, last = version.content.response, ascii_uppercase[len(version.content.options) - 1]
    match response:
        case SingleChoice():
            return ANSWER, _("One letter, A to {last}").format(last=last)
        case MultipleChoice():
            return ANSWER, _("All ticked letters, A to {last}").format(last=last)
        case Matrix():
            hint = _("A letter for each of {rows} rows, - for an open one")
            return ANSWER, hint.format(rows=len(response.rows))
        case ShortAnswer():
            return ANSWER, _("What the person wrote")
    return SCORE, _("Points, 0 to {top}").format(top=version.max_score)
