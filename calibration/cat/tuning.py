"""What only simulation can tell: Sympson and Hetter's (1985) chances, and the rarely seen items."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from calibration.cat.design import Pool, Rules, Tuning
from calibration.cat.engine import Cat
from calibration.cat.reports import exposure
from calibration.cat.simulation import Progress, population, simulate
from calibration.items import Floats

# Each round's examinees and gain. Small rounds get near, and falling gains average chance away.
ROUGH_ROUNDS = [(500, 1.0)] * 8
FINE_ROUNDS = [(3000, 1 / max(k, 1)) for k in range(-3, 10)]
LEAST_ADMISSION = 1e-3


def tune(
    pool: Pool,
    rules: Rules,
    rng: np.random.Generator,
    *,
    rare: Sequence[int] = (),
    progress: Progress | None = None,
) -> Tuning:
    """Without `rare`, the rarely seen items are the quarter that the test would use least."""
    tuning = Tuning(rare=list(rare))
    if rules.rare_slots and not tuning.rare:
        plain = Cat(pool, replace(rules, rare_slots=0, exposure_control="none"))
        count = max(len(pool.items) // 4, rules.rare_slots)
        tuning = Tuning(rare=_exposure(plain, 1000, rng).argsort(kind="stable")[:count].tolist())
    if rules.exposure_control == "sympson_hetter":
        tuning = _admit(Cat(pool, rules, tuning), rng, progress)
    return tuning


def _admit(cat: Cat, rng: np.random.Generator, progress: Progress | None) -> Tuning:
    """Aims below the ceiling, since half of the items tuned to just meet it would pass it."""
    ceiling, selector = cat.rules.max_exposure, cat.selector
    margin = 3 * np.sqrt(ceiling * (1 - ceiling) / 2000)
    admission = np.ones(len(cat.pool.items))
    rounds = ROUGH_ROUNDS + FINE_ROUNDS
    for number, (examinees, gain) in enumerate(rounds):
        seen = _exposure(cat, examinees, rng)
        if number > len(ROUGH_ROUNDS) and seen.max() <= ceiling - margin / 4:
            break
        # No tuning can bring every item below the mean exposure.
        aim = max(ceiling - margin, (ceiling + 2 * seen.mean()) / 3, seen.mean())
        admission = (admission * (aim / np.maximum(seen, 1e-4)) ** gain).clip(LEAST_ADMISSION, 1)
        selector.tuning = replace(selector.tuning, admission=admission.tolist())
        if progress:
            progress((number + 1) / len(rounds))
    return selector.tuning


def _exposure(cat: Cat, examinees: int, rng: np.random.Generator) -> Floats:
    log = simulate(cat, population(cat.pool, examinees, rng), rng)
    return exposure(cat.pool, log)[: len(cat.pool.items)]
