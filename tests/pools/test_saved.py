import re

import pytest
from django.core.management import CommandError

from exports.snapshot import snapshot_of
from itembank.accounts.actors import OPERATOR
from itembank.errors import Conflict, Refusal
from itembank.items.enemies import make_enemies
from itembank.loop.pools import recipe_of, save_pool
from itembank.pools.releases import freeze_release
from itembank.pools.saved import Definition
from tests.builders import make_items
from tests.exports.releases import exported, rows_of


def pool_of(domain, length=30, **parts):
    return save_pool(
        OPERATOR, "pool", Definition(domain, cat_settings={"max_length": length}, **parts)
    )


def released(pool):
    return freeze_release(OPERATOR, recipe_of(pool), "first")


def test_a_filtered_pool_takes_items_that_match_later(maths, stock):
    early = stock({1: 2, 2: 2})
    pool = pool_of(maths, query="http://localhost/banks/main/items/?subdomain=Quantity&page=2")
    late = stock({1: 1})
    assert pool.query == "subdomain=Quantity"
    assert recipe_of(pool).select().versions == early[:2] + late


def test_a_filter_that_finds_nothing_does_not_release_the_domain(maths, stock):
    stock({1: 2})
    with pytest.raises(Refusal, match="No item in pool"):
        released(pool_of(maths, query="b_min=9"))


@pytest.mark.parametrize(
    ("parts", "cause"),
    [
        ({"query": "colour=red"}, "no filter “colour”"),
        ({"query": "algebra"}, "looks like"),
        ({"query": "domain=L"}, "for the domain L"),
        ({"blueprint": {"subdomain": {}}}, "blueprint is wrong"),
        ({"items": ["M9999999"]}, "no item “M9999999”"),
        ({"items": ["M0011111"], "query": "b_min=0"}, "not both"),
        ({"blueprint": {"subdomains": {"Geometry": 3}}}, "no subdomain “Geometry”"),
        ({"blueprint": {"subdomains": {"1": 31}}}, "test length is 30"),
        ({"blueprint": {"demands": {"1": 5, "2": 5, "3": 5}}}, "asks for 15 items"),
    ],
)
def test_a_pool_that_is_not_understood_is_refused(maths, stock, parts, cause):
    stock({1: 1})
    with pytest.raises(Refusal, match=cause):
        pool_of(maths, **parts)
    assert not maths.pools.exists()


def test_a_pool_by_hand_names_only_its_own_items_as_left_out(maths, stock):
    ready, new = stock({1: 3}), stock({1: 2}, calibrated=False)
    release = released(pool_of(maths, items=[str(ready[1]), str(new[0]).lower()]))
    assert release.items.get().version == ready[1]
    assert [entry["id"] for entry in release.left_out] == [str(new[0])]


def test_the_second_of_two_edits_is_refused(maths):
    pool_of(maths)
    save_pool(OPERATOR, "pool", Definition(maths, "placement"), revision=1)
    with pytest.raises(Conflict, match="in the meantime"):
        save_pool(OPERATOR, "pool", Definition(maths, "research"), revision=1)


def test_a_blueprint_that_needs_8_of_a_subdomain_with_5_is_refused_with_the_shortfall(maths, stock):
    stock({1: 5, 2: 10})
    with pytest.raises(Refusal, match="Quantity needs 8 items and has 5: 3 too few") as refusal:
        released(pool_of(maths, 12, blueprint={"subdomains": {"Quantity": 8}}))
    assert [lack["missing"] for lack in refusal.value.details["shortfalls"]] == [3]
    assert not maths.releases.exists()


def test_a_blueprint_that_only_enemies_could_fill_is_refused(maths, stock):
    make_enemies(OPERATOR, maths.bank, stock({1: 2, 2: 4})[:2])
    with pytest.raises(Refusal, match="2 items of the subdomain Quantity; no enemies"):
        released(pool_of(maths, 4, blueprint={"subdomains": {"1": 2}}))


def test_counts_that_are_there_one_by_one_but_not_together_are_refused(maths, stock):
    stock({(1, 1): 3, (2, 2): 3})
    with pytest.raises(Refusal, match="cannot be met together"):
        released(pool_of(maths, 4, blueprint={"subdomains": {"1": 3}, "demands": {"2": 3}}))


