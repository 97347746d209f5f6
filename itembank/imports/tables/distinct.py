import numpy as np
import polars as pl


def distinct(column: pl.Series) -> tuple[pl.Series, np.ndarray]:
    """The different values, None among them, and for each row the index of its value.

    Columns are long and their values few, so whatever is slow is done once for each value.
    """
    values = column.unique()
    indexes = pl.int_range(len(values), dtype=pl.UInt32, eager=True)
    return values, column.replace_strict(values, indexes, return_dtype=pl.UInt32).to_numpy()
