"""catR: a matrix whose columns count by position, with one model for the whole pool."""

from textwrap import dedent

from django.utils.translation import gettext_lazy as _

from exports import checks
from exports.files import Export, export_of, id_table, table
from exports.notes import readme
from exports.snapshot import Item, Obstacle, Snapshot

HOW_TO_LOAD = """
    pool.csv has the parameters and, last, the subdomain. items.csv names the items, in the
    same order. load.R sets itemPar, model, cbGroup, cbControl, priorPar and start, and the
    release's estimator and stopping rules as method and stopRule.

        library(catR)
        source("load.R", chdir = TRUE)
        nextItem(itemPar, model = model, theta = start, cbGroup = cbGroup, cbControl = cbControl)

    Give priorPar and method to thetaEst, and stopRule to randomCAT as stop. catR has no least
    length and no time limit.
"""
SCRIPT = """\
    pool <- read.csv("pool.csv", colClasses = c(group = "character"), na.strings = "",
                     encoding = "UTF-8")
    itemPar <- as.matrix(pool[names(pool) != "group"])
    model <- {model}
    cbGroup <- pool$group
    cbControl <- {control}
    priorPar <- c({mean}, {sd})
    start <- {start}
    method <- "{method}"
    stopRule <- {stop}
"""
METHODS = {"map": "BM", "eap": "EAP", "wle": "WL", "ml": "ML"}


def export(snapshot: Snapshot) -> Export:
    snapshot = _one_model(snapshot.only(checks.calibrated))
    points = max(item.curve.max_score for item in snapshot.items)
    header = ["a", *(f"b{k}" for k in range(1, points + 1))] if points > 1 else list("abcd")
    rows = [(*_parameters(item, points), item.subdomain) for item in snapshot.items]
    shares = ", ".join(map(repr, snapshot.shares.values()))
    script = dedent(SCRIPT).format(
        model='"GPCM"' if points > 1 else "NULL",
        control=f"list(names = unique(cbGroup), props = c({shares}))" if shares else "NULL",
        mean=snapshot.population.mean,
        sd=snapshot.population.sd,
        start=snapshot.start_theta,
        method=METHODS[snapshot.test.estimator],
        stop=_stop_rule(snapshot),
    )
    files = {
        "pool.csv": table([*header, "group"], rows),
        "items.csv": id_table(snapshot),
        "load.R": script.encode(),
    }
    return export_of(snapshot, "catr", files | readme(snapshot, HOW_TO_LOAD))


def _stop_rule(snapshot: Snapshot) -> str:
    test = snapshot.test
    limits = {"length": snapshot.length, "precision": test.max_se, "classification": test.pass_mark}
    given = {f'"{rule}"': repr(limit) for rule, limit in limits.items() if limit is not None}
    rules, thresholds = ", ".join(given), ", ".join(given.values())
    return f"list(rule = c({rules}), thr = c({thresholds}), alpha = {1 - test.confidence:g})"


def _parameters(item: Item, points: int) -> tuple[float | None, ...]:
    curve = item.curve
    if points == 1:
        # With c or d left empty, catR picks wrong items and says nothing.
        return curve.a, curve.b, curve.c, 1
    return curve.a, *curve.steps, *[None] * (points - curve.max_score)


def _one_model(snapshot: Snapshot) -> Snapshot:
    """Guessing and partial credit cannot share a pool, so the smaller group goes."""
    guessing = {item.id for item in snapshot.items if item.curve.c}
    partial = {item.id for item in snapshot.items if item.curve.max_score > 1}
    if len(partial) <= len(guessing):
        smaller = partial
        reason = _("It is worth several points, which catR cannot mix with the items' guessing.")
    else:
        smaller = guessing
        reason = _("It has a guessing parameter, which catR cannot mix with partial credit items.")
    return snapshot.only(lambda i: Obstacle("mixed_models", reason) if i.id in smaller else None)
