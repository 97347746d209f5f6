"""What a calibration reports: a row for each item, its figures, and the data of its charts."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np
import polars as pl

from calibration import Fit
from calibration.item_fit import MISFIT_T
from itembank.analyses.adoption import VALUES
from itembank.analyses.answers import Answers, Groups
from itembank.analyses.comparison import describe_criteria
from itembank.analyses.flags import flagged, tasks_for
from itembank.analyses.linking import Placed, describe_link
from itembank.analyses.options import option_curves
from itembank.analyses.runs import Findings, Row, naming
from itembank.banks.rules import Rules
from itembank.checksums import checksum
from itembank.items.models import ItemVersion
from itembank.parameters.curves import record_fields

LOW_SLOPE = 0.3
LARGEST_ERROR = 1.0  # of b, or of a·b for a flat item, whose b alone says little
MOST_PAIRS = 200
MOST_BINS = 24
FIT = ("infit", "infit_t", "outfit", "outfit_t")


def histogram(values: np.ndarray) -> Row:
    """A short Rasch test has few distinct scores, and narrow bins would look like a comb."""
    bins = np.clip(len(np.unique(values.round(6))) // 2, 1, MOST_BINS)
    return dict(zip(("counts", "edges"), np.histogram(values, bins), strict=True))


def estimate_row(version: ItemVersion, placed: Placed, n: int | None) -> Row:
    label, parameters = version.label, placed.parameters
    row = naming(version) | dict.fromkeys((*VALUES, *FIT))
    if label in parameters.items:
        row |= record_fields(parameters.items[label], parameters.errors[label])
    return row | {"n": n, "batches": [], "since": "", "anchor": label in placed.anchors}


def estimate_flags(row: Row, label: str, placed: Placed, rules: Rules) -> Iterator[str]:
    """For a row that has an estimate."""
    if row["infit"] and row["infit"] > rules.max_infit and row["infit_t"] > MISFIT_T:
        yield "misfit"
    if label in placed.dropped:
        yield "differs_from_bank"
    if row["anchor"] or row["n"] is None:
        return
    if row["a"] < LOW_SLOPE:
        yield "low_slope" if row["a"] > 0 else "negative_slope"
    if row["n"] < rules.min_answers:
        yield "few_answers"


@dataclass(frozen=True)
class Calibration:
    """By version ID, `months` says from when on answers counted, `doubted` which items the
    drift watch suspects of a change that it cannot date, and `kept` whose change was accepted."""

    answers: Answers
    groups: Groups
    fit: Fit
    placed: Placed
    months: Mapping[int, str]
    doubted: Collection[int]
    kept: Collection[int]
    rules: Rules

    def findings(self, settings: Row) -> Findings:
        pairs = self._dependent_pairs()
        rows = self._rows(pairs)
        tasks = [
            task
            for label, row in rows.items()
            if self.fit.converged and row["n"] >= self.rules.min_answers
            for task in tasks_for(
                self.answers.versions[label], row, ("negative_slope", "misfit"), "calibration"
            )
        ]
        details = {
            "items": list(rows.values()),
            "populations": self._populations(),
            "groups_left_out": [self.groups.names[group] for group in self.fit.unestimable_groups],
            "dependent_pairs": pairs,
            "link": describe_link(self.placed, lambda label: naming(self.answers.versions[label])),
            "charts": self._charts(),
        }
        return Findings(self._summary(list(rows.values()), settings), details, tasks)

    def _summary(self, rows: list[Row], settings: Row) -> Row:
        fit, placed = self.fit, self.placed
        fitted = {row["id"]: row["n"] for row in rows if row["b"] is not None and row["n"]}
        anchors = [(row["id"], row["a"], row["b"]) for row in rows if row["anchor"]]
        return {
            "model": settings["model"],
            "basis": placed.basis.value,
            "for_new_items": settings["form"],
            "converged": fit.converged,
            "iterations": fit.iterations,
            "deviance": fit.deviance,
            "mean": self._theta(fit.mean),
            "variance": fit.variance * placed.slope**2,
            "eap_reliability": fit.eap_reliability,
            "criteria": describe_criteria(fit.criteria),
            "persons": fit.criteria.n,
            "responses": sum(fitted.values()),
            "estimated": len(fitted) - sum(name in fitted for name, *_ in anchors),
            "anchors": len(anchors),
            "flagged": sum(bool(row["flags"]) for row in rows),
            # Runs can be compared where the first is equal, and are nested where both are.
            "sample": checksum([fitted, fit.criteria.n]),
            "design": checksum([anchors, self.groups.names]),
        }

    def _rows(self, pairs: list[Row]) -> dict[str, Row]:
        fit, used, blended = self.fit, self._batches(), self._blended()
        partner: dict[str, str] = {}
        for pair in reversed(pairs):
            partner |= {pair["first"]: pair["second"], pair["second"]: pair["first"]}
        rows = {}
        for label, version in sorted(self.answers.versions.items()):
            row = estimate_row(version, self.placed, fit.counts.get(label, 0))
            row["batches"] = used.get(version.pk, [])
            row["since"] = self.months.get(version.pk, "")
            row["depends_on"] = partner.get(row["id"])
            row["position_effect"] = self.placed.position_effects.get(label)
            if label in fit.item_fit:
                row |= vars(fit.item_fit[label])
            if row["b"] is None:
                rows[label] = flagged(row, [str(fit.unestimable.get(label, "no_answers"))])
                continue
            flags = set(estimate_flags(row, label, self.placed, self.rules))
            if not (row["anchor"] or flags & {"few_answers", "negative_slope"}) and (
                row["se_b"] is None or min(row["a"], 1) * row["se_b"] > LARGEST_ERROR
            ):
                flags.add("imprecise")
            if version.pk in blended:
                flags.add("drifting")
            if version.pk in self.kept:
                flags.add("change_accepted")
            if row["depends_on"]:
                flags.add("dependent")
            rows[label] = flagged(row, flags)
        return rows

    def _batches(self) -> dict[int, list[int]]:
        pairs = self.answers.frame.lazy().select("version", "batch").unique().sort("batch")
        return dict(pairs.group_by("version").agg("batch").collect().iter_rows())

    def _blended(self) -> set[int]:
        """The doubted items whose answers span several months."""
        doubted = self.answers.frame.lazy().filter(pl.col("version").is_in(list(self.doubted)))
        months = doubted.group_by("version").agg(pl.col("date").dt.month_start().n_unique())
        return set(months.filter(pl.col("date") > 1).collect()["version"])

    def _dependent_pairs(self) -> list[Row]:
        versions = self.answers.versions
        return [
            asdict(pair)
            | {"first": str(versions[pair.first]), "second": str(versions[pair.second])}
            for pair in self.fit.q3.pairs()[:MOST_PAIRS]
        ]

    def _populations(self) -> list[Row]:
        links = {link.group: link for link in self.fit.links}
        slope, errors = self.placed.slope, self.fit.population_errors
        return [
            {
                "group": self.groups.names[group],
                "n": population.n,
                "mean": self._theta(population.mean),
                "se_mean": (error := errors[group].mean) and error * slope,
                "sd": population.variance**0.5 * slope,
                "shared_items": links[group].shared if group in links else None,
                "weak_link": group in links and links[group].weak,
            }
            for group, population in self.fit.populations.items()
        ]

    def _charts(self) -> Row:
        fit, versions, responses = self.fit, self.answers.versions, self.answers.responses
        theta = self._theta(fit.eap)
        curves = {}
        for label in fit.item_fit:
            # This also takes the position effect out.
            old, new = fit.items[label], self.placed.parameters.items[label]
            slope = old.a / new.a
            shift = new.b - slope * old.b
            curves[versions[label].structured_id] = [
                [round(slope * p.theta + shift, 4), round(p.observed, 4), round(p.n)]
                for p in fit.curve(label)
            ]
        by_key = {version.pk: version for version in versions.values()}
        return {
            "persons": histogram(theta[np.isfinite(theta)]),
            "curves": curves,
            "options": option_curves(self.answers.frame, responses.person, theta, by_key),
        }

    def _theta(self, fitted: Any) -> Any:
        return self.placed.slope * fitted + self.placed.intercept
