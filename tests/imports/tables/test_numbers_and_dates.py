from datetime import date

import pytest

from itembank.errors import Refusal
from itembank.imports.tables import dates, numbers, read_table
from tests.imports.tables.saving import as_csv


def column(texts, delimiter=","):
    rows = [("id", "x"), *enumerate(texts)]
    return read_table("t.csv", as_csv(rows, delimiter), {"id", "x"}.__contains__)


@pytest.mark.parametrize(
    ("texts", "delimiter", "expected"),
    [
        (["1", "", "NA", "+2"], ",", [1, None, None, 2]),
        (["1.234", "2", "-.5", "1e-3"], ",", [1.234, 2, -0.5, 0.001]),
        (["1.234", "2"], ",", [1.234, 2]),
        (["1,234", "2"], ";", [1.234, 2]),
        (["1,702", "1,702"], ",", [1.702, 1.702]),
        (["−0,5", "1.234", "1.234,5", "1 234,5"], ";", [-0.5, 1234, 1234.5, 1234.5]),
        (["1,234", "0.5", "1'234.5"], ",", [1234, 0.5, 1234.5]),
        (["１２．５"], ",", [12.5]),
        (["0,5", "0.25"], ";", [0.5, 0.25]),
    ],
)
def test_numbers_are_read_as_their_column_writes_them(texts, delimiter, expected):
    values, faults = numbers(column(texts, delimiter), "x")
    assert (values.to_list(), len(faults)) == (expected, 0)


@pytest.mark.parametrize(
    ("texts", "expected"),
    [(["1.234", "12"], [1234, 12]), (["2,000", "12"], [2000, 12]), (["1.000", "0.000"], [1, 0])],
)
def test_a_whole_number_settles_what_its_mark_means(texts, expected):
    assert numbers(column(texts), "x", whole=True).values.to_list() == expected


@pytest.mark.parametrize(
    ("texts", "whole", "cause"),
    [
        (["1", "many"], False, "“many” is not a number"),
        (["1", "inf"], False, "“inf” is not a number"),
        (["1", "2.5"], True, "“2.5” is not a whole number"),
        (["1", "9" * 30], True, "is not a whole number"),
        (["12", "1,234"], False, "“1,234” may have a decimal or a thousands mark"),
    ],
)
def test_a_bad_number_is_named_with_its_row_and_column(texts, whole, cause):
    table = column(texts)
    with pytest.raises(Refusal, match=f"t.csv, row 3, column “x”: .*{cause}"):
        table.refuse([numbers(table, "x", whole=whole).faults])


@pytest.mark.parametrize(
    "text",
    [
        *("2024-03-05", "2024/3/5", "20240305", "2024-03-05T23:59:00+01:00", "05.03.2024"),
        *("5.3.24", "5. März 2024", "5 March 2024 9:00 AM", "March 5th, 2024", "05-Mar-24"),
        *("Tuesday, 5 March 2024, 9:00", "45356", "45356.75", "1709640000", "1709640000000"),
    ],
)
def test_a_date_is_read_in_any_spelling(text):
    assert dates(column([text, "", "NA"]), "x").values.to_list() == [date(2024, 3, 5), None, None]


@pytest.mark.parametrize(
    ("other", "day_first", "month"),
    [("13/02/2024", None, 2), ("2/13/2024", None, 1), ("", True, 2), ("", False, 1)],
)
def test_other_dates_or_the_option_settle_day_and_month(other, day_first, month):
    values, faults = dates(column(["01/02/2024", other]), "x", day_first=day_first)
    assert (values[0].month, len(faults)) == (month, 0)


@pytest.mark.parametrize(
    ("texts", "cause"),
    [
        (["01/02/2024"], "--day-first or --month-first"),
        (["01/02/2024", "13/01/2024", "01/13/2024"], "--day-first or --month-first"),
        (["2024-02-30"], "not a date"),
        (["March 2024"], "not a date"),
        (["7"], "not a date"),
    ],
)
def test_a_doubtful_date_is_never_guessed(texts, cause):
    values, faults = dates(column(texts), "x")
    assert values[0] is None
    assert faults["row"][0] == 2 and cause in faults["message"][0]
