"""The stored evidence, laid out as items × batches beside the adopted values."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from calibration.drift.evidence import Evidence, shape
from calibration.drift.inputs import Banked
from calibration.exceptions import CalibrationError
from calibration.items import Floats

Mask = NDArray[np.bool_]
Periods = Mapping[str, Evidence | Sequence[Evidence]]
MIN_ITEMS = 3  # with fewer, a change of an item cannot be told from a change of the cohort
MIN_PERSONS = 5  # with fewer, a cohort mean of their own biases the items outwards
COLUMNS = ("answers", "centre", "logit", "logit_information", "slope", "slope_information")


def month_number(period: str) -> int:
    if not re.fullmatch(r"[0-9]{4}-(0[1-9]|1[0-2])", period):
        raise CalibrationError(f"A period is a month written as YYYY-MM, not {period!r}.")
    return 12 * int(period[:4]) + int(period[5:])


@dataclass(frozen=True)
class History:
    """Batches are in order of period, and `starts` holds each period's first batch."""

    periods: list[str]
    months: NDArray[np.intp]
    batches: list[Evidence]
    period_of_batch: NDArray[np.intp]
    starts: NDArray[np.intp]
    answers: Floats
    centre: Floats
    logit: Floats
    logit_information: Floats
    slope: Floats
    slope_information: Floats
    own: Mask  # the adopted value was estimated from these
    new: Mask
    may_change: Mask  # items × periods: a change that starts here has not been decided on
    accepted: Mask  # items

    @classmethod
    def of(cls, periods: Periods, banked: Mapping[Any, Banked]) -> Self:
        rows = {label: row for row, label in enumerate(banked)}
        shapes = [shape(each.item) for each in banked.values()]
        found = [
            (period, batch, _table(batch, rows, shapes))
            for period in sorted(periods, key=month_number)
            for batch in _in_order(periods[period])
            if batch.persons >= MIN_PERSONS
        ]
        found = [entry for entry in found if np.count_nonzero(entry[2][0]) >= MIN_ITEMS]
        names, starts, period_of_batch = np.unique(
            [period for period, _, _ in found], return_index=True, return_inverse=True
        )
        months = np.array([month_number(name) for name in names], dtype=np.intp)
        batches = [batch for _, batch, _ in found]
        tables = np.array([table for _, _, table in found])
        tables = tables.reshape(len(found), len(COLUMNS), len(rows)).transpose(1, 2, 0)
        first_new, first_change = np.array([_limits(each) for each in banked.values()]).T[..., None]
        own = _own(list(banked.values()), batches)
        return cls(
            periods=names.tolist(),
            months=months,
            batches=batches,
            period_of_batch=period_of_batch,
            starts=starts,
            own=own,
            new=(months[period_of_batch] >= first_new) & ~own,
            may_change=months >= first_change,
            accepted=np.array([each.accepted is not None for each in banked.values()]),
            **dict(zip(COLUMNS, np.ascontiguousarray(tables), strict=True)),
        )

    def by_period(self, values: Floats) -> Floats:
        """Sum the last axis over each period's batches."""
        return np.add.reduceat(values, self.starts, axis=-1)


def _in_order(batches: Evidence | Sequence[Evidence]) -> list[Evidence]:
    if isinstance(batches, Evidence):
        return [batches]
    return sorted(batches, key=lambda batch: (batch.source, batch.mean))


def _table(batch: Evidence, rows: dict[Any, int], shapes: list[tuple[float, ...]]) -> Floats:
    # The spare last column takes the items that are no longer banked, or are so in another shape.
    places = [
        row if (row := rows.get(label, -1)) >= 0 and shapes[row] == known else -1
        for label, known in zip(batch.labels, batch.shapes, strict=True)
    ]
    table = np.zeros((len(COLUMNS), len(rows) + 1))
    table[:, places] = [getattr(batch, column) for column in COLUMNS]
    return table[:, :-1]


def _limits(banked: Banked) -> tuple[int, int]:
    """The first month that counts as new evidence, and the first in which a change can start."""
    first_new = month_number(banked.through) + 1 if banked.through else 0
    if banked.accepted is None:
        return first_new, first_new
    since, through = month_number(banked.accepted.since), month_number(banked.accepted.through)
    return max(first_new, since), max(first_new, through + 1)


def _own(banked: list[Banked], batches: list[Evidence]) -> Mask:
    patterns = {
        sources: [batch.source in sources for batch in batches]
        for sources in {frozenset(each.sources) for each in banked}
    }
    return np.array([patterns[frozenset(each.sources)] for each in banked], dtype=bool)
