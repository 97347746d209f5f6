import io
from dataclasses import replace

import openpyxl
import pytest
from django.core.management import CommandError
from django.db import connection
from django.test.utils import CaptureQueriesContext

from itembank.accounts.actors import OPERATOR
from itembank.banks.administration import create_bank
from itembank.errors import Refusal
from itembank.items import listing
from itembank.items.enemies import make_enemies
from itembank.items.rights import Terms, set_rights
from itembank.items.versions import Draft, save_draft
from itembank.loop import filters
from itembank.loop.filters import ItemFilter
from itembank.pools.releases import create_release
from itembank.reviews.models import Task
from tests.builders import give_parameters, make_items
from tests.imports.items.importing import counts, run
from tests.loop.finding import add_field, describe, found, write


@pytest.fixture(params=["few", "many"])
def either_way(request, monkeypatch):
    """With a limit of 0, every filter counts as one that lets many items through."""
    if request.param == "many":
        monkeypatch.setattr(listing, "FEW", 0)
        monkeypatch.setattr(filters, "FEW", 0)


def listed(bank, **given):
    return list(ItemFilter(bank, given).checked())


def test_search_ignores_case_and_accents_and_finds_parts(bank, maths):
    wanted = write(maths, "Résolvez l’ÉQUATION der Straße, 50% off", source_id="PISA_M302Q01")
    write(maths, "Something else, 50 times")
    hits = ["equation", "Équat", "STRASSE", "l'equation", "m302q", "0011", "m0011111", "50%", "z"]
    hits += ["off resolvez", "off 50", '"der strasse"', 'der"']
    assert {text: found(bank, search=text) for text in hits} == {text: [wanted] for text in hits}
    for text in (
        "equation else",
        "equation xy",
        '"strasse der"',
        "pisa%",
        "m_02",
        "a OR b*",
        "<p>",
    ):
        assert found(bank, search=text) == []


def test_search_follows_edits_tags_and_fields_and_keeps_earlier_ids(bank, maths):
    first = write(maths, "Apples")
    content = Draft.of(write(bank.domain("L"), "Pears")).content
    change = replace(Draft.of(first), content=content, subdomain=maths.subdomain("2"))
    edited = save_draft(OPERATOR, first, change, revision=1)
    add_field(bank, "Remark")
    describe(edited, add_tags=("orchard",), fields={"Remark": "Seasonal"})
    assert found(bank, search="pears orchard seasonal M0011111 M0011211") == [edited]
    assert found(bank, search="apples") == []


def test_each_filter_leaves_exactly_its_items(bank, maths, member, either_way):
    author = member("author")
    write(create_bank(OPERATOR, "other").domain("M"), "Lighthouse", actor=OPERATOR)
    easy, hard = make_items(maths, 2)
    own = write(bank.domain("L"), "Lighthouse", actor=author)
    give_parameters([easy, hard], [-1, 2], n=300)
    create_release(OPERATOR, maths, "pool")
    add_field(bank, "Year", "number"), add_field(bank, "Seen", "date"), add_field(bank, "Note")
    add_field(bank, "Mode", "choice", ["Paper", "Screen"])
    values = {"Year": "8", "Seen": "2026-03-01", "Note": "Très bien", "Mode": "paper"}
    describe(own, band=4, expected_seconds=60, add_tags=("Sea",), fields=values)
    describe(easy, fields={"Year": "10", "Mode": "Screen"})
    set_rights(OPERATOR, bank, [hard.item], "A study", Terms(holder="Them"))
    set_rights(OPERATOR, bank, [own.item], "A book", Terms())
    make_enemies(OPERATOR, bank, [easy, own])
    Task.objects.create(version=hard, kind="misfit")
    expected = {
        "search=lighthouse": [own],
        "domain=mathematics": [easy, hard],
        "domain=L&subdomain=1&demand=identify": [own],
        "subdomain=Space and Shape": [],
        "status=draft": [own],
        "format=essay": [],
        "tag=sea": [own],
        "band=4": [own],
        "band=none": [easy, hard],
        "seconds_max=60": [own],
        f"author={author.name}": [own],
        "use=operational": [easy, hard],
        "use=pilot": [],
        "origin=own": [easy],
        "holder=Them": [hard],
        "needs=rights": [own],
        "needs=task": [hard],
        "enemies=yes": [easy, own],
        "enemies=no": [hard],
        "calibrated=no": [own],
        "calibrated=yes&b_min=0": [hard],
        "b_min=-2&b_max=0": [easy],
        "n_max=299": [],
        "flag=misfit": [hard],
        "drift=drifted": [],
        "field_year_max=9": [own],
        "field_seen_min=2026-03-01": [own],
        "field_note=TRES": [own],
        "field_mode=Screen": [easy],
    }
    given = {query: dict(pair.split("=") for pair in query.split("&")) for query in expected}
    assert {query: listed(bank, **each) for query, each in given.items()} == expected


