from datetime import timedelta

import pytest
from django.utils import timezone

from itembank.accounts import tokens, users
from itembank.accounts.actors import OPERATOR
from itembank.accounts.models import ApiToken, User

ACCOUNT = {"username": "first", "password": "a long test phrase", "again": "a long test phrase"}


def test_a_new_installation_has_no_account_and_offers_to_create_the_administrator(client, db):
    assert not User.objects.exists()
    assert b"Create the administrator" in client.get("/", follow=True).content
    client.post("/setup/", ACCOUNT | {"code": users.setup_code()})
    assert User.objects.get().is_superuser
    assert b"New bank" in client.get("/").content


def test_a_passer_by_cannot_claim_a_new_installation(client, db):
    assert b"code is wrong" in client.post("/setup/", ACCOUNT | {"code": "guess"}).content
    assert not User.objects.exists()


def test_the_setup_code_works_once(client, db):
    users.create_user(OPERATOR, "root", "a long test phrase", administrator=True)
    client.post("/setup/", ACCOUNT | {"code": users.setup_code()})
    assert User.objects.count() == 1


def test_a_weak_password_is_refused(client, db):
    weak = {"password": "password", "again": "password", "code": users.setup_code()}
    assert b"too common" in client.post("/setup/", ACCOUNT | weak).content


def test_a_demo_link_signs_in_no_real_account(client, member):
    assert client.get(f"/demo/{users.demo_code(member('admin').user)}/").status_code == 404


@pytest.mark.parametrize(
    "end",
    [
        lambda: ApiToken.objects.update(expires_at=timezone.now() - timedelta(seconds=1)),
        lambda: tokens.revoke_token(OPERATOR, ApiToken.objects.get()),
        lambda: User.objects.update(is_active=False),
    ],
)
def test_a_token_works_until_it_ends(client, member, end):
    secret = tokens.create_token(OPERATOR, member("viewer").user, "script")
    headers = {"Authorization": f"Bearer {secret}"}
    assert secret not in str(list(ApiToken.objects.values()))
    assert client.get("/api/banks/main/", headers=headers).status_code == 200
    end()
    assert client.get("/api/banks/main/", headers=headers).status_code == 401


def test_the_demo_account_is_shown_the_way_to_banks_of_ones_own(client, db):
    client.force_login(User.objects.create(username="demo", is_demo=True))
    assert 'href="/setup/"' in client.get("/").text
    client.post("/setup/", ACCOUNT | {"code": users.setup_code()})
    assert "New bank" in client.get("/").text
