"""The equally spaced nodes over which θ is integrated.

For a posterior with SD s, the trapezoid rule with spacing h has a relative error of about
2·exp(−2π²s²/h²): 0.00008 at h = 1.4s. So the spacing follows the narrowest posterior, and the range
follows the populations and anyone far outside them.
"""

import numpy as np

from calibration.design import Design
from calibration.items import Floats
from calibration.parameters import SLOPE, Specification
from calibration.posterior import Posterior

# Pairs of what is still accepted and what a new grid gets. The gap keeps the grid from changing at
# every iteration.
SPACING = (1.4, 1.2)  # in SDs of the narrowest posterior
REACH = (5.2, 5.6)  # in SDs of a population
PERSON_REACH = (4.5, 5.5)  # in SDs of a posterior
SLOPE_SPACING = (1.8, 1.5)  # times the steepest slope, whose curve must be resolved as well
MOST_NODES = 1001
MOST_HEIGHTS = 50_000_000  # persons × nodes: one very long test must not fill the memory


def first_grid(design: Design, model: Specification, vector: Floats) -> Floats:
    parameters = model.split(vector)
    means, variances = model.moments(parameters)
    most_information = (parameters.items[:, SLOPE] * model.max_scores) ** 2 / 5
    most_information *= np.where(model.free_items[:, SLOPE], 1.5, 1)  # most slopes will grow
    precision = (design.presented @ most_information[model.cell_item]).max() + 1 / variances.min()
    return _nodes(*_span(means, variances, REACH[1]), SPACING[1] / np.sqrt(precision), design)


def better_grid(posterior: Posterior) -> Floats | None:
    """None if the grid suits the posterior that was computed on it."""
    nodes = posterior.nodes
    spacing = nodes[1] - nodes[0]
    low, high, widest = _needs(posterior, 0)
    if (
        nodes[0] <= low
        and high <= nodes[-1]
        and (spacing <= widest or len(nodes) == _most_nodes(posterior.design))
    ):
        return None
    low, high, wanted = _needs(posterior, 1)
    # A coarse grid makes some posteriors look far narrower than they are.
    return _nodes(low, high, max(wanted, spacing / 2), posterior.design)


def _needs(posterior: Posterior, margin: int) -> tuple[float, float, float]:
    parameters = posterior.parameters
    populations = _span(*posterior.model.moments(parameters), REACH[margin])
    persons = _span(posterior.eap, posterior.variance, PERSON_REACH[margin])
    spacing = min(
        SPACING[margin] * np.sqrt(posterior.variance.min()),
        SLOPE_SPACING[margin] / max(np.abs(parameters.items[:, SLOPE]).max(), 1),
    )
    return min(populations[0], persons[0]), max(populations[1], persons[1]), spacing


def _span(means: Floats, variances: Floats, reach: float) -> tuple[float, float]:
    distance = reach * np.sqrt(variances)
    return (means - distance).min(), (means + distance).max()


def _nodes(low: float, high: float, spacing: float, design: Design) -> Floats:
    return np.linspace(
        low, high, min(int(np.ceil((high - low) / spacing)) + 1, _most_nodes(design))
    )


def _most_nodes(design: Design) -> int:
    return min(max(MOST_HEIGHTS // design.persons, 61), MOST_NODES)
