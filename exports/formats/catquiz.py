"""Moodle's plugin local_catquiz: the questions, and a table of parameters that refers to them."""

import json
import math
from fractions import Fraction
from typing import Any

import calibration
from exports import checks, moodle
from exports.files import Export, export_of, id_table, table
from exports.notes import Holds, readme
from exports.snapshot import Item, Snapshot

HEADER = (
    "componentid componentname label status model difficulty discrimination guessing "
    "catscalename parentscalenames json"
)
UPDATED_MANUALLY = 4
HOW_TO_LOAD = """
    1. Import questions.xml into a course's question bank, as Moodle XML.
    2. Import parameters.csv in catquiz's manager, with the semicolon as the delimiter. It finds
       the questions by their ID numbers, and makes a scale for the release with a subscale for
       each subdomain.

    The plugin rounds parameters to three or four decimals. Moodle shuffles the columns of a
    matrix, counts a doubled space inside a typed answer as a mistake, and reads typed numbers
    by the rules of the candidate's language.
"""


def export(snapshot: Snapshot) -> Export:
    snapshot = snapshot.only(
        checks.calibrated, checks.has_content, checks.machine_scorable, moodle.scorable
    )
    rows = [_row(snapshot, item) for item in snapshot.items]
    files = {
        "questions.xml": moodle.quiz(snapshot),
        "parameters.csv": table(HEADER.split(), rows, ";"),
        "items.csv": id_table(snapshot),
    }
    return export_of(snapshot, "catquiz", files | readme(snapshot, HOW_TO_LOAD, Holds.CONTENT))


def _row(snapshot: Snapshot, item: Item) -> list[Any]:
    curve = item.curve
    return [
        *(0, "question", item.id, UPDATED_MANUALLY),
        *(_model(curve), curve.b, curve.a, curve.c),
        item.subdomain.replace("|", "/"),  # the plugin's separator of scales
        snapshot.name,
        _steps(curve) if curve.max_score > 1 else None,
    ]


def _model(curve: calibration.Item) -> str:
    if curve.max_score > 1:
        return "pcm" if curve.a == 1 else "pcmgeneralized"
    if curve.c:
        return "mixedraschbirnbaum"
    return "rasch" if curve.a == 1 else "raschbirnbaum"


def _steps(curve: calibration.Item) -> str:
    """A response takes the first key at or above its grade, so the keys are rounded up.

    Moodle adds up grades of seven decimals, by which three sixths are more than a half.
    """
    point = round(Fraction(1, curve.max_score), 7)
    steps = {
        f"{min(math.ceil(score * point * 1000) / 1000, 1):.3f}": step
        for score, step in enumerate((0, *curve.steps))
    }
    return json.dumps({"intercepts": steps})
