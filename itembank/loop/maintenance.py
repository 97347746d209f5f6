"""A bank's periodic checks, and the dated report on them."""

from collections import Counter
from collections.abc import Iterable, Iterator
from datetime import timedelta
from typing import Any

from django.db.models import Max
from django.urls import reverse
from django.utils.translation import gettext as _

from itembank.accounts import audit
from itembank.analyses.adoption import Proposal, obstacle, proposals
from itembank.analyses.models import Run
from itembank.analyses.orders import calibration_order, dif_order
from itembank.banks.models import Bank, Domain
from itembank.banks.notices import notify
from itembank.banks.permissions import Can, people_who, require
from itembank.drift.lookup import check_order, verdicts_in, watched_domains
from itembank.drift.models import DriftStatus
from itembank.drift.wording import describe
from itembank.errors import Refusal
from itembank.items.rights.usability import concerns_of, in_doubt
from itembank.jobs.queue import Order
from itembank.jobs.work import Work, run_now
from itembank.parameters.models import Adoption
from itembank.responses.lookup import batches_in
from itembank.responses.models import Batch

Section = dict[str, Any]
RECENT = timedelta(days=365)  # fit and DIF rest on the batches of the last year with answers
MISFIT = ("misfit", "negative_slope")


def run_maintenance(work: Work) -> None:
    bank = work.bank
    require(work.actor, bank, Can.MAINTAIN)
    last_report = bank.maintenance_reports.first()
    covered = last_report.last_batch if last_report else 0
    last_batch = bank.batches.aggregate(pk=Max("pk", default=0))["pk"]
    domains = list(watched_domains(bank))
    findings: list[Section] = []
    for done, domain in enumerate(domains):
        work.report(done / len(domains), _("Checking {domain}").format(domain=domain))
        if not (batches := list(batches_in(domain))):
            findings.append(_section(str(domain), _("It has no responses to check yet.")))
            continue
        findings.append(_drift(work, domain))
        if any(batch.pk > covered for batch in batches):
            newest = max(batch.last_date for batch in batches)
            recent = [batch for batch in batches if batch.last_date > newest - RECENT]
            findings += [*_fit_and_proposal(work, domain, recent), *_dif(work, domain, recent)]
        else:
            title = _("Fit and DIF in {domain}").format(domain=domain)
            findings.append(_section(title, _("No answers have come in since the last report.")))
    findings.append(_rights(bank))
    with work.finishing() as result:
        report = bank.maintenance_reports.create(last_batch=last_batch, findings=findings)
        audit.record(work.actor, bank, "wrote the maintenance report", report)
        count = len(report.flagged_ids)
        text = _("The maintenance report of {day} is ready. Items to look at: {count}.")
        path = reverse("maintenance-report", args=[bank.slug, report.pk])
        notify(people_who(Can.MAINTAIN, bank), bank, text.format(day=report, count=count), path)
        result["report"] = report.pk


def _section(
    title: str, summary: str, items: Iterable[tuple[Any, str]] = (), path: str = ""
) -> Section:
    entries = [{"id": str(id), "text": text} for id, text in items]
    return {"title": title, "summary": summary, "items": entries, "path": path}


def _drift(work: Work, domain: Domain) -> Section:
    counts = run_now(work.actor, work.bank, check_order(domain))
    summary = _(
        "{drifted:,} drifted, {watch:,} on watch, {stable:,} stable, "
        "{too_little_data:,} with too little data."
    )
    changed = verdicts_in(domain).filter(status__in=(DriftStatus.DRIFTED, DriftStatus.WATCH))
    return _section(
        _("Drift in {domain}").format(domain=domain),
        summary.format(**counts),
        ((verdict.version, describe(verdict)) for verdict in changed),
        reverse("drift", args=[work.bank.slug], query={"domain": domain.code}),
    )


def _fit_and_proposal(work: Work, domain: Domain, batches: list[Batch]) -> Iterator[Section]:
    """One anchored run gives the anchors' fit, and estimates for the new and drifted items."""
    adopted = Adoption.objects.filter(version__item__domain=domain, is_current=True)
    [(model, _count)] = Counter(adopted.values_list("record__model", flat=True)).most_common(1)
    title = _("Fit in {domain}").format(domain=domain)
    try:
        run = _run(work, calibration_order(domain, model, batches))
    except Refusal as refusal:
        yield _section(title, str(refusal))
        # A pilot of new items alone must not keep the banked ones from being checked.
        banked = set(batches_in(domain).filter(items__version__in=adopted.values("version")))
        if 0 < len(linked := [batch for batch in batches if batch in banked]) < len(batches):
            yield from _fit_and_proposal(work, domain, linked)
        return
    yield _flagged(title, run, MISFIT)
    hindrance = obstacle(run)
    ready = [] if hindrance else [each for each in proposals(run) if each.recommended]
    summary = _("These estimates wait for you to adopt them.") if ready else _("None is needed.")
    yield {"run": run.pk} | _section(
        _("Proposed recalibration in {domain}").format(domain=domain),
        hindrance or summary,
        ((each.version, _estimate_in_words(each)) for each in ready),
        _path(run),
    )


def _estimate_in_words(proposal: Proposal) -> str:
    if proposal.old:
        text = _("Difficulty {b:z.2f} in place of {old.b:z.2f}, from {n:,} answers.")
    else:
        text = _("Difficulty {b:z.2f}, from {n:,} answers.")
    row = proposal.row
    return " ".join([text.format(b=row["b"], n=row["n"], old=proposal.old), *row["reasons"]])


def _dif(work: Work, domain: Domain, batches: list[Batch]) -> Iterator[Section]:
    wanted = {name.strip().casefold() for name in work.bank.rules.dif_covariates.split(",")}
    found = {name for batch in batches for name in batch.covariates if name.casefold() in wanted}
    if not found:
        why = _("Not checked: no batch has a covariate that the bank's settings name ({names}).")
        title = _("DIF in {domain}").format(domain=domain)
        yield _section(title, why.format(names=work.bank.rules.dif_covariates or "–"))
    for name in sorted(found):
        order = dif_order(domain, name, [batch for batch in batches if name in batch.covariates])
        try:
            yield _flagged(order.title, _run(work, order), ("dif",))
        except Refusal as refusal:
            yield _section(order.title, str(refusal))


def _rights(bank: Bank) -> Section:
    items = [(each.version, each.reason) for each in concerns_of(bank, in_doubt(bank))]
    summary = _("Unclear, expired or ending within {days} days: {count}.")
    summary = summary.format(days=bank.rules.rights_warning_days, count=len(items))
    return _section(_("Rights"), summary, items, reverse("rights", args=[bank.slug]))


def _run(work: Work, order: Order) -> Run:
    work.report(0, order.title)
    return work.bank.runs.get(pk=run_now(work.actor, work.bank, order)["run"])


def _flagged(title: str, run: Run, flags: tuple[str, ...]) -> Section:
    rows = run.details["items"]
    items = [
        (row["id"], reason)
        for row in rows
        for flag, reason in zip(row["flags"], row["reasons"], strict=True)
        if flag in flags
    ]
    summary = _("Flagged: {count} of {total} items.").format(
        count=len(dict(items)), total=len(rows)
    )
    return _section(title, summary, items, _path(run))


def _path(run: Run) -> str:
    return reverse("run", args=[run.bank.slug, run.pk])
