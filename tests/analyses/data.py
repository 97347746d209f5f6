"""Simulated answers for the tests of analyses."""

import numpy as np

from tests.builders import make_batch

DIFFICULTIES = np.linspace(-1.5, 1.5, 12)


def by_id(result):
    return {row["id"]: row for row in result["items"]}


def column(result, name, versions):
    rows = by_id(result)
    return np.array([rows[str(version)][name] for version in versions], dtype=float)


def draw(rng, b, persons, *, mean=0.0, sd=1.0, a=1.0, c=0.0):
    """Persons × items, true where the answer is right."""
    theta = rng.normal(mean, sd, (persons, 1))
    chance = c + (1 - c) / (1 + np.exp(-a * (theta - b)))
    return rng.random(chance.shape) < chance


def store(versions, table, name="batch", *, shown=None, columns=(), **options):
    """`table` is persons × items, of scores or of texts. `columns` broadcast to its shape."""
    table = np.asarray(table)
    grids = {
        "person": np.arange(len(table))[:, None],
        "version": [version.pk for version in versions],
        **({"answer": table} if table.dtype.kind == "U" else {"score": table.astype(np.int8)}),
        **dict(columns),
    }
    keep = np.ones(table.shape, bool) if shown is None else shown
    flat = {key: np.broadcast_to(grid, table.shape)[keep] for key, grid in grids.items()}
    return make_batch(versions, flat, name, **options)


def letters(rng, right, key="B"):
    return np.where(right, key, rng.choice(sorted(set("ABCD") - {key}), right.shape))


def store_miskeyed(rng, versions, name="pilot"):
    """The first item's key is B, and those who know it choose C."""
    right = draw(rng, DIFFICULTIES[::-1] * 0.5, 500, sd=1.5)
    table = letters(rng, right)
    table[:, 0] = letters(rng, right[:, 0], "C")
    return store(versions, table, name)
