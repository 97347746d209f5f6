"""Each file is read back by its consumer's convention, and must give the bank's curves."""

import json
import re

import pytest

import calibration
from calibration.items import probabilities
from tests.exports.releases import (
    MIXED,
    THETA,
    assert_same_chances,
    curves_of,
    exported,
    ids_of,
    left_out,
    rasch,
    release_of,
    rows_of,
    three_pl,
    two_pl,
    with_curves,
)


def chances(a, steps, c=0):
    curve = calibration.Item(tuple(map(float, steps)), float(a), float(c))
    return probabilities([curve], THETA)[0]


def filled(row, prefix):
    return [value for name, value in row.items() if name.startswith(prefix) and value]


def by_id(release):
    return {item_id: MIXED[source_id].curve for source_id, item_id in ids_of(release).items()}


def test_catsim_gets_four_columns_in_full_precision_and_the_ids_beside_them(maths):
    release = release_of(maths, with_curves(rasch(1 / 3), three_pl(1.5, -0.5, 0.2)))
    files = exported(release, "catsim").files
    assert files["pool.csv"] == b"a,b,c,d\n1.0,0.3333333333333333,0.0,1\n1.5,-0.5,0.2,1\n"
    assert files["items.csv"] == b"id,source_id\nM0011111,item1\nM0021111,item2\n"


def test_jscat_gets_all_four_parameters_and_no_rival_name(pool):
    items = json.loads(exported(pool, "jscat").files["pool.json"])
    assert {name for item in items for name in item} == {"id", "source_id", "subdomain", *"abcd"}
    assert {item["d"] for item in items} == {1}
    theirs = [chances(item["a"], [item["b"]], item["c"]) for item in items]
    assert_same_chances(theirs, [MIXED[item["source_id"]].curve for item in items])


@pytest.mark.parametrize(
    ("format_name", "file", "columns"),
    [("catr", "pool.csv", "a b c d"), ("concerto", "assessmentFlatItems.csv", "p1 p2 p3 p4")],
)
def test_a_rasch_item_has_all_four_parameters(maths, format_name, file, columns):
    release = release_of(maths, {"plain": MIXED["plain"]})
    (row,) = rows_of(exported(release, format_name).files[file])
    assert [float(row[name]) for name in columns.split()] == [1, 1 / 3, 0, 1]


def test_catr_takes_a_pool_with_partial_credit_as_one_gpcm_matrix(pool):
    export = exported(pool, "catr")
    rows = rows_of(export.files["pool.csv"])
    assert list(rows[0]) == ["a", "b1", "b2", "b3", "group"]
    assert b'model <- "GPCM"' in export.files["load.R"]
    assert_same_chances([chances(r["a"], filled(r, "b")) for r in rows], curves_of(export, MIXED))


def test_catr_leaves_out_the_smaller_of_two_groups_that_it_cannot_mix(maths):
    guessing = three_pl(1.0, 0.0, 0.25)
    release = release_of(maths, with_curves(guessing, two_pl(1.1, -1.0, 1.0), guessing))
    export = exported(release, "catr")
    assert left_out(export) == {"item2": "mixed_models"}
    assert [row["c"] for row in rows_of(export.files["pool.csv"])] == ["0.25", "0.25"]


def test_testdesign_gets_each_model_s_parameters_from_the_left(pool):
    readers = {
        "1PL": lambda b: chances(1, [b]),
        "2PL": lambda a, b: chances(a, [b]),
        "3PL": lambda a, b, c: chances(a, [b], c),
        "PC": lambda *steps: chances(1, steps),
        "GPC": lambda a, *steps: chances(a, steps),
    }
    rows = rows_of(exported(pool, "testdesign").files["itempool.csv"])
    assert {row["MODEL"] for row in rows} == set(readers)
    theirs = [readers[row["MODEL"]](*filled(row, "PAR")) for row in rows]
    assert_same_chances(theirs, [by_id(pool)[row["ID"]] for row in rows])


def test_testdesign_gets_constraints_that_the_pool_can_meet(pool):
    rows = rows_of(exported(pool, "testdesign").files["constraints.csv"])
    assert [(r["TYPE"], r["CONDITION"], r["LB"], r["UB"]) for r in rows] == [
        ("Number", "", "10", "10"),
        ("Number", "CONTENT == 1", "3", "10"),
        ("Number", "CONTENT == 2", "2", "10"),
        ("Number", "CONTENT == 3", "2", "10"),
        ("Enemy", 'ID %in% c("M0021211", "M0031211")', "", ""),
    ]


def test_catquiz_gets_each_model_under_its_own_name(pool):
    def steps(row):
        return list(json.loads(row["json"])["intercepts"].values())[1:]

    readers = {
        "rasch": lambda r: chances(1, [r["difficulty"]]),
        "raschbirnbaum": lambda r: chances(r["discrimination"], [r["difficulty"]]),
        "mixedraschbirnbaum": lambda r: chances(
            r["discrimination"], [r["difficulty"]], r["guessing"]
        ),
        "pcm": lambda r: chances(1, steps(r)),
        "pcmgeneralized": lambda r: chances(r["discrimination"], steps(r)),
    }
    rows = rows_of(exported(pool, "catquiz").files["parameters.csv"], ";")
    assert {row["model"] for row in rows} == set(readers)
    theirs = [readers[row["model"]](row) for row in rows]
    assert_same_chances(theirs, [by_id(pool)[row["label"]] for row in rows])


def test_conquest_gets_locations_and_then_all_step_deviations_but_the_last(maths):
    release = release_of(maths, with_curves(rasch(1.0, -0.5, 2.5), two_pl(1.2, 0.0), rasch(-0.25)))
    export = exported(release, "conquest")
    lines = re.findall(r"(\d+) (\S+) /\* (.*) \*/\n", export.files["anchors.txt"].decode())
    assert [(int(number), float(value), label) for number, value, label in lines] == [
        (1, 1.0, "item M0011111"),
        (2, -0.25, "item M0031111"),
        (3, 0.0, "item M0011111 step 1"),
        (4, -1.5, "item M0011111 step 2"),
    ]
    assert left_out(export) == {"item2": "not_rasch"}
    assert b"model item + item*step;" in export.files["README.txt"]
