import csv
import json

import numpy as np
import openpyxl
import pytest

from itembank.accounts.actors import OPERATOR
from itembank.items.formats import Essay, Matrix, MultipleChoice, ShortAnswer
from itembank.reviews.models import Task
from itembank.reviews.tasks import close_task
from tests.analyses.data import DIFFICULTIES, by_id, draw, letters, store, store_miskeyed
from tests.builders import make_batch, make_items

FORMULA = '=HYPERLINK("x")'


@pytest.fixture
def analyze(command):
    return lambda *options, batch="batch": command("analyze", "main", "--batch", batch, *options)


@pytest.fixture
def typed(maths):
    versions = make_items(maths, 1, ShortAnswer(("eight",)), source_id=FORMULA)
    texts = ["eight", "Eight", "8", "8", "8", "ate", "Ate", FORMULA]
    store(versions, np.array(texts)[:, None])
    return versions[0]


def test_the_figures_are_those_of_the_textbook(items, rng, analyze):
    table = draw(rng, DIFFICULTIES, 200)
    store(items, letters(rng, table))
    result, total = analyze(), table.sum(axis=1)
    assert result["alpha"] == pytest.approx(12 / 11 * (1 - table.var(axis=0).sum() / total.var()))
    first = result["items"][0]
    assert (first["n"], first["p"]) == (200, pytest.approx(table[:, 0].mean()))
    rest = np.corrcoef(table[:, 0], total - table[:, 0])[0, 1]
    assert first["corrected_item_total"] == pytest.approx(rest)


def test_a_wrong_key_opens_one_task_that_proposes_the_right_one(items, rng, analyze):
    store_miskeyed(rng, items, "batch")
    analyze(), analyze()
    task = Task.objects.get(version=items[0])
    assert (task.kind, task.details["proposed_key"]) == ("likely_miskey", "C")
    assert "chose C, not B" in task.reason


@pytest.mark.parametrize(
    ("response", "known", "guessed"),
    [
        (MultipleChoice(("",) * 4, (0, 2)), "A,D", "B,C"),
        (Matrix(("yes", "no"), ("one", "two"), (0, 1)), "A,A", "B,B"),
    ],
)
def test_the_proposal_for_a_key_of_several_letters_is_the_whole_key(
    maths, items, rng, analyze, response, known, guessed
):
    right = draw(rng, np.r_[DIFFICULTIES, 0], 500, sd=1.5)
    table = np.column_stack([letters(rng, right[:, :-1]), np.where(right[:, -1], known, guessed)])
    store(items + make_items(maths, 1, response), table)
    assert analyze()["items"][-1]["proposed_key"] == known


def test_a_verdict_on_a_weak_item_holds_for_later_batches(items, rng, analyze):
    for name in ("batch", "later"):
        store(items, draw(rng, np.zeros(12), 500, sd=1.5, a=np.r_[np.ones(11), 0]), name)
    analyze()
    close_task(OPERATOR, Task.objects.get(kind="low_item_total"), "It is a warm-up.")
    analyze(batch="later")
    assert Task.objects.count() == 1


def test_a_hard_item_is_flagged_and_opens_no_task(items, rng, analyze):
    store(items, draw(rng, np.r_[np.zeros(11), 5], 500, sd=1.5))
    assert analyze()["items"][-1]["flags"] == ["low_item_total", "too_hard"]
    assert not Task.objects.exists()


def test_a_small_batch_opens_no_tasks(items, rng, analyze):
    store(items, draw(rng, DIFFICULTIES * 2, 12))
    assert analyze()["flagged"] and not Task.objects.exists()


def test_adaptive_data_give_no_alpha_and_no_tasks(maths, rng, analyze):
    b = np.linspace(-3, 3, 40)
    store(make_items(maths, 40), draw(rng, b, 400), shown=rng.random((400, 40)) < 0.3)
    result = analyze()
    assert (result["alpha"], result["undefined"]["alpha"]) == (None, "adaptive")
    assert not Task.objects.exists()


def test_omitted_is_wrong_and_not_reached_is_missing(maths, analyze):
    versions = make_items(maths)
    columns = {"person": [1, 2, 3, 4], "version": versions[0].pk, "answer": ["B", "A", None, None]}
    make_batch(versions, columns | {"state": ["answered", "answered", "omitted", "not_reached"]})
    [row] = analyze()["items"]
    assert [row[key] for key in ("n", "right", "wrong", "omitted", "missing")] == [3, 1, 1, 1, 1]


def test_a_matrix_has_frequencies_for_each_row(maths, analyze):
    versions = make_items(maths, 1, Matrix(("yes", "no"), ("one", "two"), (0, 1)))
    store(versions, np.array([["A,B"], ["A,A"], ["B,-"]]))
    options = {o["label"]: (o["count"], o["correct"]) for o in analyze()["items"][0]["options"]}
    assert options == {"1:A": (2, True), "1:B": (1, False), "2:A": (1, False), "2:B": (1, True)}


def test_each_tick_of_a_multiple_choice_answer_counts(maths, analyze):
    store(make_items(maths, 1, MultipleChoice(("", "", ""), (0, 2))), np.array([["A,C"], ["A"]]))
    assert [option["count"] for option in analyze()["items"][0]["options"]] == [2, 0, 1]


def test_the_commonest_wrong_texts_come_first(typed, analyze):
    texts = [(each["text"], each["count"]) for each in analyze()["items"][0]["wrong_texts"]]
    assert texts == [("8", 3), ("Ate", 2), (FORMULA, 1)]


def test_an_essay_that_awaits_scoring_is_left_out_by_name(maths, items, rng, analyze):
    essay = make_items(maths, 1, Essay())
    store(items + essay, letters(rng, draw(rng, np.r_[DIFFICULTIES, 0], 50)))
    result = analyze()
    assert [row["id"] for row in result["unscored_items"]] == [str(essay[0])]
    assert str(essay[0]) not in by_id(result) and result["persons"] == 50


def test_the_csv_has_test_figures_then_items_and_runs_no_formula(typed, analyze, tmp_path):
    analyze("--out", tmp_path / "report.csv")
    names, figures, _gap, header, values = csv.reader((tmp_path / "report.csv").open())
    assert dict(zip(names, figures, strict=True))["alpha"] == "N/A"
    row = dict(zip(header, values, strict=True))
    assert (row["source_id"], row["p"]) == (f"'{FORMULA}", "0.25")
    assert json.loads(row["answers"]) == {"8": 3, "Ate": 2, FORMULA: 1}


def test_text_stays_text_in_the_workbook(typed, analyze, tmp_path):
    analyze("--out", tmp_path / "report.xlsx")
    cells = [
        c for sheet in openpyxl.load_workbook(tmp_path / "report.xlsx") for r in sheet for c in r
    ]
    assert {cell.data_type for cell in cells if cell.value in (FORMULA, "8")} == {"s"}
    assert 0.25 in [cell.value for cell in cells]
