"""Pools and a way to run them, for the tests of the engine."""

import numpy as np

from calibration import Item, cat


def rasch(count=60, low=-3, high=3):
    return [Item((b,)) for b in np.linspace(low, high, count)]


def mixed(count=60, seed=1):
    """2PL, 3PL and three-point items in turn."""
    rng = np.random.default_rng(seed)
    return [
        [
            Item((b,), a, 0, "2pl"),
            Item((b,), a, 0.2, "3pl"),
            Item((b - 1, b, b + 0.6), a, 0, "2pl"),
        ][k % 3]
        for k, (a, b) in enumerate(
            zip(rng.uniform(0.6, 2, count), rng.normal(size=count), strict=True)
        )
    ]


def run(pool, rules, examinees=300, *, theta=None, classes=(), seed=1):
    """The log and the report."""
    rng = np.random.default_rng(seed)
    test = cat.Cat(pool, rules, cat.tune(pool, rules, rng))
    theta = cat.population(pool, examinees, rng) if theta is None else theta
    log = cat.simulate(test, theta, rng)
    return log, cat.report(test, theta, log, classes)


def take(pool, rules, scores):
    """One live test."""
    tests = cat.Cat(pool, rules).begin(1, np.random.default_rng(1))
    for score in scores:
        tests.answer([score])
    return tests
