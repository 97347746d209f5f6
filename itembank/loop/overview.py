"""Where a bank stands in the loop, and what waits for a person."""

from collections import Counter
from dataclasses import dataclass

from django.db.models import Count, Exists, F, Max, OuterRef, Q, QuerySet, Sum

from itembank.banks.models import Bank, Domain
from itembank.drift.lookup import awaiting_adoption
from itembank.drift.models import Verdict
from itembank.items.lookup import latest_versions
from itembank.items.models import UNAPPROVED, ItemVersion, Status
from itembank.items.rights.usability import in_doubt
from itembank.loop.filters import in_need
from itembank.parameters.models import Adoption
from itembank.pools.models import Kind, Release, ReleaseItem
from itembank.pools.releases import withdrawn
from itembank.responses.models import BatchItem
from itembank.reviews.models import Task
from itembank.reviews.tasks import ALARM, most_pressing_first, pending_tasks

TASKS_SHOWN = 5
Tally = Counter[tuple[int, str]]  # versions, by subdomain and status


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
    has_rescored_items: bool  # a corrected key has left them without parameters
    unapproved: int
    batches: int
    responses: int
    designs: int
    releases: int
    is_watched: bool  # the watch has seen answers that the parameters did not come from
    alarms: int
    needs: dict[str, int]  # items, for each key of `filters.NEEDS`
    tasks: list[Task]
    unadopted: set[int]  # the IDs of versions whose alarm only waits for an adoption
    outdated_releases: list[Release]

    @property
    def next_step(self) -> str:
        """The first step of the loop that has nothing to show yet, or has to be repeated."""
        done = {
            "items": self.items,
            "review": self.approved,
            "pilot": self.designs or self.responses or self.calibrated,
            "responses": self.responses or self.calibrated,
            "calibration": self.calibrated,
            "recalibration": not self.has_rescored_items,
            "releases": self.releases,
            "drift": self.is_watched,
        }
        return next((step for step, count in done.items() if not count), "")

    @property
    def all_is_well(self) -> bool:
        return not (self.unapproved or self.outdated_releases or any(self.needs.values()))


def overview_of(bank: Bank) -> Overview:
    latest = _tally(latest_versions(bank))
    domains = _domain_summaries(bank, latest)
    tasks = pending_tasks(bank)
    answered = BatchItem.objects.filter(version__item=OuterRef("item"))
    rescored = latest_versions(bank).exclude(edition=F("number")).filter(Exists(answered))
    return Overview(
        domains=domains,
        items=sum(summary.items for summary in domains),
        approved=sum(summary.approved for summary in domains),
        calibrated=sum(summary.calibrated for summary in domains),
        has_rescored_items=in_need(bank, rescored, "calibration").exists(),
        unapproved=sum(count for (_class, status), count in latest.items() if status in UNAPPROVED),
        **bank.batches.aggregate(batches=Count("pk"), responses=Sum("responses", default=0)),
        designs=bank.designs.count(),
        releases=bank.releases.exclude(scale=None).count(),
        is_watched=Verdict.objects.filter(watch__domain__bank=bank, n__gt=0).exists(),
        alarms=tasks.filter(kind=ALARM).count(),
        needs=_needs(bank),
        tasks=_most_pressing(most_pressing_first(bank)),
        unadopted=awaiting_adoption(bank),
        outdated_releases=_outdated_releases(bank),
    )


def _outdated_releases(bank: Bank) -> list[Release]:
    """Each domain's newest pool, and a form that is newer still, if the bank has moved on since."""
    on_scale = bank.releases.exclude(scale=None).order_by().values("domain")
    newest = Q(pk__in=on_scale.annotate(last=Max("pk")).values("last")) | Q(
        pk__in=on_scale.filter(kind=Kind.POOL).annotate(last=Max("pk")).values("last")
    )
    entries = ReleaseItem.objects.filter(release=OuterRef("pk"))
    in_force = Adoption.objects.filter(record=OuterRef("record"), is_current=True)
    releases = (
        bank.releases.defer("left_out")
        .filter(newest)
        .annotate(
            has_withdrawn=Exists(withdrawn(entries)),
            has_old_parameters=Exists(entries.filter(~Exists(in_force), record__isnull=False)),
        )
    )
    return [each for each in releases if each.has_withdrawn or each.has_old_parameters]


def _most_pressing(tasks: QuerySet[Task]) -> list[Task]:
    first_of_item: dict[int, Task] = {}
    for task in tasks[: 4 * TASKS_SHOWN]:
        first_of_item.setdefault(task.version.item_id, task)
    return list(first_of_item.values())[:TASKS_SHOWN]


def _needs(bank: Bank) -> dict[str, int]:
    """Counted from the few items that may have a need, where those can be named."""
    doubted = in_doubt(bank)
    return {
        "calibration": in_need(bank, latest_versions(bank), "calibration").count(),
        "task": len(set(pending_tasks(bank).values_list("version__item"))),
        **{need: in_need(bank, doubted, need).count() for need in ("rights", "renewal")},
    }


def _domain_summaries(bank: Bank, latest: Tally) -> list[DomainSummary]:
    """Grouped by subdomain, which a version knows without a join to its item."""
    versions = ItemVersion.objects.filter(bank=bank)
    adopted = Adoption.objects.filter(is_current=True).values("version")
    with_parameters = ItemVersion.objects.filter(pk__in=adopted).current()
    approved, calibrated = _tally(versions.current()), _tally(with_parameters)
    in_use = set(Status.values) - {Status.RETIRED}
    summaries = []
    for domain in bank.domains.prefetch_related("subdomains"):
        cells = [(each.pk, status) for each in domain.subdomains.all() for status in in_use]
        counts = (sum(tally[cell] for cell in cells) for tally in (latest, approved, calibrated))
        items, usable, with_record = counts
        release = domain.releases.defer("left_out").first()
        summaries.append(DomainSummary(domain, items, usable, with_record, release))
    return summaries


def _tally(versions: QuerySet[ItemVersion]) -> Tally:
    rows = versions.order_by().values_list("subdomain", "status").annotate(Count("pk"))
    return Counter({(subdomain, status): count for subdomain, status, count in rows})
