"""Checking a domain's items against their adopted parameters, and raising alarms."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import msgspec
from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from calibration import drift
from itembank import rows
from itembank.accounts import audit
from itembank.accounts.actors import OPERATOR
from itembank.banks.models import Domain
from itembank.banks.notices import notify
from itembank.banks.permissions import Can, people_who, require
from itembank.drift import lookup
from itembank.drift.banked import Standing, standings_in
from itembank.drift.measuring import cohorts_of, evidence_of
from itembank.drift.models import DriftStatus, Verdict, Watch
from itembank.drift.wording import describe
from itembank.errors import Refusal, some
from itembank.jobs.work import Work
from itembank.responses.lookup import batches_in
from itembank.reviews.models import Task
from itembank.reviews.tasks import ALARM, open_tasks, pending_tasks, settle


@dataclass(frozen=True)
class Assessment:
    inputs: str
    standings: dict[int, Standing]
    report: drift.Report


def assess(domain: Domain, progress: Callable[[float], None] = lambda _done: None) -> Assessment:
    inputs = lookup.inputs_of(domain)
    domain.bank.refresh_from_db()  # its rules must be no older than `inputs`
    batches = list(batches_in(domain))
    standings = standings_in(domain, batches)
    if not standings:
        return Assessment(inputs, standings, drift.Report({}))
    cohorts = cohorts_of(domain, batches, standings)
    alike = {standing.known_batches: standing for standing in standings.values()}
    sources = {
        known: frozenset(cohort.source for cohort in cohorts if cohort.is_known_to(standing))
        for known, standing in alike.items()
    }
    report = drift.judge(
        evidence_of(domain, cohorts, standings, progress),
        {pk: each.banked(sources[each.known_batches]) for pk, each in standings.items()},
        drift.Rules(size=domain.bank.rules.drift_size),
    )
    return Assessment(inputs, standings, report)


def run_check(work: Work) -> None:
    require(work.actor, work.bank, Can.MAINTAIN)
    domain = work.bank.domain(work.arguments["domain"])
    # Batches that arrive together each order a check, and the first does the work of all.
    assessment = None if lookup.is_up_to_date(domain) else _assess_in(work, domain)
    with work.finishing() as result:
        work.bank.lock()
        alarms = _conclude(domain, assessment) if assessment else []
        audit.record(work.actor, work.bank, "checked for drift", domain, alarms=alarms)
        result.update(lookup.status_counts(domain), domain=domain.code, new_alarms=alarms)


def _assess_in(work: Work, domain: Domain) -> Assessment:
    work.report(0, _("Measuring the months that are new"))
    assessment = assess(domain, lambda done: work.report(0.9 * done))
    if not assessment.standings:
        raise Refusal(
            _(
                "No item in {domain} has adopted parameters to check against. Calibrate and adopt "
                "first, or import parameters."
            ).format(domain=domain)
        )
    return assessment


def _conclude(domain: Domain, assessment: Assessment) -> list[str]:
    """A check that was overtaken by a newer one, or by a decision, must not undo it."""
    if lookup.is_up_to_date(domain):
        return []
    _store(domain, assessment)
    if assessment.inputs != lookup.inputs_of(domain):
        return []
    return _raise_alarms(domain, assessment.standings)


def _store(domain: Domain, assessment: Assessment) -> None:
    summary = msgspec.to_builtins(replace(assessment.report, items={}))
    del summary["items"]
    watch, _new = Watch.objects.update_or_create(
        domain=domain, defaults={"inputs": assessment.inputs, "summary": summary}
    )
    watch.verdicts.all().delete()
    ranked = sorted(assessment.report.items.items(), key=lambda pair: _need(pair[1]))
    rows.create(
        [
            _verdict(watch, rank, assessment.standings[pk], found)
            for rank, (pk, found) in enumerate(ranked)
        ]
    )


def _need(found: drift.ItemDrift) -> tuple[int, float]:
    """Within a status, a shift matters the more, the more people see the item."""
    return DriftStatus.values.index(found.status), -abs(found.shift or 0) * (found.exposure + 0.05)


def _verdict(watch: Watch, rank: int, standing: Standing, found: drift.ItemDrift) -> Verdict:
    details = msgspec.to_builtins(found) | {"interval": found.interval}
    columns = ("status", "shift", "se", "current", "n", "exposure", "timeline")
    return Verdict(
        watch=watch,
        version_id=standing.record.version_id,
        rank=rank,
        banked=standing.record.b,
        kind=details.pop("kind") or "",
        since=details.pop("since") or "",
        **{name: details.pop(name) for name in columns},
        details=details,
    )


def _raise_alarms(domain: Domain, standings: dict[int, Standing]) -> list[str]:
    """The IDs of the items with a new alarm. An alarm stays open until it is decided."""
    pending = pending_tasks(domain.bank).filter(kind=ALARM, version__item__domain=domain)
    keys = {standing.evidence_key for standing in standings.values()}
    before = list(pending.select_related(None))
    outdated = [task.pk for task in before if task.evidence not in keys]
    settle(OPERATOR, Task.objects.filter(pk__among=outdated), _("New parameters were adopted."))
    before = [task for task in before if task.evidence in keys]
    changed = {v.version_id: v for v in lookup.verdicts_in(domain).exclude(since="")}
    reworded = [
        Task(pk=task.pk, reason=reason)
        for task in before
        if task.version_id in changed
        and (reason := describe(changed[task.version_id])) != task.reason
    ]
    Task.objects.bulk_update(reworded, ["reason"])
    open_tasks(
        Task(
            version=verdict.version,
            kind=ALARM,
            reason=describe(verdict),
            evidence=standings[verdict.version_id].evidence_key,
            details={"since": verdict.since},
        )
        for verdict in changed.values()
        if verdict.status == DriftStatus.DRIFTED
    )
    opened = pending.exclude(pk__among=[task.pk for task in before])
    new = sorted(opened.values_list("version__structured_id", flat=True))
    if new:
        text = ngettext("{ids} has drifted.", "{ids} have drifted.", len(new)).format(ids=some(new))
        path = reverse("drift", args=[domain.bank.slug], query={"domain": domain.code})
        notify(people_who(Can.MAINTAIN, domain.bank), domain.bank, text, path)
    return new
