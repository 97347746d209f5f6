"""What one batch of answers says about each item, in a form small enough to keep for good.

The batch is calibrated with every item and the cohort free. A weak prior on the adopted values
holds the scale and keeps rarely seen items finite; one Newton step on the likelihood alone then
takes that prior out again. So the evidence outlives the adopted values it started from.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from calibration.drift.curves import Curves, information
from calibration.items import Floats, Item
from calibration.responses import Responses

PRIOR_PRECISION = np.diag([0.5**-2, 0.2**-2])  # difficulty in logits, log slope
COHORT_PRIOR_PERSONS = 2
TOLERANCE = 2e-3
MAX_ITERATIONS = 40
SLOPE_ITERATIONS = 3
ANSWERS_AT_ONCE = 4096


@dataclass(frozen=True)
class Evidence:
    """The tuples from `labels` to `shapes` hold one entry an item.

    An item's curve is given by its `logit` at the ability `centre` and by its `slope`. At that
    ability the errors of the two are uncorrelated, and each has its information (1 / variance).
    `shapes` holds what was taken as known: c and the steps' distances from their mean.
    """

    source: str
    persons: int
    mean: float
    variance: float
    labels: tuple[int | str, ...] = ()
    answers: tuple[int, ...] = ()
    centre: tuple[float, ...] = ()
    logit: tuple[float, ...] = ()
    logit_information: tuple[float, ...] = ()
    slope: tuple[float, ...] = ()
    slope_information: tuple[float, ...] = ()
    shapes: tuple[tuple[float, ...], ...] = ()
    ignored: tuple[int | str, ...] = ()

    def outdated(self, items: Mapping[Any, Item]) -> set[int | str]:
        """The items on which measuring the batch again would say more than this evidence does."""
        reshaped = {
            label
            for label, known in zip(self.labels, self.shapes, strict=True)
            if label in items and shape(items[label]) != known
        }
        return reshaped | {label for label in self.ignored if label in items}


def shape(item: Item) -> tuple[float, ...]:
    if item.max_score == 1:
        return (item.c,) if item.c else ()
    return (item.c, *(round(step - item.b, 6) for step in item.steps))


def measure(
    responses: Responses,
    items: Mapping[Any, Item],
    source: str = "",
    position_effects: Mapping[Any, float] | None = None,
) -> Evidence:
    """Measure answers from one period. Answers to anything but `items` are ignored.

    `position_effects` says how much harder its places in the tests made each item, on average.
    """
    labels = responses.items.tolist()
    ignored = tuple(label for label in labels if label not in items)
    known = np.array([label in items for label in labels], dtype=bool)
    responses = responses.only_items(known).only_answered()
    if not responses.score.size:
        return Evidence(source, persons=0, mean=0.0, variance=1.0, ignored=ignored)
    labels = responses.items.tolist()
    adopted = [items[label] for label in labels]
    responses.refuse_scores_above(np.array([each.max_score for each in adopted]))
    batch = _Batch(adopted, responses)
    batch.fit(MAX_ITERATIONS)
    mean, variance, columns = float(batch.mean), float(batch.variance), batch.estimates()
    rasch = ~batch.free_slope
    if rasch.any():
        # One step from a slope of 1 would overshoot for an item that has turned flat.
        batch.free_slope[:] = True
        batch.fit(SLOPE_ITERATIONS)
        freed = batch.estimates()
        for name in ("slope", "slope_information"):
            columns[name][rasch] = freed[name][rasch]
    if position_effects:
        columns["centre"] -= [position_effects.get(label, 0.0) for label in labels]
    return Evidence(
        source,
        persons=len(batch.posterior),
        mean=mean,
        variance=variance,
        labels=tuple(labels),
        answers=tuple(np.bincount(responses.item).tolist()),
        shapes=tuple(map(shape, adopted)),
        ignored=ignored,
        **{name: tuple(column.tolist()) for name, column in columns.items()},
    )


class _Batch:
    """EM on a grid that follows the cohort.

    It moves each item only in b and log a, around its adopted curve. `calibrate` has no such
    model: it frees every step and c, and leaves out an item that everyone solved.
    """

    def __init__(self, adopted: list[Item], responses: Responses) -> None:
        person, item, score = responses.person, responses.item, responses.score
        self.adopted = Curves.of(adopted)
        self.free_slope = np.array([each.model != "rasch" for each in adopted])
        self.change = np.zeros((len(adopted), 2))  # in b and in log a
        points = np.array([each.max_score for each in adopted])
        self.person, self.cell = person, item * (points.max() + 1) + score
        size = (person.max() + 1, len(adopted) * (points.max() + 1))
        self.answers = csr_array((np.ones(len(person)), (person, self.cell)), shape=size)
        self.mean, self.variance = self.adopted.b[item].mean(), 1.0
        # Nodes about one posterior standard deviation apart, on the longest test.
        sharpest = np.bincount(person, self.adopted.a[item] ** 2 * points[item] / 4).max()
        self.nodes = np.linspace(-5, 5, int(np.clip(10 * np.sqrt(sharpest + 1), 25, 151)))

    def fit(self, iterations: int) -> None:
        for _ in range(iterations):
            before = np.append(self.change, (self.mean, self.variance))
            self._expect()
            self._maximise()
            after = np.append(self.change, (self.mean, self.variance))
            if np.abs(after - before).max() < TOLERANCE:
                break
        self._expect()

    def _expect(self) -> None:
        self.theta = self.mean + np.sqrt(self.variance) * self.nodes
        self.curves = self.adopted.moved(*self.change.T)
        chance, self.gradient = self.curves.at(self.theta)
        # A softmax in place, as these persons × θ are the largest array.
        joint = self.answers @ np.log(chance).reshape(-1, len(self.theta))
        joint -= self.nodes**2 / 2
        joint -= joint.max(axis=1, keepdims=True)
        self.posterior = np.exp(joint, out=joint)
        self.posterior /= joint.sum(axis=1, keepdims=True)
        self.counts = (self.answers.T @ self.posterior).reshape(chance.shape)
        self.score = np.einsum("jisq,isq->ij", self.gradient, self.counts)
        self.information = information(chance, self.gradient, self.counts.sum(axis=1))

    def _maximise(self) -> None:
        free = np.stack([np.ones_like(self.free_slope), self.free_slope], axis=1)
        curvature = self.information * free[:, :, None] * free[:, None] + PRIOR_PRECISION
        pull = self.score * free - self.change @ PRIOR_PRECISION
        self.change += np.linalg.solve(curvature, pull[:, :, None])[:, :, 0].clip(-1, 1)
        cohort = self.posterior.sum(axis=0)
        self.mean = cohort @ self.theta / cohort.sum()
        squares = cohort @ (self.theta - self.mean) ** 2
        self.variance = (squares + COHORT_PRIOR_PERSONS) / (cohort.sum() + COHORT_PRIOR_PERSONS)
        # Moving items and cohort together leaves the likelihood as it is; EM alone would crawl.
        origin = self.change[:, 0].mean()
        self.change[:, 0] -= origin
        self.mean -= origin

    def estimates(self) -> dict[str, Floats]:
        b, a = self.curves.b, self.curves.a
        complete = self.information[:, 0, 0].clip(1e-12)
        offset = -self.information[:, 0, 1] / complete
        self.gradient[1] += offset[:, None, None] * self.gradient[0]
        self.score[:, 1] += offset * self.score[:, 0]
        known = np.stack([complete, self.information[:, 1, 1] - offset**2 * complete], axis=1)
        # A handful of surprising answers can appear to lose more information than there is.
        observed = np.maximum(known - self._lost_information(), known / 4).clip(1e-12)
        step = self.score / observed
        return {
            "centre": b + offset,
            "logit": a * (offset - step[:, 0]),
            "logit_information": observed[:, 0] / a**2,
            "slope": a * (1 + step[:, 1]),
            "slope_information": observed[:, 1] / a**2,
        }

    def _lost_information(self) -> Floats:
        """What is lost by not knowing θ: the posterior variance of the score (Louis 1982)."""
        gradient = self.gradient.reshape(2, -1, len(self.theta))
        lost = np.einsum("jisq,isq->ij", self.gradient**2, self.counts)
        for start in range(0, len(self.person), ANSWERS_AT_ONCE):
            person, cell = (v[start : start + ANSWERS_AT_ONCE] for v in (self.person, self.cell))
            expected = np.einsum("aq,jaq->ja", self.posterior[person], gradient[:, cell])
            for column, values in zip(lost.T, expected, strict=True):
                column -= np.bincount(cell // self.counts.shape[1], values**2, len(lost))
        return lost
