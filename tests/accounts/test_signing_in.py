import io
import re

import httpx
import pytest
from allauth.mfa.totp.internal.auth import TOTP
from django.core.management import CommandError
from django.test import Client

from itembank.accounts import tokens, users
from itembank.accounts.actors import OPERATOR
from itembank.accounts.models import AuditEntry, User
from tests.accounts.steps import KEY, account, code_now, sign_in, who
from tests.installation import PASSWORD, Installation

pytestmark = pytest.mark.django_db
LOCKED = "Too many failed attempts"


def enter(client, code):
    return client.post("/sign-in/code/", {"code": code})


@pytest.mark.parametrize(("wanted", "reached"), [("/account/",) * 2, ("//elsewhere.invalid/", "/")])
def test_signing_in_leads_on_only_to_our_own_pages(client, wanted, reached):
    account()
    assert sign_in(client, query_params={"next": wanted}).url == reached
    assert who(client) == "owner"


def test_a_wrong_name_and_a_wrong_password_get_the_same_answer(client):
    account()
    for name in ("owner", "nobody"):
        assert "The user name or the password is wrong" in sign_in(client, name, "guess").text


@pytest.mark.parametrize(("failures", "signed_in_as"), [(4, "owner"), (5, "")])
def test_five_failures_from_anywhere_lock_an_account_for_a_while(client, failures, signed_in_as):
    account()
    for number in range(failures):
        sign_in(Client(), password="guess", REMOTE_ADDR=f"192.0.2.{number}")
    sign_in(client)
    assert who(client) == signed_in_as


@pytest.mark.parametrize(("proxies", "locked"), [(0, True), (1, False)])
def test_thirty_failures_lock_an_address_which_only_a_trusted_proxy_can_name(
    client, settings, proxies, locked
):
    settings.ALLAUTH_TRUSTED_PROXY_COUNT = proxies
    pages = [
        sign_in(client, f"n{number}", headers={"X-Forwarded-For": f"192.0.2.{number}"}).text
        for number in range(31)
    ]
    assert [LOCKED in page for page in pages] == [False] * 30 + [locked]


@pytest.mark.services
def test_failures_are_counted_across_processes_for_the_address_that_the_proxy_names(tmp_path):
    def attempt(server, name, address):
        headers = {"X-Forwarded-For": address, "X-CSRFToken": "a" * 32}
        return httpx.post(
            f"{server.url}/sign-in/",
            data={"username": name, "password": "guess"},
            headers=headers | {"Cookie": "itembank_csrf=" + "a" * 32},
            trust_env=False,
            timeout=120,
        ).text

    installation = Installation(tmp_path, TRUSTED_PROXIES=1)
    with installation.serving() as first:
        assert not any(LOCKED in attempt(first, "owner", "192.0.2.1") for _ in range(5))
    with installation.serving() as second:
        assert LOCKED in attempt(second, "owner", "192.0.2.2")
        assert "is wrong" in attempt(second, "other", "not an address, 192.0.2.2")
        assert "cannot do this" in attempt(second, "other", "not an address")


def test_a_second_factor_is_turned_on_and_a_recovery_code_works_once(
    client, django_capture_on_commit_callbacks
):
    account()
    sign_in(client)
    assert client.get("/account/second-factor/on/").url.startswith("/account/confirm/")
    page = client.post(
        "/account/confirm/?next=/account/second-factor/on/", {"password": PASSWORD}, follow=True
    )
    key = re.search(r'id="key">(\w+)', page.text)[1]
    with django_capture_on_commit_callbacks(execute=True):
        page = client.post("/account/second-factor/on/", {"code": code_now(key)}, follow=True)
    codes = re.findall(r"<li><code>(.+?)</code>", page.text)
    assert len(codes) == 10
    assert AuditEntry.objects.filter(verb="added a second factor to", subject="owner").exists()
    for expected in ("owner", ""):
        sign_in(other := Client())
        enter(other, codes[0])
        assert who(other) == expected
    assert codes[1] not in client.post("/account/second-factor/codes/new/", follow=True).text
    assert "Turn on" in client.post("/account/second-factor/off/", follow=True).text


def test_the_password_alone_opens_nothing_and_a_code_works_once(client):
    account(second_factor=True)
    assert sign_in(client).url == "/sign-in/code/"
    assert client.get("/account/").status_code == 302
    assert client.get("/api/banks/").status_code == 401
    assert "required" in client.post("/sign-in/code/").text
    enter(client, code := code_now())
    assert who(client) == "owner"
    sign_in(other := Client())
    enter(other, code)
    assert who(other) == ""


def test_signing_in_can_be_cancelled_at_the_code(client):
    account(second_factor=True)
    sign_in(client)
    client.post("/sign-out/")
    assert enter(client, code_now()).url == "/sign-in/"


def test_guessing_codes_is_throttled_although_the_password_is_entered_again(client):
    account(second_factor=True)
    for _ in range(5):
        sign_in(other := Client())
        enter(other, "guess")
    sign_in(client)
    assert LOCKED in enter(client, code_now()).text


def test_neither_the_demo_link_nor_the_api_skips_the_second_factor(client):
    TOTP.activate(demo := User.objects.create_user("demo", is_demo=True), KEY)
    assert client.get(f"/demo/{users.demo_code(demo)}/").url == "/sign-in/code/"
    account(second_factor=True)
    basic = httpx.Request("GET", "/")
    next(httpx.BasicAuth("owner", PASSWORD).auth_flow(basic))
    assert client.get("/api/banks/", headers=dict(basic.headers)).status_code == 401


def test_guessing_the_old_password_in_an_open_session_is_throttled(client):
    client.force_login(account())
    statuses = [client.post("/account/password/").status_code for _ in range(6)]
    assert statuses == [200] * 5 + [429]


def test_a_reset_password_ends_the_old_one_with_its_sessions_and_tokens(
    client, command, monkeypatch
):
    tokens.create_token(OPERATOR, user := account(), "script")
    sign_in(client)
    monkeypatch.setattr("sys.stdin", io.StringIO("password\nanother long phrase\n"))
    with pytest.raises(CommandError, match="too common"):
        command("reset-password", "owner")
    command("reset-password", "owner")
    assert (who(client), user.tokens.count()) == ("", 0)
    assert sign_in(client).status_code == 200
    sign_in(client, password="another long phrase")
    assert who(client) == "owner"


def test_the_operator_resets_a_lost_second_factor(client, command):
    client.force_login(account(second_factor=True))
    command("reset-second-factor", "owner")
    assert who(client) == ""
    sign_in(client)
    assert who(client) == "owner"


def test_a_deactivated_account_is_shut_out_and_comes_back_without_its_sessions(client, command):
    client.force_login(account())
    command("deactivate-user", "owner")
    assert "is wrong" in sign_in(Client()).text
    command("deactivate-user", "owner", "--undo")
    assert who(client) == ""
    sign_in(client)
    assert who(client) == "owner"
