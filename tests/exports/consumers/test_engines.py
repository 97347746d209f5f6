"""Real CAT engines load the exports, and agree with our curves and our first item."""

import json
import os
import subprocess
from dataclasses import replace
from textwrap import dedent

import numpy as np
import pytest

from exports.formats import catr, mirtcat
from exports.snapshot import snapshot_of
from tests.exports.releases import (
    ANSWERS,
    MIXED,
    THETA,
    Spec,
    assert_same_chances,
    curves_of,
    exported,
    most_informative,
    rasch,
    release_of,
    rows_of,
    saved,
    three_pl,
    two_pl,
    with_curves,
)

pytestmark = pytest.mark.consumer

_random = np.random.default_rng(7)
ONE_POINT = {
    f"item{number}": Spec(
        curve=(rasch(b), two_pl(a, b), three_pl(a, b, c))[number % 3], subdomain=str(1 + number % 4)
    )
    for number, (a, b, c) in enumerate(
        _random.uniform((0.5, -3, 0.1), (2.2, 3, 0.3), (30, 3)).tolist()
    )
}


@pytest.fixture
def release(maths):
    return release_of(maths, ONE_POINT)


def assert_agrees(curves, right, first):
    """`right` has each item's chance of a right answer along THETA, and `first` the choices."""
    assert_same_chances([(1 - p, p) for p in np.array(right)], curves)
    assert first == [most_informative(curves, theta) for theta in THETA]


def example_in(export):
    """The indented code of the README."""
    lines = export.files["README.txt"].decode().splitlines()
    return dedent("\n".join(line for line in lines if line.startswith("    ")))


def run(folder, *command, **environment):
    done = subprocess.run(
        command, cwd=folder, env=os.environ | environment, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout.splitlines()[-1])


def run_r(installed, folder, code):
    script = f'source("load.R"); cat("\\n", jsonlite::toJSON({code}, digits = NA, null = "null"))'
    (folder / "check.R").write_text(script, encoding="utf-8")
    return run(folder, installed / "r/bin/Rscript", "check.R", LC_ALL="C.UTF-8")


def test_catsim_agrees(release, tmp_path, monkeypatch):
    from catsim.irt import icc
    from catsim.selection import MaxInfoSelector

    export, names = exported(release, "catsim"), {}
    monkeypatch.chdir(saved(export, tmp_path))
    exec(example_in(export), names)
    bank = names["bank"]
    right = [[icc(theta, *row[:4]) for theta in THETA] for row in bank.items]
    first = [
        MaxInfoSelector().select(item_bank=bank, administered_items=[], est_theta=theta)
        for theta in THETA
    ]
    assert_agrees(curves_of(export, ONE_POINT), right, first)


@pytest.mark.parametrize(
    ("format_name", "file", "columns"),
    [("catr", "pool.csv", slice(0, 4)), ("concerto", "assessmentFlatItems.csv", slice(4, 8))],
)
def test_catpie_agrees_in_place_of_catr(release, format_name, file, columns):
    import catpie

    export = exported(release, format_name)
    items = [tuple(map(float, list(row.values())[columns])) for row in rows_of(export.files[file])]
    right = [[catpie.pi(theta, item).P for theta in THETA] for item in items]
    first = [catpie.nextItem(items, theta=theta, out=[]).item for theta in THETA]
    assert_agrees(curves_of(export, ONE_POINT), right, first)


def test_jscat_agrees(release, installed, tmp_path):
    export = exported(release, "jscat")
    code = f"""{example_in(export)}
        const {{ itemResponseFunction }} = require("@bdelab/jscat/lib/utils");
        const thetas = {THETA};
        console.log(JSON.stringify([
          pool.map(item => item.source_id),
          pool.map(item => thetas.map(theta => itemResponseFunction(theta, item))),
          thetas.map(theta => new Cat({{ theta }}).findNextItem(pool).nextStimulus.source_id),
          nextStimulus.source_id,
        ]));"""
    ids, right, first, start = run(
        saved(export, tmp_path), "node", "-e", code, NODE_PATH=str(installed / "node_modules")
    )
    assert_agrees([ONE_POINT[name].curve for name in ids], right, list(map(ids.index, first)))
    assert start == first[THETA.index(0)]


def test_r_reads_the_catr_script_whatever_the_subdomains_are_called(maths, installed, tmp_path):
    names = ["NA", 'Größen, "x")']
    for number, name in enumerate(names, 1):
        maths.subdomains.filter(number=number).update(name=name)
    specs = {"one": Spec(curve=two_pl(1.2, -1.0)), "two": Spec(subdomain="2")}
    folder = saved(exported(release_of(maths, specs), "catr"), tmp_path)
    matrix, control, prior = run_r(installed, folder, "list(itemPar, cbControl, priorPar)")
    assert matrix == [[1.2, -1, 0, 1], [1, 0, 0, 1]]
    assert (control, prior) == ({"names": names, "props": [0.5, 0.5]}, [0.25, 1.2])


