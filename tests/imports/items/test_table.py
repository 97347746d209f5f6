import runpy
import sys
from datetime import date

import pytest
from django.core.files.base import ContentFile

from itembank.accounts.actors import OPERATOR
from itembank.banks.administration import create_bank
from itembank.banks.frameworks import read_framework
from itembank.errors import Refusal
from itembank.items.formats import Essay, Matrix, MultipleChoice, ShortAnswer, SingleChoice
from itembank.items.lookup import find_version, latest_versions
from itembank.items.models import Item, Stimulus
from itembank.parameters.history import current_records
from tests.imports.items.importing import (
    CLASSIFIED,
    RASCH,
    SUM,
    counts,
    imported,
    problem_of,
    run,
    table,
)

WORDS = ("three", "four", "five")
BARE = {"id": "M0011111"}


def record_of(version):
    return current_records([version])[version.pk]


@pytest.mark.parametrize(
    ("cells", "response"),
    [
        (SUM, SingleChoice(WORDS, 1)),
        (SUM | {"key": "A;C"}, MultipleChoice(WORDS, (0, 2))),
        (SUM | {"key": "A;C", "max_score": 2}, MultipleChoice(WORDS, (0, 2), True)),
        (SUM | {"format": "Multiple_Choice"}, MultipleChoice(WORDS, (1,))),
        (SUM | {"format": "Multiple Choice", "key": "Option B"}, SingleChoice(WORDS, 1)),
        (SUM | {"format": "MCQ", "key": "A;C"}, MultipleChoice(WORDS, (0, 2))),
        ({"type": "True/False", "key": "F"}, SingleChoice(("True", "False"), 1)),
        (
            {"Correct answer": "10", "Incorrect answer 1": "11", "Distractor 2": "9"},
            SingleChoice(("9", "10", "11"), 1),
        ),
        (
            SUM | {"row_1": "1 + 4", "row_2": "1 + 2", "key": "C,A", "partial_credit": "ja"},
            Matrix(WORDS, ("1 + 4", "1 + 2"), (2, 0), True),
        ),
        ({"options": "three | four | five", "key": "b"}, SingleChoice(WORDS, 1)),
        ({"options": 4, "key": "D"}, SingleChoice(("",) * 4, 3)),
        ({"A": "three", "B": "four", "C": "five", "Lösung": "B"}, SingleChoice(WORDS, 1)),
        ({"key": "Crete | Kreta"}, ShortAnswer(("Crete", "Kreta"))),
        ({"key": "007"}, ShortAnswer(("007",))),
        ({"key": "2.5"}, ShortAnswer(("2.5",), 0)),
        ({"key": "2.5", "tolerance": "0,1", "unit": "m"}, ShortAnswer(("2.5",), 0.1, unit="m")),
        ({"format": "essay", "max_score": 3}, Essay(3)),
        ({"max_score": 3}, None),
    ],
)
def test_the_columns_give_the_response(bank, cells, response):
    assert imported(bank, BARE | cells).content.response == response


def test_multiple_choice_means_several_ticks_in_a_table_that_also_has_single_choice(bank):
    other = SUM | {"id": "M0021111", "format": "Single choice"}
    run(bank, table(SUM | {"format": "Multiple choice"}, other))
    assert [one.format for one in latest_versions(bank)] == ["multiple_choice", "single_choice"]


@pytest.mark.parametrize(
    ("cells", "cause"),
    [
        ({"question": "Which?", "Alt 1": "x", "Alt 2": "y", "key": "2"}, "look like options"),
        ({"question": "Which?\nA) Rome\nB) Paris", "key": "Paris"}, "hold its options"),
        (SUM | {"key": "0,1,0"}, "twice"),
    ],
)
def test_a_choice_item_is_not_bent_into_another(bank, cells, cause):
    assert cause in problem_of(bank, table(BARE | cells))["message"]


def test_a_star_at_one_option_is_named(bank):
    assert "in rows 2" in run(bank, table(SUM | {"option_b": "*four"}))["notes"][0]


@pytest.mark.parametrize("key", ["b", "B)", "(b)", "B.", "four", "FOUR", "B) four"])
def test_a_key_is_read_as_people_type_it(bank, key):
    assert imported(bank, SUM | {"key": key}).content.response.key == 1


@pytest.mark.parametrize("key", ["A;C", "c, a", "AC", "A und C", "three; five"])
def test_several_keys_are_read_as_people_type_them(bank, key):
    assert imported(bank, SUM | {"key": key}).content.response.key == (0, 2)


