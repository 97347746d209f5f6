import pytest

from tests.exports.releases import MIXED, WITH_ESSAY, release_of


@pytest.fixture
def pool(maths):
    return release_of(maths, MIXED)


@pytest.fixture
def form(maths):
    return release_of(maths, WITH_ESSAY, kind="form")
