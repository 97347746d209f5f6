"""The ways a file says that there is no answer."""

import re
from collections.abc import Mapping
from functools import lru_cache

from itembank.imports.options import Meaning
from itembank.imports.responses.cells import Slot
from itembank.imports.tables import Aliases, Table
from itembank.items.formats import ShortAnswer, numbers_in

_words = Aliases(
    {
        "omitted": ["omit", "skipped", "no answer", "ausgelassen", "übersprungen", "keine antwort"],
        "not_reached": ["nicht erreicht"],
        "not_presented": ["not administered", "nicht vorgelegt"],
    }
)
_EMPTY = {"NA", "N/A", "n/a", "NaN", "nan", "NULL", "#N/A", "#NV", "."}
_LABELS = {
    "not_reached": "not.reached|nicht erreicht",
    "not_presented": "by design|not (administered|presented|applicable)|nicht (vorgel|administr)",
    # An answer that cannot be read earns no points, like one that was left out.
    "omitted": "omit|by intention|no (answer|response)|skipped|invalid|ausgelassen|übersprungen|"
    "keine an(gabe|twort)|nicht (bearbeitet|beantwortet|interpretierbar)|ungültig",
}


class MissingCodes:
    def __init__(self, table: Table, codes: Mapping[str, Meaning]) -> None:
        self._table = table
        self._said = {_code(text): meaning for text, meaning in codes.items()}
        self.labelled: set[tuple[str, str, str]] = set()  # text, label and meaning, as applied

    def meaning(self, slot: Slot, column: str | None, text: str | None) -> str | None:
        """A `Meaning`, "unknown" for a code that SPSS declares but does not explain, or None."""
        if text is None or column is None or slot.version is None:
            return None
        content = slot.version.content
        meaning: str | None = self._said.get(_code(text)) if self._said else None
        meaning = meaning or _words(text) or ("not_presented" if text in _EMPTY else None)
        if meaning:
            typed = isinstance(content.response, ShortAnswer) and column == slot.source.answer
            right = typed and content.response and content.response.score(text)
            return None if right and not slot.source.may_be_scores else meaning
        declared = text in self._table.missing.get(column, ())
        label = self._table.labels.get(column, {}).get(text, "")
        possible = range(max(content.max_score, len(content.options)) + 1)
        if declared or (label and whole_number(text) not in possible):
            for meaning, pattern in _LABELS.items():
                if re.search(pattern, label, re.IGNORECASE):
                    self.labelled.add((text, label, meaning))
                    return meaning
        return "unknown" if declared else None

    @property
    def of_empty_cells(self) -> str:
        return self._said.get("", "not_presented")


@lru_cache(maxsize=1000)
def first_number(text: str) -> float | None:
    return next(iter(numbers_in(text.removeprefix("'"))), None)


def whole_number(text: str) -> int | None:
    number = first_number(text)
    return int(number) if number is not None and number.is_integer() else None


def _code(text: str) -> str:
    number = whole_number(text)
    return text.strip().casefold() if number is None else str(number)
