"""A damaged file is imported or refused with a reason. It never ends in an unexpected error."""

import random
import re

from itembank.accounts.actors import OPERATOR
from itembank.errors import Refusal
from itembank.imports.item_options import ItemOptions
from itembank.imports.items.plan import make_plan
from itembank.imports.items.reading import Readers, as_chosen, read_uploads
from tests.imports.banks.files import PNG, choices, qti, zipped
from tests.imports.banks.test_formats import VALID
from tests.imports.items.importing import CLASSIFIED, RASCH, SUM, table

ROUNDS = 12
ODD = [
    "",
    "0",
    "-1",
    "1e999",
    "nan",
    "9" * 30,
    "²",
    "{",
    "}",
    "=",
    "~",
    "#",
    "::",
    "%",
    "\\(",
    "\n\n",
]
ODD += ["<![x", "&lt;![x", "&amp;", "\0", '"', ",", "ü", "A", "Z", "true", "<b/>"]
OPTIONS = ItemOptions(scaling=1, **CLASSIFIED)
PACKAGE = {
    "imsmanifest.xml": """<manifest><resources><resource identifier="R" href="i.xml"><lom><general>
        <identifier><entry>E</entry></identifier></general></lom></resource></resources></manifest>""",
    "i.xml": qti('<xi:include href="s.xml"/>' + choices()),
    "s.xml": '<div><img src="p.png" width="4"/></div>',
    "u.xml": """<usageData><ordinaryStatistic name="B-Param" caseCount="9" stdError="1">
        <targetObject identifier="Q1"/><value>1</value></ordinaryStatistic></usageData>""",
}
ROWS = (
    SUM | RASCH | {"status": "approved", "enemies": "S2", "rights_until": "2030-01-31", "n": 9},
    {"source_id": "S2", "options": 3, "key": "3,1", "row_1": "x", "row_2": "y", "max_score": 2},
    {"source_id": "S3", "key": "1.5", "tolerance": 1, "shared_stimulus": "T", "stimulus": "Text"},
    {
        "source_id": "S4",
        "model": "gpcm",
        "a": 1,
        "step1": 0,
        "step2": 1,
        "se_step1": 1,
        "se_step2": 1,
    },
)


def damaged(text, rng):
    """Mostly within the syntax, since a broken one never reaches the readers."""
    for _change in range(rng.randint(1, 3)):
        pattern = rng.choice(
            [r"[\w.]+", r"(?<=[>\"])[^<>\"=]*(?=[<\"])", r"(?s)<(\w+)\b.*?</\1>", "."]
        )
        if spots := list(re.finditer(pattern, text)):
            spot = rng.choice(spots)
            new = rng.choice([rng.choice(ODD), "", spot[0] * 2, rng.choice(spots)[0]])
            text = text[: spot.start()] + new + text[spot.end() :]
    return text


def is_accounted_for(bank, name, data):
    try:
        read = read_uploads([(name, data)], Readers(bank.ids, OPTIONS), lambda *_progress: None)
        parsed = as_chosen(read, OPTIONS)
    except Refusal as refusal:
        return name in str(refusal)
    plan = make_plan(OPERATOR, bank, parsed, OPTIONS)
    return bool(plan.changes or plan.rest.problems) and all(p.message for p in plan.rest.problems)


def test_damaged_questions_are_imported_or_refused(bank):
    rng = random.Random(1)
    for (name, text), _response in VALID * ROUNDS:
        data = damaged(text, rng).encode()
        assert is_accounted_for(bank, name, data), data


def test_damaged_packages_are_imported_or_refused(bank):
    rng = random.Random(2)
    for part in list(PACKAGE) * ROUNDS * 3:
        files = PACKAGE | {part: damaged(PACKAGE[part], rng), "p.png": PNG[: rng.choice([30, 999])]}
        name, data = zipped(files)
        if rng.random() < 0.2:
            at = rng.randrange(len(data))
            data = data[:at] + rng.randbytes(2) + data[at + 2 :]
        assert is_accounted_for(bank, name, data), files


def test_damaged_tables_are_imported_or_refused(bank):
    rng = random.Random(3)
    name, data = table(*ROWS)
    for _round in range(ROUNDS * 8):
        text = damaged(data.decode(), rng)
        assert is_accounted_for(bank, name, text.encode()), text
