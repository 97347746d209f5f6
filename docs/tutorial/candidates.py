"""Simulated candidates for the tutorial. They know nothing of the bank's keys.

python candidates.py paper SHEET.xlsx OUT.csv     fill in a data-entry sheet
python candidates.py adaptive BUNDLE.zip OUT.csv  take adaptive tests for six months
"""

import csv
import json
import math
import sys
import zipfile
from collections.abc import Iterator
from itertools import product
from pathlib import Path
from random import Random

from python_calamine import CalamineWorkbook

# By item number. The items are model-written, and their difficulties made up.
RIGHT = dict(enumerate("CADBBCBADBCDBCADBACDBCACBDAC", 1))
DIFFICULTY = {number: (number * 7 % 24 - 11.5) / 10 for number in RIGHT}
LEAKED, LEAKED_IN = 12, 7
MONTHS, PERSONS, LENGTH = range(4, 10), 200, 12


def answer(person: str, item: str, month: int = 0) -> tuple[str, bool]:
    """The letter chosen under the Rasch model, and whether it is right."""
    number = int(item[1:4])
    ability, chance = Random(person).gauss(0, 1.2), Random(f"{person} {number}")
    difficulty = DIFFICULTY[number] - 1.2 * (number == LEAKED and month >= LEAKED_IN)
    if chance.random() < 1 / (1 + math.exp(difficulty - ability)):
        return RIGHT[number], True
    return chance.choice("ABCD".replace(RIGHT[number], "")), False


def paper(sheet: Path) -> Iterator[list[object]]:
    table = CalamineWorkbook.from_path(sheet).get_sheet_by_index(0, load_merged_cells=False)
    _instruction, header, *rows = table.to_python()
    yield ["person", "item", "answer", "position"]
    for row in (dict(zip(header, map(str, cells), strict=True)) for cells in rows):
        letter, _right = answer(row["person"], row["item"])
        yield [row["person"], row["item"], letter, int(float(row["position"]))]


def adaptive(bundle: Path) -> Iterator[list[object]]:
    """A very small player: it gives one of the five items nearest to a running estimate."""
    items = json.loads(zipfile.Path(bundle, "release.json").read_bytes())["items"]
    yield ["person", "item", "answer", "position", "date"]
    for month, number in product(MONTHS, range(PERSONS)):
        person = f"{month}-{number}"
        unused = {item["id"]: item["parameters"]["b"] for item in items}
        theta, draw = 0.0, Random(f"{person} player")
        for position in range(1, LENGTH + 1):
            nearest = sorted((abs(b - theta), item) for item, b in unused.items())[:5]
            _distance, item = draw.choice(nearest)
            del unused[item]
            letter, right = answer(person, item, month)
            theta += (1.5 if right else -1.5) / (position + 1)
            yield [person, item, letter, position, f"2026-{month:02}-15"]


def main(mode: str, source: str, target: str) -> None:
    rows = list({"paper": paper, "adaptive": adaptive}[mode](Path(source)))
    with Path(target).open("w", newline="") as file:
        csv.writer(file).writerows(rows)


if __name__ == "__main__":
    main(*sys.argv[1:])
