"""The job that makes the classical report of a batch."""

from collections.abc import Mapping
from dataclasses import asdict
from typing import Any, cast

import numpy as np
import polars as pl
from django.utils.translation import gettext as _

from calibration import classical
from itembank.analyses.answers import once_each, refusing
from itembank.analyses.flags import FLAGS, MISKEY, TASK_FLAGS, flagged, tasks_for
from itembank.analyses.options import option_codes, option_curves, option_name, with_ticks
from itembank.analyses.runs import Findings, Row, Source, naming, store
from itembank.banks.rules import Rules
from itembank.items.formats import Choice, ShortAnswer
from itembank.items.models import ItemVersion
from itembank.jobs.work import Work
from itembank.responses.lookup import find_batch
from itembank.responses.scoring import score_batches
from itembank.reviews.models import Task

WRONG_TEXTS, LONGEST_TEXT = 8, 200
RENAMED = {"item_total": "corrected_item_total", "discrimination": "discrimination_index"}
Versions = Mapping[int, ItemVersion]


def run(work: Work) -> None:
    code, [name] = work.arguments["domain"], work.arguments["batches"]
    source = Source([find_batch(work.bank, name)], work.bank.domain(code) if code else None)
    work.report(0, _("Reading the answers"))
    frame, versions = _read(source)
    work.report(0.3, _("Computing the figures"))
    report = _analyse(frame, versions, work.bank.rules)
    wrong_texts = _wrong_texts(frame, versions)
    rows = {
        pk: _row(versions[pk], figures, wrong_texts.get(pk, []))
        for pk, figures in report.items.items()
    }
    summary = asdict(report.test) | {"flagged": sum(bool(row["flags"]) for row in rows.values())}
    summary["item_count"] = summary.pop("items")
    details = {
        "items": sorted(rows.values(), key=lambda row: row["id"]),
        "unscored_items": [naming(versions[pk]) for pk in report.unscored_items],
        "unscored_persons": report.unscored_persons,
        "charts": {"options": {} if report.test.adaptive else _curves(frame, versions)},
    }
    tasks = [
        task
        for pk, row in rows.items()
        if row["n"] >= work.bank.rules.min_answers
        for task in _tasks(versions[pk], row, source)
    ]
    store(work, source, Findings(summary, details, tasks))


def _read(source: Source) -> tuple[pl.DataFrame, Versions]:
    scored = score_batches(source.batches, source.domain, columns=("state", "answer", "seconds"))
    return once_each(scored.frame.drop("batch"), scored.versions), scored.versions


def _analyse(frame: pl.DataFrame, versions: Versions, rules: Rules) -> classical.Report:
    blank = frame["state"] != "answered"
    answers = classical.Answers(
        frame["examinee"].to_numpy(),
        frame["version"].to_numpy(),
        frame["score"].to_numpy(),
        omitted=blank.to_numpy(),
        missing=(blank & frame["score"].is_null()).to_numpy(),
        seconds=frame["seconds"].to_numpy() if frame["seconds"].count() else None,
    )
    ticks = with_ticks(frame.select("version", "answer").with_row_index(), versions)
    options = {pk: _options(versions[pk]) for pk in ticks["version"].unique()}
    choices = classical.Choices(ticks["index"].to_numpy(), ticks["option"].to_numpy(), options)
    with refusing():
        return classical.analyse(
            answers,
            max_scores={pk: version.max_score for pk, version in versions.items()},
            choices=choices if options else None,
            thresholds=classical.Thresholds(
                rules.min_p, rules.max_p, rules.min_item_total, rules.max_distractor_correlation
            ),
        )


def _options(version: ItemVersion) -> list[classical.Option]:
    response = cast(Choice, version.content.response)
    right, rows = option_codes(response, response.key_list), len(version.content.rows)
    return [
        classical.Option(code, code in right, row + 1 if rows else None)
        for row in range(rows or 1)
        for index in range(len(response.options))
        for code in option_codes(response, [*[None] * row, index])
    ]


def _row(version: ItemVersion, figures: classical.ItemFigures, wrong_texts: list[Row]) -> Row:
    response: Any = version.content.response
    row = {RENAMED.get(name, name): value for name, value in vars(figures).items()}
    del row["item"]
    row["undefined"] = {RENAMED.get(name, name): why for name, why in figures.undefined.items()}
    row["options"] = [
        vars(option) | {"label": option_name(response, cast(int, option.label))}
        for option in figures.options
    ]
    row |= {
        "key": response.key_text if response else "",
        "proposed_key": _proposed_key(response, figures),
        "attractive": ", ".join(each["label"] for each in row["options"] if each["attractive"]),
        "wrong_texts": wrong_texts,
    }
    return flagged(naming(version) | row, figures.flags)


def _proposed_key(response: Choice, figures: classical.ItemFigures) -> str | None:
    """The whole key, as a person would type it: the distractor replaces its row's weakest key."""
    better = next((each for each in figures.options if each.label == figures.proposed_key), None)
    if better is None:
        return None
    keys = [each for each in figures.options if each.correct]
    rivals = [each for each in keys if each.row == better.row]
    keys.remove(min(rivals, key=lambda each: each.point_biserial or 0))
    codes = sorted(cast(int, each.label) for each in (*keys, better))
    return ",".join(option_name(response, code)[-1] for code in codes)


def _wrong_texts(frame: pl.DataFrame, versions: Versions) -> dict[int, list[Row]]:
    """The commonest, with spellings that score alike counted together."""
    typed = {
        pk: response
        for pk, version in versions.items()
        if isinstance(response := version.content.response, ShortAnswer)
    }
    wrong = frame.filter(pl.col("version").is_in(list(typed)), pl.col("score") == 0)
    counts = wrong.drop_nulls("answer").group_by("version", "answer").len()
    counts = counts.sort("len", "answer", descending=[True, False])
    tallies: dict[int, dict[str, Row]] = {}
    for pk, text, count in counts.iter_rows():
        first = {"text": text[:LONGEST_TEXT], "count": 0}
        tallies.setdefault(pk, {}).setdefault(typed[pk].comparable(text), first)["count"] += count
    return {
        pk: sorted(texts.values(), key=lambda each: -each["count"])[:WRONG_TEXTS]
        for pk, texts in tallies.items()
    }


def _curves(frame: pl.DataFrame, versions: Versions) -> dict[str, Row]:
    maxima = {pk: version.max_score for pk, version in versions.items()}
    possible = pl.col("version").replace_strict(maxima, return_dtype=pl.Int32)
    scored = frame.drop_nulls("score")
    person = scored["examinee"].to_numpy()
    points, most = (np.bincount(person, each) for each in scored.select("score", possible))
    return option_curves(scored, person, 100 * points / most.clip(1), versions)


def _tasks(version: ItemVersion, row: Row, source: Source) -> list[Task]:
    """New answers can question a key anew. A verdict on a milder flag holds for the version."""
    if MISKEY in row["flags"]:
        evidence = source.batches[0].checksum
        return tasks_for(version, row, FLAGS, evidence, proposed_key=row["proposed_key"])
    # A pool needs easy and hard items, and their item-total correlation cannot be high.
    extreme = {"too_easy", "too_hard"} & set(row["flags"])
    harmless = {"low_item_total"} if extreme else set()
    return tasks_for(version, row, {*TASK_FLAGS} - harmless, "item analysis")
