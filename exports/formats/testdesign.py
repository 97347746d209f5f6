"""TestDesign: the pool, the items' attributes, and constraints for the shadow test."""

from collections import Counter
from collections.abc import Iterator

import calibration
from exports import checks
from exports.files import Export, export_of, table
from exports.notes import Holds, readme
from exports.snapshot import Item, Snapshot

HOW_TO_LOAD = """
        library(TestDesign)
        pool <- loadItemPool("itempool.csv")
        attributes <- loadItemAttrib("itemattrib.csv", pool)
        constraints <- loadConstraints("constraints.csv", pool, attributes)

    The first constraint is the test length. For a pool it is the release's, as far as the items
    allow: change it together with the bounds of the subdomains. Add no column to itempool.csv,
    as TestDesign would take it for a further score category.
"""


def export(snapshot: Snapshot) -> Export:
    snapshot = snapshot.only(checks.calibrated)
    pool = [(item.id, *_parameters(item.curve)) for item in snapshot.items]
    columns = [f"PAR{k}" for k in range(1, max(map(len, pool)) - 1)]
    numbers = {name: number for number, name in enumerate(snapshot.subdomains, 1)}
    attributes = [
        (item.id, item.source_id, numbers[item.subdomain], item.subdomain, item.demand)
        for item in snapshot.items
    ]
    constraints = [(f"C{n}", *row) for n, row in enumerate(_constraints(snapshot, numbers), 1)]
    files = {
        "itempool.csv": table(["ID", "MODEL", *columns], pool),
        "itemattrib.csv": table(["ID", "SOURCE_ID", "CONTENT", "SUBDOMAIN", "DEMAND"], attributes),
        "constraints.csv": table(
            ["CONSTRAINT_ID", "TYPE", "WHAT", "CONDITION", "LB", "UB", "ONOFF"], constraints
        ),
    }
    holds = Holds.ENEMIES if snapshot.is_pool else Holds.NOTHING
    return export_of(snapshot, "testdesign", files | readme(snapshot, HOW_TO_LOAD, holds))


def _parameters(curve: calibration.Item) -> tuple[str | float, ...]:
    if curve.max_score > 1:
        return ("PC", *curve.steps) if curve.a == 1 else ("GPC", curve.a, *curve.steps)
    if curve.c:
        return "3PL", curve.a, curve.b, curve.c
    return ("1PL", curve.b) if curve.a == 1 else ("2PL", curve.a, curve.b)


def _constraints(snapshot: Snapshot, numbers: dict[str, int]) -> Iterator[tuple[str | int, ...]]:
    """A condition is R code, so it holds only numbers and structured IDs."""
    if not snapshot.is_pool:
        yield "Number", "Item", "", len(snapshot.items), len(snapshot.items)
        return
    available = Counter(item.subdomain for item in _free_of_enemies(snapshot))
    length = min(snapshot.length, available.total())
    yield "Number", "Item", "", length, length
    for name, share in snapshot.shares.items():
        least = min(int(round(share * length, 9)), available[name])
        yield "Number", "Item", f"CONTENT == {numbers[name]}", least, length
    for first, second in snapshot.enemy_pairs:
        yield "Enemy", "Item", f'ID %in% c("{first}", "{second}")'


def _free_of_enemies(snapshot: Snapshot) -> list[Item]:
    """Items that can all be in one test. Bounds within their counts can always be met."""
    chosen: dict[str, Item] = {}
    for item in snapshot.items:
        if chosen.keys().isdisjoint(item.enemies):
            chosen[item.id] = item
    return list(chosen.values())
