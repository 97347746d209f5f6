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
    months = dict(zip(MONTHS, np.array_split(second, 12), strict=False))
    periods = {month: measured(scores, table.columns, banked) for month, scores in months.items()}
    return table.columns, banked, months, periods


def measured(scores, labels, banked):
    return drift.measure(Responses.from_wide(scores, items=labels), adopted(banked))


def reports_after(months, periods, banked):
    return [drift.judge({p: periods[p] for p in periods if p <= last}, banked) for last in months]


def test_no_item_is_called_drifted_in_any_month(year):
    _labels, banked, months, periods = year
    reports = reports_after(months, periods, banked)
    assert not set().union(*(with_status(report, "drifted") for report in reports))
    assert len(with_status(reports[-1], "stable")) == 28


def test_a_fifth_of_one_items_wrong_answers_turned_right_is_found_with_its_start(year):
    labels, banked, months, periods = year
    rng, leaked = np.random.default_rng(2), {}
    for month in MONTHS[6:12]:
        scores = months[month].copy()
        column = scores[:, labels.index("R220Q01")]
        column[(column == 0) & (rng.random(len(column)) < 0.2)] = 1
        leaked[month] = measured(scores, labels, banked)
    for report in reports_after(leaked, periods | leaked, banked):
        item = report.items["R220Q01"]
        assert with_status(report, "drifted") == {"R220Q01"}
        assert (item.kind, item.since) == ("difficulty", MONTHS[6])
        assert item.shift < -0.25
