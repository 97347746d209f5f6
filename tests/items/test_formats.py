import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from itembank.errors import Refusal
from itembank.items.content import Content
from itembank.items.formats import Essay, Matrix, MultipleChoice, ShortAnswer, SingleChoice

FOUR = ("a", "b", "c", "d")
ROWS = ("one", "two", "three")


@pytest.mark.parametrize(
    ("response", "answer", "score"),
    [
        (SingleChoice(FOUR, 1), " b) ", 1),
        (SingleChoice(FOUR, 1), "C", 0),
        (MultipleChoice(FOUR, (0, 2)), "C; a", 1),
        (MultipleChoice(FOUR, (0, 2)), "A", 0),
        (MultipleChoice(FOUR, (0, 2), partial_credit=True), "A", 1),
        (MultipleChoice(FOUR, (0, 2), partial_credit=True), "ABC", 1),
        (MultipleChoice(FOUR, (0, 2), partial_credit=True), "B,D", 0),
        (Matrix(FOUR, ROWS, (0, 1, 0)), "A,B,A", 1),
        (Matrix(FOUR, ROWS, (0, 1, 0)), "A,-,A", 0),
        (Matrix(FOUR, ROWS, (0, 1, 0), partial_credit=True), "A,-,A", 2),
        (ShortAnswer(("8", "acht")), " Acht ", 1),
        (ShortAnswer(("CO",), case_sensitive=True), "Co", 0),
        (ShortAnswer(("12.5",), tolerance=0.1), "12,6", 1),
        (ShortAnswer(("12.5",), tolerance=0.1), "12.61", 0),
        (ShortAnswer(("1250",), tolerance=0), "1,250", 1),
        (ShortAnswer(("-3",), tolerance=0), "−3.0", 1),
        (ShortAnswer(("3",), tolerance=1), "nan", 0),
        (Essay(3), "anything", None),
    ],
)
def test_an_answer_gets_its_score(response, answer, score):
    assert response.score(answer) == score


@pytest.mark.parametrize("answer", ["E", "A,B", "", "2"])
def test_an_answer_that_is_no_single_option_is_an_error_and_not_a_wrong_answer(answer):
    with pytest.raises(ValueError, match="option"):
        SingleChoice(FOUR, 0).score(answer)


@pytest.mark.parametrize(
    "response",
    [
        {"format": "single_choice", "options": ["only"], "key": 0},
        {"format": "single_choice", "options": ["a", "b"], "key": 2},
        {"format": "multiple_choice", "options": ["a", "b"], "key": []},
        {"format": "matrix", "options": ["a", "b"], "rows": ["r"], "key": [0, 1]},
        {"format": "short_answer", "accepted": ["many"], "tolerance": 1},
        {"format": "essay", "points": 0},
        {"format": "drawing"},
    ],
)
def test_content_that_cannot_be_scored_is_refused(response):
    with pytest.raises(Refusal, match="not valid"):
        Content.from_json({"response": response})


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.lists(st.integers(0, 3), min_size=1, max_size=6), st.booleans())
def test_the_key_as_typed_earns_full_marks_and_survives_storage(key, partial):
    for response in (
        SingleChoice(FOUR, key[0]),
        MultipleChoice(FOUR, tuple(sorted(set(key))), partial),
        Matrix(FOUR, ("row",) * len(key), tuple(key), partial),
    ):
        assert response.score(response.key_text) == response.max_score
        assert response.with_key(response.key_text) == response
        assert Content.from_json(Content(response=response).to_json()).response == response


@pytest.mark.parametrize(
    ("key", "tolerance", "right", "wrong"),
    [
        ("1.6e-19", 0, "1,60E-19", "0"),
        ("1.6e-19", 1e-20, "1.7e-19", "1.71e-19"),
        ("123456.1", 0.1, "123456.2", "123456.21"),
        ("6.02e23", 1e21, "6.03e23", "1e999"),
    ],
)
def test_a_tolerance_holds_exactly_at_any_order_of_magnitude(key, tolerance, right, wrong):
    response = ShortAnswer((key,), tolerance)
    assert (response.score(right), response.score(wrong)) == (1, 0)
