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
        # Rounded so that equal totals tie, in whatever order their fractions were added.
        self.total = np.bincount(sheet.person, sheet.score).round(9)
        self.share = self.total / self.attainable

        count = len(sheet.items)
        cells, self.cell = index_labels(self.booklet[sheet.person] * count + sheet.item, "cell")
        self.cell_item = cells % count
        self.counted = ~sheet.missing
        self.cell_size = np.bincount(self.cell, self.counted)
        self.freedom = np.bincount(self.cell_item, np.maximum(self.cell_size - 1, 0), count)
        score = self._centre(sheet.score)
        self.rest = self._centre(
            self.share[sheet.person] - sheet.score / self.attainable[sheet.person]
        )
        self.score_squares = self.by_item(score**2)
        self.rest_squares = self.by_item(self.rest**2)
        self.products = self.by_item(score * self.rest)
        self.adaptive = self._is_adaptive()

    def by_item(self, values: Floats | Mask) -> Floats:
        return np.bincount(self.sheet.item, values, len(self.sheet.items)).astype(float)

    def correlation(self, item: int, products: float, squares: float) -> Figure:
        """Of something about the item with the score on the other items."""
        if reason := self._obstacle(self.freedom[item]):
            return reason
        if min(squares, self.rest_squares[item]) < NO_VARIANCE:
            return "no_variance"
        return float(np.clip(products / np.sqrt(squares * self.rest_squares[item]), -1, 1))

    def alpha(self) -> Figure:
        """Cronbach's alpha: the booklets' true-score sums of squares over their observed ones."""
        return self._obstacle(self.sheet.persons - len(self.booklet_size)) or self._alpha

    @cached_property
    def _alpha(self) -> Figure:
        sheet, several = self.sheet, self.length > 1
        mean_share = np.bincount(self.booklet, self.share) / self.booklet_size
        observed = ((self.share - mean_share[self.booklet]) ** 2)[several]
        if observed.sum() < NO_VARIANCE:
            return "no_variance"
        mean_score = np.bincount(self.cell, sheet.score) / np.bincount(self.cell)
        own = np.bincount(sheet.person, (sheet.score - mean_score[self.cell]) ** 2)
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

    def _centre(self, values: Floats) -> Floats:
        means = np.bincount(self.cell, values * self.counted) / np.maximum(self.cell_size, 1)
        return (values - means[self.cell]) * self.counted

    def _obstacle(self, freedom: float) -> Reason | None:
        if self.adaptive:
            return "adaptive"
        if freedom < 2:
            return "too_few_persons"
        return None if self.length.max() > 1 else "one_item"

    def _is_adaptive(self) -> bool:
        """Either most persons have items of their own, or the item set gives the answers away."""
        persons, booklets = self.sheet.persons, len(self.booklet_size)
        if persons < FEWEST_FOR_ADAPTIVE or booklets == 1:
            return False
        if 2 * (self.booklet_size == 1).sum() > persons:
            return True
        answers = np.maximum(self.by_item(self.counted), 1)
        score = self.sheet.score
        overall = self.by_item(score**2) - self.by_item(score) ** 2 / answers
        # Only an item in several booklets can differ between them.
        shared = (np.bincount(self.cell_item, minlength=len(answers)) > 1) & (answers > 1)
        by_chance = ((overall * self.freedom)[shared] / (answers[shared] - 1)).sum()
        explained = by_chance - self.score_squares[shared].sum()
        if explained <= ADAPTIVE_LEAST_EXPLAINED * by_chance + NO_VARIANCE:
            return False
        return isinstance(self._alpha, str) or self._alpha < ADAPTIVE_HIGHEST_ALPHA
