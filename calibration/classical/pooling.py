"""Figures that compare persons, which is fair only among those who had the same items.

A cell is one item in one booklet. Sums of squares and products are taken around each cell's mean
and added up over the booklets. Total scores enter as shares of the booklet's maximum, so booklets
of different lengths pool on one scale.
"""

from functools import cached_property

import numpy as np

from calibration.booklets import number_booklets
from calibration.classical.results import Figure, Reason
from calibration.classical.sheet import Mask, Sheet
from calibration.items import Floats
from calibration.labels import Indices, index_labels

GROUP_SHARE = 0.27
# Sums of squares below this are rounding errors around a constant.
NO_VARIANCE = 1e-12
# With fewer persons, item sets of their own are no sign of an adaptive test.
FEWEST_FOR_ADAPTIVE = 10
# The item sets of an adaptive test follow from the answers. So they explain some of the items'
# variance, and leave no differences of ability among those who share a set.
ADAPTIVE_LEAST_EXPLAINED, ADAPTIVE_HIGHEST_ALPHA = 0.05, 0.1


class Pooled:
    def __init__(self, sheet: Sheet) -> None:
        self.sheet = sheet
        self.booklet, _ = number_booklets(sheet.person, sheet.item, sheet.persons)
        self.booklet_size = np.bincount(self.booklet)
        self.attainable = np.bincount(sheet.person, sheet.max_score[sheet.item])
        self.length = np.bincount(sheet.person)
        self._several_items = bool((self.length > 1).any())
        # Rounded so that equal totals tie, in whatever order their fractions were added.
        self.total = np.bincount(sheet.person, sheet.score).round(9)
        self.share = self.total / self.attainable
        self.counted = ~sheet.missing
        self.adaptive = self._is_adaptive()

    @cached_property
    def cells(self) -> "Cells":
        """Costly where each person has a booklet of their own, and not needed there."""
        return Cells(self)

    def by_item(self, values: Floats | Mask) -> Floats:
        if not values.any():
            return np.zeros(len(self.sheet.items))
        return np.bincount(self.sheet.item, values, len(self.sheet.items)).astype(float)

    def item_total(self, item: int) -> Figure:
        if self.adaptive:
            return "adaptive"
        return self.correlation(item, self.cells.products[item], self.cells.score_squares[item])

    def correlation(self, item: int, products: float, squares: float) -> Figure:
        """Of something about the item with the score on the other items. Not for adaptive tests."""
        if reason := self._obstacle(self.cells.freedom[item]):
            return reason
        if min(squares, rest := self.cells.rest_squares[item]) < NO_VARIANCE:
            return "no_variance"
        return float(np.clip(products / np.sqrt(squares * rest), -1, 1))

    def alpha(self) -> Figure:
        """Cronbach's alpha: the booklets' true-score sums of squares over their observed ones."""
        if self.adaptive:
            return "adaptive"
        return self._obstacle(self.sheet.persons - len(self.booklet_size)) or self._alpha

    @cached_property
    def _alpha(self) -> Figure:
        sheet, several, cell = self.sheet, self.length > 1, self.cells.of_answer
        mean_share = np.bincount(self.booklet, self.share) / self.booklet_size
        observed = ((self.share - mean_share[self.booklet]) ** 2)[several]
        if observed.sum() < NO_VARIANCE:
            return "no_variance"
        mean_score = np.bincount(cell, sheet.score) / np.bincount(cell)
        own = np.bincount(sheet.person, (sheet.score - mean_score[cell]) ** 2)
        common = observed - (own / self.attainable**2)[several]
        length = self.length[several]
        return float((common * length / (length - 1)).sum() / observed.sum())

    def discrimination(self, right: Mask) -> list[Figure]:
        """For each item, p in the top 27% of the booklets minus p in the bottom 27%."""
        if self.adaptive:
            return ["adaptive"] * len(self.sheet.items)
        shares = []
        for membership in self._groups():
            weight = membership[self.sheet.person] * self.counted
            with np.errstate(invalid="ignore"):
                shares.append(self.by_item(weight * right) / self.by_item(weight))
        return ["no_groups" if np.isnan(gap) else gap for gap in (shares[0] - shares[1]).tolist()]

    def _groups(self) -> tuple[Floats, Floats]:
        """How far each person is in the upper and lower group: ties at a cut share the places."""
        totals, level = np.unique(self.total, return_inverse=True)
        ties, tie = index_labels(self.booklet * len(totals) + level, "tie")
        tied = np.bincount(tie)
        booklet: Indices = ties // len(totals)
        size = self.booklet_size[booklet]
        below = tied.cumsum() - tied - (self.booklet_size.cumsum() - self.booklet_size)[booklet]
        places = GROUP_SHARE * size
        formed = (places >= 1) & (tied < size)
        upper = formed * np.clip((places - (size - below - tied)) / tied, 0, 1)
        lower = formed * np.clip((places - below) / tied, 0, 1)
        return upper[tie], lower[tie]

    def _obstacle(self, freedom: float) -> Reason | None:
        if freedom < 2:
            return "too_few_persons"
        return None if self._several_items else "one_item"

    def _is_adaptive(self) -> bool:
        """Either most persons have items of their own, or the item set gives the answers away."""
        persons, booklets = self.sheet.persons, len(self.booklet_size)
        if persons < FEWEST_FOR_ADAPTIVE or booklets == 1:
            return False
        if 2 * (self.booklet_size == 1).sum() > persons:
            return True
        answers = np.maximum(self.by_item(self.counted), 1)
        score, cells = self.sheet.score, self.cells
        overall = self.by_item(score**2) - self.by_item(score) ** 2 / answers
        # Only an item in several booklets can differ between them.
        shared = (np.bincount(cells.item, minlength=len(answers)) > 1) & (answers > 1)
        by_chance = ((overall * cells.freedom)[shared] / (answers[shared] - 1)).sum()
        explained = by_chance - cells.score_squares[shared].sum()
        if explained <= ADAPTIVE_LEAST_EXPLAINED * by_chance + NO_VARIANCE:
            return False
        return isinstance(self._alpha, str) or self._alpha < ADAPTIVE_HIGHEST_ALPHA


class Cells:
    """`rest` is each answer's score on the other items. The sums and `freedom` are by item."""

    def __init__(self, pooled: Pooled) -> None:
        sheet, count, self._counted = pooled.sheet, len(pooled.sheet.items), pooled.counted
        pairs = pooled.booklet[sheet.person] * count + sheet.item
        cells, self.of_answer = index_labels(pairs, "cell")
        self.item = cells % count
        self.size = np.bincount(self.of_answer, pooled.counted)
        self.freedom = np.bincount(self.item, np.maximum(self.size - 1, 0), count)
        score = self._centre(sheet.score)
        self.rest = self._centre(
            pooled.share[sheet.person] - sheet.score / pooled.attainable[sheet.person]
        )
        self.score_squares = pooled.by_item(score**2)
        self.rest_squares = pooled.by_item(self.rest**2)
        self.products = pooled.by_item(score * self.rest)

    def _centre(self, values: Floats) -> Floats:
        means = np.bincount(self.of_answer, values * self._counted) / np.maximum(self.size, 1)
        return (values - means[self.of_answer]) * self._counted
