"""Time abilities, the dimensionality check and classical analysis, beside the installed peers.

    python -m benchmarks.persons [--without-r]

The peers are mirt and theta-irt from PyPI, and TAM (with sfsmisc) and mirt if Rscript is on the
PATH. Everyone gets their input format ready-made, and the fastest of up to three runs counts. The
last column is the peer's largest difference from our estimates: abilities inside ±4, or
correlations.
"""

import argparse
import shutil
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np

from calibration import Item, Responses
from calibration.classical import Answers, Choices, Option, analyse
from calibration.multidimensional import check_dimensions
from calibration.persons import estimate_abilities
from tests.calibration.reference.simulate import correlated, draw, pool

METHODS = ("ml", "wle", "map", "eap")
Timing = tuple[float, np.ndarray]
PeerTiming = tuple[str, str, Timing]


def timed(run: Callable[[], Any]) -> Timing:
    seconds: list[float] = []
    while len(seconds) < 3 and sum(seconds) < 5:
        start = time.perf_counter()
        values = run()
        seconds.append(time.perf_counter() - start)
    return min(seconds), np.ravel(values)


def ours(scores: np.ndarray, items: list[Item], tests: dict[int, np.ndarray]) -> dict[str, Timing]:
    def abilities(method: Any) -> np.ndarray:
        return estimate_abilities(responses, dict(enumerate(items)), method).theta

    def correlations(answers: Responses, count: int) -> np.ndarray:
        found = check_dimensions(answers, {item: item % count for item in answers.items.tolist()})
        return np.array(found.correlations)[np.triu_indices(count, 1)]

    responses = Responses.from_wide(scores)
    jobs = {method: partial(abilities, method) for method in METHODS}
    for count, table in tests.items():
        jobs[f"dimensions{count}"] = partial(correlations, Responses.from_wide(table), count)
    return {name: timed(job) for name, job in jobs.items()}


def python_peers(scores: np.ndarray, a: np.ndarray, b: np.ndarray) -> Iterator[PeerTiming]:
    if find_spec("mirt"):
        import mirt

        model = mirt.TwoParameterLogistic(len(a)).set_parameters(discrimination=a, difficulty=b)
        model._is_fitted = True
        table = scores.astype(int)
        for method in METHODS:
            run = partial(mirt.fscores, model, table, method.upper(), n_jobs=-1)
            yield method, "mirt (PyPI)", timed(lambda run=run: run().theta)
    if find_spec("theta"):
        import theta

        for method in ("ml", "map", "eap"):
            run = partial(theta.score, scores, a, b, 0 * a, 0 * a + 1, method=method.upper())
            yield method, "theta-irt", timed(lambda run=run: np.asarray(run()[0]))


def r_peers(tables: dict[str, np.ndarray]) -> Iterator[PeerTiming]:
    with tempfile.TemporaryDirectory() as folder:
        for name, table in tables.items():
            np.savetxt(Path(folder, f"{name}.csv"), table, fmt="%.10g", delimiter=",")
        for program in ("TAM", "mirt"):
            command = ["Rscript", str(Path(__file__).with_suffix(".R")), folder, program]
            for line in subprocess.check_output(command, text=True).splitlines():
                job, seconds, *values = line.split()
                yield job, f"{program} (R)", (float(seconds), np.array(values, dtype=float))


def classical_seconds(rng: np.random.Generator) -> float:
    person, item = np.indices((200_000, 50)).reshape(2, -1)
    chosen = rng.integers(4, size=len(person))
    options = dict.fromkeys(range(50), tuple(Option(label, label == 0) for label in range(4)))
    answers = Answers(person, item, chosen == 0, seconds=rng.exponential(30, len(person)))
    choices = Choices(np.arange(len(person)), chosen, options)
    return timed(lambda: analyse(answers, choices=choices).test.alpha)[0]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--without-r", action="store_true")
    with_r = not parser.parse_args().without_r and shutil.which("Rscript")
    rng = np.random.default_rng(0)
    items = pool(rng, 60, "2pl")
    scores, parameters = draw(items, rng.normal(size=20_000), rng), [(x.a, x.b) for x in items]
    tests = {
        count: draw(
            pool(rng, 40), np.tile(correlated(rng, 2000, [1.2] * count, 0.9), 40 // count), rng
        )
        for count in (2, 4)
    }
    own = ours(scores, items, tests)
    peers = list(python_peers(scores, *np.transpose(parameters).copy()))
    if with_r:
        tables = {f"dimensions{count}": table for count, table in tests.items()}
        peers += r_peers({"scores": scores, "items": np.array(parameters), **tables})

    print("Abilities: 2PL, 20,000 × 60. Dimensions: Rasch, 2,000 × 40, correlations of 0.9.\n")
    print("| Job | Seconds | Peer | Its seconds | Ratio | Difference |\n|---|---|---|---|---|---|")
    for job, (seconds, values) in own.items():
        rivals = sorted((x for x in peers if x[0] == job), key=lambda x: x[2][0])
        for _, peer, (theirs, estimates) in rivals:
            gap = np.abs(values - np.clip(estimates, -9, 9))[np.abs(values) < 4].max()
            ratio = theirs / seconds
            print(f"| {job} | {seconds:.3f} | {peer} | {theirs:.3f} | {ratio:.1f}× | {gap:.4f} |")
        if not rivals:
            print(f"| {job} | {seconds:.3f} | none installed | | | |")
    print(
        f"\nClassical analysis of 10,000,000 answers with options: {classical_seconds(rng):.1f} s"
    )


if __name__ == "__main__":
    main()
