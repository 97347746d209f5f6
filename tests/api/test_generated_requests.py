"""schemathesis against the API, in this process and on a bank with real things to name."""

import pytest
from django.core import signals
from django.core.wsgi import get_wsgi_application
from django.db import close_old_connections
from hypothesis import HealthCheck, Phase, given, seed, settings
from hypothesis import strategies as st

from itembank.accounts.actors import OPERATOR
from itembank.accounts.tokens import create_token
from tests.full_bank import ROUTES, bearing, full_bank, undone

EXAMPLES = 20  # for each operation
REAL_FIELDS = {"domain": "M", "subdomain": "1", "demand": "1", "revision": 1, "username": "author"}
OUR_NAMES = {route.replace("{pk}", "{id}"): route for route in ROUTES}


@pytest.fixture
def full(db, storage):
    """Also keeps the test's connection open between requests, as Django's own test client does."""
    built = full_bank()
    for signal in (signals.request_started, signals.request_finished):
        signal.disconnect(close_old_connections)
    yield built
    for signal in (signals.request_started, signals.request_finished):
        signal.connect(close_old_connections)


def statuses_of(operation, full, headers):
    from schemathesis import GenerationMode

    route = OUR_NAMES[operation.path.replace("banks/{bank}", "~").lstrip("/")]
    real, statuses = full.values(route), []
    real["id"] = real.get("pk" if "{pk}" in route else "id")
    cases = st.one_of([operation.as_strategy(generation_mode=mode) for mode in GenerationMode])

    @seed(1)
    @settings(
        max_examples=EXAMPLES,
        phases=[Phase.generate],
        database=None,
        deadline=None,
        suppress_health_check=list(HealthCheck),
    )
    @given(cases)
    def run(case):
        # Three in four name real things, or hardly any would get past a 404.
        named, apt = case.path_parameters, len(statuses) % 4 < 3
        for name in named if apt else named.keys() & {"bank"}:
            named[name] = str(real[name])
        if apt and isinstance(case.body, dict):
            case.body |= {name: REAL_FIELDS[name] for name in case.body.keys() & REAL_FIELDS}
        with undone():
            statuses.append(case.call(headers=headers).status_code)

    run()
    return statuses


@pytest.mark.slow
def test_no_generated_request_causes_a_server_error(full):
    import schemathesis

    token = bearing(create_token(OPERATOR, full.people["root"], "generated"))
    schema = schemathesis.openapi.from_wsgi("/api/schema/", get_wsgi_application())
    found = {
        operation.label: statuses_of(operation, full, token["headers"])
        for operation in (result.ok() for result in schema.get_all_operations())
    }
    assert [label for label, statuses in found.items() if max(statuses) >= 500] == []
    assert sum(min(statuses) < 300 for statuses in found.values()) > len(found) / 3
