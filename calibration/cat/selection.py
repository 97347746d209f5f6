"""Choosing each examinee's next item.

An item's priority is the logarithm of its information, looked up on a lattice of θ. Content
balance, exposure control and enemies each add to it.
"""

import numpy as np
from numpy.typing import NDArray
from scipy.special import logit

from calibration.cat.content import CLOSED, Priorities, Quotas
from calibration.cat.design import Pool, Rules, Slot, Tuning
from calibration.items import Floats
from calibration.labels import Indices
from calibration.persons import information

NO_ITEM = -1
LATTICE_STEP = 0.01
EASY_CHANCE = 0.8
LEAST_LOG_INFORMATION = -80.0
# A slot for rarely seen items gives way to exposure control, and that to content balance.
NOT_ADMITTED = CLOSED / 4
NOT_RARE = NOT_ADMITTED / 4
TIE = 1e-6
CACHE_CELLS = 2**16  # priorities are worked through in blocks that stay in the processor's cache


class Selector:
    """What all tests of a design share."""

    def __init__(self, pool: Pool, rules: Rules, tuning: Tuning) -> None:
        self.pool, self.rules, self.tuning = pool, rules, tuning
        self.quotas = Quotas(pool, rules)
        # The lattice passes through the start, so that the first choice is exact.
        first, last = (np.array(pool.bounds) - rules.start_theta) // LATTICE_STEP
        steps = np.arange(min(first, 0), max(last, 0) + 1)
        self.lattice = rules.start_theta + LATTICE_STEP * steps
        self.tables = {Slot.ADAPTIVE: self._tabulate(rules.target_chance)}
        self.tables[Slot.RARE] = self.tables[Slot.ADAPTIVE]
        if rules.easy_items:
            self.tables[Slot.EASY] = self._tabulate(EASY_CHANCE)
        self.shut_out = _shut_out(pool)

    def _tabulate(self, chance: float) -> Priorities:
        """Lattice × items. Each curve is moved to peak where the item is known with `chance`."""
        pool = self.pool
        items = [item.shifted(logit(chance) / item.a) for item in pool.items]
        density = np.exp(-0.5 * (self.lattice - pool.mean) ** 2 / pool.variance)
        table = np.empty((len(self.lattice), len(items)), np.float32)
        for start in range(0, len(items), 16):
            block = information(items[start : start + 16], self.lattice).T
            if not self.rules.adaptive:
                block = np.average(block, axis=0, weights=density)
            table[:, start : start + 16] = np.log(block + np.exp(LEAST_LOG_INFORMATION))
        return table


