from datetime import date

import pytest

from itembank.items.formats import SingleChoice
from tests.imports.responses.helpers import add_items, frame_of, places, read, refusal, stored
from tests.imports.tables.saving import as_csv

pytestmark = pytest.mark.usefixtures("items")
VALUE = ("state", "answer", "score")
GRADES = """\
Last name,First name,ID number,Email,Status,Started,Duration,Grade/6.00,Q. 1 /1.00,Q. 2 /5.00
Aa,Bb,,a@example.org,Finished,5 March 2024 1:00 PM,2 mins,3.50,1.00,2.50
Aa,Bb,,a@example.org,Finished,5 March 2024 11:00 AM,2 mins,5.00,-,5.00
Aa,Bb,,b@example.org,Finished,6 March 2024 9:00 AM,2 mins,0.00,0.00,Requires grading
Cc,Dd,,c@example.org,In progress,6 March 2024 9:00 AM,-,-,-,-
Overall average,,,,,,,2.83,0.33,3.75
"""
QUESTIONS = {"Q1": "C1", "Q. 2 /5.00": "S2"}


def test_moodle_marks_become_the_items_points_and_attempts_follow_their_start(bank):
    result = read(bank, GRADES, columns=QUESTIONS)
    assert frame_of(result)["attempt", "state", "score"].rows() == [
        *((2, "answered", 1), (1, "omitted", None), (1, "answered", 0)),
        *((2, "answered", 1), (1, "answered", 2)),
    ]
    fields = result.prepared.fields
    assert (fields["persons"], fields["first_date"]) == (2, date(2024, 3, 5))
    assert result.notes[:3] == [
        "Row 6 was left out: averages.",
        "Row 5 was left out: unfinished attempts.",
        "Answers left out, not yet graded: 1.",
    ]


def test_moodle_in_german_gives_the_same_answers(bank):
    german = (
        "Nachname;E-Mail-Adresse;Status;Begonnen am;Bewertung/6,00;F 1 /1,00;F 2 /5,00\n"
        "Aa;a@example.org;Beendet;5. März 2024 13:00;3,50;1,00;2,50\n"
        "Aa;a@example.org;Beendet;5. März 2024 11:00;5,00;-;5,00\n"
        "Aa;b@example.org;Beendet;6. März 2024 09:00;0,00;0,00;Bewertung notwendig\n"
        "Gesamtdurchschnitt;;;;2,83;0,33;3,75\n"
    )
    english = read(bank, GRADES, columns=QUESTIONS).prepared
    assert read(bank, german, columns={"Q1": "C1", "Q2": "S2"}).prepared.data == english.data


def test_a_moodle_position_is_no_item_until_someone_says_so(bank):
    assert "--column Q1=ID" in str(refusal(bank, GRADES))


def test_a_mark_between_two_points_is_refused(bank):
    error = refusal(bank, GRADES.replace("2.50", "2.00"), columns=QUESTIONS)
    assert places(error) == [(2, "Q. 2 /5.00", "score")]


def test_moodle_responses_are_the_options_words_even_if_these_are_digits(bank):
    text = "Username,State,Response 1,Right answer 1,Response 2\na,Finished,4,4,red; green\n"
    assert stored(bank, text, "answer", columns={"Q1": "C1", "Q2": "many"}) == ["B", "A,B"]


def test_a_classic_canvas_quiz_is_read_by_position(bank, maths):
    planets = SingleChoice(options=("Mars", "Venus"), key=0)
    add_items(maths, {"planet": planets}, question="<p>Which is red?</p>")
    lead = ["name", "id", "sis_id", "section", "section_id", "submitted", "attempt"]
    questions = ["11: Which is\nred?", "2.0", "12: Pick", "2.0", "13: Thanks", "0.0"]
    who = ["x", "5a", "3", "2024-03-05 10:00:00 UTC", 1]
    data = as_csv(
        [
            [*lead, *questions, "n correct", "n incorrect", "score"],
            ["Aa Bb", 1, *who, "Mars", "2.0", r"red,blue\, dark", "2.0", "", "", 2, 0, 4],
            ["Cc Dd", 2, *who, "", "0.0", "", "", "", "", 0, 1, 0],
        ]
    )
    result = read(bank, data, columns={"12": "many"})
    assert frame_of(result).select(VALUE).rows() == [
        *(("answered", "A", 1), ("omitted", None, None), ("answered", "A,C", 1))
    ]
    assert result.prepared.fields["covariates"] == ["section"]


def test_a_new_canvas_quiz_takes_the_state_from_its_status(bank):
    lead = ["Name", "ID", "SISID", "SectionIDs", "Submitted", "ElapsedTime", "Attempt"]
    block = ["ItemID", "ItemType", "Stem", "EarnedPoints", "Status"]
    answers = [
        ["C1", "choice", "4", "1.0", "Graded", "grid", "matching", "x=>yes", "0.0", "Graded"],
        ["C2", "choice", "", "0.0", "No Answer", "essay", "essay", "So.", "", "Not Graded"],
        ["C1", "choice", "", "0.0", "Not Attempted", "essay", "essay", "So.", "2.0", "Graded"],
    ]
    rows = [["Aa", n, "", 3, "2024-03-05", "25:00:00", 1, *a, 9] for n, a in enumerate(answers)]
    data = as_csv([[*lead, *block, *block, "OverallScore"], *rows])
    assert stored(bank, data, *VALUE) == [
        *(("answered", "B", 1), ("omitted", None, None)),
        *(("answered", None, 0), ("answered", "So.", 2)),
    ]
    assert read(bank, data).prepared.fields["covariates"] == []


def test_each_wave_of_a_warehouse_file_counts_as_a_person(bank):
    text = "id,item,resp,wave,rt,date\n1,S1,0,1,3.5,1709640000\n1,S1,1,2,2,1712318400\n"
    frame = frame_of(read(bank, text))
    assert frame["person"].n_unique() == 2
    assert frame["seconds", "date", "covariate:wave"].row(0) == (3.5, date(2024, 3, 5), "1")
