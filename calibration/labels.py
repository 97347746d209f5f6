"""From the caller's labels to positions in arrays."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from calibration.exceptions import CalibrationError

Indices = NDArray[np.intp]


def index_labels(values: ArrayLike, name: str) -> tuple[NDArray[Any], Indices]:
    """The sorted distinct labels and each value's place among them, without sorting the values."""
    array = np.asarray(values)
    if array.ndim != 1:
        raise CalibrationError(f"{name} must be a flat sequence, but has the shape {array.shape}.")
    if array.dtype.kind not in "iu" or not array.size:
        return _index_by_hash(array, name)
    lowest, highest = int(array.min()), int(array.max())
    if highest - lowest > 4 * array.size or highest > np.iinfo(np.intp).max:
        return np.unique(array, return_inverse=True)
    offsets = np.subtract(array, lowest, dtype=np.intp)
    present = np.zeros(highest - lowest + 1, dtype=bool)
    present[offsets] = True
    labels = (np.flatnonzero(present) + lowest).astype(array.dtype)
    return labels, offsets if present.all() else (np.cumsum(present) - 1)[offsets]


def index_persons(values: ArrayLike, name: str, persons: int) -> tuple[NDArray[Any], Indices]:
    """`index_labels` for a property of which each person has one value."""
    labels, index = index_labels(values, name)
    if len(index) != persons:
        raise CalibrationError(
            f"{name} has {len(index)} values for {persons} persons. "
            "Give one for each of responses.persons, in that order."
        )
    return labels, index


def _index_by_hash(array: NDArray[Any], name: str) -> tuple[NDArray[Any], Indices]:
    values = array.tolist()
    distinct = set(values)
    if any(label is None or label != label for label in distinct):
        row = next(row for row, label in enumerate(values) if label is None or label != label)
        raise CalibrationError(f"{name} has no value at index {row}.")
    try:
        labels = sorted(distinct)
    except TypeError:
        raise CalibrationError(f"{name} mixes kinds of labels, such as numbers and text.") from None
    place = {label: index for index, label in enumerate(labels)}
    return (
        np.fromiter(labels, array.dtype, len(labels)),
        np.fromiter(map(place.__getitem__, values), np.intp, len(values)),
    )
