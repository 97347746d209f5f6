"""The files that one size's run imports: items, and simulated answers to them."""

import random
from datetime import date
from pathlib import Path

import numpy as np
import polars as pl
from scipy.special import expit

from benchmarks.features import items
from benchmarks.features.items import OPENERS, Row
from benchmarks.features.sizes import Size

LENGTH = 25  # of an adaptive test, and of the paper form
LEAK = 2.0  # logits by which the first item is easier in the last month


class Pool:
    """The items' true 2PL parameters. An essay's two points are two tries."""

    def __init__(self, rows: list[Row], rng: np.random.Generator) -> None:
        self.rng = rng
        self.a, self.b = rng.lognormal(0, 0.2, len(rows)), rng.normal(0, 1, len(rows))
        self.b[:OPENERS] = 0
        self.points = np.array([row.get("max_score", 1) for row in rows])
        self.names = pl.Series([row["source_id"] for row in rows])
        self.answers = pl.Series([text or None for r in rows for text in (r["key"], *r["wrong"])])

    def score(self, item: np.ndarray, theta: np.ndarray) -> np.ndarray:
        return self.rng.binomial(self.points[item], expit(self.a[item] * (theta - self.b[item])))

    def answer(self, item: np.ndarray, score: np.ndarray) -> pl.Series:
        return self.answers[4 * item + np.where(score, 0, self.rng.integers(1, 4, len(item)))]

    def adaptive_tests(self, theta: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Items and scores, persons × positions. Each step has its own stack, so none repeats."""
        rng, persons = self.rng, len(theta)
        ranked = OPENERS + np.argsort(self.b[OPENERS:])
        depth = len(ranked) // (LENGTH - 1)
        first_stack, estimate = rng.integers(LENGTH, size=persons), np.zeros(persons)
        item, taken = rng.integers(OPENERS, size=persons), []
        for step in range(LENGTH):
            score = self.score(item, theta - 0.005 * step)  # people tire
            taken.append((item, score))
            surprise = score / self.points[item] - expit(estimate - self.b[item])
            estimate += surprise * 4 / (step + 4)
            rank = np.searchsorted(self.b[ranked], estimate + rng.normal(0, 0.6, persons))
            level = np.minimum(rank // (LENGTH - 1), depth)
            place = level * (LENGTH - 1) + (first_stack + step) % (LENGTH - 1)
            item = ranked[np.where(place < len(ranked), place, place - (LENGTH - 1))]
        chosen, scores = np.transpose(taken, (1, 2, 0))
        return chosen, scores

    def log(self, responses: int, start: date, days: int) -> pl.DataFrame:
        rng, persons = self.rng, responses // LENGTH
        group = rng.integers(2, size=persons)
        item, score = map(np.ravel, self.adaptive_tests(rng.normal(0.3 * group - 0.15, 1)))
        day = np.datetime64(start) + np.sort(rng.integers(days, size=persons))
        person = np.repeat(np.arange(persons), LENGTH)
        return pl.DataFrame(
            {
                "person": pl.Series([f"{start:%y}-{n}" for n in rng.permutation(persons)])[person],
                "item": self.names[item],
                "answer": self.answer(item, score),
                "score": score,
                "position": np.tile(np.arange(1, LENGTH + 1), persons),
                "seconds": 1 + rng.lognormal(3.4, 0.6, len(item)).astype(int),
                "date": day[person],
                "group": pl.Series(["north", "south"])[group[person]],
            }
        )

    def paper(self, responses: int) -> pl.DataFrame:
        """One row for each person, with a few omissions."""
        theta = self.rng.normal(0.2, 1, responses // LENGTH)
        columns = {"person": pl.Series([f"paper-{n}" for n in range(len(theta))])}
        for index in np.flatnonzero(self.points == 1)[OPENERS : OPENERS + LENGTH]:
            item = np.full(len(theta), index)
            omitted = np.flatnonzero(self.rng.random(len(theta)) < 0.02)
            answers = self.answer(item, self.score(item, theta))
            columns[self.names[int(index)]] = answers.scatter(omitted, "omitted")
        return pl.DataFrame(columns)

    def estimated_elsewhere(self) -> pl.DataFrame:
        b = self.b + self.rng.normal(0.4, 0.1, len(self.b))
        table = pl.DataFrame({"source_id": self.names, "model": "rasch", "D": 1, "b": b})
        return table.with_columns(se_b=0.1).filter(self.points == 1)


def write_inputs(folder: Path, size: Size, seed: int) -> None:
    rng = random.Random(seed)
    rows = items.make_items(size, rng)
    items.write_table(folder / "items.csv", rows)
    items.write_deck(folder / "deck.pptx", size.slides, rng)
    items.write_package(folder / "qti.zip", size.package, rng)
    pool = Pool(rows[: size.pool], np.random.default_rng(seed))
    pool.log(size.responses, date(2024, 1, 1), 366).write_csv(folder / "year.csv")
    pool.paper(size.month).write_csv(folder / "paper.csv")
    pool.estimated_elsewhere().write_csv(folder / "parameters.csv")
    pool.b[0] -= LEAK
    pool.log(size.month, date(2025, 1, 1), 31).write_csv(folder / "month.csv")
