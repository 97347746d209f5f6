"""Time the import of responses against polars reading the same CSV and writing Parquet.

    python -m benchmarks.responses [--answers 1000000] [--layout long log wide sparse] [--repeats 7]

The import runs from the file's bytes to the stored batch, in a new bank in a temporary folder.
"""

import argparse
import io
import os
import resource
import time
from collections.abc import Callable
from functools import partial
from typing import Any

import django
import numpy as np
import polars as pl

# The number of items in the bank, and of answers for each person.
LAYOUTS = {"long": (300, 25), "log": (300, 25), "wide": (50, 50), "sparse": (2000, 100)}


def simulate(layout: str, answers: int) -> bytes:
    """Adaptive tests, plain or as a player logs them; a full matrix, or a vast and empty one."""
    items, length = LAYOUTS[layout]
    rng = np.random.default_rng(1)
    persons = answers // length
    person = np.repeat(np.arange(persons), length)
    position = np.tile(np.arange(length), persons)
    item = (rng.integers(items, size=persons)[person] + 7 * position) % items
    score = rng.integers(2, size=len(person), dtype=np.int8)
    names = pl.Series([f"{layout}{number:04}" for number in range(items)])
    ids = pl.Series([f"P{number:07}" for number in range(persons)])
    if layout in ("long", "log"):
        days = pl.Series(rng.integers(20_000, 20_030, persons), dtype=pl.Int32).cast(pl.Date)
        frame = pl.DataFrame(
            {"person": ids[person], "item": names[item], "score": score, "position": position + 1}
        ).with_columns(date=days[person])
    else:
        matrix = np.full((persons, items), -1, np.int8)
        matrix[person, item] = score
        frame = pl.DataFrame(matrix, names.to_list(), orient="row")
        frame = frame.select(ids.alias("person"), pl.all().replace(-1, None))
    buffer = io.BytesIO()
    if layout == "log":
        spent = pl.Series(rng.lognormal(3, 0.6, len(frame))).round(1)
        start = pl.Series(rng.integers(8 * 3600, 16 * 3600, persons))[person]
        frame = frame.with_columns(
            seconds=spent,
            date=pl.col("date").cast(pl.Datetime) + pl.duration(seconds=start + 30 * position),
            region=pl.Series(rng.choice(["Île-de-France", "Bretagne", "Corse"], persons))[person],
        )
        spelling = {"quote_style": "non_numeric", "datetime_format": "%Y-%m-%d %H:%M:%S"}
        frame.write_csv(buffer, line_terminator="\r\n", **spelling)
    else:
        frame.write_csv(buffer)
    return buffer.getvalue()


def with_polars(data: bytes) -> None:
    pl.read_csv(data).write_parquet(io.BytesIO())


def importer(layout: str) -> Callable[[bytes], None]:
    from django.db import transaction

    from itembank.accounts.actors import OPERATOR
    from itembank.banks.administration import create_bank
    from tests.imports.responses.helpers import add_items, store

    bank = create_bank(OPERATOR, layout, layout)
    names = [f"{layout}{number:04}" for number in range(LAYOUTS[layout][0])]
    for domain, start in zip(bank.domains.all(), range(0, len(names), 999), strict=False):
        add_items(domain, dict.fromkeys(names[start : start + 999], 1))

    def run(data: bytes) -> None:
        with transaction.atomic():
            store(bank, data)
            transaction.set_rollback(True)

    return run


def seconds(work: Callable[[], Any]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--answers", type=int, default=1_000_000)
    parser.add_argument("--layout", nargs="+", choices=LAYOUTS, default=list(LAYOUTS))
    parser.add_argument("--repeats", type=int, default=7)
    args = parser.parse_args()
    os.environ["DJANGO_SETTINGS_MODULE"] = "tests.settings"
    django.setup()
    django.core.management.call_command("migrate", verbosity=0)
    print("| Layout | CSV, MB | polars, s | Import, s | Ratio | Peak memory so far, GB |")
    print("|---|---|---|---|---|---|")
    for layout in args.layout:
        data = simulate(layout, args.answers)
        both = [partial(work, data) for work in (with_polars, importer(layout))]
        peer, ours = np.min([list(map(seconds, both)) for _ in range(args.repeats)], axis=0)
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20
        print(
            f"| {layout} | {len(data) / 1e6:.0f} | {peer:.2f} | {ours:.2f} | {ours / peer:.1f} "
            f"| {peak:.1f} |"
        )


if __name__ == "__main__":
    main()
