"""The five response formats, and the one place where an answer is scored.

A raw answer is text: "B" for single choice, "A,C" for multiple choice, a column letter for each
row of a matrix ("A,-,B", with - for a row left open), or what the person typed.
"""

import math
import re
import unicodedata
from collections.abc import Callable, Mapping, Sequence
from decimal import Decimal
from string import ascii_uppercase as LETTERS
from typing import Any, Self

from django.utils.translation import gettext as _
from msgspec import Struct
from msgspec.structs import replace

MAX_POINTS = 50


class Format(
    Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True, tag_field="format"
):
    """Building a format that breaks its rules raises ValueError, as does `read` on a bad answer."""

    @property
    def name(self) -> str:
        return str(self.__struct_config__.tag)

    @property
    def max_score(self) -> int:
        return 1

    @property
    def key_list(self) -> list[Any]:
        """Option indexes from 0, a column for each row, or the accepted texts."""
        raise NotImplementedError

    @property
    def key_text(self) -> str:
        """The key as a person would type it."""
        raise NotImplementedError

    def with_key(self, text: str) -> Self:
        """The same response with another key, given like `key_text`."""
        raise NotImplementedError

    def read(self, answer: str) -> str:
        """The answer in its one standard spelling."""
        return answer.strip()

    def score(self, answer: str) -> int | None:
        """None where only a person can score."""
        raise NotImplementedError

    def answer_in(self, fields: Mapping[str, list[str]]) -> str:
        """The raw answer for what was entered in the candidate's view."""
        rows = [fields.get(f"row{n}", ["-"])[0] for n in range(len(getattr(self, "rows", ())))]
        return ",".join(rows or fields.get("answer", []))

    def score_form(self, fields: Mapping[str, list[str]]) -> int | None:
        """Scores what was entered in the candidate's view."""
        try:
            return self.score(self.answer_in(fields))
        except ValueError:  # nothing was ticked
            return 0

    def map_html(self, change: Callable[[str], str]) -> Self:
        lists = (name for name in ("options", "rows") if name in self.__struct_fields__)
        return replace(self, **{name: tuple(map(change, getattr(self, name))) for name in lists})


class Choice(Format, frozen=True):
    """An option is HTML, and empty where the content is kept elsewhere."""

    options: tuple[str, ...]

    @property
    def key_text(self) -> str:
        return _spell(self.key_list)

    def read(self, answer: str) -> str:
        return _spell(self.chosen(answer))

    def chosen(self, answer: str) -> list[Any]:
        """The answer in the form of `key_list`."""
        raise NotImplementedError

    def _check_key(self) -> None:
        if not 2 <= len(self.options) <= len(LETTERS):
            raise ValueError(_("An item needs from 2 to 26 options."))
        if not self.key_list or not set(self.key_list) <= set(range(len(self.options))):
            raise ValueError(_("The key must name one of the options."))

    def _indexes(self, answer: str) -> list[int | None]:
        letters = LETTERS[: len(self.options)]
        marks = re.sub(r"[\s,;|/+.()]", "", answer.upper())
        if not marks or not set(marks) <= set(letters + "-"):
            raise ValueError(
                _("“{answer}” is not among the options A to {last}.").format(
                    answer=answer, last=letters[-1]
                )
            )
        return [None if mark == "-" else letters.index(mark) for mark in marks]


class SingleChoice(Choice, frozen=True, tag="single_choice"):
    key: int

    def __post_init__(self) -> None:
        self._check_key()

    @property
    def key_list(self) -> list[int]:
        return [self.key]

    def with_key(self, text: str) -> Self:
        return replace(self, key=self.chosen(text)[0])

    def chosen(self, answer: str) -> list[int]:
        match self._indexes(answer):
            case [int(index)]:
                return [index]
        raise ValueError(_("“{answer}” is not a single option.").format(answer=answer))

    def score(self, answer: str) -> int:
        return int(self.chosen(answer) == self.key_list)


class MultipleChoice(Choice, frozen=True, tag="multiple_choice"):
    """With partial credit each right tick earns a point and each wrong one costs one, down to 0."""

    key: tuple[int, ...]
    partial_credit: bool = False

    def __post_init__(self) -> None:
        self._check_key()
        if list(self.key) != sorted(set(self.key)):
            raise ValueError(_("The key must list each right option once, in order."))

    @property
    def max_score(self) -> int:
        return len(self.key) if self.partial_credit else 1

    @property
    def key_list(self) -> list[int]:
        return list(self.key)

    def with_key(self, text: str) -> Self:
        return replace(self, key=tuple(self.chosen(text)))

    def chosen(self, answer: str) -> list[int]:
        if ticked := sorted({index for index in self._indexes(answer) if index is not None}):
            return ticked
        raise ValueError(_("“{answer}” names no option.").format(answer=answer))

    def score(self, answer: str) -> int:
        ticked, key = set(self.chosen(answer)), set(self.key)
        if self.partial_credit:
            return max(len(ticked & key) - len(ticked - key), 0)
        return int(ticked == key)