class Choices:
    """What each of a group of examinees may still be given."""

    def __init__(self, selector: Selector, examinees: int, rng: np.random.Generator) -> None:
        self.selector, self.rng = selector, rng
        self.barred = np.zeros((examinees, selector.pool.size), np.float32)
        self.used = selector.quotas.begin(examinees)
        self.given = 0
        # A draw for each item beforehand has the same effect as one whenever an item is selected.
        admission = np.array(selector.tuning.admission)
        limited = np.flatnonzero(admission < 1)
        miss = np.log((1 - rng.random((examinees, len(limited)))) / admission[limited])
        # If no admitted item is left, the narrowest miss is taken. To take the most informative
        # one would wear out just those items that the control is to spare.
        self.barred[:, limited] = np.where(miss > 0, -NOT_ADMITTED * (1 + miss / 10), 0)

    def keep(self, rows: NDArray[np.bool_]) -> None:
        self.barred, self.used = self.barred[rows], self.used[:, rows]

    def choose(self, slot: Slot, theta: Floats) -> Indices:
        """NO_ITEM for those who have none left."""
        scored = len(self.selector.pool.items)
        if slot is Slot.PRETEST:
            barred = self.barred[:, scored:]
            # One draw mostly finds an open item, however many there are to pretest.
            items = self.rng.integers(barred.shape[1], size=len(barred))
            again = np.flatnonzero(barred[np.arange(len(items)), items])
            noise = self.rng.random((len(again), barred.shape[1]), np.float32)
            items[again] = _best(barred[again] + noise)
            return np.where(items == NO_ITEM, NO_ITEM, items + scored)
        lattice, quotas = self.selector.lattice, self.selector.quotas
        place = np.rint((theta - lattice[0]) / LATTICE_STEP).astype(np.intp)
        content = quotas.priorities(self.used, self.given) if quotas.spans else None
        table, items = self.selector.tables[slot], np.empty(len(theta), np.intp)
        size = max(CACHE_CELLS // scored, 16)
        for start in range(0, len(theta), size):
            rows = slice(start, start + size)
            priority = table.take(place[rows], axis=0, mode="clip")
            if slot is Slot.RARE:
                self._favour_rare(priority)
            priority += self.barred[rows, :scored]
            if content is not None:
                priority += content[rows] @ quotas.members
            items[rows] = _best(priority) if slot is Slot.RARE else self._draw(priority)
        return items

    def record(self, slot: Slot, items: Indices) -> None:
        rows = np.flatnonzero(items != NO_ITEM)
        self.barred[rows[:, None], self.selector.shut_out[items[rows]]] = -np.inf
        if slot is not Slot.PRETEST:
            self.selector.quotas.count(self.used, items)
            self.given += 1

    def _favour_rare(self, priority: Priorities) -> None:
        """Each has the same chance, or those that suit few people would stay unseen."""
        rare = list(self.selector.tuning.rare)
        priority -= NOT_RARE
        priority[:, rare] = self.rng.random((len(priority), len(rare)), np.float32)

    def _draw(self, priority: Priorities) -> Indices:
        rules = self.selector.rules
        among = rules.among_best if rules.exposure_control.startswith("randomesque") else 1
        if not self.given:
            among = max(among, rules.start_among_best)
        with_ties = rules.exposure_control == "randomesque_ties"
        ranked = priority.copy() if with_ties else priority
        items = _best(priority) if among == 1 else _among_best(ranked, among, self.rng)
        return _among_equals(priority, items, self.rng) if with_ties else items


def _best(priority: Priorities) -> Indices:
    items = priority.argmax(axis=1)
    return np.where(priority[np.arange(len(items)), items] == -np.inf, NO_ITEM, items)


def _among_best(priority: Priorities, among: int, rng: np.random.Generator) -> Indices:
    """Overwrites `priority`. For the few ranks needed, repeated argmax beats a partition."""
    count, width = priority.shape
    cells, starts = priority.reshape(-1), np.arange(count) * width
    items, values = np.empty((among, count), np.intp), np.empty((among, count), np.float32)
    for rank in range(among):
        places = starts + priority.argmax(axis=1, out=items[rank])
        values[rank], cells[places] = cells[places], -np.inf
    # The draw must not reach a closed class or an item not admitted while there are others.
    candidates = (values > values[0] - NOT_ADMITTED / 2).sum(axis=0)
    ranks = (rng.random(count) * candidates).astype(np.intp)
    return np.where(candidates > 0, items[ranks, np.arange(count)], NO_ITEM)


def _among_equals(priority: Priorities, items: Indices, rng: np.random.Generator) -> Indices:
    value = priority[np.arange(len(items)), items][:, None]
    rows, columns = np.nonzero((priority >= value - TIE) & (priority <= value + TIE))
    counts = np.bincount(rows)
    drawn = columns[counts.cumsum() - counts + rng.integers(counts)]
    return np.where(items == NO_ITEM, NO_ITEM, drawn)


def _shut_out(pool: Pool) -> Indices:
    """A row for each item: its enemies, filled up with itself."""
    groups = [{index} for index in range(pool.size)]
    for one, other in pool.enemies:
        groups[one].add(other)
        groups[other].add(one)
    width = max(map(len, groups))
    return np.array([[*group, *[i] * (width - len(group))] for i, group in enumerate(groups)])
