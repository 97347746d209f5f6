"""The job that measures how an item's place in the test changes its difficulty."""

import polars as pl
from django.utils.translation import gettext as _

from calibration import PositionEffects, position_effects
from itembank.analyses.answers import Answers, refusing
from itembank.analyses.comparison import describe_criteria, describe_test
from itembank.analyses.runs import Findings, Source, naming, store
from itembank.errors import Refusal
from itembank.jobs.work import Work
from itembank.responses.lookup import choose_batches


def run(work: Work) -> None:
    settings = work.arguments
    domain = work.bank.domain(settings["domain"])
    batches = [b for b in choose_batches(domain, settings["batches"]) if b.has_positions]
    if not batches:
        raise Refusal(
            _("These batches have no positions. Import a long table with the column “position”.")
        )
    source = Source(batches, domain)
    work.report(0, _("Reading the answers"))
    answers = Answers.read(source, "position").where(pl.col("position").is_not_null())
    groups = answers.groups()
    work.report(0.1, _("Estimating three models"))
    with refusing(groups):
        found = position_effects(
            answers.responses,
            answers.frame["position"].to_numpy(),
            bands=settings["bands"] or None,
            model=settings["model"],
            groups=groups.of_person,
            max_scores=answers.max_scores,
            progress=lambda share: work.report(0.1 + 0.85 * share),
        )
    store(work, source, _findings(answers, found))


def _findings(answers: Answers, found: PositionEffects) -> Findings:
    counts = dict(answers.frame["version"].value_counts().iter_rows())
    summary = {
        "converged": found.converged,
        "best": found.best,
        "persons": found.criteria["none"].n,
        "responses": sum(band.n for band in found.bands),
    }
    tests = {"common": found.common_test, "by_item": found.by_item_test}
    details = {
        "bands": [
            {"first": b.first, "last": b.last, "n": b.n}
            | {"effect": b.effect.estimate, "se": b.effect.se}
            for b in found.bands
        ],
        "models": [
            {"model": name, **describe_criteria(criteria)}
            | (describe_test(tests[name]) if name in tests else {})
            for name, criteria in found.criteria.items()
        ],
        "items": [
            naming(version := answers.versions[label])
            | {"n": counts[version.pk], "a": item.a, "b": item.b}
            | {"effects": found.item_effects.get(label, ())}
            for label, item in found.items.items()
        ],
    }
    return Findings(summary, details)
