"""A pool whose truth is known, answered by cohorts in random booklets."""

from dataclasses import replace

import numpy as np

from calibration import Item, Responses, StandardErrors, drift
from calibration.items import probabilities

MONTHS = [f"{2030 + month // 12}-{month % 12 + 1:02}" for month in range(60)]


def pool(rng, kind="rasch", size=30):
    def item(b):
        if kind == "rasch":
            return Item((b,))
        if kind == "partial_credit":
            return Item((b - 0.6, b + 0.6))
        return Item((b,), rng.uniform(0.9, 1.7), 0.2 if kind == "3pl" else 0.0, kind)

    return {label: item(b) for label, b in enumerate(rng.uniform(-1.5, 1.5, size).tolist())}


def moved(item, shift=0.0, slope=1.0):
    return replace(item, steps=tuple(step + shift for step in item.steps), a=item.a * slope)


def bank(rng, items, se=0.08):
    """Adopted values that are off by as much as their standard errors say."""
    banked = {}
    for label, item in items.items():
        slope_se = 0 if item.model == "rasch" else se
        estimate = moved(item, rng.normal(0, se), 1 + rng.normal(0, slope_se))
        banked[label] = drift.Banked(estimate, StandardErrors(b=se, a=slope_se * item.a or None))
    return banked


def answers(rng, items, persons=600, mean=0.0, sd=1.0, share=0.6):
    chance = probabilities(list(items.values()), rng.normal(mean, sd, persons))
    score = (rng.random((len(items), 1, persons)) > chance.cumsum(axis=1)).sum(axis=1)
    item, person = np.nonzero(rng.random(score.shape) < share)
    return Responses.from_long(person, np.array(list(items))[item], score[item, person])


def adopted(banked):
    return {label: each.item for label, each in banked.items()}


def watch(rng, banked, truths, **cohort):
    """The evidence of one month for each pool in `truths`."""
    return {
        month: drift.measure(answers(rng, items, **cohort), adopted(banked), source=month)
        for month, items in zip(MONTHS, truths, strict=False)
    }


def with_status(report, status):
    return {label for label, item in report.items.items() if item.status == status}
