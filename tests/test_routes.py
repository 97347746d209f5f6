"""Every route of the URL list, so that a new one is covered from the start."""

import re

import pytest
from django.urls import URLResolver, get_resolver
from rest_framework.test import APIClient

from itembank.accounts.models import User

METHODS = ("get", "post", "put", "patch", "delete")
PUBLIC = {
    "api/schema/",
    "sign-in/",
    "sign-in/oidc/",
    "sign-in/oidc/callback/",
    "sign-out/",
    "setup/",
    "demo/<str:code>/",
}
PUBLIC |= {"health/live/", "health/ready/"}
# What a viewer may send besides GET. None of it changes the bank.
OPEN_TO_VIEWERS = ("items/<str:id>/try/", "jobs/<int:pk>/cancel/")


def routes(patterns=None, prefix=""):
    for entry in get_resolver().url_patterns if patterns is None else patterns:
        if isinstance(entry, URLResolver):
            yield from routes(entry.url_patterns, prefix + str(entry.pattern))
        else:
            yield prefix + str(entry.pattern)


def answers(client, route, methods=METHODS):
    """The statuses of the methods that the route takes."""
    path = "/" + re.sub(r"<[^>]+>", "1", route.replace("<slug:bank>", "main"))
    return {getattr(client, method)(path).status_code for method in methods} - {405}


@pytest.fixture
def bank_routes():
    return [route for route in routes() if "<slug:bank>" in route]


def test_nothing_but_signing_in_and_the_schema_is_open_to_the_public(bank, client):
    found = {route: answers(client, route) for route in set(routes()) - PUBLIC}
    assert {route: got for route, got in found.items() if not got <= {302, 401}} == {}


def test_to_an_outsider_no_route_of_a_bank_exists(bank, bank_routes):
    client = APIClient()
    client.force_login(User.objects.create(username="outsider"))
    assert {route: got for route in bank_routes if (got := answers(client, route)) != {404}} == {}


def test_a_viewer_can_change_nothing(signed_in, bank_routes):
    client = signed_in("viewer")
    closed = [route for route in bank_routes if not route.endswith(OPEN_TO_VIEWERS)]
    assert {r: got for r in closed if (got := answers(client, r, METHODS[1:])) - {403}} == {}


def test_pages_are_not_cached_and_load_nothing_from_elsewhere(signed_in):
    headers = signed_in("viewer").get("/banks/main/").headers
    assert "no-store" in headers["Cache-Control"]
    assert headers["Content-Security-Policy"].startswith("default-src 'self'")
