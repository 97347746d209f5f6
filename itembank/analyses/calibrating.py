"""The job that calibrates a domain."""

from collections.abc import Collection, Mapping
from dataclasses import replace
from datetime import date
from typing import Any

import polars as pl
from django.utils.translation import gettext as _

from calibration import Fit, calibrate
from itembank.analyses.adoption import adopt_run
from itembank.analyses.anchors import Unfit
from itembank.analyses.answers import Answers, find_covariate, refusing
from itembank.analyses.estimates import Calibration
from itembank.analyses.linking import (
    Parameters,
    Placed,
    as_form,
    banked_parameters,
    by_anchors,
    by_link,
    position_effects_of,
)
from itembank.analyses.models import Basis
from itembank.analyses.orders import has_scale
from itembank.analyses.runs import Findings, Row, Source, storing
from itembank.banks.models import Domain
from itembank.errors import Refusal
from itembank.items.formats import Matrix, MultipleChoice, Response, SingleChoice
from itembank.items.lookup import find_version, versions_of
from itembank.items.models import ItemVersion
from itembank.jobs.work import Work
from itembank.parameters.history import CALIBRATED
from itembank.parameters.models import ParameterRecord
from itembank.responses.lookup import batches_in, choose_batches, undated_opening


def estimate(work: Work, domain: Domain, unfit: Unfit) -> tuple[Source, Findings]:
    settings = work.arguments
    source = Source(choose_batches(domain, settings["batches"]), domain)
    by = settings["by"] and find_covariate(source.batches, settings["by"])
    work.report(0, _("Reading the answers"))
    answers = Answers.read(source, "answer", "date", "position", covariates=[by] if by else [])
    named = {
        name: _answered_version(domain, answers.versions.values(), name).pk
        for name in (*settings["reestimate"], *settings["since"])
    }
    months = {} if settings["free"] and not settings["link"] else _changes(answers, unfit.since)
    months |= {named[name]: month for name, month in settings["since"].items()}
    answers = _from_months(answers, months, domain)
    if not settings["form"]:
        answers = _with_waiting_items(answers, domain)
    groups = answers.groups(by)
    work.report(0.15, _("Estimating"))
    options = {
        "model": settings["model"],
        "priors": settings["priors"],
        "groups": groups.of_person,
        "max_scores": answers.max_scores,
        "guessing": _guessing(answers.versions) if settings["model"] == "3pl" else None,
        "progress": lambda share: work.report(0.15 + 0.55 * share),
    }
    with refusing(groups):
        fit, placed = _fit(answers, domain, settings, {*unfit.since, *named.values()}, options)
        work.report(0.7, _("Computing errors and item fit"))
        doubted = {pk for pk, month in unfit.since.items() if not month} - {*named.values()}
        kept = {*unfit.accepted} - {*named.values()}
        found = Calibration(answers, groups, fit, placed, months, doubted, kept, work.bank.rules)
        return source, found.findings(settings)


def store_estimates(work: Work, source: Source, findings: Findings) -> None:
    """And adopts them, if the order asks for it."""
    work.report(0.95, _("Storing the run"))
    with storing(work, source, findings) as (stored, result):
        if work.arguments["adopt"]:
            result.update(adopt_run(work.actor, stored, reason=work.arguments.get("reason", "")))


def _fit(
    answers: Answers, domain: Domain, settings: Row, freed: set[int], options: dict[str, Any]
) -> tuple[Fit, Placed]:
    scaled = has_scale(domain)
    if not scaled or (settings["free"] and not settings["link"]):
        fit = calibrate(answers.responses, **options)
        return fit, Placed(Basis.FREE if scaled else Basis.FIRST, Parameters(fit.items, fit.errors))
    answered = {label: answers.versions[label] for label in answers.responses.items.tolist()}
    banked = banked_parameters(answered, freed)
    linking = {"method": settings["link"], "rule": settings["anchor_rule"]}
    effects = position_effects_of(answers, domain.scale.state.position_effects)
    if settings["form"]:
        return as_form(answers, banked, effects, **linking, **options)
    if settings["link"]:
        fit = calibrate(answers.responses, **options)
        return fit, by_link(Parameters(fit.items, fit.errors), banked, effects, **linking)
    return by_anchors(answers, banked, effects, **options)


def _answered_version(domain: Domain, answered: Collection[ItemVersion], name: str) -> ItemVersion:
    """A structured ID follows its key correction. A source ID names the newest answered text."""
    named = find_version(domain.bank, name)
    matches = [
        version
        for version in answered
        if version.item_id == named.item_id
        and (version.edition == named.edition or name == named.item.source_id)
    ]
    if not matches:
        raise Refusal(
            _(
                "{id} cannot be re-estimated: these batches hold no answers to it in {domain}."
            ).format(id=named.label, domain=domain)
        )
    return max(matches, key=lambda version: version.edition)


def _changes(answers: Answers, unfit: Mapping[int, str | None]) -> dict[int, str]:
    """The month in which an item is known to have changed. Earlier answers describe another."""
    adopted = ParameterRecord.objects.filter(
        version__among=[version.pk for version in answers.versions.values()],
        adoptions__is_current=True,
    )
    settled = dict(adopted.exclude(since="").values_list("version", "since"))
    return settled | {pk: month for pk, month in unfit.items() if month}


def _from_months(answers: Answers, months: Mapping[int, str], domain: Domain) -> Answers:
    if not months:
        return answers
    first_days = {pk: date.fromisoformat(f"{month}-01") for pk, month in months.items()}
    first_day = pl.col("version").replace_strict(first_days, default=None, return_dtype=pl.Date)
    opening = pl.col("batch").is_in([b.pk for b in undated_opening(list(batches_in(domain)))])
    misdated = opening & (pl.col("date").dt.month_start() > first_day)
    return answers.where(first_day.is_null() | ((pl.col("date") >= first_day) & ~misdated))


def _with_waiting_items(answers: Answers, domain: Domain) -> Answers:
    """Approved items with neither answers nor parameters are listed, so that none is overlooked."""
    waiting = versions_of(domain.bank).current().filter(~CALIBRATED, item__domain=domain)
    waiting = waiting.exclude(pk__among=[version.pk for version in answers.versions.values()])
    return replace(answers, versions={v.label: v for v in waiting} | answers.versions)


def _guessing(versions: Mapping[str, ItemVersion]) -> dict[str, float]:
    """An item of unknown format keeps the library's default."""
    responses = {label: version.content.response for label, version in versions.items()}
    return {label: _chance(response) for label, response in responses.items() if response}


def _chance(response: Response) -> float:
    match response:
        case SingleChoice():
            return 1 / len(response.options)
        case MultipleChoice():
            return 1 / (2 ** len(response.options) - 1)
        case Matrix():
            return len(response.options) ** -len(response.rows)
    return 0.0
