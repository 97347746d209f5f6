"""Role × route × method, from the URL list and against real objects. routes.txt says who passes."""

import re
from collections import defaultdict
from pathlib import Path

import pytest
from allauth.mfa.recovery_codes.internal.auth import RecoveryCodes
from allauth.mfa.totp.internal.auth import TOTP

from itembank.accounts.actors import OPERATOR
from itembank.accounts.models import User
from itembank.accounts.tokens import create_token
from itembank.banks.administration import create_bank, set_roles
from tests.accounts.steps import KEY
from tests.full_bank import METHODS, ROUTES, ask, bearing, full_bank, routes, session_of

ADMINS = {"admin", "root"}
MAINTAINERS = ADMINS | {"maintainer"}
VIEWERS = MAINTAINERS | {"author", "reviewer", "viewer"}
MEMBERS = VIEWERS | {"guest_reviewer"}
CIRCLES = {
    "nobody": set(),
    "admins": ADMINS,
    "maintainers": MAINTAINERS,
    "authors": MAINTAINERS | {"author"},
    "reviewers": MAINTAINERS | {"reviewer"},
    "deciders": MAINTAINERS | {"reviewer", "guest_reviewer"},
    "commenters": MEMBERS - {"viewer"},
    "staff": VIEWERS - {"viewer"},
    "viewers": VIEWERS,
    "members": MEMBERS,
    "accounts": MEMBERS | {"outsider"},
    "public": MEMBERS | {"outsider", "anonymous"},
}
PUBLIC = {"api/schema/", "setup/", "demo/<str:code>/", "health/live/", "health/ready/"}
PUBLIC |= {"sign-in/", "sign-in/oidc/", "sign-in/oidc/callback/", "sign-out/"}
LINES = Path(__file__).with_name("routes.txt").read_text().splitlines()
TABLE = {line.split()[0]: line.split()[1:] for line in LINES if not line.startswith("#")}


def passes(answer):
    """A 400 passes too: the request is empty, and the view got as far as saying so."""
    sent_away = answer.status_code == 302 and answer.url.startswith("/sign-in/")
    return not sent_away and answer.status_code not in (401, 403, 404)


def entry(passing):
    """Such as ["get:viewers", "post,put:authors"]."""
    methods = defaultdict(list)
    for method, roles in passing.items():
        circle = next((name for name in CIRCLES if CIRCLES[name] == roles), "+".join(sorted(roles)))
        methods[circle].append(method)
    return [
        f"{'any' if len(names) == 5 else ','.join(names)}:{circle}"
        for circle, names in methods.items()
    ]


def test_every_route_has_its_line_in_the_table():
    assert TABLE.keys() == set(ROUTES)


def answers(client, route, methods=METHODS):
    """The statuses of the methods that the route takes."""
    path = "/" + re.sub(r"<[^>]+>", "1", route.replace("<slug:bank>", "main"))
    return {getattr(client, method)(path).status_code for method in methods} - {405}


def test_nothing_but_signing_in_and_the_schema_is_open_to_the_public(bank, client):
    found = {route: answers(client, route) for route in set(routes()) - PUBLIC}
    assert {route: got for route, got in found.items() if not got <= {302, 401}} == {}


def faults_of(route, method, got):
    """What holds for every route, whatever its line says."""
    for role, answer in got.items():
        if answer.status_code >= 500:
            yield f"fails for {role}"
        if "no-store" not in answer["Cache-Control"] or "Content-Security-Policy" not in answer:
            yield f"lacks a header for {role}"
    if "~" in route:
        for role in {"outsider", "other_token"} & got.keys():
            if got[role].status_code != 404:
                yield f"shows {role} that the bank exists"
    if route.startswith("api/~"):
        if passes(got["reading_token"]) != (method == "get" and passes(got["root"])):
            yield "does not hold a read-only token to reading"
        if got["delivery_token"].status_code != 401:
            yield "takes a delivery token"


@pytest.mark.slow
def test_each_route_lets_in_exactly_those_whom_the_table_names(db, storage):
    full = full_bank()
    root, outsider = full.people["root"], User.objects.create(username="outsider")
    set_roles(OPERATOR, other := create_bank(OPERATOR, "other"), outsider, ["admin"])
    for user in (*full.people.values(), outsider):
        RecoveryCodes.activate(TOTP.activate(user, KEY).instance.user)
    trial = full.trial()
    people = {role: session_of(user, trial) for role, user in full.people.items()}
    people |= {"outsider": session_of(outsider), "anonymous": {}}
    programs = {
        "reading_token": bearing(create_token(OPERATOR, root, "a", read_only=True)),
        "other_token": bearing(create_token(OPERATOR, root, "b", bank=other)),
        "delivery_token": bearing(full.delivery_token),
    }
    found, faults = {}, []
    for route in ROUTES:
        path, form, passing = full.path(route), full.values(route).get("form"), {}
        callers = people | programs if route.startswith("api/~") else people
        for method in METHODS:
            if (first := ask(method, path, people["root"], form)).status_code == 405:
                continue
            got = {r: ask(method, path, callers[r], form) for r in callers if r != "root"}
            got["root"] = first
            passing[method] = {role for role in people if passes(got[role])}
            faults += [f"{method} {route} {fault}" for fault in faults_of(route, method, got)]
        found[route] = entry(passing)
    faults += [" ".join([r, *found[r]]) for r in ROUTES if found[r] != TABLE.get(r)]
    assert not faults, "\n".join(faults)
    assert passes(ask("get", full.path("api/delivery/{format_name}/"), programs["delivery_token"]))


def test_pages_are_not_cached_and_load_nothing_from_elsewhere(signed_in):
    headers = signed_in("viewer").get("/banks/main/").headers
    assert "no-store" in headers["Cache-Control"]
    assert headers["Content-Security-Policy"].startswith("default-src 'self'")


def test_a_role_that_is_taken_away_ends_with_the_next_request(bank, signed_in):
    client = signed_in("viewer")
    assert client.get("/banks/main/").status_code == 200
    set_roles(OPERATOR, bank, client.actor.user, [])
    assert client.get("/banks/main/").status_code == 404
