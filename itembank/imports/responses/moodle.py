"""Moodle's grades report and responses report: a row for each attempt, questions by position."""

import re
from dataclasses import replace

import polars as pl
from django.utils.translation import gettext as _

from itembank.imports.responses.layout import Layout, Mapped, Source
from itembank.imports.tables import Aliases, Table, dates, fold

MARK = re.compile(r"[QF]\.? ?(\d+) ?/ ?(\d+(?:[.,]\d+)?)", re.IGNORECASE)
_RESPONSE = re.compile(r"(?:response|antwort) (\d+)", re.IGNORECASE)
_UNUSED = re.compile(
    r"(question|right answer|frage|richtige antwort) \d+|(grade|bewertung) ?/.*", re.IGNORECASE
)
_lead = Aliases(
    {
        "state": ["status"],
        "started": ["started on", "begonnen", "begonnen am"],
        "completed": ["beendet", "abgeschlossen"],
        "duration": ["time taken", "verbrauchte zeit", "dauer"],
    }
)
_UNFINISHED = (
    "(?i)^(in progress|overdue|never submitted|not started|in bearbeitung|überfällig|nie abgegeben)"
)
_AVERAGE = "(?i)^((overall|group) average|gesamtdurchschnitt|gruppendurchschnitt)"
_UNGRADED = "(?i)^(requires grading|not yet graded|bewertung notwendig|bisher nicht bewertet)$"


def arrange_moodle(table: Table, mapped: Mapped, day_first: bool | None) -> Layout | None:
    columns = table.frame.columns
    lead = {_lead(name): name for name in columns}
    marks = {name: match for name in columns if (match := MARK.fullmatch(name))}
    texts = {name: match for name in columns if (match := _RESPONSE.fullmatch(name))}
    if not marks and not (texts and "state" in lead):
        return None
    layout = Layout("moodle", table, mapped, option_texts=True)
    layout.skip(table.frame[columns[0]].str.contains(_AVERAGE), _("averages"))
    if "state" in lead:
        unfinished = layout.table.frame[lead["state"]].str.contains(_UNFINISHED)
        layout.skip(unfinished, _("unfinished attempts"))
    for column, match in (marks or texts).items():
        name = column if mapped(column) else f"Q{match[1]}"
        if marks:
            layout.add_source(Source(name, score=column, out_of=float(match[2].replace(",", "."))))
        else:
            layout.add_source(Source(name, answer=column))
    _translate_cells(layout, list(marks or texts))
    for column in columns:
        if not mapped(column) and (_lead(column) or _UNUSED.fullmatch(column)):
            layout.roles[column] = "ignore"
    started = lead.get("started") or lead.get("completed")
    if started and not mapped(started):
        layout.roles[started] = "date"
    layout.assign_roles()
    if layout.person_parts and not layout.column("attempt"):
        layout.attempts = _attempts(layout, day_first)
    return layout


def is_moodle_header(text: str) -> bool:
    return bool(MARK.fullmatch(text)) or fold(text) in ("startedon", "begonnenam")


def _translate_cells(layout: Layout, columns: list[str]) -> None:
    frame, cells = layout.table.frame, pl.col(columns)
    if count := sum(frame.select(cells.str.contains(_UNGRADED).sum()).row(0)):
        layout.notes.append(_("Answers left out, not yet graded: {count}.").format(count=count))
    graded = pl.when(~cells.str.contains(_UNGRADED)).then(cells.replace("-", "omitted"))
    layout.table = replace(layout.table, frame=frame.with_columns(graded))


def _attempts(layout: Layout, day_first: bool | None) -> pl.Series:
    """Numbered by their start, since the report may be sorted by any column."""
    frame = layout.table.frame
    order = [pl.int_range(pl.len())]
    if started := layout.column("date"):
        time = pl.col(started).str.extract_groups(r"(?i)(\d+):(\d\d)(?::(\d\d))? ?([ap]m)?").struct
        hour, minute, second = (time[index].cast(pl.Int64, strict=False) for index in range(3))
        half = time[3].str.to_lowercase().replace_strict({"am": 0, "pm": 12}, default=None)
        day = pl.lit(dates(layout.table, started, day_first=day_first).values)
        order = [day, pl.coalesce(hour % 12 + half, hour), minute, second, *order]
    place = frame.select(pl.arg_sort_by(order).arg_sort()).to_series()
    rank = pl.col("place").rank().over("person").cast(pl.Int32)
    keys = frame.select(person=pl.struct(layout.person_parts), place=place)
    return keys.select(rank).to_series()
