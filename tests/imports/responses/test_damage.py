"""Valid files, damaged at random: the outcome is a sound batch or a refusal."""

import io
import random
import zipfile
from pathlib import Path

import pytest

from itembank.errors import Refusal
from itembank.imports.options import ResponseOptions
from itembank.imports.responses import ResponseFile, preview_of
from tests.imports.responses.helpers import frame_of, read
from tests.imports.tables.saving import FORMATS, as_csv, as_spss, zipped

TRIALS = 25
TABLES = {
    "long": """person|item|answer|score|position|seconds|date|attempt|group
        1|C1|B|1|1|3.5|2024-03-05|1|a
        1|many|A,C|1|2|1:05|2024-03-05|1|a
        2|typed|41|0|1|8|2024-03-06|1|b
        2|essay|So.|2|2|9|2024-03-06|1|b""",
    "wide": "person|group|C1|S2|grid|typed\n1|a|B|2|AB|1\n2|b|omitted|0|BB|0\n3|b|A|1|A-|1",
    "irw": "id|item|resp|wave|rater\n1|S1|1|1|x\n1|S2|2|1|x\n1|S1|0|2|y",
    "moodle": """Surname|Email address|State|Started on|Q. 1 /1.00|Q. 2 /4.00
        Aa|a@example.org|Finished|5 March 2024 1:00 PM|1.00|2.00
        Aa|a@example.org|Finished|5 March 2024 2:00 PM|-|4.00""",
    "canvas": "name|id|attempt|11: Sum|1.0|score\nAa|1|1|4|1.0|1\nBb|2|1|5|0.0|0",
    "new canvas": "ID|ItemID|ItemType|Sum|EarnedPoints|Status\n1|C1|x|4|1|Graded\n2|C1|x|5|0|",
}
COLUMNS = {"Q1": "C1", "Q2": "S2", "11": "C1"}
CELLS = [
    *("", " ", "-", "NA", "0", "1", "9", "-1", "0,5", "1e999", "9" * 40, "٣", "²", "A", "*", "^a$"),
    *('"', "a\nb", "{0}", "%s", "omitted", "person", "item", "score", "date", "attempt", "C1"),
    *("31/31/31", "1:2:3", "x" * 3000, "😀", "Q. 1 /0", "row", "value", "text"),
]


def rows_of(layout):
    return [line.strip().split("|") for line in TABLES[layout].splitlines()]


def check(bank, items, data):
    try:
        file = ResponseFile(bank, "file.csv", data, ResponseOptions(columns=COLUMNS))
        preview_of(file)
        frame = frame_of(file.read())
    except Refusal as refusal:
        assert str(refusal).startswith("file.csv") and refusal.details["problems"]
        return
    versions = {version.pk: version for version in items.values()}
    assert len(frame) and not frame["person", "version", "attempt"].is_duplicated().any()
    for pk, state, answer, score in frame["version", "state", "answer", "score"].rows():
        assert (state == "answered") == ((answer, score) != (None, None))
        assert score is None or 0 <= score <= versions[pk].max_score
        if answer and (response := versions[pk].content.response):
            assert response.read(answer) == answer


def damage_cells(rows, rng):
    for _ in range(rng.randint(1, 3)):
        row, column = rng.choice(rows), rng.randrange(len(rows[0]))
        match rng.randrange(7):
            case 0:
                rows.insert(rng.randrange(len(rows) + 1), list(row))
            case 1 if len(rows) > 1:
                rows.remove(row)
            case 2 if len(row) > 1:
                rows[:] = [cells[:column] + cells[column + 1 :] for cells in rows]
            case 3:
                for cells in rows[1:]:
                    cells[column] = ""
            case _:
                row[column] = rng.choice(CELLS)
    return rows


def damage_bytes(data, rng):
    if data.startswith(b"PK") and rng.random() < 0.8:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            parts = {name: archive.read(name) for name in archive.namelist()}
        name = rng.choice([name for name in parts if name.startswith(("xl/", "content"))])
        return zipped(parts | {name: damage_bytes(parts[name], rng)})
    at, length = rng.randrange(len(data)), rng.randint(1, 8)
    patch = rng.choice([rng.randbytes(length), b"", b"9" * length, data[at - length : at]])
    return data[:at] if rng.random() < 0.1 else data[:at] + patch + data[at + length :]


@pytest.mark.parametrize("layout", TABLES)
def test_damaged_cells_never_crash_or_store_nonsense(bank, items, layout):
    assert read(bank, as_csv(rows_of(layout)), columns=COLUMNS).prepared.fields["responses"]
    for seed in range(TRIALS):
        check(bank, items, as_csv(damage_cells(rows_of(layout), random.Random(seed))))


def old_excel(_rows):
    return (Path(__file__).parents[1] / "tables/rows.xls").read_bytes()


@pytest.mark.parametrize("save", [*FORMATS, old_excel])
def test_damaged_bytes_never_crash_or_store_nonsense(bank, items, save):
    data = save(rows_of("long"))
    # Each SPSS file takes a process of its own.
    for seed in range(4 if save is as_spss else TRIALS):
        check(bank, items, damage_bytes(data, random.Random(seed)))
