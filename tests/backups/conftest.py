import pytest
from django.core.management import call_command

from tests.builders import make_items, simulate_batch


@pytest.fixture
def committing(transactional_db):
    """Real commits. Frozen rows would stand in the way of emptying the database afterwards."""
    yield
    from itembank import immutable

    immutable.drop_triggers()


@pytest.fixture
def batch(maths):
    return simulate_batch(make_items(maths, 3), [-1, 0, 1], persons=30)


@pytest.fixture
def empty(committing, settings, tmp_path):
    """Turns the installation into a new one."""

    def start_anew():
        from itembank import immutable

        immutable.drop_triggers()
        call_command("flush", interactive=False, verbosity=0)
        settings.MEDIA_ROOT = tmp_path / "other-files"

    return start_anew
