"""What to write next: the gaps in a domain's coverage that nobody has been asked to fill."""

from collections import Counter
from itertools import zip_longest
from typing import Any

from itembank.loop.coverage import Cell, Coverage
from itembank.reviews.writing import Wanted, open_writing

# By subdomain's number, how many items each demand or band still lacks.
Gaps = dict[int, dict[int, int]]


def what_to_write(coverage: Coverage) -> list[Wanted]:
    """The largest need first. Writing all of it closes both tables with the fewest items."""
    domain = coverage.domain
    demands = {row.subdomain.number: _lacking(row.demands) for row in coverage.rows}
    bands = {row.subdomain.number: _lacking(row.bands) for row in coverage.rows}
    promised = [
        (each.subdomain and each.subdomain.number, each.demand and each.demand.number, each.band, n)
        for each, n in ((p.assignment, p.missing) for p in open_writing(domain.bank))
        if each.domain_id == domain.pk
    ]
    promised_bands = [(row, band, count) for row, _demand, band, count in promised]
    unrated = [(row.subdomain.number, None, row.unrated) for row in coverage.rows]
    _fill(demands, [(row, demand, count) for row, demand, _band, count in promised])
    _fill(bands, promised_bands + unrated)
    by_number = {demand.number: demand for demand in domain.demands.all()}
    wanted = [
        Wanted(domain, count, row.subdomain, by_number.get(demand or 0), band)
        for row in coverage.rows
        for (demand, band), count in _paired(
            demands[row.subdomain.number], bands[row.subdomain.number]
        ).items()
    ]
    return sorted(wanted, key=lambda each: -each.count)


def _lacking(cells: list[Cell]) -> dict[int, int]:
    return {cell.column: cell.missing for cell in cells}


def _fill(gaps: Gaps, coming: list[tuple[Any, Any, int]]) -> None:
    """Items whose row or column is open are expected where most are missing."""
    for row, column, count in sorted(coming, key=lambda each: each.count(None)):
        cells = [(r, c) for r in gaps for c in gaps[r] if row in (None, r) and column in (None, c)]
        for _item in range(min(count, sum(gaps[r][c] for r, c in cells))):
            r, c = max(cells, key=lambda cell: gaps[cell[0]][cell[1]])
            gaps[r][c] -= 1


def _paired(demands: dict[int, int], bands: dict[int, int]) -> Counter[tuple[Any, Any]]:
    """In order, so that the first demands meet the easy bands. None stands for any."""
    return Counter(zip_longest(Counter(demands).elements(), Counter(bands).elements()))
