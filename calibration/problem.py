"""From answers and settings to what the estimator needs: a design, a model and starting values."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from calibration.conditions import Grouping
from calibration.connectivity import refuse_unconnected
from calibration.design import Design, by_person
from calibration.items import Floats
from calibration.labels import Indices, index_labels
from calibration.parameters import (
    GUESSING,
    IMPOSSIBLE,
    INTERCEPTS,
    SLOPE,
    Flags,
    Specification,
    item_row,
    steps_of,
)
from calibration.priors import GUESSING_MODE, Priors
from calibration.responses import Responses
from calibration.screening import Sample, tally
from calibration.settings import Settings


@dataclass(frozen=True)
class Problem:
    sample: Sample
    items: NDArray[Any]  # labels of the items that take part
    persons: Indices  # the places of those who take part, among the responses' persons
    anchored: Flags
    grouping: Grouping
    cell_level: Indices
    design: Design
    model: Specification
    start: Floats


def pose(sample: Sample) -> Problem:
    responses, settings, facet, tallies, maxima = (
        sample.responses,
        sample.settings,
        sample.facet,
        sample.tallies,
        sample.maxima,
    )
    used = tallies.any(axis=1)
    labels, maxima = responses.items[used], maxima[used]
    tallies = cell_tallies = tallies[used, : maxima.max() + 1]
    cell = responses.item if used.all() else (np.cumsum(used) - 1)[responses.item]
    cell_item, cell_level, cell_effect = np.arange(len(labels)), np.zeros_like(maxima), None
    if facet:
        pairs, cell = index_labels(cell * facet.levels + facet.level, "cells")
        cell_item, cell_level = np.divmod(pairs, facet.levels)
        cell_effect = np.arange(len(pairs)) if facet.by_item else cell_level
        cell_tallies = tally(cell, responses.score, len(pairs), maxima.max())
    answers, persons = _answer_matrix(responses, cell, len(cell_item))
    grouping = sample.grouping.select(persons)
    populations, population_group = grouping.populations()
    design = Design.arrange(answers, cell_tallies, populations.of_person)
    anchored = np.array([label in settings.anchors for label in labels.tolist()])
    booklets = design.booklets
    if facet:
        parts = (booklets.data, cell_item[booklets.indices], booklets.indptr)
        booklets = sparse.csr_array(parts, shape=(booklets.shape[0], len(labels)))
    booklet_groups = grouping.labels[population_group[design.booklet_population]]
    refuse_unconnected(booklets, booklet_groups, labels, anchored if settings.anchors else None)
    items, free, modes = _item_parameters(labels, tallies, maxima, anchored, settings)
    model = Specification(
        max_scores=maxima,
        free_items=free,
        guesses=items[:, GUESSING] > 0,
        priors=Priors.weak(free & settings.priors, modes),
        populations=populations,
        cell_item=cell_item,
        cell_effect=cell_effect,
        fixed_mean=not settings.anchors,
        fixed_variance=not settings.anchors and settings.model != "rasch",
    )
    start = _start(model, items, tallies, anchored)
    return Problem(sample, labels, persons, anchored, grouping, cell_level, design, model, start)


def _answer_matrix(
    responses: Responses, cell: Indices, cells: int
) -> tuple[sparse.csr_array, Indices]:
    """The answers as a matrix without empty rows, and the person of each row."""
    matrix = by_person(responses, cell, cells)
    persons = np.flatnonzero(np.diff(matrix.indptr))
    parts = (
        matrix.data.copy(),
        matrix.indices.astype(np.int32),
        np.append(matrix.indptr[persons], len(cell)).astype(np.int32),
    )
    return sparse.csr_array(parts, shape=(len(persons), cells)), persons


def _item_parameters(
    labels: NDArray[Any], tallies: Floats, maxima: Indices, anchored: Flags, settings: Settings
) -> tuple[Floats, Flags, Floats]:
    """Rough parameters for a population around 0, which of them are free, and the modes of c."""
    modes = np.array([settings.guessing.get(label, GUESSING_MODE) for label in labels.tolist()])
    possible = np.arange(1, tallies.shape[1]) <= maxima[:, None]
    guesses = (settings.model == "3pl") & (maxima == 1) & (modes > 0)
    free = np.column_stack([np.full(len(labels), settings.model != "rasch"), guesses, possible])
    free[anchored] = False
    c = np.where(guesses, np.minimum(modes, tallies[:, 1] / tallies.sum(axis=1) * 0.7), 0)
    known = tallies[:, 1:] - (c * tallies.sum(axis=1))[:, None] * possible
    logits = 1.2 * np.log((known + 0.5) / (tallies[:, :1] + 0.5))
    items = np.column_stack([np.ones(len(labels)), c, np.where(possible, logits, IMPOSSIBLE)])
    for row, label in zip(np.flatnonzero(anchored), labels[anchored].tolist(), strict=True):
        items[row] = item_row(settings.anchors[label], items.shape[1])
    return items, free, modes


def _start(model: Specification, items: Floats, tallies: Floats, anchored: Flags) -> Floats:
    vector = np.zeros(model.size)
    start = model.split(vector)
    start.items[:] = items
    if anchored.any():
        # The anchors say where on the scale these persons are, and new items start there too.
        counts, maxima = tallies[anchored].sum(axis=1), model.max_scores[anchored]
        points = tallies[anchored] @ np.arange(tallies.shape[1])
        steps = steps_of(items[anchored])[:, 0]
        logits = np.log((points + 0.5) / (counts * maxima - points + 0.5))
        weights = counts * items[anchored, SLOPE] ** 2
        start.means[0] = np.average(steps + logits / items[anchored, SLOPE], weights=weights)
        start.items[~anchored, INTERCEPTS] -= start.means[0] * np.arange(1, tallies.shape[1])
    return vector.clip(*model.bounds)
