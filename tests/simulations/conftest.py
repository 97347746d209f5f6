import numpy as np
import pytest

from itembank.accounts.actors import OPERATOR
from itembank.pools.releases import create_release
from itembank.simulations import running
from tests.builders import give_parameters, make_items


@pytest.fixture(autouse=True)
def few_at_each_theta(monkeypatch):
    monkeypatch.setattr(running, "EXAMINEES_AT_EACH_THETA", 20)


@pytest.fixture
def pool(maths):
    versions = make_items(maths, 20)
    give_parameters(versions, np.linspace(-2.5, 2.5, 20))
    return versions


@pytest.fixture
def release(maths, pool):
    return create_release(OPERATOR, maths, "spring")


@pytest.fixture
def simulate(command, bank):
    return lambda *options: command("simulate", "main", "--examinees", 300, *options)
