"""Does the scale hold for five years of leaks, replaced items and a rising cohort?

    python -m benchmarks.drift_scale [--seeds 10]

A Rasch pool of 200 items serves 1,500 adaptive tests a month, given by ../shared/drift/scenario.py.
Each year a tenth of the items turn 0.5 logits easier, a tenth are replaced, and the cohort rises by
0.2. The pool is kept once as the watch proposes, and once with the watch ignored.
"""

import argparse
import runpy
from pathlib import Path

import numpy as np

from calibration import Fit, Item, Responses, StandardErrors, calibrate, drift

SCENARIO = runpy.run_path(str(Path(__file__).resolve().parents[2] / "shared/drift/scenario.py"))
ITEMS, PERSONS, LENGTH, PILOT_SLOTS, YEARLY = 200, 1500, 25, 4, 20
ANSWERS_TO_RECALIBRATE = 200


class Programme:
    def __init__(self, seed: int, follow_watch: bool) -> None:
        self.rng, self.follow_watch = np.random.default_rng(seed), follow_watch
        self.true = self.rng.uniform(-2.5, 2.5, ITEMS + 5 * YEARLY)
        _, b, covariance = SCENARIO["bank"](self.rng, np.ones(ITEMS), self.true[:ITEMS], 300, False)
        self.bank = {
            label: drift.Banked(Item((b[label],)), StandardErrors(covariance[label, 1, 1] ** 0.5))
            for label in range(ITEMS)
        }
        self.live = np.arange(ITEMS)
        self.logs: dict[str, np.ndarray] = {}
        self.evidence: dict[str, drift.Evidence] = {}

    def month(self, number: int) -> None:
        period = f"{2030 + number // 12}-{number % 12 + 1:02}"
        self.true[self.live[self.rng.random(ITEMS) < YEARLY / ITEMS / 12]] -= 0.5
        self.theta = self.rng.normal(0.2 * (number + 1) / 12, 1.1, PERSONS)
        pilots = len(self.bank) + np.arange(YEARLY if number % 12 == 8 else 0)
        self.logs[period] = self.sit(pilots) + np.array([number * PERSONS, 0, 0])
        adopted = {label: each.item for label, each in self.bank.items()}
        self.evidence[period] = drift.measure(
            Responses.from_long(*self.logs[period].T), adopted, period
        )
        self.report = drift.judge(self.evidence, self.bank)
        if len(pilots):
            self.adopt(pilots.tolist(), since=period)
            kept = self.rng.choice(self.live, ITEMS - YEARLY, replace=False)
            self.live = np.concatenate([kept, [label for label in pilots if label in self.bank]])
        for label in self.live.tolist() if self.follow_watch else []:
            item = self.report.items.get(label)
            if item and item.status == "drifted" and item.n_since >= ANSWERS_TO_RECALIBRATE:
                self.adopt([label], item.since or period)

    def sit(self, pilots: np.ndarray) -> np.ndarray:
        """Rows of person, item and score; pilot items take unscored slots."""
        ones = np.ones(len(self.live))
        banked, true = (ones, self.adopted()), (ones, self.true[self.live])
        log = np.array(list(SCENARIO["adaptive_tests"](self.rng, banked, true, self.theta, LENGTH)))
        log[:, 1] = self.live[log[:, 1]]
        if not len(pilots):
            return log[:, :3]
        person = np.repeat(np.arange(PERSONS), PILOT_SLOTS)
        item = self.rng.permuted(np.tile(pilots, (PERSONS, 1)), axis=1)[:, :PILOT_SLOTS].ravel()
        chance = SCENARIO["chance"](1, self.true[item], self.theta[person])
        return np.vstack(
            [log[:, :3], np.column_stack([person, item, self.rng.random(len(item)) < chance])]
        )

    def adopted(self) -> np.ndarray:
        return np.array([self.bank[label].item.b for label in self.live])

    def calibrate(self, periods: list[str], free: list[int]) -> Fit:
        responses = Responses.from_long(*np.vstack([self.logs[period] for period in periods]).T)
        anchors = {
            label: self.bank[label].item
            for label, item in self.report.items.items()
            if label not in free and (item.may_anchor or not self.follow_watch)
        }
        return calibrate(responses, anchors=anchors, groups=responses.persons // PERSONS)

    def adopt(self, labels: list[int], since: str) -> None:
        periods = [period for period in self.logs if period >= since]
        fit = self.calibrate(periods, labels)
        for label in labels:
            self.bank[label] = drift.Banked(
                fit.items[label], fit.errors[label], through=periods[-1]
            )

    def errors(self) -> tuple[float, float, float]:
        """Of the pool's mean difficulty, of the last cohort as scored, and as the watch has it."""
        adopted = {label: each.item for label, each in self.bank.items()}
        last = Responses.from_long(*list(self.logs.values())[-1].T)
        return (
            (self.adopted() - self.true[self.live]).mean(),
            calibrate(last, anchors=adopted).mean - self.theta.mean(),
            self.report.cohorts[-1].mean - self.theta.mean(),
        )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=10)
    seeds = range(2001, 2001 + parser.parse_args().seeds)
    print("Error after five years in logits, mean (largest)\n")
    print("| Watch | Pool | Cohort, as scored | Cohort, by the watch |\n|---|---|---|---|")
    for follow_watch in (True, False):
        errors = []
        for seed in seeds:
            programme = Programme(seed, follow_watch)
            for number in range(60):
                programme.month(number)
            errors.append(programme.errors())
        cells = (f"{each.mean():.3f} ({np.abs(each).max():.3f})" for each in np.array(errors).T)
        print(
            "|", "Followed" if follow_watch else "Ignored", "|", " | ".join(cells), "|", flush=True
        )
