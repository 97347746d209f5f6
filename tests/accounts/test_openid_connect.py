from copy import deepcopy

import httpx
import pytest
from allauth.socialaccount.providers import registry
from django.test import Client

from itembank.accounts.actors import OPERATOR
from itembank.accounts.adapters import Provider
from itembank.accounts.models import User
from itembank.accounts.recovery import reset_password, set_active
from tests.accounts.provider import CLIENT, SECRET, running_provider
from tests.accounts.steps import account, code_now, sign_in, who
from tests.installation import PASSWORD, Installation


def use(settings, provider):
    providers = deepcopy(settings.SOCIALACCOUNT_PROVIDERS)
    app = {"provider_id": "oidc", "name": "School", "client_id": CLIENT, "secret": SECRET}
    providers["openid_connect"]["APPS"] = [app | {"settings": {"server_url": provider.url}}]
    settings.SOCIALACCOUNT_PROVIDERS, settings.OIDC_NAME = providers, "School"


@pytest.fixture
def provider(db, settings, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setitem(registry.provider_map, Provider.id, Provider)  # as its app does at start
    with running_provider() as server:
        use(settings, server)
        yield server


def way_back(client, **fields):
    target = client.post("/sign-in/oidc/", fields).context["target"]
    return httpx.get(target, trust_env=False).headers["Location"]


def arrive(client, **fields):
    return client.get(way_back(client, **fields))


def connect(user):
    (client := Client()).force_login(user)
    assert arrive(client, process="connect").url == "/account/confirm/"
    page = client.post("/account/confirm/", {"password": PASSWORD}, follow=True)
    assert "You can sign in with School" in page.text


def test_without_a_provider_there_is_no_such_way_in(client, db):
    assert "Continue with" not in client.get("/sign-in/").text
    assert client.post("/sign-in/oidc/").status_code == 404


def test_by_default_the_provider_creates_no_account(client, provider):
    assert "No account here is connected" in arrive(client).text
    assert not User.objects.exists()


def test_with_sign_up_a_newcomer_gets_an_account_and_no_role(client, provider, settings, bank):
    settings.OIDC_SIGN_UP = True
    provider.claims |= {"is_superuser": True, "roles": ["admin"]}
    arrive(client)
    assert who(client) == "visitor"
    assert client.get("/banks/main/").status_code == 404
    assert "no administrator yet" in Client().get("/sign-in/").text


@pytest.mark.parametrize("sign_up", [False, True])
def test_the_same_name_and_address_take_over_no_account(client, provider, settings, sign_up):
    settings.OIDC_SIGN_UP = sign_up
    User.objects.filter(pk=account().pk).update(email="owner@example.org")
    provider.claims |= {"preferred_username": "owner", "email": "owner@example.org"}
    provider.claims |= {"email_verified": True}
    arrive(client)
    assert who(client) != "owner"
    assert bool(who(client)) == sign_up


def test_a_connected_account_signs_in_and_still_needs_its_second_factor(client, provider):
    connect(account(second_factor=True))
    assert arrive(client).url == "/sign-in/code/"
    assert who(client) == ""
    client.post("/sign-in/code/", {"code": code_now()})
    assert who(client) == "owner"


@pytest.mark.parametrize(
    "end",
    [
        lambda user: set_active(OPERATOR, user, False),
        lambda user: reset_password(OPERATOR, user, "another long phrase"),
    ],
)
def test_the_operator_can_close_the_way_through_the_provider(client, provider, end):
    connect(user := account())
    end(user)
    assert arrive(client).status_code == 403


def test_another_provider_s_person_of_the_same_number_is_a_stranger(client, provider, settings):
    connect(account())
    with running_provider() as other:
        use(settings, other)
        assert arrive(client).status_code == 403


@pytest.mark.parametrize("claim", [{"aud": "other"}, {"iss": "other"}, {"exp": 1}])
def test_a_token_that_is_not_for_us_signs_nobody_in(client, provider, claim):
    connect(account())
    provider.claims |= claim
    assert (arrive(client).status_code, who(client)) == (403, "")


def test_the_way_back_works_only_in_the_browser_that_set_out(client, provider):
    connect(account())
    assert (client.get(way_back(Client())).status_code, who(client)) == (403, "")


def test_while_the_provider_fails_passwords_still_work(client, provider, monkeypatch):
    monkeypatch.setattr("tests.accounts.provider.Handler.do_GET", lambda self: self.answer(503, {}))
    assert "School does not answer" in client.post("/sign-in/oidc/").text
    account()
    sign_in(client)
    assert who(client) == "owner"


@pytest.mark.browser
def test_a_browser_signs_in_through_a_provider_set_by_the_environment(tmp_path, page):
    with running_provider() as provider:
        installation = Installation(
            tmp_path,
            OIDC_URL=provider.url,
            OIDC_CLIENT_ID=CLIENT,
            OIDC_CLIENT_SECRET=SECRET,
            OIDC_NAME="School",
            OIDC_SIGN_UP="true",
        )
        installation.environment["no_proxy"] = "127.0.0.1"
        with installation.serving() as server:
            page.goto(f"{server.url}/account/")
            page.get_by_role("button", name="Continue with School").click()
            page.get_by_text("You can sign in with School").wait_for()
            assert page.url == f"{server.url}/account/"
