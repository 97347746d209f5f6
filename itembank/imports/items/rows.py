"""One row of an item table, as an item."""

import re
from string import ascii_lowercase
from typing import Any

import polars as pl
from django.utils.translation import gettext as _
from msgspec import UNSET

from itembank.imports.facts import Cells, Facts, Parameters, Provenance, SharedStimulus
from itembank.imports.items.keys import spell
from itembank.imports.marks import marks_in
from itembank.imports.parsed import Fault, ParsedItem, Place
from itembank.imports.scaling import converted
from itembank.imports.tables import Aliases, fold
from itembank.items import markup
from itembank.items.attributes import Attributes, tags_in

Row = dict[str, Any]  # the cells that are not empty, by plain name
NAMING = {"id", "source_id", "slide", "question", "stimulus"}  # a row needs one of these

_VALUES = ("a", "b", "c", "se_a", "se_b", "se_c", "n")
_ANY_CHOICE = {"multiplechoice", "multichoice", "mc", "mcq"}
_TRUE_OR_FALSE = {"truefalse", "trueorfalse", "tf"}
_YES_NO = {"yes": "y true 1 x ja j wahr", "no": "n false 0 nein falsch"}
_WORDS = {
    "format": {
        "single_choice": "single sc einfachauswahl truefalse trueorfalse tf",
        "multiple_choice": "multiple mc multipleresponse multiselect mehrfachauswahl",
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


class RowReader:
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
            for stem in ("step", "se_step", "row_", "stimulus_", "distractor_")
        }
        self._fields = [name for name in frame.columns if name.startswith("field_")]
        self._has_provenance = any(re.fullmatch("source|rights_.*", n) for n in frame.columns)
        formats = frame["format"].drop_nulls().unique() if "format" in frame.columns else ()
        self._tells_choices_apart = any(fold(text).startswith("single") for text in formats)
        self.starred: list[str] = []  # the numbers of rows
        # The text of a shared stimulus needs to stand in only one of its rows.
        self._shared: dict[str, set[tuple[str, ...]]] = {}
        if "shared_stimulus" in frame.columns:
            for row in frame.drop_nulls("shared_stimulus").iter_rows(named=True):
                texts = self._shared.setdefault(row["shared_stimulus"], set())
                texts |= {self._page_texts(row)} - {()}

    def item(self, row: Row, place: Place) -> ParsedItem:
        if not NAMING & row.keys():
            raise Fault("malformed_id", _("The row has neither an ID nor a question."))
        facts = Facts(
            source_id=row.get("source_id", ""),
            domain=row.get("domain", ""),
            subdomain=row.get("subdomain", ""),
            demand=row.get("demand", ""),
            cells=self._cells(row, place),
            stimulus=self._stimulus(row.get("shared_stimulus")),
            status=_word(row, "status"),
            provenance=_provenance(row) if self._has_provenance else Provenance(),
            origin={n.removeprefix("origin_"): row[n] for n in self._origin if n in row},
            enemies=_listed(row.get("enemies", "")),
            parameters=self._parameters(row),
            attributes=_attributes(row, self._fields),
        )
        slides = (row["slide"],) if "slide" in row else ()
        id = row.get("id", "").upper() or None
        return ParsedItem(place, id, row.get("title", ""), slides=slides, facts=facts)

    def _cells(self, row: Row, place: Place) -> Cells:
        row = self._with_options_spelt_out(row)
        options, count = self._option_texts(row)
        if sum(any(marks_in(text)) for text in options.values()) == 1:
            self.starred.append(str(place.row))
        pages = () if "shared_stimulus" in row else self._page_texts(row)
        partial, cased = _word(row, "partial_credit"), _word(row, "case_sensitive")
        if row.get("max_score", 1) < 1:
            raise Fault("invalid", _("max_score is 1 or more."))
        return Cells(
            format=self._format(row),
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

    def _format(self, row: Row) -> str:
        """In everyday speech, "multiple choice" may have one right option. Its key then decides."""
        text = row.get("format", "")
        is_loose = fold(text) in _ANY_CHOICE and "_" not in text and not self._tells_choices_apart
        has_options = row.keys() & {"option_a", "options", "choices"}
        return "" if is_loose and has_options else _word(row, "format")

    def _with_options_spelt_out(self, row: Row) -> Row:
        """For a true-or-false row, and for one that gives the right answer and its distractors."""
        wrong = self._series(row, "distractor_")
        if not wrong and fold(row.get("format", "")) not in _TRUE_OR_FALSE:
            return row
        if "options" in row or any(name in row for name in self._options.values()):
            if wrong:
                raise Fault(
                    "invalid", _("The row has both options and distractors. Keep one kind.")
                )
            return row
        key = row.get("key", "")
        if not wrong:
            key = {"t": "True", "1": "True", "f": "False", "0": "False"}.get(key.lower(), key)
            return row | {"choices": [_("True"), _("False")], "key": key}
        if not key or key in wrong:
            raise Fault("no_key", _("Beside distractors, the key is the right answer's own text."))
        # Sorted, since in the file's order the key would always come first.
        choices = sorted([key, *wrong], key=_in_natural_order)
        return row | {"choices": choices, "key": spell((choices.index(key),))}

    def _option_texts(self, row: Row) -> tuple[dict[int, str], int | None]:
        if "choices" in row:
            return dict(enumerate(row["choices"])), len(row["choices"])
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
        if not self._last[stem]:
            return []
        values = [row.get(f"{stem}{number + 1}") for number in range(self._last[stem])]
        while values and values[-1] is None:
            values.pop()
        if None in values:
            message = _("{name} is empty, but a later one is not.")
            raise Fault("invalid", message.format(name=f"{stem}{values.index(None) + 1}"))
        return values


def _in_natural_order(text: str) -> list[str | int]:
    parts = re.split(r"([0-9]{1,18})", text.casefold())
    return [int(part) if index % 2 else part for index, part in enumerate(parts)]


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


def _attributes(row: Row, fields: list[str]) -> Attributes:
    return Attributes(
        band=int(_word(row, "band")) if "band" in row else UNSET,
        expected_seconds=row.get("expected_seconds", UNSET),
        add_tags=tags_in([row["tags"]]) if "tags" in row else (),
        fields={n.removeprefix("field_"): row[n] for n in fields if n in row},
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
