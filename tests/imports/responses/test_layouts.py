from datetime import date

import pytest
from django.utils import timezone

from itembank.accounts.actors import OPERATOR
from itembank.imports.options import ResponseOptions
from itembank.imports.responses import ResponseFile, preview_of
from itembank.items.versions import save_draft
from itembank.pools.releases import create_release
from itembank.responses.batches import hash_persons
from itembank.reviews.approval import approve
from tests.builders import draft, give_parameters
from tests.imports.responses.helpers import frame_of, places, read, refusal, stored
from tests.imports.tables.saving import FORMATS

pytestmark = pytest.mark.usefixtures("items")
LONG = "person,item,score\n007,S1,1\n007,S2,2\n7,S1,0\n"


def test_a_long_file_keeps_every_column(bank, items):
    text = "person,item,answer,position,seconds,date,attempt\n007,C1,b,3,12.5,2024-03-05,2\n"
    person = hash_persons(bank, ["007"])[0]
    assert frame_of(read(bank, text)).rows() == [
        (person, items["C1"].pk, "answered", "B", None, 3, 12.5, date(2024, 3, 5), 2)
    ]


@pytest.mark.parametrize(
    "text",
    [
        "person,S1,S2\n7,0,\n007,1,2\n",
        "Ergebnisse\n\nProband;Aufgabe;Punkte\n7;s1;0,0\n\n007; S2 ;2,0\n007;S1;1,0\n",
        "Student ID,s2,S1,Total\nKey,2,1,3\n007,2.0,TRUE,3\n7,NA,FALSE,0\nMean,2,0.5,1.5\n",
        "id,item,resp,itemcov_x\n007,S1,1,a\n007,S2,2,b\n7,S1,0,a\n7,S2,NA,b\n",
        LONG + "Total,,3\n",
        "person,M0031111,m0041111\n7,0,\n007,1,2\n",
    ],
)
def test_the_same_answers_have_one_fingerprint_in_any_layout(bank, text):
    assert read(bank, text).prepared.fingerprint == read(bank, LONG).prepared.fingerprint


@pytest.mark.parametrize("save", FORMATS)
def test_every_format_gives_the_same_batch(bank, save):
    data = save([("person", "S1", "S2"), ("007", "1", "2"), ("7", "0", None)])
    assert read(bank, data).prepared.fingerprint == read(bank, LONG).prepared.fingerprint


def test_undated_answers_take_the_given_day_or_today(bank):
    assert set(stored(bank, LONG, "date")) == {timezone.localdate()}
    assert set(stored(bank, LONG, "date", date=date(2020, 1, 2))) == {date(2020, 1, 2)}


def test_times_may_be_written_as_on_a_clock(bank):
    text = "person,item,score,seconds\n1,S1,1,1:05\n2,S1,1,01:00:01.5\n3,S1,1,7\n"
    assert stored(bank, text, "seconds") == [65, 3601.5, 7]


def test_a_wide_file_without_persons_counts_each_row_as_one(bank):
    result = read(bank, "S1,S2\n1,2\n1,2\n")
    assert result.prepared.fields["persons"] == 2
    assert "each row counts as one" in result.notes[-1]


def test_a_person_maps_what_is_not_recognised(bank, items):
    columns = {"Wer": "person", "erste": "S2", "*_time": "ignore", "S9": "covariate"}
    result = read(bank, "wer,erste,S1_time,S2_time,S9\na,2,5,6,x\n", columns=columns)
    assert frame_of(result)["version", "score", "covariate:S9"].rows() == [(items["S2"].pk, 2, "x")]


