import os
from pathlib import Path

import pytest

from itembank.accounts.actors import OPERATOR, Actor
from itembank.accounts.models import User
from itembank.banks.administration import create_bank, set_roles

SHARED = Path(__file__).resolve().parents[2] / "shared"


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
