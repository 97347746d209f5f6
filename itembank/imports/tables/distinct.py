"""Columns are long and their values few, so whatever is slow is done once for each value."""

import numpy as np
import polars as pl


def distinct(column: pl.Series) -> tuple[pl.Series, np.ndarray]:
    """The different texts, None among them, and for each row the index of its text."""
    codes = column.cast(pl.Categorical(pl.Categories.random())).to_physical()
    indexes = (codes + 1).fill_null(0).to_numpy() if column.has_nulls() else codes.to_numpy()
    # Threads may leave gaps in the codes.
    examples = np.full(int(indexes.max(initial=0)) + 1, -1, np.int32)
    examples[indexes] = np.arange(len(column), dtype=np.int32)
    used = examples >= 0
    if not used.all():
        indexes = (used.cumsum(dtype=np.uint32) - 1)[indexes]
    return column.gather(examples[used]), indexes


def distinct_numbers(keys: np.ndarray, limit: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """For keys below `limit`: the different ones, each key's index among them, and their counts."""
    if limit > 4 * len(keys):
        return np.unique(keys, return_inverse=True, return_counts=True)
    counts = np.bincount(keys)
    used = counts > 0
    return np.flatnonzero(used), (used.cumsum(dtype=np.uint32) - 1)[keys], counts[used]
