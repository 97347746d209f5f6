"""What each distinct entry means: a state with an answer or a score, or a fault."""

import re
from collections import Counter, defaultdict
from functools import cache
from string import ascii_uppercase as LETTERS
from typing import NamedTuple

from django.utils.translation import gettext as _

from itembank.imports.options import ResponseOptions
from itembank.imports.responses.cells import Entry, Slot
from itembank.imports.responses.digits import ANSWERS, SCORES, UNCLEAR, settle_digits
from itembank.imports.responses.flags import if_missing
from itembank.imports.responses.layout import Layout
from itembank.imports.responses.missing import MissingCodes, first_number, whole_number
from itembank.imports.tables import Aliases
from itembank.imports.tables.table import shorten
from itembank.items import markup
from itembank.items.formats import Choice, Essay, MultipleChoice, numbers_in
from itembank.items.models import ItemVersion

_verdict = Aliases(
    {
        "1": ["true", "wahr", "correct", "right", "richtig"],
        "0": ["false", "falsch", "incorrect", "wrong"],
    }
)
_ROUNDING = 0.0051  # platforms print marks with two decimals


class Value(NamedTuple):
    """`state` is a stored one, "not_presented" or "ignored"."""

    state: str
    answer: str | None = None
    score: int | None = None


class Fault(Exception):
    def __init__(self, kind: str, column: str | None, text: str | None, message: str) -> None:
        self.kind, self.column, self.text, self.message = kind, column, text, message