def test_every_order_pages_through_each_item_once(bank, maths, either_way, monkeypatch):
    monkeypatch.setattr(listing, "PAGE_SIZE", 2)
    monkeypatch.setattr(listing, "FEW", listing.FEW or 3)
    hard, easy, middle = make_items(maths, 3)
    give_parameters([hard, easy, middle], [1, -1, 0])
    zebra, eclair = write(maths, title="zebra"), write(maths, title="Éclair")
    orders = {
        "-id": [eclair, zebra, middle, easy, hard],
        "title": [hard, easy, middle, eclair, zebra],
        "-saved": [eclair, zebra, middle, easy, hard],
        "b": [easy, middle, hard, zebra, eclair],
        "-b": [hard, middle, easy, zebra, eclair],
    }
    for order, expected in orders.items():
        windows = [ItemFilter(bank, {"sort": order}).window(number) for number in (1, 2, 99)]
        assert [version for window in windows for version in window.versions] == expected
        assert [window.has_next for window in windows] == [True, True, False]
        assert listed(bank, sort=order) == expected


@pytest.mark.parametrize("given", [{"tag": "gone"}, {"field_gone": "1"}, {"b_min": "hard"}])
def test_a_filter_that_is_not_understood_never_widens_the_list(bank, maths, signed_in, given):
    version = write(maths)
    with pytest.raises(Refusal, match=next(iter(given))):
        listed(bank, **given)
    page = signed_in("viewer").get("/banks/main/items/", given).text
    assert 'role="alert"' in page and str(version) not in page


def test_the_number_of_queries_does_not_grow_with_the_items(bank, maths, signed_in):
    client = signed_in("maintainer")
    add_field(bank, "Year", "number")
    paths = ["items/", "items/?search=sum&tag=a&b_min=-1&sort=-b", "items/M0011111/", "planning/"]
    paths = [f"/banks/main/{path}" for path in paths] + ["/api/banks/main/items/"]

    def queries_with(more):
        versions = make_items(maths, more)
        give_parameters(versions)
        describe(*versions, add_tags=("a", "b"), fields={"Year": "7"})
        make_enemies(OPERATOR, bank, listed(bank)[: more - 1])
        numbers = []
        for path in paths:
            with CaptureQueriesContext(connection) as queries:
                assert client.get(path).status_code == 200
            numbers.append(len(queries))
        return numbers

    assert queries_with(3) == queries_with(60)


def test_a_view_is_its_owners_unless_a_maintainer_shares_it(bank, maths, signed_in, command):
    author, maintainer = signed_in("author"), signed_in("maintainer")
    make_items(maths), (unapproved := write(maths))
    author.post("/banks/main/views/?status=draft&search=&page=2", {"name": "Mine"})
    shared = {"name": "Ours", "query": "status=draft", "shared": True}
    assert author.post("/api/banks/main/views/", shared).status_code == 403
    ours = maintainer.post("/api/banks/main/views/", shared).json()["id"]
    seen = [c.get("/api/banks/main/views/").json()["results"] for c in (author, maintainer)]
    assert [[view["name"] for view in views] for views in seen] == [["Mine", "Ours"], ["Ours"]]
    assert seen[0][0]["query"] == "status=draft"
    assert [i["id"] for i in command("items", "main", "--view", "ours")["items"]] == [
        str(unapproved)
    ]
    assert author.delete(f"/api/banks/main/views/{ours}/").status_code == 403
    assert maintainer.delete(f"/api/banks/main/views/{seen[0][0]['id']}/").status_code == 404


def test_the_command_takes_the_same_filters(bank, maths, command):
    add_field(bank, "School year", "number")
    wanted, _other = write(maths), write(maths)
    describe(wanted, band=2, fields={"School year": "8,5"})
    [item] = command("items", "main", "--band", 2, "--field", "school year_min=8")["items"]
    assert (item["id"], item["custom_fields"]) == (str(wanted), {"School year": "8.5"})
    with pytest.raises(CommandError, match="There are: M, L, N"):
        command("items", "main", "--domain", "Art")


def test_a_list_downloads_as_text_is_audited_and_can_come_back(bank, maths, signed_in):
    add_field(bank, "Year", "number")
    version = write(maths, title="=1+1", source_id="007")
    describe(version, band=3, add_tags=("@home", "sea"), fields={"Year": "8"})
    make_items(maths)
    assert signed_in("reviewer").get("/banks/main/items.xlsx").status_code == 403
    data = signed_in("maintainer").get("/api/banks/main/items.xlsx?status=draft").getvalue()
    header, row = openpyxl.load_workbook(io.BytesIO(data)).active.rows
    cells = {
        name.value: (cell.value, cell.data_type) for name, cell in zip(header, row, strict=True)
    }
    assert [cells[name] for name in ("title", "source_id", "tags", "field_year")] == [
        *(("=1+1", "s"), ("007", "s"), ("@home, sea", "s"), (8, "n"))
    ]
    assert bank.audit.latest("pk").details == {"query": "status=draft", "items": 1}
    assert counts(run(bank, ("list.xlsx", data))) == (0, 0, 1)


def test_a_flag_that_opens_no_task_is_refused_rather_than_matching_nothing(bank):
    with pytest.raises(Refusal, match="too_hard"):
        listed(bank, flag="too_hard")
