import random
from dataclasses import replace

import pytest

from itembank.accounts.actors import OPERATOR
from itembank.banks.administration import configure
from itembank.banks.models import Domain
from itembank.errors import Conflict, Refusal
from itembank.items.versions import Draft, NewItem, create_items, retire, save_draft
from itembank.loop.coverage import coverage_of
from itembank.loop.framework import Classes, remove_domain, save_domain
from itembank.loop.gaps import what_to_write
from itembank.loop.pool_health import health_of
from itembank.loop.targets import apportion, cross, set_targets
from itembank.reviews.writing import Wanted, assign_writing
from tests.builders import draft, give_parameters, make_items
from tests.loop.finding import describe, write
from tests.pages.editing import Window


def to_write(domain):
    return sum(wanted.count for wanted in what_to_write(coverage_of(domain)))


def change(domain, subdomains=Classes(), code="M"):  # noqa: B008
    return save_domain(OPERATOR, domain, code, domain.name, subdomains, Classes())


def test_the_default_target_is_130_items_spread_evenly(maths):
    rows = coverage_of(maths).rows
    assert [row.target for row in rows] == [33, 33, 32, 32]
    assert [sum(row.bands[band].target for row in rows) for band in range(5)] == [26] * 5
    assert {cell.target for row in rows for cell in row.bands} == {6, 7}
    assert to_write(maths) == 130


def test_targets_add_up_both_ways_for_any_weights():
    rng = random.Random(1)
    for _ in range(300):
        rows, columns = (
            {n: rng.randint(n == 0, 9) for n in range(rng.randint(1, 7))} for _ in "rc"
        )
        totals = apportion(total := rng.randint(0, 300), rows)
        table = cross(totals, columns)
        assert {row: sum(cells.values()) for row, cells in table.items()} == totals
        sums = {column: sum(cells[column] for cells in table.values()) for column in columns}
        assert sums == apportion(total, columns)
        assert min(count for cells in table.values() for count in cells.values()) >= 0


def test_a_measured_difficulty_beats_the_experts_band_and_retired_items_do_not_count(maths):
    measured, guessed, retired, _unrated = make_items(maths, 4)
    describe(measured, guessed, retired, band=1)
    give_parameters([measured], 1.0)
    retire(OPERATOR, retired.item, "Leaked")
    row = coverage_of(maths).rows[0]
    assert ([cell.items for cell in row.bands], row.unrated) == ([1, 0, 0, 1, 0], 1)
    assert ([cell.items for cell in row.demands], to_write(maths)) == ([3, 0, 0], 127)


def test_writing_what_is_suggested_fills_every_cell(bank, maths):
    set_targets(OPERATOR, maths, {"items": 20, "reserve": 0, "subdomains": {"1": 3, "2": 0}})
    describe(*make_items(maths, 6), band=5)
    for wanted in what_to_write(coverage_of(maths)):
        new = replace(draft(maths), subdomain=wanted.subdomain)
        new = replace(new, demand=wanted.demand or new.demand)
        describe(*create_items(OPERATOR, bank, [NewItem(new)] * wanted.count), band=wanted.band)
    rows = coverage_of(maths).rows
    assert [cell for row in rows for cell in (*row.demands, *row.bands) if cell.missing] == []
    assert (rows[1].items, to_write(maths)) == (0, 0)


def test_a_gap_that_is_assigned_is_not_suggested_again(bank, maths, signed_in, member):
    client, author = signed_in("maintainer"), member("author")
    key, wanted, _band = client.get("/banks/main/planning/M/").context["gaps"][0]
    order = {"gap": key, "author": author.user.pk}
    assert client.post("/banks/main/planning/M/", order).status_code == 302
    assert "changed in the meantime" in client.post("/banks/main/planning/M/", order).text
    made = maths.writing_assignments.get()
    assert (made.subdomain, made.demand, made.band) == (
        wanted.subdomain,
        wanted.demand,
        wanted.band,
    )
    assign_writing(OPERATOR, bank, author.user, [Wanted(maths, 10)])
    assert to_write(maths) == 130 - wanted.count - 10


