import pytest

from itembank.accounts.actors import OPERATOR
from itembank.errors import Conflict
from itembank.items.custom_fields import remove_field, save_field
from tests.builders import make_items
from tests.imports.items.importing import SUM, counts, problem_of, run, table
from tests.loop.finding import add_field, describe

ITEM = "/api/banks/main/items/M0011111/"


def described(client):
    item = client.get(ITEM).json()
    return [item[name] for name in ("band", "expected_seconds", "tags", "custom_fields")]


def test_the_page_replaces_details_and_leaves_the_approved_version(bank, maths, signed_in):
    add_field(bank, "Seen on", "date")
    [version], client = make_items(maths), signed_in("author")
    describe(version, band=1, add_tags=("old", "Kept"))
    form = {"tags": "kept; <b>new</b>", "expected_seconds": 90, "field_seen_on": "2026-03-01"}
    page = client.post("/banks/main/items/M0011111/details/", form, follow=True).text
    assert described(client) == [None, 90, ["<b>new</b>", "Kept"], {"Seen on": "2026-03-01"}]
    assert "<b>new" not in page
    assert list(version.item.versions.values_list("status", "revision")) == [("approved", 1)]


def test_the_api_changes_only_what_is_given(maths, signed_in):
    [version], client = make_items(maths), signed_in("author")
    describe(version, band=1, expected_seconds=30, add_tags=("a",))
    client.patch(f"{ITEM}attributes/", {"band": None, "add_tags": ["b"]}, format="json")
    assert described(client) == [None, 30, ["a", "b"], {}]


def test_a_table_brings_them_and_an_old_file_undoes_nothing(bank, signed_in):
    add_field(bank, "Mode", "choice", ["Paper", "Screen"])
    row = SUM | {"band": "very hard", "expected_seconds": 45, "Tags": "a, b", "field_mode": "paper"}
    client = signed_in("author")
    run(bank, table(row))
    assert described(client) == [5, 45, ["a", "b"], {"Mode": "Paper"}]
    assert counts(run(bank, table({"id": SUM["id"], "band": 2}))) == (0, 1, 0)
    assert counts(run(bank, table(row))) == (0, 0, 1)
    assert (described(client)[0], client.get(ITEM).json()["revision"]) == (2, 1)


@pytest.mark.parametrize(
    ("cell", "cause"),
    [({"band": 7}, "band is “7”"), ({"expected_seconds": 0}, "1 to"), ({"field_x": 1}, "no field")],
)
def test_a_bad_cell_names_its_row(bank, cell, cause):
    problem = problem_of(bank, table(SUM | cell))
    assert problem["row"] == 2 and cause in problem["message"]


def test_a_field_cannot_lose_what_items_hold(bank, maths):
    field = add_field(bank, "Mode", "choice", ["Paper", "Screen"])
    describe(*make_items(maths), fields={"Mode": "Paper"})
    for attempt in (
        lambda: save_field(OPERATOR, bank.custom_fields.get(), "Mode", "choice", ["Screen"]),
        lambda: save_field(OPERATOR, bank.custom_fields.get(), "Mode", "number"),
        lambda: remove_field(OPERATOR, field),
        lambda: add_field(bank, "MODE"),
    ):
        with pytest.raises(Conflict):
            attempt()
    assert save_field(OPERATOR, field, "Medium", "choice", ["Paper"]).key == "field_medium"


def test_enemies_hold_both_ways_until_they_are_removed(maths, signed_in):
    make_items(maths, 2)
    client = signed_in("author")
    client.post("/banks/main/items/M0021111/enemies/", {"enemy": "m0011111"})
    assert client.get(ITEM).json()["enemies"] == ["M0021111"]
    assert client.put(f"{ITEM}enemies/M0011111/").status_code == 400
    assert client.delete(f"{ITEM}enemies/M0021111/").status_code == 204
    assert client.get("/api/banks/main/items/M0021111/").json()["enemies"] == []
