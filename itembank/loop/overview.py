"""Where a bank stands in the loop, and what waits for a person."""

from dataclasses import dataclass

from django.db.models import Count, Q, QuerySet, Sum

from itembank.banks.models import Bank, Domain
from itembank.items.lookup import latest_versions, versions_of
from itembank.items.models import UNAPPROVED, Status
from itembank.loop.filters import NEEDS, in_need
from itembank.parameters.history import CALIBRATED
from itembank.pools.models import Release, ReleaseItem
from itembank.pools.releases import withdrawn
from itembank.reviews.models import Task
from itembank.reviews.tasks import ALARM, pending_tasks

TASKS_SHOWN = 5


@dataclass(frozen=True)
class DomainSummary:
    domain: Domain
    items: int
    approved: int
    calibrated: int
    release: Release | None


@dataclass(frozen=True)
class Overview:
    domains: list[DomainSummary]
    items: int
    approved: int
    calibrated: int
    unapproved: int
    batches: int
    responses: int
    releases: int
    alarms: int
    needs: dict[str, int]  # items, for each key of NEEDS
    tasks: list[Task]
    outdated_releases: list[Release]

    @property
    def next_step(self) -> str:
        """The first step of the loop that has nothing to show yet."""
        done = {
            "items": self.items,
            "review": self.approved,
            "responses": self.responses or self.calibrated,
            "calibration": self.calibrated,
            "releases": self.releases,
        }
        return next((step for step, count in done.items() if not count), "")

    @property
    def all_is_well(self) -> bool:
        return not (self.unapproved or self.outdated_releases or any(self.needs.values()))


def overview_of(bank: Bank) -> Overview:
    latest = latest_versions(bank)
    domains = _domain_summaries(bank)
    tasks = pending_tasks(bank)
    newest = [summary.release for summary in domains if summary.release]
    mistaken = withdrawn(ReleaseItem.objects.filter(release__in=newest))
    return Overview(
        domains=domains,
        items=sum(summary.items for summary in domains),
        approved=sum(summary.approved for summary in domains),
        calibrated=sum(summary.calibrated for summary in domains),
        unapproved=latest.filter(status__in=UNAPPROVED).count(),
        **bank.batches.aggregate(batches=Count("pk"), responses=Sum("responses", default=0)),
        releases=bank.releases.count(),
        alarms=tasks.filter(kind=ALARM).count(),
        needs={need: in_need(bank, latest, need).count() for need in NEEDS},
        tasks=_most_pressing(tasks),
        outdated_releases=list(bank.releases.filter(pk__in=mistaken.values("release"))),
    )


def _most_pressing(tasks: QuerySet[Task]) -> list[Task]:
    spoils_scores = Q(kind__in=("likely_miskey", ALARM))
    first_of_item: dict[int, Task] = {}
    for task in tasks.annotate(urgent=spoils_scores).order_by("-urgent", "-pk")[: 4 * TASKS_SHOWN]:
        first_of_item.setdefault(task.version.item_id, task)
    return list(first_of_item.values())[:TASKS_SHOWN]


def _domain_summaries(bank: Bank) -> list[DomainSummary]:
    current = versions_of(bank).current()
    in_use = latest_versions(bank).exclude(status=Status.RETIRED)
    items, approved, calibrated = (
        dict(versions.order_by().values_list("item__domain").annotate(Count("pk")))
        for versions in (in_use, current, current.filter(CALIBRATED))
    )
    return [
        DomainSummary(
            domain,
            items.get(domain.pk, 0),
            approved.get(domain.pk, 0),
            calibrated.get(domain.pk, 0),
            domain.releases.first(),
        )
        for domain in bank.domains.all()
    ]
