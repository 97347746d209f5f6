"""Simulated answers for the estimator's tests, and a likelihood written the slow, obvious way."""

import numpy as np
from scipy.special import expit, logsumexp
from scipy.stats import norm

from calibration import Item, Responses
from calibration.items import probabilities


def make_items(rng, count, model="2pl", centre=0.0, several_points=0):
    """The first `several_points` items are worth two or three points."""
    items = []
    for index, b in enumerate(rng.permutation(np.linspace(-1.5, 1.5, count)) + centre):
        a = 1.0 if model == "rasch" else rng.uniform(0.8, 1.8)
        if index < several_points:
            steps = tuple(b + np.linspace(-0.6, 0.6, 2 + index % 2))
            items.append(Item(steps, a, model="rasch" if model == "rasch" else "2pl"))
        else:
            items.append(Item((b,), a, 0.2 * (model == "3pl"), model))
    return items


def answer(rng, items, theta):
    """Persons × items, as floats so that tests can put NaN in."""
    below = probabilities(items, theta).cumsum(axis=1)
    return (rng.random((len(items), 1, len(theta))) > below).sum(axis=1).T.astype(float)


def thin_out(rng, table, each):
    """Leave each person a random `each` of the items."""
    return np.where(rng.random(table.shape).argsort(axis=1) < each, table, np.nan)


def adaptive_test(rng, items, theta, length, among=5):
    """Each next item is one of the `among` nearest to the person's EAP estimate."""
    nodes = np.linspace(-6, 6, 49)
    a, b, c = (np.array([getattr(item, name) for item in items]) for name in "abc")
    chances, persons = probabilities(items, nodes), np.arange(len(theta))
    weights = np.tile(norm.pdf(nodes), (len(theta), 1))
    table = np.full((len(theta), len(items)), np.nan)
    for _ in range(length):
        distance = np.abs((weights @ nodes / weights.sum(axis=1))[:, None] - b)
        distance[~np.isnan(table)] = np.inf
        nearest = distance.argpartition(among, axis=1)
        item = nearest[persons, rng.integers(among, size=len(theta))]
        right = c[item] + (1 - c[item]) * expit(a[item] * (theta - b[item]))
        table[persons, item] = score = (rng.random(len(theta)) < right).astype(int)
        weights *= chances[item, score]
    return Responses.from_wide(table)


def slow_deviance(responses, items, means, variances, nodes=801):
    """`items` maps labels to parameters; other items are left out. Moments may be by person."""
    means, variances = (np.broadcast_to(m, len(responses.persons)) for m in (means, variances))
    reach = 9 * np.sqrt(variances.max())
    theta, spacing = np.linspace(means.min() - reach, means.max() + reach, nodes, retstep=True)
    joint = -((theta - means[:, None]) ** 2) / (2 * variances[:, None])
    joint += np.log(spacing / np.sqrt(2 * np.pi * variances))[:, None]
    known = {
        at: items[label] for at, label in enumerate(responses.items.tolist()) if label in items
    }
    tables = np.log(probabilities(list(known.values()), theta) + 1e-300)
    for index, logs in zip(known, tables, strict=True):
        given = responses.item == index
        joint[responses.person[given]] += logs[responses.score[given]]
    return -2 * logsumexp(joint, axis=1).sum()
