"""The calibration benchmark's workloads, and the process that times one Python program on one."""

import json
import re
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from scipy.special import expit

YOUDEN_133 = (0, 1, 3, 12, 20, 34, 38, 81, 88, 94, 104, 109)  # a cyclic difference set
ENOUGH_SECONDS = 10

# From the cheapest to the most exact. A number is the count of quadrature nodes.
SETTINGS = {
    "itembank": ["no-priors"],
    "theta": ["21", "41", "61", "61-no-priors"],
    "mirt": ["21-squarem", "21", "41-squarem", "41", "61-squarem"],
    "tam": ["21", "41"],
}


@dataclass(frozen=True)
class Workload:
    title: str
    model: str
    persons: int
    items: int
    each: int


WORKLOADS = {
    "rasch": Workload("Rasch, 1,632 × 133, 12 answers each", "rasch", 1632, 133, 12),
    "2pl": Workload("2PL, 20,000 × 60, complete", "2pl", 20_000, 60, 60),
    "3pl": Workload("3PL, 20,000 × 60, complete", "3pl", 20_000, 60, 60),
    "sparse": Workload("2PL, 50,000 × 1,000, 30 answers each", "2pl", 50_000, 1000, 30),
}

Answers = tuple[np.ndarray, ...]
Program = tuple[Callable[[], Any], Callable[[Any], dict]]
"""What is timed, and what reads a, d and c for a standard normal θ from its result."""


def simulate(name: str) -> Answers:
    workload, rng = WORKLOADS[name], np.random.default_rng(1)
    persons, items = workload.persons, workload.items
    if name == "rasch":
        item = (np.arange(persons)[:, None] + YOUDEN_133) % items
    else:
        item = np.array([rng.choice(items, workload.each, replace=False) for _ in range(persons)])
    person, item = np.arange(persons).repeat(workload.each), np.sort(item).ravel()
    a = np.ones(items) if workload.model == "rasch" else rng.lognormal(0.2, 0.3, items)
    c = rng.uniform(0.1, 0.25, items) * (workload.model == "3pl")
    b, theta = rng.normal(size=items), rng.normal(size=persons)
    right = c[item] + (1 - c[item]) * expit(a[item] * (theta[person] - b[item]))
    return person, item, (rng.random(len(item)) < right).astype(int)


def wide(answers: Answers, missing: float) -> np.ndarray:
    person, item, score = answers
    table = np.full((person.max() + 1, item.max() + 1), missing)
    table[person, item] = score
    return table


def itembank(answers: Answers, model: Any, setting: str) -> Program:
    import calibration

    def read(fit: calibration.Fit) -> dict:
        start = time.perf_counter()
        _ = fit.errors, fit.item_fit
        extras = time.perf_counter() - start
        a, b, c = np.array([(item.a, item.b, item.c) for item in fit.items.values()]).T
        return {"a": a * np.sqrt(fit.variance), "d": -a * b, "c": c, "extras": extras}

    def fit() -> calibration.Fit:
        return calibration.calibrate(calibration.Responses.from_long(*answers), model, priors=False)

    return fit, read


def theta(answers: Answers, model: str, setting: str) -> Program:
    import theta

    table, name = wide(answers, np.nan), model.replace("rasch", "1pl").upper()
    nodes, _, flat = setting.partition("-")
    priors = theta.Priors(c_a=None, c_b=None) if flat else None
    return (
        lambda: theta.fit(table, name, n_points=int(nodes), priors=priors),
        lambda fit: {"a": fit.a, "d": -fit.a * fit.b, "c": fit.c},
    )


def mirt(answers: Answers, model: str, setting: str) -> Program:
    import mirt

    def read(fit: Any) -> dict:
        found = fit.model.parameters
        a, b = (found[key].ravel() for key in ("discrimination", "difficulty"))
        return {"a": a, "d": -a * b, "c": found.get("guessing", 0 * a)}

    table, name = wide(answers, -1), model.replace("rasch", "1pl").upper()
    nodes, _, accelerate = setting.partition("-")
    options = {"n_quadpts": int(nodes), "accelerate": accelerate or "none"}
    return lambda: mirt.fit_mirt(table, name, compute_standard_errors=False, **options), read


def peak_megabytes() -> float:
    """From Linux's own count: getrusage would include the peak of the process that started us."""
    return int(re.findall(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[0]) / 1024


def main(program: str, model: str, setting: str, repeats: str, data: str, report: str) -> None:
    """The report is written after every run, so a program cut off by the cap still has one."""
    answers = tuple(np.fromfile(data, np.int32).reshape(3, -1).astype(np.int64))
    fit, read = {"itembank": itembank, "theta": theta, "mirt": mirt}[program](
        answers, model, setting
    )
    seconds, extras = [], []
    while len(seconds) <= int(repeats) and (len(seconds) < 2 or sum(seconds) < ENOUGH_SECONDS):
        start = time.perf_counter()
        result = fit()
        seconds.append(time.perf_counter() - start)
        found = {key: np.asarray(value).tolist() for key, value in read(result).items()}
        del result
        extras.append(found.get("extras", 0))
        found |= {"seconds": min(seconds), "extras": min(extras), "megabytes": peak_megabytes()}
        Path(report).write_text(json.dumps(found))


if __name__ == "__main__":
    main(*sys.argv[1:])