class Matrix(Choice, frozen=True, tag="matrix"):
    """The options head the columns. With partial credit each right row earns a point."""

    rows: tuple[str, ...]
    key: tuple[int, ...]
    partial_credit: bool = False

    def __post_init__(self) -> None:
        self._check_key()
        if not len(self.key) == len(self.rows) <= MAX_POINTS:
            raise ValueError(_("A matrix has up to 50 rows, and its key one column for each."))

    @property
    def max_score(self) -> int:
        return len(self.rows) if self.partial_credit else 1

    @property
    def key_list(self) -> list[int]:
        return list(self.key)

    def with_key(self, text: str) -> Self:
        return replace(self, key=tuple(self.chosen(text)))

    def chosen(self, answer: str) -> list[int | None]:
        columns = self._indexes(answer)
        if len(columns) != len(self.rows):
            raise ValueError(
                _("“{answer}” needs one letter, or -, for each of the {count} rows.").format(
                    answer=answer, count=len(self.rows)
                )
            )
        return columns

    def score(self, answer: str) -> int:
        right = sum(given == key for given, key in zip(self.chosen(answer), self.key, strict=True))
        return right if self.partial_credit else int(right == len(self.rows))


class ShortAnswer(Format, frozen=True, tag="short_answer"):
    """Right is any accepted text or, with a tolerance, any number that close to an accepted one."""

    accepted: tuple[str, ...]
    tolerance: float | None = None
    case_sensitive: bool = False
    unit: str = ""  # plain text after the answer box

    def __post_init__(self) -> None:
        if not self.accepted or not all(text.strip() for text in self.accepted):
            raise ValueError(_("A short answer needs at least one accepted answer."))
        if self.tolerance is not None and not (
            0 <= self.tolerance < math.inf and all(map(numbers_in, self.accepted))
        ):
            raise ValueError(_("A tolerance is 0 or more, and needs numbers as accepted answers."))

    @property
    def key_list(self) -> list[str]:
        return list(self.accepted)

    @property
    def key_text(self) -> str:
        return " | ".join(self.accepted)

    def with_key(self, text: str) -> Self:
        return replace(self, accepted=tuple(part.strip() for part in text.split("|")))

    def score(self, answer: str) -> int:
        if self.tolerance is None:
            return int(self.comparable(answer) in map(self.comparable, self.accepted))
        # In decimals, so that a number on the limit is within it at any order of magnitude.
        keys = [Decimal(repr(numbers_in(key)[0])) for key in self.accepted]
        given = [Decimal(repr(number)) for number in numbers_in(answer)]
        limit = Decimal(repr(self.tolerance))
        return int(any(abs(number - key) <= limit for number in given for key in keys))

    def comparable(self, text: str) -> str:
        text = " ".join(unicodedata.normalize("NFC", text).split())
        return text if self.case_sensitive else text.lower()


class Essay(Format, frozen=True, tag="essay"):
    points: int = 1

    def __post_init__(self) -> None:
        check_points(self.points)

    @property
    def max_score(self) -> int:
        return self.points

    @property
    def key_list(self) -> list[str]:
        return []

    @property
    def key_text(self) -> str:
        return ""

    def with_key(self, text: str) -> Self:
        raise ValueError(_("An essay has no key."))

    def score(self, answer: str) -> None:
        return None


Response = SingleChoice | MultipleChoice | Matrix | ShortAnswer | Essay


def check_points(points: int) -> None:
    if not 1 <= points <= MAX_POINTS:
        raise ValueError(_("An item is worth from 1 to {limit} points.").format(limit=MAX_POINTS))


def numbers_in(text: str) -> list[float]:
    """What a typed number can mean. Candidates get the benefit of the doubt over "1,250"."""
    text = "".join(text.split()).replace("−", "-")
    readings = []
    if re.fullmatch(r"[-+]?(\d+[.,]?\d*|[.,]\d+)([eE][-+]?\d{1,3})?", text):
        readings.append(float(text.replace(",", ".")))
    if re.fullmatch(r"[-+]?[1-9]\d{0,2}(,\d{3})+(\.\d+)?", text):
        readings.append(float(text.replace(",", "")))
    return list(filter(math.isfinite, readings))


def _spell(indexes: Sequence[int | None]) -> str:
    return ",".join("-" if index is None else LETTERS[index] for index in indexes)
