import re

import pytest
from django.utils import timezone
from rest_framework.test import APIClient

from itembank.accounts.actors import OPERATOR
from itembank.accounts.tokens import create_token
from itembank.banks.administration import set_roles
from itembank.pools.delivery import create_delivery_token
from itembank.pools.releases import create_release
from tests.exports.releases import exported
from tests.test_routes import PUBLIC, answers, routes

ADDRESS = "/api/delivery/bundle/"


@pytest.fixture
def release(maths, stock):
    stock({1: 2})
    return create_release(OPERATOR, maths, "1")


def holding(secret):
    return APIClient(headers={"Authorization": f"Bearer {secret}"})


def test_a_token_downloads_its_release_and_the_download_is_audited(release, maths, command):
    secret = command("delivery-token", "main", "--release", "1", "--name", "player")["token"]
    create_release(OPERATOR, maths, "later")
    assert holding(secret).get(ADDRESS).content == exported(release, "bundle").download()[1]
    entry = maths.bank.audit.filter(verb="exported").earliest("pk")
    assert (entry.subject, entry.details["token"]) == ("1", "player")


def test_a_token_is_refused_on_every_other_route(release):
    client = holding(create_delivery_token(OPERATOR, release, "player")[1])
    others = set(routes()) - PUBLIC - {"api/delivery/<slug:format_name>/"}
    assert {r: got for r in others if not (got := answers(client, r)) <= {302, 401}} == {}


def test_neither_a_session_nor_a_personal_token_opens_the_delivery_route(release, signed_in):
    client = signed_in("admin")
    personal = holding(create_token(client.actor, client.actor.user, "script"))
    assert (client.get(ADDRESS).status_code, personal.get(ADDRESS).status_code) == (401, 401)


@pytest.mark.parametrize("end", ["expiry", "revoked", "demoted", "deactivated"])
def test_a_token_ends(release, signed_in, end):
    client = signed_in("maintainer")
    made = client.post("/api/banks/main/releases/1/tokens/", {"name": "player"}).json()
    assert holding(made["token"]).get(ADDRESS).status_code == 200
    user = client.actor.user
    match end:
        case "expiry":
            release.tokens.update(expires_at=timezone.now())
        case "revoked":
            client.delete(f"/api/banks/main/releases/1/tokens/{made['id']}/")
        case "demoted":
            set_roles(OPERATOR, release.bank, user, ["viewer"])
        case "deactivated":
            user.is_active = False
            user.save()
    assert holding(made["token"]).get(ADDRESS).status_code == 401


def test_the_page_shows_a_token_once(release, signed_in):
    client, path = signed_in("maintainer"), "/banks/main/releases/1/tokens/"
    page = client.post(path, {"name": "player", "days": 30}).content.decode()
    secret = re.search(r"Bearer ([-\w]+)", page)[1]
    assert holding(secret).get(ADDRESS).status_code == 200
    assert secret not in client.get(path).content.decode()
