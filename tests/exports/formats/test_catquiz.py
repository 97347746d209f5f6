import base64
import json
from itertools import combinations
from string import ascii_uppercase

import pytest
from lxml import etree

from itembank.items.formats import Matrix, MultipleChoice, ShortAnswer
from tests.exports.releases import (
    FIGURE,
    ROWS,
    Spec,
    asking,
    exported,
    ids_of,
    left_out,
    rasch,
    release_of,
    rows_of,
)


def export_with(maths, response):
    spec = Spec(asking(response), rasch(*map(float, range(response.max_score))))
    return exported(release_of(maths, {"item": spec, "other": Spec()}), "catquiz")


def question(export, item_id="M0011111"):
    return etree.fromstring(export.files["questions.xml"]).find(f"question[idnumber='{item_id}']")


@pytest.mark.parametrize(("right", "partial"), [(1, False), (2, True), (3, True), (6, True)])
def test_every_set_of_ticks_gets_the_bank_s_score_and_its_step(maths, right, partial):
    response = MultipleChoice(tuple("abcdefg"), tuple(range(right)), partial)
    export = export_with(maths, response)
    grades = [round(float(a.get("fraction")) / 100, 7) for a in question(export).iter("answer")]
    steps = rows_of(export.files["parameters.csv"], ";")[0]["json"]
    keys = list(map(float, json.loads(steps)["intercepts"])) if partial else [0, 1]
    for ticks in (ticks for size in range(1, 8) for ticks in combinations(range(7), size)):
        grade = round(min(max(sum(grades[tick] for tick in ticks), 0), 1), 7)
        category = sum(key < grade for key in keys)
        assert category == response.score(",".join(ascii_uppercase[tick] for tick in ticks))


def test_a_matrix_becomes_a_matching_with_its_unused_column(maths):
    export = export_with(maths, Matrix(("yes", "no", "a &amp; b"), ROWS, (0, 1, 0), True))
    pairs = [
        (s.findtext("text"), s.findtext("answer/text"))
        for s in question(export).iter("subquestion")
    ]
    assert pairs == [*zip(ROWS, ("yes", "no", "yes"), strict=True), ("", "a & b")]


@pytest.mark.parametrize(
    ("response", "code"),
    [
        (Matrix(("x<sup>2</sup>", "x"), ROWS, (0, 1, 0), True), "format"),
        (MultipleChoice(tuple("abcdefghijkl"), tuple(range(11)), True), "scoring"),
    ],
)
def test_what_moodle_would_show_or_score_differently_is_left_out(maths, response, code):
    assert left_out(export_with(maths, response)) == {"item": code}


def test_an_asterisk_in_an_answer_is_no_wildcard(maths):
    written = question(export_with(maths, ShortAnswer(("2*x",), case_sensitive=True)))
    assert (written.findtext("answer/text"), written.findtext("usecase")) == (r"2\*x", "1")


def test_a_number_keeps_its_tolerance_and_unit(pool):
    written = question(exported(pool, "catquiz"), ids_of(pool)["number"])
    answers = [(a.findtext("text"), a.findtext("tolerance")) for a in written.iter("answer")]
    assert (written.get("type"), answers) == ("numerical", [("0.3", "0.1"), ("-12.0", "0.1")])
    assert "_____ cm" in written.findtext("questiontext/text")


def test_a_picture_is_embedded_beside_its_text(pool):
    text = question(exported(pool, "catquiz")).find("questiontext")
    assert f'src="@@PLUGINFILE@@/{FIGURE.name}"' in text.findtext("text")
    assert base64.b64decode(text.findtext(f"file[@name='{FIGURE.name}']")) == FIGURE.data
