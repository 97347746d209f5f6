import json

import pytest
from django.core.management import CommandError

from calibration.cat import tuning
from itembank.accounts.actors import OPERATOR
from itembank.errors import Conflict
from itembank.loop.pools import recipe_for
from itembank.pools.adaptive import AdaptiveTest
from itembank.pools.releases import checksum_of, entries_of, freeze_release
from tests.builders import give_parameters
from tests.exports.releases import exported, left_out, rows_of, unpacked

CONTROLLED = "exposure_control=sympson_hetter", "max_exposure=0.4"


@pytest.fixture
def save(command, maths, monkeypatch):
    """Saves the pool “p” of four-item tests. How well tuning converges is not at stake here."""
    monkeypatch.setattr(tuning, "FINE_ROUNDS", [])

    def run(*settings):
        options = [f"--set={setting}" for setting in ("max_length=4", *settings)]
        command("save-pool", "main", "p", "--domain", "M", *options)

    return run


def simulated(command, *source):
    result = command("simulate", "main", *source, "--examinees", 200, "--reliability", 0.3)
    return {row["id"]: row for row in result["items"]}


def test_a_release_freezes_and_exports_the_chances_that_were_simulated(maths, stock, save, command):
    stock({1: 20})
    save(*CONTROLLED, "rare_slots=1")
    chances = {id: row["admission"] for id, row in simulated(command, "--pool", "p").items()}
    assert min(chances.values()) < 0.9
    release = freeze_release(OPERATOR, recipe_for(maths.bank, pool="p"), "r")
    again = simulated(command, "--release", "r", "--seed", 5)
    assert {id: row["admission"] for id, row in again.items()} == chances
    table = rows_of(exported(release, "catsim").files["exposure.csv"])
    assert {row["id"]: float(row["admission"]) for row in table} == chances
    assert sum(int(row["rare"]) for row in table) == 5
    items = json.loads(unpacked(exported(release, "bundle"))["release.json"])["items"]
    assert {item["id"]: item["admission"] for item in items} == chances
    settings = json.loads(unpacked(exported(release, "qti3"))["cat-settings.json"])
    assert {item["identifier"]: item["admission"] for item in settings["items"]} == chances
    entries = list(entries_of(release))
    entries[0].admission /= 2
    assert checksum_of(release, entries) != release.checksum


def test_a_ceiling_that_cannot_hold_stops_the_release(stock, save, command):
    stock({1: 6})
    save(*CONTROLLED)
    assert command("check-release", "main", "--pool", "p")["ready"] is False
    with pytest.raises(CommandError, match="4 of the 6 items"):
        command("release", "main", "--pool", "p", "--name", "r")


def test_chances_tuned_for_other_parameters_are_not_frozen(maths, stock, save, monkeypatch):
    versions, tune = stock({1: 20}), AdaptiveTest.tune
    save(*CONTROLLED)
    monkeypatch.setattr(
        AdaptiveTest, "tune", lambda t, _progress: give_parameters(versions[:1]) and tune(t)
    )
    with pytest.raises(Conflict, match="while the test was being tuned"):
        freeze_release(OPERATOR, recipe_for(maths.bank, pool="p"), "r")


def test_pretest_slots_bring_uncalibrated_items_into_an_adaptive_release(
    maths, stock, save, command
):
    stock({1: 6})
    new = list(map(str, stock({1: 2}, calibrated=False)))
    save("pretest_slots=1")
    pretest = command("check-release", "main", "--pool", "p")["checks"][-1]
    assert (pretest["ids"], "About 200 tests" in pretest["text"]) == (new, True)
    release = freeze_release(OPERATOR, recipe_for(maths.bank, pool="p"), "r")
    stock({1: 1}, calibrated=False)
    rows = simulated(command, "--release", "r")
    assert sorted(id for id, row in rows.items() if row["b"] is None) == new
    files = unpacked(exported(release, "qti3"))
    items = json.loads(files["cat-settings.json"])["items"]
    assert [item["identifier"] for item in items if item["pretest"]] == new
    assert b"are pretest items" in files["README.txt"]
    assert set(left_out(exported(release, "catsim")).values()) == {"uncalibrated"}


def test_pretest_items_fill_neither_a_blueprint_nor_a_pool(stock, save, command):
    stock({1: 3}, calibrated=False)
    save("pretest_slots=1")
    with pytest.raises(CommandError, match="None is calibrated"):
        command("release", "main", "--pool", "p", "--name", "r")
    stock({1: 1, 2: 5})
    command("save-pool", "main", "p", "--subdomain", "Quantity=2")
    with pytest.raises(CommandError, match="Quantity needs 2 items and has 1"):
        command("release", "main", "--pool", "p", "--name", "r")


def test_a_release_that_needs_tuning_is_a_job_with_the_same_outcome(
    maths, stock, save, command, signed_in, run_jobs
):
    stock({1: 20})
    save(*CONTROLLED)
    checksum = command("release", "main", "--pool", "p", "--name", "first")["checksum"]
    client, form = signed_in("maintainer"), "/banks/main/new-release/?pool=p"
    assert "“first” already" in client.post(form, {"kind": "pool", "name": "first"}).text
    page = client.post(form, {"kind": "pool", "name": "second"}).url
    order = {"pool": "p", "name": "third", "background": True}
    job = client.post("/api/banks/main/releases/", order, "json")
    assert (job.status_code, maths.releases.count()) == (202, 1)
    run_jobs()
    assert client.get(page).url == "/banks/main/releases/second/"
    assert maths.bank.jobs.get(pk=job.json()["id"]).result["name"] == "third"
    assert list(maths.releases.values_list("checksum", flat=True)) == [checksum] * 3
