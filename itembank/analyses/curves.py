"""A run's rows as the `calibration` library's items."""

from collections.abc import Iterable

from calibration import Item
from itembank.analyses.adoption import VALUES
from itembank.analyses.runs import Row
from itembank.parameters.curves import item_of
from itembank.parameters.models import ParameterRecord


def item_in(row: Row) -> Item:
    return item_of(ParameterRecord(**{name: row[name] for name in VALUES}))


def items_of(rows: Iterable[Row]) -> dict[str, Item]:
    """By ID, those that can measure: with an estimate, and a slope above 0."""
    return {row["id"]: item_in(row) for row in rows if row["b"] is not None and row["a"] > 0}
