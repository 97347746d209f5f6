"""Repeat the simulation studies, and print how often intervals cover and flags are raised.

python -m benchmarks.coverage [--replications 1000]
"""

import argparse
from collections.abc import Callable

import numpy as np

from tests.calibration.reference import recovery

INTERVALS = {
    "Rasch and PCM, 600 persons": recovery.rasch,
    "2PL and GPCM, 1,500 persons": recovery.two_parameters,
    "3PL, 3,000 persons": recovery.three_parameters,
    "2PL with 8 anchors, 1,500 persons from N(1, 1.5²)": recovery.anchored,
    "Rasch, two groups of 500": recovery.two_groups,
    "Abilities from 30 items": recovery.abilities,
}


def print_rates(heading: str, studies: dict[str, Callable], replications: int) -> None:
    print(f"\n| Study, {replications:,} replications | {heading} |\n|---|---|")
    for title, study in studies.items():
        rates = recovery.rates(study, replications)
        cells = ", ".join(f"{figure} {share:.1%}" for figure, (share, _) in rates.items())
        print(f"| {title} | {cells} |", flush=True)


def print_positions() -> None:
    found, truth = recovery.youden_positions(np.random.default_rng(0))
    print("\n| Band | True effect | Estimate | SE |\n|---|---|---|---|")
    for number, (band, effect) in enumerate(zip(found.bands, truth, strict=True), 1):
        print(f"| {number} | {effect:.3f} | {band.effect.estimate:.3f} | {band.effect.se:.3f} |")
    print("\nBIC:", ", ".join(f"{name} {fit.bic:,.0f}" for name, fit in found.criteria.items()))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--replications", type=int, default=1000)
    replications = parser.parse_args().replications
    print_rates("95% intervals that cover", INTERVALS, replications)
    print_rates("Items flagged", {"No DIF, 1,500 persons": recovery.false_flags}, replications)
    youden = {"Position effects, 10,000 persons": recovery.positions}
    print_rates("Share", youden, replications)
    print_positions()


if __name__ == "__main__":
    main()
