from dataclasses import replace

import numpy as np
import pytest
from django.core.management import CommandError

from itembank.accounts.actors import OPERATOR
from itembank.items.models import Item
from itembank.items.versions import NewItem, create_items
from itembank.loop.pools import save_pool
from itembank.pools.saved import Definition
from itembank.reviews.approval import approve
from tests.builders import draft, give_parameters, make_batch, make_items

SHORT = "--domain", "M", "--length", 8, "--reliability", 0.4


def test_simulate_reports_each_length_and_repeats_with_its_seed(pool, simulate, command):
    first, again, other = simulate(*SHORT), simulate(*SHORT), simulate(*SHORT, "--seed", 2)
    assert [row["length"] for row in first["by_length"]] == list(range(1, 9))
    assert first["by_length"] == again["by_length"] != other["by_length"]
    assert first["max_exposure"] == first["items"][0]["exposure"]
    assert command("simulations", "main", other["id"], first["id"])["simulations"] == [other, first]


def test_a_release_keeps_its_items_while_the_domain_gains_more(maths, release, simulate):
    give_parameters(make_items(maths, 3))
    make_items(maths, 2)
    assert simulate(*SHORT)["pool_size"] == 23
    frozen = simulate("--release", "spring", "--length", 8, "--pretest-slots", 1)
    assert frozen["pool_size"] == 20
    assert sum(row["exposure"] for row in frozen["items"] if row["b"] is None) == pytest.approx(1)


def test_a_saved_pool_brings_its_items_and_settings(maths, pool, simulate):
    ids = [str(version) for version in pool[5:15]]
    save_pool(OPERATOR, "middle", Definition(maths, items=ids, cat_settings={"max_length": 6}))
    result = simulate("--pool", "middle")
    assert (sorted(row["id"] for row in result["items"]), result["mean_length"]) == (ids, 6)


def test_enemies_in_the_bank_never_meet(pool, simulate):
    pool[9].item.enemies.add(pool[10].item)
    result = simulate("--domain", "M", "--length", 20)
    assert (result["mean_length"], result["stops"]) == (19, {"exhausted": 1})
    assert "runs out" in result["notes"][0]


def test_a_pool_of_only_hard_items_gets_a_note_on_coverage(maths, simulate):
    give_parameters(make_items(maths, 10), np.linspace(3, 4, 10))
    result = simulate(*SHORT, "--estimator", "ml")
    assert result["notes"] == ["Coverage: the pool lacks easy items for 99% of the population."]
    assert np.isfinite([list(point.values()) for point in result["along_theta"]]).all()


def test_measured_times_come_before_expected_ones(pool, simulate):
    Item.objects.filter(versions__in=pool[:19]).update(expected_seconds=60)
    columns = {
        "person": [1, 2],
        "version": [pool[0].pk] * 2,
        "score": [0, 1],
        "seconds": [10.0, 30.0],
    }
    make_batch(pool[:1], columns)
    result = simulate(*SHORT)
    seconds = {row["id"]: row["seconds"] for row in result["items"]}
    assert [seconds[str(pool[k])] for k in (0, 1, 19)] == [20, 60, None]
    assert result["recommendation"]["minutes"] == result["recommendation"]["length"]


def test_drafts_are_simulated_by_their_bands(maths, simulate):
    *rated, unrated = make_items(maths, 11, approved=False)
    for k, version in enumerate(rated):
        Item.objects.filter(pk=version.item_id).update(band=1 + k % 5)
    result = simulate(*SHORT, "--items", "provisional")
    b = {row["id"]: row["b"] for row in result["items"]}
    assert [int((b[str(version)] + 3) // 1.2) for version in rated] == [0, 1, 2, 3, 4] * 2
    assert str(unrated) in result["notes"][1]


def test_a_planned_pool_needs_no_items_and_guessing_costs_reliability(simulate):
    planned = "--domain", "M", "--planned-items", 80, "--length", 12, "--reliability", 0.5
    open_ended = simulate(*planned, "--planned-options", 0, "--seconds", 30, "--max-minutes", 5)
    assert (open_ended["pool_size"], open_ended["mean_length"]) == (80, 10)
    assert len(open_ended["subdomains"]) == 4
    assert open_ended["reliability"] > simulate(*planned, "--planned-options", 2)["reliability"]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (("--domain", "L"), "No item in"),
        (("--domain", "L", "--items", "provisional"), "expected difficulty"),
        ((), "Name a domain, a pool or a release"),
        (("--domain", "M", "--length", 0), "max_length"),
        (("--domain", "M", "--max-se", "nan"), "max_se"),
        (("--domain", "M", "--seed", -1), "seed"),
        ((*SHORT, "--min-length", 9), "minimum length"),
        ((*SHORT, "--exposure-control", "sympson_hetter"), "8 of the 20 items of the pool"),
        (("--release", "spring", "--domain", "L"), "another domain"),
        (("--domain", "M", "--length", 200, "--examinees", 60_000), "50000 examinees at most"),
    ],
)
def test_what_cannot_be_simulated_is_refused_with_its_cause(
    bank, release, simulate, options, cause
):
    with pytest.raises(CommandError, match=cause):
        simulate(*options)
    assert not bank.simulations.exists()


def test_the_api_starts_a_simulation_and_serves_it(pool, signed_in, run_jobs):
    client, path = signed_in("maintainer"), "/api/banks/main/simulations/"
    asked = {"domain": "M", "items": "calibrated", "examinees": 100, "settings": {"max_length": 5}}
    assert client.post(path, asked, format="json").status_code == 202
    assert client.post(path, asked | {"settings": {"lenght": 5}}, format="json").status_code == 400
    run_jobs()
    [listed] = client.get(path).json()["results"]
    assert len(client.get(f"{path}{listed['id']}/").json()["by_length"]) == 5


@pytest.mark.shared
@pytest.mark.slow
def test_the_command_reproduces_the_published_table_of_mak_adapt(shared, command):
    folder = shared / "data/mak-adapt-math"
    command("create-bank", "mak", "--framework", folder / "framework.toml")
    command("import-items", "mak", folder / "items.csv")
    result = command("simulate", "mak", "--domain", "M", "--length", 92)
    lengths, published = np.loadtxt(
        folder / "reference_reliability.csv", delimiter=",", skiprows=1
    ).T
    ours = [result["by_length"][int(length) - 1]["reliability"] for length in lengths]
    assert ours == pytest.approx(published, abs=0.02)
    assert result["spread"] <= 1


def test_a_ceiling_that_one_small_subdomain_cannot_hold_is_refused(maths, pool, simulate):
    small = replace(draft(maths), subdomain=maths.subdomain("2"))
    versions = create_items(OPERATOR, maths.bank, [NewItem(small)] * 3)
    approve(OPERATOR, maths.bank, [(version, 1) for version in versions])
    give_parameters(versions)
    with pytest.raises(CommandError, match="2 of the 3 items of “Change and Relationships”"):
        simulate("--domain", "M", "--length", 4, "--exposure-control", "sympson_hetter")
