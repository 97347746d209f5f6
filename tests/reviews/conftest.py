import pytest

from tests.builders import make_items


@pytest.fixture
def author(member):
    return member("author")


@pytest.fixture
def reviewer(member):
    return member("reviewer")


@pytest.fixture
def version(maths, author):
    """A draft by `author`, whose key is B."""
    return make_items(maths, approved=False, actor=author)[0]