@pytest.mark.parametrize(
    ("keys", "indexes"), [(("2", "3"), [1, 2]), (("2", "0"), [2, 0]), (("3", "3"), [2, 2])]
)
def test_the_other_keys_of_a_file_settle_what_a_digit_means(bank, keys, indexes):
    run(bank, table(*(SUM | {"id": f"M00{n}1111", "key": k} for n, k in enumerate(keys, 1))))
    assert [version.content.response.key for version in latest_versions(bank)] == indexes


@pytest.mark.parametrize(
    ("cells", "kind", "cause"),
    [
        ({"key": "2"}, "ambiguous_key", "B) or C)"),
        ({"key": "3", "option_a": "3"}, "ambiguous_key", "A) or C)"),
        ({"key": "A", "option_a": "B", "option_b": "A"}, "ambiguous_key", "A) or B)"),
        ({"key": "A) four"}, "bad_key", "A to C"),
        ({"key": "D"}, "bad_key", "A to C"),
        ({"key": "A,B", "format": "single_choice"}, "bad_key", "not one option"),
        ({"key": ""}, "no_key", "no key"),
        ({"option_b": "", "option_c": "", "key": "A"}, "too_few_options", "two options"),
        ({"option_b": ""}, "invalid", "Option B is empty"),
        ({"format": "essay"}, "invalid", "no use for key"),
        ({"format": "cloze"}, "invalid", "cloze"),
        ({"max_score": 2}, "invalid", "worth 1"),
        ({"max_score": "two"}, "number", "two"),
        ({"question": r"\(\nosuch\)"}, "invalid", "LaTeX"),
        ({"id": "Q1"}, "malformed_id", "source_id"),
        ({"id": "X0011111"}, "classification", "no domain"),
        ({"id": "M0011911"}, "classification", "no subdomain"),
        ({"subdomain": "Space and Shape"}, "classification", "not the one in"),
        ({"id": ""}, "classification", "--domain"),
        ({"enemies": "nobody"}, "unknown_id", "nobody"),
        (RASCH | {"D": ""}, "bad_parameters", "scaling constant"),
        (RASCH | {"D": 0.95}, "bad_parameters", "scaling constant"),
        (RASCH | {"model": ""}, "bad_parameters", "no model"),
        (RASCH | {"model": "2pl"}, "bad_parameters", "needs a"),
        (RASCH | {"model": "2pl", "a": -1}, "bad_parameters", "slope"),
        (RASCH | {"c": 0.2}, "bad_parameters", "guessing"),
        (RASCH | {"n": -5}, "bad_parameters", "number of people"),
        (RASCH | {"step1": 0, "step2": 1}, "bad_parameters", "2 steps"),
        (RASCH | {"step1": -1, "step2": 1}, "bad_parameters", "mean of the steps"),
    ],
)
@pytest.mark.parametrize("dry_run", [False, True])
def test_a_faulty_row_is_named_with_its_cause(bank, cells, kind, cause, dry_run):
    problem = problem_of(bank, table(SUM | cells), dry_run=dry_run)
    assert (problem["row"], problem["kind"]) == (2, kind)
    assert cause in problem["message"]


def test_a_bad_seventh_row_imports_nothing_unless_it_is_skipped(bank):
    file = table(*(SUM | {"id": f"M00{n}1111", "key": "AZ"[n == 7]} for n in range(2, 10)))
    with pytest.raises(Refusal, match=r"items.csv, row 7 .*“Z”") as refusal:
        run(bank, file)
    assert counts(refusal.value.details) == (0, 0, 0)
    assert not Item.objects.exists()
    result = run(bank, file, skip_faulty=True)
    assert (result["created"], [problem["row"] for problem in result["problems"]]) == (7, [7])


def test_cells_stay_text_except_for_formulas(bank):
    content = imported(bank, SUM | {"question": r"Is <b> & \(x^2\)?", "option_a": "a<b"}).content
    assert content.question.startswith("<p>Is &lt;b&gt; &amp; <math")
    assert content.options[0] == "a&lt;b"


def test_unknown_columns_are_named_and_can_be_mapped(bank):
    file = table(SUM | {"Autor": "x", "Kurzname": "S1"})
    result = run(bank, file, columns={"Kurzname": "source_id"})
    assert result["notes"] == ["items.csv: these columns were not read: “Autor”."]
    assert find_version(bank, "S1").title == "A sum"


