"""Stored batches in the shape that the `calibration` library takes."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import polars as pl
from django.utils.translation import gettext as _

from calibration import CalibrationError, Responses, UnconnectedDesignError
from calibration.labels import index_labels
from itembank.analyses.runs import Source
from itembank.errors import Refusal, some
from itembank.items.models import ItemVersion
from itembank.responses.batches import COVARIATE
from itembank.responses.models import Batch
from itembank.responses.scoring import score_batches

# A population's mean and variance cannot be estimated from fewer persons.
SMALLEST_GROUP = 30


@dataclass(frozen=True)
class Groups:
    """`of_person` indexes `names`."""

    names: list[str]
    of_person: np.ndarray


@dataclass(frozen=True)
class Answers:
    """The answers that have a score. The library knows an item by its version's `label`."""

    frame: pl.DataFrame
    versions: dict[str, ItemVersion]
    batches: Sequence[Batch]

    @classmethod
    def read(cls, source: Source, *columns: str, covariates: Sequence[str] = ()) -> "Answers":
        """`columns` are those of a scored batch that are needed beyond the score."""
        scored = score_batches(source.batches, source.domain, covariates, columns)
        versions = {version.label: version for version in scored.versions.values()}
        frame = once_each(scored.frame.drop_nulls("score"), scored.versions)
        return cls(frame, versions, source.batches)

    def where(self, keep: pl.Expr) -> "Answers":
        return replace(self, frame=self.frame.filter(keep))

    @cached_property
    def responses(self) -> Responses:
        if self.frame.is_empty():
            raise Refusal(_("These batches hold no scored answers for this analysis."))
        keys, item = index_labels(self.frame["version"].to_numpy(), "item")
        label_of = {version.pk: label for label, version in self.versions.items()}
        labels, place = np.unique([label_of[key] for key in keys.tolist()], return_inverse=True)
        persons, person = index_labels(self.frame["examinee"].to_numpy(), "person")
        # The import has checked the scores, and that nobody answered an item twice.
        return Responses(persons, labels, person, place.take(item), self.frame["score"].to_numpy())

    @property
    def max_scores(self) -> dict[str, int]:
        return {label: version.max_score for label, version in self.versions.items()}

    def of_persons(self, column: str) -> pl.Series:
        """One value for each of `responses.persons`."""
        first = pl.col(column).first(ignore_nulls=True)
        by_person = self.frame.lazy().group_by("examinee").agg(first).sort("examinee")
        return by_person.collect()[column]

    def groups(self, covariate: str = "") -> Groups:
        """One for each batch, oldest first, or for each value of a covariate."""
        if covariate:
            values = self.of_persons(COVARIATE + covariate).fill_null(_("not given"))
            names = {value: value for value in sorted(values.unique())}
        else:
            values = self.of_persons("batch")
            names = {batch.pk: batch.name for batch in self.batches}
        sizes = dict(values.value_counts().iter_rows())
        members = [[key] for key in names if sizes.get(key, 0) >= SMALLEST_GROUP]
        small = [key for key in names if 0 < sizes.get(key, 0) < SMALLEST_GROUP]
        if not members or sum(sizes[key] for key in small) >= SMALLEST_GROUP:
            members.append(small)
        else:
            max(members, key=lambda keys: sizes[keys[0]]).extend(small)
        places = {key: place for place, keys in enumerate(members) for key in keys}
        return Groups(
            [some([names[key] for key in keys], 3) for keys in members],
            values.replace_strict(places, return_dtype=pl.Int64).to_numpy(),
        )


def once_each(frame: pl.DataFrame, versions: Mapping[int, ItemVersion]) -> pl.DataFrame:
    """Someone who met an item before and after its key correction counts with the last answer."""
    corrected = [pk for pk, version in versions.items() if version.is_key_correction]
    if not corrected:
        return frame
    affected = frame.select("examinee", "version").with_row_index()
    affected = affected.filter(pl.col("version").is_in(corrected))
    earlier = affected.filter(~pl.struct("examinee", "version").is_last_distinct())["index"]
    return frame.filter(~pl.int_range(pl.len()).is_in(earlier.to_list()))


def find_covariate(batches: Sequence[Batch], name: str) -> str:
    """In any letter case."""
    known = sorted({covariate for batch in batches for covariate in batch.covariates})
    matches = [each for each in known if each.casefold() == name.strip().casefold()]
    if not matches:
        raise Refusal(
            _("The batches have no column “{name}”. They have: {known}.").format(
                name=name, known=some(known, 20) or "–"
            )
        )
    return name if name in matches else matches[0]


@contextmanager
def refusing(groups: Groups | None = None) -> Iterator[None]:
    """Turns the library's refusals into the product's."""
    try:
        yield
    except UnconnectedDesignError as error:
        raise Refusal(_unconnected(error, groups)) from error
    except CalibrationError as error:
        raise Refusal(str(error)) from error


def _unconnected(error: UnconnectedDesignError, groups: Groups | None) -> str:
    parts = []
    for part in error.parts:
        if not part.anchored:
            names = some([groups.names[group] for group in part.groups], 5) if groups else ""
            parts.append((f"{names}: " if names else "") + some(list(part.items), 5))
    if any(part.anchored for part in error.parts):
        message = _("No answers link these parts to the anchors: {parts}.")
    else:
        message = _("No answers link these parts to each other: {parts}.")
    remedy = _("Have some persons answer items of several parts, or choose other batches.")
    return f"{message.format(parts='; '.join(parts[:5]) + '; …' * (len(parts) > 5))} {remedy}"
