"""Does the scale hold for five years of leaks, replaced items and a rising cohort?

    python -m benchmarks.drift_scale [--seeds 5] [--ignore-watch]

A Rasch pool of 200 items serves 1,500 adaptive tests a month, given by ../shared/drift/scenario.py.
Each year a tenth of the items turn 0.5 logits easier, a tenth are replaced, and the cohort rises by
0.2. Everything goes through the product's commands: each month's log is imported, and each
quarter the recalibration that maintenance proposes is adopted. With --ignore-watch only the new
items of a proposal are.
"""

import argparse
import runpy
import time
from pathlib import Path

import numpy as np
import polars as pl

from benchmarks.product import command, file
from calibration import Item, Responses, calibrate

SCENARIO = runpy.run_path(str(Path(__file__).resolve().parents[2] / "shared/drift/scenario.py"))
ITEMS, PERSONS, LENGTH, PILOT_SLOTS, YEARLY = 200, 1500, 25, 4, 20


class Programme:
    """An item's source ID is Q and its index in `true`."""

    def __init__(self, seed: int, follow_watch: bool) -> None:
        self.rng, self.follow_watch = np.random.default_rng(seed), follow_watch
        self.true = self.rng.uniform(-2.5, 2.5, ITEMS + 5 * YEARLY)
        self.bank, self.live, self.written = f"seed-{seed}", np.arange(ITEMS), ITEMS
        self.seconds: list[float] = []
        _, b, covariance = SCENARIO["bank"](self.rng, np.ones(ITEMS), self.true[:ITEMS], 300, False)
        command("create-bank", self.bank)
        self.add_items(self.live, model="rasch", D=1, b=b, se_b=covariance[:, 1, 1] ** 0.5)

    def add_items(self, indexes: np.ndarray, **parameters: object) -> None:
        columns = {"source_id": [f"Q{i}" for i in indexes], "status": "approved", **parameters}
        table = file("items.csv", pl.DataFrame(columns).write_csv())
        command("import-items", self.bank, table, "--domain=M", "--subdomain=1", "--demand=1")

    def month(self, number: int) -> None:
        self.true[self.live[self.rng.random(ITEMS) < YEARLY / ITEMS / 12]] -= 0.5
        self.theta = self.rng.normal(0.2 * (number + 1) / 12, 1.1, PERSONS)
        pilots = self.written + np.arange(YEARLY if number % 12 == 8 else 0)
        if len(pilots):
            self.add_items(pilots)
            self.written += YEARLY
        self.log = self.sit(pilots)
        person, item, score = self.log.T
        day = f"{2020 + number // 12}-{number % 12 + 1:02}-15"
        names = "Q" + pl.Series(item).cast(str)
        frame = pl.DataFrame({"person": person, "item": names, "score": score, "date": day})
        log = file(f"month{number}.csv", frame.write_csv())
        started = time.process_time()
        command("import-responses", self.bank, log)
        self.seconds.append(time.process_time() - started)
        if number % 3 == 2:
            self.maintain(pilots)

    def maintain(self, pilots: np.ndarray) -> None:
        findings = command("maintain", self.bank)["findings"]
        proposal = next(each for each in findings if each["title"].startswith("Proposed"))
        chosen = [entry["id"] for entry in proposal["items"]]
        if names := chosen if self.follow_watch else [f"Q{index}" for index in pilots]:
            command("adopt", self.bank, proposal["run"], *names)
        if len(pilots):
            kept = self.rng.choice(self.live, ITEMS - YEARLY, replace=False)
            for index in np.setdiff1d(self.live, kept):
                command("retire", self.bank, f"Q{index}", "--reason=Replaced")
            self.live = np.concatenate([kept, pilots])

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
        pilot_log = np.column_stack([person, item, self.rng.random(len(item)) < chance])
        return np.vstack([log[:, :3], pilot_log])

    def adopted(self) -> np.ndarray:
        items = command("items", self.bank)["items"]
        parameters = {item["source_id"]: item["parameters"] for item in items}
        return np.array([parameters[f"Q{index}"]["b"] for index in self.live])

    def figures(self) -> list[float]:
        adopted = self.adopted()
        anchors = {int(index): Item((b,)) for index, b in zip(self.live, adopted, strict=True)}
        scored = calibrate(Responses.from_long(*self.log.T), anchors=anchors).mean
        years = np.median(np.reshape(self.seconds, (5, 12)), axis=1)
        return [(adopted - self.true[self.live]).mean(), scored - self.theta.mean(), *years[[0, 4]]]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=5)
    parser.add_argument("--ignore-watch", action="store_true")
    options = parser.parse_args()
    print("| Seed | Error of the pool | Of the last cohort | A month, year 1 (s) | Year 5 (s) |")
    for seed in range(3001, 3001 + options.seeds):
        programme = Programme(seed, not options.ignore_watch)
        for number in range(60):
            programme.month(number)
        print("|", seed, "|", " | ".join(f"{x:.3f}" for x in programme.figures()), "|", flush=True)
