import csv
import stat

import numpy as np
import pytest
from django.core.management import CommandError

from itembank.accounts.actors import OPERATOR
from itembank.analyses.models import Run
from itembank.parameters.history import update_scale
from tests.analyses.data import DIFFICULTIES, draw, store, store_miskeyed
from tests.builders import make_items

NAMES = ["Kestrel-01", "=2+2", "Osprey-03"]


@pytest.fixture
def scores(command, tmp_path):
    def run(*options, ids=None):
        if ids:
            (tmp_path / "ids.csv").write_text(ids)
            options += ("--ids", tmp_path / "ids.csv")
        command("scores", "main", "--domain", "M", "--out", tmp_path / "scores.csv", *options)
        return list(csv.DictReader((tmp_path / "scores.csv").open()))

    return run


@pytest.fixture
def three(banked):
    """They solve the 6 easiest, the 9 easiest and all 12 items."""
    table = np.arange(12) < np.array([[6], [9], [12]])
    store(banked, table, columns={"person": np.array(NAMES)[:, None]})


def test_half_of_a_symmetric_test_is_the_middle_of_the_scale(three, scores):
    row = scores(ids="Kestrel-01")[0]
    figures = [float(row[name]) for name in ("ml", "wle", "map", "eap", "score", "percentile")]
    assert figures == pytest.approx([0, 0, 0, 0, 500, 50], abs=1e-3)
    chance = 1 / (1 + np.exp(DIFFICULTIES))
    assert float(row["se_ml"]) == pytest.approx((chance @ (1 - chance)) ** -0.5, abs=1e-4)
    assert float(row["expected_points"]) == pytest.approx(6, abs=1e-3)


def test_a_perfect_score_has_no_ml_estimate_but_the_others(three, scores):
    row = scores(ids="Osprey-03")[0]
    assert row["ml"] == "" and float(row["wle"]) > float(row["eap"]) > 1


@pytest.mark.parametrize("layout", ["{}\n{}\n{}\n", "Class;ID\n7a;{}\n7a;{}\n7b;{}\n"])
def test_a_list_of_ids_is_rejoined_in_its_order_and_as_text(three, scores, layout):
    rows = scores(ids=layout.format(*NAMES))
    assert [row["person"] for row in rows] == ["Kestrel-01", "'=2+2", "Osprey-03"]
    assert sorted(rows, key=lambda row: float(row["score"])) == rows


def test_the_ids_are_stored_nowhere(three, scores, storage):
    scores(ids="\n".join(NAMES))
    assert not any(b"Kestrel" in path.read_bytes() for path in storage.rglob("*") if path.is_file())
    assert "person" not in scores()[0]


def test_only_its_owner_can_read_the_score_file(three, scores, tmp_path):
    scores()
    assert stat.S_IMODE((tmp_path / "scores.csv").stat().st_mode) == 0o600


def test_a_list_of_strangers_is_refused_and_leaves_no_run(three, scores):
    with pytest.raises(CommandError, match="None of these IDs"):
        scores(ids="nobody")
    assert not Run.objects.exists()


def test_scores_follow_the_reporting_scale(three, scores, command):
    command("scale", "main", "--domain", "M", "--mean", 100, "--sd", 15)
    row = scores(ids="=2+2")[0]
    assert float(row["score"]) == pytest.approx(100 + 15 * float(row["wle"]))


def test_a_reporting_scale_without_spread_is_refused(banked, command):
    with pytest.raises(CommandError, match="above 0"):
        command("scale", "main", "--domain", "M", "--sd", 0)


def test_items_without_parameters_do_not_count(maths, banked, rng, scores):
    shown = np.ones((20, 13), bool)
    shown[0, :12] = False
    store(banked + make_items(maths), draw(rng, np.zeros(13), 20), shown=shown)
    rows = scores(ids="0")
    assert (rows[0]["answers"], rows[0]["eap"], rows[1]["answers"]) == ("0", "", "12")


def test_a_run_that_was_not_adopted_can_score_its_persons(pilot, calibrate, scores):
    result = calibrate()
    eap = [float(row["eap"]) for row in scores("--run", result["run"])]
    assert np.var(eap) / result["variance"] == pytest.approx(result["eap_reliability"], abs=0.005)


def test_a_stale_run_scores_nobody(items, rng, calibrate, command, scores):
    store_miskeyed(rng, items)
    result = calibrate()
    command("correct-key", "main", items[0], "C")
    with pytest.raises(CommandError, match="stale"):
        scores("--run", result["run"])


def test_expected_points_can_be_on_chosen_items_or_a_subdomain(banked, three, scores):
    def expected(*names):
        options = [part for name in names for part in ("--expected-on", name)]
        return float(scores(*options, ids="Kestrel-01")[0]["expected_points"])

    chances = 1 / (1 + np.exp(DIFFICULTIES[:2]))
    assert expected(banked[0], banked[1], banked[1]) == pytest.approx(chances.sum(), abs=1e-3)
    assert expected("quantity") == pytest.approx(6, abs=1e-3)
    with pytest.raises(CommandError, match="“Space and Shape” is no item or subdomain"):
        expected("Space and Shape")


def test_scores_allow_for_the_scales_position_effects(maths, banked, scores):
    update_scale(OPERATOR, maths.scale, position_effects=[[1, 12, -0.3], [13, 24, 0.3]])
    half = np.tile(np.arange(12) < 6, (2, 1))
    places = {"person": [["early"], ["late"]], "position": np.arange(1, 25).reshape(2, 12)}
    store(banked, half, columns=places)
    store(banked, half[:1], "no positions", columns={"person": "unplaced"})
    rows = scores(ids="early\nlate\nunplaced")
    assert [float(row["ml"]) for row in rows] == pytest.approx([-0.3, 0.3, 0], abs=1e-3)
