"""From answers with credits, as other systems give them, to the bank's five formats."""

import math
import re
from collections.abc import Iterable, Sequence
from decimal import Decimal, InvalidOperation
from typing import NamedTuple

from django.utils.translation import gettext as _
from msgspec.structs import replace

from itembank.imports.banks.question import Question, unsupported
from itembank.imports.banks.remarks import Kept
from itembank.imports.parsed import Fault
from itembank.items import markup
from itembank.items.formats import (
    MAX_POINTS,
    Matrix,
    MultipleChoice,
    Response,
    ShortAnswer,
    SingleChoice,
)

GAP = "_____"


class Answer(NamedTuple):
    """An option as HTML, or a typed answer as text. Only the ratios of credits matter."""

    text: str
    credit: float


class Span(NamedTuple):
    """The numbers that earn a credit."""

    low: Decimal
    high: Decimal
    credit: float


class Bound(NamedTuple):
    value: Decimal
    is_lower: bool
    is_strict: bool


def number(text: str | None) -> Decimal:
    try:
        value = Decimal((text or "").strip())
    except InvalidOperation:
        value = Decimal("NaN")
    if not value.is_finite() or abs(value.adjusted()) > 100:
        raise Fault("invalid", _("“{value}” is not a number.").format(value=(text or "")[:40]))
    return value


def no_key() -> Fault:
    return Fault("no_key", _("No answer is marked as right."))


def no_such_option() -> Fault:
    return Fault("bad_key", _("The key names an option that does not exist."))


def check_rows(count: int) -> None:
    if count > MAX_POINTS:
        raise unsupported(_("more than {limit} gaps or rows").format(limit=MAX_POINTS))


def repeats_key(response: Response | None) -> bool:
    if not isinstance(response, SingleChoice | MultipleChoice):
        return False
    right = {response.options[index] for index in response.key_list} - {""}
    return sum(option in right for option in response.options) > len(response.key_list)


def single(question: Question, answers: Sequence[Answer]) -> SingleChoice:
    return SingleChoice(_options(answers), _best_option(question, answers))


def multiple(question: Question, answers: Sequence[Answer], *, partial: bool) -> MultipleChoice:
    key = tuple(index for index, answer in enumerate(answers) if answer.credit > 0)
    if not key:
        raise no_key()
    point = answers[key[0]].credit
    if partial and not all(math.isclose(abs(a.credit), point, rel_tol=0.02) for a in answers):
        _keep_credits(question, answers)
    return MultipleChoice(_options(answers), key, partial)


def gaps(question: Question, lists: Sequence[Sequence[Answer]], *, partial: bool) -> Response:
    """One gap is a single choice. Several with the same options are the rows of a matrix."""
    if len(lists) == 1:
        return single(question, lists[0])
    if not lists:
        raise no_key()
    options = _options(lists[0])
    if any(sorted(_options(answers)) != sorted(options) for answers in lists):
        raise unsupported(_("several gaps with different options"))
    key = tuple(options.index(answers[_best_option(question, answers)].text) for answers in lists)
    return Matrix(options, tuple(f"({n})" for n in range(1, len(lists) + 1)), key, partial)


def gap_mark(index: int, count: int) -> str:
    return GAP if count == 1 else f"({index + 1}) {GAP}"


def pairs(matches: Sequence[tuple[str, str]]) -> Matrix:
    """Rows with their right column. An empty row brings a distractor."""
    places = {column: i for i, column in enumerate(dict.fromkeys(c for _row, c in matches))}
    if not (asked := [(row, places[column]) for row, column in matches if row]):
        raise no_key()
    rows, key = zip(*asked, strict=True)
    return with_sorted_columns(Matrix(tuple(places), rows, key, partial_credit=True))


def with_sorted_columns(matrix: Matrix) -> Matrix:
    """In the order in which they were typed, the key would be the diagonal."""
    columns = sorted(matrix.options, key=lambda html: (html.casefold(), html))
    key = tuple(columns.index(matrix.options[index]) for index in matrix.key)
    return replace(matrix, options=tuple(columns), key=key)


