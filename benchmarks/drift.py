"""False alarms, hits and delay of the drift watch beside the usual rules, judged after each month.

    python -m benchmarks.drift [--seeds 10] [-- VARIANT ...]

The data come from ../shared/drift/scenario.py. A variant is a quoted string of its options.
"""

import argparse
import json
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
import polars as pl

from calibration import Item, Responses, StandardErrors, drift

SCENARIO = Path(__file__).resolve().parents[2] / "shared" / "drift" / "scenario.py"
FIRST_SEED = 2001  # the watch's defaults were chosen on seeds below 2000
VARIANTS = [
    "",
    "--drifting 0.2",
    "--drifting 0 --growth 0.8",
    "--sample 150",
    "--creep",
    "--model 2pl",
    "--size 0.5",
    "--months 60",
]
WATCH = "Drift watch"
Bank = dict[str, drift.Banked]


@dataclass
class Tally:
    """For each stable item and year whether it was flagged; for each drifted item, the delay."""

    alarms: dict[int, list[bool]] = field(default_factory=lambda: defaultdict(list))
    delays: list[float] = field(default_factory=list)  # NaN if never found
    well_answered: list[bool] = field(default_factory=list)


def read_bank(folder: Path) -> Bank:
    return {
        row["source_id"]: drift.Banked(
            Item((row["b"],), row["a"], model=row["model"]),
            StandardErrors(row["se_b"], row["se_a"]),
        )
        for row in pl.read_csv(folder / "items.csv").to_dicts()
    }


def read_months(folder: Path) -> Iterator[tuple[str, Responses]]:
    for path in sorted(folder.glob("month*.csv")):
        log = pl.read_csv(path)
        columns = (log[name].to_numpy() for name in ("person", "item", "score"))
        yield log["date"][0][:7], Responses.from_long(*columns)


def usual_rules(evidence: drift.Evidence, bank: Bank) -> dict[str, set[str]]:
    """Each on one month's estimates of the items with 100 answers or more."""
    labels = np.array(evidence.labels)
    b, a = np.array([(bank[label].item.b, bank[label].item.a) for label in labels]).T
    enough = np.array(evidence.answers) >= 100
    gap = (evidence.centre - evidence.logit / a - b)[enough]
    se = (1 / (a * np.sqrt(evidence.logit_information)))[enough]
    displacement = np.abs(gap - gap.mean())
    low, median, high = np.percentile(gap, [25, 50, 75])
    anchors = np.ones(len(gap), dtype=bool)
    while (
        anchors.any() and (out := anchors & (np.abs(gap - gap[anchors].mean()) > 1.96 * se)).any()
    ):
        anchors &= ~out
    flags = {
        "Displacement of 0.5": displacement >= 0.5,
        "Robust z above 2.7": np.abs(gap - median) > 2.7 * 0.74 * (high - low),
        "Displacement of 0.3 and z above 1.96": (displacement >= 0.3) & (displacement > 1.96 * se),
        "Stepwise linking as published": ~anchors,
    }
    return {rule: set(labels[enough][flagged]) for rule, flagged in flags.items()}


def follow(folder: Path, tallies: dict[str, Tally], seconds: dict[int, list[float]]) -> None:
    bank = read_bank(folder)
    adopted = {label: each.item for label, each in bank.items()}
    onsets = json.loads((folder / "truth.json").read_text())["onset"]
    periods, flags = {}, defaultdict(list)
    for period, responses in read_months(folder):
        start = time.process_time()
        periods[period] = drift.measure(responses, adopted)
        report = drift.judge(periods, bank)
        seconds[(len(periods) - 1) // 12].append(time.process_time() - start)
        found = {label for label, item in report.items.items() if item.status == "drifted"}
        for rule, flagged in ({WATCH: found} | usual_rules(periods[period], bank)).items():
            flags[rule].append(flagged)
    answers = [dict(zip(each.labels, each.answers, strict=True)) for each in periods.values()]
    for rule, months in flags.items():
        tally = tallies[rule]
        for year in range(len(months) // 12):
            flagged = set().union(*months[12 * year : 12 * year + 12])
            tally.alarms[year] += [label in flagged for label in bank if label not in onsets]
        for label, onset in onsets.items():
            later = enumerate(months[onset - 1 :])
            tally.delays.append(next((wait for wait, flagged in later if label in flagged), np.nan))
            tally.well_answered.append(sum(n.get(label, 0) for n in answers[onset - 1 :]) >= 300)


def row(rule: str, tally: Tally) -> str:
    cells = [rule, ", ".join(f"{np.mean(year):.2%}" for year in tally.alarms.values())]
    found = ~np.isnan(tally.delays)
    if found.any():
        delay = np.nanmedian(tally.delays), np.nanmean(tally.delays)
        cells += [f"{found[tally.well_answered].mean():.1%}", f"{found.mean():.1%}"]
        cells.append("{:.0f} / {:.1f}".format(*delay))
    return f"| {' | '.join(cells)} |"


def run(variant: str, seeds: int) -> None:
    tallies: dict[str, Tally] = defaultdict(Tally)
    seconds: dict[int, list[float]] = defaultdict(list)
    for seed in range(FIRST_SEED, FIRST_SEED + seeds):
        with tempfile.TemporaryDirectory() as folder:
            command = [sys.executable, str(SCENARIO), folder, "--seed", str(seed), *variant.split()]
            subprocess.run(command, check=True)
            follow(Path(folder), tallies, seconds)
    print(f"\n{variant or 'defaults'}: {seeds} seeds\n")
    print(
        "| Rule | Stable items flagged, by year | Found, with 300 answers | Found, of all |", end=""
    )
    print(" Months' delay, median / mean |\n|---|---|---|---|---|")
    print(*(row(*each) for each in tallies.items()), sep="\n")
    cost = ", ".join(f"{1000 * np.median(year):.0f}" for year in seconds.values())
    print(f"\nMilliseconds to check a month, by year: {cost}", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=10)
    parser.add_argument("variants", nargs="*", default=VARIANTS)
    arguments = parser.parse_args()
    for each in arguments.variants:
        run(each, arguments.seeds)