@pytest.mark.parametrize(
    "specs",
    [
        ONE_POINT,
        MIXED,
        with_curves(two_pl(1.3, -0.5, 0.8), rasch(*np.linspace(2, -2, 11).tolist())),
    ],
    ids=["one point", "mixed", "partial credit only"],
)
def test_mirtcat_agrees(maths, installed, tmp_path, specs):
    export = exported(release_of(maths, specs), "mirtcat")
    thetas = f"c({', '.join(map(str, THETA))})"
    code = f"""list(
        lapply(seq_len(nrow(parameters)), function(i) t(probtrace(extract.item(mo, i), {thetas}))),
        sapply({thetas}, function(theta) findNextItem(mirtCAT(
            mo = mo, criteria = "MI", start_item = "MI", design = list(thetas.start = theta),
            design_elements = TRUE))),
        as.vector(coef(mo)$GroupPars))"""
    chances, first, population = run_r(installed, saved(export, tmp_path), code)
    curves = curves_of(export, specs)
    assert_same_chances(chances, curves)
    assert first == [1 + most_informative(curves, theta) for theta in THETA]
    assert population == [0.25, 1.44]


def test_mirtcat_simulates_whole_tests_in_which_enemies_never_meet(maths, installed, tmp_path):
    specs = {
        name: replace(spec, shares_passage=number % 5 == 0)
        for number, (name, spec) in enumerate(ONE_POINT.items())
    }
    code = """{
        set.seed(1)
        persons <- mirtCAT(
            mo = mo, design = design, criteria = "MI", start_item = "MI",
            local_pattern = generate_pattern(mo, Theta = matrix(-1:1)))
        lapply(persons, function(person) person$items_answered)}"""
    folder = saved(exported(release_of(maths, specs), "mirtcat"), tmp_path)
    for test in run_r(installed, folder, code):
        assert (len(set(test)), sum(row % 5 == 1 for row in test)) == (25, 1)
        assert {(row - 1) % 4 for row in test[:4]} == {0, 1, 2, 3}


@pytest.mark.parametrize("enemies", [False, True])
def test_mirtcat_passes_over_items_that_are_not_admitted(maths, installed, tmp_path, enemies):
    specs = {str(n): Spec(curve=rasch(n / 2), shares_passage=enemies and n > 3) for n in range(6)}
    snapshot = snapshot_of(release_of(maths, specs))
    items = [
        replace(item, admission=float(n not in (1, 2))) for n, item in enumerate(snapshot.items)
    ]
    code = """mirtCAT(
        mo = mo, design = modifyList(design, list(max_items = 3)), criteria = "MI",
        start_item = "MI", local_pattern = generate_pattern(mo, Theta = 1))$items_answered"""
    folder = saved(mirtcat.export(replace(snapshot, items=tuple(items))), tmp_path)
    given = set(run_r(installed, folder, code))
    assert (len(given), given & {2, 3}) == (3, set())


def test_mirtcat_and_catr_stop_and_estimate_as_the_release_says(maths, installed, tmp_path):
    snapshot = snapshot_of(release_of(maths, ONE_POINT))
    cases = [
        {"max_length": 7, "estimator": "wle"},
        {"min_length": 4, "max_se": 2.0, "max_minutes": 30},
        {"min_length": 5, "pass_mark": -8.0, "estimator": "eap"},
    ]
    for number, settings in enumerate(cases):
        changed = replace(snapshot, cat_settings=settings)
        saved(mirtcat.export(changed), tmp_path / f"mirt{number}")
        saved(catr.export(changed), tmp_path / f"catr{number}")
    code = """lapply(0:2, function(n) {
        source(sprintf("../mirt%d/load.R", n), chdir = TRUE)
        person <- mirtCAT(mo = mo, design = design, method = method, criteria = "MI",
            start_item = "MI", local_pattern = generate_pattern(mo, Theta = 1))
        c(length(person$items_answered), web_test()$method, web_test()$design$max_items)})"""
    found = run_r(installed, tmp_path / "mirt0", code)
    assert found == [["7", "WLE", "7"], ["4", "MAP", "30"], ["5", "EAP", "30"]]
    assert run_r(installed, tmp_path / "catr2", "list(method, stopRule)") == [
        ["EAP"],
        {"rule": ["length", "classification"], "thr": [30, -8], "alpha": [0.05]},
    ]


def test_the_mirtcat_script_scores_as_the_bank_does(pool, installed, tmp_path):
    export = exported(pool, "mirtcat")
    answers = ANSWERS | {"number": [*ANSWERS["number"], "0,35", "− 12", "0.3 cm"]}
    cases = [
        {"row": row, "answer": answer, "score": spec.content.response.score(answer)}
        for row, (source_id, spec) in enumerate(MIXED.items(), 1)
        for answer in answers.get(source_id, ())
        if not source_id.startswith("matrix")
    ]
    (saved(export, tmp_path) / "cases.json").write_text(json.dumps(cases))
    code = """sapply(jsonlite::read_json("cases.json"), function(case) {
        question <- pool$items[[case$row]]$question
        ticks <- unlist(question$values)[match(strsplit(case$answer, ",")[[1]], LETTERS)]
        as.integer(scorer(question)(if (question$type == "text") case$answer else ticks))})"""
    assert run_r(installed, tmp_path, code) == [case["score"] for case in cases]
