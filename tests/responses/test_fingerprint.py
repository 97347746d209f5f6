from datetime import date

import polars as pl
import pytest

from itembank.responses.batches import fingerprint_of, stored_form

ANSWERS = {
    "person": [1, 1, 2**64 - 1],
    "version": [7, 8, 7],
    "state": ["answered", "answered", "omitted"],
    "answer": ["A", None, None],
    "score": [None, 0, None],
    "date": [date(2026, 3, 1), date(2026, 3, 1), None],
    "attempt": [None, 2, 1],
}


def fingerprint(columns):
    return fingerprint_of(
        stored_form(pl.DataFrame(columns, schema_overrides={"person": pl.UInt64}))
    )


def test_a_fingerprint_stays_what_stored_batches_have():
    assert fingerprint(ANSWERS) == "00000001e7797a6c0000000113a57f56"


def test_order_and_an_unnumbered_first_attempt_do_not_matter():
    same = {name: values[::-1] for name, values in (ANSWERS | {"attempt": [1, 2, None]}).items()}
    assert fingerprint(same) == fingerprint(ANSWERS)


@pytest.mark.parametrize("name", ANSWERS)
def test_a_value_that_moves_to_another_answer_matters(name):
    first, second, third = ANSWERS[name]
    assert fingerprint(ANSWERS | {name: [second, third, first]}) != fingerprint(ANSWERS)
