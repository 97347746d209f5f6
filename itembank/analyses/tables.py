"""A run's results as a CSV file or a workbook."""

import io
import json
from collections.abc import Sequence
from typing import Any

from django.utils.translation import gettext as _

from itembank.accounts import audit
from itembank.accounts.actors import Actor
from itembank.analyses.models import Kind, Run
from itembank.analyses.runs import Row, is_stale
from itembank.banks.permissions import Can, require
from itembank.errors import Refusal
from itembank.spreadsheets import csv_rows

Table = list[list[Any]]
UNDEFINED = "N/A"
FORMATS = ("csv", "xlsx")
_NAMES = "id source_id title"
_ESTIMATES = (
    "converged basis model persons deviance mean variance eap_reliability",
    f"{_NAMES} n anchor model a b c steps se_a se_b se_c infit infit_t outfit outfit_t flags",
)
# The run's figures, and the columns of its items.
_COLUMNS = {
    Kind.CLASSICAL: (
        "persons item_count booklets highest lowest mean median sd mean_seconds alpha",
        f"{_NAMES} key max_score n right partial wrong omitted missing mean median p "
        "corrected_item_total discrimination_index band mean_seconds flags proposed_key answers",
    ),
    Kind.CALIBRATION: _ESTIMATES,
    Kind.IMPORTED: ("basis", _ESTIMATES[1]),
    Kind.DIF: (
        "converged by persons level",
        f"{_NAMES} reference reference_n focal focal_n difference se p flagged "
        "mh_delta mh_p ets_class",
    ),
    Kind.POSITIONS: ("converged persons best", f"{_NAMES} n a b effects"),
}
WITH_TABLES = tuple(_COLUMNS)


def download_table(actor: Actor, run: Run, extension: str) -> tuple[str, bytes]:
    """The file's name and bytes: first the run's figures, then a row for each item."""
    require(actor, run.bank, Can.MAINTAIN)
    if run.kind not in _COLUMNS:
        raise Refusal(_("Run {number} has no table of items.").format(number=run.pk))
    if extension not in FORMATS:
        raise Refusal(
            _("The table comes as .csv or .xlsx, not as “{name}”.").format(name=extension)
        )
    figures, columns = (names.split() for names in _COLUMNS[Kind(run.kind)])
    test = _table(
        ["run", "stale", *figures], [run.summary | {"run": str(run), "stale": is_stale(run)}]
    )
    items = _table(columns, _item_rows(run))
    if extension == "csv":
        data = csv_rows([*test, [], *items])
    else:
        sheets = {_("Test"): list(map(list, zip(*test, strict=True))), _("Items"): items}
        data = _workbook(sheets | ({_("Answers"): _answers(run)} if "answers" in columns else {}))
    audit.record(actor, run.bank, "downloaded", run, format=extension)
    return f"{run.bank.slug}-run-{run.pk}.{extension}", data


def _item_rows(run: Run) -> list[Row]:
    rows = run.details["items"]
    if run.kind == Kind.CLASSICAL:
        return [row | {"answers": _frequencies(row)} for row in rows]
    if run.kind == Kind.DIF:
        each = [row | difference for row in rows for difference in row["differences"] or [{}]]
        return [
            row
            | {"mh_delta": mh.get("delta"), "mh_p": mh.get("p"), "ets_class": mh.get("ets_class")}
            for row in each
            for mh in [row["mantel_haenszel"] or {}]
        ]
    return rows


def _frequencies(row: Row) -> dict[str, int]:
    options = {option["label"]: option["count"] for option in row["options"]}
    return options | {wrong["text"]: wrong["count"] for wrong in row["wrong_texts"]}


def _answers(run: Run) -> Table:
    rows = [
        row | {"answer": answer.get("label") or answer["text"], "correct": False} | answer
        for row in run.details["items"]
        for answer in (*row["options"], *row["wrong_texts"])
    ]
    return _table(
        ["id", "source_id", "answer", "correct", "count", "share", "point_biserial"], rows
    )


def _table(columns: Sequence[str], rows: Sequence[Row]) -> Table:
    return [list(columns), *([_cell(name, row.get(name)) for name in columns] for row in rows)]


def _cell(name: str, value: Any) -> Any:
    if value is None:
        return "" if name in ("source_id", "proposed_key") else UNDEFINED
    if name == "flags":
        return " ".join(value)
    return json.dumps(value, ensure_ascii=False) if isinstance(value, list | dict) else value


def _workbook(sheets: dict[str, Table]) -> bytes:
    from xlsxwriter import Workbook

    buffer = io.BytesIO()
    with Workbook(buffer, {"in_memory": True}) as book:
        bold = book.add_format({"bold": True})
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            sheet.add_write_handler(str, type(sheet).write_string)
            for number, row in enumerate(rows):
                sheet.write_row(number, 0, row, None if number else bold)
            sheet.freeze_panes(1, 1)
            sheet.autofit(320)
    return buffer.getvalue()
