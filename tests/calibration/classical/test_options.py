import numpy as np
import pytest
from pytest import approx

from calibration import CalibrationError
from calibration.classical import Answers, Choices, Option, analyse
from tests.calibration.reference.datasets import Dataset, item_property
from tests.calibration.reference.simulate import draw, pool

LETTERS = "ABCDE"


def analyse_letters(letters, keys):
    """`letters` is persons × single-choice items."""
    person, item = np.indices(letters.shape).reshape(2, -1)
    given = letters.ravel()
    answers = Answers(person, item, given == np.array(list(keys))[item], omitted=given == "omitted")
    options = {at: [Option(x, x == key) for x in LETTERS] for at, key in enumerate(keys)}
    ticked = np.flatnonzero(given != "omitted")
    return analyse(answers, choices=Choices(ticked, given[ticked], options))


def answered_letters(persons, seed=0):
    """A is right throughout, and nobody chooses E."""
    rng = np.random.default_rng(seed)
    right = draw(pool(rng, 20), rng.normal(size=persons), rng)
    return np.where(right, "A", rng.choice(list("BCD"), right.shape))


def miskeys(report):
    flagged = (item for item in report.items.values() if "likely_miskey" in item.flags)
    return {item.item: item.proposed_key for item in flagged}


def test_an_option_has_its_count_and_its_correlation_with_the_other_items():
    letters = answered_letters(200)
    item = analyse_letters(letters, "A" * 20).items[0]
    rest = (letters[:, 1:] == "A").sum(axis=1)
    for option in item.options[:4]:
        chosen = letters[:, 0] == option.label
        assert (option.count, option.share) == (chosen.sum(), chosen.mean())
        assert option.point_biserial == approx(np.corrcoef(chosen, rest)[0, 1])
    assert item.options[0].point_biserial == approx(item.item_total)


def test_an_option_nobody_chose_keeps_its_place():
    last = analyse_letters(answered_letters(50), "A" * 20).items[0].options[4]
    assert (last.label, last.count, last.undefined) == ("E", 0, {"point_biserial": "no_variance"})


@pytest.mark.parametrize("wrong_key", "BE")
def test_a_wrong_key_is_found_and_the_right_one_proposed(wrong_key):
    report = analyse_letters(answered_letters(300), wrong_key + "A" * 19)
    assert miskeys(report) == {0: "A"}
    assert "attractive_distractor" in report.items[0].flags


def test_chance_in_small_classes_seldom_looks_like_a_wrong_key():
    reports = [analyse_letters(answered_letters(25, seed), "A" * 20) for seed in range(25)]
    assert sum(len(miskeys(report)) for report in reports) <= 0.01 * 25 * 20


def test_a_matrix_row_is_compared_with_its_own_key():
    rng = np.random.default_rng(0)
    knows = draw(pool(rng, 12), rng.normal(0, 1.5, size=400), rng) > 0
    rows = [np.where(knows[:, 0], "1:A", "1:B"), np.where(knows[:, 1], "2:A", "2:B")]
    scores = np.column_stack([knows[:, 0] & ~knows[:, 1], knows[:, 2:]])
    options = [Option(x, x in ("1:A", "2:B"), row=x[0]) for x in ("1:A", "1:B", "2:A", "2:B")]
    choices = Choices(np.tile(11 * np.arange(400), 2), np.concatenate(rows), {0: options})
    answers = Answers(*np.indices(scores.shape).reshape(2, -1), scores.ravel())
    item = analyse(answers, choices=choices).items[0]
    assert item.proposed_key == "2:A"
    assert sum(option.count for option in item.options if option.row == "2") == 400


def test_choices_count_once_and_only_in_attempts_that_count():
    answers = Answers([1, 1, 2, 2, 3, 3], ["x", "y"] * 3, [1, np.nan, 1, 1, 0, 1])
    options = {"x": [Option("A", True), Option("B", True), Option("C")]}
    choices = Choices([0, 0, 2, 2, 2, 4], list("ABABBC"), options)
    assert [x.count for x in analyse(answers, choices=choices).items["x"].options] == [1, 1, 1]


def test_a_choice_of_an_unknown_option_is_refused():
    with pytest.raises(CalibrationError, match="Item 0 has no option F"):
        analyse_letters(np.array([["F", "A"]]), "AA")


@pytest.mark.shared
def test_sat12_proposes_c_for_its_last_item_and_nothing_else(shared):
    raw = Dataset.read(shared / "data/sat12/responses.csv")
    keys = item_property(shared / "data/sat12", "key")
    report = analyse_letters(raw.table.select(raw.items).to_numpy(), [keys[x] for x in raw.items])
    assert miskeys(report) == {raw.items.index("SAT32"): "C"}
