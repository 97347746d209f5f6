import pytest
from django.core.files.storage import default_storage

from itembank.accounts.actors import OPERATOR
from itembank.errors import Refusal
from itembank.items.versions import correct_key
from itembank.responses.batches import read_batch
from itembank.responses.lookup import inputs_hash
from itembank.responses.scoring import score_batches
from tests.builders import make_batch, make_items


def scores(versions, timed_paper=False, **columns):
    """Of one person, who saw each of the versions."""
    rows = {"person": ["p"] * len(versions), "version": [v.pk for v in versions]}
    batch = make_batch(versions, rows | columns, timed_paper=timed_paper)
    return score_batches([batch]).frame["score"].to_list()


def test_an_omission_is_wrong_and_not_reached_is_missing(maths):
    state = ["answered", "omitted", "not_reached"]
    assert scores(make_items(maths, 3), state=state, answer=["B", None, None]) == [1, 0, None]


def test_with_times_an_omission_is_wrong_only_from_five_seconds_on(maths):
    assert scores(make_items(maths, 2), state=["omitted"] * 2, seconds=[4.9, 5.0]) == [None, 0]


def test_in_a_timed_paper_test_the_last_run_of_omissions_was_not_reached(maths):
    columns = {
        "state": ["omitted", "omitted", "answered", "omitted"],
        "answer": [None, None, "B", None],
        "position": [4, 1, 2, 3],
    }
    assert scores(make_items(maths, 4), timed_paper=True, **columns) == [None, 0, 1, None]


def test_only_the_last_attempt_counts(maths):
    assert scores(make_items(maths) * 2, attempt=[2, 1], answer=["A", "B"]) == [0]


def test_a_corrected_key_rescores_raw_answers_and_changes_the_inputs(maths):
    [version] = make_items(maths)
    batch = make_batch(
        [version], {"person": [1, 2], "version": [version.pk] * 2, "answer": ["B", "C"]}
    )
    before = inputs_hash([batch])
    corrected = correct_key(OPERATOR, version, "C")
    assert score_batches([batch]).frame.select("version", "score").rows() == [
        (corrected.pk, 0),
        (corrected.pk, 1),
    ]
    assert inputs_hash([batch]) != before


def test_answers_that_arrived_scored_under_a_wrong_key_are_left_out(maths):
    [version] = make_items(maths)
    columns = {"state": ["answered", "omitted"], "score": [1, None]}
    batch = make_batch([version], {"person": [1, 2], "version": [version.pk] * 2} | columns)
    correct_key(OPERATOR, version, "C")
    assert score_batches([batch]).frame["score"].to_list() == [None, None]


def test_person_identifiers_are_stored_only_as_keyed_hashes(maths):
    [version] = make_items(maths)
    batch = make_batch(
        [version], {"person": ["candidate-4711"], "version": [version.pk], "score": [1]}
    )
    assert "candidate-4711" not in str(read_batch(batch).rows())


def test_a_damaged_file_is_noticed(maths):
    [version] = make_items(maths)
    batch = make_batch([version], {"person": [1], "version": [version.pk], "score": [1]})
    with default_storage.open(batch.file, "ab") as file:
        file.write(b"x")
    with pytest.raises(Refusal, match="damaged"):
        read_batch(batch)