def test_a_footnote_under_the_table_is_no_item(bank):
    result = run(bank, table(SUM | {"source_id": "S1"}, {"source_id": "As of May"}), **CLASSIFIED)
    assert counts(result) == (1, 0, 0)
    assert result["skipped"][0]["reason"] == "holds nothing but “As of May”"


def test_two_columns_with_one_meaning_are_refused(bank):
    assert "both mean key" in problem_of(bank, table(SUM | {"Lösung": "A"}))["message"]


def test_parameters_are_brought_to_d_1(bank):
    values = {"model": "3PL", "a": 0.5, "b": 1, "c": 0.2, "se_a": 0.1, "se_b": 0.3, "n": 90}
    record = record_of(imported(bank, SUM | values, scaling=1.702))
    assert (record.a, record.se_a) == pytest.approx((0.851, 0.1702))
    assert (record.b, record.c, record.se_b, record.n) == (1, 0.2, 0.3, 90)


def test_a_rasch_item_with_d_1702_is_a_2pl_curve(bank):
    record = record_of(imported(bank, SUM | RASCH | {"D": 1.702}))
    assert (record.model, record.a, record.b) == ("2pl", 1.702, 0.5)


def test_steps_give_the_score_of_an_item_without_content(bank):
    version = imported(bank, BARE | {"model": "pcm", "D": 1, "step1": -1, "step2": 2})
    assert (version.max_score, record_of(version).b, record_of(version).steps) == (2, 0.5, [-1, 2])


def test_rights_origin_and_enemies_arrive(bank):
    about = {
        "source": "A study",
        "rights_holder": "Its owner",
        "rights_purposes": "Research; teaching",
        "rights_until": "31.12.2030",
        "origin_year": "2007",
        "enemies": "other",
    }
    run(bank, table(SUM | about, SUM | {"id": "M0021111", "source_id": "other"}))
    item = find_version(bank, SUM["id"]).item
    assert (item.source, item.origin) == ("A study", {"year": "2007"})
    assert (item.rights.purposes, item.rights.until) == (
        ["research", "teaching"],
        date(2030, 12, 31),
    )
    assert list(find_version(bank, "other").item.enemies.all()) == [item]


def test_rows_share_a_stimulus_and_a_changed_text_is_its_next_version(bank):
    def rows(text):
        shared = SUM | {"shared_stimulus": "Tides"}
        return table(shared, shared | {"id": "M0012111", "stimulus": text})

    run(bank, rows("The sea rises."))
    assert counts(run(bank, rows("The sea falls."))) == (0, 2, 0)
    (pinned,) = {version.stimulus for version in latest_versions(bank)}
    assert (pinned.number, pinned.pages) == (2, ["<p>The sea falls.</p>"])
    assert Stimulus.objects.count() == 1


def test_queries_stay_few_for_many_new_and_changed_rows(bank, django_assert_max_num_queries):
    for title in ("Old", "New"):
        common = SUM | RASCH | {"id": "", "title": title, "status": "approved", "source": title}
        file = table(*(common | {"source_id": f"S{n}"} for n in range(300)))
        with django_assert_max_num_queries(120):
            assert run(bank, file, **CLASSIFIED)["unchanged"] == 0


def import_twice(folder):
    framework = read_framework(ContentFile((folder / "framework.toml").read_bytes(), "f.toml"))
    bank = create_bank(OPERATOR, "other", framework=framework)
    rows = len((folder / "items.csv").read_text().splitlines()) - 1
    result = run(bank, folder / "items.csv")
    assert (counts(result), result["notes"]) == ((rows, 0, 0), [])
    assert counts(run(bank, folder / "items.csv")) == (0, 0, rows)
    assert latest_versions(bank).filter(status="approved").count() == rows


@pytest.mark.shared
@pytest.mark.parametrize("name", ["mak-adapt-math", "pisa-reading", "sat12", "timss-math"])
def test_published_item_tables_import_once(db, storage, shared, name):
    import_twice(shared / "data" / name)


@pytest.mark.shared
@pytest.mark.slow
@pytest.mark.parametrize("model", ["rasch", "2pl"])
def test_the_drift_scenario_imports_once(db, storage, shared, tmp_path, monkeypatch, model):
    monkeypatch.setattr(sys, "argv", ["", str(tmp_path), "--model", model, "--months", "4"])
    runpy.run_path(str(shared / "drift" / "scenario.py"), run_name="__main__")
    import_twice(tmp_path)
