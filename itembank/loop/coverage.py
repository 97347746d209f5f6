"""What a domain holds, against its targets."""

from bisect import bisect_right
from collections import Counter
from dataclasses import dataclass
from typing import Any

from django.db.models import OuterRef, Subquery

from itembank.banks.models import Domain, Subdomain
from itembank.items.models import Band, ItemVersion, Status, domain_places
from itembank.loop.targets import Targets, apportion, cross, targets_of
from itembank.parameters.models import Adoption

BAND_LIMITS = (-1.8, -0.6, 0.6, 1.8)  # five equal bands from −3 to 3; the outer two are open


@dataclass(frozen=True)
class Cell:
    """`column` is the number of a demand or a band."""

    column: int
    name: str
    items: int
    target: int

    @property
    def missing(self) -> int:
        return max(self.target - self.items, 0)

    @property
    def tone(self) -> str:
        return "bad" if self.missing > self.items else "warn" if self.missing else "good"


@dataclass(frozen=True)
class Row:
    subdomain: Subdomain
    items: int
    target: int
    demands: list[Cell]
    bands: list[Cell]
    unrated: int  # items with neither parameters nor a band


@dataclass(frozen=True)
class Coverage:
    domain: Domain
    targets: Targets
    rows: list[Row]

    @property
    def items(self) -> int:
        return sum(row.items for row in self.rows)

    @property
    def unrated(self) -> int:
        return sum(row.unrated for row in self.rows)


def band_of(b: float) -> int:
    return bisect_right(BAND_LIMITS, b) + 1


def coverage_of(domain: Domain) -> Coverage:
    """Counts every item that is not retired, drafts too. A measured difficulty beats a guess."""
    by_demand: Counter[tuple[int, int]] = Counter()
    by_band: Counter[tuple[int, int | None]] = Counter()
    for subdomain, demand, band, b in _classified(domain):
        by_demand[subdomain, demand] += 1
        by_band[subdomain, band if b is None else band_of(b)] += 1
    targets = targets_of(domain)
    totals = apportion(targets.total, targets.subdomains)
    for_demands, for_bands = cross(totals, targets.demands), cross(totals, targets.bands)
    rows, all_demands = [], list(domain.demands.all())
    for each in domain.subdomains.all():
        demands = [
            Cell(d.number, d.name, by_demand[each.pk, d.pk], for_demands[each.number][d.number])
            for d in all_demands
        ]
        bands = [
            Cell(n, str(name), by_band[each.pk, n], for_bands[each.number][n])
            for n, name in Band.choices
        ]
        items = sum(cell.items for cell in demands)
        rows.append(Row(each, items, totals[each.number], demands, bands, by_band[each.pk, None]))
    return Coverage(domain, targets, rows)


def _classified(domain: Domain) -> Any:
    measured = Adoption.objects.filter(version__item=OuterRef("item"), is_current=True)
    newest = measured.exclude(version__status=Status.RETIRED).order_by("-version__number")
    return (
        ItemVersion.objects.filter(
            bank=domain.bank_id, is_latest=True, place__range=domain_places(domain.pk)
        )
        .exclude(status=Status.RETIRED)
        .values_list("subdomain", "demand", "item__band", Subquery(newest.values("record__b")[:1]))
    )
