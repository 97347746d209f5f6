"""DIF, position effects and dimensions."""

from dataclasses import replace

import numpy as np
import pytest
from django.core.management import CommandError

from itembank.accounts.actors import OPERATOR
from itembank.items.versions import NewItem, create_items
from itembank.reviews.models import Task
from tests.analyses.data import DIFFICULTIES, by_id, draw, store
from tests.builders import draft, give_parameters, make_items, simulate_batch

HARDER = np.r_[np.zeros(11), 1.0]
EFFECTS = np.array([-0.4, 0.0, 0.4])


@pytest.fixture
def dif(command):
    return lambda *options: command("dif", "main", "--domain", "M", *options)


@pytest.fixture
def biased(items, rng):
    """The last item is a logit harder for the weaker group b. Five persons are in a group c."""
    table = np.vstack(
        [draw(rng, DIFFICULTIES, 805), draw(rng, DIFFICULTIES + HARDER, 800, mean=-0.5)]
    )
    group = np.repeat(["c", "a", "b"], [5, 800, 800])[:, None]
    age = rng.integers(10, 40, (1605, 1)).astype(str)
    store(items, table, columns={"covariate:group": group, "covariate:age": age})


@pytest.fixture
def rotated(items, rng):
    position = np.argsort(rng.random((1500, 12)), axis=1) + 1
    table = draw(rng, DIFFICULTIES + EFFECTS[(position - 1) // 4], 1500)
    store(items, table, columns={"position": position})


def test_the_biased_item_is_flagged_with_its_size_and_gets_a_task(items, biased, dif):
    result = dif("--by", "group")
    row = by_id(result)[str(items[-1])]
    assert (result["groups"], row["flagged"]) == (["a", "b"], True)
    assert row["difference"] == pytest.approx(1 - HARDER.mean(), abs=4 * row["se"])
    assert row["mantel_haenszel"]["ets_class"] in "BC"
    assert "for b" in Task.objects.get(version=items[-1], kind="dif").reason


def test_another_reference_turns_the_sign(biased, dif):
    one, other = dif("--by", "group"), dif("--by", "group", "--reference", "b")
    assert other["groups"] == ["b", "a"]
    # Both fits stop within their tolerance of the same optimum.
    turned = -one["items"][-1]["difference"]
    assert other["items"][-1]["difference"] == pytest.approx(turned, abs=0.005)


def test_a_group_too_small_to_compare_is_named(biased, dif):
    result = dif("--by", "group")
    assert (result["groups_left_out"], result["persons_left_out"]) == (["c"], 5)


def test_a_numeric_covariate_enters_as_a_line(biased, dif):
    [age] = dif("--by", "group", "--covariate", "age")["covariate_effects"]
    assert age["level"] is None and abs(age["estimate"]) < 4 * age["se"]


def test_batches_can_be_the_groups(items, pilot, dif):
    simulate_batch(items, DIFFICULTIES + 1.5 * HARDER, name="screen", seed=2)
    result = dif("--by", "batch")
    assert result["groups"] == ["pilot", "screen"] and result["items"][-1]["flagged"]


def test_an_unknown_column_is_refused_with_the_known_ones(biased, dif):
    with pytest.raises(CommandError, match="They have: age, group"):
        dif("--by", "sex")


def test_one_group_is_refused(pilot, dif):
    with pytest.raises(CommandError, match=r"two groups .* pilot \(400\)"):
        dif("--by", "batch")


def test_position_effects_are_recovered(rotated, command):
    result = command("positions", "main", "--domain", "M", "--bands", 1, 5, 9)
    assert result["best"] == "common"
    for band, effect in zip(result["bands"], EFFECTS, strict=True):
        assert band["effect"] == pytest.approx(effect, abs=4 * band["se"])


def test_adopted_position_effects_are_in_the_unit_of_the_scale(items, rotated, command):
    give_parameters(items, DIFFICULTIES / 2, "2pl", a=2)
    result = command("positions", "main", "--domain", "M", "--bands", 1, 5, 9)
    command("adopt", "main", result["run"])
    halved = [[band["first"], band["last"], band["effect"] / 2] for band in result["bands"]]
    assert command("scale", "main", "--domain", "M")["position_effects"] == halved


def test_position_effects_need_a_scale_to_be_adopted(rotated, command):
    result = command("positions", "main", "--domain", "M")
    with pytest.raises(CommandError, match="adopt their parameters first"):
        command("adopt", "main", result["run"])


def test_batches_without_positions_are_refused(pilot, command):
    with pytest.raises(CommandError, match="no positions"):
        command("positions", "main", "--domain", "M")


def test_unrelated_domains_are_two_dimensions(bank, items, rng, command):
    reading = make_items(bank.domain("L"), 12)
    store(items + reading, np.hstack([draw(rng, DIFFICULTIES, 500) for _ in range(2)]))
    result = command("dimensions", "main")
    assert [each["name"] for each in result["dimensions"]] == ["Mathematics", "Reading"]
    # The correlation's standard error is about 0.07 here.
    assert result["best"] == "several" and abs(result["lowest_correlation"]) < 0.28


def test_subdomains_of_one_ability_are_one_dimension(maths, command):
    drafts = [replace(draft(maths), subdomain=maths.subdomain(n)) for n in "123" * 6]
    versions = create_items(OPERATOR, maths.bank, list(map(NewItem, drafts)))
    simulate_batch(versions, np.linspace(-1, 1, 18))
    result = command("dimensions", "main", "--domain", "M", "--only", 1, "--only", 3)
    assert (result["best"], [each["items"] for each in result["dimensions"]]) == ("one", [6, 6])
