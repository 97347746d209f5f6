"""Seeded answers of known origin. Run as a module, it rewrites the data sets in data/."""

import csv
from pathlib import Path

import numpy as np

from calibration.items import Item, probabilities

DATA = Path(__file__).with_name("data")
BANDS = 4


def draw(items, theta, rng):
    """Scores as persons × items. `theta` has one value a person, or one for each answer."""
    theta = np.broadcast_to(np.reshape(theta, (len(theta), -1)), (len(theta), len(items)))
    columns = [
        (rng.random(len(theta)) > probabilities([item], theta[:, at])[0].cumsum(axis=0)[:-1]).sum(0)
        for at, item in enumerate(items)
    ]
    return np.column_stack(columns).astype(float)


def pool(rng, size, model="rasch", partial_credit=0):
    """The last `partial_credit` items are worth two and three points in turn."""
    items = []
    for at, b in enumerate(rng.permutation(np.linspace(-1.5, 1.5, size))):
        a = 1.0 if model == "rasch" else rng.uniform(0.8, 1.8)
        if at < size - partial_credit:
            items.append(Item((b,), a, 0.2 if model == "3pl" else 0.0, model))
        else:
            steps = b / 2 + np.linspace(-0.6, 0.6, 2 + at % 2)
            items.append(Item(tuple(steps), a, 0.0, "rasch" if model == "rasch" else "2pl"))
    return items


def correlated(rng, persons, sds, correlation):
    """Abilities as persons × dimensions, with the same correlation between all."""
    shared, own = rng.normal(size=(persons, 1)), rng.normal(size=(persons, len(sds)))
    return (np.sqrt(correlation) * shared + np.sqrt(1 - correlation) * own) * sds


def leave_out_a_block(scores, blocks):
    """Rotated booklets: each person misses one of `blocks` interleaved sets of items."""
    person, item = np.indices(scores.shape)
    return np.where(person % blocks == item % blocks, np.nan, scores)


def band_of(rotation, items):
    """Persons × items: each rotation moves every block of items on by one band."""
    return (np.asarray(rotation, dtype=int)[:, None] + np.arange(items) * BANDS // items) % BANDS


def _booklets(rng):
    scores = draw(pool(rng, 18, "2pl", 4), rng.normal(size=900), rng)
    return leave_out_a_block(scores, 3), "A" * 18, {}


def _guessing(rng):
    return draw(pool(rng, 16, "3pl", 3), rng.normal(size=1200), rng), "A" * 16, {}


def _cohorts(rng):
    group = np.repeat([1, 2, 3], 300)
    theta = rng.normal(np.array([0, 0.5, 1])[group - 1], np.array([1, 0.8, 1.4])[group - 1])
    scores = draw(pool(rng, 16, "2pl", 2), theta, rng)
    scores[group == 1, 4:8] = scores[group == 3, 8:12] = np.nan
    return scores, "A" * 16, {"group": group}


def _biased(rng):
    group, school = rng.integers(1, 3, size=(2, 1000))
    theta = rng.normal(0.4 * (school - 1) - 0.3 * (group - 1))
    bias = np.zeros(14)
    bias[[0, 1, 13]] = 0.9, -0.5, 0.4
    scores = draw(pool(rng, 14, "rasch", 2), theta[:, None] - np.outer(group - 1, bias), rng)
    scores[::2, 10] = scores[1::2, 11] = np.nan
    return scores, "A" * 14, {"group": group, "school": school}


def _rotated(rng):
    rotation = np.arange(800) % BANDS
    effects = np.array([-0.25, -0.1, 0.1, 0.25])[band_of(rotation, 12)]
    scores = draw(pool(rng, 12), rng.normal(size=(800, 1)) - effects, rng)
    return scores, "A" * 12, {"rotation": rotation}


def _two_dimensions(rng):
    theta = correlated(rng, 900, [1.0, 1.4], 0.92)
    scores = draw(pool(rng, 24, "rasch", 4), np.tile(theta, 12), rng)
    return leave_out_a_block(scores, 3), "AB" * 12, {}


def _three_dimensions(rng):
    theta = correlated(rng, 600, [1.0, 1.3, 1.1], 0.75)
    return draw(pool(rng, 18), np.tile(theta, 6), rng), "ABC" * 6, {}


def _write(path, scores, dimensions, covariates):
    """An item's name starts with its dimension, and a covariate's is in lower case."""
    items = [f"{dimension}{at:02}" for at, dimension in enumerate(dimensions, 1)]
    with path.open("w", newline="") as file:
        writer = csv.writer(file, lineterminator="\n")
        writer.writerow([*covariates, *items])
        for row in np.column_stack([*covariates.values(), scores]):
            writer.writerow("" if np.isnan(value) else int(value) for value in row)


if __name__ == "__main__":
    makers = _booklets, _guessing, _cohorts, _biased, _rotated, _two_dimensions, _three_dimensions
    for seed, make in enumerate(makers):
        _write(DATA / f"{make.__name__.lstrip('_')}.csv", *make(np.random.default_rng(seed)))
