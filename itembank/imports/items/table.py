"""An item table: one row for each item."""

import re
from collections.abc import Mapping
from string import ascii_lowercase
from typing import Any

import polars as pl
from django.utils.translation import gettext as _
from msgspec import UNSET

from itembank.errors import Refusal, some
from itembank.imports.facts import Cells, Facts, Parameters, Provenance, SharedStimulus
from itembank.imports.item_options import ItemOptions
from itembank.imports.items.columns import map_columns, meaning
from itembank.imports.parsed import Fault, Parsed, ParsedItem, Place, Problem, Skipped
from itembank.imports.scaling import converted
from itembank.imports.tables import Aliases, Table, dates, fold, numbers, read_table
from itembank.imports.tables.table import shorten
from itembank.items import markup
from itembank.items.attributes import Attributes, tags_in

MAX_ROWS = 500_000
Row = dict[str, Any]  # the cells that are not empty, by plain name

_VALUES = ("a", "b", "c", "se_a", "se_b", "se_c", "n")
_NUMERIC = re.compile(r"(se_)?([abc]|step\d+)|D|n|tolerance|max_score|slide|expected_seconds")
_WHOLE = {"n", "max_score", "slide", "expected_seconds"}
_YES_NO = {"yes": "y true 1 x ja j wahr", "no": "n false 0 nein falsch"}
_WORDS = {
    "format": {
        "single_choice": "single sc einfachauswahl truefalse",
        "multiple_choice": "multiple multipleresponse multiselect mehrfachauswahl",
        "matrix": "matching zuordnung",
        "short_answer": "short numeric numerical kurzantwort",
        "essay": "open constructedresponse freitext offen aufsatz",
    },
    "status": {
        "draft": "entwurf inreview changesrequested",
        "approved": "freigegeben genehmigt",
        "retired": "ausgemustert zurückgezogen",
    },
    "model": {"rasch": "pcm", "1pl": "", "2pl": "gpcm", "3pl": ""},
    "band": {
        "1": "veryeasy sehrleicht",
        "2": "easy leicht",
        "3": "medium mittel",
        "4": "hard schwer",
        "5": "veryhard sehrschwer",
    },
    "partial_credit": _YES_NO,
    "case_sensitive": _YES_NO,
}
_WORD_OF = {
    column: Aliases({word: others.split() for word, others in words.items()})
    for column, words in _WORDS.items()
}


def read_item_table(name: str, data: bytes, options: ItemOptions) -> Parsed:
    return items_in(open_item_table(name, data, options), options)


def open_item_table(name: str, data: bytes, options: ItemOptions) -> Table:
    return read_table(
        name, data, lambda text: text in options.columns or meaning(text), options.sheet
    )


def items_in(table: Table, options: ItemOptions, *, is_key_file: bool = False) -> Parsed:
    name = table.file
    if len(table.frame) > MAX_ROWS:
        message = _("{file} has more than {limit:,} rows. Split it.")
        raise Refusal(message.format(file=name, limit=MAX_ROWS))
    columns = map_columns(table, options.columns)
    if not is_key_file:
        columns.pop("slide", None)
    _check_header(table, columns)
    parsed = Parsed(skipped=[Skipped(Place(name, row=row), why) for row, why in table.skipped])
    parsed.notes += table.notes
    if unread := [f"“{c}”" for c in table.frame.columns if c not in columns.values()]:
        message = _("{file}: these columns were not read: {names}.")
        parsed.notes.append(message.format(file=name, names=", ".join(unread)))
    frame, faults = _typed(table, columns)
    reader = _RowReader(frame, options.scaling)
    for number, cells in zip(table.rows, frame.iter_rows(named=True), strict=True):
        row = {name: value for name, value in cells.items() if value is not None}
        place = Place(name, row=number)
        id = str(row.get("id", "").upper() or row.get("source_id") or row.get("slide", "")) or None
        if number in faults:
            parsed.problems.append(Problem(place, *faults[number], id))
        elif row.keys() in ({"id"}, {"source_id"}) and frame.width > 2:  # such as a footnote
            reason = _("holds nothing but “{text}”").format(text=shorten(id or ""))
            parsed.skipped.append(Skipped(place, reason))
        else:
            with parsed.noting_faults(place, id):
                parsed.items.append(reader.item(row, place))
    return parsed


