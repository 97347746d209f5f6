from datetime import date

import numpy as np
import pytest

from itembank.accounts.actors import OPERATOR
from itembank.items.versions import correct_key
from tests.builders import CHOICE
from tests.imports.responses.helpers import add_items, places, read, refusal, store
from tests.imports.tables.saving import as_csv

NAMES = [f"R{number}" for number in range(10)]


@pytest.fixture(autouse=True)
def items(maths):
    return add_items(maths, dict.fromkeys(NAMES, 1))


def sittings(persons, seed, day=""):
    rng = np.random.default_rng(seed)
    return [[person, day, *(rng.random(10) < 0.8).astype(int)] for person in persons]


def file(rows):
    return as_csv([["person", "date", *NAMES], *rows])


def test_the_same_file_again_is_the_same_batch(bank):
    rows = sittings(range(30), 1)
    first, _new = store(bank, file(rows))
    assert store(bank, file(rows[::-1]), "again", date=date(2020, 1, 1)) == (first, False)


@pytest.mark.parametrize(("march", "april"), [("2024-03-05", "2024-04-05"), ("", "")])
def test_a_cumulative_export_adds_only_its_new_rows(bank, march, april):
    old, new = sittings(range(30), 1, march), sittings(range(30, 50), 2, april)
    store(bank, file(old), "March", date=date(2024, 3, 31))
    notes = read(bank, file(old + new)).notes
    assert notes[-1].startswith("30 rows were left out (2, 3,")
    assert notes[-1].endswith("the batch “March” holds their 300 answers.")
    batch, _new = store(bank, file(old + new), "April")
    assert (batch.persons, batch.responses) == (20, 200)
    assert store(bank, file(old + new), "again") == (batch, False)


def test_a_third_export_is_compared_with_both_earlier_ones(bank):
    rows = sittings(range(60), 1)
    counts = [store(bank, file(rows[:end]), str(end))[0].persons for end in (10, 30, 60)]
    assert counts == [10, 20, 30]


def test_a_part_of_a_stored_file_is_refused(bank):
    rows = sittings(range(30), 1)
    store(bank, file(rows), "March")
    assert "stored already, the last in the batch “March”" in str(refusal(bank, file(rows[:20])))


def test_a_repeat_with_a_changed_answer_is_refused_at_that_row(bank):
    rows = sittings(range(30), 1)
    store(bank, file(rows))
    rows[4][2] = 1 - rows[4][2]
    assert places(refusal(bank, file(rows))) == [(6, None, "changed")]


@pytest.mark.parametrize("day", ["2024-03-05", ""])
@pytest.mark.parametrize("persons", [3, 200])
def test_other_people_under_the_same_numbers_are_all_kept(bank, day, persons):
    store(bank, file(sittings(range(persons), 1, day)), "5a")
    batch, _new = store(bank, file(sittings(range(persons), 2, day)), "5b")
    assert batch.responses == persons * 10


def test_a_key_correction_does_not_hide_a_repeat(bank, maths):
    version = add_items(maths, {"C1": CHOICE})["C1"]
    store(bank, "person,date,C1\n1,2024-03-05,A\n", "March")
    correct_key(OPERATOR, version, "A")
    batch, _new = store(bank, "person,date,C1\n1,2024-03-05,A\n2,2024-04-05,A\n", "April")
    assert batch.responses == 1


def test_the_same_answers_on_another_day_are_a_new_sitting(bank):
    store(bank, file(sittings(range(30), 1, "2024-03-05")), "March")
    assert store(bank, file(sittings(range(30), 1, "2024-04-05")), "April")[0].responses == 300
