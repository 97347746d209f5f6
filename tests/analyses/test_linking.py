import numpy as np
import pytest
from django.core.management import CommandError
from django.db import connection
from django.test.utils import CaptureQueriesContext

from itembank.accounts.actors import OPERATOR
from itembank.analyses.models import Run
from itembank.analyses.orders import LinkMethod
from itembank.parameters.history import update_scale
from tests.analyses.data import DIFFICULTIES, by_id, column, draw, store
from tests.builders import give_parameters, make_items, simulate_batch

BANDS = [[1, 7, -0.4], [8, 14, 0.4]]


@pytest.fixture
def link_table(command, tmp_path):
    def run(rows, *options):
        path = tmp_path / "theirs.csv"
        lines = ["id,model,D,a,b,se_b,n", *(",".join(map(str, row)) for row in rows)]
        path.write_text("\n".join(lines))
        return command("link-parameters", "main", path, "--domain", "M", *options)

    return run


def rasch_rows(versions, difficulties):
    return [(v, "rasch", 1, 1, b, 0.05, 900) for v, b in zip(versions, difficulties, strict=True)]


@pytest.mark.parametrize("method", LinkMethod.values)
def test_each_method_brings_a_free_run_onto_the_scale(maths, items, rng, calibrate, method):
    give_parameters(items, DIFFICULTIES, "2pl", a=1.2, se_a=0.05, se_b=0.05)
    new = make_items(maths)
    store(items + new, draw(rng, np.r_[DIFFICULTIES, 1], 3000, mean=0.6, sd=1.4, a=1.2))
    result = calibrate("--free", "--link", method, "--adopt", model="2pl")
    row = by_id(result)[str(new[0])]
    assert row["b"] == pytest.approx(1, abs=4 * row["se_b"]) and row["id"] in result["adopted"]
    # The errors of both moments are about 0.04.
    assert (result["mean"], result["variance"] ** 0.5) == pytest.approx((0.6, 1.4), abs=0.15)
    assert 0 < result["link"]["error"] < 0.1


def test_a_stored_free_run_can_be_linked_and_then_adopted(banked, calibrate, command):
    simulate_batch(banked, DIFFICULTIES, mean=1)
    linked = command("run-again", "main", calibrate("--free")["run"], "--link", "mean_mean")
    assert linked["link"]["intercept"] == pytest.approx(1, abs=0.25)  # four errors of the mean
    assert len(command("adopt", "main", linked["run"])["adopted"]) == len(banked)


def test_rasch_items_linked_to_another_unit_share_a_slope(items, pilot, calibrate):
    give_parameters(items, DIFFICULTIES / 2, "2pl", a=2, se_a=0.1, se_b=0.05)
    result = calibrate("--link", "mean_mean", "--adopt")
    assert {(row["model"], row["a"]) for row in result["items"]} == {("2pl", 2)}


@pytest.mark.parametrize("options", [["--form"], ["--link", "mean_mean"], []])
def test_a_run_on_the_scale_takes_its_position_effects_out(maths, banked, rng, calibrate, options):
    update_scale(OPERATOR, maths.scale, position_effects=BANDS)
    new, order = make_items(maths, 2), rng.permutation(12) + 2
    position = np.r_[order, 1, 14]
    b = np.r_[DIFFICULTIES, 0, 0] + np.where(position < 8, -0.4, 0.4)
    store(banked + new, draw(rng, b, 2000, mean=0.3), columns={"position": position})
    result = calibrate(*options, "--adopt")
    assert (abs(column(result, "b", new)) < 4 * column(result, "se_b", new)).all()
    assert column(result, "position_effect", new) == pytest.approx([-0.4, 0.4])
    assert result["adopted"] == list(map(str, banked * ("--link" in options) + new))
    assert column(result, "b", banked) == pytest.approx(DIFFICULTIES, abs=0.2 if options else 0)


def test_a_form_without_positions_is_refused_where_they_matter(maths, banked, pilot, calibrate):
    update_scale(OPERATOR, maths.scale, position_effects=BANDS)
    with pytest.raises(CommandError, match="column “position”"):
        calibrate("--form")


def test_imported_parameters_are_linked_and_only_new_items_adopted(
    maths, banked, link_table, adopted
):
    new = make_items(maths)
    result = link_table(rasch_rows(banked + new, np.r_[DIFFICULTIES, 0.5] + 2), "--adopt")
    assert result["adopted"] == [str(new[0])]
    assert adopted()[str(new[0])]["b"] == pytest.approx(0.5)


def test_each_round_names_the_common_item_that_it_drops(banked, link_table):
    moved = DIFFICULTIES + np.r_[1.2, np.zeros(11)]
    first, last = link_table(rasch_rows(banked, moved))["link"]["rounds"]
    assert (first["anchors"], first["intercept"]) == (12, pytest.approx(-0.1))
    assert [row["id"] for row in first["dropped"]] == [str(banked[0])]
    assert (last["anchors"], last["intercept"], last["dropped"]) == (11, pytest.approx(0), [])


def test_the_published_rule_drops_more_anchors(banked, link_table):
    rows = rasch_rows(banked, DIFFICULTIES + np.r_[0.11, -0.11, np.zeros(10)])
    published = link_table(rows, "--anchor-rule", "published")
    assert (link_table(rows)["link"]["anchors"], published["link"]["anchors"]) == (12, 10)


@pytest.mark.parametrize(
    ("row", "message"),
    [
        (("M0991111", "rasch", 1, 1, 0, 0.1, 50), "row 14: The bank has no item"),
        (("M0011111", "rasch", 1, 1, 0, 0.1, 50), "row 14: M0011111 is in the table twice"),
        (("M0011111", "rasch", 1, 1, "hard", 0.1, 50), "row 14: Column “b”"),
    ],
)
def test_a_bad_row_is_named_and_nothing_is_stored(banked, link_table, row, message):
    with pytest.raises(CommandError, match=message):
        link_table([*rasch_rows(banked, DIFFICULTIES), row])
    assert not Run.objects.exists()


def test_two_common_items_are_too_few(banked, link_table):
    with pytest.raises(CommandError, match="needs 3 common items"):
        link_table(rasch_rows(banked[:2], DIFFICULTIES[:2]))


def test_a_longer_table_takes_no_more_queries(banked, link_table):
    def queries(count):
        with CaptureQueriesContext(connection) as captured:
            link_table(rasch_rows(banked[:count], DIFFICULTIES[:count]))
        return len(captured)

    assert queries(4) >= queries(12)
