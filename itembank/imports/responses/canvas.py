"""Canvas's student analysis, of classic and of new quizzes. Headers repeat, so place decides."""

import re
from dataclasses import replace

import polars as pl
from django.utils.translation import gettext as _

from itembank.imports.responses.layout import Layout, Mapped, Source
from itembank.imports.tables import Table, fold

_QUESTION = re.compile(r"(\d+): ?(.*)", re.DOTALL)
_POINTS = re.compile(r"\d+([.,]\d+)?")
_BLOCK = ("itemid", "itemtype", "earnedpoints", "status")
_UNUSED = {
    *("rootaccount", "sectionid", "sectionsisid", "sectionids", "sectionsisids", "elapsedtime"),
    *("itemtype", "status"),
}


def arrange_canvas(table: Table, mapped: Mapped) -> Layout | None:
    layout = Layout("canvas", table, mapped, option_texts=True)
    end = _new_quiz(layout) or _classic_quiz(layout)
    if not end:
        return None
    for index, (column, header) in enumerate(zip(table.frame.columns, table.headers, strict=True)):
        if not mapped(column) and (index >= end or fold(header) in _UNUSED):
            layout.roles.setdefault(column, "ignore")
    layout.assign_roles()
    return layout


def _classic_quiz(layout: Layout) -> int:
    """Finds the questions, and returns where the totals begin."""
    headers, columns, end = layout.table.headers, layout.table.frame.columns, 0
    for index, header in enumerate(headers[:-1]):
        if (question := _QUESTION.fullmatch(header)) and _POINTS.fullmatch(headers[index + 1]):
            answer, score = columns[index : (end := index + 2)]
            if not (out_of := float(headers[index + 1].replace(",", "."))):
                layout.roles |= {answer: "ignore", score: "ignore"}
                continue
            name = answer if layout.mapped(answer) else question[1]
            layout.add_source(Source(name, None, score, answer, False, out_of, question[2]))
            unanswered = pl.col(answer).is_null() & pl.col(score).str.contains("^0([.,]0+)?$")
            _rewrite(layout, answer, unanswered, "omitted")
    return end


def _new_quiz(layout: Layout) -> int:
    headers, columns, end = layout.table.headers, layout.table.frame.columns, 0
    folded = [fold(header) for header in headers]
    ungraded = 0
    for index in range(len(headers) - 4):
        if (*folded[index : index + 2], *folded[index + 3 : index + 5]) != _BLOCK:
            continue
        item, _type, answer, score, status = columns[index : (end := index + 5)]
        layout.add_source(Source("", item, score, answer, question=headers[index + 2]))
        state = pl.col(status).str.to_lowercase().str.replace_all(" ", "")
        ungraded += layout.table.frame.select((state == "notgraded").sum()).item()
        for column in (answer, score):
            _rewrite(layout, column, state == "noanswer", "omitted")
            _rewrite(layout, column, state.is_in(["notattempted", "notgraded"]), None)
    if ungraded:
        layout.notes.append(_("Answers left out, not yet graded: {count}.").format(count=ungraded))
    return end


def _rewrite(layout: Layout, column: str, where: pl.Expr, text: str | None) -> None:
    cells = pl.when(where).then(pl.lit(text, pl.String)).otherwise(column).alias(column)
    layout.table = replace(layout.table, frame=layout.table.frame.with_columns(cells))
