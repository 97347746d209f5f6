"""What each column of a file is for."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from fnmatch import fnmatchcase

import polars as pl
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from itembank.errors import some
from itembank.imports.responses import names
from itembank.imports.tables import Table, fold
from itembank.imports.tables.table import fault

ROLES = {*names.SPELLINGS, "covariate", "ignore"}


@dataclass(frozen=True)
class Source:
    """Columns that hold answers: to the item `name`, or to those that the column `item` names."""

    name: str = ""
    item: str | None = None
    score: str | None = None
    answer: str | None = None
    may_be_scores: bool = False  # nothing says whether `answer` holds answers or scores
    out_of: float | None = None  # what full marks are called, if not the item's points
    question: str = ""  # its text, by which the item is found if its name is unknown

    @property
    def column(self) -> str:
        return self.score or self.answer or ""


class Mapped:
    """What a person said about headers and item names. A key may hold * for any text."""

    def __init__(self, columns: Mapping[str, str]) -> None:
        self._exact = {key.strip(): value.strip() for key, value in columns.items()}
        self._folded = {fold(key): value for key, value in self._exact.items() if "*" not in key}
        self._patterns = {key: value for key, value in self._exact.items() if "*" in key}

    def __call__(self, text: str) -> str | None:
        said = self._exact.get(text) or self._folded.get(fold(text))
        for pattern, value in self._patterns.items():
            if not said and fnmatchcase(text.casefold(), pattern.casefold().replace("[", "[[]")):
                said = value
        return said.lower() if said and said.lower() in ROLES else said


@dataclass
class Layout:
    """`roles` has one of `ROLES` for each column, or "answers", "private" or "unknown"."""

    kind: str
    table: Table
    mapped: Mapped
    roles: dict[str, str] = field(default_factory=dict)
    sources: list[Source] = field(default_factory=list)
    option_texts: bool = False  # answers are the options' words, not their letters
    person_parts: list[str] = field(default_factory=list)  # together they tell persons apart
    attempts: pl.Series | None = None  # where no column numbers them
    notes: list[str] = field(default_factory=list)
    faults: list[pl.DataFrame] = field(default_factory=list)

    def having(self, role: str) -> list[str]:
        return [column for column, given in self.roles.items() if given == role]

    def column(self, role: str) -> str | None:
        return next(iter(self.having(role)), None)

    @property
    def person_column(self) -> str | None:
        return next(iter(self.person_parts), None)

    def add_source(self, source: Source) -> None:
        self.sources.append(source)
        for column in filter(None, (source.item, source.score, source.answer)):
            self.roles.setdefault(column, "answers")

    def object(self, column: str | None, kind: str, message: str) -> None:
        """A fault in the header."""
        self.faults.append(fault(self.table.header_row, column, kind, message))

    def skip(self, rows: pl.Series, reason: str) -> None:
        rows = rows.fill_null(False)
        self.note_rows(self.table.rows.filter(rows), reason)
        self.table = self.table.filter(~rows)

    def note_rows(self, rows: pl.Series, reason: str) -> None:
        if len(rows):
            listed = some([str(row) for row in rows.head(8)]) + (", …" if len(rows) > 8 else "")
            note = ngettext(
                "Row {rows} was left out: {reason}.",
                "{count} rows were left out ({rows}): {reason}.",
                len(rows),
            )
            self.notes.append(note.format(reason=reason, count=len(rows), rows=listed))

    def assign_roles(self) -> None:
        """For the columns that have none yet: as the person said, or else by their header."""
        headers = dict(zip(self.table.frame.columns, self.table.headers, strict=True))
        open_ = {name: header for name, header in headers.items() if name not in self.roles}
        for column in open_:
            if (said := self.mapped(column)) in ROLES:
                self._claim(column, str(said))
        open_ = {name: header for name, header in open_.items() if name not in self.roles}
        for role in names.SPELLINGS:
            fitting = [name for name, header in open_.items() if names.plain_name(header) == role]
            # Platforms list identity fields that nobody has filled in.
            fitting.sort(key=lambda name: (self._has_gaps(name), names.rank(open_[name], role)))
            for column in fitting:
                if not self.column(role) and self.table.frame[column].is_not_null().any():
                    self.roles[column] = role
                elif any(open_.get(other) == open_[column] for other in self.having(role)):
                    self._claim(column, role)
                else:
                    self.roles[column] = "private" if role == "person" else "ignore"
        for column, header in open_.items():
            unnamed = "covariate" if header else "ignore"
            self.roles.setdefault(column, "private" if names.is_private(header) else unnamed)
        self._identify_persons()

    def _has_gaps(self, column: str) -> bool:
        return 2 * self.table.frame[column].null_count() > len(self.table.frame)

    def _claim(self, column: str, role: str) -> None:
        if role == "covariate" and names.personal(column):
            self.object(column, "column", _("Names and addresses are never stored."))
        elif role in names.SPELLINGS and (other := self.column(role)):
            message = _(
                "This and “{other}” are both the column “{role}”. Leave one out "
                "(--column HEADER=ignore)."
            )
            self.object(column, "column", message.format(other=other, role=role))
        self.roles[column] = role

    def _identify_persons(self) -> None:
        self.person_parts = self.having("person")[:1]
        personal = {names.personal(name): name for name in self.having("private")}
        for kinds in (["email"], ["name", "surname", "first name"]):
            columns = [personal[kind] for kind in kinds if kind in personal]
            if not self.person_parts and columns and not self._has_gaps(columns[0]):
                self.person_parts = columns
        self.roles |= dict.fromkeys(self.person_parts, "person")
