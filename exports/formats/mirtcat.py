"""mirtCAT: slope-intercept parameters, and questions for its web interface."""

import base64
import re
from html import escape
from importlib.resources import files
from itertools import accumulate
from typing import Any

import calibration
from exports import checks
from exports.choices import option_ids, option_table
from exports.files import Export, export_of, id_table, json_file, table
from exports.notes import Holds, readme
from exports.snapshot import Item, Snapshot
from itembank.items import markup
from itembank.items.formats import MultipleChoice, ShortAnswer, SingleChoice, numbers_in

HOW_TO_LOAD = """
    parameters.csv has mirt's slopes and intercepts: d is -a b, g the guessing and u the upper
    asymptote. items.csv names the items, in the same order. load.R reads them with pool.json,
    which has the subdomains, enemies, Sympson-Hetter chances, questions and keys.

        source("load.R", chdir = TRUE)
        # Simulate with every item:
        mirtCAT(mo = mo, design = design, method = method, criteria = "MI", start_item = "MI",
                local_pattern = generate_pattern(mo, Theta = 0))
        # Give the test in a browser, with the items that mirtCAT can show:
        do.call(mirtCAT, web_test())

    The design has the release's length and stopping rules. Change them as in
    web_test(max_items = 20). With a pass mark, mirtCAT ignores the limit on the standard error.
    mirt needs at least three items to build a model.
    options.csv leads from the stored responses to the options' letters.
"""
NOT_SHOWN = """
    These items have parameters but are not in the web test, as their content is kept elsewhere,
    they hold audio or video, or they are matrices or essays: {ids}.
"""


def export(snapshot: Snapshot) -> Export:
    snapshot = snapshot.only(checks.calibrated)
    parameters = [_parameters(item.curve) for item in snapshot.items]
    header = list(dict.fromkeys(name for row in parameters for name in row))
    rows = {item.id: row for row, item in enumerate(snapshot.items, 1)}
    items = [{"subdomain": i.subdomain, "question": _question(snapshot, i)} for i in snapshot.items]
    pool = {
        "adaptive": snapshot.is_pool,
        "mean": snapshot.population.mean,
        "variance": snapshot.population.variance,
        "start": snapshot.start_theta,
        "method": snapshot.test.estimator.upper(),
        "stopping": _stopping(snapshot),
        "shares": snapshot.shares,
        "enemies": [(rows[first], rows[second]) for first, second in snapshot.enemy_pairs],
        "admission": [item.admission for item in snapshot.items if item.admission is not None],
        "items": items,
    }
    hidden = [name for name, item in zip(rows, items, strict=True) if not item["question"]]
    note = HOW_TO_LOAD + (NOT_SHOWN.format(ids=", ".join(hidden)) if hidden else "")
    holds = Holds.CONTENT | (Holds.ENEMIES if snapshot.is_pool else Holds.NOTHING)
    written = {
        "parameters.csv": table(header, [[row.get(n) for n in header] for row in parameters]),
        "items.csv": id_table(snapshot),
        "options.csv": option_table(snapshot),
        "pool.json": json_file(pool),
        "load.R": files("exports.formats").joinpath("mirtcat.R").read_text("utf-8").encode(),
    }
    return export_of(snapshot, "mirtcat", written | readme(snapshot, note, holds))


def _stopping(snapshot: Snapshot) -> dict[str, float]:
    """Unless it is told otherwise, mirtCAT stops at a standard error of 0.3 and at no length."""
    test = snapshot.test
    rules: dict[str, float] = {"max_items": snapshot.length, "min_items": test.min_length}
    rules["min_SEM"] = test.max_se or 0
    if test.max_minutes:
        rules["max_time"] = 60 * test.max_minutes
    if test.pass_mark is not None:
        rules |= {"classify": test.pass_mark, "classify_CI": test.confidence}
    return rules


def _parameters(curve: calibration.Item) -> dict[str, float]:
    if curve.max_score == 1:
        return {"a1": curve.a, "d": -curve.a * curve.b, "g": curve.c, "u": 1}
    sums = enumerate(accumulate(curve.steps), 1)
    return {"a1": curve.a, "d0": 0} | {f"d{k}": -curve.a * total for k, total in sums}


def _question(snapshot: Snapshot, item: Item) -> dict[str, Any] | None:
    response = item.content.response
    if checks.has_content(item) or any(map(markup.recordings_in, item.pages + item.content.html)):
        return None
    if isinstance(response, ShortAnswer):
        unit = f"<div>({escape(response.unit)})</div>" if response.unit else ""
        typed = response.tolerance is None
        return {
            "type": "text",
            "html": _with_pictures(snapshot, item.stem + unit),
            "key": [
                response.comparable(t) if typed else numbers_in(t)[0] for t in response.accepted
            ],
            "tolerance": response.tolerance,
            "case_sensitive": response.case_sensitive,
        }
    if isinstance(response, SingleChoice | MultipleChoice):
        values = option_ids(item)
        return {
            "type": "radio" if isinstance(response, SingleChoice) else "checkbox",
            "html": _with_pictures(snapshot, item.stem),
            "labels": [_with_pictures(snapshot, html) for html in response.options],
            "values": values,
            "key": [values[index] for index in response.key_list],
            "partial_credit": response.max_score > 1,
        }
    return None


def _with_pictures(snapshot: Snapshot, html: str) -> str:
    """Inside the HTML, so that no folder of secret pictures has to be served."""

    def address(match: re.Match[str]) -> str:
        data = base64.b64encode(snapshot.read_media(match[1])).decode()
        return f"data:{markup.media_type(match[1])};base64,{data}"

    return re.sub(f"\0({markup.MEDIA_NAME})", address, markup.with_media_at(html, "\0"))
