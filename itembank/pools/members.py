"""The items of an adaptive test, with what the bank knows of their times and their data."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import calibration
from itembank.banks.models import Domain
from itembank.drift.models import DriftStatus, Verdict
from itembank.items.models import ItemVersion
from itembank.parameters.curves import item_of
from itembank.pools.enemies import enemies_among
from itembank.pools.models import ReleaseItem
from itembank.pools.recipes import Selection
from itembank.responses.lookup import batches_in
from itembank.responses.models import BatchItem

TIMED_BATCHES = 12  # the newest, which is a year of monthly ones


@dataclass(frozen=True)
class Member:
    """A pretest item has no curve, and a planned one no version."""

    id: str
    subdomain: str
    demand: str
    curve: calibration.Item | None
    version: ItemVersion | None = None
    enemies: Sequence[str] = ()
    seconds: float | None = None

    @classmethod
    def of_entry(cls, entry: ReleaseItem) -> Self:
        version, curve = entry.version, item_of(entry.record) if entry.record else None
        return cls(
            version.structured_id, entry.subdomain, entry.demand, curve, version, entry.enemies
        )


def members_of(items: Sequence[tuple[ItemVersion, calibration.Item | None]]) -> list[Member]:
    ids = {version.item_id: version.structured_id for version, _curve in items}
    enemies = enemies_among([version for version, _curve in items])
    return [
        Member(
            version.structured_id,
            version.subdomain.name,
            version.demand.name,
            curve,
            version,
            [ids[item] for item in enemies[version.item_id]],
        )
        for version, curve in items
    ]


def selected_members(selection: Selection) -> list[Member]:
    return members_of([(v, item_of(record) if record else None) for v, record in selection.taken])


def rarely_seen(domain: Domain) -> set[str]:
    """The IDs on which the drift watch has too little data."""
    unseen = Verdict.objects.filter(watch__domain=domain, status=DriftStatus.TOO_LITTLE_DATA)
    return set(unseen.values_list("version__structured_id", flat=True))


def with_times(
    domain: Domain, members: Sequence[Member], usual: float | None = None
) -> list[Member]:
    """An item's measured time, or else its expected one, or the `usual`."""
    measured = _mean_seconds(domain) if any(member.version for member in members) else {}

    def seconds(version: ItemVersion | None) -> float | None:
        known = measured.get(version.item_id) or version.item.expected_seconds if version else None
        return known or usual

    return [replace(member, seconds=seconds(member.version)) for member in members]


def _mean_seconds(domain: Domain) -> dict[int, float]:
    """By item, over its versions."""
    if not (batches := list(batches_in(domain).order_by("-last_date", "-pk")[:TIMED_BATCHES])):
        return {}
    import polars as pl

    from itembank.responses.batches import scan_batch

    items = dict(
        BatchItem.objects.filter(batch__in=batches).values_list("version", "version__item")
    )
    sums = pl.concat(
        scan_batch(batch)
        .filter(pl.col("seconds") > 0)
        .group_by("version")
        .agg(pl.col("seconds").cast(pl.Float64).sum(), pl.len())
        .collect()
        for batch in batches
    )
    by_item = sums.group_by(pl.col("version").replace_strict(items))
    return dict(by_item.agg(pl.sum("seconds") / pl.sum("len")).iter_rows())
