import io
import json
import os
import shutil
import uuid
from pathlib import Path

import pytest
from django.core.management import call_command
from rest_framework.test import APIClient

from itembank.accounts.actors import OPERATOR, Actor
from itembank.accounts.models import User
from itembank.banks.administration import create_bank, set_roles
from itembank.jobs import work
from itembank.jobs.models import Job, State
from tests.installation import Installation

SHARED = Path(__file__).resolve().parents[2] / "shared"


def pytest_make_parametrize_id(val, argname):
    """A gzip or zip holds the time, and parallel workers must agree on the tests' names."""
    return argname if isinstance(val, bytes) else None


def pytest_collection_modifyitems(items):
    if not os.environ.get("ITEMBANK_TEST_DATABASE_URL"):
        items[:] = [item for item in items if not item.get_closest_marker("postgresql")]


def pytest_runtest_setup(item):
    if item.get_closest_marker("shared") and not SHARED.is_dir() and not os.environ.get("CI"):
        pytest.skip("needs the third-party files in ../shared")


@pytest.fixture(scope="session")
def shared():
    return SHARED


@pytest.fixture
def storage(settings, tmp_path):
    """The folder of stored files, empty for each test."""
    settings.MEDIA_ROOT = tmp_path / "files"
    return settings.MEDIA_ROOT


@pytest.fixture
def bank(db, storage):
    """With the default framework."""
    return create_bank(OPERATOR, "main", "Main bank")


@pytest.fixture
def maths(bank):
    return bank.domain("M")


@pytest.fixture
def member(bank):
    """Makes an actor who holds the given roles in the bank."""

    def make(*roles):
        user = User.objects.create(username=f"{'-'.join(roles)}{User.objects.count()}")
        set_roles(OPERATOR, bank, user, roles)
        return Actor(user)

    return make


@pytest.fixture
def command(db, storage, monkeypatch):
    """Runs a command in this process and returns its JSON."""
    # The tests' database is current, and reading the migrations costs more than most commands.
    monkeypatch.setattr("itembank.commands.base.upgrade", lambda: None)

    def run(name, *arguments):
        output = io.StringIO()
        call_command(name.replace("-", "_"), *map(str, arguments), "--json", stdout=output)
        return json.loads(output.getvalue())

    return run


@pytest.fixture
def signed_in(member):
    """Makes a test client for someone who holds the given roles in the bank."""

    def make(*roles):
        client = APIClient()
        client.actor = member(*roles)
        client.force_login(client.actor.user)
        return client

    return make


@pytest.fixture
def run_jobs(db):
    """Stands in for the worker: runs what is queued, and what that sets off."""

    def run_all():
        while job := Job.objects.filter(state=State.QUEUED).last():
            work.run(job.pk)

    return run_all


@pytest.fixture
def installation(tmp_path):
    """A new, empty installation for real processes, on the kind of database under test."""
    if not (url := os.environ.get("ITEMBANK_TEST_DATABASE_URL")):
        return Installation(tmp_path)
    import psycopg

    name = f"installation_{uuid.uuid4().hex}"
    with psycopg.connect(url, autocommit=True) as connection:
        connection.execute(f"CREATE DATABASE {name}")
    return Installation(tmp_path, DATABASE_URL=f"{url.rpartition('/')[0]}/{name}")


@pytest.fixture
def page():
    """A Chromium page. A script error, a blocked resource or an outside request fails the test."""
    from playwright.sync_api import expect, sync_playwright

    expect.set_options(timeout=120_000)
    quiet = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
    with sync_playwright() as playwright:
        chromium = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=quiet)
        page, faults = chromium.new_page(), []
        page.set_default_timeout(120_000)
        page.on("pageerror", lambda error: faults.append(error))
        page.on("console", lambda line: line.type == "error" and faults.append(line.text))
        page.on(
            "request",
            lambda r: (
                r.url.startswith(("http://127.0.0.1:", "data:", "blob:")) or faults.append(r.url)
            ),
        )
        yield page
        assert faults == []
