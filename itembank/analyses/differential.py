"""The job that looks for differential item functioning."""

from collections.abc import Sequence
from dataclasses import asdict

import numpy as np
import polars as pl
from django.utils.translation import gettext as _

from calibration import Dif, dif
from calibration.mantel_haenszel import MantelHaenszel, mantel_haenszel
from itembank.analyses.answers import Answers, find_covariate, refusing
from itembank.analyses.flags import flagged, tasks_for
from itembank.analyses.runs import Findings, Row, Source, naming, store
from itembank.errors import Refusal, some
from itembank.jobs.work import Work
from itembank.responses.batches import COVARIATE
from itembank.responses.lookup import choose_batches

GROUP = "group"
FEWEST_LEVELS_OF_A_LINE = 11  # a numeric covariate with so many values enters as a straight line


def run(work: Work) -> None:
    settings, rules = work.arguments, work.bank.rules
    domain = work.bank.domain(settings["domain"])
    batches = choose_batches(domain, settings["batches"])
    has_own = any("batch" in map(str.casefold, batch.covariates) for batch in batches)
    by_batch = settings["by"].casefold() == "batch" and not has_own
    by = "" if by_batch else find_covariate(batches, settings["by"])
    source = Source([b for b in batches if by_batch or by in b.covariates], domain)
    covariates = [find_covariate(source.batches, name) for name in settings["covariates"]]
    work.report(0, _("Reading the answers"))
    answers, left_out = _grouped(source, by, covariates, rules.min_answers)
    groups = np.array(answers.of_persons(GROUP).to_list())
    work.report(0.1, _("Estimating"))
    with refusing():
        found = dif(
            answers.responses,
            groups,
            reference=settings["reference"] or None,
            covariates={name: _values(answers.of_persons(COVARIATE + name)) for name in covariates},
            model=settings["model"],
            alpha=rules.dif_alpha,
            max_scores=answers.max_scores,
            progress=lambda share: work.report(0.1 + 0.7 * share),
        )
        work.report(0.8, _("Matching candidates on their scores"))
        matched = _matched(answers, groups, found.groups, rules.min_answers)
    rows = {
        label: _row(answers, label, found, matched) for label in answers.responses.items.tolist()
    }
    summary = {
        "by": by or "batch",
        "groups": found.groups,
        "converged": found.converged,
        "persons": len(groups),
        "level": rules.dif_alpha,
        "flagged": sum(row["flagged"] for row in rows.values()),
    }
    tasks = [
        task
        for label, row in rows.items()
        if found.converged and row["n"] >= rules.min_answers
        for task in tasks_for(answers.versions[label], row, ["dif"], by or "batch", by=by)
    ]
    details = {"items": list(rows.values()), **_effects(found, groups), **left_out}
    store(work, source, Findings(summary, details, tasks))


def _grouped(source: Source, by: str, covariates: list[str], fewest: int) -> tuple[Answers, Row]:
    """The answers of those with all values, in groups that are large enough; and who is not."""
    read = Answers.read(source, covariates=list(dict.fromkeys(filter(None, [by, *covariates]))))
    names = {batch.pk: batch.name for batch in source.batches}
    group = pl.col(COVARIATE + by) if by else pl.col("batch").replace_strict(names)
    first = pl.first(GROUP, *(COVARIATE + name for name in covariates))
    frame = read.frame.with_columns(group.alias(GROUP))
    everyone = frame["examinee"].n_unique()
    persons = frame.drop_nulls().group_by("examinee").agg(first)
    sizes = dict(persons[GROUP].value_counts().sort(GROUP).iter_rows())
    large = [name for name, size in sizes.items() if size >= fewest]
    if len(large) < 2:
        raise Refusal(
            _(
                "A DIF check needs two groups of {fewest} persons or more. There are: {sizes}."
            ).format(
                fewest=fewest, sizes=some([f"{name} ({n})" for name, n in sizes.items()]) or "–"
            )
        )
    kept = persons.filter(pl.col(GROUP).is_in(large))
    frame = read.frame.select("examinee", "version", "score")
    frame = frame.join(kept, "examinee", maintain_order="left")
    left_out = {
        "groups_left_out": [name for name in sizes if name not in large][:100],
        "persons_left_out": everyone - len(kept),
    }
    return Answers(frame, read.versions, read.batches), left_out


def _values(column: pl.Series) -> np.ndarray:
    numbers = column.str.replace(",", ".", literal=True).cast(pl.Float64, strict=False)
    numeric = not numbers.has_nulls() and numbers.is_finite().all()
    if numeric and numbers.n_unique() >= FEWEST_LEVELS_OF_A_LINE:
        return numbers.to_numpy()
    return np.array(column.to_list())


def _matched(
    answers: Answers, groups: np.ndarray, names: Sequence[str], fewest: int
) -> dict[tuple[str, str], MantelHaenszel]:
    """By item and focal group. Adaptive tests leave too few who can be matched."""
    return {
        (label, focal): result
        for focal in names[1:]
        for label, result in mantel_haenszel(
            answers.responses, groups, reference=names[0], focal=focal
        ).items.items()
        if min(result.reference_n, result.focal_n) >= fewest
    }


def _row(
    answers: Answers, label: str, found: Dif, matched: dict[tuple[str, str], MantelHaenszel]
) -> Row:
    """With several focal groups the row's own figures are those of the clearest difference."""
    counts = found.counts[label]
    row = naming(answers.versions[label]) | {"n": sum(counts.values()), "flagged": False}
    row |= {"reference": found.groups[0], "reference_n": counts[found.groups[0]]}
    row |= dict.fromkeys(("focal", "focal_n", "difference", "se", "mantel_haenszel", "p"))
    if label not in found.items:
        return flagged(row | {"differences": []}, ["untested"])
    item = found.items[label]
    differences = {
        focal: {
            "focal": focal,
            "focal_n": counts[focal],
            "difference": effect.estimate,
            "se": effect.se,
            "mantel_haenszel": asdict(matched[label, focal]) if (label, focal) in matched else None,
        }
        for focal, effect in item.differences.items()
    }
    largest = item.largest
    row |= next(differences[g] for g, effect in item.differences.items() if effect == largest)
    row |= {"p": item.p, "flagged": bool(item.flagged), "differences": list(differences.values())}
    return flagged(row, ["dif"] if item.flagged else [])


def _effects(found: Dif, groups: np.ndarray) -> Row:
    sizes = dict(zip(*np.unique(groups, return_counts=True), strict=True))
    return {
        "group_effects": [
            {"group": name, "n": sizes[name], "estimate": 0.0, "se": None}
            | (asdict(found.group_effects[name]) if name in found.group_effects else {})
            for name in found.groups
        ],
        "covariate_effects": [
            {"covariate": name, "level": level, **asdict(effect)}
            for (name, level), effect in found.covariate_effects.items()
        ],
    }
