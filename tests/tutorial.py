"""The tutorial's files and candidates, which the loop tests of all three interfaces share."""

import runpy
from pathlib import Path

ROOT = Path(__file__).parents[1]
FILES = ROOT / "docs/tutorial"
MISKEYED, MENDED, LEAKED = "N007-1", "N007-2", "N012-1"
SPRING = [MENDED if number == 7 else f"N{number:03}-1" for number in range(1, 25)]
NEW = [f"N{number:03}-1" for number in range(25, 29)]
AUTUMN = [id for id in SPRING + NEW if id != LEAKED]

_SCRIPT = runpy.run_path(str(FILES / "candidates.py"))
candidates = _SCRIPT["main"]


def true_difficulty(id):
    return _SCRIPT["DIFFICULTY"][int(id[1:4])]
