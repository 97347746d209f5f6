import json
import re

import pytest
from django.core.cache import caches
from django.test import Client

from itembank.accounts.actors import OPERATOR
from itembank.accounts.models import User
from itembank.banks.administration import create_bank

BANK = "/api/banks/main/"


@pytest.fixture
def holder(bank, command):
    """Makes a client with a token of the installation's administrator."""
    User.objects.create(username="root", is_superuser=True)
    create_bank(OPERATOR, "other", "Other bank")

    def make(*flags):
        token = command("create-token", "root", *flags)["token"]
        return Client(headers={"Authorization": f"Bearer {token}"})

    return make


def patch(client, body):
    return client.patch(BANK, body, content_type="application/json")


def test_a_read_only_token_reads_and_changes_nothing(holder):
    client = holder("--read-only")
    assert client.get(BANK).status_code == 200
    assert patch(client, {}).json() == {"detail": "This token is read-only."}
    assert patch(holder(), {}).status_code == 200


def test_to_a_token_for_one_bank_no_other_exists(holder):
    client = holder("--bank", "main")
    assert patch(client, {}).status_code == 200
    assert client.get("/api/banks/other/").status_code == 404
    assert client.get("/api/banks/").json()["count"] == 1
    assert client.post("/api/banks/", {"bank": "third"}).status_code == 403


def test_a_token_opens_no_page_and_so_cannot_make_a_wider_one(holder):
    assert holder().post("/account/", {"name": "wider", "days": 1}).url.startswith("/sign-in/")


def test_a_token_from_the_account_page_is_read_only_unless_asked(signed_in):
    page = signed_in("admin").post("/account/", {"name": "script", "days": 1, "bank": "main"})
    token = re.search(r'id="token">([^<]+)', page.text)[1]
    client = Client(headers={"Authorization": f"Bearer {token}"})
    assert (client.get(BANK).status_code, patch(client, {}).status_code) == (200, 403)


def test_requests_past_the_rate_are_told_when_to_come_back(holder, signed_in, settings):
    settings.API_RATE, client = 3, holder()
    caches["requests"].clear()
    answers = [client.get(BANK) for _ in range(4)]
    assert [answer.status_code for answer in answers] == [200, 200, 200, 429]
    assert int(answers[-1]["Retry-After"]) <= 60
    assert signed_in("viewer").get(BANK).status_code == 200


@pytest.mark.parametrize(("over", "status"), [(0, 200), (1, 413)])
def test_a_request_holds_sixteen_megabytes(holder, over, status):
    assert patch(holder(), "{}".ljust(16 * 2**20 + over)).status_code == status


@pytest.mark.parametrize(("depth", "status"), [(50, 200), (51, 400), (100_000, 400)])
def test_json_is_nested_fifty_deep(holder, depth, status):
    assert patch(holder(), '{"a":' * depth + "1" + "}" * depth).status_code == status


@pytest.mark.parametrize("value", [json.dumps("\0"), '"\\ud800"', str(2**63), "1e999", "-1e999"])
def test_what_no_database_stores_is_refused_with_its_place(holder, value):
    answer = patch(holder(), f'{{"settings": {{"a": [{value}]}}}}')
    assert (answer.status_code, answer.json()["detail"][:13]) == (400, "settings.a.0:")


def test_a_nul_character_is_refused_in_paths_queries_and_forms(signed_in):
    client = signed_in("admin")
    for root in ("/banks/main/", BANK):
        assert client.get(root + "items/%00/").status_code == 400
        assert client.get(root + "items/?search=%00").status_code == 400
    assert client.post("/account/email/", {"email": "\0"}).status_code == 400


def test_every_error_has_its_cause_in_detail(holder):
    client = holder()
    body = {"code": "G", "subdomains": [{"name": "Places"}, {"number": "x", "name": ""}]}
    answer = client.post(BANK + "domains/", body, content_type="application/json").json()
    assert answer["name"] == ["This field is required."]
    assert answer["detail"] == (
        "name: This field is required. subdomains.1.number: A valid integer is required."
    )
    assert "no such route" in client.get(BANK + "nothing/").json()["detail"]