def test_an_item_that_is_written_for_a_gap_gets_its_band(bank, signed_in):
    client, path = (
        signed_in("author"),
        "new-item/?layout=essay&domain=M&subdomain=1&demand=2&band=4",
    )
    sheet = Window(client, path).type(question="<p>Why?</p>").sheet
    message = {"action": "save", "sheet": sheet, "base": None, "copy": None}
    client.post(f"/banks/main/{path}", message, format="json")
    assert bank.items.get().band == 4


def test_pool_health_judges_slopes_on_urrys_metric(maths):
    easy, hard = make_items(maths, 2)
    give_parameters([easy], -2.1, "3pl", a=1.0, c=0.2)
    give_parameters([hard], 2.0, "2pl", a=1.4)
    checks = {check.name: (check.is_met, check.n) for check in health_of(maths)}
    assert checks == {
        **{"size": (False, 2), "span": (True, 2), "slopes": (False, 2), "guessing": (True, 1)}
    }


def test_targets_are_set_through_the_api_and_shown_by_the_command(signed_in, command):
    client, path = signed_in("maintainer"), "/api/banks/main/domains/L/targets/"
    for bad in ({"items": -1}, {"demands": {"9": 1}}, {"demands": {"1": 0, "2": 0, "3": 0}}):
        assert client.put(path, bad, format="json").status_code == 400
    client.put(path, {"items": 30, "subdomains": {"1": 1, "2": 1, "3": 11}}, format="json")
    shown = command("coverage", "main", "--domain", "L")
    assert [row["target"] for row in shown["subdomains"]] == [3, 3, 33]


def test_classes_are_renamed_added_and_removed_and_keep_their_numbers(maths):
    version = write(maths)
    change(maths, Classes({1: "Space and Shape", 3: "Quantity", 2: ""}, ["Proof"]))
    assert dict(maths.subdomains.values_list("number", "name")) == {
        **{1: "Space and Shape", 3: "Quantity", 4: "Uncertainty and Data", 5: "Proof"}
    }
    assert (str(version.item.latest), to_write(maths)) == ("M0011111", 129)


def test_what_an_id_has_ever_held_stays(bank, maths):
    version = write(maths)
    moved = replace(Draft.of(version), subdomain=maths.subdomain("2"))
    save_draft(OPERATOR, version, moved, revision=1)
    for attempt in (
        lambda: change(maths, Classes({1: ""})),
        lambda: change(maths, Classes({2: ""})),
        lambda: change(maths, code="MA"),
        lambda: remove_domain(OPERATOR, maths),
    ):
        with pytest.raises(Conflict):
            attempt()
    assert (bank.domain("M").subdomains.count(), maths.demands.count()) == (4, 3)


@pytest.mark.parametrize(
    ("new", "message"), [(["quantity"], "twice"), (list("abcdef"), "no room for subdomain 10")]
)
def test_a_framework_that_could_not_work_is_refused_whole(maths, new, message):
    with pytest.raises(Refusal, match=message):
        change(maths, Classes(new=new))
    assert maths.subdomains.count() == 4


def test_the_id_pattern_is_free_until_the_first_item(bank):
    bank = configure(OPERATOR, bank, {}, id_pattern="{domain}-{number:04}.{version}")
    assert str(write(bank.domain("M"))) == "M-0001.1"
    with pytest.raises(Refusal, match="only widen"):
        configure(OPERATOR, bank, {}, id_pattern="{domain}{number:04}{version}")


def test_a_domain_is_added_on_the_page_and_changed_and_removed_through_the_api(bank, signed_in):
    client, path = signed_in("maintainer"), "/api/banks/main/domains/H/"
    new = {"name": "History", "code": "h", "subdomains": "Early\r\n\r\nLate", "demands": "Recall"}
    client.post("/banks/main/framework/new-domain/", new)
    given = {
        "code": "H",
        "name": "Past",
        "subdomains": [{"number": 1, "name": ""}, {"name": "Now"}],
    }
    assert client.put(path, given, format="json").json()["subdomains"] == [
        *({"number": 2, "name": "Late"}, {"number": 3, "name": "Now"})
    ]
    assert client.delete(path).status_code == 204
    assert not Domain.objects.filter(code="H").exists()
