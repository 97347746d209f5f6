"""Time the way from a CSV file to stored parameters, beside theta-irt's fit alone.

    pip install -e '.[benchmark]'
    python -m benchmarks.calibration_from_file [--workload sparse] [--repeats 3]

The way is `import-responses`, with the item analysis that follows it, and `calibrate --adopt`, with
standard errors, item fit and local dependence. It is timed inside one warm process and as two new
processes, each time in a new bank that holds the items. The peer runs warm, on a ready-made array.
"""

import argparse
import os
import subprocess
import sys
import time
from collections.abc import Callable
from itertools import count
from pathlib import Path
from typing import Any

import polars as pl

from benchmarks.calibration import SLACK, Result, deviance, measure
from benchmarks.calibration_programs import SETTINGS, WORKLOADS, simulate
from benchmarks.product import command, file

BANKS = (f"bank{number}" for number in count())
ID_PATTERN = "{domain}{number:04}{position}{subdomain}{demand}{version}"


def as_process(*arguments: Any) -> None:
    environment = os.environ | {"DJANGO_SETTINGS_MODULE": "itembank.settings"}
    environment.pop("PYTHONDONTWRITEBYTECODE", None)  # an installation has its bytecode
    line = [sys.executable, "-m", "itembank", *map(str, arguments), "--json"]
    subprocess.run(line, env=environment, stdout=subprocess.DEVNULL, check=True)


def timed(run: Callable[..., Any], items: Path, answers: Path, model: str) -> tuple[Any, ...]:
    """The seconds in all, those of the import, and the bank."""
    bank = next(BANKS)
    command("create-bank", bank)
    command("configure", bank, "--id-pattern", ID_PATTERN)
    command("import-items", bank, items, "--domain", "M", "--subdomain", 1, "--demand", 1)
    start = time.perf_counter()
    run("import-responses", bank, answers)
    imported = time.perf_counter()
    run("calibrate", bank, "--domain", "M", "--model", model, "--adopt")
    return time.perf_counter() - start, imported - start, bank


def stored_deviance(bank: str, answers: tuple[Any, ...]) -> float:
    rows = sorted(command("items", bank)["items"], key=lambda row: row["source_id"])
    a, b, c = (pl.Series([row["parameters"][name] for row in rows]) for name in "abc")
    return deviance(answers, a.to_list(), (-a * b).to_list(), c.to_list())


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("--workload", choices=["2pl", "3pl", "sparse"], default="sparse")
    parser.add_argument("--repeats", type=int, default=3, help="the fastest counts")
    parser.add_argument("--cap", type=float, default=120, help="seconds for each peer setting")
    options = parser.parse_args()
    workload, answers = WORKLOADS[options.workload], simulate(options.workload)
    person, item, score = answers
    names = pl.Series([f"Q{number:04}" for number in range(workload.items)])
    items = pl.DataFrame({"source_id": names}).with_columns(max_score=1, status=pl.lit("approved"))
    table = pl.DataFrame({"person": person, "item": names[item], "score": score})
    files = file("items.csv", items.write_csv()), file("answers.csv", table.write_csv())

    ways = {"One process": command, "Two commands": as_process}
    ours = {
        name: min(timed(run, *files, workload.model) for _ in range(options.repeats))
        for name, run in ways.items()
    }
    judged = stored_deviance(ours["Two commands"][2], answers)
    tried = [measure(options.workload, "theta", each, options) for each in SETTINGS["theta"]]
    finished = [result for result in tried if isinstance(result, Result)]
    if not finished:
        sys.exit(f"theta-irt has no result: {tried[0]}.")
    close = [result for result in finished if result.deviance <= judged + SLACK]
    peer = min(close or finished, key=lambda result: result.seconds)

    print(f"## {workload.title}\n")
    print(
        "| Way | Import, s | Calibration, s | In all, s | ÷ the peer's fit |\n|---|--:|--:|--:|--:|"
    )
    for name, (seconds, importing, _bank) in ours.items():
        figures = importing, seconds - importing, seconds, seconds / peer.seconds
        print(f"| {name} | {' | '.join(f'{figure:.2f}' for figure in figures)} |")
    print(
        f"\ntheta-irt ({peer.setting}) fits in {peer.seconds:.2f} s, and its deviance is that of "
        f"the stored parameters {peer.deviance - judged:+.2f}."
    )


if __name__ == "__main__":
    main()
