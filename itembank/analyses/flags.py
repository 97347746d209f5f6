"""What each flag means in plain words, and the tasks that flags open."""

from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from django.utils.translation import gettext_lazy as _

from itembank.items.models import ItemVersion, Status
from itembank.reviews.models import Task


class Flag(NamedTuple):
    """`reason` is filled from the item's row. Something is wrong with a `grave` flag's item."""

    label: Any
    reason: Any
    grave: bool = False


MISKEY = "likely_miskey"
# The gravest first.
FLAGS = {
    MISKEY: Flag(
        _("Wrong key?"),
        _("The key may be wrong: the stronger candidates chose {proposed_key}, not {key}."),
        grave=True,
    ),
    "negative_slope": Flag(
        _("Reversed"),
        _("Stronger candidates do no better than weaker ones (slope {a:.2f}). Check the key."),
        grave=True,
    ),
    "dif": Flag(
        _("DIF"),
        _(
            "At equal ability its difficulty for {focal} differs by {difference:+.2f} logits from "
            "that for {reference}. Check whether its content favours a group."
        ),
        grave=True,
    ),
    "misfit": Flag(
        _("Misfit"),
        _("Its answers follow ability less closely than the model expects (infit {infit:.2f})."),
        grave=True,
    ),
    "attractive_distractor": Flag(
        _("Tempting option"), _("The wrong option {attractive} draws the stronger candidates.")
    ),
    "low_item_total": Flag(
        _("Weak"),
        _(
            "It does little to tell stronger from weaker candidates "
            "(item-total correlation {corrected_item_total:.2f})."
        ),
    ),
    "too_hard": Flag(_("Hard"), _("Only {p:.0%} of the candidates got full marks.")),
    "too_easy": Flag(_("Easy"), _("As many as {p:.0%} of the candidates got full marks.")),
    "low_slope": Flag(
        _("Flat"), _("It hardly tells stronger from weaker candidates (slope {a:.2f}).")
    ),
    "dependent": Flag(
        _("Dependent"),
        _("Its answers go with those to {depends_on} more than ability explains."),
    ),
    "differs_from_bank": Flag(
        _("Moved"), _("It differs from its banked difficulty, so the link does not rest on it.")
    ),
    "drifting": Flag(
        _("Drifting"),
        _(
            "The drift watch doubts it, and this estimate may blend answers from before and "
            "after a change."
        ),
    ),
    "change_accepted": Flag(
        _("Change accepted"),
        _("A maintainer accepted its change and chose to keep its parameters."),
    ),
    "few_answers": Flag(_("Few answers"), _("{n} answers are too few for a firm estimate.")),
    "imprecise": Flag(_("Imprecise"), _("The answers leave its difficulty wide open.")),
    "untested": Flag(
        _("Not tested"), _("Fewer than two of the groups gave it both right and wrong answers.")
    ),
    "no_answers": Flag(_("No answers"), _("It has no answers that count here.")),
    "all_right": Flag(_("All right"), _("Everybody got full marks, which gives no estimate.")),
    "all_wrong": Flag(_("All wrong"), _("Nobody got a point, which gives no estimate.")),
    "empty_category": Flag(
        _("Unused score"), _("One of its scores never occurred, which gives no estimate.")
    ),
    "runaway": Flag(
        _("No estimate"),
        _("Its slope grew without bound. Use the priors, or gather more answers."),
    ),
}
TASK_FLAGS = (MISKEY, "negative_slope", "dif", "misfit", "attractive_distractor", "low_item_total")


def flagged(row: Mapping[str, Any], flags: Iterable[str]) -> dict[str, Any]:
    """The row with its `flags`, gravest first, and their `reasons`."""
    raised = sorted(flags, key=list(FLAGS).index)
    reasons = [str(FLAGS[flag].reason).format(**row) for flag in raised]
    return {**row, "flags": raised, "reasons": reasons}


def tasks_for(
    version: ItemVersion,
    row: Mapping[str, Any],
    kinds: Iterable[str],
    evidence: str,
    **details: Any,
) -> list[Task]:
    """One task at most, named after the gravest of the row's flags that is among `kinds`."""
    reasons = dict(zip(row["flags"], row["reasons"], strict=True))
    due = [flag for flag in reasons if flag in kinds]
    if not due or version.status == Status.RETIRED:
        return []
    reason = " ".join(reasons[flag] for flag in due) + f" (N = {row['n']})"
    return [
        Task(version=version, kind=due[0], reason=reason, evidence=evidence[:200], details=details)
    ]
