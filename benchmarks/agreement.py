"""Print the largest differences from TAM, mirt and plain R, as a Markdown table.

    python -m benchmarks.agreement [--shared ../shared] [--live] [--refit DATASET...]

Without R this uses saved results. `--live` also runs R on the public data, for the figures that
come without saved results, and `--refit` renews the saved results for our own data. Both need
Rscript on the PATH, with TAM and mirt.
"""

import argparse
import subprocess
import sys
import tempfile
from collections.abc import Iterable, Iterator
from pathlib import Path

import polars as pl

from tests.calibration.reference.comparisons import (
    PUBLIC_DATA,
    RESULTS,
    Difference,
    against_r,
    against_saved,
    against_shared,
    read_results,
    saved_analyses,
)
from tests.calibration.reference.datasets import Dataset, item_property
from tests.calibration.reference.simulate import DATA

Row = tuple[str, str, list[Difference]]


def run_r(data: Path, result: Path, analyses: Iterable[str]) -> None:
    script = RESULTS.with_name("fit.R")
    subprocess.run(["Rscript", script, data, result, *analyses], check=True, stdout=sys.stderr)


def live_data(folder: Path) -> Iterator[tuple[str, Dataset, list[str]]]:
    yield "sat12", Dataset.shared(folder / "sat12"), ["tam_rasch", "mirt_rasch", "mirt_2pl"]
    pisa = Dataset.shared(folder / "pisa-reading").table
    group = pl.col("country").replace_strict({"FIN": 1, "FRA": 2}, default=None).alias("group")
    yield (
        "pisa-reading, FIN and FRA",
        Dataset(pisa.with_columns(group).drop_nulls("group")),
        ["tam_dif", "r_mantel_haenszel", "mirt_groups"],
    )
    timss = Dataset.shared(folder / "timss-math")
    subdomain = item_property(folder / "timss-math", "subdomain")
    names = {item: ("A" if subdomain[item] == "Algebra" else "B") + item for item in timss.items}
    yield "timss-math", Dataset(timss.table.rename(names)), ["tam_rasch", "tam_dimensions"]


def live_rows(folder: Path) -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as scratch:
        table, result = Path(scratch, "data.csv"), Path(scratch, "result.json")
        for name, data, analyses in live_data(folder):
            data.table.write_csv(table)
            run_r(table, result, analyses)
            for analysis, theirs in read_results(result).items():
                yield name, analysis, against_r(data, analysis, theirs)


def rows(folder: Path, live: bool) -> Iterator[Row]:
    for dataset, analysis in saved_analyses():
        yield dataset, analysis, against_saved(dataset, analysis)
    if not folder.is_dir():
        print(f"{folder} is missing, so the public data are left out.", file=sys.stderr)
        return
    for dataset in PUBLIC_DATA:
        for model in ("rasch", "2pl"):
            yield dataset, f"tam_{model}, saved", against_shared(folder / dataset, model)
    if live:
        yield from live_rows(folder)


def describe(difference: Difference) -> str:
    size = format(difference.largest, ".2%" if difference.figure.startswith("se_") else ".4f")
    text = f"{difference.figure} {size}"
    return text if difference.largest <= difference.limit else f"**{text}**"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--shared", type=Path, default=Path("../shared"))
    parser.add_argument("--live", action="store_true")
    parser.add_argument("--refit", nargs="+", default=[], choices=dict(saved_analyses()))
    arguments = parser.parse_args()
    for dataset in arguments.refit:
        result = RESULTS / f"{dataset}.json"
        run_r(DATA / f"{dataset}.csv", result, read_results(result))
    print("| Data | Analysis | Largest differences |\n|---|---|---|")
    agree = True
    for dataset, analysis, differences in rows(arguments.shared / "data", arguments.live):
        print(f"| {dataset} | {analysis} | {', '.join(map(describe, differences))} |", flush=True)
        agree &= all(found.largest <= found.limit for found in differences)
    sys.exit(0 if agree else "The differences in bold are beyond their limits.")


if __name__ == "__main__":
    main()