def typed(question: Question, answers: Sequence[Answer], *, case_sensitive: bool) -> ShortAnswer:
    best = _best_credit([answer.credit for answer in answers])
    _keep_credits(question, [answer for answer in answers if 0 < answer.credit < best])
    accepted = dict.fromkeys(
        markup.printable(answer.text).strip() for answer in answers if answer.credit == best
    )
    return ShortAnswer(tuple(accepted), case_sensitive=case_sensitive)


def without_wildcards(answers: Sequence[Answer]) -> list[Answer]:
    r"""In Moodle * stands for any text, and \* for an asterisk."""
    best = max((answer.credit for answer in answers), default=0)
    for answer in answers:
        if answer.credit == best and re.search(r"(?<!\\)\*", answer.text):
            raise unsupported(_("the wildcard in the answer “{text}”").format(text=answer.text))
    return [Answer(answer.text.replace(r"\*", "*"), answer.credit) for answer in answers]


def around(value: str | None, tolerance: str | None, credit: float) -> Span:
    middle, width = number(value), abs(number(tolerance or "0"))
    return Span(middle - width, middle + width, credit)


def between(bounds: Iterable[Bound], credit: float, *, whole: bool) -> Span:
    """A strict bound makes a difference only among whole numbers."""
    ends = {}
    for bound in bounds:
        step = 1 if whole and bound.is_strict and bound.value == int(bound.value) else 0
        ends[bound.is_lower] = bound.value + (step if bound.is_lower else -step)
    if len(ends) < 2:
        raise unsupported(_("a range that is open at one end"))
    return Span(ends[True], ends[False], credit)


def numeric(question: Question, spans: Sequence[Span], unit: str = "") -> ShortAnswer:
    best = _best_credit([span.credit for span in spans])
    for span in spans:
        if 0 < span.credit < best:
            question.keep(Kept.SCORING, f"{_range(span)}: {span.credit:g}")
    widest: list[Span] = []  # without those that lie inside another
    full = [span for span in spans if span.credit == best]
    for span in sorted(full, key=lambda span: (span.low, -span.high)):
        if not widest or span.high > widest[-1].high:
            widest.append(span)
    if any(span.low > span.high for span in widest):
        raise no_key()
    widths = [float(span.high - span.low) / 2 for span in widest]
    if not math.isclose(min(widths), max(widths), rel_tol=1e-6):
        ranges = ", ".join(map(_range, widest))
        raise unsupported(_("numbers with different tolerances ({ranges})").format(ranges=ranges))
    kept = set(widest)
    accepted = (_plain((s.low + s.high) / 2) for s in dict.fromkeys(full) if s in kept)
    return ShortAnswer(tuple(accepted), widths[0], unit=markup.printable(unit))


def _range(span: Span) -> str:
    return _plain(span.low) if span.low == span.high else f"{_plain(span.low)}…{_plain(span.high)}"


def _plain(value: Decimal) -> str:
    return f"{value.normalize():f}"


def _options(answers: Sequence[Answer]) -> tuple[str, ...]:
    if len(answers) < 2:
        raise Fault("too_few_options", _("A choice item needs at least two options."))
    return tuple(answer.text for answer in answers)


def _best_credit(credits: Sequence[float]) -> float:
    if (best := max(credits, default=0)) <= 0:
        raise no_key()
    return best


def _best_option(question: Question, answers: Sequence[Answer]) -> int:
    best = _best_credit([answer.credit for answer in answers])
    right = [index for index, answer in enumerate(answers) if answer.credit == best]
    if len(right) > 1:
        raise unsupported(_("a single choice with several right options"))
    _keep_credits(question, [answer for answer in answers if answer.credit not in (0, best)])
    return right[0]


def _keep_credits(question: Question, answers: Sequence[Answer]) -> None:
    for answer in answers:
        question.keep(Kept.SCORING, f"{markup.plain(answer.text)}: {answer.credit:g}")
