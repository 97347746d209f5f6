"""The job that scores persons. It stores them under their hashes, as the batches do."""

import io
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Any, get_args

import numpy as np
import polars as pl
from django.utils.translation import gettext as _

from calibration import Item, Responses
from calibration.persons import (
    Method,
    ReportingScale,
    estimate_abilities,
    expected_score,
    person_fit,
)
from itembank.analyses.adoption import flaw, is_on_scale
from itembank.analyses.answers import Answers, refusing
from itembank.analyses.curves import items_of
from itembank.analyses.estimates import histogram
from itembank.analyses.linking import effect_of_position
from itembank.analyses.models import WITH_ESTIMATES
from itembank.analyses.runs import Findings, Source, find_run, naming, store
from itembank.banks.models import Domain
from itembank.errors import Refusal
from itembank.items.lookup import versions_of
from itembank.jobs.work import Work
from itembank.parameters.curves import item_of
from itembank.parameters.history import current_records
from itembank.responses.lookup import choose_batches

UNLIKELY = -2.33  # lz*, for one answer pattern in a hundred
GRID = np.linspace(-12, 12, 961)


def run(work: Work) -> None:
    domain = work.bank.domain(work.arguments["domain"])
    source = Source(choose_batches(domain, work.arguments["batches"]), domain)
    basis = _basis(domain, work.arguments["run"])
    by_id, pool = basis.items, _subset(domain, basis, work.arguments["expected_on"])
    work.report(0, _("Reading the answers"))
    answers = Answers.read(source, "person", "position")
    versions = [answers.versions[label] for label in answers.responses.items.tolist()]
    items = {v.label: by_id[v.structured_id] for v in versions if v.structured_id in by_id}
    if not items:
        raise Refusal(_("None of the items in these batches has parameters. Calibrate them first."))
    with refusing():
        table, reliabilities = _score(work, answers, items, pool, basis)
    scores = table["score"].drop_nulls().to_numpy()
    summary = {
        "persons": len(table),
        "scored": len(scores),
        "mean": scores.mean(),
        "sd": scores.std(),
        "reliability": reliabilities,
        "unlikely_patterns": (table["lz_star"] < UNLIKELY).sum(),
        "scale": basis.scale,
    }
    details = {
        "items_left_out": [naming(v) for v in versions if v.label not in items],
        "pool_points": sum(item.max_score for item in pool),
        "charts": {"persons": histogram(scores), "parameters": items},
    }
    buffer = io.BytesIO()
    table.write_parquet(buffer)
    store(work, source, Findings(summary, details, persons=buffer.getvalue()))


@dataclass(frozen=True)
class _Basis:
    items: dict[str, Item]  # by ID
    pool: Collection[str]
    scale: ReportingScale
    position_effects: Sequence[Sequence[float]] = ()


def _basis(domain: Domain, number: int | None) -> _Basis:
    if number:
        calibration = find_run(domain.bank, number, *WITH_ESTIMATES)
        if why := flaw(calibration):
            raise Refusal(why)
        items = items_of(calibration.details["items"])
        pool = list(items)
        if not is_on_scale(calibration):
            moments = calibration.summary["mean"], calibration.summary["variance"]
            return _Basis(items, pool, ReportingScale(500, 100, *moments))
    else:
        versions = versions_of(domain.bank).filter(item__domain=domain)
        names = dict(versions.values_list("pk", "structured_id"))
        items = {names[pk]: item_of(record) for pk, record in current_records(versions).items()}
        current = versions.current().values_list("structured_id", flat=True)
        pool = [name for name in current if name in items] or list(items)
    state = domain.scale.state
    scale = ReportingScale(state.reporting_mean, state.reporting_sd, state.mean, state.variance)
    return _Basis(items, pool, scale, state.position_effects)


def _subset(domain: Domain, basis: _Basis, names: Sequence[str]) -> list[Item]:
    """The pool, or those of it that `names` picks by subdomain, ID or source ID."""
    versions = versions_of(domain.bank).filter(item__domain=domain)
    rows = list(versions.values_list("structured_id", "item__source_id", "subdomain__name"))
    pool = set(basis.pool)
    chosen = set() if names else pool
    for name in names:
        found = {
            id
            for id, source_id, subdomain in rows
            if (id == name.upper() and id in basis.items)
            or (id in pool and (name == source_id or name.casefold() == subdomain.casefold()))
        }
        if not found:
            message = _("“{name}” is no item or subdomain of {domain} that has parameters.")
            raise Refusal(message.format(name=name, domain=domain))
        chosen |= found
    return [basis.items[id] for id in sorted(chosen)]


def _as_placed(
    answers: Answers, items: dict[str, Item], bands: Sequence[Sequence[float]]
) -> tuple[Responses, dict[Any, Item]]:
    """With position effects, an item counts as another one in each band."""
    responses = answers.responses
    if not bands:
        return responses, items
    effects, band = np.unique(
        answers.frame.select(effect_of_position(bands)).to_series().to_numpy(), return_inverse=True
    )
    placed = {
        place * len(effects) + k: item.shifted(effect)
        for place, label in enumerate(responses.items.tolist())
        if (item := items.get(label))
        for k, effect in enumerate(effects.tolist())
    }
    cell = responses.item.astype(np.intp) * len(effects) + band
    return Responses.from_long(responses.person, cell, responses.score), placed


def _score(
    work: Work, answers: Answers, items: dict[str, Item], pool: list[Item], basis: _Basis
) -> tuple[pl.DataFrame, dict[str, float | None]]:
    scale = basis.scale
    responses, placed = _as_placed(answers, items, basis.position_effects)
    prior = {"mean": scale.population_mean, "variance": scale.population_variance}
    figures: dict[str, Any] = {}
    reliabilities = {}
    for place, method in enumerate(get_args(Method)):
        work.report(0.2 + 0.15 * place, _("Estimating: {method}").format(method=method.upper()))
        found = estimate_abilities(responses, placed, method, **prior)
        figures |= {method: found.theta, f"se_{method}": found.se}
        reliabilities[method] = found.reliability
    theta, fit = figures["wle"], person_fit(responses, placed, figures["wle"])
    figures = {
        "score": scale.score(theta),
        "se_score": scale.standard_error(figures["se_wle"]),
        "percentile": scale.percentile_rank(theta),
        "expected_points": np.interp(theta, GRID, expected_score(pool, GRID)),
        **figures,
        **{"infit": fit.infit, "outfit": fit.outfit, "lz_star": fit.lz_star},
    }
    names = {batch.pk: batch.name for batch in answers.batches}
    known = pl.col(list(figures)).is_finite() & (pl.col("answers") > 0)
    table = pl.DataFrame(
        {
            "person": answers.of_persons("person"),
            "batch": answers.of_persons("batch").replace_strict(names),
            "answers": found.answers,
            **figures,
        }
    )
    return table.with_columns(pl.when(known).then(pl.col(list(figures)))), reliabilities
