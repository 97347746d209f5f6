import msgspec
import numpy as np
import pytest

from calibration import Item, Responses, drift
from tests.calibration.drift.simulation import answers, moved, pool


@pytest.fixture
def rng():
    return np.random.default_rng(1)


def difficulties(evidence, items):
    slopes = np.array([items[label].a for label in evidence.labels])
    return np.array(evidence.centre) - np.array(evidence.logit) / slopes


@pytest.mark.parametrize("kind", ["rasch", "2pl", "3pl", "partial_credit"])
def test_the_cohorts_mean_and_spread_are_free(rng, kind):
    items = pool(rng, kind)
    evidence = drift.measure(answers(rng, items, 4000, mean=1.0, sd=1.5), items)
    # Four standard errors, which are about 0.025 at this size.
    assert evidence.mean == pytest.approx(1.0, abs=0.1)
    assert evidence.variance**0.5 == pytest.approx(1.5, abs=0.1)


@pytest.mark.parametrize("kind", ["rasch", "2pl", "3pl", "partial_credit"])
def test_the_information_says_how_far_estimates_scatter(rng, kind):
    items = pool(rng, kind, size=60)
    truth, z = np.array([(item.b, item.a) for item in items.values()]).T, []
    for _ in range(8):
        evidence = drift.measure(answers(rng, items, 400, share=0.4), items)
        logit = truth[1] * (np.array(evidence.centre) - truth[0])
        z.append(
            [
                (evidence.logit - logit) * np.sqrt(evidence.logit_information),
                (evidence.slope - truth[1]) * np.sqrt(evidence.slope_information),
            ]
        )
    # The SD of 480 standard normal values has an error of 0.03.
    assert np.std(z, axis=(0, 2)) == pytest.approx([1, 1], abs=0.12)


def test_evidence_hardly_depends_on_the_adopted_values(rng):
    items = pool(rng)
    responses = answers(rng, items, 1000)
    others = items | {0: moved(items[0], 0.6), 1: moved(items[1], -0.6)}
    one, other = (difficulties(drift.measure(responses, each), items) for each in (items, others))
    assert one == pytest.approx(other, abs=0.005)  # a twentieth of a standard error


def test_evidence_survives_being_stored(rng):
    items = pool(rng, "partial_credit") | {"text": Item((0.0,), 1.2, 0.2, "3pl")}
    items = {str(label): item for label, item in items.items()}
    evidence = drift.measure(answers(rng, items, 50), items, source="spring")
    assert msgspec.json.decode(msgspec.json.encode(evidence), type=drift.Evidence) == evidence


def test_items_without_parameters_are_ignored_until_they_have_some(rng):
    items = pool(rng)
    known = {label: item for label, item in items.items() if label != 7}
    evidence = drift.measure(answers(rng, items, 50), known)
    assert evidence.labels == tuple(known)
    assert (evidence.outdated(known), evidence.outdated(items)) == (set(), {7})


def test_only_another_guessing_level_or_step_spacing_outdates_evidence(rng):
    items = pool(rng, "partial_credit")
    evidence = drift.measure(answers(rng, items, 50), items)
    later = items | {0: moved(items[0], 0.3, 1.2), 1: Item((-2.0, 2.0))}
    assert evidence.outdated(later) == {1}


def test_a_batch_without_a_known_item_is_empty_evidence():
    evidence = drift.measure(Responses.from_long([1, 2], [5, 5], [0, 1]), {})
    assert (evidence.persons, evidence.labels, evidence.ignored) == (0, (), (5,))


@pytest.mark.parametrize("score", [0, 1])
def test_answers_that_are_all_alike_give_finite_evidence(score):
    items = {label: Item((label - 2.0,), 1.3, 0.0, "2pl") for label in range(5)}
    responses = Responses.from_long(np.repeat(range(200), 5), list(items) * 200, [score] * 1000)
    evidence = drift.measure(responses, items)
    assert np.isfinite([evidence.logit, evidence.slope, evidence.logit_information]).all()


def test_a_score_above_the_maximum_is_refused_with_the_items_name():
    with pytest.raises(ValueError, match=r"item Q7: the score 2 is above.* of 1"):
        drift.measure(Responses.from_long([1], ["Q7"], [2]), {"Q7": Item((0.0,))})
