"""Time simulated adaptive tests beside mirt and catsim (both from PyPI), in one process.

    pip install -e '.[benchmark]'
    python -m benchmarks.cat

500 2PL items, tests of 30. Each program's time includes its setting up, and is the CPU time of the
fastest of three runs on as many examinees as take it a second or two. The reliability shows that
all did the same job, as far as so few examinees can.
"""

import io
import time
import warnings
from collections.abc import Callable
from contextlib import redirect_stdout
from functools import partial

import numpy as np
from tabulate import tabulate
from threadpoolctl import threadpool_limits

from calibration import Item, cat

ITEMS, LENGTH, SUBDOMAINS, AMONG_BEST = 500, 30, 4, 5
SECONDS, MOST_EXAMINEES = 1.5, 200_000
_rng = np.random.default_rng(1)
A, B = _rng.lognormal(0.1, 0.3, ITEMS), _rng.normal(0, 1.2, ITEMS)
CLASSES = np.arange(ITEMS) % SUBDOMAINS
Program = Callable[[np.ndarray], np.ndarray]


def itembank(full: bool, theta: np.ndarray) -> np.ndarray:
    pool = cat.Pool([Item((b,), a, model="2pl") for a, b in zip(A, B, strict=True)])
    rules = cat.Rules(LENGTH, start_among_best=1, estimator="eap")
    if full:
        options = {"exposure_control": "randomesque", "among_best": AMONG_BEST}
        rules = cat.Rules(LENGTH, balances=[cat.Balance(CLASSES)], **options)
    return cat.simulate(cat.Cat(pool, rules), theta, np.random.default_rng(1)).theta[-1]


def mirt(full: bool, rust: bool, theta: np.ndarray) -> np.ndarray:
    from mirt.cat import CATEngine
    from mirt.cat.content import ContentArea, ContentBlueprint
    from mirt.cat.exposure import Randomesque
    from mirt.models import TwoParameterLogistic

    model = TwoParameterLogistic(n_items=ITEMS)
    model.set_parameters(discrimination=A, difficulty=B)
    model._is_fitted = True
    options = {}
    if full:
        least = LENGTH // SUBDOMAINS
        areas = [
            ContentArea(str(k), set(np.flatnonzero(k == CLASSES).tolist()), least, least + 1)
            for k in range(SUBDOMAINS)
        ]
        options = {
            "scoring_method": "MAP",
            "exposure_control": Randomesque(AMONG_BEST, seed=1),
            "content_constraint": ContentBlueprint(areas),
        }
    engine = CATEngine(model, se_threshold=1e-6, max_items=LENGTH, seed=1, **options)
    results = engine.run_batch_simulation(theta, use_rust=rust)
    assert {result.n_items_administered for result in results} == {LENGTH}
    return np.array([result.theta for result in results])


def catsim(full: bool, theta: np.ndarray) -> np.ndarray:
    """It has neither a Bayesian estimator nor content balance, so it runs ML and no balance."""
    from catsim.estimation import NumericalSearchEstimator
    from catsim.initialization import FixedPointInitializer
    from catsim.selection import MaxInfoSelector, RandomesqueSelector
    from catsim.simulation import Simulator
    from catsim.stopping import MinErrorStopper

    simulator = Simulator(np.column_stack([A, B, 0 * A, 1 + 0 * A]), theta)
    simulator.simulate(
        FixedPointInitializer(0),
        RandomesqueSelector(AMONG_BEST) if full else MaxInfoSelector(),
        NumericalSearchEstimator(),
        MinErrorStopper(1e-6, max_items=LENGTH),
    )
    return np.array(simulator.latest_estimations)


WORKLOADS: dict[str, dict[str, Program]] = {
    "Plain EAP": {
        "itembank": partial(itembank, False),
        "mirt (Rust)": partial(mirt, False, True),
        "mirt (numpy)": partial(mirt, False, False),
        "catsim": partial(catsim, False),
    },
    "Randomesque, content balance, Bayes modal": {
        "itembank": partial(itembank, True),
        "mirt": partial(mirt, True, True),
        "catsim": partial(catsim, True),
    },
}


def once(program: Program, examinees: int) -> tuple[float, float]:
    """Seconds and reliability."""
    theta = np.random.default_rng(2).normal(size=examinees)
    start = time.process_time()
    estimates = program(theta)
    return time.process_time() - start, np.corrcoef(theta, estimates)[0, 1] ** 2


def measure(program: Program) -> tuple[int, float, float]:
    """Examinees, examinees a second, and reliability."""
    examinees = 4
    once(program, examinees)  # imports
    while (seconds := once(program, examinees)[0]) < SECONDS / 4:
        examinees *= 5
    examinees = min(max(int(examinees * SECONDS / seconds), 10), MOST_EXAMINEES)
    seconds, reliability = min(once(program, examinees) for _ in range(3))
    return examinees, examinees / seconds, reliability


def main() -> None:
    warnings.simplefilter("ignore")
    for title, programs in WORKLOADS.items():
        with threadpool_limits(1), redirect_stdout(io.StringIO()):  # catsim prints
            rows = [(name, *measure(program)) for name, program in programs.items()]
        ours, *peers = (row[2] for row in rows)
        headers = "program", "examinees", "a second", "reliability"
        print(f"\n{title}\n{tabulate(rows, headers, floatfmt=('', '', ',.0f', '.3f'))}")
        print(f"{ours / max(peers):,.1f} times the fastest peer", flush=True)


if __name__ == "__main__":
    main()
