"""Our side of each analysis in fit.R, and the largest differences from R's figures."""

import json
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import polars as pl

from calibration import Item, Responses, calibrate, dif, position_effects
from calibration.mantel_haenszel import mantel_haenszel
from calibration.multidimensional import check_dimensions
from calibration.persons import (
    estimate_abilities,
    expected_score,
    person_fit,
    total_information,
)
from tests.calibration.reference.datasets import Dataset
from tests.calibration.reference.simulate import BANDS, DATA, band_of

RESULTS = Path(__file__).with_name("results")
PUBLIC_DATA = ("sat12", "timss-math", "pisa-reading")
SHOWN = slice(100)
# Well below a standard error of any of these figures. Standard errors are compared as ratios.
PARAMETER_LIMIT, ERROR_LIMIT = 0.01, 0.05
LIMITS = {"infit": 0.02, "outfit": 0.02, "infit_t": 0.05, "deviance": 0.1, "p": 0.001}


@dataclass(frozen=True)
class Difference:
    figure: str
    largest: float

    @classmethod
    def between(cls, figure, ours, theirs):
        """A figure that R left undefined must be undefined here too."""
        ours, theirs = np.ravel(np.array(ours, dtype=float)), np.array(theirs, dtype=float)
        defined = ~np.isnan(theirs)
        if not np.array_equal(np.isfinite(ours), defined):
            return cls(figure, np.inf)
        scale = theirs[defined] if figure.startswith("se_") else 1
        return cls(figure, float(np.abs((ours[defined] - theirs[defined]) / scale).max()))

    @property
    def limit(self):
        default = ERROR_LIMIT if self.figure.startswith("se_") else PARAMETER_LIMIT
        return LIMITS.get(self.figure, default)


def read_results(path):
    results = json.loads(path.read_text())
    del results["software"]
    return results


def saved_analyses():
    """Each of our own data sets' names, with an analysis of it that R saved."""
    return [(path.stem, name) for path in sorted(RESULTS.iterdir()) for name in read_results(path)]


def against_saved(dataset, analysis):
    theirs = read_results(RESULTS / f"{dataset}.json")[analysis]
    return against_r(Dataset.read(DATA / f"{dataset}.csv"), analysis, theirs)


def against_r(data, analysis, theirs):
    ours = ANALYSES[analysis](data, theirs)
    given = ("a", "steps") if analysis == "mirt_persons" else ()
    return [Difference.between(x, ours[x], theirs[x]) for x in theirs if x not in given]


def against_shared(folder, model):
    """TAM's results that come with a public data set."""
    data = Dataset.shared(folder)
    fit = calibrate(data.responses, model, priors=False)
    table = pl.read_csv(folder / "reference_items.csv", infer_schema_length=None)
    order = [data.items.index(label) for label in table["source_id"]]
    a, b = np.transpose([(fit.items[at].a, fit.items[at].b) for at in order])
    summary = json.loads((folder / "reference_fit.json").read_text())[model]
    pairs = {
        name.removeprefix("eap_"): (getattr(fit, name), [value]) for name, value in summary.items()
    }
    if model == "rasch":
        pairs["b"] = b, table["rasch_b"]
        pairs["infit"] = [fit.item_fit[at].infit for at in order], table["rasch_infit"]
    else:
        # Below a slope of 0.3, b is ill-conditioned and a·b is compared.
        flat, slopes = table["2pl_a"].to_numpy() < 0.3, table["2pl_a"].to_numpy()
        pairs["a"] = a, slopes
        pairs["b"] = b * np.where(flat, a, 1), table["2pl_b"].to_numpy() * np.where(flat, slopes, 1)
    if f"{model}_step1" in table.columns:
        steps = table.select(f"{model}_step1", f"{model}_step2").drop_nulls().to_numpy().ravel()
        pairs["steps"] = [fit.items[at].steps for at in order if fit.items[at].max_score > 1], steps
    return [Difference.between(figure, *pair) for figure, pair in pairs.items()]


def _calibrated(data, model, priors=False, **settings):
    fit = calibrate(data.responses, model, priors=priors, **settings)
    assert fit.converged
    items = [fit.items[at] for at in sorted(fit.items)]
    errors = [fit.errors[at] for at in sorted(fit.items)]
    squares = [fit.item_fit[at] for at in sorted(fit.items)]
    return fit, {
        "a": [item.a for item in items],
        "c": [item.c for item in items if item.max_score == 1],
        "steps": [step for item in items for step in item.steps],
        "intercepts": [item.a * step for item in items for step in item.steps],
        "se_a": [error.a for error in errors if error.a],
        "se_c": [error.c for error in errors if error.c],
        "se_steps": [se for error in errors for se in error.steps or [error.b] if se],
        "variance": fit.variance,
        "deviance": fit.deviance,
        "reliability": fit.eap_reliability,
        **{x: [getattr(item, x) for item in squares] for x in ("infit", "outfit", "infit_t")},
    }


