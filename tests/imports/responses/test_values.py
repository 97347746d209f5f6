import pytest

from tests.imports.responses.helpers import places, read, refusal, stored
from tests.imports.tables.saving import as_csv, as_spss

pytestmark = pytest.mark.usefixtures("items")
VALUE = ("state", "answer", "score")


def wide(item, *cells):
    return as_csv([("person", item), *enumerate(cells)])


def long(item, answer, score):
    return as_csv([("person", "item", "answer", "score"), (1, item, answer, score)])


def test_missing_answers_mean_what_they_say(bank):
    data = wide("C1", "b", "Omitted", "not reached", "", "NA", "nicht_erreicht")
    assert stored(bank, data, "state") == ["answered", "omitted", "not_reached", "not_reached"]


@pytest.mark.parametrize(
    ("cell", "hint"),
    [
        ("9", "--missing 9=omitted"),
        ("99", "--missing 99=omitted"),
        ("-1", "--missing=-1=omitted"),
        ("0.5", "whole points from 0 to 2"),
        ("3", "--lowest-score 1"),
        ("x", "“x” is no score"),
    ],
)
def test_a_score_is_checked_against_the_items_range(bank, cell, hint):
    error = refusal(bank, wide("S2", 0, 2, cell))
    assert places(error) == [(4, "S2", "score")]
    assert hint in str(error)


def test_missing_codes_apply_in_any_spelling(bank):
    codes = {"9": "omitted", "99": "not_reached", "x": "not_presented", "": "omitted"}
    states = stored(bank, wide("S1", 1, "9.0", 99, "X", ""), "state", missing_codes=codes)
    assert states == ["answered", "omitted", "not_reached", "omitted"]


def test_scores_may_count_from_one(bank):
    assert stored(bank, wide("S2", 1, 2, 3), "score", lowest_score=1) == [0, 1, 2]


def test_zeros_and_ones_are_scores(bank):
    assert stored(bank, wide("C1", 0, 1), "answer", "score") == [(None, 0), (None, 1)]


@pytest.mark.parametrize("cells", [(1, 1), (1, 2), (1, 2, 2) * 50, (1, 2, 3, 4) * 50, ("A", 0)])
def test_digits_that_could_be_either_are_asked_about(bank, cells):
    assert "--values scores or --values options" in str(refusal(bank, wide("C1", *cells)))


def test_the_option_settles_what_digits_mean(bank):
    assert stored(bank, wide("C1", 1, "2.0"), "answer", values="options") == ["A", "B"]
    assert stored(bank, wide("C1", 1, 1), "score", values="scores") == [1, 1]
    assert places(refusal(bank, wide("C1", 1, 5), values="options")) == [(3, "C1", "answer")]


def test_option_numbers_are_recognised_where_the_key_is_the_favourite(bank):
    data = wide("C1", *(1, 2, 2, 2, 3, 4) * 20)
    assert stored(bank, data, "answer")[:6] == list("ABBBCD")
    assert read(bank, data).notes == ["Digits were read as option numbers: 1 is A."]


def test_a_column_called_answer_is_not_taken_for_scores_unasked(bank):
    text = "person,item,answer\n1,C1,0\n2,C1,1\n"
    assert places(refusal(bank, text)) == [(2, "answer", "values")]
    assert stored(bank, text, "score", values="scores") == [0, 1]


@pytest.mark.parametrize(
    ("item", "cell", "answer"),
    [
        ("C1", " b) ", "B"),
        ("many", "c; a", "A,C"),
        ("many", "Red; blue, dark", "A,C"),
        ("grid", "a-", "A,-"),
        ("typed", "forty", "forty"),
        ("typed", "NA", "NA"),
        ("typed", "1", "1"),
    ],
)
def test_raw_answers_get_their_standard_spelling(bank, item, cell, answer):
    assert stored(bank, long(item, cell, ""), *VALUE) == [("answered", answer, None)]


def test_a_wide_column_of_a_short_answer_holds_scores_or_what_was_typed(bank):
    assert stored(bank, wide("typed", 0, 1), "score") == [0, 1]
    assert stored(bank, wide("typed", 42, 41, 24, 1), "answer") == ["42", "41", "24", "1"]
    assert places(refusal(bank, wide("typed", 0, 1, 9))) == [(4, "typed", "score")]


@pytest.mark.parametrize(
    ("row", "value"),
    [
        (("C1", "B", 1), ("answered", "B", 1)),
        (("C1", "2", 1), ("answered", "B", 1)),
        (("C1", "", 1), ("answered", None, 1)),
        (("C1", "omitted", 0), ("omitted", None, None)),
        (("essay", "Because.", 2), ("answered", "Because.", 2)),
        (("S1", "D", 1), ("answered", "D", 1)),
    ],
)
def test_an_answer_and_its_score_are_kept_together(bank, row, value):
    assert stored(bank, long(*row), *VALUE) == [value]


@pytest.mark.parametrize(
    ("row", "kind"),
    [
        (("C1", "A", 1), "contradiction"),
        (("C1", "omitted", 1), "contradiction"),
        (("C1", "A", "omitted"), "contradiction"),
        (("C1", "E", ""), "answer"),
        (("C1", "A,B", ""), "answer"),
        (("essay", "Because.", ""), "needs_score"),
        (("S1", "D", ""), "needs_score"),
    ],
)
def test_an_answer_that_cannot_be_scored_as_given_is_refused(bank, row, kind):
    assert [found for _row, _column, found in places(refusal(bank, long(*row)))] == [kind]


def test_scores_alone_can_be_taken_where_the_key_disagrees(bank):
    assert stored(bank, long("C1", "A", 1), *VALUE, values="scores") == [("answered", None, 1)]


def test_spss_labels_explain_missing_codes(bank):
    labels = {1: "invalid", 6: "missing not reached", 7: "missing by design", 9: "ausgelassen"}
    data = as_spss(
        [("id", "S1"), *((n, float(code)) for n, code in enumerate((1, 6, 7, 9)))],
        variable_value_labels={"S1": labels},
    )
    assert stored(bank, data, "state") == ["answered", "not_reached", "omitted"]


def test_an_spss_code_that_is_missing_for_no_stated_reason_is_asked_about(bank):
    data = as_spss([("id", "S2"), (1, 1.0), (2, 2.0)], missing_ranges={"S2": [2]})
    assert places(refusal(bank, data)) == [(2, "S2", "missing_code")]
    assert stored(bank, data, "state", missing_codes={"2": "omitted"}) == ["answered", "omitted"]