def _check_header(table: Table, columns: Mapping[str, str]) -> None:
    if not {"id", "source_id", "slide", "question", "stimulus"} & set(columns):
        raise Refusal(
            _(
                "{file} is no item table: it has none of the columns id, source_id and question. "
                "Its columns are {names}."
            ).format(file=table.name, names=some([text[:40] for text in table.frame.columns]))
        )


def _typed(
    table: Table, columns: Mapping[str, str]
) -> tuple[pl.DataFrame, dict[int, tuple[str, str]]]:
    """The columns under their plain names, and the kind and message of each row at fault."""
    values, faults = {}, {}
    for name, column in columns.items():
        if name == "rights_until":
            values[name], found = dates(table, column)
        elif _NUMERIC.fullmatch(name):
            values[name], found = numbers(table, column, whole=name in _WHOLE)
        else:
            values[name] = table.frame[column].str.replace_all("\0", "")
            continue
        for row, _column, kind, message in found.iter_rows():
            faults[row] = kind, _("Column “{name}”: {cause}").format(name=column, cause=message)
    return pl.DataFrame(values), faults


class _RowReader:
    def __init__(self, frame: pl.DataFrame, scaling: float | None) -> None:
        self._scaling = scaling
        self._options = {
            ascii_lowercase.index(name[-1]): name
            for name in frame.columns
            if name.startswith("option_")
        }
        self._origin = [name for name in frame.columns if name.startswith("origin")]
        self._last = {
            stem: max(
                (int(n[len(stem) :]) for n in frame.columns if re.fullmatch(rf"{stem}\d+", n)),
                default=0,
            )
            for stem in ("step", "se_step", "row_", "stimulus_")
        }
        # The text of a shared stimulus needs to stand in only one of its rows.
        self._shared: dict[str, set[tuple[str, ...]]] = {}
        if "shared_stimulus" in frame.columns:
            for row in frame.drop_nulls("shared_stimulus").iter_rows(named=True):
                texts = self._shared.setdefault(row["shared_stimulus"], set())
                texts |= {self._page_texts(row)} - {()}

    def item(self, row: Row, place: Place) -> ParsedItem:
        if not {"id", "source_id", "slide", "question", "stimulus"} & row.keys():
            raise Fault("malformed_id", _("The row has neither an ID nor a question."))
        facts = Facts(
            source_id=row.get("source_id", ""),
            domain=row.get("domain", ""),
            subdomain=row.get("subdomain", ""),
            demand=row.get("demand", ""),
            cells=self._cells(row),
            stimulus=self._stimulus(row.get("shared_stimulus")),
            status=_word(row, "status"),
            provenance=_provenance(row),
            origin={n.removeprefix("origin_"): row[n] for n in self._origin if n in row},
            enemies=_listed(row.get("enemies", "")),
            parameters=self._parameters(row),
            attributes=_attributes(row),
        )
        slides = (row["slide"],) if "slide" in row else ()
        id = row.get("id", "").upper() or None
        return ParsedItem(place, id, row.get("title", ""), slides=slides, facts=facts)

    def _cells(self, row: Row) -> Cells:
        options, count = self._option_texts(row)
        pages = () if "shared_stimulus" in row else self._page_texts(row)
        partial, cased = _word(row, "partial_credit"), _word(row, "case_sensitive")
        if row.get("max_score", 1) < 1:
            raise Fault("invalid", _("max_score is 1 or more."))
        return Cells(
            format=_word(row, "format"),
            pages=tuple(map(markup.paragraphs_from_text, pages)),
            question=_paragraphs(row, "question"),
            instruction=_paragraphs(row, "instruction"),
            options=tuple(
                markup.inline_from_text(options.get(index, ""))
                for index in range(max(options, default=-1) + 1)
            ),
            option_count=count,
            rows=tuple(map(markup.inline_from_text, self._series(row, "row_"))),
            key=row.get("key", ""),
            max_score=row.get("max_score"),
            partial_credit=partial == "yes" if partial else None,
            tolerance=row.get("tolerance"),
            case_sensitive=cased == "yes" if cased else None,
            unit=row.get("unit", ""),
        )

    def _option_texts(self, row: Row) -> tuple[dict[int, str], int | None]:
        options = {index: row[name] for index, name in self._options.items() if name in row}
        stated = row.get("options", "")
        if count := re.fullmatch(r"([0-9]{1,4})([.,]0+)?", stated):
            return options, int(count[1]) or None
        if "|" in stated and not options:
            options = dict(enumerate(part.strip() for part in stated.split("|")))
            if all(options.values()):
                return options, len(options)
        if fold(stated) not in ("", "na"):
            raise Fault("invalid", _("The column options takes their number, or texts between |."))
        # A full list that stops before the table's last option column ends there.
        ends = (
            len(options) > 1 and max(options) == len(options) - 1 and len(options) in self._options
        )
        return options, len(options) if ends else None

    def _page_texts(self, row: Row) -> tuple[str, ...]:
        names = ["stimulus", *(f"stimulus_{n + 1}" for n in range(self._last["stimulus_"]))]
        return tuple(row[name] for name in names if row.get(name))

    def _stimulus(self, title: str | None) -> SharedStimulus | None:
        if title is None:
            return None
        if len(texts := self._shared[title]) > 1:
            message = _("The rows give different texts for the shared stimulus “{title}”.")
            raise Fault("invalid", message.format(title=title))
        pages = map(markup.paragraphs_from_text, next(iter(texts), ()))
        return SharedStimulus(title, tuple(map(markup.sanitise, pages)))

    def _parameters(self, row: Row) -> Parameters | None:
        values = {name: row[name] for name in _VALUES if name in row}
        steps = self._series(row, "step")
        if not (steps or values.keys() & {"a", "b", "c"}):
            return None
        if not (model := _word(row, "model")):
            raise Fault("bad_parameters", _("The row has parameters but no model."))
        scaling = row.get("D", self._scaling)
        if self._scaling not in (None, scaling):
            message = _("The row has D = {row:g}, but the import was given D = {given:g}.")
            raise Fault("bad_parameters", message.format(row=scaling, given=self._scaling))
        return converted(model, scaling, values, steps, self._series(row, "se_step"))

    def _series(self, row: Row, stem: str) -> list[Any]:
        values = [row.get(f"{stem}{number + 1}") for number in range(self._last[stem])]
        while values and values[-1] is None:
            values.pop()
        if None in values:
            message = _("{name} is empty, but a later one is not.")
            raise Fault("invalid", message.format(name=f"{stem}{values.index(None) + 1}"))
        return values


