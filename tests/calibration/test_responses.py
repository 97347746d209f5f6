import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from calibration import CalibrationError, Responses

LABELS = st.one_of(
    st.lists(st.integers(-5, 5), unique=True),
    st.lists(st.integers(-(2**62), 2**62), unique=True),
    st.lists(st.text("abÄ1 ", min_size=1), unique=True),
)


def triples(responses):
    columns = responses.persons[responses.person], responses.items[responses.item], responses.score
    return list(zip(*(column.tolist() for column in columns), strict=True))


@settings(derandomize=True, max_examples=60, deadline=None)
@given(LABELS)
def test_labels_of_any_kind_are_sorted_and_answers_keep_their_order(persons):
    responses = Responses.from_long(persons, ["x"] * len(persons), [1] * len(persons))
    assert responses.persons.tolist() == sorted(persons)
    assert triples(responses) == [(person, "x", 1) for person in persons]


def test_labels_that_fill_a_small_integer_type_do_not_overflow():
    labels = np.arange(-128, 128, dtype=np.int8)
    assert Responses.from_long(labels, labels, labels > 0).persons.tolist() == labels.tolist()


@pytest.mark.parametrize("missing", [np.nan, None])
def test_a_missing_score_is_left_out_but_its_labels_stay(missing):
    responses = Responses.from_long(["p", "q"], ["a", "b"], [missing, 0])
    assert triples(responses) == [("q", "b", 0)]
    assert (responses.persons.tolist(), responses.items.tolist()) == (["p", "q"], ["a", "b"])


def test_a_wide_table_keeps_each_score_with_its_labels():
    responses = Responses.from_wide([[1, np.nan], [0, 2]], persons=["q", "p"], items=["b", "a"])
    assert triples(responses) == [("q", "b", 1), ("p", "b", 0), ("p", "a", 2)]


@pytest.mark.parametrize("score", [0.5, -1, 257, 999, np.inf])
def test_a_bad_score_is_refused_with_its_place(score):
    with pytest.raises(CalibrationError, match=f"Person q, item b: the score {score:g}"):
        Responses.from_long(["p", "q"], ["a", "b"], [1, score])


@pytest.mark.parametrize(
    ("columns", "message"),
    [
        (([1, 2], [1], [1, 1]), "equal length"),
        (([2, 1, 2], ["a", "a", "a"], [1, 1, 0]), "Person 2, item a: there is more than one"),
        (([1, None], [1, 1], [1, 1]), "person has no value at index 1"),
        (([1, 2], [np.nan, 1], [1, 1]), "item has no value at index 0"),
        ((np.array([1, "a"], dtype=object), [1, 1], [1, 1]), "mixes kinds"),
        (([1], [1], ["B"]), "must be numbers"),
        (([[1]], [1], [1]), "flat"),
    ],
)
def test_faulty_columns_are_refused_with_the_cause(columns, message):
    with pytest.raises(CalibrationError, match=message):
        Responses.from_long(*columns)


@pytest.mark.parametrize(("items", "message"), [(["a", "a"], "a twice"), (["a"], "1 labels")])
def test_a_wide_table_needs_one_label_for_each_column(items, message):
    with pytest.raises(CalibrationError, match=message):
        Responses.from_wide([[1, 0]], items=items)