def test_rows_that_give_no_answer_are_listed(bank):
    text = "Title\nperson,item,score\n1,S1,1\n1,S2,\n1,practice,1\n"
    assert read(bank, text, columns={"practice": "ignore"}).notes == [
        "Row 1 was left out: above the header.",
        "2 rows were left out (4, 5): no answer, and an empty cell counts as not presented.",
        "Answers to “practice” ignored as asked: 1.",
    ]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("person,item,score\n1,S1,1\n1,X9,1\n2,X9,0\n", [(3, "item", "unknown_item")]),
        ("person,item,score\n1,,1\n1,S1,1\n", [(2, "item", "item")]),
        ("person,item,score\n1,S1,1\n,S1,1\n", [(3, "person", "person")]),
        ("item,score\nS1,1\n", [(1, None, "column")]),
        ("id,user,item,score\n1,a,S1,1\n2,a,S2,1\n", [(1, "id", "column")]),
        ("person,item,score,score\n1,S1,1,0\n", [(1, "score (2)", "column")]),
        ("person,item,score\n1,S1,1\n2,S1,1\n1,M0031111,0\n", [(4, "person", "duplicate")]),
        ("person,S1\n1,1\n1,0\n", [(3, "person", "duplicate")]),
        ("person,S1,S1\n1,1,0\n", [(2, "person", "duplicate")]),
        ("person,S1,S3\n1,1,0\n", [(1, "S3", "unknown_item")]),
        ("person,S1,M0991111\n1,1,0\n", [(1, "M0991111", "unknown_item")]),
        ("person,S1,essai1,typedd\n1,1,0,1\n", [(1, "typedd", "unknown_item")]),
        ("person,age\n1,14\n", [(1, None, "layout")]),
        ("person,item,score\n", [(None, None, "empty")]),
        ("person,S1\n", [(None, None, "empty")]),
        ("person,item,score,seconds\n1,S1,1,-3\n", [(2, "seconds", "number")]),
        ("person,item,score,date\n1,S1,1,01/02/2024\n", [(2, "date", "date")]),
    ],
)
def test_a_problem_names_its_row_and_column(bank, text, expected):
    assert places(refusal(bank, text)) == expected


def test_attempts_tell_repeated_answers_apart(bank):
    assert stored(bank, "person,attempt,S1\n1,1,0\n1,2,1\n", "attempt", "score") == [(1, 0), (2, 1)]


def test_many_problems_are_capped_and_each_cause_is_named(bank):
    rows = "".join(f"{n},S1,9\n" for n in range(500))
    error = refusal(bank, f"person,item,score\n{rows}x,X9,1\n")
    assert len(error.details["problems"]) == 200
    assert "file.csv, row 502, column “item”: The bank has no item “X9”" in str(error)
    assert "Further problems: 499." in str(error)


def test_a_source_id_names_the_approved_version_or_that_of_the_release(bank, maths, items):
    first, text = items["C1"], "person,C1\n1,A\n"
    give_parameters([first])
    create_release(OPERATOR, maths, "spring")
    second = save_draft(OPERATOR, first, draft(maths, question="<p>And 1 + 3?</p>"), revision=1)
    assert stored(bank, text, "version") == [first.pk]
    assert stored(bank, f"person,{second}\n1,A\n", "version") == [second.pk]
    approve(OPERATOR, bank, [(second, 1)])
    assert f"({first}, {second}). Say which was given, by the release" in str(refusal(bank, text))
    assert stored(bank, text, "version", release="spring") == [first.pk]


def test_the_preview_shows_roles_and_doubtful_cells_but_no_names(bank, items):
    data = b"person,Name,class,S1,S7\n1,Ab Cd,5a,9,1\n2,Ef Gh,5a,9,0\n3,Ij Kl,5b,1,0\n"
    preview = preview_of(ResponseFile(bank, "file.csv", data, ResponseOptions()))
    assert [(c.header, c.role, c.item, c.samples) for c in preview.columns] == [
        ("person", "person", None, []),
        ("Name", "private", None, []),
        ("class", "covariate", None, ["5a", "5b"]),
        ("S1", "answers", items["S1"].structured_id, ["9", "1"]),
        ("S7", "unknown", None, ["1", "0"]),
    ]
    assert (preview.layout, preview.rows, preview.unrecognised) == ("wide", 3, {"9": 2})
    assert len(preview.problems) == 3
