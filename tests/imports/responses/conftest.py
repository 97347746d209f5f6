import pytest

from itembank.items.formats import Essay, Matrix, MultipleChoice, ShortAnswer
from tests.builders import CHOICE
from tests.imports.responses.helpers import add_items

COLOURS = ("red", "green", "blue, dark")


@pytest.fixture
def items(maths):
    """The key of the choice items C1 and C2 is B, whose text is 4."""
    return add_items(
        maths,
        {
            "C1": CHOICE,
            "C2": CHOICE,
            "S1": 1,
            "S2": 2,
            "many": MultipleChoice(options=COLOURS, key=(0, 2)),
            "grid": Matrix(options=("yes", "no"), rows=("x", "y"), key=(0, 1)),
            "typed": ShortAnswer(accepted=("42", "Na")),
            "essay": Essay(points=3),
        },
    )