def _abilities(data, items, methods, variance=1.0):
    figures, responses = {}, Responses.from_wide(data.scores[SHOWN])
    for method in methods:
        abilities = estimate_abilities(responses, items, method, variance=variance)
        figures |= {method: abilities.theta, f"se_{method}": abilities.se}
    return figures


def _rasch(data, theirs):
    fit, figures = _calibrated(data, "rasch")
    return figures | _abilities(data, fit.items, ["wle", "eap"], fit.variance)


def _slopes(data, theirs):
    fit, figures = _calibrated(data, "2pl")
    figures |= _abilities(data, fit.items, ["wle", "map"])
    return figures | {"q3": fit.q3.matrix()[np.triu_indices(len(fit.items), 1)]}


def _guessing(data, theirs):
    return _calibrated(data, "3pl", priors=True)[1]


def _persons(data, theirs):
    """With mirt's parameters, so that these figures test the scoring alone."""
    steps, maxima = iter(theirs["steps"]), data.scores.max(axis=0).astype(int)
    items = {
        at: Item(tuple(next(steps) for _ in range(points)), a, 0.2 if points == 1 else 0)
        for at, (points, a) in enumerate(zip(maxima, theirs["a"], strict=True))
    }
    figures = _abilities(data, items, ["ml", "map", "eap"])
    persons = person_fit(Responses.from_wide(data.scores[SHOWN]), items, figures["eap"])
    return figures | {
        "lz": persons.lz,
        "person_infit": persons.infit,
        "person_outfit": persons.outfit,
        "information": total_information(list(items.values()), range(-3, 4)),
        "expected_score": expected_score(list(items.values()), range(-3, 4)),
    }


def _with_populations(fit, figures):
    free = [group for group, errors in fit.population_errors.items() if errors.mean]
    for name in ("mean", "variance"):
        figures[name] = [getattr(fit.populations[group], name) for group in free]
        figures[f"se_{name}"] = [getattr(fit.population_errors[group], name) for group in free]
    return figures


def _groups(data, theirs):
    return _with_populations(*_calibrated(data, "2pl", groups=data.column("group")))


def _anchors(data, theirs):
    anchors = {at: Item((b,), 1.2, model="2pl") for at, b in enumerate([-0.5, 0, 0.5, 1])}
    return _with_populations(*_calibrated(data, "2pl", anchors=anchors))


def _dif(data, theirs):
    covariates = {name: data.column(name) for name in ["school"] if name in data.table.columns}
    result = dif(data.responses, data.column("group"), covariates=covariates, common_variance=True)
    effects = [*result.group_effects.values(), *result.covariate_effects.values()]
    return {
        "dif": [item.largest.estimate for item in result.items.values()],
        "main_effects": [effect.estimate for effect in effects],
        "deviance": result.criteria.deviance,
    }


def _positions(data, theirs):
    bands = band_of(data.column("rotation"), len(data.items)).ravel()
    result = position_effects(data.responses, bands, bands=range(BANDS))
    return {
        "steps": [item.b for item in result.items.values()],
        "positions": [band.effect.estimate for band in result.bands],
        "item_positions": list(result.item_effects.values()),
        "deviance": [result.criteria[model].deviance for model in ("none", "common", "by_item")],
    }


def _dimensions(data, theirs):
    result = check_dimensions(data.responses, dict(enumerate(name[0] for name in data.items)))
    return {
        "steps": [step for item in result.items.values() for step in item.steps],
        "variance": result.variances,
        "correlation": np.array(result.correlations)[np.triu_indices(len(result.dimensions), 1)],
        "reliability": result.eap_reliabilities,
        "deviance": result.deviance,
    }


def _mantel_haenszel(data, theirs):
    report = mantel_haenszel(data.responses, data.column("group"), reference=1, focal=2)
    items = [item for item in report.items.values() if item.delta is not None]
    return {
        "p": [item.p for item in items],
        "delta": [item.delta for item in items],
        "se_delta": [item.delta_se for item in items],
    }


ANALYSES = {
    "tam_rasch": _rasch,
    "tam_2pl": _slopes,
    "mirt_rasch": _rasch,
    "mirt_2pl": _slopes,
    "mirt_3pl": _guessing,
    "mirt_persons": _persons,
    "mirt_groups": _groups,
    "mirt_anchors": _anchors,
    "tam_dif": _dif,
    "tam_positions": _positions,
    "tam_dimensions": _dimensions,
    "r_mantel_haenszel": _mantel_haenszel,
}
