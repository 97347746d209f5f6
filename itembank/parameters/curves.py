"""Between stored parameter records and the `calibration` library's items."""

import math
from typing import Any

from calibration import Item, StandardErrors
from itembank.parameters.models import ParameterRecord


def item_of(record: ParameterRecord) -> Item:
    model: Any = record.model
    return Item(tuple(record.steps or [record.b]), record.a, record.c, model)


def errors_of(record: ParameterRecord) -> StandardErrors:
    return StandardErrors(
        record.se_b, record.se_a, record.se_c, tuple(record.se_steps), record.covariance_ab
    )


def record_fields(item: Item, errors: StandardErrors) -> dict[str, Any]:
    """The values under the names that `ParameterRecord` gives them."""
    several_points = item.max_score > 1
    return {
        "model": item.model,
        "a": item.a,
        "b": item.b,
        "c": item.c,
        "steps": list(item.steps) if several_points else [],
        "se_a": finite(errors.a),
        "se_b": finite(errors.b),
        "se_c": finite(errors.c),
        "se_steps": list(errors.steps) if several_points and all(map(finite, errors.steps)) else [],
        "covariance_ab": finite(errors.covariance_ab),
    }


def finite(value: float | None) -> float | None:
    """JSON and the database have no NaN."""
    return float(value) if value is not None and math.isfinite(value) else None
