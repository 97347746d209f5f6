"""An import's result, which accounts for every slide and row."""

from collections import Counter
from typing import Any

from django.utils.translation import gettext as _

from itembank.errors import Refusal
from itembank.imports.items.plan import Plan
from itembank.imports.parsed import Place, Problem
from itembank.items.content import Content
from itembank.items.markup import plain, printable

PROBLEMS_IN_MESSAGE = 5
NO_COUNTS = {"created": 0, "updated": 0, "unchanged": 0}


def result_of(plan: Plan, *, with_content: bool = False) -> dict[str, Any]:
    items = [
        {
            "id": change.id,
            "source_id": change.item.facts.source_id
            or (change.version.item.source_id if change.version else ""),
            "title": printable(change.holder.title),
            "outcome": change.outcome,
            **_at(change.item.place),
            **({"content": _as_read(change.holder.content)} if with_content else {}),
        }
        for change in plan.changes
    ]
    return {
        **NO_COUNTS,
        **Counter(item["outcome"] for item in items),
        "problems": [
            {
                **_at(p.place),
                "kind": p.kind,
                "message": short(p.message),
                "id": p.id and short(p.id),
            }
            for p in _problems(plan)
        ],
        "skipped": [
            {**_at(one.place), "reason": one.reason}
            for one in sorted(plan.rest.skipped, key=lambda one: _order(one.place))
        ],
        "items": items,
        "notes": list(map(printable, plan.rest.notes)),
    }


def _as_read(content: Content) -> dict[str, Any]:
    return {
        "format": content.format,
        "text": short(content.text),
        "options": [short(plain(option)) for option in content.options],
        "key": content.response.key_list if content.response else [],
    }


def refusal_of(plan: Plan) -> Refusal:
    """Names each different cause once, so that a repeated one does not hide the others."""
    problems = _problems(plan)
    first: dict[str, Problem] = {}
    for problem in problems:
        first.setdefault(problem.message, problem)
    lines = [
        f"{p.place}{f' ({p.id[:60]})' if p.id else ''}: {short(p.message)}"
        for p in list(first.values())[:PROBLEMS_IN_MESSAGE]
    ]
    if rest := len(problems) - len(lines):
        lines.append(_("Further problems: {count}.").format(count=rest))
    lines.append(
        _("Nothing was imported. Mend the file, or skip the faulty items (--skip-faulty).")
    )
    return Refusal(printable("\n".join(lines)), **result_of(plan) | NO_COUNTS)


def refusal_of_file(refusal: Refusal) -> Refusal:
    """A file that cannot be read at all, in the shape of every other result."""
    problem = {"file": None, "kind": "unreadable", "message": printable(str(refusal)), "id": None}
    empty = {**NO_COUNTS, "problems": [problem], "skipped": [], "items": [], "notes": []}
    return Refusal(printable(str(refusal)), **refusal.details | empty)


def short(text: str) -> str:
    """A message can quote a cell of any length."""
    return printable(text if len(text) <= 700 else f"{text[:400]} … {text[-200:]}")


def _problems(plan: Plan) -> list[Problem]:
    return sorted(plan.rest.problems, key=lambda problem: _order(problem.place))


def _order(place: Place) -> tuple[str, int]:
    return place.file, place.slide or place.row or 0


def _at(place: Place) -> dict[str, Any]:
    if place.further_slides:
        return {"file": place.file, "slide": place.slide, "further_slides": [*place.further_slides]}
    if place.slide:
        return {"file": place.file, "slide": place.slide}
    return {"file": place.file, "row": place.row}
