"""The benchmark of all features still runs, and never times a step that did no work."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

from benchmarks.features.feature import Feature, get, run, submit
from benchmarks.features.interfaces import Failure
from benchmarks.features.measuring import measure, set_up
from benchmarks.features.report import report
from itembank.items.models import Item

ITEMS = Item.objects.all()


def benchmark(tmp_path, *options):
    results = tmp_path / "results.jsonl"
    command = [sys.executable, "-m", "benchmarks.features", "--sizes", "tiny", "--results", results]
    root = Path(__file__).parents[2]
    done = subprocess.run([*command, *options], cwd=root, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout or done.stderr
    return done.stdout, [json.loads(line) for line in results.read_text().splitlines()]


@pytest.mark.slow
def test_every_feature_succeeds_through_each_of_its_interfaces(tmp_path):
    printed, results = benchmark(tmp_path, "--databases", "sqlite")
    assert {result["interface"] for result in results} == {"page", "api", "command"}
    assert "| Restore | – / – / " in printed
    assert printed.endswith("## Missed targets\n\nNone.\n")


@pytest.mark.services
def test_on_postgresql_each_interface_meets_the_same_state(tmp_path):
    _, results = benchmark(tmp_path, "--databases", "postgresql", "--features", "item table")
    assert [result["interface"] for result in results] == ["page", "api", "command"]


@pytest.mark.parametrize(
    ("feature", "interface", "message"),
    [
        (Feature("Nothing new", command=run("items"), adds=(ITEMS, 1)), "command", "0 rows added"),
        (Feature("Empty list", get("items/"), shows="M0000011111"), "page", "lacks “M0000011111”"),
        (Feature("Missing", api=get("releases/first/"), shows="first"), "api", "404"),
        (
            Feature("Invalid", submit("new-pilot/", "name", name="pilot"), adds=(ITEMS, 1)),
            "page",
            "how many items a booklet holds",
        ),
    ],
)
def test_a_step_that_did_no_work_has_no_time(db, storage, settings, feature, interface, message):
    settings.ALLOWED_HOSTS = ["localhost"]
    with pytest.raises(Failure, match=message):
        measure(feature, interface, set_up()["token"])


def test_the_report_gives_growth_and_names_what_misses_a_target():
    def result(feature, size, amount, wall, queries=20, megabytes=200):
        step = {"database": "sqlite", "interface": "api", "feature": feature, "size": size}
        return step | {"input": amount, "wall": wall, "queries": queries, "megabytes": megabytes}

    printed = report(
        [
            result("Linear", "usual", 300, 0.5),
            result("Linear", "tenfold", 3000, 5.9),
            result("Bad", "usual", 300, 0.5),
            result("Bad", "tenfold", 3000, 6.1, queries=200, megabytes=5000),
            result("Bad", "top", 100_000, 0) | {"error": "Stopped after 600 s"},
        ],
        "wall",
    )
    assert (
        "| Linear | – / 0.50 / – | – / 5.9 / – | – / – / – | 11.8 (10) | 200 | 20, 20 |" in printed
    )
    assert printed.partition("## Missed targets\n\n")[2] == (
        "- SQLite: Bad: 5,000 MB (tenfold, api); failed (top, api): Stopped after 600 s; "
        "12.2 times the time for 10 times the input (tenfold, api); "
        "20 queries become 200 (tenfold, api)"
    )
