"""Sending, approving and changing many items at once."""

import sqlite3

import pytest
from django.db import connection

from itembank.accounts.actors import OPERATOR, Actor
from itembank.accounts.models import User
from itembank.banks.administration import configure
from itembank.items.models import ItemVersion, Status
from itembank.items.rights import Terms, set_rights
from itembank.items.rights.terms import add_licence
from tests.builders import make_items
from tests.reviews.steps import edit, page_of, seen, send, told

API = "/api/banks/main/"


def statuses():
    return set(ItemVersion.objects.values_list("status", flat=True))


def test_the_api_sends_and_approves_all_or_none(signed_in, maths, author):
    reviewer, maintainer = signed_in("reviewer"), signed_in("maintainer")
    first, _second = make_items(maths, 2, approved=False, actor=author)
    listed = {"items": reviewer.get(f"{API}items/").json()["results"]}
    appointed = listed | {"reviewer": reviewer.actor.name}
    assert maintainer.post(f"{API}review/send/", appointed, "json").status_code == 204
    assert len(reviewer.get(f"{API}queue/").json()["to_review"]) == 2
    edit(author, first)
    assert reviewer.post(f"{API}review/approve/", listed, "json").status_code == 409
    assert statuses() == {Status.DRAFT, Status.IN_REVIEW}
    listed = {"items": reviewer.get(f"{API}items/").json()["results"]}
    assert reviewer.post(f"{API}review/approve/", listed, "json").status_code == 204
    assert statuses() == {Status.APPROVED}


def test_who_may_not_approve_their_own_item_is_told_on_the_page(signed_in, maths):
    maintainer, stages = signed_in("maintainer"), "/banks/main/review/"
    [own] = make_items(maths, approved=False, actor=maintainer.actor)
    page = maintainer.get(page_of(own, "")).text
    assert "Allow self-approval" in page and f"{stages}approve/" not in page
    answer = maintainer.post(f"{stages}approve/", seen(own), HTTP_REFERER=stages, follow=True)
    assert answer.redirect_chain == [(stages, 302)]
    assert f"You wrote {own}" in answer.text and statuses() == {Status.DRAFT}


@pytest.fixture
def few_values(db, monkeypatch):
    """SQLite then takes fewer values in a query than there are items."""
    if connection.vendor != "sqlite":
        yield
        return
    monkeypatch.setattr("itembank.rows._VALUES", 40)
    before = connection.connection.setlimit(sqlite3.SQLITE_LIMIT_VARIABLE_NUMBER, 40)
    yield
    connection.connection.setlimit(sqlite3.SQLITE_LIMIT_VARIABLE_NUMBER, before)


def test_no_query_takes_a_value_for_each_item(command, bank, maths, signed_in, few_values):
    maintainer = signed_in("maintainer")
    versions = make_items(maths, 45, approved=False, source="A study")
    assert len(command("rights", "main")["concerns"]) == 45
    set_rights(OPERATOR, bank, [version.item for version in versions], None, Terms("A holder"))
    sent = {"items": command("items", "main")["items"], "reviewer": maintainer.actor.name}
    assert maintainer.post(f"{API}review/send/", sent, "json").status_code == 204
    assert len(command("approve", "main", "--all")["approved"]) == 45
    for change in (("--add-tag", "old", "--band", 2), ("--demand", 2), ("--retire", "Old")):
        effects = command("edit-items", "main", "--where", "domain=M", *change)["items"]
        assert sum(effect["changes"] for effect in effects) == 45
    assert maintainer.get(f"{API}items.xlsx").status_code == 200
    assert statuses() == {Status.RETIRED}


def test_only_a_maintainer_gives_a_whole_list_a_licence(bank, maths, signed_in):
    make_items(maths, 2, source="A study")
    licence, maintainer = add_licence(OPERATOR, bank, Terms("A holder")), signed_in("maintainer")
    order = {"filters": {"needs": "rights"}, "licence": licence.pk}
    assert signed_in("author").post(f"{API}bulk-edit/", order, "json").status_code == 403
    path, form = "/banks/main/bulk-edit/?needs=rights", {"all": "", "licence": licence.pk}
    token = maintainer.post(path, form | {"step": "preview"}).context["preview"].token
    maintainer.post(path, form | {"step": "apply", "token": token})
    assert list(licence.items.values_list("source", flat=True)) == ["A study"] * 2


@pytest.mark.parametrize("self_approval", [False, True])
def test_what_is_sent_to_anyone_reaches_the_only_one_who_can_review(
    bank, maths, author, client, self_approval
):
    configure(OPERATOR, bank, {"self_approval": self_approval})
    root = Actor(User.objects.create(username="root", is_superuser=True))
    [theirs], [own] = (make_items(maths, approved=False, actor=by) for by in (author, root))
    send(theirs, by=author), send(own, by=root)
    assert told(root) == [f"{author.name} sent {theirs} for review."]
    client.force_login(root.user)
    queue = client.get("/banks/main/queue/").context
    assert (queue["first"], queue["unassigned"]) == (theirs, 1 + self_approval)
