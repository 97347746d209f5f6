"""Batches as scores, by today's keys and the bank's rule for missing answers."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl

from itembank.banks.models import Domain
from itembank.items.models import ItemVersion
from itembank.responses.batches import COLUMNS, scan_batch
from itembank.responses.lookup import scoring_versions
from itembank.responses.models import Batch


@dataclass(frozen=True)
class Scored:
    """`frame` holds each person's last attempt, with the stored columns and these changes:

    - `batch` is the batch's ID, and `examinee` numbers the pairs of batch and person from 0.
    - `version` is the version whose key applies: a key of `versions`.
    - `score` is empty where the answer counts as missing or cannot be scored.
    """

    frame: pl.DataFrame
    versions: dict[int, ItemVersion]


def score_batches(
    batches: Sequence[Batch],
    domain: Domain | None = None,
    covariates: Sequence[str] = (),
    columns: Collection[str] = COLUMNS,
) -> Scored:
    """`columns` are the stored ones that are wanted beside `version` and `score`."""
    scoring = scoring_versions(batches, domain)
    versions = {version.pk: version for version in scoring.values()}
    omission_seconds = batches[0].bank.rules.omission_seconds
    unwanted = COLUMNS.keys() - {"version", "score", *columns}
    frames, examinees = [], 0
    for batch in batches:
        unread = unwanted & ({"date"} if batch.timed_paper else {"date", "position"})
        frame = _last_attempts(scan_batch(batch, covariates).drop(unread).collect())
        if batch.timed_paper:
            frame = _mark_not_reached(frame)
        frame = _score(
            frame.filter(pl.col("version").is_in(list(scoring))), scoring, omission_seconds
        )
        examinee, persons = _numbered(frame["person"], examinees)
        frame = frame.with_columns(batch=pl.lit(batch.pk, pl.Int64), examinee=examinee)
        frames.append(frame.drop(unwanted - unread))
        examinees += persons
    return Scored(pl.concat(frames), versions)


def _numbered(person: pl.Series, first: int) -> tuple[np.ndarray, int]:
    """In order of appearance, since all that follows is faster on answers sorted by person."""
    length, hashed = person.rle().struct.unnest()
    distinct = hashed.unique(maintain_order=True)
    numbers = np.arange(first, first + len(distinct))
    if len(distinct) < len(hashed):
        numbers = hashed.replace_strict(distinct, pl.Series(numbers)).to_numpy()
    return numbers.repeat(length.to_numpy()), len(distinct)


def _last_attempts(frame: pl.DataFrame) -> pl.DataFrame:
    if frame["attempt"].is_null().all():
        return frame
    attempt = pl.col("attempt").fill_null(1)
    return frame.filter(attempt == attempt.max().over("person"))


def _mark_not_reached(frame: pl.DataFrame) -> pl.DataFrame:
    """The run of omissions at a booklet's end, where no times tell more."""
    frame = frame.with_columns(place=pl.col("position").fill_null(pl.int_range(pl.len())))
    place = pl.col("place")
    last_answer = place.filter(pl.col("state") == "answered").max().over("person").fill_null(-1)
    at_end = (place > last_answer) & pl.col("seconds").is_null()
    state = pl.when(at_end).then(pl.lit("not_reached", frame["state"].dtype)).otherwise("state")
    return frame.with_columns(state=state).drop("place")


def _score(
    frame: pl.DataFrame, scoring: Mapping[int, ItemVersion], omission_seconds: float
) -> pl.DataFrame:
    distinct = frame.lazy().select("version", "answer").drop_nulls().unique().collect()
    by_key = [
        response.score(answer) if (response := scoring[pk].content.response) else None
        for pk, answer in distinct.iter_rows()
    ]
    if by_key:
        distinct = distinct.with_columns(by_key=pl.Series(by_key, dtype=pl.Int8))
        keys = ["version", "answer"]
        scored = frame.lazy().join(distinct.lazy(), keys, how="left", maintain_order="left")
        frame = frame.with_columns(scored.select("by_key").collect())
    else:
        frame = frame.with_columns(by_key=pl.lit(None, pl.Int8))
    corrections = {pk: version.pk for pk, version in scoring.items() if pk != version.pk}
    # Scores given under a wrong key cannot be mended. The omissions among them go too, or the
    # item would be left with nothing but wrong answers.
    unmendable = frame.filter(
        pl.col("version").is_in(list(corrections)),
        pl.col("score").is_not_null(),
        pl.col("answer").is_null(),
    )["version"].unique()
    seen_long_enough = pl.col("seconds").is_null() | (pl.col("seconds") >= omission_seconds)
    score = (
        pl.when(pl.col("version").is_in(unmendable.to_list()) & pl.col("answer").is_null())
        .then(None)
        .when(pl.col("state") == "answered")
        .then(pl.coalesce("by_key", "score"))
        .when((pl.col("state") == "omitted") & seen_long_enough)
        .then(0)
    )
    return frame.with_columns(
        score=score.cast(pl.Int8), version=pl.col("version").replace(corrections)
    ).drop("by_key")
