import numpy as np
import pytest

from tests.analyses.data import DIFFICULTIES
from tests.builders import give_parameters, make_items, simulate_batch


@pytest.fixture
def items(maths):
    return make_items(maths, len(DIFFICULTIES))


@pytest.fixture
def pilot(items):
    return simulate_batch(items, DIFFICULTIES, name="pilot")


@pytest.fixture
def banked(items):
    """Items whose true difficulties are adopted."""
    give_parameters(items, DIFFICULTIES, se_b=0.05, n=2000)
    return items


@pytest.fixture
def calibrate(command):
    def run(*options, model="rasch"):
        return command("calibrate", "main", "--domain", "M", "--model", model, *options)

    return run


@pytest.fixture
def adopted(command):
    """Each calibrated item's current parameters, by ID."""

    def read():
        rows = command("items", "main")["items"]
        return {row["id"]: row["parameters"] for row in rows if row["parameters"]}

    return read


@pytest.fixture
def rng():
    return np.random.default_rng(7)