def test_the_blueprint_and_the_length_reach_the_exports(maths, stock):
    stock({1: 6, 2: 6, 3: 2, 4: 3})
    release = released(pool_of(maths, 8, blueprint={"subdomains": {"1": 4, "4": 0}}))
    assert list(snapshot_of(release).shares.values()) == [4 / 8, 3 / 8, 1 / 8]
    assert [entry["code"] for entry in release.left_out] == ["not_in_blueprint"] * 3
    constraints = rows_of(exported(release, "testdesign").files["constraints.csv"])
    assert [row["LB"] for row in constraints] == ["8", "4", "3", "1"]
    assert b"props = c(0.5, 0.375, 0.125)" in exported(release, "catr").files["load.R"]


def test_commands_save_change_release_and_delete_a_pool(maths, stock, command):
    ids = list(map(str, stock({1: 3, 2: 3})))
    command(
        "save-pool", "main", "short", "--domain", "M", "--items", *ids[1:], "--set", "max_length=4"
    )
    with pytest.raises(CommandError, match=r"no CAT setting “length”.*max_length"):
        command("save-pool", "main", "short", "--set", "length=4")
    changed = command("save-pool", "main", "short", "--subdomain", "Quantity=2")
    assert (changed["items"], changed["cat_settings"]["max_length"]) == (ids[1:], 4)
    release = command("release", "main", "--pool", "short", "--name", "r")
    assert (release["items"], release["cat_settings"]["subdomain_shares"]["Quantity"]) == (
        ids[1:],
        2,
    )
    assert command("pools", "main", "--delete", "short") == {"pools": []}


def test_the_api_saves_changes_and_releases_a_pool(maths, stock, signed_in):
    ids, client, api = (
        list(map(str, stock({1: 2, 2: 2}))),
        signed_in("maintainer"),
        "/api/banks/main/",
    )
    client.post(api + "pools/", {"name": "p", "domain": "M", "purpose": "x"}, format="json")
    change = {"revision": 1, "query": "subdomain=Quantity"}
    assert client.patch(api + "pools/p/", change, format="json").json()["purpose"] == "x"
    assert client.post(api + "releases/", {"pool": "p", "name": "r"}).json()["items"] == ids[:2]


def test_pages_save_edit_and_release_a_pool(maths, stock, signed_in):
    stock({1: 3, 2: 3})
    client, fields = signed_in("maintainer"), {"name": "p", "max_length": 4, "subdomains-1": 4}
    assert (
        b"3 usable items"
        in client.post("/banks/main/new-pool/?domain=M", fields, follow=True).content
    )
    refused = client.post("/banks/main/new-release/?pool=p", {"kind": "pool", "name": "r"})
    assert b"Quantity needs 4 items and has 3" in refused.content
    client.post("/banks/main/pools/p/edit/", fields | {"subdomains-1": 3, "revision": 1})
    page = client.post(
        "/banks/main/new-release/?pool=p", {"kind": "pool", "name": "r"}, follow=True
    )
    assert b"The release is frozen" in page.content
    assert maths.releases.get().cat_settings["max_length"] == 4


def test_a_filtered_item_list_leads_to_a_pool_with_its_filter(bank, signed_in):
    make_items(bank.domain("L"))
    client = signed_in("maintainer")
    page = client.get("/banks/main/items/?domain=L&status=approved").content.decode()
    form = client.get(re.search(r'href="([^"]+)">Save as a pool', page)[1]).context
    assert (form["domain"].code, form["form"]["query"].value()) == ("L", "status=approved")


def test_the_overview_releases_a_pool_again_and_not_its_whole_domain(
    maths, stock, command, signed_in
):
    picked = stock({1: 4})[:3]
    command("save-pool", "main", "p", "--domain", "M", "--items", *picked, "--set=max_length=2")
    command("release", "main", "--pool", "p", "--name", "first")
    command("retire", "main", picked[0], "--reason", "Leaked")
    client = signed_in("maintainer")
    address = re.search(r'href="([^"]+)">Release again', client.get("/banks/main/").text)[1]
    client.post(address, {"kind": "pool", "name": "second", "domain": "M"})
    second = maths.releases.get(name="second")
    assert [entry.version for entry in second.items.all()] == picked[1:]
    assert second.cat_settings["max_length"] == 2
