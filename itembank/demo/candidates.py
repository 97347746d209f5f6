"""Simulated candidates. They know the right answers and nothing of the bank's keys."""

from datetime import date
from string import ascii_uppercase as LETTERS

import numpy as np
import polars as pl
from django.core.files.base import ContentFile
from scipy.special import expit

from calibration import Item, cat
from itembank.demo.catalogue import DemoItem
from itembank.items.formats import Matrix, MultipleChoice, SingleChoice

PILOT_PERSONS = 900
PILOT_BLOCKS = 5  # each booklet has three of them
MONTHLY_PERSONS = 500
TEST_LENGTH = 16
BEST_FEW = 8


def pilot(rng: np.random.Generator, items: dict[str, DemoItem], day: date) -> ContentFile:
    b = np.array([item.b for item in items.values()])
    blocks = np.arange(len(items)).reshape(-1, PILOT_BLOCKS).T
    booklet = np.arange(PILOT_PERSONS)[:, None] + np.arange(3)
    seen = blocks[booklet % PILOT_BLOCKS].reshape(PILOT_PERSONS, -1)
    theta = rng.normal(size=(PILOT_PERSONS, 1))
    return _file(rng, items, seen, rng.random(seen.shape) < expit(theta - b[seen]), day, "pilot")


def adaptive_tests(
    rng: np.random.Generator,
    items: dict[str, DemoItem],
    banked: list[float],
    day: date,
    *,
    mean: float,
    drifted: bool,
) -> ContentFile:
    """Items are chosen by their banked difficulties, and answered by their true ones."""
    truth = [Item(((item.b or 0) + drifted * item.drift,)) for item in items.values()]
    rules = cat.Rules(TEST_LENGTH, exposure_control="randomesque", among_best=BEST_FEW)
    test = cat.Cat(cat.Pool([Item((b,)) for b in banked]), rules)
    log = cat.simulate(test, rng.normal(mean, 1, MONTHLY_PERSONS), rng, truth=truth)
    return _file(rng, items, log.items.T, log.scores.T == 1, day, f"tests-{day:%Y-%m}")


def _file(
    rng: np.random.Generator,
    items: dict[str, DemoItem],
    seen: np.ndarray,
    right: np.ndarray,
    day: date,
    name: str,
) -> ContentFile:
    person, position = np.indices(seen.shape).reshape(2, -1)
    answer = np.empty(seen.size, object)
    for index, item in enumerate(items.values()):
        given = seen.ravel() == index
        mistakes = rng.choice(_wrong_answers(item), given.sum())
        answer[given] = np.where(right.ravel()[given], item.key, mistakes)
    columns = {
        "person": [f"{name}-{number}" for number in person],
        "item": np.array(list(items))[seen.ravel()],
        "answer": answer.astype(str),
        "position": position + 1,
        "seconds": rng.lognormal(3.7, 0.4, seen.size).round(),
        "date": day,
        "gender": rng.choice(["female", "male"], len(seen))[person],
    }
    return ContentFile(pl.DataFrame(columns).write_csv().encode(), f"{name}.csv")


def _wrong_answers(item: DemoItem) -> list[str]:
    letters = LETTERS[: len(item.options)]
    match item.response:
        case SingleChoice():
            candidates = list(letters)
        case MultipleChoice():
            candidates = [*letters, *(f"{a},{b}" for a in letters for b in letters if a < b)]
        case Matrix(rows=rows):
            candidates = [
                ",".join(letters[i] for i in row) for row in np.ndindex((len(letters),) * len(rows))
            ]
        case _:
            right = int(item.key)
            candidates = [str(n) for n in (right - 1, right + 1, right + 2, right // 2, 2 * right)]
    return [answer for answer in candidates if answer != item.key]