class Interpreter:
    def __init__(self, layout: Layout, entries: list[Entry], options: ResponseOptions) -> None:
        self._layout, self._options = layout, options
        self.missing = MissingCodes(layout.table, options.missing_codes)
        self._option_letters = cache(_option_letters)
        self.read_option_numbers = False
        texts: dict[Slot, Counter[str]] = defaultdict(Counter)
        for slot, _score, answer, cells in entries:
            unscored = answer and slot.version and not (slot.source.score or layout.option_texts)
            if answer and unscored and not self.missing.meaning(slot, slot.source.answer, answer):
                texts[slot][answer] += cells
        self._digits = settle_digits(texts, options)

    def __call__(self, entry: Entry) -> Value | Fault:
        try:
            return self._value(entry.slot, entry.score, entry.answer)
        except Fault as fault:
            return fault.with_traceback(None)

    def _value(self, slot: Slot, score: str | None, answer: str | None) -> Value:
        source, version = slot.source, slot.version
        if slot.problem:
            kind, message = slot.problem
            raise Fault(kind, source.item or source.answer or source.score, None, message)
        if not version:
            return Value("ignored")
        if score is None and answer is None:
            return Value(self.missing.of_empty_cells)
        no_score = self._missing(slot, source.score, score)
        no_answer = self._missing(slot, source.answer, answer)
        points = None if score is None or no_score else self._points(slot, version, score)
        if answer is None or no_answer:
            if points is None or (points == 0 and no_answer in ("omitted", "not_reached")):
                states = [state for state in (no_answer, no_score) if state != "not_presented"]
                return Value(next(filter(None, states), "not_presented"))
            if no_answer in (None, "not_presented"):
                return Value("answered", None, points)
        elif no_score in (None, "not_presented"):
            return self._answered(slot, version, answer, points)
        message = _("The answer “{answer}” and the score “{score}” contradict each other.")
        shown = message.format(answer=shorten(answer or ""), score=shorten(score or ""))
        raise Fault("contradiction", source.score, None, shown)

    def _missing(self, slot: Slot, column: str | None, text: str | None) -> str | None:
        meaning = self.missing.meaning(slot, column, text)
        if meaning == "unknown":
            message = _("“{value}” is declared as missing, but not why.").format(value=text)
            raise Fault("missing_code", column, text, f"{message} {if_missing(text or '')}")
        return meaning

    def _answered(self, slot: Slot, version: ItemVersion, text: str, points: int | None) -> Value:
        column, response = slot.source.answer, version.content.response
        digits = self._digits.get(slot, ANSWERS)
        if points is not None and self._options.values == SCORES:
            return Value("answered", None, points)
        if digits != ANSWERS and (not isinstance(response, Choice) or numbers_in(text)):
            if digits == UNCLEAR and _could_be_either(version, text):
                message = _(
                    "Digits could be scores or answers such as option numbers here. Say which "
                    "(--values scores or --values options), or what a code means (--missing)."
                )
                raise Fault("values", column, None, message)
            return Value("answered", None, self._points(slot, version, text))
        if response is None or isinstance(response, Essay):
            if points is not None:
                return Value("answered", text, points)
            message = _(
                "{item} has no key, so its answers need a score. Add a column “score”, or say "
                "that these are scores (--values scores)."
            )
            raise Fault("needs_score", column, None, message.format(item=version.label))
        answer: str | None = text
        if isinstance(response, Choice):
            answer = self._choice(slot, version, response, text, points)
        if answer is not None and points not in (None, by_key := response.score(answer)):
            message = _(
                "The key of {item} gives this answer {by_key}, but the file gives {points}. "
                "Correct the key, or take only the scores (--values scores)."
            ).format(item=version.label, by_key=by_key, points=points)
            raise Fault("contradiction", slot.source.score, None, message)
        return Value("answered", answer, points)

    def _choice(
        self, slot: Slot, version: ItemVersion, response: Choice, text: str, points: int | None
    ) -> str | None:
        """None where a platform words an answer in its own way, and the score will do."""
        by_words = self._letters_by_words(response, text)
        spelt = by_words if self._layout.option_texts else _letters_by_numbers(text, response)
        if spelt is None and self._layout.option_texts and points is not None:
            return None
        self.read_option_numbers |= bool(spelt) and not self._layout.option_texts
        try:
            if spelt is None and self._layout.option_texts:
                raise ValueError(
                    _("“{answer}” is none of the options.").format(answer=shorten(text))
                )
            return response.read(spelt or (by_words if len(text) > 1 else None) or text)
        except ValueError as error:
            cause = str(error).replace(text, shorten(text))
            message = f"{version.label}: {cause} {if_missing(text)}"
            raise Fault("answer", slot.source.answer, text, message) from error

    def _letters_by_words(self, response: Choice, text: str) -> str | None:
        letters = self._option_letters(response)
        parts = [[text]]
        if isinstance(response, MultipleChoice):
            parts += [text.split(";"), re.split(r"(?<!\\),", text)]
        for texts in parts:
            found = [letters.get(_comparable(part.replace("\\,", ","))) for part in texts]
            # Outside a platform's report, "A,C" means letters even if options read A and C.
            if all(found) and (self._layout.option_texts or not _reads(response, text)):
                return ",".join(map(str, found))
        return None

    def _points(self, slot: Slot, version: ItemVersion, text: str) -> int:
        top, lowest, out_of = version.max_score, self._options.lowest_score, slot.source.out_of
        if top == 1 and (verdict := _verdict(text)) and not numbers_in(text):
            return int(verdict)
        if (number := first_number(text)) is not None:
            scale = top / out_of if out_of else 1
            points, slack = (number - lowest) * scale, _ROUNDING * scale if out_of else 0
            if -slack <= points <= top + slack and abs(points - round(points)) <= slack:
                return round(points)
        message = _(
            "“{value}” is no score of {item}, which takes whole points from {low} to {top}."
        )
        hints = [
            message.format(value=shorten(text), item=version.label, low=lowest, top=top + lowest)
        ]
        if out_of and out_of != top:
            hints.append(_("The file's {marks:g} count as full points.").format(marks=out_of))
        if slot.source.may_be_scores and _could_be_an_answer(version, text):
            hints.append(_("If the cells are answers, say so (--values options)."))
        if whole_number(text) == top + 1 and not lowest and not out_of:
            hints.append(_("If scores count from 1, say so (--lowest-score 1)."))
        if whole_number(text) is not None or not numbers_in(text):
            hints.append(if_missing(text))
        raise Fault("score", slot.source.column, text, " ".join(hints))


def _could_be_an_answer(version: ItemVersion, text: str) -> bool:
    if (options := version.content.options) and (number := whole_number(text)) is not None:
        return 1 <= number <= len(options)
    return bool(version.format) and version.content.machine_scorable


def _could_be_either(version: ItemVersion, text: str) -> bool:
    return whole_number(text) in range(max(version.max_score, len(version.content.options)) + 1)


def _letters_by_numbers(text: str, response: Choice) -> str | None:
    if isinstance(response, MultipleChoice) or not text.endswith((".0", ",0")):
        parts = re.split(r"[\s,;|/+]+", text)
    else:
        parts = [text[:-2]]
    count = len(response.options)
    letters = {str(number + 1): LETTERS[number] for number in range(count)} | {"-": "-"}
    found = [letters.get(part) for part in parts]
    return ",".join(map(str, found)) if all(found) and text != "-" else None


def _option_letters(response: Choice) -> dict[str, str]:
    texts = [_comparable(markup.plain(option)) for option in response.options]
    return {text: LETTERS[index] for index, text in enumerate(texts) if texts.count(text) == 1}


def _comparable(text: str) -> str:
    return " ".join(text.split()).casefold()


def _reads(response: Choice, text: str) -> bool:
    try:
        return bool(response.read(text))
    except ValueError:
        return False
