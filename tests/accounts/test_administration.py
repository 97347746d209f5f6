import pytest
from django.test import Client
from rest_framework.test import APIClient

from itembank.accounts.actors import OPERATOR
from itembank.accounts.models import User
from itembank.accounts.users import create_user
from itembank.errors import Conflict
from tests.accounts.steps import account, confirm, sign_in, who
from tests.installation import PASSWORD


@pytest.fixture
def root(db):
    confirm(client := APIClient(), create_user(OPERATOR, "root", PASSWORD, administrator=True))
    return client


def test_an_administrator_lets_someone_back_in_who_lost_password_and_phone(root, client):
    page = f"/accounts/{account(second_factor=True).pk}/"
    password = root.post(page, {"change": "password"}).context["password"]
    root.post(page, {"change": "second-factor"})
    sign_in(client, password=password)
    assert who(client) == "owner"
    trail = root.get("/accounts/audit/", {"search": "ROOT reset"}).context["page"]
    assert [entry.verb for entry in trail] == [
        "reset the second factor of",
        "reset the password of",
    ]


@pytest.mark.parametrize(
    ("change", "undo", "field"),
    [("promote", "demote", "is_superuser"), ("deactivate", "activate", "is_active")],
)
def test_a_change_to_an_account_can_be_undone(root, change, undo, field):
    before, states = getattr(user := account(), field), []
    for step in (change, undo):
        root.post(f"/accounts/{user.pk}/", {"change": step})
        states.append(getattr(User.objects.get(pk=user.pk), field))
    assert states == [not before, before]


def test_an_unattended_session_changes_no_account(root):
    (client := Client()).force_login(User.objects.get())
    answer = client.post(f"/accounts/{account().pk}/", {"change": "promote"})
    assert answer.url.startswith("/account/confirm/")
    assert not User.objects.get(username="owner").is_superuser


def test_an_administrator_cannot_shut_themselves_out(root):
    answer = root.put("/api/accounts/root/", {"active": False})
    assert "another administrator" in answer.json()["detail"]


def test_names_that_signing_in_could_not_tell_apart_are_refused(db):
    account("owner")
    with pytest.raises(Conflict, match="“owner” already"):
        account("Owner")


def test_a_member_is_added_and_removed_through_the_api(root, bank, command):
    members = "/api/banks/main/members/"
    assert root.post("/api/accounts/", {"username": "a", "password": PASSWORD}).status_code == 201
    root.post(members, writer := {"username": "a", "roles": ["author", "reviewer"]})
    assert root.get(members).json()["results"] == [writer]
    listed = root.get("/api/accounts/").json()["results"]
    assert listed == command("users")["users"]
    assert listed[0]["roles"] == {"main": ["author", "reviewer"]}
    assert root.put("/api/accounts/a/", {"active": False}).json()["active"] is False
    assert "deactivated" in root.post(members, writer).json()["detail"]
    root.post(members, writer | {"roles": []}, format="json")
    assert not bank.memberships.exists()


@pytest.mark.parametrize(
    ("back", "reached"),
    [("/banks/main/members/", "/banks/main/members/?username=a"), ("//example.org", "/accounts/")],
)
def test_a_new_account_leads_back_to_the_members_page(root, back, reached):
    fields = {"username": "a", "password": PASSWORD, "again": PASSWORD}
    assert root.post(f"/accounts/new/?next={back}", fields).url == reached