def _paragraphs(row: Row, name: str) -> str:
    return markup.paragraphs_from_text(row[name]) if name in row else ""


def _word(row: Row, column: str) -> str:
    if column not in row:
        return ""
    if word := _WORD_OF[column](row[column]):
        return word
    raise Fault(
        "invalid",
        _("{column} is “{value}”, but must be one of {words}.").format(
            column=column, value=row[column][:60], words=", ".join(_WORDS[column])
        ),
    )


def _listed(text: str) -> tuple[str, ...]:
    return (
        tuple(sorted({part.strip() for part in re.split(r"[;,|\n]", text)} - {""})) if text else ()
    )


def _attributes(row: Row) -> Attributes:
    return Attributes(
        band=int(_word(row, "band")) if "band" in row else UNSET,
        expected_seconds=row.get("expected_seconds", UNSET),
        add_tags=tags_in([row["tags"]]) if "tags" in row else (),
        fields={n.removeprefix("field_"): row[n] for n in row if n.startswith("field_")},
    )


def _provenance(row: Row) -> Provenance:
    return Provenance(
        source=row.get("source", ""),
        holder=row.get("rights_holder", ""),
        licence=row.get("rights_licence", ""),
        purposes=_listed(row.get("rights_purposes", "").casefold()),
        until=row.get("rights_until"),
        evidence=row.get("rights_evidence", ""),
    )
