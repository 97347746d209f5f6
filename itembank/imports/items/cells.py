"""Laying a table row's cells over an item's content. What the row does not bring stays."""

import re
from collections.abc import Iterable, Sequence
from string import ascii_uppercase as LETTERS
from typing import Any

from django.utils.translation import gettext as _
from msgspec.structs import replace

from itembank.imports.facts import Cells
from itembank.imports.items.keys import read_key
from itembank.imports.parsed import Fault
from itembank.items import markup
from itembank.items.content import Content
from itembank.items.formats import (
    Choice,
    Essay,
    Matrix,
    MultipleChoice,
    Response,
    ShortAnswer,
    SingleChoice,
    numbers_in,
)

_CHOICE_CELLS = {"options", "option_count", "key"}
_USED_BY = {
    "single_choice": _CHOICE_CELLS,
    "multiple_choice": _CHOICE_CELLS,
    "matrix": _CHOICE_CELLS | {"rows"},
    "short_answer": {"key", "tolerance", "unit"},
    "essay": set(),
}
_UNUSED_BY = {name: sorted(set().union(*_USED_BY.values()) - own) for name, own in _USED_BY.items()}
_LISTS_OPTIONS = re.compile(r"(?i)(?:<br>|<p>| )\(?a[.)] .+(?:<br>|<p>| )\(?b[.)] ")


def overlay(base: Content, cells: Cells) -> Content:
    if cells == Cells():
        return base
    try:
        response = _response(base, cells)
        content = replace(
            base,
            pages=base.pages if _adds_nothing(cells.pages, base.pages) else cells.pages,
            question=_newer(cells.question, base.question),
            instruction=_newer(cells.instruction, base.instruction),
            response=response,
            points=1 if response else cells.max_score or base.points,
        )
    except ValueError as error:
        raise Fault("invalid", str(error)) from error
    if cells.max_score not in (None, content.max_score):
        raise Fault(
            "invalid",
            _("max_score is {given}, but this {format} item is worth {points}.").format(
                given=cells.max_score, format=content.format, points=content.max_score
            ),
        )
    content = content.sanitised()
    is_outdated = content.slides and content.html != base.html
    return replace(content, slides=()) if is_outdated else content


def _adds_nothing(given: Sequence[str], held: Sequence[str]) -> bool:
    """A cell cannot hold pictures or emphasis, so the same words leave those in place."""
    new, old = "<br>".join(given), "<br>".join(held)
    if not old:
        return not new
    is_richer = re.search(r"<(?!/|p>|br>)", old) and "<math" not in new
    return not new or bool(
        is_richer and markup.plain(new) in (markup.plain(old), markup.legible(old))
    )


def _newer(given: str, held: str) -> str:
    return held if held and _adds_nothing([given], [held]) else given


def options_of(base: Content, cells: Cells) -> tuple[str, ...]:
    count = cells.option_count or max(len(base.options), len(cells.options))
    texts = cells.options or (base.options if any(base.options) else ())
    if count > len(LETTERS) or len(texts) > count:
        raise Fault("invalid", _("The options must be as many as stated, and 26 at most."))
    known = dict(enumerate(base.options))
    known |= {i: _newer(text, known.get(i, "")) for i, text in enumerate(cells.options) if text}
    if known and (missing := [index for index in range(count) if index not in known]):
        raise Fault("invalid", _("Option {letter} is empty.").format(letter=LETTERS[missing[0]]))
    return tuple(known.get(index, "") for index in range(count))


def _response(base: Content, cells: Cells) -> Response | None:
    name = cells.format or base.format or _implied_format(cells)
    if not name:
        return None
    if stray := [cell for cell in _UNUSED_BY[name] if getattr(cells, cell) not in (None, "", ())]:
        raise Fault(
            "invalid",
            _("The format {format} has no use for {cells}. Correct the one or the other.").format(
                format=name, cells=", ".join(stray)
            ),
        )
    if name == "essay":
        return Essay(cells.max_score or base.max_score)
    if name == "short_answer":
        return _short_answer(base, cells)
    return _choice(name, base, cells)


