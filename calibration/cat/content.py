"""Content balance by the maximum priority index (Cheng and Chang 2009), in logarithms."""

import numpy as np
from numpy.typing import NDArray

from calibration.cat.design import Pool, Rules
from calibration.exceptions import CalibrationError
from calibration.labels import Indices

Priorities = NDArray[np.float32]
# More than information can make up for. A closed class is used only when the others have run out.
CLOSED = 1600.0
ROUNDING = 1e-9


class Quotas:
    """The classes of all balances in one row. `used` is classes × examinees throughout."""

    def __init__(self, pool: Pool, rules: Rules) -> None:
        self.length = min(rules.max_length, len(pool.items))
        self.at_every_length = rules.may_stop_early
        shares: list[float] = []
        weights: list[float] = []
        self.spans, columns = [], []
        for balance in rules.balances:
            if len(balance.classes) != len(pool.items):
                raise CalibrationError("Content balance needs one class for each item.")
            targets = balance.targets
            column = {label: len(shares) + k for k, label in enumerate(targets)}
            columns.append([column[label] for label in balance.classes])
            self.spans.append(slice(len(shares), len(shares) + len(targets)))
            shares += targets.values()
            weights += [balance.weights.get(label, 1.0) for label in targets]
        self.shares, self.weights = np.array(shares)[:, None], np.array(weights)[:, None]
        self.members = np.zeros((len(shares), len(pool.items)), np.float32)
        for classes in columns:
            self.members[classes, np.arange(len(classes))] = 1

    def begin(self, examinees: int) -> Priorities:
        return np.zeros((len(self.shares), examinees), np.float32)

    def count(self, used: Priorities, items: Indices) -> None:
        used += self.members.take(items, axis=1)

    def priorities(self, used: Priorities, given: int) -> Priorities:
        """Examinees × classes: log wₖ·fₖ, less what closes a class, after `given` items."""
        quota = self.shares * self.length
        room = quota - used
        # A quota such as 7.5 allows 8. The last places are kept for the classes still below 7.
        owed = np.maximum(np.floor(room + ROUNDING), 0)
        closed = np.zeros(used.shape)
        for span in self.spans:
            closed[span] = (owed[span] == 0) & (owed[span].sum(axis=0) >= self.length - given)
        # A test that may end now must be balanced now.
        allowed = self.shares * (given + 1) if self.at_every_length else quota
        closed += np.maximum(np.floor(used - allowed + ROUNDING) + 1, 0)
        left = np.where(room > ROUNDING, room / np.maximum(quota, ROUNDING), 1)
        return (np.log(self.weights * left) - CLOSED * closed).T.astype(np.float32)
