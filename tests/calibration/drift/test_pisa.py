"""Real answers, with their misfit: half calibrate the items, and half arrive over twelve months."""

import numpy as np
import polars as pl
import pytest

from calibration import Responses, calibrate, drift
from tests.calibration.drift.simulation import MONTHS, adopted, with_status

pytestmark = pytest.mark.shared


@pytest.fixture(scope="module", params=["rasch", "2pl"])
def year(request, shared):
    table = pl.read_csv(shared / "data/pisa-reading/responses.csv.gz", infer_schema_length=None)
    table = table.drop("person", "country", "booklet")
    scores = np.random.default_rng(1).permutation(table.to_numpy().astype(float))
    first, second = np.array_split(scores, 2)
    fit = calibrate(Responses.from_wide(first, items=table.columns), request.param)
    banked = {label: drift.Banked(item, fit.errors[label]) for label, item in fit.items.items()}
    return table.columns, banked, np.array_split(second, 12)


def monthly_reports(labels, banked, months):
    periods = {}
    for month, scores in zip(MONTHS, months, strict=False):
        periods[month] = drift.measure(Responses.from_wide(scores, items=labels), adopted(banked))
        yield drift.judge(periods, banked)


def test_no_item_is_called_drifted_in_any_month(year):
    reports = list(monthly_reports(*year))
    assert not set().union(*(with_status(report, "drifted") for report in reports))
    assert len(with_status(reports[-1], "stable")) == 28


def test_a_fifth_of_one_items_wrong_answers_turned_right_is_found_with_its_start(year):
    labels, banked, months = year
    rng, months = np.random.default_rng(2), [scores.copy() for scores in months]
    for scores in months[6:]:
        column = scores[:, labels.index("R220Q01")]
        column[(column == 0) & (rng.random(len(column)) < 0.2)] = 1
    for report in list(monthly_reports(labels, banked, months))[6:]:
        item = report.items["R220Q01"]
        assert with_status(report, "drifted") == {"R220Q01"}
        assert (item.kind, item.since) == ("difficulty", MONTHS[6])
        assert item.shift < -0.25
