"""ConQuest: anchor values, which name a parameter by its number in the run."""

from django.utils.translation import gettext_lazy as _

from exports import checks
from exports.files import Export, export_of, id_table
from exports.notes import readme
from exports.snapshot import Item, Obstacle, Snapshot

HOW_TO_LOAD = """
    ConQuest knows items by number, not by name. The data file must have the items of items.csv
    first, in that order.

        set constraints=none;
        model {model};
        import anchor_parameters << anchors.txt;

    Compare the numbers with the output of `export parameters` before you trust a run.
"""
STEPS = """
    All item locations come first, then the step deviations, without each item's last one.
    For every further item in the data file, add 1 to the numbers of the steps.
"""


def export(snapshot: Snapshot) -> Export:
    snapshot = snapshot.only(checks.calibrated, _rasch)
    locations = [(item.curve.b, f"item {item.id}") for item in snapshot.items]
    steps = [
        (step - item.curve.b, f"item {item.id} step {k}")
        for item in snapshot.items
        for k, step in enumerate(item.curve.steps[:-1], 1)
    ]
    anchors = "".join(
        f"{number} {value:.10f} /* {label} */\n"
        for number, (value, label) in enumerate(locations + steps, 1)
    )
    note = HOW_TO_LOAD.format(model="item + item*step" if steps else "item")
    files = {"anchors.txt": anchors.encode(), "items.csv": id_table(snapshot)}
    return export_of(snapshot, "conquest", files | readme(snapshot, note + STEPS * bool(steps)))


def _rasch(item: Item) -> Obstacle | None:
    if (item.curve.a, item.curve.c) == (1, 0):
        return None
    return Obstacle("not_rasch", _("It has a slope or guessing, and anchors are Rasch values."))
