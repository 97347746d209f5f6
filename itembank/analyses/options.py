"""Which options were chosen, and by whom."""

from collections.abc import Mapping, Sequence
from string import ascii_uppercase as LETTERS

import numpy as np
import polars as pl

from calibration.labels import index_labels
from itembank.analyses.runs import Row
from itembank.items.formats import Choice, Matrix, MultipleChoice, SingleChoice
from itembank.items.models import ItemVersion

ABILITY_BANDS, LEVELS = 5, 500


def option_codes(response: Choice, chosen: Sequence[int | None]) -> list[int]:
    """A number for each tick. In a matrix it holds the row too."""
    step = len(LETTERS) if isinstance(response, Matrix) else 0
    return [row * step + index for row, index in enumerate(chosen) if index is not None]


def option_name(response: Choice, code: int) -> str:
    """ "B", or "2:B" for the second row of a matrix."""
    row, index = divmod(code, len(LETTERS))
    return f"{row + 1}:{LETTERS[index]}" if isinstance(response, Matrix) else LETTERS[index]


def with_ticks(frame: pl.DataFrame, versions: Mapping[int, ItemVersion]) -> pl.DataFrame:
    """Each row once for each `option` that its `answer` ticks."""
    distinct = frame.lazy().select("version", "answer").drop_nulls().unique().collect()
    ticks = [
        (pk, answer, code)
        for pk, answer in distinct.iter_rows()
        if isinstance(response := versions[pk].content.response, Choice)
        for code in option_codes(response, response.chosen(answer))
    ]
    schema = {"version": pl.Int64, "answer": pl.String, "option": pl.Int16}
    table = pl.DataFrame(ticks, schema, orient="row")
    joined = frame.lazy().join(table.lazy(), ["version", "answer"], maintain_order="left")
    return joined.drop("answer").collect()


def option_curves(
    frame: pl.DataFrame,
    person: np.ndarray,
    ability: np.ndarray,
    versions: Mapping[int, ItemVersion],
) -> dict[str, Row]:
    """For each item's ID, the share that chose each option in each fifth of those who answered it.

    `person` has, for each row, its place in `ability`.
    """
    if not frame["answer"].count():
        return {}
    choices = {
        pk: response
        for pk, version in versions.items()
        if isinstance(response := version.content.response, SingleChoice | MultipleChoice)
    }
    usable = frame["answer"].is_not_null().to_numpy() & np.isfinite(ability).take(person)
    band = _bands(frame["version"].to_numpy(), _levels(ability).take(person), usable)
    counts = (
        frame.select("version", "answer", band=band, ability=ability.take(person))
        .lazy()
        .filter(pl.col("version").is_in(list(choices)), pl.Series(usable))
        .group_by("version", "answer", "band")
        .agg(n=pl.len(), total=pl.col("ability").sum())
        .collect()
    )
    bands = counts.group_by("version", "band").agg(pl.sum("n", "total")).sort("version", "band")
    ticked = with_ticks(counts, versions).group_by("version", "band", "option").agg(pl.sum("n"))
    chosen = {(pk, band, option): n for pk, band, option, n in ticked.iter_rows()}
    curves = {}
    for pk, rows in bands.rows_by_key("version").items():
        response = choices[pk]
        curves[versions[pk].structured_id] = {
            "ability": [round(total / n, 4) for _band, n, total in rows],
            "n": [n for _band, n, _total in rows],
            "key": [LETTERS[index] for index in response.key_list],
            "shares": {
                LETTERS[index]: [
                    round(chosen.get((pk, band, index), 0) / n, 4) for band, n, _ in rows
                ]
                for index in range(len(response.options))
            },
        }
    return curves


def _levels(ability: np.ndarray) -> np.ndarray:
    """Ranks, thinned out so that each item's answers can be counted by them and need no sorting."""
    distinct, rank = np.unique(ability.round(9), return_inverse=True)
    return (rank * min(LEVELS / len(distinct), 1)).astype(np.int16)


def _bands(version: np.ndarray, level: np.ndarray, usable: np.ndarray) -> np.ndarray:
    """Each answer's band among the usable ones to its item. Those of one level stay together."""
    items, item = index_labels(version, "item")
    cell = item * LEVELS + level
    counts = np.bincount(cell[usable], minlength=len(items) * LEVELS).reshape(-1, LEVELS)
    share = (counts.cumsum(axis=1) - counts / 2) / counts.sum(axis=1, keepdims=True).clip(1)
    return (share * ABILITY_BANDS).astype(np.int8).take(cell)