def _implied_format(cells: Cells) -> str:
    if cells.rows:
        return "matrix"
    if cells.options or cells.option_count:
        return "single_choice"
    if re.fullmatch(r"\(?[A-Za-z][).]?([,; ]+[A-Za-z]\)?)*", cells.key):
        raise Fault(
            "too_few_options",
            _(
                "The key “{key}” looks like an option, but there are none. Give the options, "
                "their number in the column options, or the format short_answer."
            ).format(key=cells.key),
        )
    if _LISTS_OPTIONS.search(cells.question[:5000]):
        raise Fault(
            "too_few_options",
            _(
                "The question seems to hold its options. Move them to the columns option_a, "
                "option_b and so on, or give the format short_answer or essay."
            ),
        )
    if cells.question and not cells.key:
        raise _no_key()
    return "short_answer" if cells.key else ""


def _no_key() -> Fault:
    return Fault("no_key", _("The item has no key. Give one, or the format essay."))


def _short_answer(base: Content, cells: Cells) -> ShortAnswer:
    accepted = tuple(filter(None, (part.strip() for part in cells.key.split("|"))))
    changes: dict[str, Any] = {
        "accepted": accepted or None,
        "tolerance": cells.tolerance,
        "case_sensitive": cells.case_sensitive,
        "unit": cells.unit or None,
    }
    changes = {name: value for name, value in changes.items() if value is not None}
    if isinstance(base.response, ShortAnswer):
        return replace(base.response, **changes)
    if not accepted:
        raise _no_key()
    if cells.tolerance is not None and any(len(numbers_in(text)) > 1 for text in accepted):
        raise Fault(
            "ambiguous_key",
            _(
                "The comma in the key “{key}” can mark decimals or thousands. Leave it out or "
                "use a point."
            ).format(key=cells.key),
        )
    if all(len(numbers_in(text)) == 1 and not re.match(r"0\d", text) for text in accepted):
        changes.setdefault("tolerance", 0.0)  # so that 2,50 counts where the key is 2.5
    return ShortAnswer(**changes)


def _choice(name: str, base: Content, cells: Cells) -> Response:
    options = options_of(base, cells)
    if len(options) < 2:
        raise Fault("too_few_options", _("A choice item needs at least two options."))
    key = read_key(cells.key, options) if cells.key else _kept_key(base, options)
    if name == "single_choice" and len(key) == 1:
        return SingleChoice(options, key[0])
    if name == "single_choice" and cells.format:
        raise Fault(
            "bad_key",
            _("The key “{key}” is not one option, but the format is single_choice.").format(
                key=cells.key or ",".join(LETTERS[index] for index in key)
            ),
        )
    partial = cells.partial_credit
    if partial is None:
        kept = getattr(base.response, "partial_credit", False)
        partial = cells.max_score > 1 if cells.max_score else kept
    if name == "matrix":
        rows = base.rows if _adds_nothing(cells.rows, base.rows) else cells.rows
        if not cells.key and _has_moved(base.rows, rows, range(len(base.rows))):
            raise Fault("no_key", _("The rows have moved. Give the key as well."))
        return Matrix(options, rows or ("",) * len(key), key, partial)
    if len(set(key)) < len(key):  # such as 0,1,0,1
        message = _("The key “{key}” names an option twice. Give the letters of the right ones.")
        raise Fault("bad_key", message.format(key=cells.key))
    return MultipleChoice(options, tuple(sorted(key)), partial)


def _kept_key(base: Content, options: tuple[str, ...]) -> tuple[int, ...]:
    if not isinstance(base.response, Choice):
        raise _no_key()
    if _has_moved(base.options, options, base.response.key_list):
        raise Fault("no_key", _("The right option has moved. Give the key as well."))
    return tuple(base.response.key_list)


def _has_moved(before: Sequence[str], after: Sequence[str], indexes: Iterable[int]) -> bool:
    """Whether the words at one of the indexes now stand at another place."""
    words = [markup.plain(html) for html in after]
    held = ((index, markup.plain(before[index])) for index in indexes)
    return any(old and old in words and words[at : at + 1] != [old] for at, old in held)
